-- What belongs to the house as a whole: the roof, the hint, and the way back from other cameras.

local viewing = require("house.viewing")

-- Indoors the camera looks down steeply from above the walls, so that they neither hide the player nor crowd it.
local INDOORS = { tilt = math.rad(62), height = 3.2 }
local OUTDOORS = { tilt = math.rad(24), height = 1.8 }

---@class House: Script
---@field camera Entity
---@field roof Entity?
---@field was_indoors boolean
local House = {
  properties = {
    camera = { type = "entity", doc = "The player's camera." },
    roof = { type = "entity", doc = "What is lifted off to let cameras see in." },
  },
}

function House:start()
  -- A game may have been saved in the middle of a tour.
  world.set_camera(self.camera)
  self.was_indoors = false
  ui.add({
    text = "[key=run] Run    [key=interact] Use    [key=pause] Menu",
    rich = true, style = "card", anchor = "top_left", x = 20, y = 18, text_size = 17,
  })
end

---Eases the camera to a view, and leaves its heading to the player.
---@param view { tilt: number, height: number }
function House:take_view(view)
  tween.to(self.camera, { follow_camera = { height = view.height } }, 0.4)
  local from = math.asin(-(self.camera.rotation * vec3(0, 0, -1)).y)
  tween.run(0.6, function(amount)
    local ahead, angle = self.camera.rotation * vec3(0, 0, -1), from + (view.tilt - from) * amount
    local heading = quat.yaw(math.atan(-ahead.x, -ahead.z))
    self.camera.rotation = heading * quat.axis_angle(vec3(1, 0, 0), -angle)
  end)
end

function House:update()
  viewing.update()
  local at = self.camera:get("follow_camera").target.position
  local is_indoors = math.abs(at.x) < 6 and at.z < 0 and at.z > -8
  if is_indoors ~= self.was_indoors then
    self.was_indoors = is_indoors
    self:take_view(is_indoors and INDOORS or OUTDOORS)
  end
  if self.roof then
    local is_open = viewing.is_active() or is_indoors
    self.roof:set("model", { hidden_nodes = is_open and { "house_roof" } or {} })
  end
end

return House
