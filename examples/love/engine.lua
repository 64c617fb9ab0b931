-- Plays Sparmate's training matches: the side that sends more units wins. It needs dkjson, or another JSON library.
local Base, json = require("toy"), require("dkjson")

local function say(message)
  io.write(json.encode(message), "\n")
  io.flush()
end

say({ sparmate = "ready", protocol = 1 })
for line in io.lines() do
  local match, bases = json.decode(line), { Base.new(), Base.new() }
  while bases[1]:advance() and bases[2]:advance() do
    for place, base in ipairs(bases) do
      say({ sparmate = "look", id = match.id, seat = place - 1, observation = base:observe() })
      base:carry_out(json.decode(io.read()).genes)
    end
  end
  say({ sparmate = "result", id = match.id, scores = { bases[1].sent, bases[2].sent } })
end
os.exit()
