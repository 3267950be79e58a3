-- Shows what to do next.

---@class Journal: Script
---@field note Entity
local Journal = {}

---@return string
local function next_step()
  if dialogue.item("chart") > 0 then
    return "The chart shows the cove where they hold Tomas."
  elseif dialogue.item("boathouse_key") > 0 then
    return "Search the boathouse."
  elseif dialogue.item("compass") > 0 then
    return "Show the compass to the harbourmaster, or sell it."
  elseif dialogue.quest("brother") == 1 and not dialogue.fact("took_compass") then
    return "Search the end of the east pier."
  elseif dialogue.fact("took_compass") then
    return "She is hiding something. Earn her trust."
  end
  return "Talk to the harbourmaster."
end

function Journal:start()
  self.note = ui.add({ anchor = "top_left", x = 20, y = 16, text_size = 20 })
end

function Journal:update()
  self.note:set("widget", { text = next_step() })
end

return Journal
