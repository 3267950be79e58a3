-- The casks of oil: how many the player carries, and what their weight does.

local CASK_WEIGHT = 18
local OVERLOADED_SPEED = 0.75
-- The climb takes a minute or two, and stands for half a day.
local NEEDS_FACTOR = 12

local haul = { CASKS = 3 }

---@return integer
function haul.carried()
  return dialogue.item("oil")
end

---@return integer
function haul.delivered()
  return dialogue.quest("lamp")
end

---Brings the player's load, pace and looks into line with what they carry.
---@param player Entity
function haul.weigh(player)
  player:set("fighter", { load = haul.carried() * CASK_WEIGHT })
  local status = combat.status(player)
  combat.set_modifier(player, "speed", "load", status.load > status.capacity and OVERLOADED_SPEED or nil)
  combat.set_modifier(player, "hunger", "climb", NEEDS_FACTOR)
  combat.set_modifier(player, "thirst", "climb", NEEDS_FACTOR)
  for index, cask in ipairs(assert(player:find("Pack")):children()) do
    cask:set("model", { hidden_nodes = index > haul.carried() and { "barrel" } or {} })
  end
end

return haul
