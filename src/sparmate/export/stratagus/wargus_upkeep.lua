-- The upkeep that no script spells out: farms, the share of woodcutters, and orders that the engine has lost.
local upkeep = {}

local ident, standing, stock = side.ident, side.standing, side.stock
local TRAINED_AT = {mage = "academy", flyer = "aviary"} -- all other fighters come from the barracks
local FARM_FOOD, MOST_FOOD = 4, 200
local BUILDING_GOLD, BUILDING_WOOD = 1200, 800 -- enough for any building that a worker puts up
local UNIT_GOLD = 2500 -- enough for any unit
local SURPLUS = 4000 -- gold that the barracks are too few to spend
local SITE_PATIENCE, SURPLUS_PATIENCE = 40, 30 -- seconds
local MOST_BARRACKS = 8 -- as in Skirmish

local function get(run, kind, name) return run[kind .. "_" .. name] or 0 end

local function set(run, kind, name, count) run[kind .. "_" .. name] = count end

local function can_build() return stock("gold") >= BUILDING_GOLD and stock("wood") >= BUILDING_WOOD end

local function free_food() return Players[AiPlayer()].Supply - Players[AiPlayer()].Demand end

-- The engine puts up this many, and replaces those that are destroyed.
function upkeep.keep(run, name, count) set(run, "keep", name, count) end

local function add_one(run, name, begun) upkeep.keep(run, name, math.max(get(run, "keep", name), begun[name] + 1)) end

-- A building may simply have no site, and all that were ordered go up once there is one. So the pauses double,
-- except for farms, which all training waits for.
local function is_overdue(name, waited)
  local pauses = waited / SITE_PATIENCE
  while name ~= "farm" and pauses > 1 do pauses = pauses / 2 end
  return pauses % 1 == 0
end

-- A builder can be taken off its job on the way. The engine then counts on that building for good, and if it is a
-- farm, orders no other. Asking for one more makes up for it. One that was only late is not asked for again.
local function request(run, name, begun)
  local wanted, lost = get(run, "keep", name), get(run, "lost", name)
  local late = math.min(math.max(begun - wanted, 0), lost)
  wanted, lost = wanted + late, lost - late
  local waited = get(run, "waited", name)
  if begun >= wanted or begun > get(run, "seen", name) then
    waited = 0
  elseif can_build() and side.has_needs(name) then
    waited = waited + 1
    if is_overdue(name, waited) then lost = lost + 1 end
  end
  upkeep.keep(run, name, wanted)
  set(run, "lost", name, lost)
  set(run, "waited", name, waited)
  set(run, "seen", name, begun)
  AiSet(ident(name), wanted + lost)
end

-- The engine orders a farm only once the food has run out. Skirmish does so in time. But the engine looks for a
-- builder each second for its own farm, and every 15 s for ours, at which a lone worker may always be in the mine.
local function feed(run, begun, idle)
  local spare = free_food() + FARM_FOOD * (begun.farm - standing("farm"))
  run.hungry_for = spare <= 0 and standing("hall") > 0 and (run.hungry_for or 0) + 1 or 0
  local early = run.settled and begun.worker > 1 and spare < 2 + standing("barracks") - idle.barracks
  if (early or run.hungry_for > SITE_PATIENCE) and Players[AiPlayer()].Demand + spare < MOST_FOOD then
    add_one(run, "farm", begun)
  end
end

-- The engine would keep half of the workers in the forest. Skirmish shares them by need.
local function share_workers()
  local gold, wood = stock("gold"), stock("wood")
  local cutters = 45 -- percent
  if gold > 3 * wood + 500 then cutters = 70 end
  if wood > BUILDING_WOOD and gold < 2 * wood then cutters = 20 end
  AiSetCollect({0, 100 - cutters, cutters, 0, 0, 0, 0})
end

-- Units take longer here than in Skirmish, so the barracks that a script builds may be too few for its income.
local function expand(run, begun, idle)
  if stock("gold") < SURPLUS or begun.barracks > standing("barracks") or begun.barracks >= MOST_BARRACKS then
    run.busy_for = 0
  elseif idle.barracks == 0 and free_food() > 0 then
    run.busy_for = (run.busy_for or 0) + 1
    if run.busy_for > SURPLUS_PATIENCE and can_build() then add_one(run, "barracks", begun) end
  end
end

-- A trainer stands idle beside gold if the force is held, or if the engine counts on units that will never join it,
-- such as one whose barracks was destroyed. So more are asked for, until the force leaves.
local function reinforce(run, idle)
  local made = Players[AiPlayer()].TotalUnits
  if made ~= run.trained then run.trained, run.unanswered = made, 0 end
  if stock("gold") < UNIT_GOLD or free_food() <= 0 or run.unanswered >= MOST_BARRACKS then return end
  local asked = false
  for name in run.army:gmatch("%a+") do
    if idle[TRAINED_AT[name] or "barracks"] > 0 and side.has_needs(name) then
      set(run, "extra", name, get(run, "extra", name) + 1)
      AiSet(ident(name), get(run, "extra", name))
      asked = true
    end
  end
  run.unanswered = run.unanswered + (asked and 1 or 0)
end

function upkeep.end_reinforcing(run, name)
  set(run, "extra", name, 0)
  AiSet(ident(name), 0)
  run.unanswered = 0
end

-- Called each second.
function upkeep.tend(run, begun, idle)
  share_workers()
  feed(run, begun, idle)
  if run.settled then expand(run, begun, idle) end
  if run.clock % LOOK_PERIOD == 0 and run.clock > (run.set_at or 0) + 1 then reinforce(run, idle) end
  for _, name in ipairs(side.NAMES) do
    if run["keep_" .. name] then request(run, name, begun[name]) end
  end
end

return upkeep
