-- Shows how sure a foe is of the player: a bar that fills as it hears or glimpses them.

local DAMAGE = 0.7

---@class Smuggler: Script
---@field meter Entity
local Smuggler = {}

function Smuggler:start()
  combat.set_modifier(self.entity, "damage", "story", DAMAGE)
  self.meter = ui.add({
    kind = "bar", anchor = "world", text = "?", text_size = 18, width = 46, height = 22, color = { 0.62, 0.36, 0.05 },
    visible = false,
  }, self.entity)
  self.meter.position = vec3(0, 2.3, 0)
end

function Smuggler:update()
  local suspicion = ai.suspicion(self.entity)
  local is_unsure = suspicion > 0.05 and not ai.target(self.entity) and combat.status(self.entity).is_alive
  self.meter:set("widget", { visible = is_unsure, value = suspicion })
end

return Smuggler
