-- Shows what happens in any fight of the scene, with sparks and dust.

---@class Impacts: Script
local Impacts = {}

local CHEST = vec3(0, 1.2, 0)

---@param event Event
---@param scale number
local function spark(event, scale)
  local here, foe = event.entity.world_position, event.other
  local way = foe and (foe.world_position - here):normalized() or vec3(0, 1, 0)
  effects.play("sparks", here + CHEST + way * 0.4, { direction = way + vec3(0, 0.6, 0), scale = scale })
end

function Impacts:start()
  for name, scale in pairs({ hurt = 0.6, blocked = 1, parried = 1.5 }) do
    events.on(name, function(event)
      spark(event, scale)
    end)
  end
  events.on("action_started", function(event)
    if event.action == "roll" then
      effects.play("dust", event.entity)
    end
  end)
end

return Impacts
