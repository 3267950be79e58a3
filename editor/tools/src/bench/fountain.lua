-- Spawns 100 sparks a tick.

---@class Fountain: Script
local Fountain = {}

function Fountain:update()
  for index = 1, 100 do
    world.instantiate("spark.prefab.json", self.entity.position + vec3(index, 0, 0))
  end
end

return Fountain
