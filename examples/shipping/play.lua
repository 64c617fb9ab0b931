-- Plays one game. Run it beside the files of `sparmate export opponent.json --to lua`.
local sparmate, data = require("sparmate"), require("sparmate_opponent")
local base, executor = require("toy"), require("executor")

local opponent = sparmate.load(data)
local save = io.open("profile.txt") -- in a real game, a field of the player's save file
local game = opponent:begin(save and save:read("*a"))
if save then save:close() end

local tick = executor(base, game, opponent.start)
while base.advance() do tick() end

game:finish(base.beat_the_player() and "won" or "lost")
save = assert(io.open("profile.txt", "w"))
save:write(game:save())
save:close()
