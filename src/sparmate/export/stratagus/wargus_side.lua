-- What a side has in Wargus, under Skirmish's names. Each name maps to {human, orc}.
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
local BECOMES = {hall = "keep", keep = "castle"}

local side, NAME_OF = {NAMES = {}}, {}
for _, kinds in ipairs({UNITS, PROMOTED}) do
  for name, idents in pairs(kinds) do NAME_OF["unit-" .. idents[1]], NAME_OF["unit-" .. idents[2]] = name, name end
end
for name in pairs(UNITS) do table.insert(side.NAMES, name) end
table.sort(side.NAMES) -- every machine in a network game must give its orders in the same order

function side.race() return GetPlayerData(AiPlayer(), "RaceName") == "orc" and 2 or 1 end

function side.ident(name) return "unit-" .. UNITS[name][side.race()] end

function side.standing(name)
  local count = GetPlayerData(AiPlayer(), "UnitTypesCount", side.ident(name))
  return count + (BECOMES[name] and side.standing(BECOMES[name]) or 0)
end

function side.stock(resource) return GetPlayerData(AiPlayer(), "Resources", resource) end

function side.has_needs(name)
  for _, need in ipairs(NEEDS[name] or {}) do
    if side.standing(need) == 0 then return false end
  end
  return true
end

function side.each_unit(seat, visit)
  for _, unit in ipairs(GetUnits(seat)) do
    local name = NAME_OF[GetUnitVariable(unit, "Ident")]
    if name then visit(name, GetUnitVariable(unit, "PosX"), GetUnitVariable(unit, "PosY"), unit) end
  end
end

-- How many of each there are, with those that are going up, and how many have nothing to do.
function side.census()
  local begun, idle = {}, {}
  for _, name in ipairs(side.NAMES) do begun[name], idle[name] = 0, 0 end
  side.each_unit(AiPlayer(), function(name, _, _, unit)
    begun[name], idle[name] = begun[name] + 1, idle[name] + (GetUnitVariable(unit, "Idle") and 1 or 0)
  end)
  begun.hall = begun.hall + begun.keep + begun.castle
  return begun, idle
end

return side
