---@class Fireball: Script
local Fireball = {}

function Fireball:on_impact()
  effects.play("sparks", self.entity.world_position, { scale = 3 })
end

return Fireball
