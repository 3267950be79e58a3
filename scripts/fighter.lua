-- Gives the player's input to a `fighter`. The gate decides what comes of it.

---@class PlayerFighter: Script
---@field extra_actions string[]
local PlayerFighter = {
  properties = {
    extra_actions = { type = "strings", doc = "More input actions, each for the fighter's action of the same name." },
  },
}

---@param loaded boolean
function PlayerFighter:start(loaded)
  input.capture_cursor(true)
  local camera = world.camera()
  if camera and not loaded then
    camera:set("follow_camera", { target = self.entity })
  elseif loaded and not combat.status(self.entity).is_alive then
    self:on_died()
  end
end

function PlayerFighter:update()
  local fighter = self.entity
  combat.move(fighter, input.move())
  combat.hold(fighter, "sprint", input.down("run"))
  combat.hold(fighter, "guard", input.down("guard"))
  combat.hold(fighter, "wind_up", input.down("heavy_attack"))
  for _, action in ipairs({ "attack", "roll", "parry", table.unpack(self.extra_actions) }) do
    if input.pressed(action) then
      combat.act(fighter, action)
    end
  end
  if input.pressed("lock_on") and combat.status(fighter).target then
    combat.lock_off(fighter)
  elseif input.pressed("lock_on") then
    combat.lock_on(fighter)
  end
end

function PlayerFighter:on_died()
  wait(3)
  combat.revive(self.entity)
end

return PlayerFighter
