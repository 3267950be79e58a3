-- Hands out the casks of oil, one at a time, and keeps their weight on the player.

local haul = require("island.haul")

local PROMPTS = { usual = ui.text("Take a cask of oil"), last = ui.text("Take the third too, and be overloaded") }

---@class Store: Script
---@field player Entity
local Store = { properties = { player = { type = "entity" } } }

function Store:update()
  local prompt = haul.carried() == 2 and PROMPTS.last or PROMPTS.usual
  self.entity:set("interactable", { enabled = haul.left() > 0, prompt = prompt })
  haul.show(self.entity, haul.left())
  if self.player:has("needs") then
    haul.weigh(self.player)
  end
end

function Store:on_interacted()
  dialogue.give("oil")
  audio.play("assets/sounds/latch.ogg", { pitch = 0.6 })
end

return Store
