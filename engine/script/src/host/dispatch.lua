-- Looks up and calls scripts' functions. A lookup can run code too, so it is done here, within the
-- bounds on work.

local helpers = {}

---@param self table<string, any>
---@param name string
---@return any
function helpers.member(self, name)
  return self[name]
end

---One loop for all entities is far cheaper than a protected call for each.
---@param next_script fun(): Script?
---@param dt number
function helpers.update_all(next_script, dt)
  for self in next_script do
    local update = self.update
    if update then
      update(self, dt)
    end
  end
end

return helpers
