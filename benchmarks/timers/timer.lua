-- Gives the milliseconds that each call took, for ports.py. Each choice is a game's first, among all plans.
local sparmate, data = ...
local times = { load = {}, begin = {}, update = {}, look = {}, save = {} }

local function timed(call, work)
  local began = os.clock()
  local answer = work()
  table.insert(times[call], (os.clock() - began) * 1000)
  return answer
end

local opponent, profile = timed("load", function() return sparmate.load(data) end), nil
for number = 1, 1000 do
  local game = timed("begin", function() return opponent:begin(profile) end)
  local outcome = number * number % 7 < 2 and "won" or "lost"
  timed("update", function() return game:choose(opponent.start), game:finish(outcome, { number, 500 }) end)
  profile = timed("save", function() return game:save() end)
end
local game = opponent:begin(profile)
for number = 1, 1000 do
  local seen = { time = 5 * number }
  for kind = 1, 60 do seen["their.kind" .. kind] = kind end
  timed("look", function() return game:look(seen) end)
end
return times
