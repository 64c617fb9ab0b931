-- Sparmate's run-time for Lua 5.1 to 5.4 and LuaJIT (MIT licence). It sets no global, and uses only the
-- base, string, table and math libraries.
--
--   local opponent = sparmate.load(data)
--   local game = opponent:begin(saved_profile)   -- nil for a new player
--   local choice = game:choose("1")              -- on entering each state; carry out choice.genes
--   game:finish("lost")
--   saved_profile = game:save()
--
-- A bad call or a damaged profile raises an error, and changes nothing. The arithmetic is that of the Python
-- run-time in the same order, so that both make the same choices.

local function expect(holds, cause)
  if not holds then error("sparmate: " .. cause, 0) end
  return holds
end

local function clamp(x, low, high) return x < low and low or x > high and high or x end

local function map(list, change)
  local changed = {}
  for i, item in ipairs(list) do changed[i] = change(item, i) end
  return changed
end

local function filter(list, keep)
  local kept = {}
  for _, item in ipairs(list) do
    if keep(item) then kept[#kept + 1] = item end
  end
  return kept
end

-- The items that pass, or all if none does.
local function prefer(list, keep)
  local kept = filter(list, keep)
  return kept[1] and kept or list
end

local function positions(list)
  local found = {}
  for i, item in ipairs(list) do found[item] = i end
  return found
end

local function copy(value)
  if type(value) ~= "table" then return value end
  local twin = {}
  for key, inner in pairs(value) do twin[key] = copy(inner) end
  return twin
end
