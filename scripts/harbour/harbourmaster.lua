-- Faces whoever talks to her. What she says is in her card.

---@class Harbourmaster: Script
local Harbourmaster = {}

---@param event InteractionEvent
function Harbourmaster:on_interacted(event)
  local way = (event.by.world_position - self.entity.world_position):flat()
  if way:length() > 0 then
    tween.to(self.entity, { rotation = quat.facing(way) }, 0.4)
  end
end

function Harbourmaster:on_secret_told()
  audio.play("assets/sounds/latch.wav", { at = self.entity, pitch = 1.8, volume = 0.5 })
end

return Harbourmaster
