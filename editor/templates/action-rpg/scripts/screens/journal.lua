-- Opens the bag, lists the present objectives and marks their places, and says what has been found.

local bag = require("screens.bag")
local stack = require("screens.stack")

local MARKER_HEIGHT = 2.5

---@class Journal: Script
---@field markers Entity[]
local Journal = { runs_while_paused = true }

function Journal:show_objectives()
  local list = assert(self.entity:find("Objectives"))
  for _, old in ipairs(self.markers) do
    if old:is_alive() then
      old:despawn()
    end
  end
  self.markers = {}
  for _, quest in ipairs(quests.log()) do
    local objective = not quest.is_done and quest.objectives[#quest.objectives]
    local place = objective and world.find(objective.marker)
    if objective then
      local row = ui.add({ kind = "row" }, list)
      ui.add({ grow = true }, row)
      ui.add({ text = objective.text, style = "card", text_size = 18, padding = { 0, -6 } }, row)
      table.insert(self.markers, row)
    end
    if place then
      local marker = ui.add({
        kind = "panel", anchor = "world", stays_on_screen = true, style = "marker", width = 16, height = 16,
      }, place)
      marker.position = vec3(0, MARKER_HEIGHT, 0)
      table.insert(self.markers, marker)
    end
  end
end

function Journal:start()
  self.markers = {}
  self:show_objectives()
  events.on("story_changed", function(event)
    if event.kind == "quest" then
      self:show_objectives()
    end
  end)
  events.on("looted", function(event)
    local args = { count = event.count, title = items.get(event.item).title }
    local note = ui.add({ text = "+{count}  {@title}", args = args, anchor = "right", text_size = 19 }, self.entity)
    wait(3)
    note:despawn()
  end)
end

function Journal.update()
  local hero = world.with("interactor")[1]
  if input.pressed("bag") and ui.menu() and ui.menu().name == "Bag menu" then
    stack.close()
  elseif input.pressed("bag") and hero and not ui.menu() then
    bag.open(hero)
  end
end

return Journal
