-- Shows flames on whoever burns.
---@class Burning: Script
local Burning = {}

function Burning:start()
  events.on("hurt", function(event)
    if event.cause == "burning" then
      effects.play("assets/effects/flare.effect.json", event.entity.world_position + vec3(0, 1, 0))
    end
  end)
end

return Burning
