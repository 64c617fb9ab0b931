-- The calls -----------------------------------------------------------------------------------------------

local SUCCESS = { won = 1, draw = BREAK_EVEN, lost = 0 }
local sparmate, Opponent, Session = {}, {}, {}
Opponent.__index, Session.__index = Opponent, Session

local OPTIONS = {
  map = is_text, level = is_text, win_rate = is_share, frozen = is_flag, resume = is_flag,
  seed = between(-2 ^ 53, 2 ^ 53, true),
}

local function named(value) return is_text(value) and json.text(value) or tostring(value) .. " (not a string)" end

local function checked_scores(scores)
  if scores == nil then return nil end
  expect(type(scores) == "table" and #scores == 2 and is_score(scores[1]) and is_score(scores[2]),
    "scores: give two numbers from 0 to 1e15, the opponent's score and the player's")
  return { scores[1] + 0.0, scores[2] + 0.0 }
end

local function in_progress(session)
  expect(getmetatable(session) == Session, "call this with a colon, as in game:choose(state)")
  return expect(session.profile.game, "this game is finished; begin another")
end

-- `text` is what the exported data file returns. The opponent holds nothing about any player.
function sparmate.load(text)
  local data = read_stamped(text, "export", "opponent")
  local learner = learners[data.learner](data.tables, data.ids)
  return setmetatable({ start = data.start, data = data, learner = learner }, Opponent)
end

-- Starts a game against the player whose profile this is; nil or "" is a new player. The options are `map`,
-- `level` ("easy", "normal", "hard") or `win_rate`, `frozen`, `seed` for a new profile, and `resume` to go on
-- with the game that was saved in the profile. Without `resume`, such a game counts as abandoned.
function Opponent:begin(saved, options)
  expect(getmetatable(self) == Opponent, "call this with a colon, as in opponent:begin(profile)")
  options = options or {}
  for name, value in pairs(options) do
    expect(OPTIONS[name], "unknown option " .. named(name))
    expect(OPTIONS[name](value), name .. ": this cannot be " .. tostring(value))
  end
  local data = self.data
  local profile = (saved == nil or saved == "")
    and { ids = {}, random = first_state(options.seed or 0), games = 0, owed = 0 } or read_profile(saved, data.limits)
  profile.memory = carried_over(profile, data)
  if options.resume then
    expect(profile.game, "resume: this profile holds no game in progress")
  else
    local level = expect(data.levels[options.level or "hard"], 'level: should be "easy", "normal" or "hard"')
    local aim = options.win_rate or level.win_rate
    expect(not aim or self.learner.settle, "the paper's learner only plays at full strength")
    if profile.games == 0 then profile.owed = level.owed end
    profile.game = {
      map = options.map or "", win_rate = aim, calm = level.calm, frozen = options.frozen or false,
      plan = "", attacked = false, picks = {},
    }
  end
  return setmetatable({ data = data, learner = self.learner, profile = profile }, Session)
end

-- The tactic for a state just entered: { tactic = its id, genes = {...}, next = the state that they lead to }.
-- A gene is { verb =, items = { { name =, number = }, ... }, text = }. `seen` holds named counts of what the
-- opponent can see, and `scores` is { the opponent's, the player's }; both are optional.
function Session:choose(state, seen, scores)
  local game = in_progress(self)
  local known = self.data.states[state] or expect(false, "state: unknown state " .. named(state))
  seen, scores = seen or {}, checked_scores(scores)
  local counts = {}
  for name, count in pairs(seen) do
    expect(is_score(count), "observation." .. tostring(name) .. ": should be a number from 0 to 1e15")
    local key = tostring(name):gsub("[A-Z]", function(letter) return string.char(letter:byte() + 32) end) -- in any locale
    counts[key] = math.max(counts[key] or 0, count)
  end
  local options = filter(known.tactics, function(tactic)
    for name, least in pairs(tactic.when) do
      if (counts[name] or 0) < least then return false end
    end
    return true
  end)
  options = prefer(options, function(tactic) return tactic.pin end)
  if not options[1] then return { tactic = known.fallback.id, genes = copy(known.fallback.genes) } end
  local tactic = self.learner.choose(self.profile, game, state, options)
  game.picks[#game.picks + 1] = { tactic = tactic.id, plan = game.plan, scores = scores }
  if #game.picks > MAX_PICKS then table.remove(game.picks, 1) end
  game.attacked = game.attacked or tactic.attacks
  local genes = copy(tactic.genes)
  if not tactic.next and not game.attacked then -- the script would end before any attack
    for _, gene in ipairs(known.fallback.genes) do genes[#genes + 1] = copy(gene) end
  end
  return { tactic = tactic.id, genes = genes, next = tactic.next }
end

-- Judges, in mid-game, the choices made since the last reward: from 0 (bad) to 1 (good).
function Session:reward(value)
  local game = in_progress(self)
  expect(is_share(value), "reward: should be a number from 0 to 1")
  if not game.frozen then self.learner.learn(self.profile, game, { success = value, fitness = value }) end
  game.picks = {}
end

-- Ends the game as the opponent sees it: "won", "lost", "draw" or "abandoned". Gives its fitness, if it has one.
function Session:finish(outcome, scores)
  local game, profile, success = in_progress(self), self.profile, SUCCESS[outcome]
  scores = checked_scores(scores)
  expect(success or outcome == "abandoned", 'outcome: should be "won", "lost", "draw" or "abandoned"')
  profile.game = nil
  if not success then return nil end
  local fitness = success
  if scores and outcome ~= "draw" then
    fitness = (outcome == "won" and math.max or math.min)(BREAK_EVEN, share(scores[1], scores[2]))
  end
  if not game.frozen then
    self.learner.learn(profile, game, { success = success, fitness = fitness, scores = scores })
    profile.games = profile.games + 1
    if game.win_rate and self.learner.settle then self.learner.settle(profile, game.win_rate, outcome == "won") end
  end
  return fitness
end

-- The profile as one line of ASCII, with the game if it is still in progress.
function Session:save() return write_profile(self.profile, self.data) end

return sparmate
