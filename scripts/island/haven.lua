-- Heals the player and makes a checkpoint, the first time that they are here with nobody after them.

local journey = require("journey.journey")

---@class Haven: Script
---@field radius number
---@field is_used boolean
local Haven = { properties = { radius = { default = 4, min = 0, doc = "In metres." } }, saved = { is_used = false } }

---@return boolean
local function is_calm()
  for _, foe in ipairs(world.with("brain")) do
    if combat.status(foe).is_alive and ai.target(foe) then
      return false
    end
  end
  return true
end

function Haven:update()
  local player = assert(world.find("Player"))
  local is_here = player.position:distance(self.entity.world_position) < self.radius
  if is_here and not self.is_used and combat.status(player).is_alive and is_calm() then
    self.is_used = true
    combat.heal(player, 1000)
    journey.checkpoint()
  end
end

return Haven
