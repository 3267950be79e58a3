---@class Flask: Script
---@field sips integer
local Flask = { saved = { sips = 3 } }
function Flask:start()
  self.entity.parent:on("marker", function(event)
    if event.name ~= "drink" then return end
    self.sips = self.sips - 1
    combat.heal(event.entity, 50)
  end)
end
function Flask:update()
  if input.pressed("drink") and self.sips > 0 then combat.act(self.entity.parent, "drink") end
end
return Flask
