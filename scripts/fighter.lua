-- Gives the player's input to a `fighter`. The gate decides what comes of it.

local FLICK = 60 -- pixels in a tick

---@class PlayerFighter: Script
---@field can_climb boolean? Whether the project has a `climb` action.
---@field is_flicking boolean?
---@field extra_actions string[]
local PlayerFighter = {
  properties = {
    extra_actions = { type = "strings", doc = "More input actions, each for the fighter's action of the same name." },
  },
}

---@param loaded boolean
function PlayerFighter:start(loaded)
  input.capture_cursor(true)
  for _, action in ipairs(input.actions()) do
    self.can_climb = self.can_climb or action == "climb"
  end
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
  self:switch_target()
  if self.can_climb and input.pressed("climb") and not combat.climb(fighter) and combat.status(fighter).is_climbing then
    combat.cancel(fighter)
  end
end

-- A flick of the mouse or of the right stick moves a lock to the next foe on that side.
function PlayerFighter:switch_target()
  local sideways = input.mouse_motion() / FLICK + input.amount("look_right") - input.amount("look_left")
  if math.abs(sideways) > 0.6 and not self.is_flicking then
    local _, view = world.view()
    combat.switch_target(self.entity, view * vec3(sideways, 0, 0))
  end
  self.is_flicking = math.abs(sideways) > (self.is_flicking and 0.1 or 0.6)
end

function PlayerFighter:on_died()
  wait(3)
  combat.revive(self.entity)
end

return PlayerFighter
