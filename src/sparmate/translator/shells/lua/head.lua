-- Sparmate's run-time for Lua 5.1 to 5.4 and LuaJIT (MIT licence). It sets no global, and uses only the
-- base, string, table and math libraries.
--
--   local opponent = sparmate.load(data)
--   local game = opponent:begin(saved_profile)   -- nil for a new player
--   local orders = game:look(observation)        -- as often as you like; carry out these genes
--   game:finish("lost")
--   saved_profile = game:save()
--
-- A bad call or a damaged profile raises an error, and changes nothing. The calls are at the end of this file.
-- The functions of `core` were generated from Sparmate's Python, so they make the same choices.

local core, host = {}, {}

function host.fail(message) error("sparmate: " .. message, 0) end

if (tonumber("9007199254740991e0") or 0) % 2 ~= 1 or (math.maxinteger or math.huge) < 2147483648.0 then
  host.fail("this Lua has 32-bit numbers, with which the opponent would choose wrongly; build it without LUA_32BITS")
end
