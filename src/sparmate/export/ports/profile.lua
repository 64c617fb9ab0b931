-- Profiles ------------------------------------------------------------------------------------------------

local MULTIPLIER, MODULUS = 48271, 2147483647 -- products stay under 2^53, so that doubles hold them
local MAX_PICKS, MAX_SCORE = 64, 1e15

local function draw(profile)
  profile.random = profile.random * MULTIPLIER % MODULUS
  return profile.random / MODULUS
end

-- An index, with a chance in proportion to its weight.
local function spin(profile, weights)
  local total = 0
  for _, weight in ipairs(weights) do total = total + weight end
  local left = draw(profile) * total
  for index, weight in ipairs(weights) do
    left = left - weight
    if left < 0 then return index end
  end
  return #weights
end

-- The generator is linear, so close seeds are stirred apart.
local function first_state(seed)
  local state = math.fmod(seed, MODULUS - 1) % (MODULUS - 1) + 1
  for _ = 1, 4 do
    state = state * MULTIPLIER % MODULUS
    state = (state + state % 65536 * (math.floor(state / 65536) + 1)) % (MODULUS - 1) + 1
  end
  return state
end

-- A shape is a function that says whether a value fits it.
local function is(kind) return function(value) return type(value) == kind end end

local function between(low, high, whole)
  return function(x) return type(x) == "number" and x >= low and x <= high and not (whole and x % 1 ~= 0) end
end

local function all(marker, shape, most)
  return function(value)
    if getmetatable(value) ~= marker or #value > (most or #value) then return false end
    for _, item in pairs(value) do
      if not shape(item) then return false end
    end
    return true
  end
end

local function null_or(shape) return function(value) return value == json.NULL or shape(value) end end

local function record(place, shapes)
  return function(value)
    if getmetatable(value) ~= json.OBJECT then return false end
    for key in pairs(value) do expect(shapes[key], place .. " has the unknown key " .. json.text(key)) end
    for key, shape in pairs(shapes) do expect(shape(value[key]), place .. ": " .. key .. " is damaged") end
    return true
  end
end

local is_text, is_flag, is_share, is_score = is("string"), is("boolean"), between(0, 1), between(0, MAX_SCORE)

local function is_pick(pick)
  return getmetatable(pick) == json.LIST and is_text(pick[1]) and is_text(pick[2])
    and (#pick == 2 or #pick == 4 and is_score(pick[3]) and is_score(pick[4]))
end

local is_profile = record("profile", {
  format = is_text, version = is("number"), learner = is_text, ids = all(json.LIST, is_text),
  memory = all(json.OBJECT, is("table")),
  random = between(1, MODULUS - 1, true), games = between(0, MAX_SCORE, true),
  owed = between(-MAX_SCORE, MAX_SCORE),
  game = null_or(record("profile: game", {
    map = is_text, win_rate = null_or(is_share), calm = is_flag, frozen = is_flag, plan = is_text,
    attacked = is_flag, picks = all(json.LIST, is_pick, MAX_PICKS),
  })),
})

local function read_stamped(text, kind, place)
  expect(is_text(text), place .. ": should be text, not " .. type(text))
  local data = json.read(text, place)
  expect(type(data) == "table" and data.format == "sparmate-" .. kind, place .. ": this is no Sparmate " .. kind)
  expect(data.version == 1, place .. ": this run-time reads only format version 1")
  return data
end

local function read_profile(text, limits)
  local profile = read_stamped(text, "profile", "profile")
  is_profile(profile)
  for name, column in pairs(profile.memory) do
    local limit = limits[profile.learner .. "." .. name] or { -MAX_SCORE, MAX_SCORE }
    expect(all(json.LIST, between(limit[1], limit[2]))(column) and #column == #profile.ids,
      "profile: memory is damaged")
  end
  local game = profile.game ~= json.NULL and profile.game or nil
  if game then
    if game.win_rate == json.NULL then game.win_rate = nil end
    game.picks = map(game.picks, function(pick)
      return { tactic = pick[1], plan = pick[2], scores = pick[3] and { pick[3], pick[4] } }
    end)
  end
  profile.game = game
  return profile
end

-- The memory for this opponent, which may be a retrained one: ids that remain keep their numbers.
local function carried_over(profile, data)
  local memory, old = {}, positions(profile.ids)
  for name, initial in pairs(data.initial) do
    local kept = profile.learner == data.learner and profile.memory[name] or {}
    memory[name] = map(data.ids, function(id, i) return (kept[old[id] or 0] or initial[i]) + 0.0 end)
  end
  return memory
end

local function write_game(game)
  local picks = json.list(game.picks, function(pick)
    local scores = pick.scores and "," .. json.number(pick.scores[1]) .. "," .. json.number(pick.scores[2])
    return "[" .. json.text(pick.tactic) .. "," .. json.text(pick.plan) .. (scores or "") .. "]"
  end)
  return ('{"map":%s,"win_rate":%s,"calm":%s,"frozen":%s,"plan":%s,"attacked":%s,"picks":%s}'):format(
    json.text(game.map), game.win_rate and json.number(game.win_rate) or "null", tostring(game.calm),
    tostring(game.frozen), json.text(game.plan), tostring(game.attacked), picks)
end

local function write_profile(profile, data)
  local columns = {}
  for name, column in pairs(profile.memory) do
    columns[#columns + 1] = json.text(name) .. ":" .. json.list(column, json.number)
  end
  table.sort(columns)
  return ('{"format":"sparmate-profile","version":1,"learner":%s,"ids":%s,"memory":{%s},'
    .. '"random":%s,"games":%s,"owed":%s,"game":%s}'):format(
    json.text(data.learner), json.list(data.ids, json.text), table.concat(columns, ","),
    json.number(profile.random), json.number(profile.games), json.number(profile.owed),
    profile.game and write_game(profile.game) or "null")
end
