---@class NewScript: Script
---@field age number Seconds since the game started.
local NewScript = {}

function NewScript:start()
  self.age = 0
  print("Hello from " .. self.entity.name)
end

---@param dt number
function NewScript:update(dt)
  self.age = self.age + dt
end

return NewScript
