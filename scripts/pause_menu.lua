-- The menu that the `pause` action opens: saving, loading, the volume, another scene, and quitting.

local SLOT = "quick"

---@class PauseMenu: Script
---@field other_scene string
---@field other_name string
---@field menu Entity?
local PauseMenu = {
  runs_while_paused = true,
  properties = {
    other_scene = { extensions = { "scene.json" }, doc = "A scene that the menu offers." },
    other_name = { default = "", doc = "What the menu calls it." },
  },
}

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
  if self.other_scene ~= "" then
    self:offer("Go to " .. self.other_name, game.change_scene, self.other_scene)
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
