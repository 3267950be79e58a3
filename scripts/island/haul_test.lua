local play = require("journey.testing")

---Returns the seconds that a stretch of road takes, and the thirst that it costs.
local function carry(casks)
  dialogue.reset()
  test.load_scene("assets/scenes/island.scene.json")
  play.walk({ 0.5, 6 })
  for _ = 1, casks do
    play.use("Oil store")
  end
  play.walk({ 0, -6 }, { -7, -23 })
  local player = play.find("Player")
  local time, thirst = world.time(), combat.status(player).thirst
  play.walk({ -4, -36 })
  return world.time() - time, thirst - combat.status(player).thirst
end

test("a third cask makes the way slower and thirstier", function()
  local time, thirst = carry(2)
  local laden_time, laden_thirst = carry(3)
  assert(laden_time > 1.25 * time and laden_thirst > 2 * thirst)
end)

test("whoever stays overloaded and does not drink runs dry, and loses health", function()
  carry(3)
  local player = play.find("Player")
  play.keep_on("running dry", function()
    return combat.status(player).health < 100
  end)
  test.equal(combat.status(player).thirst, 0)
end)

test("two trips light the lamp as well as one", function()
  carry(2)
  local player, lighthouse = play.find("Player"), play.find("Lighthouse")
  lighthouse:send("interacted", { by = player })
  test.step(2)
  test.equal({ dialogue.fact("lit_lamp"), items.weight() }, { false, 0 })
  play.walk({ -7, -23 }, { 0, -6 })
  play.use("Oil store")
  lighthouse:send("interacted", { by = player })
  test.await("sequence_finished", lighthouse, 20)
  assert(dialogue.fact("lit_lamp") and not play.find("Oil store"):get("interactable").enabled)
end)
