-- What this game's tests share. Each starts on an empty floor, with the hero at the origin facing +Z.

local rpg = {}

---@param prefab string
---@param position Vec3
---@param yaw number? In radians.
---@return Entity
function rpg.add(prefab, position, yaw)
  return world.instantiate(("assets/prefabs/%s.prefab.json"):format(prefab), position, quat.yaw(yaw or 0))
end

---A foe who faces -Z, unless it is turned, and does nothing.
---@param prefab string
---@param position Vec3
---@param yaw number?
---@return Entity
function rpg.dummy(prefab, position, yaw)
  local foe = rpg.add(prefab, position, yaw or math.pi)
  foe:remove("brain")
  test.step(2)
  return foe
end

---@param middle Vec3
---@param size Vec3
---@return Entity
function rpg.wall(middle, size)
  local wall = world.spawn("Wall", middle)
  wall.scale = size
  wall:set("shape")
  wall:set("collider")
  return wall
end

---@return Entity hero
function rpg.begin()
  rpg.wall(vec3(0, -0.5, 0), vec3(400, 1, 400)).name = "Floor"
  local camera = world.spawn("Camera")
  camera.rotation = quat.yaw(math.pi)
  camera:set("camera")
  local hero = rpg.add("hero", vec3())
  test.step(3)
  return hero
end

---@param fighter Entity
---@return number
function rpg.health(fighter)
  return combat.status(fighter).health
end

---@param hero Entity
---@param weapon string
function rpg.wield(hero, weapon)
  while combat.status(hero).weapon ~= weapon do
    test.tap("swap_weapon")
  end
end

---@param action string
---@param seconds number
function rpg.hold(action, seconds)
  test.press(action)
  wait(seconds)
  test.release(action)
end

---@param is_done fun(): any
---@param seconds number?
function rpg.step_until(is_done, seconds)
  for _ = 1, (seconds or 10) * 60 do
    if is_done() then
      return
    end
    test.step(1)
  end
  error("it did not happen in time", 2)
end

return rpg
