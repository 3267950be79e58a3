-- Plays from the title to each ending by keys and clicks alone.

local play = require("journey.testing")

local function begin()
  test.load_scene("assets/scenes/title.scene.json")
  test.click("New game")
  play.arrive("house")
end

local function leave_home()
  play.use("Front door")
  wait(1)
  play.walk({ -3, -2.4 }, { -0.5, -2.6 })
  play.use("Inner door")
  wait(1)
  play.walk({ 2.8, -2.2 }, { 2.6, -1.2 })
  play.use("Playroom button")
  play.use("Letter")
  play.read("Letter")
  play.walk({ 2.6, -2.5 }, { -3, -2.6 }, { -3, 11 })
  play.use("Garden gate")
  play.arrive("harbour")
end

local function promise_and_find_the_compass()
  play.use("Harbourmaster")
  play.say("role", "explore")
  play.say("exchange", "promise")
  play.take_leave()
  play.walk({ 11, 0 }, { 11, -13 })
  play.use("Compass")
  play.walk({ 11, 0 })
end

local function leave_the_harbour()
  play.walk({ 13, 2 })
  play.use("East gate")
  play.arrive("yard")
end

local function learn(move)
  play.read("Sergeant")
  play.keep_on("lesson " .. dialogue.quest("training"), play.menu, move)
  for _, action in ipairs({ "attack", "parry", "roll", "lock_on" }) do
    test.release(action)
  end
end

local function train()
  local sergeant = play.find("Sergeant")
  play.use("Sergeant")
  learn(function()
    if not combat.status(play.find("Player")).target then
      play.walk({ 0.5, 1.5 })
    end
    play.duel(play.find("Dummy"))
  end)
  learn(function()
    if not combat.status(play.find("Player")).target then
      play.walk({ sergeant.position.x, sergeant.position.z + 2.5 })
      test.tap("lock_on")
    end
    test.press("guard")
  end)
  learn(function()
    if play.time_to_blow(sergeant) then
      wait(0.15)
      test.tap("roll")
      wait(0.5)
    end
  end)
  learn(function()
    play.duel(sergeant)
  end)
  play.read("Sergeant")
  play.walk({ 2, -6 }, { 0, -7 })
  play.use("North gate")
  play.arrive("headland")
end

local function light_the_lamp()
  for _ = 1, 3 do
    play.use("Oil store")
  end
  play.walk({ 0, -6 }, { -8, -24 }, { -3, -40 })
  play.use("Well")
  play.use("Well")
  play.use("Apple tree")
  play.use("Apple tree")
  play.walk({ 10, -54 }, { 8, -72 }, { 0, -86 })
  play.use("Lighthouse")
  play.read("The lamp is lit")
end

local function free_tomas()
  play.walk({ 0, -13 }, { -3, -18 })
  assert(not combat.status(play.find("Captain")).is_alive)
  play.use("Cage door")
  play.read("Tomas")
  play.arrive("ending")
end

local function storm_the_beach()
  play.use("Gully")
  wait(1)
  test.equal(game.scene(), "assets/scenes/headland.scene.json")
  play.use("Cliff path")
  play.arrive("cove")
  play.walk({ 1.5, 7 }, { 5, 1 }, { 5, -8 })
  assert(not combat.status(play.find("Doorman")).is_alive)
  free_tomas()
end

---Returns the ending's title, and all that was said.
local function hear_the_ending()
  local said = ""
  play.keep_on("the ending", play.menu)
  while play.menu() == "Tomas" or play.menu() == "Harbourmaster" do
    said = said .. assert(ui.menu()):children()[1]:get("widget").text
    test.click("Go on")
  end
  local title = play.menu()
  test.click("Back to the title")
  play.arrive("title")
  test.equal({ dialogue.quest("lamp"), dialogue.relationship("harbourmaster").trust }, { 0, 20 })
  return title, said
end

test("a kept promise opens the gully, and ends in friendship", function()
  begin()
  leave_home()
  promise_and_find_the_compass()
  play.walk({ 0, 0 })
  play.use("Harbourmaster")
  play.say("exchange", "keep_promise")
  for _ = 1, 4 do
    play.say("topic", "secret")
  end
  play.take_leave()
  play.walk({ -6, 3.5 }, { -11, 3.5 })
  play.use("Boathouse door")
  wait(1)
  play.walk({ -11, 0 })
  play.use("Smugglers' chart")
  play.walk({ -11, 0 }, { -11, 3.5 })
  leave_the_harbour()
  train()
  light_the_lamp()
  play.use("Gully")
  play.arrive("cove")
  play.walk({ -19, 0 }, { -19, -10 }, { -8, -10 })
  assert(combat.status(play.find("Doorman")).is_alive)
  free_tomas()
  test.equal(hear_the_ending(), "A light in the harbour")
end)

test("a sold compass leaves only the beach, and a cold welcome", function()
  begin()
  leave_home()
  promise_and_find_the_compass()
  play.use("Pedlar")
  leave_the_harbour()
  train()
  light_the_lamp()
  storm_the_beach()
  test.equal(hear_the_ending(), "Thirty crowns")
end)

test("a stranger who jokes is paid, and remembered", function()
  begin()
  leave_home()
  play.use("Harbourmaster")
  test.step(3)
  test.tap_key("4")
  test.submit("haha I bet your brother is fish food")
  test.await("taboo_broken")
  test.step(3)
  test.click("Close")
  leave_the_harbour()
  train()
  light_the_lamp()
  storm_the_beach()
  local title, said = hear_the_ending()
  assert(title == "The ledger stays shut" and said:find("you laughed"), title)
end)

test("the garden gate waits for the letter, and the letter for the light", function()
  begin()
  play.walk({ -3, 11 })
  play.use("Garden gate")
  wait(1)
  play.find("Letter"):send("interacted", { by = play.find("Player") })
  play.read("Letter")
  test.equal({ game.scene(), dialogue.fact("read_letter") }, { "assets/scenes/house.scene.json", false })
end)

test("the title continues from the latest checkpoint", function()
  begin()
  leave_home()
  test.tap("pause")
  test.click("Leave to the title")
  play.arrive("title")
  assert(not dialogue.fact("read_letter"))
  test.click("Continue")
  play.arrive("harbour")
  assert(dialogue.fact("read_letter") and not game.is_paused())
end)

test("a fall in the cove is tried again from the checkpoint in the camp", function()
  game.data.is_under_way, game.data.way = true, "gully"
  test.load_scene("assets/scenes/cove.scene.json")
  play.walk({ -19, 0 }, { -19, -10 }, { -8, -10 })
  play.find("Player").position = vec3(-1, 0, -14)
  play.keep_on("losing", play.menu)
  test.click("Try again")
  local player = play.find("Player")
  test.equal({ combat.status(player).health, game.is_paused() }, { 150, false })
  test.near(player.position, vec3(-11, 0, -10), 1)
  assert(not combat.status(play.find("Sentry")).is_alive)
end)
