-- Every saved game, with its picture, its date and its play time.

local menu = require("menus.menu")

local slots = {}

---@param slot string
---@return Component.widget
local function label(slot)
  local number = slot:match("^slot (%d+)$")
  if number then
    return { text = "Slot {number}", args = { number = number } }
  end
  return slot == "checkpoint" and { text = "Checkpoint" } or { text = "Saved game" }
end

---@param back fun()
function slots.open(back)
  menu.open(ui.text("Load a game"), back, { width = 700 })
  local list = menu.add({ kind = "list" })
  for _, slot in ipairs(game.saves()) do
    local info = game.save_info(slot)
    if info then
      local button = menu.button("", function()
        game.load(slot)
      end, list)
      button.name = slot
      button:set("widget", { height = 104 })
      menu.add({ kind = "image", image = info.picture, anchor = "left", x = 10, width = 150, height = 84 }, button)
      menu.add({ anchor = "left", x = 180, y = -16, style = "heading" }, button):set("widget", label(slot))
      menu.add({
        text = "{date}   {count} minute", plural = "{date}   {count} minutes",
        args = { date = info.date or "", count = info.play_time // 60 },
        anchor = "left", x = 180, y = 18, text_size = 18, style = "faint",
      }, button)
    end
  end
  menu.button(ui.text("Back"), back)
end

return slots
