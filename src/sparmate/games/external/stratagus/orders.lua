-- Carries out a mind's orders through the AI calls of a Stratagus game, one step each game second.
-- A run is one flat table of strings and numbers, which both games can put in a saved game.
local Player = {}

local ARMY = 1 -- the engine's number for the force; the guard is 0

local function troops(run, gene)
  local parts = {}
  for index, item in ipairs(gene.items) do parts[index] = ("%s %d"):format(item.name, item.number) end
  return hands.troops(run, table.concat(parts, ", "), gene.verb)
end

local function obey(run, genes)
  local guard, army, knobs = "", "", {}
  run.held = false
  for _, gene in ipairs(genes) do
    local verb, item = gene.verb, gene.items[1]
    if verb == "defend" then guard = troops(run, gene)
    elseif verb == "attack" then army = troops(run, gene)
    elseif verb == "hold" then run.held = true
    elseif verb == "build" or verb == "research" then hands[verb](run, item.name)
    else knobs[verb] = item.number end
  end
  hands.tune(run, knobs)
  if guard ~= run.guard or army ~= run.army then
    hands.set_forces(run, guard, army)
    run.guard, run.army, run.set_at = guard, army, run.clock
  end
end

-- The engine can leave a force short for good, when it counts on a unit that will never come.
local function stuck(run)
  local player = Players[AiPlayer()]
  local made = player.TotalUnits + player.TotalBuildings
  if made ~= run.made or run.army == "" or run.held then run.made, run.moved_at = made, run.clock end
  return run.clock - run.moved_at > hands.FORCE_PATIENCE
end

local function send_when_ready(run)
  local short = stuck(run)
  -- The engine needs a second to see that a new force is incomplete.
  if run.army == "" or run.held or run.clock == run.set_at or (AiWaitForce(ARMY) and not short) then return end
  hands.prepare_attack(run, short)
  AiAttackWithForce(ARMY)
  run.attacks, run.first_attack = run.attacks + 1, run.first_attack or GameCycle
  hands.set_forces(run, run.guard, "")
  run.army, run.moved_at = "", run.clock
end

-- A run starts as an empty table. `look(observation)` gives the genes in force.
function Player.step(run, look)
  run.clock, run.attacks, run.guard, run.army = (run.clock or 0) + 1, run.attacks or 0, run.guard or "", run.army or ""
  if not hands.tend(run) then return end
  local number = math.floor(GameCycle / 30 / LOOK_PERIOD)
  if number ~= run.looked then
    run.looked = number
    obey(run, look(survey(run)))
  end
  send_when_ready(run)
end

return Player
