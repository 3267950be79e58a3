-- Makes every step and blow of the scene seen and heard: sparks, dust, sounds, and a shake of the camera.

local CHEST = vec3(0, 1.2, 0)
local GLINT = "assets/effects/glint.effect.json"
local BLOWS = {
  hurt = { sparks = 0.6, shake = 0.7, sound = "assets/sounds/hit.ogg" },
  blocked = { sparks = 1, shake = 0.35, sound = "assets/sounds/block.ogg" },
  parried = { sparks = 1.6, shake = 1.1, sound = "assets/sounds/parry.ogg" },
}

---@class Impacts: Script
---@field player Entity?
local Impacts = { properties = { player = { type = "entity", doc = "Whose blows shake the camera." } } }

---@param sound string
---@param at Entity
---@param volume number
local function play_varied(sound, at, volume)
  audio.play(sound, { at = at, volume = volume, pitch = 0.9 + 0.2 * math.random() })
end

---@param blow { sparks: number, shake: number, sound: string }
---@param event Event
function Impacts:show(blow, event)
  local here, foe = event.entity.world_position, event.other
  local way = foe and (foe.world_position - here):normalized() or vec3(0, 1, 0)
  effects.play("sparks", here + CHEST + way * 0.4, { direction = way + vec3(0, 0.6, 0), scale = blow.sparks })
  play_varied(blow.sound, event.entity, 1)
  if (event.entity == self.player or foe == self.player) and game.setting("shake", true) then
    effects.shake(blow.shake)
    input.rumble(0.15, blow.shake / 2)
  end
end

function Impacts:start()
  for name, blow in pairs(BLOWS) do
    events.on(name, function(event)
      self:show(blow, event)
    end)
  end
  events.on("action_started", function(event)
    if event.action == "roll" then
      effects.play("dust", event.entity)
      play_varied("assets/sounds/step.ogg", event.entity, 1)
    elseif event.entity ~= self.player and combat.status(event.entity).is_attacking then
      effects.play(GLINT, event.entity.world_position + vec3(0, 2.2, 0))
    end
  end)
  events.on("window_opened", function(event)
    if event.name == "hit" then
      play_varied("assets/sounds/swing.ogg", event.entity, 0.7)
    end
  end)
  events.on("marker", function(event)
    if event.name == "footfall" then
      play_varied("assets/sounds/step.ogg", event.entity, 0.3)
    end
  end)
end

return Impacts
