-- The title screen.

local journey = require("journey.journey")
local menu = require("menus.menu")
local places = require("menus.places")
local settings = require("menus.settings")
local slots = require("menus.slots")

local CREAM = { 1, 0.95, 0.84 }

---@class Title: Script
---@field name Entity[]
local Title = {}

---@param is_shown boolean
function Title:show_name(is_shown)
  for _, line in ipairs(self.name) do
    line:set("widget", { visible = is_shown })
  end
end

function Title:open()
  local function back()
    self:open()
  end
  self:show_name(true)
  menu.open("", nil, { anchor = "bottom_left", x = 80, y = -70, width = 300 })
  local slot = journey.latest_save()
  if slot then
    menu.button("Continue", function()
      game.load(slot)
    end)
  end
  menu.button("New game", function()
    menu.close()
    journey.begin()
  end)
  local pages = { { "Settings", settings.open }, { "Visit a place", places.open } }
  if slot then
    table.insert(pages, 1, { "Load a game", slots.open })
  end
  for _, page in ipairs(pages) do
    menu.button(page[1], function()
      self:show_name(false)
      page[2](back)
    end)
  end
  menu.button("Quit", game.quit)
end

function Title:start()
  journey.arrive()
  journey.forget()
  game.data.is_on_title = true
  settings.apply()
  input.capture_cursor(false)
  audio.music("assets/sounds/theme.wav", { volume = 0.6 })
  self.name = {
    ui.add({ text = "The Dark Lamp", anchor = "top_left", x = 78, y = 36, text_size = 84, color = CREAM }),
    ui.add({ text = "A short game made with Riposte", anchor = "top_left", x = 84, y = 134, color = CREAM }),
  }
  events.on("load_failed", function(event)
    menu.note("That game cannot be loaded", event.cause, function()
      self:open()
    end)
  end)
  self:open()
end

return Title
