local house = require("house.testing")

local function degrees_open(door)
  return math.deg(door.rotation:angle_to(door:script().closed))
end

test("a door opens, and closes again", function()
  house.enter()
  local door = house.use("Front door")
  test.await("opened", door)
  test.near(degrees_open(door), 100, 0.01)
  test.equal(door:get("interactable").prompt, "Close")
  test.tap("interact")
  test.await("closed", door)
  test.near(degrees_open(door), 0, 0.01)
end)

test("a door turns back in mid-swing, with no jump", function()
  house.enter()
  local door = house.use("Front door")
  wait(0.4)
  test.press("interact")
  test.step()
  local before = degrees_open(door)
  assert(before > 20 and before < 80, before)
  for _ = 1, 40 do
    test.step()
    local now = degrees_open(door)
    assert(now <= before and before - now < 4, now)
    before = now
  end
  test.await("closed", door, 0)
end)

test("a door opens away from whoever uses it", function()
  for _, distance in ipairs({ 0.9, -0.9 }) do
    house.enter()
    local door = house.approach("Inner door", distance)
    local front = door.world_rotation * vec3(0, 0, 1)
    test.tap("interact")
    test.await("opened", door)
    assert((door.world_rotation * vec3(1, 0, 0)):dot(front) * distance < -0.8)
  end
end)

test("a shut door stops the player, and an open one lets them in", function()
  house.enter()
  local player = house.find("Player")
  test.press("move_forward")
  wait(5)
  assert(player.position.z > 0, "walked through the shut door")
  test.tap("interact")
  wait(3)
  assert(player.position.z < -1.5, "is still outside")
end)
