-- Learners ------------------------------------------------------------------------------------------------

local BREAK_EVEN = 0.5
local learners = {}

local function share(own, other) return own + other > 0 and own / (own + other) or BREAK_EVEN end

-- Dynamic scripting: Ponsen et al., "Automatically Acquiring Domain Knowledge for Adaptive Game AI".
function learners.paper(tables, ids)
  local SETTLED, low, high = 1e-9, tables.min_weight, tables.max_weight
  local learner, index_of = {}, positions(ids)

  local function weight_change(overall, in_state)
    local b, penalty, reward = BREAK_EVEN, tables.max_penalty, tables.max_reward
    if overall < b then return -0.3 * (b - overall) / b * penalty - 0.7 * (b - in_state) / b * penalty end
    return 0.3 * (overall - b) / (1 - b) * reward + 0.7 * (in_state - b) / (1 - b) * reward
  end

  -- Spreads the opposite change over the state's other tactics. What they cannot give or take is not moved.
  local function move_weight(weights, index, change)
    local others = {}
    for other, state in ipairs(tables.states) do
      if other ~= index and state == tables.states[index] then others[#others + 1] = other end
    end
    local wanted = clamp(weights[index] + change, low, high) - weights[index]
    local left = wanted
    while others[1] and math.abs(left) > SETTLED do
      local each = left / #others
      for _, other in ipairs(others) do
        local new = clamp(weights[other] - each, low, high)
        left, weights[other] = left - (weights[other] - new), new
      end
      others = filter(others, function(other) return low < weights[other] and weights[other] < high end)
    end
    weights[index] = clamp(weights[index] + (wanted - left), low, high)
  end

  function learner.choose(profile, _, _, options)
    local weights = map(options, function(tactic) return profile.memory.weight[index_of[tactic.id]] end)
    return options[spin(profile, weights)]
  end

  function learner.learn(profile, game, feedback)
    for position, pick in ipairs(game.picks) do
      local before, after = pick.scores, (game.picks[position + 1] or feedback).scores
      local in_state = before and after
        and share(math.max(after[1] - before[1], 0), math.max(after[2] - before[2], 0))
      local change = weight_change(feedback.fitness, in_state or feedback.fitness)
      if index_of[pick.tactic] then move_weight(profile.memory.weight, index_of[pick.tactic], change) end
    end
  end

  return learner
end

-- Chooses among whole plans. A game moves its plan's chance toward the result, and moves the plans that beat
-- the same rivals a part of the way too.
function learners.default(tables, ids)
  local learner, index_of, plans, trust = {}, positions(ids), tables.plans, tables.trust

  local function dot(one, other)
    local total = 0.0
    for i = 1, math.min(#one, #other) do total = total + one[i] * other[i] end
    return total
  end

  -- At full strength the likeliest plans are best. With an aim, it is those near a target whose games are close.
  local function merits_of(profile, game, candidates)
    local prior, memory = tables.priors[game.map] or tables.priors[""], profile.memory
    if not game.win_rate then
      return map(candidates, function(i) return prior[i] + memory.shift[i] - tables.boredom * memory.wins[i] end)
    end
    local target = game.win_rate + tables.pull * profile.owed + tables.wobble * (draw(profile) - 0.5)
    local slope = 2 * target - 1 + tables.evenness
    return map(candidates, function(i)
      local chance = prior[i] + memory.shift[i]
      return chance * (slope - tables.evenness * chance) - tables.closeness * memory.margin[i]
    end)
  end

  local function pick(profile, game, candidates)
    local merits, floor, near, leads = merits_of(profile, game, candidates), -math.huge, {}, {}
    for _, merit in ipairs(merits) do floor = math.max(floor, merit - tables.band) end
    for place, merit in ipairs(merits) do
      if merit >= floor then near[#near + 1], leads[#leads + 1] = candidates[place], merit - floor end
    end
    return near[spin(profile, leads)]
  end

  -- Follows the game's plan. Only a lone tactic competes with it, unless it has no option in this state.
  function learner.choose(profile, game, state, options)
    local allowed, candidates, current = {}, {}, index_of[game.plan]
    for _, tactic in ipairs(options) do allowed[tactic.id] = tactic end
    for i, plan in ipairs(plans) do
      if allowed[plan.chain[state]] then candidates[#candidates + 1] = i end
    end
    if current and not plans[current].lone and allowed[plans[current].chain[state]] then
      candidates = filter(candidates, function(i) return plans[i].lone end)
      table.insert(candidates, 1, current)
    end
    if game.calm then candidates = prefer(candidates, function(i) return not plans[i].rush end) end
    local index = candidates[2] and pick(profile, game, candidates) or candidates[1]
    game.plan = ids[index]
    return allowed[plans[index].chain[state]]
  end

  -- How much a win counts toward another plan's boredom: more, the more of its states were just seen.
  local function kinship(plan, played)
    local seen, states = 0, 0
    for state in pairs(plan.chain) do seen, states = seen + (played.chain[state] and 1 or 0), states + 1 end
    return tables.kinship * seen / states
  end

  local function learn_plan(memory, prior, index, feedback)
    local shift, games, margin, traits = memory.shift, memory.games, memory.margin, plans[index].traits
    local before = shift[index]
    local miss = feedback.success - (prior[index] + before)
    local kept = games[index] * (1 - tables.surprise * miss * miss / (1 + trust))
    games[index] = math.min(math.max(kept, 0) + 1, tables.most_games)
    local step, scale = miss / (trust + games[index]), tables.spread / (dot(traits, traits) + tables.own_variance)
    local keep = 1 - tables.fade / #plans
    for i, plan in ipairs(plans) do shift[i] = shift[i] * keep + step * (dot(traits, plan.traits) * scale) end
    shift[index] = before + step
    memory.wins = map(plans, function(plan, i)
      if feedback.success <= BREAK_EVEN then return 0.0 end
      return memory.wins[i] + (i == index and 1 or kinship(plan, plans[index]))
    end)
    if feedback.scores then
      margin[index] = margin[index] + (math.abs(feedback.fitness - BREAK_EVEN) - margin[index]) / games[index]
    end
  end

  function learner.learn(profile, game, feedback)
    local prior, done = tables.priors[game.map] or tables.priors[""], {}
    for _, choice in ipairs(game.picks) do
      local index = index_of[choice.plan] -- none if the opponent was retrained in mid-game
      if index and not done[index] then
        done[index] = true
        learn_plan(profile.memory, prior, index, feedback)
      end
    end
  end

  -- Books a finished game against the share of wins that it aimed at.
  function learner.settle(profile, win_rate, won)
    profile.owed = clamp(profile.owed + (win_rate - (won and 1 or 0)), -tables.most_owed, tables.most_owed)
  end

  return learner
end
