-- Carries out genes through the AI calls of a Stratagus game, one step each game second.
-- START and EXITS (state -> gene -> next state) come from the rules. `hands` holds what is particular to one
-- game. `choose(state)` gives that state's genes as text: "workers 6; build camp".
-- A run is one flat table of strings and numbers, which both games can put in a saved game.
local Runner = {}

local GUARD, ARMY = 0, 1 -- the engine sends both forces against intruders

-- The engine keeps a force's earlier kinds unless they are set to 0.
local function set_force(hands, number, before, after)
  local list, place = {}, {}
  for name, count in after:gmatch("([%w-]+) (%d+)") do
    place[name] = true
    list[#list + 1] = hands.ident(name)
    list[#list + 1] = tonumber(count)
  end
  for name in before:gmatch("([%w-]+) %d+") do
    if not place[name] then
      list[#list + 1] = hands.ident(name)
      list[#list + 1] = 0
    end
  end
  hands.force(number, list)
end

local function start(run, hands, gene)
  local verb, what = gene:match("^(%S+) (.*)$")
  run.gene, run.waited = gene, 0
  if verb == "defend" then
    set_force(hands, GUARD, run.guard, what)
    AiForceRole(GUARD, "defend")
    run.guard = what
  elseif verb == "attack" then
    set_force(hands, ARMY, run.army, what)
    run.army = what
  else
    hands[verb](run, what)
  end
end

local function finished(run, hands)
  local verb, what = run.gene:match("^(%S+) (.*)$")
  if verb == "build" then
    return hands.built(run, what)
  elseif verb == "attack" then
    -- The engine needs a second to see that a new force is incomplete.
    if run.waited == 0 or (AiWaitForce(ARMY) and not hands.stuck(run)) then return false end
    AiAttackWithForce(ARMY)
    run.first_attack = run.first_attack or GameCycle
  end
  return true
end

local function enter(run, state, choose)
  run.state, run.todo = state, choose(state) or ""
end

-- The next gene of the tactic. After the last one, the last attack repeats.
local function next_gene(run)
  local gene, rest = run.todo:match("^([^;]+);? ?(.*)$")
  if gene then
    run.todo, run.activated = rest, run.activated + 1
    return gene
  end
  return run.army ~= "" and "attack " .. run.army or nil
end

function Runner.new()
  return {activated = 0, waited = 0, guard = "", army = ""}
end

function Runner.step(run, hands, choose)
  if not run.state then enter(run, START, choose) end
  if not hands.tend(run) then return end
  run.waited = run.waited + 1
  while not run.gene or finished(run, hands) do
    local following = run.gene and EXITS[run.state][run.gene]
    if following then enter(run, following, choose) end
    run.gene = nil
    local gene = next_gene(run)
    if not gene then return end
    start(run, hands, gene)
  end
end

return Runner
