-- The fight for the cove: where the player comes in, the checkpoint before the captain, and the cage's key.

local journey = require("journey.journey")

local PALISADE_Z = -6.5
local CAMP_WEST = -11
-- The policy was trained to beat a perfect guard. People get softer blows from it.
local CAPTAIN_DAMAGE = 0.6
local SMUGGLER_DAMAGE = 0.7

---@class Cove: Script
---@field player Entity
---@field captain Entity
---@field gully Entity
---@field has_reached_camp boolean
local Cove = {
  properties = {
    player = { type = "entity" },
    captain = { type = "entity" },
    gully = { type = "entity", doc = "Where the hidden way begins." },
  },
  saved = { has_reached_camp = false },
}

---@param loaded boolean
function Cove:start(loaded)
  if game.data.way == "gully" and not loaded then
    self.player.position = self.gully.world_position
  end
  for _, foe in ipairs(world.with("brain")) do
    combat.set_modifier(foe, "damage", "story", foe == self.captain and CAPTAIN_DAMAGE or SMUGGLER_DAMAGE)
  end
  self.captain:on("target_found", function()
    audio.music("assets/sounds/battle.wav", { volume = 0.55, fade = 0.5 })
  end)
  self.captain:on("died", function()
    audio.music(nil, { fade = 3 })
    dialogue.give("cage_key")
  end)
end

---@return boolean
function Cove:is_calm()
  for _, foe in ipairs(world.with("brain")) do
    if combat.status(foe).is_alive and ai.target(foe) then
      return false
    end
  end
  return combat.status(self.player).is_alive
end

function Cove:update()
  local at = self.player.position
  if not self.has_reached_camp and at.z < PALISADE_Z and at.x > CAMP_WEST and self:is_calm() then
    self.has_reached_camp = true
    combat.heal(self.player, 1000)
    journey.checkpoint()
  end
end

return Cove
