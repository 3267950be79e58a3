-- Takes the oil, and shines once it has all of it.

local haul = require("headland.haul")
local journey = require("journey.journey")
local menu = require("menus.menu")

local SIGHT = "The beam finds a sloop with no lamps, and a palisade across the cove below. The cliff path leads "
  .. "to its gate. "

---@class Lighthouse: Script
---@field lamp Entity
---@field view Entity
local Lighthouse = {
  properties = {
    lamp = { type = "entity", doc = "What glows." },
    view = { type = "entity", doc = "The camera that sees it lit." },
  },
}

function Lighthouse:start()
  -- A game may have been saved while the view was away.
  world.set_camera(assert(world.find("Camera")), 0)
  if dialogue.fact("lit_lamp") then
    self:shine()
  end
end

function Lighthouse:shine()
  tween.to(self.lamp, { shape = { glow = 14 }, point_light = { intensity = 400 } }, 1.5)
end

function Lighthouse:update()
  self.entity:set("interactable", { enabled = haul.carried() > 0 })
end

---@param event InteractionEvent
function Lighthouse:on_interacted(event)
  dialogue.set_quest("lamp", haul.delivered() + haul.carried())
  dialogue.give("oil", -haul.carried())
  audio.play("assets/sounds/chime.wav")
  if haul.delivered() < haul.CASKS then
    -- A checkpoint must not catch the player at death's door.
    combat.feed(event.by, 50, 50)
    combat.heal(event.by, 100)
    return journey.checkpoint()
  end
  local has_chart, camera = dialogue.item("chart") > 0, assert(world.camera())
  dialogue.set_fact("lit_lamp")
  event.by:remove("needs")
  dialogue.set_fact("found_gully", has_chart)
  world.set_camera(self.view, 0)
  self:shine()
  wait(3)
  local ways = has_chart and "Ysolde's chart shows a gully that comes out behind it." or "You know of no other way."
  menu.note("The lamp is lit", SIGHT .. ways, function()
    world.set_camera(camera, 0)
    journey.checkpoint()
  end)
end

return Lighthouse
