local function enter()
  test.load_scene("assets/scenes/yard.scene.json")
  test.step(10)
  return assert(world.find("Player"))
end

---@param offset Vec3
local function use(player, name, offset)
  local spot = assert(world.find(name)).world_position:flat()
  player.position, player.rotation = spot + offset, quat.facing(-offset)
  test.step(5)
  test.tap("interact")
end

test("the keys lock on to the dummy and strike it, and it mends", function()
  local player, dummy = enter(), assert(world.find("Dummy"))
  player.position = vec3(0, 0, 1.6)
  test.tap("lock_on")
  test.equal(combat.status(player).target, dummy)
  for _, key in ipairs({ "attack", "heavy_attack", "kick" }) do
    test.tap(key)
    test.equal(test.await("hit", player).action, key)
    wait(1)
  end
  assert(combat.status(dummy).health < 150)
  wait(3)
  test.equal(combat.status(dummy).health, 200)
end)

test("a stand swaps the weapon, and the pack goes on and off", function()
  local player = enter()
  use(player, "Axe stand", vec3(0, 0, 1))
  test.equal({ combat.status(player).weapon, combat.status(player).load }, { "axe", 4 })
  use(player, "Pack place", vec3(0, 0, -1))
  test.equal({ player:get("fighter").pack, combat.status(player).load }, { true, 22 })
  test.tap("interact")
  test.equal({ player:get("fighter").pack, player:find("Pack") }, { false, nil })
end)

test("the camp is safe, and has bread and water", function()
  local player = enter()
  use(player, "Bread", vec3(0, 0, 1))
  use(player, "Well", vec3(1.2, 0, 0))
  local status = combat.status(player)
  assert(status.is_safe and status.hunger > 99 and status.thirst > 89)
end)

test("the partner spars when asked, and stops when the player is down", function()
  local player, partner = enter(), assert(world.find("Partner"))
  wait(3)
  test.equal(combat.status(player).health, 100)
  use(player, "Partner", vec3(0, 0, 1.4))
  test.equal(test.await("died", player, 40).other, partner)
  test.await("revived", player)
  wait(3)
  test.equal({ combat.status(player).health, partner:get("interactable").enabled }, { 100, true })
end)

test("the HUD follows stamina", function()
  enter()
  test.tap("roll")
  test.near(assert(world.find("HUD")):script().bars[2]:get("widget").value, 0.9, 0.002)
end)

test("those who are down in a saved game get up after it is loaded", function()
  enter()
  for _, fighter in ipairs(world.with("fighter")) do
    combat.hurt(fighter, 1000)
  end
  game.save("down")
  game.load("down")
  wait(5)
  for _, fighter in ipairs(world.with("fighter")) do
    assert(combat.status(fighter).is_alive, fighter.name)
  end
end)
