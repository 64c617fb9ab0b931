-- A strict stand-in for the part of Wargus that an AI file touches. Names and argument checks follow Wargus's
-- scripts/ai.lua and Stratagus's script_ai.cpp. Anything ordered appears a second after its needs stand.
-- A barracks makes a unit of each kind in two seconds, and a force that leaves never comes back.
-- As there, a request stands for good, some buildings cost oil, and a saved game holds every global.
local TREE = { -- human, orc, then the rows that it needs
  {"peasant", "peon", 2}, {"town-hall", "great-hall"}, {"human-barracks", "orc-barracks"},
  {"elven-lumber-mill", "troll-lumber-mill"}, {"human-blacksmith", "orc-blacksmith"},
  {"keep", "stronghold", 3}, {"stables", "ogre-mound", 6}, {"castle", "fortress", 4, 5, 7},
  {"church", "altar-of-storms", 8}, {"mage-tower", "temple-of-the-damned", 8},
  {"gryphon-aviary", "dragon-roost", 8}, {"human-watch-tower", "orc-watch-tower"},
  {"human-guard-tower", "orc-guard-tower", 4}, {"farm", "pig-farm"},
  {"footman", "grunt", 3}, {"archer", "axethrower", 3, 4}, {"ballista", "catapult", 3, 4, 5},
  {"knight", "ogre", 3, 5, 7}, {"mage", "death-knight", 10}, {"gryphon-rider", "dragon", 11},
}
local UPGRADED_FROM = {[6] = 2, [8] = 6, [13] = 12}
local COUNTS_AS = {[2] = 6, [6] = 8}
local OIL = {[5] = 100, [6] = 200, [8] = 500}
local WORKER, FIRST_FIGHTER, US, THEM = 1, 15, 1, 0
local UPGRADES = {
  human = "sword1 sword2 human-shield1 human-shield2 arrow1 arrow2 ballista1 ballista2 paladin healing blizzard",
  orc = "battle-axe1 battle-axe2 orc-shield1 orc-shield2 throwing-axe1 throwing-axe2 catapult1 catapult2 "
    .. "ogre-mage bloodlust death-and-decay",
}

local world, script
local stand_in = {race = "human", network = false, seconds = 200, oil = 1000, log = {}, messages = {}}
stand_in.enemy = {} -- idents
stand_in.no_site = nil -- a building for which the map has no room
stand_in.lost = nil -- a unit of which the engine counts on one that never comes

local function ident_of(index) return "unit-" .. TREE[index][stand_in.race == "orc" and 2 or 1] end

local function row(ident)
  for index in ipairs(TREE) do
    if ident == ident_of(index) then return index end
  end
  error("no such unit for this race: " .. tostring(ident), 3)
end

local function count(index) return (world.have[index] or 0) + (COUNTS_AS[index] and count(COUNTS_AS[index]) or 0) end

local function possible(index)
  for place = 3, #TREE[index] do
    if count(TREE[index][place]) == 0 then return false end
  end
  return ident_of(index) ~= stand_in.no_site and world.oil >= (OIL[index] or 0)
end

local function note(text) stand_in.log[#stand_in.log + 1] = text end

local function api(name, types, body)
  _G[name] = function(...)
    local given = {}
    for index = 1, select("#", ...) do given[index] = type((select(index, ...))) end
    assert(table.concat(given, " ") == types, name .. " takes " .. types)
    return body(...) or false
  end
end

local function order(index, number)
  assert(not UPGRADED_FROM[index], "a worker cannot build an upgrade")
  world.want[index] = number
end

api("AiPlayer", "", function() return US end)
api("AiSet", "string number", function(ident, number) order(row(ident), number) end)
api("AiGetPendingBuilds", "string", function(ident) return ident == stand_in.lost and 1 or 0 end)
api("AiUpgradeTo", "string", function(ident)
  assert(UPGRADED_FROM[row(ident)], "nothing upgrades to " .. ident)
  world.want[row(ident)] = (world.want[row(ident)] or 0) + 1
end)
api("AiResearch", "string", function(ident)
  assert((" " .. UPGRADES[stand_in.race] .. " "):find(" " .. ident:match("^upgrade%-(.*)") .. " ", 1, true), ident)
  note(ident)
  world.researched[ident] = true
end)
api("OldAiForce", "number table boolean", function(force, list, reset)
  if reset then world.forces[force] = {} end
  for place = 1, #list, 2 do
    assert(row(list[place]) >= FIRST_FIGHTER and list[place + 1] % 1 == 0, "a force is fighters and counts")
    if reset then world.forces[force][list[place]] = list[place + 1] end -- without one, idle units join
  end
end)
api("AiReleaseForce", "number", function() end)
api("AiForceRole", "number string", function(_, role) assert(role == "attack" or role == "defend") end)
local function asked_for(ident) return (world.forces[0][ident] or 0) + (world.forces[1][ident] or 0) end

api("AiWaitForce", "number", function(force)
  for ident in pairs(world.forces[force]) do
    if stand_in.count(ident) < asked_for(ident) then return true end
  end
end)
api("AiAttackWithForce", "number", function(force)
  note("attack " .. stand_in.force(force))
  for ident, size in pairs(world.forces[force]) do world.have[row(ident)] = math.max(stand_in.count(ident) - size, 0) end
  world.forces[force] = {}
end)
api("GetUnits", "number", function(player)
  local units = {}
  for index = 1, player == US and #TREE or 0 do
    for _ = 1, world.have[index] or 0 do units[#units + 1] = index end
  end
  for place = 1, player == THEM and #stand_in.enemy or 0 do units[#units + 1] = -place end
  return units
end)
api("GetUnitVariable", "number string", function(unit, key)
  local start = Players[unit > 0 and US or THEM].StartPos
  return assert(({Ident = unit > 0 and ident_of(unit) or stand_in.enemy[-unit], PosX = start.x, PosY = start.y})[key])
end)
api("DefineAi", "string string string function", function(name, _, class, body)
  stand_in.name, stand_in.class, script = name, class, body
end)
api("IsNetworkGame", "", function() return stand_in.network end)
api("IsReplayGame", "", function() end)
api("SyncRand", "number", function() return 7 end)
api("AddMessage", "string", function(text) table.insert(stand_in.messages, text) end)
api("SavePreferences", "", function() stand_in.preferences = stand_in.saved(wc2.preferences) end)

function GetPlayerData(player, key, ident)
  if key == "TotalNumUnits" then return #GetUnits(player) end
  assert(player == US)
  if key == "RaceName" then return stand_in.race end
  if key == "Resources" then return assert(({gold = 5000, wood = 5000, oil = world.oil})[ident]) end
  if key == "Allow" then return world.researched[ident] and "R" or "A" end
  assert(key == "UnitTypesCount", key)
  return world.have[row(ident)] or 0
end

function stand_in.force(number)
  local kinds = {}
  for ident, size in pairs(world.forces[number]) do kinds[#kinds + 1] = ident .. " " .. size end
  table.sort(kinds)
  return table.concat(kinds, ", ")
end

function stand_in.count(ident) return world.have[row(ident)] or 0 end

-- A table after the engine has written and read it: keys must be plain names, and only quotes are escaped.
function stand_in.saved(values)
  local copy = {}
  for key, value in pairs(values) do
    assert(key:match("^[%a_][%w_]*$"), key)
    copy[key] = type(value) == "string" and loadstring('return "' .. value:gsub('"', '\\"') .. '"')()
      or type(value) == "table" and stand_in.saved(value) or value
  end
  return copy
end

-- A saved game holds every global, and loading it assigns each value in turn.
local function assign(values, into)
  for key, value in pairs(values) do
    if type(value) == "table" then into[key] = into[key] or {} end
    if type(value) == "table" then assign(value, into[key]) else into[key] = value end
  end
end

-- An order for units is never taken back.
local function train(index)
  local ident, have = ident_of(index), world.have[index] or 0
  local lost = ident == stand_in.lost and 1 - (world.want[index] or 0) or 0
  world.queue[index] = math.max(world.queue[index] or 0, asked_for(ident) - have - lost)
  if world.queue[index] > 0 and possible(index) and GameCycle % 60 == 0 then
    world.queue[index], world.have[index] = world.queue[index] - 1, have + 1
    Players[US].TotalUnits = Players[US].TotalUnits + 1
  end
end

local function second()
  for index = FIRST_FIGHTER, #TREE do train(index) end
  for _, index in ipairs(world.started) do
    local from = UPGRADED_FROM[index]
    world.have[index] = (world.have[index] or 0) + 1
    if from then world.have[from] = world.have[from] - 1 end
    Players[US].TotalBuildings = Players[US].TotalBuildings + 1
  end
  GameCycle = GameCycle + 30
  script()
  world.started = {}
  for index = 1, FIRST_FIGHTER - 1 do
    local from = UPGRADED_FROM[index]
    if count(index) < (world.want[index] or 0) and possible(index) and (not from or (world.have[from] or 0) > 0) then
      world.oil = world.oil - (OIL[index] or 0)
      table.insert(world.started, index)
    end
  end
end

local function play(result)
  for _ = 1, stand_in.seconds do second() end
  if stand_in.opens_options then SavePreferences() end
  if stand_in.killed then error("killed") end
  stand_in.save = stand_in.saved({stratagus = stratagus, wc2 = wc2, GameCycle = GameCycle})
  GameResult, stratagus.gameData.AIState = result, {}
end

-- Both take the game's result in place of a file. A game starts with one worker.
function StartMap(result)
  world, stand_in.log = {have = {[WORKER] = 1}, want = {}, started = {}, queue = {}, researched = {}, forces = {[0] = {}, {}}}, {}
  world.oil, GameCycle = stand_in.oil, 0
  play(result)
end

function StartSavedGame(result)
  assign(stand_in.save, _G)
  play(result)
end

GameCycle, GameResult, GameVictory, GameDefeat, GameDraw, GameQuitToMenu = 0, 0, 1, 2, 3, 4
PlayerNumNeutral, Players = 15, {}
for seat = 0, PlayerNumNeutral do
  Players[seat] = {Score = 100, TotalUnits = 0, TotalBuildings = 0, StartPos = {x = 10 + 50 * seat, y = 10}}
end
ThisPlayer = Players[THEM]
Players[US].IsEnemy = function(_, other) return other == ThisPlayer end
stratagus, wc2 = {gameData = {AIState = {}}}, {preferences = {}}
io, require, python, print = nil, nil, nil, function() end
setmetatable(_G, {
  __index = function(_, name) error("unknown global " .. name, 2) end,
  __newindex = function(_, name) error("new global " .. name, 2) end,
})

return stand_in
