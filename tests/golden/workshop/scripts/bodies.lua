-- Walks a character among bodies and joints, and throws things at them.

local Bodies = {}

local KINDS = { "box", "sphere", "cylinder" }

function Bodies:start()
  self.thrown = 0
end

function Bodies:throw()
  self.thrown = self.thrown + 1
  local thing = world.spawn("Thrown", self.entity.position + vec3(0, 2.5, 0))
  thing.scale = vec3(0.4, 0.4, 0.4)
  thing:set("shape", { kind = KINDS[self.thrown % #KINDS + 1] })
  thing:set("collider", { shape = "convex", bounciness = 0.4 })
  thing:set("rigid_body", { mass = 150 })
  physics.set_velocity(thing, (vec3(0, 1, -4) - thing.position) * 2)
  physics.set_spin(thing, vec3(math.random(), math.random(), math.random()) * 9)
end

function Bodies:update()
  physics.walk(self.entity, input.move() * 3)
  if input.pressed("jump") and physics.is_grounded(self.entity) then
    physics.jump(self.entity, 6)
  end
  if input.pressed("attack") then
    self:throw()
  end
  self.joints = {}
  for index, body in ipairs(world.with("joint")) do
    self.joints[index] = physics.joint_position(body)
  end
  local hit = physics.raycast(vec3(0.1, 9, -4), vec3(0, -1, 0), 20)
  self.clearance = hit and hit.distance
end

return Bodies
