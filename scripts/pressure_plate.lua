-- A sensor that glows, and lights the point lights below it, while anything is on it.

---@class PressurePlate: Script
---@field load integer How many things are on it.
local PressurePlate = {}

function PressurePlate:start()
  self.load = 0
  self:weigh(0)
end

---@param change integer
function PressurePlate:weigh(change)
  self.load = self.load + change
  local is_pressed = self.load > 0
  self.entity:set("shape", { glow = is_pressed and 1.5 or 0 })
  for _, child in ipairs(self.entity:children()) do
    if child:has("point_light") then
      child:set("point_light", { intensity = is_pressed and 8 or 0 })
    end
  end
end

---@param event ContactEvent
function PressurePlate:on_trigger_entered(event)
  print(event.other.name .. " is on the plate")
  self:weigh(1)
end

function PressurePlate:on_trigger_left()
  self:weigh(-1)
end

return PressurePlate
