---@return Goal
return function()
  local player, lamp = assert(world.find("Player")), assert(world.find("Playroom lamp")):script()
  local at = player.position
  local is_in_playroom = at.x > 1 and at.x < 6 and at.z < 0 and at.z > -8
  if dialogue.fact("read_letter") then
    return { text = "Go down to the harbour.", place = "Garden gate" }
  elseif is_in_playroom and lamp and not lamp.on then
    return { text = "Turn on the light.", place = "Playroom button" }
  end
  return { text = "A letter has come. It is in the playroom.", place = "Letter" }
end
