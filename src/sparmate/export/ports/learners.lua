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

-- Chooses among whole plans.
function learners.default(tables, ids)
  local learner, index_of, plans = {}, positions(ids), tables.plans

  function learner.choose(profile, game, state, options)
    local allowed, open = {}, {}
    for _, tactic in ipairs(options) do allowed[tactic.id] = tactic end
    for i, plan in ipairs(plans) do
      if allowed[plan.chain[state] or ""] then open[#open + 1] = i end
    end
    local current = plans[index_of[game.plan] or 0]
    if current and current.length > 1 and allowed[current.chain[state] or ""] then
      return allowed[current.chain[state]]
    end
    if game.calm then open = prefer(open, function(i) return not plans[i].rush end) end
    local prior, shift = tables.priors[game.map] or tables.priors[""], profile.memory.shift
    local merits = map(open, function(i) return prior[i] + shift[i] end)
    if game.win_rate then
      local target = game.win_rate + tables.pull * profile.owed + tables.wobble * (draw(profile) - 0.5)
      merits = map(merits, function(merit) return -(merit - target) * (merit - target) end)
    end
    local floor = -math.huge
    for _, merit in ipairs(merits) do floor = math.max(floor, merit - tables.band) end
    local index = open[spin(profile, map(merits, function(merit) return math.max(merit - floor, 0) end))]
    game.plan = ids[index]
    return allowed[plans[index].chain[state]]
  end

  function learner.learn(profile, game, feedback)
    local prior, shift, games = tables.priors[game.map] or tables.priors[""], profile.memory.shift, profile.memory.games
    local done = {}
    for _, pick in ipairs(game.picks) do
      local i = index_of[pick.plan]
      if i and not done[i] then
        done[i], games[i] = true, math.min(games[i] + 1, tables.most_games)
        shift[i] = shift[i] + (feedback.success - prior[i] - shift[i]) / (tables.trust + games[i])
      end
    end
  end

  function learner.settle(profile, win_rate, won)
    profile.owed = clamp(profile.owed + (win_rate - (won and 1 or 0)), -tables.most_owed, tables.most_owed)
  end

  return learner
end
