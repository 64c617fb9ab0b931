-- Plays a game in LÖVE, and another when you press space. `love . --once` quits after the first.
local Base = require("toy")
local opponent, game, base, outcome

local function begin()
  game = opponent:begin(love.filesystem.read("profile.txt"), { seed = os.time() })
  base, outcome = Base.new(), nil
end

function love.load(arguments)
  if arguments[1] == "--train" then return require("engine") end
  opponent = require("sparmate").load((require("sparmate_opponent")))
  begin()
end

function love.update()
  if outcome then return end
  if base:advance() then return base:carry_out(game:look(base:observe())) end
  outcome = base:beat_the_player() and "won" or "lost"
  game:finish(outcome)
  love.filesystem.write("profile.txt", game:save())
  print(table.concat(base.log, "\n"))
  if arg[2] == "--once" then love.event.quit() end
end

function love.keypressed(key)
  if key == "space" then begin() end
end

function love.draw()
  love.graphics.print(outcome and "The opponent " .. outcome .. ". Press space to play again." or "Playing", 20, 20)
  love.graphics.print(table.concat(base.log, "\n", math.max(#base.log - 30, 1)), 20, 60)
end
