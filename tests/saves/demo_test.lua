-- Plays each of the released demo's saves on to an ending. Its slots are named after their scenes.

local play = require("journey.testing")
local route = require("journey.route.testing")

local function meet_the_harbourmaster()
  play.use("Harbourmaster")
  play.take_leave()
  route.leave_the_harbour()
end

local function reach_the_cove()
  route.light_the_lamp()
  route.take_the_cliff_path()
end

local LEGS = {
  { slot = "house", play = route.leave_home },
  { slot = "harbour", play = meet_the_harbourmaster },
  { slot = "yard", play = route.train },
  { slot = "headland", play = reach_the_cove },
  { slot = "cove", play = route.storm_the_beach },
}

for first, leg in ipairs(LEGS) do
  test("the released save of the " .. leg.slot, function()
    game.load(leg.slot)
    test.equal(test.await("loaded").unrestored or "", "")
    test.step(5)
    for index = first, #LEGS do
      LEGS[index].play()
    end
    route.free_tomas()
    test.equal(route.hear_the_ending(), "The ledger stays shut")
  end)
end
