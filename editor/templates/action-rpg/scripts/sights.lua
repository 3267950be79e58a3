-- A mark in the middle of the screen while the hero aims. It closes as the bow is drawn.
---@class Sights: Script
---@field mark Entity
local Sights = {}
function Sights:start()
  self.mark = ui.add({ anchor = "center", text = "+", visible = false })
end
function Sights:update()
  local status = combat.status(self.entity.parent)
  self.mark:set("widget", { visible = status.is_aiming and not status.target, text_size = 56 - 26 * status.charge })
end
return Sights
