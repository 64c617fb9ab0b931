-- The calls -----------------------------------------------------------------------------------------------

local sparmate, Opponent, Session = {}, {}, {}
Opponent.__index, Session.__index = Opponent, Session

local function inner(self, class)
  if getmetatable(self) ~= class then host.fail("call this with a colon, as in game:look(observation)") end
  return self.inner
end

-- The caller's own copy. A gene is { verb =, items = { { name =, number = }, ... }, text = }.
local function copied(genes)
  local copies = {}
  for i, gene in ipairs(genes) do
    local items = {}
    for j, item in ipairs(gene.items) do
      local number = item.number % 1 == 0 and math.floor(item.number) or item.number -- 6, not 6.0
      items[j] = { name = item.name, number = item.numbered and number or nil }
    end
    copies[i] = { verb = gene.verb, items = items, text = gene.text }
  end
  return copies
end

-- `text` is what the exported data file returns. The opponent holds nothing about any player.
function sparmate.load(text)
  local opponent = core.load_opponent(json.read(text, "opponent"))
  local loaded = { start = opponent.start, look_period = opponent.look_period, personas = {}, inner = opponent }
  for i, persona in ipairs(opponent.personas) do loaded.personas[i] = { name = persona.name, about = persona.about } end
  return setmetatable(loaded, Opponent)
end

-- Starts a game against the player whose profile this is; nil or "" is a new player. The options are `map`,
-- `level` or `win_rate`, `persona`, `frozen`, `seed` for a new profile, and `resume` to go on with the game that
-- was saved in the profile. Without `resume`, such a game counts as abandoned.
function Opponent:begin(profile, options)
  local opponent, saved = inner(self, Opponent), json.NULL
  if profile ~= nil and profile ~= "" then
    saved = json.read(profile, "profile")
    core.read_keys(saved, "profile")
  end
  return setmetatable({ inner = core.begin_game(opponent, saved, options or {}) }, Session)
end

-- The genes that are in force, given the named numbers that the opponent can see.
function Session:look(observation) return copied(core.game_look(inner(self, Session), observation)) end

-- For a game that follows the states itself. The tactic for a state just entered:
-- { tactic = its id, genes = {...}, next = the state that they lead to }.
-- `observation` holds named numbers, and `scores` is { the opponent's, the player's }; both are optional.
function Session:choose(state, observation, scores)
  local choice = core.choose_tactic(inner(self, Session), core.read_text(state, "state"), observation, scores)
  return { tactic = choice.tactic, genes = copied(choice.genes), next = choice.next ~= "" and choice.next or nil }
end

-- Judges, in mid-game, the choices made since the last reward: from 0 (bad) to 1 (good).
function Session:reward(value) core.give_reward(inner(self, Session), value) end

-- Ends the game as the opponent sees it: "won", "lost", "draw" or "abandoned". Gives its fitness, if it has one.
function Session:finish(outcome, scores, observation)
  local fitness = core.finish_game(inner(self, Session), core.read_text(outcome, "outcome"), scores, observation)
  return fitness ~= core.NO_FITNESS and fitness or nil
end

-- A sentence on what it believes about this player.
function Session:belief() return core.explain_player(inner(self, Session)) end

-- A sentence on why it chose its plan, during the game or after it.
function Session:reason() return core.explain_plan(inner(self, Session)) end

-- The profile as one line of ASCII, with the game if it is still in progress.
function Session:save() return json.write(core.save_profile(inner(self, Session))) end

return sparmate
