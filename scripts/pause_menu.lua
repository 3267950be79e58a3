-- The menu that the `pause` action opens: saving, loading, the volume, other scenes, and quitting.

local SLOT = "quick"
local PLACES = {
  { name = "the house", scene = "assets/scenes/house.scene.json" },
  { name = "the training yard", scene = "assets/scenes/yard.scene.json" },
  { name = "the harbour", scene = "assets/scenes/harbour.scene.json" },
  { name = "the smugglers' cove", scene = "assets/scenes/cove.scene.json" },
  { name = "the courtyard", scene = "assets/scenes/courtyard.scene.json" },
}

---@class PauseMenu: Script
---@field menu Entity?
local PauseMenu = { runs_while_paused = true }

---@param text string
local function notify(text)
  local note = ui.add({ text = text, anchor = "top", y = 60, width = 900 })
  wait(1.5)
  tween.to(note, { widget = { opacity = 0 } }, 0.5):wait()
  note:despawn()
end

function PauseMenu:start()
  for name, text in pairs({ saved = "Saved", loaded = "Loaded", save_failed = "", load_failed = "" }) do
    events.on(name, function(event)
      notify(event.cause or text)
    end)
  end
end

function PauseMenu:close()
  if self.menu then
    self.menu:despawn()
  end
  self.menu = nil
  game.set_paused(false)
end

---Adds a button that closes the menu, and then acts.
---@param text string
---@param action fun(argument: string)?
---@param argument string?
---@return Entity
function PauseMenu:offer(text, action, argument)
  local button = ui.add({ kind = "button", text = text }, self.menu)
  button:on("clicked", function()
    self:close()
    if action then
      action(argument or "")
    end
  end)
  return button
end

function PauseMenu:open()
  game.set_paused(true)
  self.menu = ui.add({ kind = "menu", text = "Paused", text_size = 34, width = 380 })
  self.menu:on("cancelled", function()
    self:close()
  end)
  self:offer("Resume")
  self:offer("Save", game.save, SLOT)
  self:offer("Load", game.load, SLOT):set("widget", { enabled = game.has_save(SLOT) })
  ui.add({ kind = "slider", text = "Volume", value = audio.volume("master") }, self.menu):on("changed", function(event)
    audio.set_volume("master", event.value)
  end)
  for _, place in ipairs(PLACES) do
    if place.scene ~= game.scene() then
      self:offer("Go to " .. place.name, game.change_scene, place.scene)
    end
  end
  self:offer("Quit", game.quit)
end

function PauseMenu:update()
  if input.pressed("pause") and self.menu then
    self:close()
  elseif input.pressed("pause") then
    self:open()
  end
end

return PauseMenu
