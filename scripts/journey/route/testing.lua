-- The story's legs, each played by keys and clicks alone.

local play = require("journey.testing")

local route = {}

function route.leave_home()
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

function route.promise_and_find_the_compass()
  play.use("Harbourmaster")
  play.say("role", "explore")
  play.say("exchange", "promise")
  play.take_leave()
  play.walk({ 11, 0 }, { 11, -13 })
  play.use("Compass")
  play.walk({ 11, 0 })
end

function route.leave_the_harbour()
  play.walk({ 13, 2 })
  play.use("East gate")
  play.arrive("yard")
end

---@param move fun()
local function learn(move)
  play.read("Sergeant")
  play.keep_on("lesson " .. dialogue.quest("training"), play.menu, move)
  for _, action in ipairs({ "attack", "parry", "roll", "lock_on" }) do
    test.release(action)
  end
end

function route.train()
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
  play.arrive("island")
end

function route.light_the_lamp()
  play.walk({ 0, 16 })
  play.use("Keeper")
  play.answer("Is the road safe?")
  play.answer("Goodbye")
  play.hear_out()
  play.walk({ 0.5, 6 })
  for _ = 1, 3 do
    play.use("Oil store")
  end
  play.walk({ 0, -6 }, { -8, -24 }, { -3.5, -39 })
  play.use("Well")
  play.use("Well")
  play.use("Apple tree")
  play.use("Apple tree")
  play.walk({ 3, -48 }, { 10, -54 }, { 10, -64 }, { 8, -72 }, { 0, -86 })
  play.use("Lighthouse")
  test.await("sequence_finished", play.find("Lighthouse"), 20)
end

function route.take_the_gully()
  play.walk({ 5, -92 }, { 5, -101 }, { 11, -104 })
  play.use("Thicket")
  play.walk({ 18, -103 }, { 24, -98 }, { 29, -95 }, { 35, -94 })
  play.climb(vec3(1, 0, 0), 1.5)
  play.walk({ 40, -95 }, { 48, -96 })
end

function route.take_the_cliff_path()
  play.walk({ 4, -87 }, { 14, -85 }, { 23, -76 }, { 27, -64 }, { 32, -53 }, { 42, -49 }, { 49, -57 })
end

function route.storm_the_beach()
  play.walk({ 49, -68 }, { 49, -82 }, { 48, -90 }, { 48, -96 })
  assert(not combat.status(play.find("Doorman")).is_alive)
end

function route.free_tomas()
  play.walk({ 48, -103 }, { 48, -113 }, { 52, -115 })
  play.climb(vec3(1, 0, 0), 4.5)
  play.walk({ 55.5, -114 })
  play.use("Coffer")
  play.use("Lever")
  play.walk({ 55.5, -115 })
  play.climb(vec3(-1, 0, 0), 1.52)
  play.walk({ 48, -118 }, { 48, -123 }, { 48, -130 }, { 41, -136 })
  play.use("Cage door")
  play.keep_on("being thanked", dialogue.is_talking)
  play.hear_out()
  play.arrive("ending")
end

---@return string title, string said
function route.hear_the_ending()
  local said = ""
  play.keep_on("the ending", play.menu)
  while play.menu() == "Tomas" or play.menu() == "Harbourmaster" do
    said = said .. assert(ui.menu()):children()[1]:get("widget").text
    wait(1)
    test.click("Go on")
  end
  local title = assert(play.menu())
  wait(1)
  test.click("Back to the title")
  play.arrive("title")
  test.equal({ dialogue.quest("lamp"), dialogue.relationship("harbourmaster").trust }, { 0, 20 })
  return title, said
end

return route
