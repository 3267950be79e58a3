-- What belongs to the house as a whole: the music, the hint, and the way back from other cameras.

local viewing = require("house.viewing")

---@class House: Script
---@field camera Entity
---@field hint Entity
local House = {
  properties = { camera = { type = "entity", doc = "The player's camera." } },
}

function House:start()
  -- A game may have been saved in the middle of a tour.
  world.set_camera(self.camera)
  audio.music("assets/sounds/music.wav", { volume = 0.5, fade = 3 })
  self.hint = ui.add({ anchor = "top_left", x = 20, y = 16, text_size = 18, opacity = 0.85 })
end

function House:update()
  viewing.update()
  local keys = { input.label("run"), input.label("interact"), input.label("pause") }
  self.hint:set("widget", { text = ("%s: run    %s: use    %s: menu"):format(table.unpack(keys)) })
end

return House
