-- What genes do in Bos Wars, and the upkeep that no script should have to spell out. It uses only the
-- calls that the stock bots use. MADE_AT (unit -> producer), NAMES and DEFAULTS (of the knobs) come from the rules.
local hands = {NAMES = NAMES, FORCE_PATIENCE = 420} -- seconds with nothing new; the slowest unit takes 333

local GUARD, ARMY = 0, 1 -- the engine sends both forces against intruders
local FIRST_WORKERS = 3
local MOST_TROOPS = 100 -- of one kind in a force, as in a gene
local START_PATIENCE = 120 -- seconds to wait for the first power plant and pump
local OPENING = 170 -- seconds in which income goes first; a gene that waits for 180 is given up
local SITE_PATIENCE = 60 -- seconds to wait for a building's site; a map may have no room for it
local UPKEEP_PAUSE = 15 -- seconds between two orders for income, so that the last one can show
local LOW_ENERGY, LOW_MAGMA = 2000, 800
local PLANTS, PUMPS = {"nukepowerplant", "powerplant"}, {"magmapump"}
local PRODUCERS = {"camp", "vfac", "aircraftfactory"}
local BUILDERS_ENERGY, BUILDERS_MAGMA = 80, 40 -- what two engineers spend each second
local MAGMA_LOAD = 0.7 -- few units take magma at a producer's full rate

local function me() return Players[AiPlayer()] end

local function ident(name) return "unit-" .. name end

local function kind(name) return UnitTypeByIdent(ident(name)) end

local function standing(name) return me().UnitTypesCount[kind(name).Slot] end

-- Building sites count too.
local function begun(name)
  local player, sought, count = me(), kind(name), 0
  for index = 0, player.TotalNumUnits - 1 do
    if player.Units[index].Type == sought then count = count + 1 end
  end
  return count
end

local function wanted(run, name) return run["want_" .. name] or 0 end

-- The engine replaces what is lost, up to this count.
local function keep(run, name, count)
  run["want_" .. name] = count
  AiSet(ident(name), count)
end

local function add_one(run, name) keep(run, name, math.max(wanted(run, name), standing(name)) + 1) end

local function unfinished(run, name) return math.max(wanted(run, name) - standing(name), 0) end

-- Whether the stores or the standing sources can pay for this, and for the sources that are going up. The engine's own
-- rates are no guide, since they leap whenever an engineer harvests.
local function bears(run, name, resource, sources, enough)
  local income, owed = 0, 0
  for _, source in ipairs(sources) do
    income = income + standing(source) * kind(source)[resource .. "ProductionRate"]
    owed = owed + unfinished(run, source) * kind(source)[resource .. "Value"]
  end
  return owed == 0 or income >= enough or me()[resource .. "Stored"] >= owed + kind(name)[resource .. "Value"]
end

-- All sites share the income. While that is small, one more would hold up the plants and pumps for minutes.
local function timely(run, name)
  return run.clock > OPENING
    or (bears(run, name, "Energy", PLANTS, BUILDERS_ENERGY) and bears(run, name, "Magma", PUMPS, BUILDERS_MAGMA / 2))
end

function hands.build(run, name)
  if timely(run, name) then keep(run, name, math.max(wanted(run, name), begun(name) + 1)) end
end

function hands.tune(run, knobs)
  for name, default in pairs(DEFAULTS) do run[name] = knobs[name] or default end
  keep(run, "engineer", knobs.workers or run.first_workers)
end

function hands.troops(run, text, verb)
  local factor = verb == "attack" and 1 + run.attacks * run.growth / 100 or 1
  return (text:gsub("%d+", function(count) return math.min(math.ceil(count * factor), MOST_TROOPS) end))
end

-- The engine keeps a force's earlier kinds unless they are set to 0.
local function set_force(number, before, after)
  local list, listed = {}, {}
  for name, count in (after .. ", " .. before:gsub("%d+", "0")):gmatch("(%a+) (%d+)") do
    if not listed[name] then
      listed[name] = true
      table.insert(list, ident(name))
      table.insert(list, tonumber(count))
    end
  end
  AiForce(number, list)
end

function hands.set_forces(run, guard, army)
  if guard ~= run.guard then
    set_force(GUARD, run.guard, guard)
    AiForceRole(GUARD, "defend")
  end
  if army ~= run.army then set_force(ARMY, run.army, army) end
end

-- Everyone who is no guard goes along, such as the troops that a map gives. The engine fills the force at once.
function hands.prepare_attack(run)
  local parts = {}
  for _, name in ipairs(NAMES) do
    if MADE_AT[name] and standing(name) > 0 then table.insert(parts, name .. " " .. standing(name)) end
  end
  local everyone = table.concat(parts, ", ")
  hands.set_forces(run, run.guard, everyone)
  run.army = everyone
end

local function price(name) return kind(name).EnergyValue + 2 * kind(name).MagmaValue end

-- Unit types are defined after the AI files have been read.
local function know_fighters()
  hands.FIGHTERS = {}
  for name, producer in pairs(MADE_AT) do
    hands.FIGHTERS[name] = {worth = math.floor(price(name) / price("assault") + 0.5), air = producer == "aircraftfactory"}
  end
end

local NAME_OF = {}
for _, name in ipairs(NAMES) do NAME_OF[ident(name)] = name end

function hands.start(seat) return {x = Players[seat].StartX, y = Players[seat].StartY} end

function hands.alive(seat) return Players[seat].TotalNumUnits > 0 end

-- A building takes minutes, so it counts as soon as an engineer has started it, and the script goes on.
function hands.each_unit(seat, visit)
  local player = Players[seat]
  local units = player.Units
  for index = 0, player.TotalNumUnits - 1 do
    local unit = units[index]
    local name = NAME_OF[unit.Type.Ident]
    if name then visit(name, unit.X, unit.Y) end
  end
end

function hands.observe(run, seen)
  local player = me()
  seen["my.antiair"], seen["their.antiair"] = nil, nil -- nearly everything hits aircraft
  seen["map.size"], seen["map.hotspots"] = math.max(Map.Info.MapWidth, Map.Info.MapHeight), run.hot_spots
  seen["my.energy"], seen["my.magma"] = player.EnergyStored, player.MagmaStored
end

local function planned(run, names, rate)
  local sum = 0
  for _, name in ipairs(names) do sum = sum + wanted(run, name) * kind(name)[rate] end
  return sum
end

-- Whether an order for this building has found no site for a long time.
local function overdue(run, name)
  return run.clock - (run["ordered_" .. name] or 0) > SITE_PATIENCE and begun(name) < wanted(run, name)
end

local function add_income(run, name)
  run["ordered_" .. name] = run.clock
  add_one(run, name)
end

local function all_stand(run, name) return unfinished(run, name) == 0 end

-- Income is ordered with the producers that will spend it, and also whenever a store runs low.
local function balance(run)
  local player, due = me(), run.clock % UPKEEP_PAUSE == 0
  local demand = planned(run, PRODUCERS, "MaxEnergyUtilizationRate") + BUILDERS_ENERGY
  local short = planned(run, PLANTS, "EnergyProductionRate") < demand
  local low = due and player.EnergyStored < LOW_ENERGY
  if (short and bears(run, "nukepowerplant", "Energy", PLANTS, BUILDERS_ENERGY)) or (low and all_stand(run, "nukepowerplant")) then
    add_income(run, "nukepowerplant")
  elseif low and all_stand(run, "powerplant") and overdue(run, "nukepowerplant") then
    add_income(run, "powerplant") -- it fits where the large one doesn't
  end
  demand = planned(run, PRODUCERS, "MaxMagmaUtilizationRate") * MAGMA_LOAD + BUILDERS_MAGMA
  short = planned(run, PUMPS, "MagmaProductionRate") < demand
  low = due and player.MagmaStored < LOW_MAGMA and all_stand(run, "magmapump")
  local most_pumps = run.first_pumps + math.ceil(run.hot_spots * run.pumps / 100)
  local paid = all_stand(run, "magmapump") or bears(run, "magmapump", "Energy", PLANTS, BUILDERS_ENERGY)
  if ((short and paid) or low) and wanted(run, "magmapump") < most_pumps then add_income(run, "magmapump") end
end

-- A force that one producer would take many minutes over gets more of them, one at a time.
local function expand(run)
  local seconds = {}
  for name, count in (run.guard .. ", " .. run.army):gmatch("([%w-]+) (%d+)") do
    local unit, producer = kind(name), kind(MADE_AT[name])
    local each = math.max(
      unit.EnergyValue / producer.MaxEnergyUtilizationRate, unit.MagmaValue / producer.MaxMagmaUtilizationRate)
    seconds[MADE_AT[name]] = (seconds[MADE_AT[name]] or 0) + count * each
  end
  for _, name in ipairs(PRODUCERS) do
    local count = wanted(run, name)
    if count < run.producers and (seconds[name] or 0) > count * run.training and all_stand(run, name) then
      add_one(run, name)
    end
  end
end

local function settle(run)
  local player, neutral = me(), Players[PlayerNumNeutral].UnitTypesCount
  for _, name in ipairs({"powerplant", "nukepowerplant", "magmapump", "vault"}) do
    keep(run, name, standing(name))
  end
  local free = neutral[kind("hotspot").Slot] + neutral[kind("weakhotspot").Slot]
  run.hot_spots, run.first_pumps = free, standing("magmapump")
  if player.EnergyProductionRate == 0 then add_income(run, "powerplant") end
  if player.MagmaProductionRate == 0 and free > 0 then add_income(run, "magmapump") end
  run.first_workers = math.max(FIRST_WORKERS, standing("engineer"))
  hands.tune(run, {})
end

-- Keeps the economy going. The script may run once there is income: spending the last store before that
-- would stall a side for good.
function hands.tend(run)
  if not hands.FIGHTERS then know_fighters() end
  if not run.hot_spots then settle(run) end
  local player = me()
  if not run.has_income then
    run.has_income = run.clock > START_PATIENCE
      or (player.EnergyProductionRate > 0 and (player.MagmaProductionRate > 0 or player.MagmaStored > LOW_MAGMA))
    if not run.has_income then return false end
    keep(run, "vault", math.max(1, wanted(run, "vault"))) -- it trains the engineers
  end
  if run.clock % UPKEEP_PAUSE == 0 and player.MagmaStored > LOW_MAGMA then expand(run) end
  balance(run)
  return true
end

return hands
