local haul = require("island.haul")

local LOW = 25

---@param player Entity
---@return Goal
local function by_day(player)
  local status = combat.status(player)
  local is_by_store = player.position:distance(assert(world.find("Oil store")).world_position) < 8
  local args = { left = haul.left(), load = math.floor(status.load + 0.5), most = math.floor(status.capacity) }
  if not dialogue.fact("met_keeper") and haul.left() == haul.CASKS then
    return { text = "Talk to the keeper.", place = "Keeper" }
  elseif status.thirst <= LOW then
    return { text = "Thirst is slowing you. Drink at the well.", place = "Well" }
  elseif status.hunger <= LOW then
    return { text = "Hunger is weakening you. Eat some apples.", place = "Apple tree" }
  elseif haul.left() > 0 and (haul.carried() == 0 or is_by_store) then
    return { text = "Casks in the store: {left}. You carry {load} of {most} kg.", args = args, place = "Oil store" }
  end
  return { text = "Carry the oil to the lighthouse. You carry {load} of {most} kg.", args = args, place = "Lighthouse" }
end

---@param player Entity
---@return Goal
local function by_night(player)
  local gate, door = world.find("Inner gate"), assert(world.find("Vault mouth"))
  local is_inside = player.position.z < door.position.z and player.position.y < door.position.y + 5
  if sequence.is_playing(assert(world.find("Lighthouse"))) then
    return { text = "" }
  elseif dialogue.item("cage_key") > 0 then
    return { text = "Free Tomas.", place = "Cage door" }
  elseif dialogue.fact("fighting_captain") then
    return { text = "Defeat the captain. Parry, and riposte." }
  elseif is_inside and gate and not gate:get("opening").open then
    return { text = "Climb to the lever that opens the inner gate.", place = "Lever" }
  elseif is_inside then
    return { text = "The captain has the key to the cage.", place = "Captain" }
  elseif dialogue.item("chart") > 0 and player.position.y > 8 and world.find("Thicket") then
    return { text = "The chart shows a gully behind the lighthouse.", place = "Thicket" }
  elseif player.position.y > 8 and dialogue.item("chart") == 0 then
    return { text = "Take the cliff path down to the cove.", place = "Beach" }
  end
  return { text = "Get into the smugglers' vault. They hear you if you sprint.", place = "Vault mouth" }
end

---@return Goal
return function()
  local player = assert(world.find("Player"))
  return dialogue.fact("lit_lamp") and by_night(player) or by_day(player)
end
