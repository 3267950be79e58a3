-- Makes the library's own loops pay for their work, and keeps a script from catching the error that
-- ends its allowance.

---@type table<string, any>
local tools = ...
local spend, is_spent, rehearse = tools.spend, tools.is_spent, tools.rehearse
local error, rawget, select, tonumber, type = error, rawget, select, tonumber, type
local tointeger = math.tointeger

---@type table<string, table<string, function>>
local new = { _G = {}, coroutine = {}, string = {}, table = {} }

---Passes on what a protected call gave, unless the allowance is spent.
---@param ok boolean
---@param ... any
---@return boolean, ...
local function caught(ok, ...)
  spend(0)
  if ok then
    return true, ...
  end
  return false, (...)
end

local pcall, xpcall, setmetatable, collectgarbage = pcall, xpcall, setmetatable, collectgarbage

---@param ... any
---@return boolean, ...
function new._G.pcall(...)
  return caught(pcall(...))
end

---@param body function
---@param handler fun(thrown: any): any
---@param ... any
---@return boolean, ...
function new._G.xpcall(body, handler, ...)
  -- Lua counts no instructions while it handles an error that the count itself raised.
  return caught(xpcall(body, function(thrown)
    if is_spent() then
      return thrown
    end
    return handler(thrown)
  end, ...))
end

---@param object table
---@param metatable table?
---@return table
function new._G.setmetatable(object, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("`__gc` is not supported: when it would run differs between runs", 2)
  end
  return setmetatable(object, metatable)
end

---@param option string?
---@return number
function new._G.collectgarbage(option)
  local kibibytes = collectgarbage("count")
  if option == "count" then
    return kibibytes
  elseif option ~= nil and option ~= "collect" then
    error("collectgarbage takes only \"collect\" and \"count\"", 2)
  end
  spend(kibibytes * 64)
  collectgarbage()
  return 0
end

local create, resume, close, status = coroutine.create, coroutine.resume, coroutine.close, coroutine.status

---Keeps the trace of a coroutine that has failed, in case its error is thrown again.
---@param thread thread
---@param ok boolean
---@param ... any
---@return boolean, ...
local function traced(thread, ok, ...)
  if not ok and status(thread) == "dead" then
    tools.note_failure(thread, (...))
  end
  return caught(ok, ...)
end

---@param ... any
---@return boolean, ...
function new.coroutine.resume(...)
  return traced((...), resume(...))
end

---@param thread thread
---@return boolean, any
local function close_safely(thread)
  -- Nor does it count in a coroutine that died of that error, so its `__close` methods must not run.
  if tools.has_ever_run_out() and status(thread) == "dead" then
    return true
  end
  return caught(close(thread))
end
new.coroutine.close = close_safely

---@param thread thread
---@param ok boolean
---@param ... any
---@return ...
local function unwrap(thread, ok, ...)
  spend(0)
  if ok then
    return ...
  elseif status(thread) == "dead" then
    tools.note_failure(thread, (...))
    close_safely(thread)
  end
  error((...), 0)
end

---@param body function
---@return function
function new.coroutine.wrap(body)
  local thread = create(body)
  return function(...)
    return unwrap(thread, resume(thread, ...))
  end
end

local find, match, gmatch, gsub, rep = string.find, string.match, string.gmatch, string.gsub, string.rep

---Lua takes a number for a string.
---@param value any
---@return any
local function text(value)
  return type(value) == "number" and value .. "" or value
end

---@param subject string
---@param pattern string
---@param start integer?
---@param plain boolean?
---@return ...
function new.string.find(subject, pattern, start, plain)
  rehearse(plain and "plain" or "find", text(subject), text(pattern), start, 1)
  return find(subject, pattern, start, plain)
end

---@param subject string
---@param pattern string
---@param start integer?
---@return ...
function new.string.match(subject, pattern, start)
  rehearse("match", text(subject), text(pattern), start, 1)
  return match(subject, pattern, start)
end

---@param subject string
---@param pattern string
---@param start integer?
---@return function
function new.string.gmatch(subject, pattern, start)
  rehearse("gmatch", text(subject), text(pattern), start)
  return gmatch(subject, pattern, start)
end

---@param subject string
---@param pattern string
---@param replacement string|table|function
---@param most integer?
---@return string, integer
function new.string.gsub(subject, pattern, replacement, most)
  local cost = type(replacement) == "string" and 8 + #replacement or 32
  rehearse("gsub", text(subject), text(pattern), 1, most, cost)
  return gsub(subject, pattern, replacement, most)
end

---@param piece string
---@param count integer
---@param separator string?
---@return string
function new.string.rep(piece, count, separator)
  local length = #rep(piece, 1) + #rep(separator or "", 1)
  if length == 0 then
    return ""
  elseif (length + 0.0) * (tonumber(count) or 0) > tools.longest_string then
    error("a string is limited to 32 MiB", 2)
  end
  return rep(piece, count, separator)
end

local move, insert, remove, concat = table.move, table.insert, table.remove, table.concat

---@param first any
---@param last any
local function spend_on_range(first, last)
  spend((tonumber(last) or 0) + 0.0 - (tonumber(first) or 0))
end

---@param list table
---@param first integer
---@param last integer
---@param to integer
---@param target table?
---@return table
local function move_safely(list, first, last, to, target)
  spend_on_range(first, last)
  return move(list, first, last, to, target)
end
new.table.move = move_safely

---A length can be anything that `__len` or a table with holes says, so it is read only once.
---@param list table
---@param position any
---@param name string
---@return integer, integer
local function place_in(list, position, name)
  local length, place = #list, tointeger(position)
  if not place or (place ~= length or name == "insert") and (place < 1 or place > length + 1) then
    error("bad argument #2 to '" .. name .. "' (position out of bounds)", 3)
  end
  return place, length
end

---@param list table
---@param ... any
function new.table.insert(list, ...)
  if select("#", ...) ~= 2 or type(list) ~= "table" then
    return insert(list, ...)
  end
  local position, value = ...
  local place, length = place_in(list, position, "insert")
  move_safely(list, place, length, place + 1)
  list[place] = value
end

---@param list table
---@param position integer?
---@return any
function new.table.remove(list, position)
  if position == nil or type(list) ~= "table" then
    return remove(list)
  end
  local place, length = place_in(list, position, "remove")
  local removed = list[place]
  move_safely(list, place + 1, length, place)
  list[place > length and place or length] = nil
  return removed
end

---@param list table
---@param separator string?
---@param first integer?
---@param last integer?
---@return string
function new.table.concat(list, separator, first, last)
  last = last or type(list) == "table" and #list or 0
  spend_on_range(first, last)
  return concat(list, separator, first, last)
end

for library, functions in pairs(new) do
  for name, replacement in pairs(functions) do
    _G[library][name] = replacement
  end
end
rawset(string, "dump", nil)
getmetatable("").__metatable = "string"
