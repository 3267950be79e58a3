-- A glowing shape with a point light, which buttons switch and dimmers dim.

---@class Lamp: Script
---@field intensity number
---@field probe Entity?
---@field on boolean
---@field level number
local Lamp = {
  properties = {
    intensity = { default = 9, min = 0, doc = "At full strength, in candela." },
    probe = { type = "entity", doc = "Its room's, which dims with it." },
  },
  saved = { on = true, level = 1 },
}

function Lamp:start()
  self:shine(0)
end

---@param seconds number
function Lamp:shine(seconds)
  local share = self.on and self.level or 0
  tween.to(self.entity, { point_light = { intensity = self.intensity * share }, shape = { glow = 3 * share } }, seconds)
  if self.probe then
    tween.to(self.probe, { probe = { intensity = 0.12 + 0.55 * share } }, seconds)
  end
end

---@param event Event
function Lamp:on_switched(event)
  self.on = event.on
  self:shine(0.1)
end

---@param event Event
function Lamp:on_dimmed(event)
  self.level = event.level
  self:shine(0.6)
end

return Lamp
