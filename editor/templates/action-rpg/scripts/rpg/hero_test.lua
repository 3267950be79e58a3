local rpg = require("rpg.testing")

test("the flask heals three times, and a sip that is cut short is not lost", function()
  local hero = rpg.begin()
  combat.hurt(hero, 110)
  test.tap("drink")
  combat.stagger(hero)
  wait(1.5)
  test.equal(rpg.health(hero), 10)
  for sip = 1, 4 do
    test.tap("drink")
    wait(1.5)
    test.equal(rpg.health(hero), sip <= 3 and 60 or 10)
    combat.hurt(hero, sip <= 3 and 50 or 0)
  end
end)

test("the hammer has its own moves, which blows do not interrupt", function()
  local hero, guard = rpg.begin(), rpg.dummy("guard", vec3(0, 0, 2.4))
  rpg.wield(hero, "hammer")
  test.tap("attack")
  test.equal(combat.status(hero).action, "sweep")
  wait(0.4)
  combat.strike(hero, { damage = 10 })
  test.equal(test.await("hit", hero).action, "sweep")
  test.equal({ rpg.health(hero), rpg.health(guard) }, { 110, 32 })
end)

test("a charged slam leaps to a foe who is out of reach, and fells it", function()
  local hero, guard = rpg.begin(), rpg.dummy("guard", vec3(1, 0, 4))
  combat.hurt(guard, 10)
  rpg.wield(hero, "hammer")
  rpg.hold("heavy_attack", 1.2)
  test.await("charged", hero)
  test.await("died", guard)
  test.near(hero.position:distance(vec3(1, 0, 4)), 1.4, 0.1)
end)

test("the bow shoots at the middle of the picture, and harder when it is drawn longer", function()
  local hero = rpg.begin()
  rpg.wield(hero, "bow")
  local lost = {}
  for shot, seconds in ipairs({ 0.4, 1 }) do
    test.press("heavy_attack")
    wait(0.3)
    local eye, view = world.view()
    local boss = rpg.dummy("boss", (eye + view * vec3(0, 0, -14)):flat())
    wait(seconds - 0.3)
    test.release("heavy_attack")
    lost[shot] = test.await("hurt", boss, 2).amount
    boss:despawn()
    wait(1)
  end
  assert(lost[1] > 8 and lost[1] < 16, lost[1])
  test.near(lost[2], 20)
end)

test("the fire spell follows its target, and sets all who are near alight", function()
  local hero = rpg.begin()
  local target, neighbour = rpg.dummy("guard", vec3(0, 0, 9)), rpg.dummy("guard", vec3(3, 0, 10))
  test.tap("lock_on")
  test.tap("cast")
  test.await("shot", hero)
  target.position = vec3(2, 0, 9)
  test.await("effect_started", target, 2)
  test.await("effect_started", neighbour, 1)
  assert(combat.status(neighbour).effects.burning and not combat.status(hero).effects.burning)
end)

test("an attack from behind is a backstab, and one from the front is not", function()
  local hero, guard = rpg.begin(), rpg.dummy("guard", vec3(0, 0, 1.5))
  test.tap("attack")
  test.equal(test.await("hit", hero).action, "attack")
  wait(1)
  guard.position, guard.rotation = hero.position + vec3(0.4, 0, 1.4), quat.yaw(0.6)
  test.tap("attack")
  test.equal(test.await("died", guard).cause, "backstab")
end)

test("the shield's bash breaks a guard", function()
  rpg.begin()
  local guard = rpg.dummy("guard", vec3(0, 0, 1.4))
  combat.hold(guard, "guard", true)
  wait(0.3)
  combat.spend(guard, 70, "test")
  test.tap("bash")
  test.equal(test.await("guard_broken", guard, 1).action, "bash")
end)

test("crates break under a hammer, an arrow and fire, and are not locked on to", function()
  local hero = rpg.begin()
  for _, way in ipairs({ { "hammer", "heavy_attack", 1.6 }, { "bow", "attack", 5 }, { "bow", "cast", 5 } }) do
    local crate = rpg.add("crate", hero.position + vec3(0, 0.9, way[3]))
    crate.scale = vec3(1.8, 1.8, 1)
    rpg.wield(hero, way[1])
    test.tap("lock_on")
    test.equal(combat.status(hero).target, nil)
    rpg.step_until(function()
      rpg.hold(way[2], 0.2)
      wait(1.5)
      return not crate:is_alive()
    end, 0.1)
  end
end)

test("the hero climbs the level's ladder and its ledges", function()
  test.load_scene("assets/scenes/main.scene.json")
  local hero = assert(world.find("Hero"))
  for _, foe in ipairs(world.with("brain")) do
    foe:despawn()
  end
  for _, way in ipairs({ { vec3(-12, 0, -0.5), 3 }, { vec3(8, 0, 18.2), 1.2 }, { vec3(13, 0, 19.7), 2.5 } }) do
    hero.position = way[1]
    test.press("move_forward")
    wait(0.2)
    if way[2] < 3 then
      test.tap("climb")
    end
    rpg.step_until(function()
      return hero.position.y > way[2] - 0.1 and not combat.status(hero).is_climbing
    end, 3)
    test.release("move_forward")
    wait(0.6)
    test.near(hero.position.y, way[2], 0.05)
  end
end)
