-- What each place of the story has: its name, its music, a checkpoint, and a pointer to what comes next.

local journey = require("journey.journey")

local GOLD = { 1, 0.87, 0.5 }
local NAVY = { 0.06, 0.08, 0.13 }

---@class Chapter: Script
---@field title string
---@field music string
---@field goal string
---@field note Entity
---@field pointer Entity
---@field text string? What the note says.
---@field place Entity? What the pointer is over.
local Chapter = {
  properties = {
    title = { default = "", doc = "Shown on arrival." },
    music = { extensions = { "wav" } },
    goal = { default = "", doc = "A module: a function that says what to do next, and names where." },
  },
}

---@param loaded boolean
function Chapter:start(loaded)
  local panel = ui.add({
    kind = "panel", anchor = "top_right", x = -20, y = 18, width = 400, height = 60, color = NAVY, opacity = 0.85,
  })
  self.note = ui.add({ text_size = 19, width = 380, color = GOLD }, panel)
  self.pointer = ui.add({ text = "⏷", anchor = "world", text_size = 30, color = GOLD, visible = false })
  if loaded then
    return
  end
  audio.music(self.music, { volume = 0.45, fade = 2 })
  journey.arrive()
  journey.checkpoint()
  local banner = ui.add({ text = self.title, anchor = "top", y = 84, text_size = 52, opacity = 0 })
  tween.to(banner, { widget = { opacity = 1 } }, 0.8):wait()
  wait(1.5)
  tween.to(banner, { widget = { opacity = 0 } }, 1):wait()
  banner:despawn()
end

function Chapter:update()
  local text, name = require(self.goal)()
  local place = name and world.find(name)
  if text ~= self.text or place ~= self.place then
    self.text, self.place = text, place
    self.note:set("widget", { text = text })
    self.pointer:set("widget", { visible = place ~= nil })
  end
  if place then
    local use = place:get("interactable")
    local spot = place.world_position + (use and place.world_rotation * use.offset or vec3(0, 1.2, 0))
    self.pointer.position = spot + vec3(0, 1.25 + 0.06 * math.sin(world.time() * 4), 0)
  end
end

return Chapter
