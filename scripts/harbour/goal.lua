---@return string text, string? place
return function()
  if dialogue.item("chart") > 0 then
    return "The chart shows a hidden way into the cove. Get a sword at the yard.", "East gate"
  elseif dialogue.item("boathouse_key") > 0 then
    return "Search the boathouse.", "Smugglers' chart"
  elseif dialogue.item("compass") > 0 then
    return "Show the compass to the harbourmaster, or sell it.", "Harbourmaster"
  elseif dialogue.fact("broke_promise") then
    return "She will tell you no more. Get a sword at the yard.", "East gate"
  elseif dialogue.fact("took_compass") then
    return "She is hiding something. Earn her trust, or leave by the east gate.", "Harbourmaster"
  elseif dialogue.quest("brother") == 1 then
    return "Search the end of the east pier.", "Compass"
  elseif dialogue.fact("met_harbourmaster") then
    return "Ask her about her brother, or leave by the east gate.", "Harbourmaster"
  end
  return "Talk to the harbourmaster.", "Harbourmaster"
end
