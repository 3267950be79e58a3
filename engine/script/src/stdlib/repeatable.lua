-- Replaces what depends on addresses or the time, so that a run repeats exactly.

---@type table<string, any>
local tools = ...
local sorted_keys, first_key, raw_metatable = tools.sorted_keys, tools.first_key, tools.raw_metatable
local error, rawequal, rawget, select, type = error, rawequal, rawget, select, type
local stock_tostring, format, move, pack, unpack = tostring, string.format, table.move, table.pack, table.unpack

---@param value any
---@param name string
---@return any
local function metafield(value, name)
  local metatable = raw_metatable(value)
  return metatable and rawget(metatable, name)
end

---@param value any
---@param name string
local function expect_table(value, name)
  if type(value) ~= "table" then
    error("bad argument #1 to '" .. name .. "' (table expected, got " .. type(value) .. ")", 3)
  end
end

---@param object table
---@return function, any, any
local function sorted_pairs(object)
  local custom = metafield(object, "__pairs")
  if custom then
    return custom(object)
  end
  expect_table(object, "pairs")
  local keys, place = sorted_keys(object), 0
  return function()
    while true do
      place = place + 1
      local key = keys[place]
      if key == nil then
        return nil
      end
      local value = rawget(object, key)
      if value ~= nil then
        return key, value
      end
    end
  end, object, nil
end

---For each table that `next` is going through, the keys to come and the place of the last one given.
---@type table<table, { keys: any[], place: integer }>
local walks = setmetatable({}, { __mode = "k" })

---@param object table
---@param after any
---@return any, any
local function sorted_next(object, after)
  expect_table(object, "next")
  if after == nil then
    walks[object] = nil
    local key = rawget(object, 1) ~= nil and 1 or first_key(object)
    if key == nil then
      return nil
    end
    return key, rawget(object, key)
  end
  local walk = walks[object]
  if not walk or not rawequal(walk.keys[walk.place], after) then
    walk = { keys = sorted_keys(object, after), place = 0 }
    walks[object] = walk
  end
  for place = walk.place + 1, #walk.keys do
    local value = rawget(object, walk.keys[place])
    if value ~= nil then
      walk.place = place
      return walk.keys[place], value
    end
  end
  walks[object] = nil
  return nil
end

local has_address = { ["table"] = true, ["function"] = true, ["thread"] = true }
---@type table<any, integer>
local numbers = setmetatable({}, { __mode = "k" })
local latest_number = 0

---@param value any
---@return string
local function numbered_tostring(value)
  if not has_address[type(value)] or metafield(value, "__tostring") then
    return stock_tostring(value)
  end
  if not numbers[value] then
    latest_number = latest_number + 1
    numbers[value] = latest_number
  end
  return format("%s: 0x%08x", type(value), numbers[value])
end

---@param template string
---@param ... any
---@return string
local function numbered_format(template, ...)
  local count = select("#", ...)
  if type(template) == "string" and template:find("p", 1, true) and template:gsub("%%%%", ""):find("%%[-%d]*p") then
    error("`%p` is not supported: addresses differ between runs; use `%s`", 2)
  elseif count <= 1 and not has_address[type((...))] then
    return format(template, ...)
  end
  local values = pack(...)
  for index = 1, count do
    if has_address[type(values[index])] then
      values[index] = numbered_tostring(values[index])
    end
  end
  return format(template, unpack(values, 1, count))
end

---Merges each two neighbouring runs of one list into another.
---@param from any[]
---@param to any[]
---@param count integer
---@param run integer
---@param less? fun(a: any, b: any): boolean
local function merge_runs(from, to, count, run, less)
  for first = 1, count, 2 * run do
    local left, right = first, first + run
    local left_end, last = right, right + run - 1
    last = last < count and last or count
    for place = first, last do
      local takes_right = left >= left_end
      if not takes_right and right <= last then
        if less then
          takes_right = less(from[right], from[left])
        else
          takes_right = from[right] < from[left]
        end
      end
      if takes_right then
        to[place], right = from[right], right + 1
      else
        to[place], left = from[left], left + 1
      end
    end
  end
end

---Lua's own picks its pivots by the clock, which shows in the order of equal items.
---@param list any[]
---@param less? fun(a: any, b: any): boolean
local function stable_sort(list, less)
  expect_table(list, "sort")
  local count, run = #list, 1
  local from, to = move(list, 1, count, 1, {}), {}
  while run < count do
    merge_runs(from, to, count, run, less)
    from, to, run = to, from, 2 * run
  end
  move(from, 1, count, 1, list)
end

rawset(_G, "pairs", sorted_pairs)
rawset(_G, "next", sorted_next)
rawset(_G, "tostring", numbered_tostring)
rawset(string, "format", numbered_format)
rawset(table, "sort", stable_sort)
