-- The saved games, each with its picture, its date and its play time.

local menu = require("menus.menu")

local NAMES = { checkpoint = "Checkpoint", quick = "Saved game" }

local slots = {}

---@param info SaveInfo
---@return string
local function describe(info)
  local seconds = math.floor(info.play_time)
  local played = ("played %d:%02d"):format(seconds // 60, seconds % 60)
  return info.date and info.date .. ", " .. played or played
end

---@param back fun()
function slots.open(back)
  menu.open("Load a game", back)
  for _, slot in ipairs(game.saves()) do
    local info = game.save_info(slot)
    if info then
      menu.add({ kind = "image", image = info.picture, width = 256, height = 144 })
      menu.add({ text = describe(info), text_size = 18 })
      menu.button(NAMES[slot] or slot, function()
        game.load(slot)
      end)
    end
  end
  menu.button("Back", back)
end

return slots
