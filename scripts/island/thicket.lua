-- Hides the gully from whoever lacks the chart.

---@class Thicket: Script
local Thicket = {}

---@return boolean
local function is_known()
  return dialogue.item("chart") > 0 and dialogue.fact("lit_lamp")
end

function Thicket:update()
  local prompt = is_known() and ui.text("Cut through to the gully") or ui.text("Only brambles")
  self.entity:set("interactable", { prompt = prompt })
end

function Thicket:on_interacted()
  if is_known() then
    audio.play("assets/sounds/swing.ogg")
    effects.play("dust", self.entity.world_position + vec3(0, 1, 0), { scale = 3 })
    self.entity:despawn()
  end
end

return Thicket
