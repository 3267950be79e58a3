-- An item of the story, which can be taken once.

---@class Pickup: Script
---@field item string
local Pickup = { properties = { item = { default = "item", doc = "Its name in cards and scripts." } } }

-- The story outlasts the scene, so it knows what was taken on an earlier visit.
function Pickup:start()
  if dialogue.fact("took_" .. self.item) then
    self.entity:despawn()
  end
end

function Pickup:on_interacted()
  dialogue.give(self.item)
  dialogue.set_fact("took_" .. self.item)
  audio.play("assets/sounds/chime.ogg", { volume = 0.6 })
  self.entity:despawn()
end

return Pickup
