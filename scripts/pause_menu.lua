-- The menu that the `pause` action opens, and word of what has been saved and loaded.

local journey = require("journey.journey")
local menu = require("menus.menu")
local places = require("menus.places")
local settings = require("menus.settings")

local SLOT = "quick"

---@class PauseMenu: Script
local PauseMenu = { runs_while_paused = true }

---@param text string
local function notify(text)
  local note = ui.add({ text = text, anchor = "bottom_right", x = -24, y = -16, text_size = 18 })
  wait(2)
  tween.to(note, { widget = { opacity = 0 } }, 0.5):wait()
  note:despawn()
end

local function open()
  menu.open("Paused", menu.close)
  menu.button("Resume", menu.close)
  menu.button("Save", function()
    menu.close()
    game.save(SLOT)
  end)
  menu.button("Load", function()
    menu.close()
    game.load(SLOT)
  end):set("widget", { enabled = game.has_save(SLOT) })
  menu.button("Settings", function()
    settings.open(open)
  end)
  if journey.is_under_way() then
    menu.button("Back to the checkpoint", journey.retry)
  else
    menu.button("Visit a place", function()
      places.open(open)
    end)
  end
  menu.button("Leave to the title", journey.leave)
  menu.button("Quit", game.quit)
end

function PauseMenu:start()
  settings.apply()
  events.on("saved", function(event)
    journey.note_save(event.slot)
    notify(event.slot == SLOT and "Saved" or "Checkpoint")
  end)
  for _, name in ipairs({ "loaded", "save_failed", "load_failed" }) do
    events.on(name, function(event)
      notify(event.cause or "Loaded")
    end)
  end
end

function PauseMenu:update()
  if input.pressed("pause") and menu.is_open() then
    menu.back()
  elseif input.pressed("pause") then
    open()
  end
end

return PauseMenu
