local function start()
  test.load_scene("assets/scenes/main.scene.json")
  test.step(3)
  return world.find("Hero")
end

local function names()
  local all = {}
  for _, held in ipairs(items.bag()) do
    all[held.cell] = held.item
  end
  return all
end

test("a pad moves a weapon to another cell of the bag, and takes it in hand", function()
  local hero = start()
  test.equal(names(), { "bow", "hammer", "sword" })
  for _, key in ipairs({ "pad_select", "pad_right", "pad_west", "pad_down", "pad_right", "pad_south", "pad_south" }) do
    test.tap_key(key)
  end
  test.equal(names(), { "bow", [3] = "sword", [8] = "hammer" })
  test.tap_key("pad_east")
  test.equal(combat.status(hero).weapon, "hammer")
  test.near(combat.status(hero).load, 12.5)
end)

test("the pedlar gives a quest, pays for its loot, and trades", function()
  local hero = start()
  local function talk(...)
    hero.position = world.find("Pedlar").position + vec3(0, 0, 1.2)
    test.step(5)
    test.tap("interact")
    for _, number in ipairs({ ... }) do
      test.tap_key(number)
      test.step(90)
    end
  end
  talk("2", "2")
  test.click("Close")
  test.equal({ quests.log()[1].objectives[2].marker, quests.log()[2].title }, { "Warlord", "A warm coat" })
  combat.strike(assert(world.find("Wolf")), { damage = 1000 })
  test.await("looted")
  talk("2", "1")
  test.click("Close")
  test.step()
  test.click("Salve")
  test.equal({ dialogue.item("coin"), dialogue.item("salve"), quests.log()[2].is_done }, { 24, 1, true })
end)
