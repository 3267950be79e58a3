local rpg, saving = require("rpg.testing"), require("rules.saving")

---A block whose near side is at z = 2.
local function block(height)
  return rpg.wall(vec3(0, height / 2, 5), vec3(6, height, 6))
end

local function tower(height)
  block(height)
  local ladder = world.spawn("Ladder", vec3(0, 0, 2))
  ladder.rotation = quat.yaw(math.pi)
  ladder:set("ladder", { height = height })
end

local function action(fighter)
  return combat.status(fighter).action
end

test("a ladder is climbed, rested on and descended, with no fall", function()
  local hero = rpg.begin()
  tower(9)
  rpg.hold("move_forward", 2)
  test.step(2)
  local height = hero.position.y
  wait(1)
  test.near(hero.position.y, height)
  assert(height > 2 and animator.state(hero) == "ladder_climb" and not combat.act(hero, "attack"))
  rpg.hold("move_forward", 4.5)
  wait(0.5)
  assert(math.abs(hero.position.y - 9) < 0.05 and hero.position.z > 2.4 and animator.state(hero) == "move")
  rpg.hold("move_back", 7)
  assert(hero.position.y < 0.05 and hero.position.z < 1.4 and not action(hero), hero.position)
  test.equal(rpg.health(hero), 120)
end)

test("a blow knocks a climber off", function()
  local hero = rpg.begin()
  tower(9)
  rpg.hold("move_forward", 2)
  combat.strike(hero, { damage = 1 })
  wait(1)
  assert(hero.position.y < 0.05 and not action(hero))
end)

test("ledges are taken up to the climber's reach, and not without room", function()
  local hero = rpg.begin()
  for height, expected in pairs({ [0.6] = "ledge_mantle", [1.7] = "ledge_mantle", [2.6] = "ledge_hang", [2.9] = "" }) do
    local wall = block(height)
    hero.position = vec3(0, 0, 1.3)
    wait(0.7)
    test.equal(combat.climb(hero) and action(hero) or "", expected)
    rpg.hold("move_forward", 1.5)
    test.near(hero.position.y, expected == "" and 0 or height, 0.05)
    wall:despawn()
  end
  block(1.2)
  rpg.wall(vec3(0, 3.5, 5.2), vec3(6, 2, 6))
  hero.position = vec3(0, 0, 1.3)
  wait(0.7)
  assert(not combat.climb(hero))
end)

test("one who hangs moves along the ledge as far as it goes, and lets go", function()
  local hero = rpg.begin()
  block(2.5)
  hero.position = vec3(0, 0, 1.3)
  test.step(2)
  test.tap("climb")
  rpg.hold("move_left", 5)
  test.near(hero.position, vec3(2.6, 0.7, 1.56), 0.1)
  test.tap("climb")
  wait(0.6)
  assert(hero.position.y < 0.05 and not action(hero))
end)

test("one who falls past a ledge and steers at it takes hold", function()
  local hero = rpg.begin()
  block(8)
  hero.position = vec3(0, 7.5, 1.5)
  rpg.hold("move_forward", 2)
  test.near(hero.position.y, 8, 0.05)
end)

test("a fall hurts by its depth, and a teleport does not", function()
  local hero = rpg.begin()
  for _, fall in ipairs({ { 3.5, 0 }, { 9, 60 }, { 15, 120 } }) do
    combat.revive(hero)
    hero.position = vec3(0, fall[1], 0)
    wait(2)
    test.near(120 - rpg.health(hero), fall[2], 4)
  end
  local guard = rpg.dummy("guard", vec3(5, 30, 0))
  guard.position = vec3(5, 0, 0)
  wait(1)
  test.equal(rpg.health(guard), 60)
end)

for name, build in pairs({ ladder_climb = function() tower(5) end, ledge_hang = function() block(2.4) end }) do
  test("a guard follows the hero by " .. name .. ", and goes on after a load", function()
    local hero = rpg.begin()
    build()
    world.spawn("Navmesh"):set("navmesh", { jump_up = 2.5 })
    hero.position = vec3(0, 5, 4)
    local guard = rpg.add("guard", vec3(1, 0, -3))
    guard:set("brain", { memory = 100 })
    wait(1)
    ai.alert(guard, hero)
    rpg.step_until(function()
      return action(guard) == name
    end)
    wait(0.1)
    saving.holds(20)
    test.await("hurt", world.find("Hero"))
  end)
end

test("a fall holds across a save", function()
  rpg.begin().position = vec3(0, 9, 0)
  wait(0.8)
  saving.holds(30)
end)
