-- Runs in place of the menus: plays MATCH between two computer players, prints a result message and exits.
-- Player, scripted and MATCH are defined above this text.
local LOOK_EVERY = 150 -- cycles
local SAMPLE_EVERY = 6 -- of a player's looks, one is kept if the match asks for them
local ROUT = 5 -- a side is routed when the other is worth this many times as much, and it has lost half
local NORMAL_DIFFICULTY = 3 -- the stock bots multiply their pauses by it

local sides = {[0] = {steps = {}, looks = {}, peak = 0}, [1] = {steps = {}, looks = {}, peak = 0}}
local looks, units_seen = 0, 0

local function census(seat)
  local player = Players[seat]
  local sum = {size = player.TotalNumUnits, points = 0, worth = 0, mobile = 0, able = false}
  for index = 0, sum.size - 1 do
    local facts = UnitFacts[player.Units[index].Type.Ident]
    if facts then
      sum.points, sum.worth = sum.points + facts.points, sum.worth + facts.worth
      sum.mobile, sum.able = sum.mobile + (facts.mobile and 1 or 0), sum.able or facts.able
    end
  end
  return sum
end

-- Score counts kills only. What a side made is what it has, plus what it lost, less what it was given.
local function points(seat)
  local made = census(seat).points + Players[1 - seat].Score - sides[seat].given
  return string.format("[%d,%d]", Players[seat].Score, math.max(made, 0))
end

local function note_steps(seat)
  local steps, stages = sides[seat].steps, sides[seat].mind.runner.stages
  for index = #steps + 1, #stages do
    local form = '{"state":"%s","cycle":%d,"own":%s,"other":%s}'
    steps[index] = form:format(stages[index].state, GameCycle, points(seat), points(1 - seat))
  end
end

local function note_look(seat, seen)
  local fields = {}
  for name, value in pairs(seen) do table.insert(fields, ('"%s":%s'):format(name, value)) end
  table.insert(sides[seat].looks, "{" .. table.concat(fields, ",") .. "}")
end

local function define_player(seat, script)
  local side, count = sides[seat], 0
  side.run, side.mind = {}, scripted(script)
  local function look(seen)
    local genes = side.mind:look(seen)
    note_steps(seat)
    if MATCH.observe and count % SAMPLE_EVERY == 0 then note_look(seat, seen) end
    count = count + 1
    return genes
  end
  DefineAiType({Ident = "ai-seat-" .. seat, EachSecond = function() Player.step(side.run, look) end})
  return "ai-seat-" .. seat
end

local function runner(seat) return sides[seat].mind and sides[seat].mind.runner or {fired = {}} end

local function sightings(seat)
  local form = '{"fired":[%s],"looks":[%s]}'
  return form:format(table.concat(runner(seat).fired, ","), table.concat(sides[seat].looks, ","))
end

local function tally(seat)
  local run = sides[seat].run or {}
  local steps = MATCH.detail and table.concat(sides[seat].steps, ",") or ""
  local form = '{"points":%s,"activated":%s,"first_attack":%s,"steps":[%s]}'
  return form:format(points(seat), runner(seat).activated or "null", run.first_attack or "null", steps)
end

local function finish(winner, timed_out)
  local form = '{"sparmate":"result","id":%d,"winner":%s,"cycles":%d,"timed_out":%s,"mean_units":%.2f,'
    .. '"players":[%s,%s],"runners":[%s,%s]}'
  local cycles = math.min(GameCycle, MATCH.end_cycle) -- a map's own triggers can delay a look
  print(form:format(MATCH.id, winner, cycles, tostring(timed_out), units_seen / looks, tally(0), tally(1),
    sightings(0), sightings(1)))
  Exit(0)
end

local function beaten(seat, own, other)
  sides[seat].peak = math.max(sides[seat].peak, own.worth)
  if own.size == 0 then return true end
  local routed = own.worth * ROUT < other.worth and own.worth * 2 < sides[seat].peak
  return not MATCH.play_out and other.able and (routed or not own.able)
end

local function look()
  local first, second = census(0), census(1)
  looks, units_seen = looks + 1, units_seen + first.mobile + second.mobile
  local first_lost, second_lost = beaten(0, first, second), beaten(1, second, first)
  if first_lost or second_lost then
    finish(first_lost == second_lost and "null" or first_lost and 1 or 0, false)
  elseif GameCycle >= MATCH.end_cycle then
    finish("null", true)
  end
end

function SinglePlayerTriggers() end -- they would end the game at once, since the local player has no units

function GameStarting()
  for _ = 1, MATCH.skip do SyncRand(2) end -- the generator takes no seed, and has just been reset
  for seat = 0, 1 do sides[seat].given = census(seat).points end
  local due = 0
  AddTrigger(function() return GameCycle >= due end, function()
    due = due + LOOK_EVERY
    look()
    return true -- keeps the trigger
  end)
end

local names = {}
for seat = 0, 1 do
  local player = MATCH.players[seat + 1]
  names[seat] = player.bot or define_player(seat, player.script)
  assert(AiTypes[names[seat]], "this copy of Bos Wars has no AI called " .. names[seat])
  GameSettings.Presets[seat].Type = PlayerComputer
end

-- A map names its AIs before it places its units, and the engine reads the names afterwards.
local create = CreateUnit
function CreateUnit(...)
  Players[0].AiName, Players[1].AiName = names[0], names[1]
  return create(...)
end

GameSettings.Presets[2].Type = PlayerPerson -- the engine needs a local player
GameSettings.GameType = SettingsGameTypeFreeForAll -- or computers would be allies
GameSettings.Difficulty = NORMAL_DIFFICULTY
AllowAllUnits()
InitGameVariables()
StartMap(MATCH.map)
Exit(1)
