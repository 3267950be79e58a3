-- The title screen. The game's name is a widget of the scene.

local journey = require("journey.journey")
local keys = require("screens.keys")
local menu = require("menus.menu")
local places = require("menus.places")
local settings = require("screens.settings")
local slots = require("menus.slots")

---@class Title: Script
---@field name Entity
local Title = { runs_while_paused = true, properties = { name = { type = "entity", doc = "The game's name." } } }

---@param text string
---@param open fun(back: fun())
function Title:add_page(text, open)
  menu.button(text, function()
    self.name:set("widget", { visible = false })
    open(function()
      self:open()
    end)
  end)
end

function Title:open()
  self.name:set("widget", { visible = true })
  menu.open("", nil, { anchor = "bottom_left", x = 70, y = -40, width = 320, gap = 7 })
  local slot = journey.latest_save()
  if slot then
    menu.button(ui.text("Continue"), function()
      game.load(slot)
    end)
  end
  menu.button(ui.text("New game"), journey.begin)
  if slot then
    self:add_page(ui.text("Load a game"), slots.open)
  end
  self:add_page(ui.text("Settings"), settings.open)
  self:add_page(ui.text("Keys"), keys.open)
  self:add_page(ui.text("Visit a place"), places.open)
  menu.button(ui.text("Quit"), game.quit)
end

function Title:start()
  journey.arrive()
  journey.forget()
  game.data.is_on_title = true
  settings.apply()
  input.capture_cursor(false)
  audio.music("assets/sounds/theme.ogg", { volume = 0.6 })
  events.on("load_failed", function(event)
    menu.open(ui.text("That game could not be loaded"), nil, { width = 780 })
    menu.add({ text = event.cause, translate = false, text_size = 18, width = 700 })
    menu.button(ui.text("Back"), function()
      self:open()
    end)
  end)
  self:open()
end

return Title
