-- Rocks a boat at its mooring.

---@class Bob: Script
---@field rest Vec3?
---@field heading Quat?
local Bob = { saved = { "rest", "heading" } }

function Bob:update()
  self.rest, self.heading = self.rest or self.entity.position, self.heading or self.entity.rotation
  local time = world.time() + self.rest.x
  self.entity.position = self.rest + vec3(0, 0.05 * math.sin(time * 1.1), 0)
  self.entity.rotation = self.heading * quat.axis_angle(vec3(0, 0, 1), 0.035 * math.sin(time * 0.8))
end

return Bob
