-- What genes do in Bos Wars, and the upkeep that no script should have to spell out. It uses only the
-- calls that the stock bots use. MADE_AT (unit -> producer) comes from the rules.
local hands = {force = AiForce}

local FIRST_WORKERS = 3
local START_PATIENCE = 120 -- seconds to wait for the first power plant and pump
local SITE_PATIENCE = 60 -- seconds to wait for a building's site; a map may have no room for it
local FORCE_PATIENCE = 420 -- seconds with no new unit; the slowest one takes 333
local UPKEEP_PAUSE = 15 -- seconds between two orders for income, so that the last one can show
local TRAINING_TIME, MAX_PRODUCERS = 120, 4 -- seconds that a force may take before producers are added
local LOW_ENERGY, LOW_MAGMA = 2000, 800
local PLANTS, PRODUCERS = {"nukepowerplant", "powerplant"}, {"camp", "vfac", "aircraftfactory"}
local BUILDERS_ENERGY, BUILDERS_MAGMA = 80, 40 -- what two engineers spend each second
local MAGMA_LOAD = 0.7 -- few units take magma at a producer's full rate

local function me() return Players[AiPlayer()] end

function hands.ident(name) return "unit-" .. name end

local function kind(name) return UnitTypeByIdent(hands.ident(name)) end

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
  AiSet(hands.ident(name), count)
end

function hands.workers(run, count) keep(run, "engineer", tonumber(count)) end

function hands.build(run, name) keep(run, name, math.max(wanted(run, name), standing(name)) + 1) end

-- A building takes minutes, so the script goes on as soon as an engineer has started it.
function hands.built(run, name)
  return run.waited > SITE_PATIENCE or begun(name) >= wanted(run, name)
end

function hands.stuck(run) return math.min(run.waited, run.clock - run.trained_at) > FORCE_PATIENCE end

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
  hands.build(run, name)
end

local function all_stand(run, name) return standing(name) >= wanted(run, name) end

-- Income is ordered with the producers that will spend it, and also whenever a store runs low.
local function balance(run)
  local player, due = me(), run.clock % UPKEEP_PAUSE == 0
  local demand = planned(run, PRODUCERS, "MaxEnergyUtilizationRate") + BUILDERS_ENERGY
  local short = planned(run, PLANTS, "EnergyProductionRate") < demand
  local low = due and player.EnergyStored < LOW_ENERGY
  if short or (low and all_stand(run, "nukepowerplant")) then
    add_income(run, "nukepowerplant")
  elseif low and all_stand(run, "powerplant") and overdue(run, "nukepowerplant") then
    add_income(run, "powerplant") -- it fits where the large one doesn't
  end
  demand = planned(run, PRODUCERS, "MaxMagmaUtilizationRate") * MAGMA_LOAD + BUILDERS_MAGMA
  short = planned(run, {"magmapump"}, "MagmaProductionRate") < demand
  low = due and player.MagmaStored < LOW_MAGMA and all_stand(run, "magmapump")
  if (short or low) and wanted(run, "magmapump") < run.most_pumps then add_income(run, "magmapump") end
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
    if count < MAX_PRODUCERS and (seconds[name] or 0) > count * TRAINING_TIME and all_stand(run, name) then
      hands.build(run, name)
    end
  end
end

local function settle(run)
  local player, neutral = me(), Players[PlayerNumNeutral].UnitTypesCount
  for _, name in ipairs({"powerplant", "nukepowerplant", "magmapump", "vault"}) do
    keep(run, name, standing(name))
  end
  -- The other half of the hot spots is the enemy's, and engineers die there.
  local free = neutral[kind("hotspot").Slot] + neutral[kind("weakhotspot").Slot]
  run.clock, run.most_pumps = 0, standing("magmapump") + math.ceil(free / 2)
  if player.EnergyProductionRate == 0 then add_income(run, "powerplant") end
  if player.MagmaProductionRate == 0 and free > 0 then add_income(run, "magmapump") end
  keep(run, "engineer", math.max(FIRST_WORKERS, standing("engineer")))
end

-- Keeps the economy going. The script may run once there is income: spending the last store before that
-- would stall a side for good.
function hands.tend(run)
  if not run.clock then settle(run) end
  local player = me()
  run.clock = run.clock + 1
  if player.TotalUnits ~= run.trained then run.trained, run.trained_at = player.TotalUnits, run.clock end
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
