-- The menu that the `pause` action opens, and word of what has been saved and loaded.

local keys = require("screens.keys")
local settings = require("screens.settings")
local slots = require("screens.slots")
local stack = require("screens.stack")

local NOTES = {
  saved = ui.text("Saved"),
  loaded = ui.text("Loaded"),
  save_failed = ui.text("The game could not be saved"),
  load_failed = ui.text("That game could not be loaded"),
}

---@class Pause: Script
---@field screen string
---@field had_menu boolean Whether a menu was open in the tick before, so that the key that has closed it opens none.
---@field was_in_story boolean?
local Pause = {
  runs_while_paused = true,
  properties = { screen = { default = "assets/prefabs/screens/pause.prefab.json", extensions = { "prefab.json" } } },
}

function Pause:open()
  local function open()
    self:open()
  end
  stack.open(self.screen, stack.close)
  stack.widget("Resume"):on("clicked", stack.close)
  stack.widget("Quit"):on("clicked", function()
    stack.confirm(ui.text("Quit, and lose what is not saved?"), open, game.quit)
  end)
  for name, screen in pairs({ Save = slots.save, Load = slots.load, Settings = settings.open, Keys = keys.open }) do
    stack.widget(name):on("clicked", function()
      screen(open)
    end)
  end
end

function Pause:start()
  settings.apply()
  for name, text in pairs(NOTES) do
    events.on(name, function()
      local note = ui.add({ text = text, anchor = "bottom_right", x = -24, y = -20, text_size = 18, style = "card" })
      wait(2)
      note:despawn()
    end)
  end
end

function Pause:update()
  -- A story's box has no use for the key that goes back, and keeps it from `pause`.
  local leaves_a_story = self.was_in_story and (input.pressed("pause") or input.pressed("menu_back"))
  if (input.pressed("pause") and not self.had_menu) or leaves_a_story then
    self:open()
  elseif input.pressed("pause") and not input.pressed("menu_back") and stack.is_open() and not keys.is_asking then
    stack.close()
  end
  local choice = dialogue.is_talking() and assert(dialogue.turn()).choices[1]
  self.had_menu = ui.menu() ~= nil
  self.was_in_story = choice and choice.topic == "story" and not stack.is_open()
end

return Pause
