-- Shows one menu at a time, and pauses the game behind it.

local menu = {}

---@type Entity?
local shown
---@type fun()?
local way_back

---@return boolean
function menu.is_open()
  return shown ~= nil and shown:is_alive()
end

function menu.close()
  if shown and shown:is_alive() then
    shown:despawn()
  end
  shown, way_back = nil, nil
  game.set_paused(false)
end

---Leaves the open menu, if it may be left.
function menu.back()
  if way_back then
    way_back()
  end
end

---Takes the place of any that is open.
---@param title string
---@param back fun()? What cancelling it does.
---@param looks Component.widget?
function menu.open(title, back, looks)
  menu.close()
  game.set_paused(not game.data.is_on_title)
  shown, way_back = ui.add({ kind = "menu", text = title, text_size = 32, width = 420 }), back
  shown:set("widget", looks)
  shown:on("cancelled", menu.back)
end

---@param widget Component.widget
---@return Entity
function menu.add(widget)
  return ui.add(widget, shown)
end

---@param text string
---@param action fun(button: Entity)
---@return Entity
function menu.button(text, action)
  local button = menu.add({ kind = "button", text = text })
  button:on("clicked", function()
    audio.play("assets/sounds/click.wav", { volume = 0.5 })
    action(button)
  end)
  return button
end

---Something to read, such as a letter or a line of speech.
---@param title string
---@param text string
---@param after fun()?
function menu.note(title, text, after)
  local function go_on()
    menu.close()
    if after then
      after()
    end
  end
  menu.open(title, go_on, { anchor = "bottom", y = -40, width = 720, text_size = 26 })
  menu.add({ text = text, text_size = 21, width = 680 })
  menu.button("Go on", go_on)
end

return menu
