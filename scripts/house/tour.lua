-- Takes the view through every camera tagged `viewpoint`, and back.

local viewing = require("house.viewing")

---@class Tour: Script
---@field stay number
local Tour = {
  properties = { stay = { default = 1.5, min = 0, doc = "Seconds at each viewpoint." } },
}

function Tour:on_interacted()
  if viewing.is_active() then
    return viewing.stop()
  end
  viewing.start(function()
    for _, viewpoint in ipairs(world.tagged("viewpoint")) do
      viewing.visit(viewpoint)
      wait(self.stay)
    end
    viewing.stop()
  end)
end

return Tour
