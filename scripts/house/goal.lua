---@return string text, string? place
return function()
  local player, lamp = assert(world.find("Player")), assert(world.find("Playroom lamp")):script()
  local at = player.position
  local is_in_playroom = at.x > 1 and at.x < 6 and at.z < 0 and at.z > -8
  if dialogue.fact("read_letter") then
    return "Go down to the harbour.", "Garden gate"
  elseif is_in_playroom and lamp and not lamp.on then
    return "Turn on the light.", "Playroom button"
  end
  return "A letter has come. It is in the playroom.", "Letter"
end
