-- A strict stand-in for the part of Wargus that an AI file touches. Names and argument checks follow Wargus's
-- scripts/ai.lua and Stratagus's script_ai.cpp. Anything ordered appears a second after its needs stand.
-- A barracks makes a unit of each kind in two seconds. Gold and wood stay as they are set.
-- As there, a request stands for good, some buildings cost oil, units need food, and a saved game holds every global.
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
local WORKER, BARRACKS, FARM, FIRST_FIGHTER, US, THEM = 1, 3, 14, 15, 1, 0
local UPGRADES = {
  human = "sword1 sword2 human-shield1 human-shield2 arrow1 arrow2 ballista1 ballista2 paladin healing blizzard",
  orc = "battle-axe1 battle-axe2 orc-shield1 orc-shield2 throwing-axe1 throwing-axe2 catapult1 catapult2 "
    .. "ogre-mage bloodlust death-and-decay",
}

local world, script
local stand_in = {race = "human", network = false, seconds = 200, log = {}, messages = {}}
stand_in.gold, stand_in.wood, stand_in.oil = 2000, 1000, 1000
stand_in.food = 200 -- beside that of the farms
stand_in.enemy = {} -- idents
stand_in.no_site, stand_in.site_from = nil, math.huge -- a building for which the map has no room, until this second
stand_in.lost, stand_in.losses = nil, 1 -- the first orders for this never come, but the engine counts on them for good
stand_in.mine_is_near = false -- so that a lone worker is hardly ever free
stand_in.raid = false -- whether the base is under attack
stand_in.fate = "die" -- of a force that leaves; or it may live, and "kill" or "idle"

local function ident_of(index) return "unit-" .. TREE[index][stand_in.race == "orc" and 2 or 1] end

local function row(ident)
  for index in ipairs(TREE) do
    if ident == ident_of(index) then return index end
  end
  error("no such unit for this race: " .. tostring(ident), 3)
end

local function count(index) return (world.have[index] or 0) + (COUNTS_AS[index] and count(COUNTS_AS[index]) or 0) end

local function demand()
  local sum = world.have[WORKER] or 0
  for index = FIRST_FIGHTER, #TREE do sum = sum + count(index) + (world.away[index] or 0) end
  return sum
end

local function supply() return stand_in.food + 4 * count(FARM) end

local function possible(index)
  for place = 3, #TREE[index] do
    if count(TREE[index][place]) == 0 then return false end
  end
  if index == WORKER or index >= FIRST_FIGHTER then return demand() < supply() end
  return (ident_of(index) ~= stand_in.no_site or GameCycle / 30 >= stand_in.site_from) and world.oil >= (OIL[index] or 0)
end

local function on_the_books(index) return ident_of(index) == stand_in.lost and world.losses or 0 end

-- Whether this order is one of those that come to nothing.
local function loses(index)
  if ident_of(index) ~= stand_in.lost or world.losses >= stand_in.losses then return false end
  world.losses = world.losses + 1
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

api("AiPlayer", "", function() return US end)
api("AiSet", "string number", function(ident, number) order(row(ident), number) end)
api("AiSetCollect", "table", function(shares)
  assert(#shares == 7 and shares[2] + shares[3] == 100, "a share for each resource")
  stand_in.cutters = shares[3]
end)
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
  if reset then world.forces[force], world.members[force], world.defending[force] = {}, {}, false end
  for place = 1, #list, 2 do
    local ident, size = list[place], list[place + 1]
    assert(row(ident) >= FIRST_FIGHTER and size % 1 == 0, "a force is fighters and counts")
    local at_hand = stand_in.count(ident) - (force == 1 and world.forces[0][ident] or 0)
    world.forces[force][ident] = size > 0 and size or nil
    world.members[force][ident] = math.max(world.members[force][ident] or 0, math.min(size, at_hand))
  end
end)
api("AiReleaseForce", "number", function()
  for index, size in pairs(world.away) do world.have[index] = count(index) + size end
  world.away = {}
end)
api("AiForceRole", "number string", function(force, role)
  assert(role == "attack" or role == "defend")
  world.roles[force] = role
end)
local function asked_for(ident) return (world.forces[0][ident] or 0) + (world.forces[1][ident] or 0) end

api("AiWaitForce", "number", function(force)
  for ident in pairs(world.forces[force]) do
    if stand_in.count(ident) < asked_for(ident) then return true end
  end
end)

local function listed(sizes)
  local kinds = {}
  for ident, size in pairs(sizes) do kinds[#kinds + 1] = size > 0 and ident .. " " .. size or nil end
  table.sort(kinds)
  return table.concat(kinds, ", ")
end

api("AiAttackWithForce", "number", function(force)
  assert(not world.defending[force] and world.roles[force] == "attack", "a force that defends would turn back")
  assert(not next(world.forces[force]), "a force that found no target would go on recruiting")
  note("attack " .. listed(world.members[force]))
  for ident, size in pairs(world.members[force]) do
    world.have[row(ident)] = stand_in.count(ident) - size
    if stand_in.fate ~= "die" then world.away[row(ident)] = (world.away[row(ident)] or 0) + size end
  end
  if stand_in.fate == "kill" then Players[US].Score = Players[US].Score + 50 end
  world.members[force] = {}
end)
api("GetUnits", "number", function(player)
  local units = {}
  for index = 1, player == US and #TREE or 0 do
    for _ = 1, (world.have[index] or 0) + (world.away[index] or 0) do units[#units + 1] = index end
  end
  for place = 1, player == THEM and #stand_in.enemy or 0 do units[#units + 1] = -place end
  return units
end)
api("GetUnitVariable", "number string", function(unit, key)
  if key == "Idle" then return unit ~= BARRACKS or not world.training end
  local ident = unit > 0 and ident_of(unit) or stand_in.enemy[-unit]
  return assert(({Ident = ident, PosX = unit > 0 and 60 or 10, PosY = 40})[key])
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
  if key == "Resources" then return assert(({gold = stand_in.gold, wood = stand_in.wood, oil = world.oil})[ident]) end
  if key == "Allow" then return world.researched[ident] and "R" or "A" end
  assert(key == "UnitTypesCount", key)
  return world.have[row(ident)] or 0
end

function stand_in.force(number) return listed(world.forces[number]) end

function stand_in.defending(number) return world.defending[number] end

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
  local missing = asked_for(ident_of(index)) + (world.want[index] or 0) - count(index) - on_the_books(index)
  world.queue[index] = math.max(world.queue[index] or 0, missing)
  if world.queue[index] == 0 or not possible(index) then return end
  world.training = true
  if GameCycle % 60 ~= 0 then return end
  world.queue[index] = world.queue[index] - 1
  if loses(index) then return end
  world.have[index], Players[US].TotalUnits = count(index) + 1, Players[US].TotalUnits + 1
end

-- The engine orders a farm by itself once the food has run out, unless it counts on one already.
-- Only for that one does it look often enough to find a lone worker free.
local function is_due(index)
  if index == FARM then
    local ordered = on_the_books(FARM) > 0 or count(FARM) < (world.want[FARM] or 0)
    if not ordered then return demand() >= supply() end
    if stand_in.mine_is_near and count(WORKER) == 1 then return false end
  end
  local from = UPGRADED_FROM[index]
  return count(index) + on_the_books(index) < (world.want[index] or 0) and (not from or (world.have[from] or 0) > 0)
end

local function second()
  world.training = false
  for index = FIRST_FIGHTER, #TREE do train(index) end
  if demand() >= supply() and count(BARRACKS) > 0 then stand_in.hungry_for = stand_in.hungry_for + 1 end
  for _, index in ipairs(world.started) do
    local from = UPGRADED_FROM[index]
    world.have[index] = (world.have[index] or 0) + 1
    if from then world.have[from] = world.have[from] - 1 end
    Players[US].TotalBuildings = Players[US].TotalBuildings + 1
  end
  GameCycle, Players[US].Supply, Players[US].Demand = GameCycle + 30, supply(), demand()
  script()
  for force = 0, 1 do world.defending[force] = stand_in.raid and world.roles[force] == "defend" end
  world.started = {}
  for index = 1, FIRST_FIGHTER - 1 do
    if is_due(index) and possible(index) and not loses(index) then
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
  world = {have = {[WORKER] = 1}, away = {}, want = {}, started = {}, queue = {}, researched = {}, losses = 0}
  world.forces, world.members, world.roles, world.defending = {[0] = {}, {}}, {[0] = {}, {}}, {}, {}
  world.oil, GameCycle, stand_in.log, stand_in.hungry_for = stand_in.oil, 0, {}, 0
  play(result)
end

function StartSavedGame(result)
  assign(stand_in.save, _G)
  play(result)
end

GameCycle, GameResult, GameVictory, GameDefeat, GameDraw, GameQuitToMenu = 0, 0, 1, 2, 3, 4
PlayerNumNeutral, Players = 15, {}
for seat = 0, PlayerNumNeutral do -- a map need not open the view where the units are
  Players[seat] = {Score = 100, TotalUnits = 0, TotalBuildings = 0, StartPos = {x = 0, y = 0}}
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
