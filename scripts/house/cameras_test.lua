local house = require("house.testing")

test("the tour travels through every viewpoint, smoothly and upright, and comes back", function()
  house.enter()
  house.approach("Guide")
  wait(1)
  local last = world.view()
  timer.every(0, function()
    local eye, turn = world.view()
    assert(eye:distance(last) < 0.5, "the view jumped")
    test.near((turn * vec3(1, 0, 0)).y, 0)
    assert((turn * vec3(0, 1, 0)).y > -0.001, "the view is upside down")
    last = eye
  end)
  test.tap("interact")
  local viewpoints = world.tagged("viewpoint")
  test.equal(#viewpoints, 4)
  for _, viewpoint in ipairs(viewpoints) do
    test.await("reached", viewpoint)
    test.near(world.view(), viewpoint.world_position, 0.01)
  end
  wait(4)
  test.near(world.view(), house.find("Camera").world_position)
end)

test("moving ends the tour", function()
  house.enter()
  house.use("Guide")
  wait(1)
  test.tap("move_back")
  wait(10)
  test.equal(world.camera(), house.find("Camera"))
end)

test("the train's camera keeps the train in the middle", function()
  house.enter()
  house.use("Spyglass")
  local camera, train = house.find("The train, tracked"), house.find("Train")
  test.await("reached", camera)
  local travelled = 0
  for _ = 1, 40 do
    local before = train.world_position
    wait(0.2)
    travelled = travelled + train.world_position:distance(before)
    local eye, turn = world.view()
    assert((turn * vec3(0, 0, -1)):dot((train.world_position - eye):normalized()) > 0.99)
  end
  assert(travelled > 9, travelled)
  test.tap("interact")
  test.equal(world.camera(), house.find("Camera"))
end)

test("the train's button stops it and starts it", function()
  house.enter()
  local train = house.find("Train")
  house.use("Train button")
  wait(1)
  local stop = train.position
  wait(1)
  test.near(train.position, stop)
  test.tap("interact")
  wait(1.5)
  assert(train.position:distance(stop) > 0.5)
end)
