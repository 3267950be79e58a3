---@return string text, string? place
return function()
  if dialogue.item("cage_key") > 0 then
    return "Free Tomas.", "Cage door"
  elseif ai.target(assert(world.find("Captain"))) then
    return "Defeat the captain. Parry, and riposte."
  end
  return "The captain has the key to the cage.", "Captain"
end
