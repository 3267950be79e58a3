-- What each place of the story has: its name, its music, a checkpoint, and a marker on what comes next.

local journey = require("journey.journey")

---What to do next. `place` is the name of the entity to mark. An empty text shows nothing.
---@alias Goal { text: string, args: table<string, string|number>?, place: string? }

---@class Chapter: Script
---@field title_text string
---@field music string
---@field goal string
---@field box Entity
---@field note Entity
---@field marker Entity
local Chapter = {
  runs_while_paused = true,
  properties = {
    title_text = { default = "", doc = "Shown on arrival." },
    music = { extensions = { "ogg" } },
    goal = { default = "", doc = "A module: a function that says what to do next, and names where." },
  },
}

---@param loaded boolean
function Chapter:start(loaded)
  self.box = ui.add({ kind = "column", style = "goal", anchor = "top_right", x = -20, y = 18, width = 380 })
  self.note = ui.add({ text_size = 20, rich = true }, self.box)
  self.marker = ui.add({
    kind = "panel", style = "marker", anchor = "world", stays_on_screen = true, width = 16, height = 16,
  })
  if loaded then
    return
  end
  audio.music(self.music, { volume = 0.45, fade = 2 })
  journey.arrive()
  journey.checkpoint()
  local banner = ui.add({ text = self.title_text, style = "banner", anchor = "top", y = 130, text_size = 40 })
  wait(2.5)
  tween.to(banner, { widget = { opacity = 0 } }, 0.4):wait()
  banner:despawn()
end

function Chapter:update()
  ---@type Goal
  local goal = require(self.goal)()
  local place, is_free = goal.place and world.find(goal.place), goal.text ~= "" and ui.menu() == nil
  self.note:set("widget", { text = goal.text, args = goal.args or {} })
  self.box:set("widget", { visible = is_free })
  self.marker:set("widget", { visible = is_free and place ~= nil })
  if place then
    local use = place:get("interactable")
    local spot = place.world_position + (use and place.world_rotation * use.offset or vec3(0, 1.2, 0))
    self.marker.position = spot + vec3(0, 1.25 + 0.06 * math.sin(world.time() * 4), 0)
  end
end

return Chapter
