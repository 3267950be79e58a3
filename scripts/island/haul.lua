-- The casks of oil: how many the player carries, and what their weight does. `items.csv` says what one weighs.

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

---How many are still in the store.
---@return integer
function haul.left()
  return dialogue.fact("lit_lamp") and 0 or haul.CASKS - haul.carried() - haul.delivered()
end

---Shows the first few of the casks below an entity.
---@param holder Entity
---@param count integer
function haul.show(holder, count)
  for index, cask in ipairs(holder:children()) do
    cask:set("model", { hidden_nodes = index > count and { "barrel" } or {} })
  end
end

---Brings the player's pace and looks into line with what they carry.
---@param player Entity
function haul.weigh(player)
  local status = combat.status(player)
  combat.set_modifier(player, "speed", "load", status.load > status.capacity and OVERLOADED_SPEED or nil)
  combat.set_modifier(player, "hunger", "climb", NEEDS_FACTOR)
  combat.set_modifier(player, "thirst", "climb", NEEDS_FACTOR)
  haul.show(assert(player:find("Pack")), haul.carried())
end

return haul
