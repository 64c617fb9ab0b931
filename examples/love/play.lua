-- Plays one game in plain Lua. Run it beside the files of `sparmate export opponent.json --to lua`.
local sparmate, data = require("sparmate"), require("sparmate_opponent")

local opponent = sparmate.load(data)
local save = io.open("profile.txt") -- in a real game, a field of the player's save file
local game = opponent:begin(save and save:read("*a"))
if save then save:close() end

local base = require("toy").new()
while base:advance() do base:carry_out(game:look(base:observe())) end

game:finish(base:beat_the_player() and "won" or "lost")
save = assert(io.open("profile.txt", "w"))
save:write(game:save())
save:close()
print(table.concat(base.log, "\n"))
