-- Food or water, which never runs out.

---@class Provision: Script
---@field food number
---@field water number
local Provision = { properties = { food = { default = 0, min = 0 }, water = { default = 0, min = 0 } } }

---@param event InteractionEvent
function Provision:on_interacted(event)
  combat.feed(event.by, self.food, self.water)
  combat.heal(event.by, self.food)
  audio.play("assets/sounds/chime.ogg", { volume = 0.3, pitch = 0.7 })
end

return Provision
