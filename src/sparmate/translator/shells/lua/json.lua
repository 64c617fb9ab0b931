-- JSON ----------------------------------------------------------------------------------------------------

local json = { NULL = function() end, LIST = {} } -- LIST is the metatable that tells an empty list from an object
do
  local DEEPEST = 16
  local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", ['"'] = '"', ["\\"] = "\\", ["/"] = "/" }
  local WORDS = { ["true"] = true, ["false"] = false, null = json.NULL }

  local function to_utf8(code)
    if code < 0x80 then return string.char(code) end
    local tail, room = "", 64
    while code >= room do
      tail, code, room = string.char(0x80 + code % 64) .. tail, math.floor(code / 64), math.floor(room / 2)
    end
    return string.char(256 - 2 * room + code) .. tail
  end

  -- The escape for one character in UTF-8; bytes that are not UTF-8 become U+FFFD.
  local function escape(bytes)
    local code = bytes:byte()
    if code >= 0x80 then
      code = #bytes > 1 and #bytes < 5 and code % 2 ^ (7 - #bytes) or 0xFFFD
      for i = 2, code == 0xFFFD and 0 or #bytes do code = code * 64 + bytes:byte(i) % 64 end
    end
    if code < 0x10000 or code > 0x10FFFF then return ("\\u%04x"):format(math.min(code, 0xFFFF)) end
    return ("\\u%04x\\u%04x"):format(0xD7C0 + math.floor(code / 1024), 0xDC00 + code % 1024)
  end

  -- Numbers are written and read without the locale's decimal mark, which a game may have changed.
  local function write_number(number)
    local short = ("%.15g"):format(number)
    return ((tonumber(short) == number and short or ("%.17g"):format(number)):gsub("[^%de+-]+", "."))
  end

  function json.write(value)
    local kind, parts = host.json_kind(value), {}
    if kind == "text" then return '"' .. value:gsub('[^ !#-[%]^-~][\128-\191]*', escape) .. '"' end
    if kind == "number" then return write_number(value) end
    if kind == "list" then
      for i, item in ipairs(value) do parts[i] = json.write(item) end
      return "[" .. table.concat(parts, ",") .. "]"
    end
    if kind == "object" then
      for i, key in ipairs(host.json_keys(value)) do parts[i] = json.write(key) .. ":" .. json.write(value[key]) end
      return "{" .. table.concat(parts, ",") .. "}"
    end
    return kind == "flag" and tostring(value) or "null"
  end

  function json.read(text, place)
    if type(text) ~= "string" then host.fail(place .. ": should be text, not " .. type(text)) end
    local at = 1
    local function need(holds)
      return holds or host.fail(place .. (at > #text and ": the text seems cut off" or ": bad JSON at " .. at))
    end
    local function take(pattern)
      local _, last, found = text:find(pattern, at)
      if last then at = last + 1 end
      return found
    end

    local function read_text()
      local parts = {}
      while true do
        parts[#parts + 1] = take('^([^"\\%z\1-\31]*)')
        if take('^(")') then return table.concat(parts) end
        local code = take("^\\u(%x%x%x%x)")
        code = code and tonumber(code, 16)
        local low = code and code >= 0xD800 and code < 0xDC00 and take("^\\u([dD][c-fC-F]%x%x)")
        if low then code = (code - 0xD7C0) * 1024 + tonumber(low, 16) - 0xDC00 end
        parts[#parts + 1] = code and to_utf8(code) or need(ESCAPES[take("^\\(.)") or ""])
      end
    end

    local function read_number()
      local whole = need(take("^(-?[1-9]%d*)") or take("^(-?0)"))
      local fraction, power = take("^%.(%d+)") or "", take("^[eE]([+-]?%d+)")
      if fraction == "" and not power then return need(tonumber(whole)) end
      return need(tonumber(("%s%se%.0f"):format(whole, fraction, tonumber(power or 0) - #fraction)))
    end

    local function read_value(depth)
      need(depth < DEEPEST)
      local opening = take('^%s*([[{"]?)')
      if opening == '"' then return read_text() end
      if opening == "" then
        local word = take("^(%l+)")
        if not word then return read_number() end
        need(WORDS[word] ~= nil)
        return WORDS[word]
      end
      local is_list = opening == "["
      local found, closing = setmetatable({}, is_list and json.LIST or nil), is_list and "^%s*(%])" or "^%s*(})"
      if take(closing) then return found end
      repeat
        local key = is_list and #found + 1 or need(take('^%s*(")')) and read_text()
        need(found[key] == nil and (is_list or take("^%s*(:)")))
        found[key] = read_value(depth + 1)
      until not take("^%s*(,)")
      return need(take(closing)) and found
    end

    take("^(\239\187\191)") -- a byte-order mark
    local value = read_value(0)
    need(take("^(%s*)") and at > #text)
    return value
  end
end
