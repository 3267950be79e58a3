-- Shows the view of one camera, until it is used again or the player moves.

local viewing = require("house.viewing")

---@class Watch: Script
---@field camera Entity
local Watch = {
  properties = { camera = { type = "entity", doc = "What to look through." } },
}

function Watch:on_interacted()
  if viewing.is_active() then
    return viewing.stop()
  end
  viewing.start(function()
    viewing.visit(self.camera)
  end)
end

return Watch
