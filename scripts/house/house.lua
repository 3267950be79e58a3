-- What belongs to the house as a whole: the roof, the hint, and the way back from other cameras.

local viewing = require("house.viewing")

---@class House: Script
---@field camera Entity
---@field roof Entity?
---@field hint Entity
local House = {
  properties = {
    camera = { type = "entity", doc = "The player's camera." },
    roof = { type = "entity", doc = "What is lifted off to let cameras see in." },
  },
}

function House:start()
  -- A game may have been saved in the middle of a tour.
  world.set_camera(self.camera)
  self.hint = ui.add({ anchor = "top_left", x = 20, y = 16, text_size = 18, opacity = 0.85 })
end

function House:update()
  viewing.update()
  if self.roof then
    local at = self.camera:get("follow_camera").target.position
    local is_open = viewing.is_active() or (math.abs(at.x) < 6 and at.z < 0 and at.z > -8)
    self.roof:set("model", { hidden_nodes = is_open and { "house_roof" } or {} })
  end
  local keys = { input.label("run"), input.label("interact"), input.label("pause") }
  self.hint:set("widget", { text = ("%s: run    %s: use    %s: menu"):format(table.unpack(keys)) })
end

return House
