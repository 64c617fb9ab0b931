-- What Skirmish's genes do in Wargus. Each name maps to {human, orc}.
-- NEEDS (a name -> the buildings that it needs) comes from the rules.
local UNITS = {
  worker = {"peasant", "peon"},
  soldier = {"footman", "grunt"},
  archer = {"archer", "axethrower"},
  catapult = {"ballista", "catapult"},
  knight = {"knight", "ogre"},
  mage = {"mage", "death-knight"},
  flyer = {"gryphon-rider", "dragon"},
  hall = {"town-hall", "great-hall"},
  keep = {"keep", "stronghold"},
  castle = {"castle", "fortress"},
  farm = {"farm", "pig-farm"},
  barracks = {"human-barracks", "orc-barracks"},
  mill = {"elven-lumber-mill", "troll-lumber-mill"},
  smithy = {"human-blacksmith", "orc-blacksmith"},
  stables = {"stables", "ogre-mound"},
  temple = {"church", "altar-of-storms"},
  academy = {"mage-tower", "temple-of-the-damned"},
  aviary = {"gryphon-aviary", "dragon-roost"},
  watch = {"human-watch-tower", "orc-watch-tower"},
  tower = {"human-guard-tower", "orc-guard-tower"},
}
local PROMOTED = {archer = {"ranger", "berserker"}, knight = {"paladin", "ogre-mage"}}
local LEVELS = { -- each level is a list of upgrades
  weapons = {{{"sword1", "battle-axe1"}}, {{"sword2", "battle-axe2"}}},
  armor = {{{"human-shield1", "orc-shield1"}}, {{"human-shield2", "orc-shield2"}}},
  arrows = {{{"arrow1", "throwing-axe1"}}, {{"arrow2", "throwing-axe2"}}},
  siege = {{{"ballista1", "catapult1"}}, {{"ballista2", "catapult2"}}},
  blessing = {{{"paladin", "ogre-mage"}, {"healing", "bloodlust"}}},
  spells = {{{"blizzard", "death-and-decay"}}},
}
local BECOMES = {hall = "keep", keep = "castle"}
local OIL = {smithy = 100, keep = 200, castle = 500}
local FIRST_WORKERS = 4
local START_PATIENCE = 300 -- seconds to wait for the first hall and barracks
local AHEAD = 4 -- more units of a kind than are trained between two looks
local MOST_LOST = 3 -- units of one kind that are asked for again, because the engine may have lost them
local GUARD, ARMY = 0, 1
local EVERYONE = 200 -- the most units that a side may have
local BREAK = 4 -- the worth of the units out of their base from which an enemy is taken to attack

local hands = {NAMES = {}, FORCE_PATIENCE = 120} -- seconds with nothing new; the slowest unit takes 50
hands.FIGHTERS = {
  soldier = {worth = 1},
  archer = {worth = 1.2, antiair = true},
  catapult = {worth = 2},
  knight = {worth = 2},
  mage = {worth = 2, antiair = true},
  flyer = {worth = 3, air = true, antiair = true},
}

local NAME_OF = {}
for _, kinds in ipairs({UNITS, PROMOTED}) do
  for name, idents in pairs(kinds) do NAME_OF["unit-" .. idents[1]], NAME_OF["unit-" .. idents[2]] = name, name end
end
for name in pairs(UNITS) do table.insert(hands.NAMES, name) end
table.sort(hands.NAMES) -- every machine in a network game must give its orders in the same order

local function race() return GetPlayerData(AiPlayer(), "RaceName") == "orc" and 2 or 1 end

local function ident(name) return "unit-" .. UNITS[name][race()] end

local function standing(name)
  local count = GetPlayerData(AiPlayer(), "UnitTypesCount", ident(name))
  return count + (BECOMES[name] and standing(BECOMES[name]) or 0)
end

local function stock(resource) return GetPlayerData(AiPlayer(), "Resources", resource) end

function hands.start(seat) return Players[seat].StartPos end

function hands.alive(seat) return GetPlayerData(seat, "TotalNumUnits") > 0 end

function hands.each_unit(seat, visit)
  for _, unit in ipairs(GetUnits(seat)) do
    local name = NAME_OF[GetUnitVariable(unit, "Ident")]
    if name then visit(name, GetUnitVariable(unit, "PosX"), GetUnitVariable(unit, "PosY")) end
  end
end

-- Skirmish has no oil, so no script gets any. This tells what the stock will never pay for.
-- What has been ordered may have been paid for already, so it gets time to appear.
local function needs_oil(run, name)
  if standing(name) > 0 and not hands.FIGHTERS[name] then return false end
  local paying = run.clock - (run["afforded_" .. name] or -math.huge) <= hands.FORCE_PATIENCE
  if stock("oil") < (OIL[name] or 0) and not paying then return true end
  for _, need in ipairs(NEEDS[name] or {}) do
    if needs_oil(run, need) then return true end
  end
  return false
end

-- The unit that needs no oil and takes this one's place, and how many of it make the same worth.
local function substitute(run, name)
  if not needs_oil(run, name) then return name, 1 end
  local other = hands.FIGHTERS[name].antiair and "archer" or "soldier"
  return other, hands.FIGHTERS[name].worth / hands.FIGHTERS[other].worth
end

-- The engine never takes an order for units back, and a large one from a reaction that has lapsed would fill the
-- barracks for many minutes. So it is asked for only a few more than there are.
function hands.troops(run, text)
  local counts, parts = {}, {}
  for name, count in text:gmatch("(%a+) (%d+)") do
    local kind, factor = substitute(run, name)
    counts[kind] = (counts[kind] or 0) + math.ceil(count * factor)
  end
  for _, name in ipairs(hands.NAMES) do
    if counts[name] then table.insert(parts, name .. " " .. math.min(counts[name], run["alive_" .. name] + AHEAD)) end
  end
  return table.concat(parts, ", ")
end

local function level(name)
  for number, upgrades in ipairs(LEVELS[name]) do
    local last = "upgrade-" .. upgrades[#upgrades][race()]
    if GetPlayerData(AiPlayer(), "Allow", last) ~= "R" then return number - 1 end
  end
  return #LEVELS[name]
end

local function observe_buildings(run, seen)
  for _, owner in ipairs({"my.", "their."}) do
    seen[owner .. "keep"] = seen[owner .. "keep"] + seen[owner .. "castle"]
    seen[owner .. "hall"] = seen[owner .. "hall"] + seen[owner .. "keep"]
  end
  -- A watch tower is a tower on its way, unless the map gave it and nobody has asked for one.
  seen["my.tower"] = math.min(seen["my.tower"] + seen["my.watch"], math.max(seen["my.tower"], run.want_tower or 0))
  seen["their.tower"], seen["my.watch"], seen["their.watch"] = seen["their.tower"] + seen["their.watch"], nil, nil
  for _, name in ipairs(hands.NAMES) do
    if name ~= "watch" and name ~= "worker" and not hands.FIGHTERS[name] then
      local begun = seen["my." .. name]
      run["begun_" .. name], seen["coming." .. name] = begun, begun - standing(name)
      seen["my." .. name] = needs_oil(run, name) and 1 or standing(name) -- so that the script goes on without it
    end
  end
  -- But a castle counts as a keep, and a keep as a hall, and those may still be wanted.
  if seen["my.hall"] == 0 then seen["my.keep"] = 0 end
  if seen["my.keep"] == 0 then seen["my.castle"] = 0 end
end

function hands.observe(run, seen)
  observe_buildings(run, seen)
  for name in pairs(hands.FIGHTERS) do
    run["alive_" .. name] = seen["my." .. name]
    local kind, factor = substitute(run, name)
    if kind ~= name then seen["my." .. name] = math.floor(seen["my." .. kind] / factor) end
  end
  for name in pairs(LEVELS) do seen["my." .. name] = level(name) end
  local attacked = seen["their.attacking"] >= BREAK
  run.suffered, run.attacked = (run.suffered or 0) + (attacked and not run.attacked and 1 or 0), attacked
  seen["my.gold"], seen["my.wood"], seen["their.attacks"] = stock("gold"), stock("wood"), run.suffered
end

function hands.tune(_, knobs) AiSet(ident("worker"), knobs.workers or FIRST_WORKERS) end

-- Each request to upgrade stands for good, and asks for one more.
local function upgrade(run, name, count)
  for _ = (run["want_" .. name] or 0) + 1, count do AiUpgradeTo(ident(name)) end
  run["want_" .. name] = math.max(run["want_" .. name] or 0, count)
end

function hands.build(run, name)
  local count = run["begun_" .. name] + 1
  if OIL[name] and stock("oil") >= OIL[name] then run["afforded_" .. name] = run.clock end
  if name == "tower" or name == "keep" or name == "castle" then return upgrade(run, name, count) end
  AiSet(ident(name), count)
end

function hands.research(run, name)
  local next_level = level(name) + 1
  if run["level_" .. name] == next_level then return end
  run["level_" .. name] = next_level
  for _, step in ipairs(LEVELS[name][next_level] or {}) do AiResearch("upgrade-" .. step[race()]) end
end

-- Wargus wraps AiForce to change counts by difficulty, and to ignore the guard. Only a reset frees the units
-- that a force no longer wants, and without them the other would stay short.
local function set_force(number, text)
  local list = {}
  for name, count in text:gmatch("(%a+) (%d+)") do
    table.insert(list, ident(name))
    table.insert(list, tonumber(count))
  end
  OldAiForce(number, list, true)
end

function hands.set_forces(run, guard, army)
  if guard ~= run.guard or not run.has_guard then
    set_force(GUARD, guard)
    AiForceRole(GUARD, "defend")
    run.has_guard = true
  end
  set_force(ARMY, army)
end

-- A unit whose barracks was destroyed stays on the engine's books for good. Asking for more makes up for it.
local function unstick(run)
  for name in run.army:gmatch("%a+") do
    AiSet(ident(name), math.min(AiGetPendingBuilds(ident(name)), MOST_LOST))
  end
  AiReleaseForce(ARMY) -- the units of an attack that found no target count as at hand, but would never join
  run.has_guard = false
end

-- Everyone who is no guard goes along. The force keeps them when it stops asking for more.
function hands.prepare_attack(run, short)
  if short then unstick(run) end
  for _, count in ipairs({EVERYONE, 0}) do
    for _, name in ipairs(hands.NAMES) do
      if hands.FIGHTERS[name] then OldAiForce(ARMY, {ident(name), count}, false) end
    end
  end
end

-- A script counts on Skirmish's start, and many maps give only a worker. Its own orders must wait, since the
-- engine buys whatever it can afford first, and would never save up for the barracks.
local function settle(run)
  AiSet(ident("hall"), 1)
  if standing("hall") == 0 then return end
  hands.tune(run, {})
  if standing("worker") < FIRST_WORKERS then return end
  AiSet(ident("barracks"), 1)
  hands.each_unit(AiPlayer(), function(name) run.settled = run.settled or name == "barracks" end)
end

function hands.tend(run)
  if not run.settled then settle(run) end
  -- The engine would replace each watch tower that becomes a guard tower.
  if run.want_tower then AiSet(ident("watch"), math.max(run.want_tower - standing("tower"), 0)) end
  run.settled = run.settled or run.clock > START_PATIENCE
  return run.settled
end

return hands
