-- A knob that steps through levels. It sends its target `dimmed`, with `level`.

local LEVELS = { 1, 0.5, 0.15 }

---@class Dimmer: Script
---@field target Entity?
---@field step integer
local Dimmer = {
  properties = { target = { type = "entity", doc = "What it dims." } },
  saved = { step = 1 },
}

function Dimmer:start()
  self:announce()
end

function Dimmer:announce()
  local level = LEVELS[self.step]
  self.entity:set("interactable", { prompt = self.step < #LEVELS and ui.text("Dim the light") or ui.text("Brighten") })
  tween.to(assert(self.entity:find("Knob")), { rotation = quat.axis_angle(vec3(0, 0, 1), 1 - 2 * level) }, 0.2)
  if self.target then
    self.target:send("dimmed", { level = level })
  end
end

function Dimmer:on_interacted()
  self.step = self.step % #LEVELS + 1
  audio.play("assets/sounds/click.ogg", { at = self.entity, pitch = 1.4, volume = 0.6 })
  self:announce()
end

return Dimmer
