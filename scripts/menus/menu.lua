-- Menus that are put together in Lua. One is shown at a time, and the game waits behind it.

local stack = require("screens.stack")

local menu = {}

---@type Entity?
local shown

function menu.close()
  if shown and shown:is_alive() then
    shown:despawn()
  end
  shown = nil
  stack.close()
end

---Takes the place of any that is open.
---@param title string
---@param back fun()? What cancelling it does.
---@param looks Component.widget?
function menu.open(title, back, looks)
  menu.close()
  game.set_paused(not game.data.is_on_title)
  shown = ui.add({ kind = "menu", text = title, text_size = 32, width = 420 })
  shown:set("widget", looks)
  if back then
    shown:on("cancelled", function()
      menu.close()
      back()
    end)
  end
end

---@param widget Component.widget
---@param parent Entity? The menu, if left out.
---@return Entity
function menu.add(widget, parent)
  return ui.add(widget, parent or shown)
end

---A button that closes the menu, and then acts.
---@param text string
---@param action fun()
---@param parent Entity?
---@return Entity
function menu.button(text, action, parent)
  local button = menu.add({ kind = "button", text = text }, parent)
  button:on("clicked", function()
    menu.close()
    action()
  end)
  return button
end

---Something to read, such as a letter or a line of speech.
---@param title string
---@param text string It may name keys, as in `[key=attack]`.
---@param after fun()?
function menu.note(title, text, after)
  after = after or menu.close
  menu.open(title, after, { anchor = "bottom", y = -30, width = 780, text_size = 26 })
  menu.add({ text = text, text_size = 22, width = 700, rich = true })
  menu.button(ui.text("Go on"), after)
end

return menu
