local play = require("journey.testing")

local HARBOUR = "assets/scenes/harbour.scene.json"

---@param name string
---@param offset? Vec3
local function use(name, offset)
  local thing, player = assert(world.find(name), name), assert(world.find("Player"))
  offset = offset or vec3(0, 0, 1)
  player.position, player.rotation = thing.world_position:flat() + offset, quat.facing(-offset)
  test.step(5)
  test.tap("interact")
  test.step(3)
  return thing
end

---Presses the number of the choice that has a value in a field, or else that of the second.
local function pick(field, value)
  local wanted = 2
  for number, choice in ipairs(dialogue.turn().choices) do
    wanted = choice[field] == value and number or wanted
  end
  test.tap_key(tostring(wanted))
  test.step(3)
  return dialogue.turn()
end

local function leave()
  test.click("Leave")
  test.step(3)
  test.click("Close")
  test.step(3)
end

local function promise_and_search()
  test.load_scene(HARBOUR)
  use("Harbourmaster")
  pick("role", "explore")
  test.equal(pick("exchange", "promise").exchange, "promise")
  leave()
  use("Compass")
  test.equal({ dialogue.item("compass"), dialogue.quest("brother") }, { 1, 1 })
end

local function door_opens()
  local door = use("Boathouse door", vec3(0.3, 0, 1))
  wait(1)
  return door.rotation:angle_to(quat.identity()) > 1
end

local function ask_about_the_secret()
  for _ = 1, 4 do
    pick("topic", "secret")
  end
  leave()
end

test("a kept promise earns the secret, and its key opens the boathouse", function()
  promise_and_search()
  assert(not door_opens())
  use("Harbourmaster")
  assert(pick("exchange", "keep_promise").relationship.trust >= 50)
  ask_about_the_secret()
  assert(dialogue.has_told("harbourmaster", "debt") and door_opens())
  use("Smugglers' chart")
  test.equal(dialogue.item("chart"), 1)
end)

test("a broken promise keeps the boathouse shut", function()
  promise_and_search()
  use("Pedlar", vec3(0, 0, -1))
  play.answer("this compass")
  play.answer("It is yours")
  play.answer("Goodbye")
  play.hear_out()
  test.equal({ dialogue.item("compass"), dialogue.item("coin") }, { 0, 30 })
  use("Harbourmaster")
  assert(dialogue.turn().line:find("sold his compass"))
  ask_about_the_secret()
  assert(not dialogue.has_told("harbourmaster", "debt") and not door_opens())
end)

test("a typed joke ends the talk, and she remembers it after a change of scene", function()
  test.load_scene(HARBOUR)
  local speaker = use("Harbourmaster")
  test.tap_key("4")
  test.submit("haha I bet your brother is fish food")
  test.equal(test.await("talk_ended", speaker).cause, "taboo")
  game.change_scene(HARBOUR)
  test.step(3)
  use("Harbourmaster")
  assert(dialogue.turn().line:find("not forgotten"))
end)

test("the box works by gamepad, and the player stands still meanwhile", function()
  test.load_scene(HARBOUR)
  use("Harbourmaster")
  local player = assert(world.find("Player"))
  local place = player.position
  for _, key in ipairs({ "pad_down", "pad_south" }) do
    test.tap_key(key)
    test.step(3)
  end
  test.equal(dialogue.turn().heard, "inquire")
  for _ = 1, 2 do
    test.tap_key("pad_east")
    test.step(3)
  end
  test.equal({ dialogue.is_talking(), ui.menu(), game.is_paused() }, { false, nil, false })
  test.near(player.position, place, 0.01)
end)
