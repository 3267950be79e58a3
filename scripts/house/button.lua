-- A toggle button. It sends its target `switched`, with `on`, and glows while it is on.

---@class ToggleButton: Script
---@field target Entity?
---@field on_prompt string
---@field off_prompt string
---@field on boolean
local Button = {
  properties = {
    target = { type = "entity", doc = "What it switches." },
    on_prompt = { default = ui.text("Turn on the light"), doc = "Its prompt while it is off." },
    off_prompt = { default = ui.text("Turn off the light"), doc = "Its prompt while it is on." },
    on = { default = false, doc = "Whether it starts on." },
  },
  saved = { "on" },
}

function Button:start()
  self:announce()
end

function Button:announce()
  self.entity:set("interactable", { prompt = self.on and self.off_prompt or self.on_prompt })
  local cap = assert(self.entity:find("Cap"))
  cap:set("shape", { glow = self.on and 2 or 0.1 })
  tween.to(cap, { position = vec3(0, 0, self.on and 0.015 or 0.04) }, 0.08)
  if self.target then
    self.target:send("switched", { on = self.on })
  end
end

function Button:on_interacted()
  self.on = not self.on
  audio.play("assets/sounds/click.ogg", { at = self.entity, pitch = self.on and 1 or 0.85 })
  self:announce()
end

return Button
