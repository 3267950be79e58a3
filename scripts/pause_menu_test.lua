local house = require("house.testing")

test("the menu stops the world, and works by gamepad", function()
  house.enter()
  local train = house.find("Train")
  test.tap_key("pad_start")
  local stop = train.position
  -- Load is skipped, since there is nothing to load.
  for _, key in ipairs({ "pad_down", "pad_down", "pad_left", "pad_left" }) do
    test.tap_key(key)
  end
  test.near(audio.volume("master"), 0.9)
  test.equal(train.position, stop)
  test.tap_key("pad_east")
  test.equal({ game.is_paused(), ui.menu() }, { false })
end)

test("the key that closes the menu does nothing else", function()
  house.enter()
  for _, key in ipairs({ "escape", "space" }) do
    test.tap_key("escape")
    test.press_key(key)
    test.step(10)
    test.release_key(key)
    test.step()
    assert(not game.is_paused() and physics.is_grounded(house.find("Player")), key)
  end
end)

test("a game saved in mid-swing goes on from there", function()
  house.enter()
  house.use("Porch button")
  local door = house.use("Front door")
  wait(0.4)
  test.tap("pause")
  test.click("Save")
  test.await("saved")
  local ajar = door.rotation
  house.enter()
  test.tap("pause")
  test.click("Load")
  door = house.find("Front door")
  test.near(door.rotation, ajar, 0.1)
  wait(1)
  test.near(math.deg(door.rotation:angle_to(door:script().closed)), 100, 0.01)
  test.equal(house.find("Porch lamp"):get("point_light").intensity, 0)
end)

test("the menu leads to the courtyard and back", function()
  house.enter()
  test.tap("pause")
  test.click("Go to the courtyard")
  assert(world.find("Crate") and not world.find("Train"))
  test.tap("pause")
  test.click("Go to the house")
  test.equal(game.scene(), "assets/scenes/house.scene.json")
end)
