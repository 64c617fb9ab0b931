-- What Skirmish's genes do in Wargus. Each name maps to {human, orc}.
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
local LEVELS = { -- each level is a list of upgrades
  weapons = {{{"sword1", "battle-axe1"}}, {{"sword2", "battle-axe2"}}},
  armor = {{{"human-shield1", "orc-shield1"}}, {{"human-shield2", "orc-shield2"}}},
  arrows = {{{"arrow1", "throwing-axe1"}}, {{"arrow2", "throwing-axe2"}}},
  siege = {{{"ballista1", "catapult1"}}, {{"ballista2", "catapult2"}}},
  blessing = {{{"paladin", "ogre-mage"}, {"healing", "bloodlust"}}},
  spells = {{{"blizzard", "death-and-decay"}}},
}
local BECOMES = {hall = "keep", keep = "castle"}
local REPEATABLE = {hall = true, farm = true, barracks = true, tower = true}
local FIRST_WORKERS = 4

local hands = {}

local function race() return GetPlayerData(AiPlayer(), "RaceName") == "orc" and 2 or 1 end

function hands.ident(name) return "unit-" .. UNITS[name][race()] end

local function standing(name)
  local count = GetPlayerData(AiPlayer(), "UnitTypesCount", hands.ident(name))
  return count + (BECOMES[name] and standing(BECOMES[name]) or 0)
end

-- Wargus wraps AiForce to change counts by difficulty, and to ignore the guard.
function hands.force(number, list) OldAiForce(number, list) end

function hands.workers(_, count) AiSet(hands.ident("worker"), tonumber(count)) end

function hands.build(run, name)
  local count = REPEATABLE[name] and math.max(run["want_" .. name] or 0, standing(name)) + 1 or 1
  run["want_" .. name] = count
  if name == "tower" then
    AiNeed(hands.ident("watch"))
    run.watch_ordered = true
  elseif name == "keep" or name == "castle" then
    AiUpgradeTo(hands.ident(name))
  else
    AiSet(hands.ident(name), count)
  end
end

function hands.built(run, name)
  if run.watch_ordered and standing("watch") > 0 then
    AiUpgradeTo(hands.ident("tower"))
    run.watch_ordered = false
  end
  return not run.watch_ordered and standing(name) >= run["want_" .. name]
end

function hands.research(run, name)
  local level = (run["level_" .. name] or 0) + 1
  run["level_" .. name] = level
  for _, upgrade in ipairs(LEVELS[name][level] or {}) do AiResearch("upgrade-" .. upgrade[race()]) end
end

function hands.stuck() return false end

-- A script counts on Skirmish's start, and many maps give only a worker. The hall comes first.
function hands.tend(run)
  if not run.want_hall then
    run.want_hall = 1
    AiSet(hands.ident("hall"), 1)
  end
  if not run.want_barracks and standing("hall") > 0 then
    run.want_barracks = 1
    hands.workers(run, FIRST_WORKERS)
    AiSet(hands.ident("barracks"), 1)
  end
  return run.want_barracks ~= nil
end

return hands
