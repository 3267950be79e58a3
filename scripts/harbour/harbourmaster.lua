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

function Harbourmaster:on_talk_started()
  dialogue.set_fact("met_harbourmaster")
end

function Harbourmaster:on_taboo_broken()
  dialogue.set_fact("joked")
end

function Harbourmaster:on_secret_told()
  audio.play("assets/sounds/chime.ogg", { volume = 0.6 })
end

return Harbourmaster
