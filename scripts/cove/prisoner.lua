-- Tomas, who is taken home once his cage is open.

local journey = require("journey.journey")
local menu = require("menus.menu")

local THANKS = "Three weeks of salt fish! Did Ysolde send you? I saw the lamp come on, and I knew that someone had. "
  .. "Their sloop will take us home."

---@class Prisoner: Script
---@field door Entity
local Prisoner = { properties = { door = { type = "entity" } } }

function Prisoner:thank()
  animator.play(self.entity, "Cheer")
  wait(1.2)
  menu.note("Tomas", THANKS, function()
    journey.travel("assets/scenes/ending.scene.json")
  end)
end

function Prisoner:start()
  wait()
  if assert(self.door:script()).side == 0 then
    wait_for("opened", self.door)
  end
  self:thank()
end

return Prisoner
