-- Tomas, who is taken home once his cage is open and he has had his say.

local journey = require("journey.journey")

---@class Prisoner: Script
---@field door Entity
local Prisoner = { properties = { door = { type = "entity" } } }

function Prisoner:start()
  wait()
  if assert(self.door:script()).side == 0 then
    wait_for("opened", self.door)
  end
  animator.play(self.entity, "Cheer")
  wait(1.2)
  animator.play(self.entity, "Talk")
  if not dialogue.is_talking() then
    dialogue.start("tomas", { speaker = self.entity })
  end
end

function Prisoner:on_talk_ended()
  -- The player is still to read the last line.
  while dialogue.turn() do
    wait()
  end
  journey.travel("assets/scenes/ending.scene.json")
end

return Prisoner
