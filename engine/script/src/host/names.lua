-- Names the tables and functions that files make when they run, so that a saved game can refer to
-- them. A name is the way to one from what its file returns, or from the file's globals or locals.

---@type table<string, function>, table<string, function>, fun(object: any): integer?, fun(object: table): any[]
local helpers, debug, birth, sorted_keys = ...
local ipairs, number_type, sort, type, unpack = ipairs, math.type, table.sort, type, table.unpack

local METATABLE = "(metatable)"
local LABELS = { "id", "name" }
local LONGEST_PATH = 16

---@class ObjectName
---@field file string
---@field [integer] string|integer

---The items of a list, by labels such as `[name=sword]`. A place in it would not outlast an insertion.
---@param survey Survey
---@param list table
---@return table<string, table|false> items False for a label that several have.
local function labelled_items(survey, list)
  local items = {}
  for _, item in ipairs(list) do
    local contents = survey.copies[item] or {}
    for _, key in ipairs(LABELS) do
      if type(contents[key]) == "string" then
        local label = "[" .. key .. "=" .. contents[key] .. "]"
        items[label] = items[label] == nil and item
        break
      end
    end
  end
  return items
end

---@param file string
---@param survey Survey
---@param names table<any, ObjectName>
local function name_objects(file, survey, names)
  local queue, done = {}, 0

  ---@param object any
  ---@param path ObjectName
  ---@param key string|integer
  local function add(object, path, key)
    if (survey.copies[object] or type(object) == "function") and not names[object] and #path < LONGEST_PATH then
      local name = { file = file, unpack(path) }
      name[#name + 1] = key
      names[object], queue[#queue + 1] = name, object
    end
  end

  -- Breadth first, since a short name is the likeliest to outlast an edit.
  local function follow()
    while done < #queue do
      done = done + 1
      local object = queue[done]
      local contents = survey.copies[object]
      if contents then
        for _, key in ipairs(sorted_keys(contents)) do
          if type(key) == "string" or number_type(key) == "integer" and contents[1] == nil then
            add(contents[key], names[object], key)
          end
        end
        local items = labelled_items(survey, contents)
        for _, label in ipairs(sorted_keys(items)) do
          add(items[label], names[object], label)
        end
        add(debug.getmetatable(object), names[object], METATABLE)
      end
    end
  end

  add(survey.file.value, { file = file }, "return")
  follow()
  add(survey.file.globals, { file = file }, "global")
  follow()
  for _, name in ipairs(sorted_keys(survey.cells)) do
    local cell = survey.cells[name]
    add(cell and cell.initial, { file = file, "local" }, name)
  end
  follow()
end

---@param surveys table<string, Survey> By their files.
---@return table<any, ObjectName>
function helpers.object_names(surveys)
  local files, names = sorted_keys(surveys), {}
  -- A file's survey also holds what its `require` has made, and the maker is the newer of the two.
  sort(files, function(a, b)
    return birth(surveys[a].file.globals) > birth(surveys[b].file.globals)
  end)
  for _, file in ipairs(files) do
    name_objects(file, surveys[file], names)
  end
  return names
end

---@param survey Survey
---@param path (string|integer)[]
---@return table|function|nil
function helpers.find_object(survey, path)
  local object, first = survey.file.value, 2
  if path[1] == "global" then
    object = survey.file.globals
  elseif path[1] == "local" then
    local cell = survey.cells[path[2]]
    object, first = cell and cell.initial, 3
  end
  for index = first, #path do
    local contents = survey.copies[object]
    if not contents then
      return nil
    end
    local step = path[index]
    if step == METATABLE then
      object = debug.getmetatable(object)
    else
      object = contents[step] or labelled_items(survey, contents)[step]
    end
  end
  return (type(object) == "table" or type(object) == "function") and object or nil
end
