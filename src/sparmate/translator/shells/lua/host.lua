-- What the core asks of Lua -------------------------------------------------------------------------------

local lists = {}
do
  local KINDS = { ["nil"] = "null", boolean = "flag", number = "number", string = "text" }

  local function same(value) return value end

  -- Lua's own order of strings follows the locale.
  local function before(one, other)
    for i = 1, math.min(#one, #other) do
      local a, b = one:byte(i), other:byte(i)
      if a ~= b then return a < b end
    end
    return #one < #other
  end

  host.floor, host.quoted = math.floor, json.write
  host.json_flag, host.json_text, host.json_items = same, same, same
  host.make_flag, host.make_text, host.make_number = same, same, same

  function host.hint(_, choices) return "choose from " .. table.concat(choices, ", ", 1, math.min(#choices, 12)) end
  function host.lower(text) return (text:gsub("[A-Z]", function(c) return string.char(c:byte() + 32) end)) end
  function host.json_number(value) return value + 0.0 end
  function host.make_null() return json.NULL end
  function host.make_list(items) return setmetatable(items, json.LIST) end

  function host.json_kind(value)
    if type(value) ~= "table" then return value == json.NULL and "null" or KINDS[type(value)] or "other" end
    return (getmetatable(value) == json.LIST or value[1] ~= nil) and "list" or "object"
  end

  function host.json_keys(value)
    local keys = {}
    for key in pairs(value) do keys[#keys + 1] = tostring(key) end
    table.sort(keys, before)
    return keys
  end

  function host.json_get(value, key)
    if value[key] == nil then return json.NULL end
    return value[key]
  end

  function host.make_object(keys, values)
    local object = {}
    for i, key in ipairs(keys) do object[key] = values[i] end
    return object
  end

  function lists.contains(items, wanted)
    for _, item in ipairs(items) do
      if item == wanted then return true end
    end
    return false
  end

  -- A table for so many items. Growing one from nothing took a third of a choice's time in LuaJIT.
  local function roomy(count, _)
    if count < 16 then return {} end
    return {
      _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _,
      _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _,
    }
  end

  function lists.repeated(item, count)
    local items = roomy(count)
    for i = 1, count do items[i] = item end
    return items
  end

  function lists.joined(first, second)
    local items = roomy(#first + #second)
    for i, item in ipairs(first) do items[i] = item end
    for i, item in ipairs(second) do items[#first + i] = item end
    return items
  end

  function lists.flag(flags, key, default)
    if flags[key] == nil then return default end
    return flags[key]
  end
end
