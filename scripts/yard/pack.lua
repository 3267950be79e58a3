-- The place where a pack is taken from, and put back.

---@class PackPlace: Script
---@field weight number
local PackPlace = { properties = { weight = { default = 18, min = 0, doc = "In kilograms." } } }

---@param event InteractionEvent
function PackPlace:on_interacted(event)
  local worn = event.by:find("Pack")
  local pack = worn or self.entity:find("Pack")
  if pack then
    pack.parent = worn and self.entity or event.by
    pack:set("socket", { joint = worn and "" or "chest" })
    pack.position, pack.rotation = worn and vec3() or vec3(0, 0, -0.3), quat.identity()
    event.by:set("fighter", { pack = not worn, load = worn and 0 or self.weight })
  end
end

return PackPlace
