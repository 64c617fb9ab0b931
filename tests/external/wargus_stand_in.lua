-- A strict stand-in for the part of Wargus that an AI file touches. Names and argument checks follow Wargus's
-- scripts/ai.lua and Stratagus's script_ai.cpp. Anything ordered appears a second after its needs stand.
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
local UPGRADES = {
  human = "sword1 sword2 human-shield1 human-shield2 arrow1 arrow2 ballista1 ballista2 paladin healing blizzard",
  orc = "battle-axe1 battle-axe2 orc-shield1 orc-shield2 throwing-axe1 throwing-axe2 catapult1 catapult2 "
    .. "ogre-mage bloodlust death-and-decay",
}

local world, script
local stand_in = {race = "human", network = false, seconds = 80, log = {}, messages = {}}

local function row(ident)
  for index, kind in ipairs(TREE) do
    if ident == "unit-" .. kind[stand_in.race == "orc" and 2 or 1] then return index end
  end
  error("no such unit for this race: " .. tostring(ident), 3)
end

local function count(index) return (world.have[index] or 0) + (COUNTS_AS[index] and count(COUNTS_AS[index]) or 0) end

local function possible(index)
  for place = 3, #TREE[index] do
    if count(TREE[index][place]) == 0 then return false end
  end
  return true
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

api("AiPlayer", "", function() return 1 end)
api("AiSet", "string number", function(ident, number) order(row(ident), number) end)
api("AiNeed", "string", function(ident) order(row(ident), (world.want[row(ident)] or 0) + 1) end)
api("AiUpgradeTo", "string", function(ident)
  assert(UPGRADED_FROM[row(ident)], "nothing upgrades to " .. ident)
  world.want[row(ident)] = (world.want[row(ident)] or 0) + 1
end)
api("AiResearch", "string", function(ident)
  assert((" " .. UPGRADES[stand_in.race] .. " "):find(" " .. ident:match("^upgrade%-(.*)") .. " ", 1, true), ident)
  note(ident)
end)
api("OldAiForce", "number table", function(force, list)
  for place = 1, #list, 2 do
    assert(row(list[place]) >= 15 and type(list[place + 1]) == "number", "a force is fighters and counts")
    world.forces[force][list[place]] = list[place + 1] > 0 and list[place + 1] or nil
  end
end)
api("AiForceRole", "number string", function(_, role) assert(role == "attack" or role == "defend") end)
api("AiWaitForce", "number", function(force)
  for ident in pairs(world.forces[force]) do
    if not possible(row(ident)) then return true end
  end
end)
api("AiAttackWithForce", "number", function(force) note("attack " .. stand_in.force(force)) end)
api("DefineAi", "string string string function", function(name, _, class, body)
  stand_in.name, stand_in.class, script = name, class, body
end)
api("IsNetworkGame", "", function() return stand_in.network end)
api("IsReplayGame", "", function() end)
api("SyncRand", "number", function() return 7 end)
api("AddMessage", "string", function(text) table.insert(stand_in.messages, text) end)
api("SavePreferences", "", function() stand_in.preferences = stand_in.saved(wc2.preferences) end)

function GetPlayerData(player, key, ident)
  assert(player == 1 and (key == "RaceName" or key == "UnitTypesCount"))
  return key == "RaceName" and stand_in.race or world.have[row(ident)] or 0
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

local function second()
  for index = #TREE, 1, -1 do
    local from = UPGRADED_FROM[index]
    if count(index) < (world.want[index] or 0) and possible(index) and (world.have[from] or 0) >= (from and 1 or 0) then
      world.have[index] = (world.have[index] or 0) + 1
      if from then world.have[from] = world.have[from] - 1 end
    end
  end
  GameCycle = GameCycle + 30
  script()
end

local function play(result)
  for _ = 1, stand_in.seconds do second() end
  if stand_in.opens_options then SavePreferences() end
  if stand_in.killed then error("killed") end
  stand_in.save = stand_in.saved({stratagus = stratagus, wc2 = wc2})
  GameResult, stratagus.gameData.AIState = result, {}
end

-- Both take the game's result in place of a file. A game starts with one worker.
function StartMap(result)
  world, stand_in.log = {have = {1}, want = {}, forces = {[0] = {}, {}}}, {}
  play(result)
end

function StartSavedGame(result)
  assign(stand_in.save, _G)
  play(result)
end

GameCycle, GameResult, GameVictory, GameDefeat, GameDraw, GameQuitToMenu = 0, 0, 1, 2, 3, 4
ThisPlayer = {Score = 100}
Players = {[0] = ThisPlayer, {Score = 100, IsEnemy = function(_, other) return other == ThisPlayer end}}
stratagus, wc2 = {gameData = {AIState = {}}}, {preferences = {}}
io, require, python, print = nil, nil, nil, function() end
setmetatable(_G, {
  __index = function(_, name) error("unknown global " .. name, 2) end,
  __newindex = function(_, name) error("new global " .. name, 2) end,
})

return stand_in
