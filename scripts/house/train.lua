-- A toy train that runs round the middle of its parent, and that a button starts and stops.

local ACCELERATION = 1.5

---@class Train: Script
---@field top_speed number
---@field on boolean
---@field speed number
local Train = {
  properties = { top_speed = { default = 1.2, min = 0, max = 10, doc = "In metres a second." } },
  saved = { on = true, speed = 0 },
}

---@param event Event
function Train:on_switched(event)
  self.on = event.on
  self.entity:set("sound", { playing = event.on })
end

---@param dt number
function Train:update(dt)
  local entity, change = self.entity, (self.on and ACCELERATION or -ACCELERATION) * dt
  self.speed = math.max(0, math.min(self.top_speed, self.speed + change))
  entity.position = quat.yaw(self.speed * dt / entity.position:flat():length()) * entity.position
  entity.rotation = quat.facing(vec3(0, 1, 0):cross(entity.position))
end

return Train
