-- Takes the oil. Once it has all of it, its cutscene lights the lamp, and brings the night and the smugglers.

local haul = require("island.haul")
local journey = require("journey.journey")

---@class Lighthouse: Script
---@field player Entity
---@field beach Entity
local Lighthouse = {
  properties = {
    player = { type = "entity" },
    beach = { type = "entity", doc = "Where the player starts if the lamp has been lit already." },
  },
}

function Lighthouse:light()
  dialogue.set_fact("lit_lamp")
  haul.weigh(self.player)
  self.player:remove("needs")
  self.player:set("fighter", { pack = false })
  assert(self.player:find("Pack")):despawn()
  combat.heal(self.player, 1000)
  sequence.play(self.entity)
end

---@param loaded boolean
function Lighthouse:start(loaded)
  if dialogue.fact("lit_lamp") and not loaded then
    self.player.position = self.beach.world_position
    self:light()
    sequence.skip(self.entity)
  end
end

function Lighthouse:update()
  self.entity:set("interactable", { enabled = haul.carried() > 0 })
end

function Lighthouse:on_interacted()
  dialogue.set_quest("lamp", haul.delivered() + haul.carried())
  dialogue.give("oil", -haul.carried())
  audio.play("assets/sounds/chime.ogg")
  if haul.delivered() >= haul.CASKS then
    return self:light()
  end
  -- A checkpoint must not catch the player at death's door.
  combat.feed(self.player, 50, 50)
  combat.heal(self.player, 1000)
  journey.checkpoint()
end

function Lighthouse:on_sequence_finished()
  journey.checkpoint()
end

return Lighthouse
