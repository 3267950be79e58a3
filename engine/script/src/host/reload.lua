-- Merges a file's new version into the running one. Like a merge of text, it compares three things:
-- what the old version made, what that has become in play, and what the new version makes. What the
-- edit changed takes the new value; all else keeps the one from play. Tables stay the same objects.

---@type table<string, function>, table<string, function>, fun(object: any): integer?
local helpers, debug, birth = ...
local next, rawequal, rawget, rawset, type = next, rawequal, rawget, rawset, type
local getupvalue, setupvalue, getinfo = debug.getupvalue, debug.setupvalue, debug.getinfo

---One of a file's locals, as its functions see it.
---@class Cell
---@field id lightuserdata
---@field initial any
---@field users [function, integer][]

---@class Survey
---@field file { value: any, globals: table }
---@field copies table<table, table> The first contents of each table that the file made.
---@field cells table<string, Cell|false> By name. False where several have one name.

---Stands for a table's metatable among its contents.
local METATABLE = {}

---@param object function
---@return string?
local function script_of(object)
  local source = getinfo(object, "S").source
  return source:sub(1, 1) == "@" and source:sub(2) or nil
end

---Calls a function once for each table and function that it adds to the list that it is given.
---@param pending any[]
---@param visit fun(object: any, add: fun(value: any))
local function walk(pending, visit)
  local seen = {}
  ---@param value any
  local function add(value)
    if (type(value) == "table" or type(value) == "function") and not seen[value] then
      seen[value], pending[#pending + 1] = true, value
    end
  end
  while #pending > 0 do
    local object = pending[#pending]
    pending[#pending] = nil
    visit(object, add)
  end
end

---@param cells table<string, Cell|false>
---@param user function
---@param add fun(value: any)
local function note_cells(cells, user, add)
  for index = 1, getinfo(user, "u").nups do
    local name, value = getupvalue(user, index)
    local id = debug.upvalueid(user, index)
    if cells[name] == nil then
      cells[name] = { id = id, initial = value, users = {} }
    end
    local cell = cells[name]
    if cell and cell.id == id then
      cell.users[#cell.users + 1] = { user, index }
    else
      cells[name] = false
    end
    add(value)
  end
end

---Notes what a file has made, right after it has run.
---@param path string
---@param globals table
---@param value any
---@param callbacks function[]
---@return Survey
function helpers.survey(path, globals, value, callbacks)
  local file, copies, cells, oldest = { value = value, globals = globals }, {}, {}, birth(globals)
  walk({ file, callbacks }, function(object, add)
    if type(object) == "function" then
      if script_of(object) == path then
        note_cells(cells, object, add)
      end
    elseif birth(object) >= oldest then
      local copy = { [METATABLE] = debug.getmetatable(object) }
      add(copy[METATABLE])
      for key, item in next, object do
        copy[key] = item
        add(item)
      end
      copies[object] = copy
    end
  end)
  return { file = file, copies = copies, cells = cells }
end

---Puts the new for the old wherever scripts hold it.
---@param roots any[]
---@param replaced table<any, any>
local function replace_everywhere(roots, replaced)
  walk(roots, function(object, add)
    if type(object) == "function" then
      for index = 1, script_of(object) and getinfo(object, "u").nups or 0 do
        local _, value = getupvalue(object, index)
        setupvalue(object, index, replaced[value] or value)
        add(replaced[value] or value)
      end
      return
    end
    local metatable = debug.getmetatable(object)
    debug.setmetatable(object, replaced[metatable] or metatable)
    add(replaced[metatable] or metatable)
    for key, item in next, object do
      rawset(object, key, replaced[item] or item)
      add(replaced[item] or item)
    end
  end)
end

---@param old Survey
---@param new Survey
---@param replaced table<any, any> Gets the new function for each old one, and the old table for each new.
---@return fun(base: any, current: any, edited: any): any
local function merger(old, new, replaced)
  local merge

  ---@param kept table
  ---@param edited table
  local function merge_tables(kept, edited)
    local before, after = old.copies[kept], new.copies[edited]
    replaced[edited] = kept
    for _, contents in next, { before, after } do
      for key in next, contents do
        if key == METATABLE then
          debug.setmetatable(kept, merge(before[key], debug.getmetatable(kept), after[key]))
        elseif rawequal(contents, after) or after[key] == nil then
          rawset(kept, key, merge(before[key], rawget(kept, key), after[key]))
        end
      end
    end
  end

  ---@param base any
  ---@param current any
  ---@param edited any
  ---@return any
  function merge(base, current, edited)
    if rawequal(base, edited) or type(base) == "userdata" and base == edited then
      return current
    elseif old.copies[base] and new.copies[edited] and not new.copies[base] then
      if not replaced[edited] then
        merge_tables(base, edited)
      end
      return current
    elseif type(base) == "function" and type(edited) == "function" and script_of(base) then
      -- A name that now refers to some other function does not redefine the one that it had.
      if birth(edited) > birth(new.file.globals) then
        replaced[base] = edited
        return current
      end
    end
    return edited
  end
  return merge
end

---Makes the new survey describe the running file.
---@param old Survey
---@param new Survey
---@param roots table
---@return table<any, any>
function helpers.merge(old, new, roots)
  local replaced = {}
  local merge = merger(old, new, replaced)
  merge(old.file, old.file, new.file)
  for name, cell in next, new.cells do
    local kept = old.cells[name]
    if cell and kept then
      local holder, index = kept.users[1][1], kept.users[1][2]
      local _, current = getupvalue(holder, index)
      setupvalue(holder, index, merge(kept.initial, current, cell.initial))
      for _, user in next, cell.users do
        debug.upvaluejoin(user[1], user[2], holder, index)
      end
    end
  end
  local copies = {}
  for object, copy in next, new.copies do
    copies[replaced[object] or object] = copy
  end
  new.copies = copies
  replace_everywhere({ roots, new, _G }, replaced)
  return replaced
end
