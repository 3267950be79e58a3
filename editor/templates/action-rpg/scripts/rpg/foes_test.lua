local rpg = require("rpg.testing")

---A hero who can take any number of blows.
---@return Entity
local function begin()
  local hero = rpg.begin()
  combat.set_modifier(hero, "damage_taken", "test", 0.01)
  return hero
end

test("the archer backs off, and hits from afar", function()
  local hero, archer = begin(), rpg.add("archer", vec3(0, 0, 3), math.pi)
  test.equal(test.await("hurt", hero).cause, "Arrow")
  wait(8)
  assert(archer.position:length() > 5.5, archer.position)
  test.await("hurt", hero, 0)
end)

test("each guard walks a path of its own", function()
  test.load_scene("assets/scenes/main.scene.json")
  local first, second = assert(world.find("Guard 1")), assert(world.find("Guard 2"))
  for _, leg in ipairs({ { first, vec3(5, 0, 4) }, { second, vec3(-4, 0, -8) }, { first, vec3(-5, 0, 4) } }) do
    rpg.step_until(function()
      return leg[1].position:distance(leg[2]) < 0.5
    end, 15)
  end
end)

test("a guard looks into a noise, grows sure of the hero, and calls the others", function()
  local hero, guard, other = begin(), rpg.add("guard", vec3(0, 0, 6)), rpg.add("guard", vec3(6, 0, 12))
  wait(1)
  test.equal(ai.suspicion(guard), 0)
  ai.noise(vec3(0, 0, 3), 6)
  test.await("noise_heard", guard)
  wait(0.3)
  assert(not ai.target(guard) and guard.position.z < 6)
  test.equal(test.await("target_found", guard, 2).target, hero)
  test.await("target_found", other, 0.1)
end)

test("three guards take turns, and the two who wait keep off", function()
  local hero, guards, hits = begin(), {}, {}
  for index = 1, 3 do
    guards[index] = rpg.add("guard", vec3(index * 1.5 - 3, 0, 6), math.pi)
  end
  hero:on("hurt", function(event)
    hits[event.other] = true
  end)
  local crowded = 0
  for _ = 1, 20 * 60 do
    local attacking, near = 0, 0
    for _, guard in ipairs(guards) do
      attacking = attacking + (combat.status(guard).is_attacking and 1 or 0)
      near = near + (guard.position:distance(hero.position) < 2.2 and 1 or 0)
    end
    assert(attacking <= 1)
    crowded = crowded + (near > 1 and 1 or 0)
    test.step(1)
  end
  assert(crowded < 120, crowded)
  assert(hits[guards[1]] and hits[guards[2]] and hits[guards[3]])
end)

test("the beast pounces and bites, and a sword reaches it", function()
  local hero, beast = begin(), rpg.add("beast", vec3(0, 0, 6), math.pi)
  test.equal(test.await("hurt", hero).cause, "pounce")
  test.equal(test.await("hurt", hero).cause, "bite")
  beast:remove("brain")
  wait(1.5)
  beast.position = hero.position + hero.rotation * vec3(0, 0, 1.6)
  test.tap("attack")
  test.await("hurt", beast, 1)
end)

test("the boss roars at half of his health, and then throws fire", function()
  local hero, boss = begin(), rpg.add("boss", vec3(0, 0, 6), math.pi)
  wait(12)
  test.await("hurt", hero, 0)
  test.fails(function()
    test.await("effect_started", hero, 0)
  end)
  combat.hurt(boss, 150)
  test.equal(test.await("phase_changed", boss).phase, 2)
  wait(0.2)
  test.equal({ combat.status(boss).action, (combat.strike(boss, { damage = 5 })) }, { "roar", "dodged" })
  test.equal(test.await("effect_started", hero).cause, "burning")
end)
