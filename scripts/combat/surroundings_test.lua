local arena = require("combat.testing")

test("an attack in the air keeps the jump's arc", function()
  local function jump(attacks)
    local fighter = arena.fighter(vec3(attacks and 9 or 0, 0, 0))
    arena.walk(fighter, vec3(0, 0, 1), 30)
    physics.jump(fighter, 9)
    arena.walk(fighter, vec3(0, 0, 1), 3)
    if attacks then
      combat.act(fighter, "attack")
    end
    arena.walk(fighter, vec3(0, 0, 1), 30)
    return vec3(0, fighter.position.y, fighter.position.z)
  end
  test.near(jump(true), jump(false), 0.01)
end)

test("the dead block neither a walker nor a ray at head height, until they rise", function()
  local walker, fallen = arena.pair(2)
  local function blocks()
    return physics.raycast(vec3(-3, 1.5, 2), vec3(1, 0, 0), 6) ~= nil
  end
  combat.hurt(fallen, 1000)
  arena.walk(walker, vec3(0, 0, 1), 120)
  test.near(walker.position.x, 0, 0.01)
  assert(walker.position.z > 3.5 and not blocks())
  combat.revive(fallen)
  test.step(1)
  assert(blocks())
end)

for _, case in ipairs({
  { name = "a shut door on a hinge", size = vec3(2, 2.5, 0.1), has_joint = true, stops = true },
  { name = "a bar on a hinge", size = vec3(2, 0.3, 0.1), has_joint = true, stops = true },
  { name = "a loose slab", size = vec3(2, 2.5, 0.1), has_joint = false, stops = true },
  { name = "a pot in the air", size = vec3(0.3, 0.3, 0.1), has_joint = false, stops = false },
}) do
  local name, size, has_joint, stops = case.name, case.size, case.has_joint, case.stops
  test(name .. (stops and " stops a blow" or " does not stop a blow"), function()
    local attacker, target = arena.pair(1.5)
    local screen = world.spawn("Screen", vec3(0, math.max(1.1, size.y / 2 + 0.05), 1))
    screen:set("collider", { shape = "box", size = size })
    screen:set("rigid_body", { mass = 500, gravity_scale = 0 })
    if has_joint then
      screen:set("joint", { anchor = vec3(-1, 0, 0) })
    end
    combat.act(attacker, "attack")
    wait(1.2)
    test.equal(combat.status(target).health == 100, stops)
  end)
end
