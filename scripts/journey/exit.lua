-- A way on to another scene, which a fact of the story opens.

local journey = require("journey.journey")

---@class Exit: Script
---@field scene string
---@field prompt string
---@field fact string
---@field locked_prompt string
---@field is_taken boolean?
local Exit = {
  properties = {
    scene = { extensions = { "scene.json" } },
    prompt = { default = "Go on", doc = "Its prompt while it is open." },
    fact = { default = "", doc = "What must hold for it to be open." },
    locked_prompt = { default = "Not yet", doc = "Its prompt until then." },
  },
}

---@return boolean
function Exit:is_open()
  return self.fact == "" or dialogue.fact(self.fact)
end

function Exit:update()
  self.entity:set("interactable", { prompt = self:is_open() and self.prompt or self.locked_prompt })
end

function Exit:on_interacted()
  if self:is_open() and not self.is_taken then
    self.is_taken = true
    audio.play("assets/sounds/latch.ogg")
    journey.travel(self.scene)
  end
end

return Exit
