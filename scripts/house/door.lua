-- A door on its hinge. It opens away from whoever uses it, and can turn back in mid-swing.

---@class Door: Script
---@field angle number
---@field seconds number
---@field key string
---@field closed Quat? Its rotation when it is shut.
---@field side integer 0 when it is shut or closing, and otherwise the way that it opens.
local Door = {
  properties = {
    angle = { default = 100, min = 1, max = 179, doc = "How far it opens, in degrees." },
    seconds = { default = 0.9, min = 0.05, max = 60, doc = "How long a full swing takes." },
    key = { default = "", doc = "An item without which it stays shut." },
  },
  saved = { "closed", side = 0 },
}

function Door:start()
  self.closed = self.closed or self.entity.rotation
  self:swing()
end

---A new tween takes over from the one before, wherever that has got to.
---@return Task
function Door:swing()
  local full = math.rad(self.angle)
  local goal = self.closed * quat.yaw(self.side * full)
  self.entity:set("interactable", { prompt = self.side == 0 and ui.text("Open") or ui.text("Close") })
  return tween.to(self.entity, { rotation = goal }, self.seconds * self.entity.rotation:angle_to(goal) / full)
end

---The side that takes the door away from someone or, if it is ajar, the side that it is on.
---@param user Entity
---@return integer
function Door:side_for(user)
  local ajar = (self.closed:inverse() * self.entity.rotation * vec3(0, 0, 1)).x
  local ahead = (self.entity.world_rotation:inverse() * (user.world_position - self.entity.world_position)).z
  return (math.abs(ajar) > 0.01 and ajar or ahead) > 0 and 1 or -1
end

---@param event InteractionEvent
function Door:on_interacted(event)
  if self.key ~= "" and dialogue.item(self.key) == 0 then
    self.entity:set("interactable", { prompt = "Locked" })
    return
  end
  self.side = self.side == 0 and self:side_for(event.by) or 0
  audio.play("assets/sounds/latch.ogg", { at = self.entity, pitch = 1.3, volume = 0.5 })
  if self:swing():wait() then
    self.entity:send(self.side == 0 and "closed" or "opened")
  end
end

function Door:on_closed()
  audio.play("assets/sounds/latch.ogg", { at = self.entity })
end

return Door
