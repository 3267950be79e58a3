-- Circles its starting point, by vector arithmetic and a write to its transform on every tick.

---@class Mover: Script
---@field angle number
local Mover = {}

function Mover:start()
  self.angle = math.random() * 2 * math.pi
end

---@param dt number
function Mover:update(dt)
  self.angle = self.angle + dt
  local velocity = vec3(math.cos(self.angle), 0, math.sin(self.angle))
  self.entity.position = self.entity.position + velocity * dt
end

return Mover
