local arena = require("combat.testing")

local function tired(settings)
  local fighter = arena.fighter(nil, settings)
  combat.spend(fighter, 60, "test")
  test.step(20)
  return fighter
end

local function gain_in_a_second(fighter, direction)
  arena.walk(fighter, direction, 15)
  local before = combat.status(fighter).stamina
  arena.walk(fighter, direction, 60)
  return combat.status(fighter).stamina - before
end

test("recovery is 20 a second bare, and with a pack 16 standing and 9.6 walking", function()
  for _, case in ipairs({ { false, 0, 20 }, { false, 1, 20 }, { true, 0, 16 }, { true, 1, 9.6 } }) do
    local fighter = tired({ pack = case[1] })
    test.near(gain_in_a_second(fighter, vec3(0, 0, case[2])), case[3], 1e-6)
    fighter:despawn()
  end
end)

test("an attack chain stops recovery, and its end restarts 0.3 s from zero", function()
  local fighter = tired()
  local ended, started = arena.listen(fighter, "action_ended"), arena.listen(fighter, "recovery_started")
  local before = combat.status(fighter).stamina
  combat.act(fighter, "attack")
  arena.await_window(fighter, "cancel")
  combat.act(fighter, "attack")
  arena.settle(fighter)
  test.near(combat.status(fighter).stamina, before - 20, 1e-9)
  test.step(30)
  test.equal({ #ended, #started, started[1].tick - ended[2].tick }, { 2, 1, 18 })
  assert(combat.status(fighter).stamina > before - 20)
end)

test("a roll stops recovery, and the delay counts from the start of its exit, not the end", function()
  local fighter = tired()
  animator.set_graph(fighter, {
    start = "move",
    states = { move = { clip = "Ready" }, roll = { clip = "Roll", looping = false } },
    transitions = { { from = "roll", to = "move", exit_time = 0.8, fade = 1 } },
  })
  local before = combat.status(fighter).stamina
  combat.act(fighter, "roll")
  test.step(1)
  local left, started = arena.listen(fighter, "state_left"), arena.listen(fighter, "recovery_started")
  test.step(40)
  test.near(combat.status(fighter).stamina, before - 10, 1e-9)
  test.step(30)
  test.equal(started[1].tick - left[1].tick, 18)
end)

test("an action in the delay starts it again from zero", function()
  local fighter = tired()
  local started = arena.listen(fighter, "recovery_started")
  combat.spend(fighter, 1, "first")
  test.step(15)
  combat.spend(fighter, 1, "second")
  local spent = arena.tick()
  test.step(40)
  test.equal(arena.each(started, "tick"), { spent + 18 })
end)

test("being hit, cancelling or changing weapon never leaves recovery off", function()
  local fighter, foe = arena.pair(1.5, { max_health = 1000 })
  local interruptions = {
    hit = function()
      combat.define_action("shove", { state = "kick", joint = "right_foot", speed = 3 })
      combat.act(foe, "shove")
      test.step(12)
      combat.act(fighter, "attack")
    end,
    cancelled = function()
      combat.act(fighter, "attack")
      test.step(5)
      combat.cancel(fighter)
    end,
    ["weapon changed"] = function()
      combat.act(fighter, "attack")
      test.step(5)
      arena.weapon(fighter):set("weapon", { kind = "dagger" })
    end,
  }
  for cause, interrupt in pairs(interruptions) do
    fighter.position, foe.position = vec3(), vec3(0, 0, 1.3)
    local ended = arena.listen(fighter, "action_ended")
    interrupt()
    test.step(120)
    test.equal({ ended[1].cause, combat.status(fighter).stamina, animator.state(fighter) }, { cause, 100, "move" })
  end
end)

test("a parry cancels guard and sprint, and recovery waits for its end", function()
  local fighter = tired()
  combat.hold(fighter, "guard", true)
  test.step(10)
  assert(combat.status(fighter).is_guarding and combat.act(fighter, "parry"))
  assert(not combat.status(fighter).is_guarding)
  test.step(1)
  local ended, started = arena.listen(fighter, "action_ended"), arena.listen(fighter, "recovery_started")
  test.step(90)
  test.equal({ #ended, started[1].tick - ended[1].tick, combat.status(fighter).is_guarding }, { 1, 18, false })

  combat.hold(fighter, "sprint", true)
  arena.walk(fighter, vec3(1, 0, 0), 10)
  assert(combat.status(fighter).is_sprinting and combat.act(fighter, "parry"))
  arena.walk(fighter, vec3(1, 0, 0), 60)
  assert(not combat.status(fighter).is_sprinting)
end)

test("a parry is cleaned up within 1.5 s with no clip, no state, no animator or no end", function()
  local setups = {
    { start = "move", states = { move = {}, parry = {} } },
    { start = "move", states = { move = {} } },
    { start = "move", states = { move = {}, parry = { clip = "Parry", speed = 0.001 } } },
    false,
  }
  for _, graph in ipairs(setups) do
    local fighter = tired()
    if graph then
      animator.set_graph(fighter, graph)
    else
      assert(fighter:find("Hand")):despawn()
      fighter:remove("animator")
    end
    assert(combat.act(fighter, "parry"))
    test.step(90)
    test.equal({ combat.status(fighter).action, combat.status(fighter).is_parrying }, { nil, false })
    test.step(19)
    assert(combat.status(fighter).recovery > 0 and (not graph or animator.state(fighter) == "move"))
    fighter:despawn()
  end
end)

test("sprinting drains and stops recovery, and its end restarts the delay", function()
  local fighter = tired()
  combat.hold(fighter, "sprint", true)
  test.near(gain_in_a_second(fighter, vec3(0, 0, 1)), -12, 1e-6)
  test.near(physics.velocity(fighter).z, 4.5, 0.01)
  local started, ended = arena.listen(fighter, "recovery_started"), arena.tick()
  combat.hold(fighter, "sprint", false)
  test.step(40)
  test.equal(arena.each(started, "tick"), { ended + 18 })
end)

test("a sprint that ends in an action leaves the delay to that action", function()
  local fighter = tired()
  combat.hold(fighter, "sprint", true)
  arena.walk(fighter, vec3(0, 0, 1), 20)
  local started, ended = arena.listen(fighter, "recovery_started"), arena.listen(fighter, "action_ended")
  combat.act(fighter, "attack")
  combat.hold(fighter, "sprint", false)
  test.step(90)
  test.equal(arena.each(ended, "action"), { "sprint", "sprint_attack" })
  test.equal(arena.each(started, "tick"), { ended[2].tick + 18 })
end)

test("a sprint ends at 0, and must be let go before the next", function()
  local fighter = tired()
  combat.hold(fighter, "sprint", true)
  arena.walk(fighter, vec3(0, 0, 1), 300)
  assert(not combat.status(fighter).is_sprinting and combat.status(fighter).stamina > 10)
end)
