-- The templates' pause menu, with the story's own buttons.

local journey = require("journey.journey")
local pause = require("screens.pause")
local places = require("menus.places")
local stack = require("screens.stack")

---@class PauseMenu: Pause
local PauseMenu = {
  runs_while_paused = true,
  screen = "assets/prefabs/screens/story_pause.prefab.json",
  update = pause.update,
}

function PauseMenu:open()
  pause.open(self)
  stack.widget("Leave"):on("clicked", journey.leave)
  stack.widget("Retry"):on("clicked", journey.retry)
  stack.widget("Visit"):on("clicked", function()
    places.open(function()
      self:open()
    end)
  end)
  stack.widget(journey.is_under_way() and "Visit" or "Retry"):despawn()
end

function PauseMenu:start()
  pause.start(self)
  events.on("saved", function(event)
    journey.note_save(event.slot)
  end)
end

return PauseMenu
