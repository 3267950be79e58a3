-- What the house's tests share.

local house = {}

function house.enter()
  test.load_scene("assets/scenes/house.scene.json")
  test.step(20)
end

---@param name string
---@return Entity
function house.find(name)
  return assert(world.find(name), "the house has no " .. name)
end

---Stands the player before a thing, facing it. A negative distance is behind it.
---@param name string
---@param distance number?
---@return Entity
function house.approach(name, distance)
  local thing, player = house.find(name), house.find("Player")
  local spot = thing.world_position + thing.world_rotation * thing:get("interactable").offset
  local way = thing.world_rotation * vec3(0, 0, distance or 0.9)
  player.position, player.rotation = (spot + way):flat() + vec3(0, 0.05, 0), quat.facing(-way)
  test.step(5)
  return thing
end

---Goes to a thing and presses `interact`.
---@param name string
---@return Entity
function house.use(name)
  local thing = house.approach(name)
  test.tap("interact")
  test.await("interacted", thing, 0)
  return thing
end

return house
