---Calls a script's callback. If there is none, returns itself, which no script can.
---@param self table<string, function?>
---@param callback string|function
---@param ... any
---@return any
local function dispatch(self, callback, ...)
  local found = type(callback) == "string" and self[callback] or callback
  if type(found) ~= "function" then
    return dispatch
  end
  return (found(self, ...))
end

return dispatch
