---@class Crate: Script
local Crate = {}

function Crate:on_broken()
  effects.play("dust", self.entity.world_position, { scale = 2 })
end

return Crate
