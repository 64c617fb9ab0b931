-- What Skirmish's genes do in Wargus. NEEDS (a name -> the buildings that it needs) comes from the rules.
local race, ident, standing, stock = side.race, side.ident, side.standing, side.stock

local LEVELS = { -- each level is a list of upgrades, and each upgrade is {human, orc}
  weapons = {{{"sword1", "battle-axe1"}}, {{"sword2", "battle-axe2"}}},
  armor = {{{"human-shield1", "orc-shield1"}}, {{"human-shield2", "orc-shield2"}}},
  arrows = {{{"arrow1", "throwing-axe1"}}, {{"arrow2", "throwing-axe2"}}},
  siege = {{{"ballista1", "catapult1"}}, {{"ballista2", "catapult2"}}},
  blessing = {{{"paladin", "ogre-mage"}, {"healing", "bloodlust"}}},
  spells = {{{"blizzard", "death-and-decay"}}},
}
local OIL = {smithy = 100, keep = 200, castle = 500}
local FIRST_WORKERS = 4
local START_PATIENCE = 300 -- seconds to wait for the first hall and barracks
local AHEAD = 4 -- more units of a kind than are trained between two looks
local GUARD, ARMY = 0, 1
local EVERYONE = 200 -- the most units that a side may have
local FRUITLESS = 180 -- seconds from an attack to its first kill, after which its units are taken to be stranded
local BREAK = 4 -- the worth of the units out of their base from which an enemy is taken to attack

local hands = {NAMES = side.NAMES, each_unit = side.each_unit}
hands.FORCE_PATIENCE = 120 -- seconds with nothing new; the slowest unit takes 50
hands.FIGHTERS = {
  soldier = {worth = 1},
  archer = {worth = 1.2, antiair = true},
  catapult = {worth = 2},
  knight = {worth = 2},
  mage = {worth = 2, antiair = true},
  flyer = {worth = 3, air = true, antiair = true},
}

-- The middle of a side's buildings and workers. `StartPos` is only where the view opens, which may be far from them.
function hands.start(seat)
  local sum_x, sum_y, count = 0, 0, 0
  side.each_unit(seat, function(name, x, y)
    if not hands.FIGHTERS[name] then sum_x, sum_y, count = sum_x + x, sum_y + y, count + 1 end
  end)
  return count > 0 and {x = math.floor(sum_x / count), y = math.floor(sum_y / count)} or Players[seat].StartPos
end

function hands.alive(seat) return GetPlayerData(seat, "TotalNumUnits") > 0 end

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
  seen.time = seen.time - (run.began or 0) -- a script counts from Skirmish's start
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
  if side.has_needs(name) then upkeep.keep(run, name, count) end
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
  AiForceRole(number, "defend") -- in any other role, a force that waits would look on while its base falls
end

function hands.set_forces(run, guard, army)
  if guard ~= run.guard or not run.has_guard then set_force(GUARD, guard) end
  run.has_guard = true
  set_force(ARMY, army)
end

-- The engine moves only its first three forces on, and a force that once found no target never looks again.
local function stranded(run)
  local score = Players[AiPlayer()].Score
  if score ~= run.score or not run.fruitless_since then run.score, run.fruitless_since = score, run.clock end
  return run.clock - run.fruitless_since > FRUITLESS
end

-- Everyone who is no guard goes along. The force keeps them when it stops asking for more.
function hands.prepare_attack(run, short)
  if stranded(run) or short then
    AiReleaseForce(ARMY)
    run.fruitless_since = run.clock
  end
  OldAiForce(ARMY, {}, true) -- a force that is defending would not leave
  AiForceRole(ARMY, "attack")
  for _, name in ipairs(hands.NAMES) do
    if hands.FIGHTERS[name] then
      OldAiForce(ARMY, {ident(name), EVERYONE}, false)
      OldAiForce(ARMY, {ident(name), 0}, false)
      upkeep.end_reinforcing(run, name)
    end
  end
end

-- A script counts on Skirmish's start, and many maps give only a worker. Its own orders must wait, since the
-- engine buys whatever it can afford first, and would never save up for the barracks.
local function settle(run, begun)
  upkeep.keep(run, "hall", 1)
  if standing("hall") == 0 then return false end
  hands.tune(run, {})
  if standing("worker") < FIRST_WORKERS then return false end
  upkeep.keep(run, "barracks", 1)
  return begun.barracks > 0
end

function hands.tend(run)
  local begun, idle = side.census()
  if not run.settled and (settle(run, begun) or run.clock > START_PATIENCE) then
    run.settled, run.began = true, math.floor(GameCycle / 30 / LOOK_PERIOD) * LOOK_PERIOD
  end
  -- The engine would replace each watch tower that becomes a guard tower.
  if run.want_tower then upkeep.keep(run, "watch", math.max(run.want_tower - standing("tower"), 0)) end
  upkeep.tend(run, begun, idle)
  return run.settled
end

return hands
