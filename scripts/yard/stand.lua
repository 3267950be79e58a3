-- Swaps what is in its user's hand for a weapon.

---@class Stand: Script
---@field weapon string
local Stand = { properties = { weapon = { extensions = { "prefab.json" } } } }

---@param event InteractionEvent
function Stand:on_interacted(event)
  local hand = event.by:find("Hand")
  if hand then
    for _, held in ipairs(hand:children()) do
      held:despawn()
    end
    local weapon = world.instantiate(self.weapon)
    weapon.parent = hand
    weapon.position, weapon.rotation = vec3(), quat.identity()
  end
end

return Stand
