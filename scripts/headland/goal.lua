local haul = require("headland.haul")

local LOW = 25

---@return string text, string? place
return function()
  local player = assert(world.find("Player"))
  local status, left = combat.status(player), haul.CASKS - haul.carried() - haul.delivered()
  local is_by_store = player.position:distance(assert(world.find("Oil store")).world_position) < 8
  local load = ("%.0f of %.0f kg"):format(status.load, status.capacity)
  if dialogue.fact("found_gully") then
    return "Go down to the cove, by the gully or by the cliff path.", "Gully"
  elseif dialogue.fact("lit_lamp") then
    return "Go down to the cove.", "Cliff path"
  elseif status.thirst <= LOW then
    return "Thirst is slowing you. Drink at the well.", "Well"
  elseif status.hunger <= LOW then
    return "Hunger is weakening you. Eat some apples.", "Apple tree"
  elseif left > 0 and (haul.carried() == 0 or is_by_store) then
    return ("The lamp needs %d casks more. You carry %s."):format(left, load), "Oil store"
  end
  return ("Carry the oil up to the lighthouse. You carry %s."):format(load), "Lighthouse"
end
