-- In his second phase his hammer burns, and each slam throws fire.
---@class Boss: Script
local Boss = {}
function Boss:on_phase_changed()
  self.entity:find("Flames"):set("particles", { emitting = true })
end
---@param event MarkerEvent
function Boss:on_marker(event)
  if event.name ~= "slam" or self.entity:get("phases").current < 2 then return end
  local at = self.entity.world_position + self.entity.world_rotation * vec3(0, 0.5, 2)
  effects.play("sparks", at, { scale = 5 })
  combat.blast(at, 3, { damage = 8, type = "fire", inflicts = "burning", by = self.entity, can_be_parried = false })
end
return Boss
