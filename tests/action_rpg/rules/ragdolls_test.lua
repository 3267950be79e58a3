local rpg, saving = require("rpg.testing"), require("rules.saving")

local JOINTS = { "hips", "head", "left_hand", "right_hand", "left_foot", "right_foot", "left_lower_leg" }

local function places(entity)
  local all = {}
  for index, joint in ipairs(JOINTS) do
    all[index] = animator.joint(entity, joint)
  end
  return all
end

---Fails if any joint jumps in a tick.
local function step_smoothly(entity, ticks)
  for _ = 1, ticks do
    local before = places(entity)
    test.step(1)
    for index, place in ipairs(places(entity)) do
      assert(place:distance(before[index]) < 0.3, JOINTS[index] .. " jumped by " .. place:distance(before[index]))
    end
  end
end

test("the dead fall away from the blow, lie on the ground, come to rest and block no one", function()
  local hero = rpg.begin()
  for index, prefab in ipairs({ "guard", "archer", "boss" }) do
    local foe = rpg.dummy(prefab, vec3(10 * index, 0, 0))
    combat.strike(foe, { damage = 999, direction = vec3(1, 0, 0), point = foe.position + vec3(0, 1.3, 0) })
    step_smoothly(foe, 300)
    local lying = places(foe)
    for _, place in ipairs(lying) do
      assert(place.y > 0 and place.y < 0.8 and place:distance(lying[1]) < 1.5, place)
    end
    assert(lying[2].x > 10 * index + 0.8, lying[2])
    test.near(foe.position, lying[1]:flat(), 0.1)
    hero.position = foe.position - vec3(0, 0, 2)
    rpg.hold("move_forward", 2)
    assert(hero.position.z > foe.position.z + 1.5)
    test.near(places(foe)[2], lying[2], 0.01)
  end
end)

test("a body tumbles off a ledge, and its entity goes along", function()
  rpg.begin()
  rpg.wall(vec3(5, 1.5, 0), vec3(1, 3, 1))
  local guard = rpg.dummy("guard", vec3(5, 3, 0))
  guard:set("ragdoll", { limp = true })
  test.step(1)
  physics.apply_impulse(guard, vec3(300, 0, 0))
  wait(3)
  assert(animator.joint(guard, "hips").y < 0.5 and guard.position.y < 0.1 and guard.position.x > 6, guard.position)
  guard.position = vec3(30, 0, 0)
  test.step(2)
  test.near(animator.joint(guard, "hips"), guard.position, 0.5)
end)

for side, push in pairs({ ragdoll_rise = 1, ragdoll_rise_front = -1 }) do
  test("the living cannot act while limp, and blend into " .. side, function()
    rpg.begin()
    local guard = rpg.dummy("guard", vec3(5, 0, 0))
    guard:set("ragdoll", { limp = true })
    test.step(1)
    physics.apply_impulse(guard, vec3(0, 0, 200 * push), vec3(5, 1.4, 0))
    step_smoothly(guard, 150)
    assert(not combat.act(guard, "attack") and combat.strike(guard, { damage = 1 }) == "hit")
    guard:set("ragdoll", { limp = false })
    step_smoothly(guard, 5)
    test.equal(animator.state(guard), side)
    step_smoothly(guard, 90)
    assert(animator.joint(guard, "head").y > 1.3 and combat.act(guard, "attack"))
  end)
end

test("the revived get up", function()
  local hero = rpg.begin()
  combat.hurt(hero, 999)
  wait(2)
  assert(animator.joint(hero, "head").y < 0.7)
  wait(3)
  assert(animator.joint(hero, "head").y > 1.3 and not combat.status(hero).action)
end)

test("a blow bends the part that it hits, which springs back", function()
  rpg.begin()
  local struck, twin = rpg.dummy("guard", vec3(5, 0, 0)), rpg.dummy("guard", vec3(9, 0, 0))
  local function gap(joint)
    return animator.joint(struck, joint) - animator.joint(twin, joint) + vec3(4, 0, 0)
  end
  combat.strike(struck, { damage = 9, can_stagger = false, point = vec3(5, 1.3, -0.2), direction = vec3(0, 0, 1) })
  test.step(6)
  assert(gap("head").z > 0.05 and gap("left_foot"):length() < 0.005, gap("head"))
  wait(1)
  test.near(gap("head"), vec3(), 0.005)
end)

test("a falling body and one at rest hold across a save", function()
  rpg.begin()
  for index = 1, 2 do
    local guard = rpg.dummy("guard", vec3(5 * index, 0, 0))
    combat.strike(guard, { damage = 999, direction = vec3(0, 0, 1) })
    wait(index == 1 and 4 or 0.2)
  end
  -- A tumble is chaotic, and a save leaves out the solver's contacts.
  saving.holds(5, 0.03)
  wait(4)
  saving.holds(120, 0.05)
end)

test("a script poses a joint in the character's own axes, and a save holds that", function()
  rpg.begin()
  local guard = rpg.dummy("guard", vec3(5, 0, 0), 0)
  animator.set_joint(guard, "spine", { rotation = quat.axis_angle(vec3(1, 0, 0), math.pi / 2) })
  local bent = animator.joint(guard, "head")
  assert(bent.z > 0.35 and bent.y < 1.1, bent)
  saving.holds(5)
  guard = assert(world.find("Guard"))
  test.near(animator.joint(guard, "head"), bent, 0.02)
  animator.set_joint(guard, "spine", nil)
  assert(animator.joint(guard, "head").y > 1.35)
  test.fails(function()
    animator.set_joint(guard, "wing", {})
  end, "wing")
end)

test("a ball joint swings every way, and stops at its cone", function()
  local bob = rpg.wall(vec3(0, 5, 0), vec3(0.4, 0.4, 0.4))
  bob:set("rigid_body")
  bob:set("joint", { kind = "ball", anchor = vec3(0, 5, 0), limited = true, max = 30, min = 10 })
  for _, way in ipairs({ vec3(1, 0, 0), vec3(0, 0, 1), vec3(-0.7, 0, 0.7) }) do
    local widest = 0
    physics.set_velocity(bob, way * 6)
    for _ = 1, 120 do
      test.step(1)
      widest = math.max(widest, physics.joint_position(bob))
      test.near(bob.position:distance(vec3(0, 7, 0)), 2, 0.02)
    end
    test.near(widest, 30, 3)
  end
end)

test("a body at rest falls when its floor goes, and rides a slow lift", function()
  rpg.begin()
  local floor, lift = rpg.wall(vec3(10, 2, 0), vec3(8, 0.2, 8)), rpg.wall(vec3(20, 2, 0), vec3(8, 0.2, 8))
  lift:set("rigid_body", { kind = "kinematic" })
  local faller, rider = rpg.dummy("guard", vec3(10, 2.1, 0)), rpg.dummy("guard", vec3(20, 2.1, 0))
  combat.hurt(faller, 999)
  combat.hurt(rider, 999)
  wait(8)
  local before = animator.joint(rider, "hips")
  floor:despawn()
  for _ = 1, 600 do
    lift.position = lift.position + vec3(0.1, -0.1, 0) / 60
    test.step(1)
  end
  assert(animator.joint(faller, "hips").y < 0.5)
  test.near(animator.joint(rider, "hips"), before + vec3(1, -1, 0), 0.2)
end)

test("no impulse tears a body apart or drives it through the floor", function()
  rpg.begin()
  local guard = rpg.dummy("guard", vec3(5, 0, 0))
  guard:set("ragdoll", { limp = true })
  physics.apply_impulse(guard, vec3(0, -1e6, 1e6))
  wait(4)
  test.near(animator.joint(guard, "hips"), guard.position + vec3(0, 0.3, 0), 0.3)
end)

test("a body at rest stays where it is while something that moves lies on it", function()
  rpg.begin()
  local guard = rpg.dummy("guard", vec3(5, 0, 0))
  combat.hurt(guard, 999)
  wait(1)
  local plank = rpg.wall(animator.joint(guard, "hips") + vec3(0, 0.4, 0), vec3(2, 0.05, 2))
  plank:set("rigid_body", { mass = 1 })
  wait(1)
  local place = animator.joint(guard, "hips")
  for _ = 1, 20 do
    physics.apply_impulse(plank, vec3(0, -0.1, 0))
    test.step(25)
    test.near(animator.joint(guard, "hips"), place, 0.1)
  end
end)
