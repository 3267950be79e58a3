-- The `test` module. Rust gives it the means to pretend input.

---@type table<string, function>
local pretend = ...
local show = pretend.show
local wait, change_scene = wait, game.change_scene
local TICK, MOST_REMEMBERED = 1 / 60, 10000

---@type table<string, any>
local own = { declared = {} }

---Events that no `await` has returned yet, from `oldest` to `newest`.
---@type table<integer, { name: string, event: Event }?>
local heard = {}
local oldest, newest = 1, 0

---@param name string
---@param event Event
function own.witness(name, event)
  newest = newest + 1
  heard[newest] = { name = name, event = event }
  if newest - oldest >= MOST_REMEMBERED then
    heard[oldest], oldest = nil, oldest + 1
  end
end

---@param _ table
---@param name string
---@param body function
function own.declare(_, name, body)
  if type(name) ~= "string" or type(body) ~= "function" then
    error("write a test as test(\"name\", function() ... end)", 0)
  end
  own.declared[#own.declared + 1] = { name = name, body = body }
end

---@param ticks integer?
function own.step(ticks)
  if ticks ~= 0 then
    wait((ticks or 1) * TICK)
  end
end

---@param path string
function own.load_scene(path)
  change_scene(path)
  wait()
  heard, oldest = {}, newest + 1
end

---@param action string
function own.tap(action)
  pretend.action(action, 1)
  wait()
  pretend.action(action, 0)
  wait()
end

---@param key Key
function own.tap_key(key)
  pretend.key(key, true)
  wait()
  pretend.key(key, false)
  wait()
end

---@param widget Entity|string
---@param across number?
function own.click(widget, across)
  pretend.point_at(widget, across or 0.5)
  own.tap_key("mouse_left")
  pretend.point_at(nil, 0)
end

---@param name string
---@param entity Entity?
---@param seconds number?
---@return Event
function own.await(name, entity, seconds)
  local place, limit = oldest, seconds or 10
  for tick = 0, limit / TICK + 0.5 do
    own.step(math.min(tick, 1))
    for index = math.max(place, oldest), newest do
      local entry = heard[index]
      if entry and entry.name == name and (entity == nil or entry.event.entity == entity) then
        heard[index] = nil
        return entry.event
      end
    end
    place = newest + 1
  end
  error(("no `%s` event came%s in %s seconds"):format(name, entity and " for " .. tostring(entity) or "", limit), 0)
end

---@param a any
---@param b any
---@param compared table<table, table> Lets tables contain themselves.
---@return boolean
local function same(a, b, compared)
  if a == b or type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  elseif compared[a] == b then
    return true
  end
  compared[a] = b
  for _, side in ipairs({ a, b }) do
    for key in pairs(side) do
      if not same(a[key], b[key], compared) then
        return false
      end
    end
  end
  return true
end

---@param actual any
---@param expected any
function own.equal(actual, expected)
  if not same(actual, expected, {}) then
    error(("expected %s, found %s"):format(show(expected, 3), show(actual, 3)), 0)
  end
end

---@param actual any
---@param expected any
---@param tolerance number?
function own.near(actual, expected, tolerance)
  local gap, allowed = math.huge, tolerance or 0.001
  if type(actual) == "number" and type(expected) == "number" then
    gap = math.abs(actual - expected)
  elseif getmetatable(actual) == "Vec3" then
    gap = actual:distance(expected)
  elseif getmetatable(actual) == "Quat" then
    gap = actual:angle_to(expected)
  end
  -- NaN is near to nothing.
  if gap > allowed or gap ~= gap then
    error(("expected %s within %s, found %s"):format(show(expected, 1), allowed, show(actual, 1)), 0)
  end
end

---@param action fun()
---@param text string?
function own.fails(action, text)
  local ok, thrown = pcall(action)
  if ok then
    error("expected an error, and there was none", 0)
  elseif text and not tostring(thrown):find(text, 1, true) then
    error(("expected an error with %q, found %q"):format(text, tostring(thrown)), 0)
  end
end

return own
