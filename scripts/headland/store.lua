-- Hands out the casks of oil, one at a time, and keeps their weight on the player.

local haul = require("headland.haul")

---@class Store: Script
---@field player Entity
local Store = { properties = { player = { type = "entity" } } }

function Store:update()
  local left = haul.CASKS - haul.carried() - haul.delivered()
  local prompt = haul.carried() == 2 and "Take the third too, and be overloaded" or "Take a cask of oil"
  self.entity:set("interactable", { enabled = left > 0, prompt = prompt })
  for index, cask in ipairs(self.entity:children()) do
    cask:set("model", { hidden_nodes = index > left and { "barrel" } or {} })
  end
  haul.weigh(self.player)
end

function Store:on_interacted()
  dialogue.give("oil")
  audio.play("assets/sounds/latch.wav", { pitch = 0.6 })
end

return Store
