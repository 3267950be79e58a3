local rpg, saving = require("rpg.testing"), require("rules.saving")

test("a wall muffles a noise, and a team pays its own no heed", function()
  rpg.begin().position = vec3(0, 0, -50)
  rpg.wall(vec3(3, 2, 0), vec3(0.2, 4, 8))
  local open, sheltered = rpg.add("guard", vec3(-6, 0, 0)), rpg.add("guard", vec3(6, 0, 0))
  test.step(2)
  ai.noise(vec3(), 20, open)
  test.equal(ai.suspicion(sheltered), 0)
  ai.noise(vec3(), 8)
  test.equal({ select(2, ai.suspicion(open)), (ai.suspicion(sheltered)) }, { vec3(), 0 })
  saving.holds(60, 0.1)
  wait(9)
  test.equal({ ai.suspicion(assert(world.find("Guard"))) }, { 0 })
end)

test("sprinting is heard from behind, and walking is not", function()
  rpg.begin()
  local guard = rpg.add("guard", vec3(0, 0, 9))
  rpg.hold("move_forward", 1.5)
  test.equal(ai.suspicion(guard), 0)
  test.press("run")
  rpg.hold("move_forward", 0.5)
  test.await("noise_heard", guard, 0)
end)

test("suspicion builds faster from near, and fades out of sight", function()
  local hero, ticks = rpg.begin(), {}
  for index, distance in ipairs({ 3, 9 }) do
    local guard = rpg.add("guard", vec3(0, 0, distance), math.pi)
    guard:set("brain", { file = "" })
    ticks[index] = world.time()
    test.await("target_found", guard)
    ticks[index] = world.time() - ticks[index]
    guard:despawn()
  end
  test.near(ticks[1], 1.2 / 1.2, 0.15)
  test.near(ticks[2], 1.2 / 0.6, 0.15)
  local guard = rpg.add("guard", vec3(0, 0, 5), math.pi)
  guard:set("brain", { file = "" })
  wait(0.6)
  hero.position = vec3(0, 0, -50)
  wait(6)
  test.equal({ ai.target(guard), (ai.suspicion(guard)) }, { nil, 0 })
end)

test("a path below its guard stays where it was, and a save keeps the way along it", function()
  rpg.begin().position = vec3(0, 0, -50)
  local guard, path = rpg.add("guard", vec3(10, 0, 0), math.pi / 2), world.spawn("Path")
  path.parent = guard
  for _, place in ipairs({ vec3(0, 0, 3), vec3(3, 0, 3), vec3(0, 0, 0) }) do
    world.spawn("Post", place).parent = path
  end
  guard:set("brain", { path = path })
  rpg.step_until(function()
    return guard.position:distance(vec3(13, 0, -2)) < 0.3
  end)
  saving.holds(200, 0.1)
  guard = assert(world.find("Guard"))
  rpg.step_until(function()
    return guard.position:distance(vec3(10, 0, 0)) < 0.45
  end)
end)

test("a phase outlasts healing and a save, and one blow can pass two", function()
  rpg.begin()
  local boss = rpg.dummy("boss", vec3(0, 0, 9))
  boss:set("phases", { third = 0.2 })
  combat.hurt(boss, 280)
  test.equal({ test.await("phase_changed").phase, test.await("phase_changed").phase }, { 2, 3 })
  combat.heal(boss, 300)
  saving.holds(30)
  test.equal(world.find("Warlord"):get("phases").current, 3)
end)
