-- The functions that wait. Rust says when to wake the coroutine, and Lua does the yielding.

---@type table<string, function>
local park = ...
local error, isyieldable, yield = error, coroutine.isyieldable, coroutine.yield

---@param schedule function Returns false if there is nothing to wait for.
---@return function
local function waiting(schedule)
  return function(...)
    if not isyieldable() then
      error("cannot wait here, as in `update` or at the top of a file; use `task.spawn`", 0)
    elseif schedule(...) then
      return yield()
    end
  end
end

return waiting(park.for_time), waiting(park.for_event), waiting(park.for_task)
