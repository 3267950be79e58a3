-- The screens for saving and for loading, with each game's picture, date and play time.

local stack = require("screens.stack")

local COUNT = 3

local slots = {}

---@param title string
---@param back fun()
---@param act fun(slot: string)
local function open(title, back, act)
  stack.open("assets/prefabs/screens/slots.prefab.json", back):set("widget", { text = title })
  for number = 1, COUNT do
    local slot, button = "slot " .. number, stack.widget("Slot " .. number)
    local info = game.save_info(slot)
    if info then
      local args = { date = info.date or "", count = info.play_time // 60 }
      local words = { text = "{date}   {count} minute", plural = "{date}   {count} minutes", args = args }
      stack.widget("Date " .. number):set("widget", words)
      stack.widget("Picture " .. number):set("widget", { image = info.picture })
    end
    button:set("widget", { enabled = info ~= nil or act == game.save })
    local function go_ahead()
      -- A screen that was open would be saved too.
      stack.close()
      act(slot)
    end
    button:on("clicked", function()
      if info and act == game.save then
        stack.confirm(ui.text("Save over this game?"), function() open(title, back, act) end, go_ahead)
      else
        go_ahead()
      end
    end)
  end
end

---@param back fun()
function slots.save(back)
  open(ui.text("Save"), back, game.save)
end

---@param back fun()
function slots.load(back)
  open(ui.text("Load"), back, game.load)
end

return slots
