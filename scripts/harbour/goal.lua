---@return Goal
return function()
  if dialogue.item("chart") > 0 then
    return { text = "The chart shows a hidden way into the cove. Get a sword at the yard.", place = "East gate" }
  elseif dialogue.item("boathouse_key") > 0 then
    return { text = "Search the boathouse.", place = "Smugglers' chart" }
  elseif dialogue.item("compass") > 0 then
    return { text = "Show the compass to the harbourmaster, or sell it.", place = "Harbourmaster" }
  elseif dialogue.fact("broke_promise") then
    return { text = "She will tell you no more. Get a sword at the yard.", place = "East gate" }
  elseif dialogue.fact("took_compass") then
    return { text = "She is hiding something. Earn her trust, or leave by the east gate.", place = "Harbourmaster" }
  elseif dialogue.quest("brother") == 1 then
    return { text = "Search the end of the east pier.", place = "Compass" }
  elseif dialogue.fact("met_harbourmaster") then
    return { text = "Ask her about her brother, or leave by the east gate.", place = "Harbourmaster" }
  end
  return { text = "Talk to the harbourmaster.", place = "Harbourmaster" }
end
