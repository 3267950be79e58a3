-- Nobody swims, so whoever wades out too far is put back where they last stood on a path.

local DEEPEST = 1.1

---@class Undertow: Script
---@field player Entity
---@field ashore Vec3?
local Undertow = { properties = { player = { type = "entity" } }, saved = { "ashore" } }

function Undertow:update()
  local feet = self.player.position
  if terrain.water_depth(feet) > DEEPEST and self.ashore then
    self.player.position = self.ashore
    local note = ui.add({ text = "The current carries you ashore.", style = "card", anchor = "bottom", y = -120 })
    timer.after(3, function()
      note:despawn()
    end)
    return
  end
  local ground = terrain.under(self.player)
  if not self.ashore or (ground and ground.name == "Path") then
    self.ashore = feet
  end
end

return Undertow
