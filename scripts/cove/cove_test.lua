local function enter(name)
  test.load_scene("assets/scenes/cove.scene.json")
  test.step(5)
  return assert(world.find("Player")), assert(world.find(name))
end

test("the lookout goes its rounds, and breaks off to fight", function()
  local player, lookout = enter("Lookout")
  wait(22)
  assert(ai.get(lookout, "rounds") >= 3 and ai.running(lookout)[2] == "Patrol")
  player.position = vec3(0, 0, 1)
  ai.alert(lookout, player)
  test.equal(test.await("hurt", player, 15).other, lookout)
  test.equal(ai.running(lookout)[2], "Fight")
end)

test("the captain's policy leaves the player alone until it sees them, and then fights", function()
  local player, captain = enter("Captain")
  local place = captain.position
  wait(2)
  test.near(captain.position, place, 0.05)
  player.position = vec3(0, 0, -13)
  test.equal(test.await("hurt", player, 20).other, captain)
end)
