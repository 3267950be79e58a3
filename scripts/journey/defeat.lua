-- Offers another try when the player falls. On a visit there is no checkpoint, and they simply get up.

local journey = require("journey.journey")
local menu = require("menus.menu")

---@class Defeat: Script
---@field player Entity
local Defeat = { properties = { player = { type = "entity" } } }

local function offer_retry()
  if journey.is_under_way() then
    wait(2)
    menu.open(ui.text("You have fallen"))
    menu.button(ui.text("Try again"), journey.retry)
    menu.button(ui.text("Leave to the title"), journey.leave)
  end
end

function Defeat:start()
  self.player:on("died", offer_retry)
  if not combat.status(self.player).is_alive then
    offer_retry()
  end
end

return Defeat
