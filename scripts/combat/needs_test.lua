local arena = require("combat.testing")

local function needy(hunger, thirst, settings)
  local fighter = arena.fighter(vec3(#world.with("fighter") * 5, 0, 0), settings)
  fighter:set("needs", { hunger = hunger, thirst = thirst })
  return fighter
end

local function shelter()
  local zone = world.spawn("Shelter")
  zone:set("safe_zone", { size = vec3(500, 5, 500) })
  return zone
end

local function change_in_a_second(fighter, stat, direction)
  arena.walk(fighter, direction or vec3(), 20)
  local before = combat.status(fighter)[stat]
  arena.walk(fighter, direction or vec3(), 60)
  return combat.status(fighter)[stat] - before
end

test("at 25 or less each need makes recovery 2.1 times as long, in a safe zone too", function()
  shelter()
  local cases = {
    { 25.001, 25.001, 20 }, { 25, 100, 20 / 2.1 }, { 100, 25, 20 / 2.1 }, { 25, 25, 20 / 4.41 }, { 0, 0, 20 / 4.41 },
    { 25, 25, 2.18, pack = true },
  }
  for _, case in ipairs(cases) do
    local fighter = needy(case[1], case[2], { pack = case.pack })
    combat.spend(fighter, 90, "test")
    test.near(change_in_a_second(fighter, "stamina", case.pack and vec3(0, 0, 1)), case[3], 0.005)
  end
end)

test("at 10 or less hunger cuts capacity to 0.7, and thirst cuts speed to 0.8", function()
  shelter()
  for _, case in ipairs({ { 10.001, 10.001, 1, 1 }, { 10, 100, 0.7, 1 }, { 100, 10, 1, 0.8 } }) do
    local fighter = needy(case[1], case[2])
    arena.walk(fighter, vec3(0, 0, 1), 30)
    test.near(combat.status(fighter).capacity, 20 * case[3], 1e-9)
    test.near(physics.velocity(fighter).z, 2.2 * case[4], 0.01)
  end
end)

test("at 0 each need takes 2 health a second, past guard and armour, until death", function()
  for _, case in ipairs({ { 1, 1, 0 }, { 0, 50, -2 }, { 50, 0, -2 }, { 0, 0, -4 } }) do
    local fighter = needy(case[1], case[2], { armour = 1 })
    combat.hold(fighter, "guard", true)
    test.near(change_in_a_second(fighter, "health"), case[3], 1e-6)
  end
  test.equal(test.await("died", needy(0, 100, { max_health = 1 })).cause, "hunger")
end)

test("needs change neither costs nor the delay", function()
  local fighter = needy(0, 0)
  local started, ended = arena.listen(fighter, "recovery_started"), arena.listen(fighter, "action_ended")
  combat.act(fighter, "roll")
  test.equal(combat.status(fighter).stamina, 90)
  test.step(70)
  test.equal(started[1].tick - ended[1].tick, 18)
end)

test("sprinting and overload each add their own drain, and they sum", function()
  local cases = { { false, 0, 0.05, 0.08 }, { true, 0, 0.15, 0.28 }, { false, 30, 0.1, 0.16 }, { true, 30, 0.2, 0.36 } }
  for _, case in ipairs(cases) do
    local fighter = needy(100, 100, { load = case[2] })
    combat.hold(fighter, "sprint", case[1])
    test.near(change_in_a_second(fighter, "hunger", vec3(0, 0, 1)), -case[3], 1e-6)
    test.near(change_in_a_second(fighter, "thirst", vec3(0, 0, 1)), -case[4], 1e-6)
  end
end)

test("food and water lift the penalties at once", function()
  local fighter = needy(0, 0)
  combat.feed(fighter, 30, 500)
  local status = combat.status(fighter)
  test.equal({ status.hunger, status.thirst }, { 30, 100 })
  test.equal({ status.recovery, status.speed_factor, status.capacity }, { 20, 1, 20 })
  test.equal(test.await("need_changed", fighter).cause, "hunger")
end)

test("a safe zone stops drain and damage, until it is left", function()
  local zone, fighter = shelter(), needy(0, 50)
  test.equal({ change_in_a_second(fighter, "health"), change_in_a_second(fighter, "thirst") }, { 0, 0 })
  zone.position = vec3(0, 10, 0)
  assert(change_in_a_second(fighter, "health") < 0 and change_in_a_second(fighter, "thirst") < 0)
end)

test("modifiers are named, and multiply", function()
  local fighter = needy(100, 100)
  for _, stat in ipairs({ "cost", "recovery", "speed", "capacity", "thirst", "damage_taken" }) do
    combat.set_modifier(fighter, stat, "ring", 9)
    combat.set_modifier(fighter, stat, "ring", 0.5)
    combat.set_modifier(fighter, stat, "curse", 3)
  end
  local status = combat.status(fighter)
  test.equal({ status.recovery, status.speed_factor, status.capacity, combat.hurt(fighter, 10) }, { 30, 1.5, 30, 15 })
  test.near(change_in_a_second(fighter, "thirst"), -0.12, 1e-6)
  combat.set_modifier(fighter, "cost", "curse", nil)
  combat.act(fighter, "roll")
  test.equal(combat.status(fighter).stamina, 95)
end)

test("a saved game keeps health, stamina, needs, modifiers, actions and death", function()
  local fighter, fallen = needy(40, 30), needy(100, 100)
  fighter.name, fallen.name = "Living", "Fallen"
  combat.set_modifier(fighter, "speed", "boots", 2)
  combat.hurt(fighter, 35)
  combat.hurt(fallen, 100)
  combat.act(fighter, "attack")
  test.step(5)
  game.save("slot")
  game.load("slot")
  test.step(2)
  fighter, fallen = assert(world.find("Living")), assert(world.find("Fallen"))
  local status = combat.status(fighter)
  test.near(status.stamina, 90, 1)
  test.near(status.hunger, 40, 0.1)
  test.equal({ status.health, status.speed_factor, animator.state(fighter) }, { 65, 2, "attack" })
  test.equal({ animator.state(fallen), combat.act(fallen, "roll") }, { "death", false, "dead" })
end)
