-- Rocks when it is hit, and mends when it is left alone.

local MENDING_TIME = 3

---@class Dummy: Script
---@field mending Task?
local Dummy = {}

function Dummy:mend_soon()
  if self.mending then
    self.mending:cancel()
  end
  self.mending = timer.after(MENDING_TIME, function()
    combat.revive(self.entity)
  end)
end

---@param loaded boolean
function Dummy:start(loaded)
  if loaded then
    self:mend_soon()
  end
end

---@param event CombatEvent
function Dummy:on_hurt(event)
  local body = assert(self.entity:find("Body"))
  local push = event.other and (self.entity.world_position - event.other.world_position):flat() or vec3()
  if push:length() > 0 then
    body.world_rotation = quat.axis_angle(vec3(0, 1, 0):cross(push), 0.3)
    tween.to(body, { rotation = quat.identity() }, 0.5)
  end
  self:mend_soon()
end

return Dummy
