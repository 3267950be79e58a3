-- What the tests of combat share.

local arena = {}

---A fighter with a sword, on a floor of its own.
---@param position Vec3?
---@param settings table?
---@return Entity
function arena.fighter(position, settings)
  if not world.find("Floor") then
    world.spawn("Floor", vec3(0, -0.5, 0)):set("collider", { shape = "box", size = vec3(2000, 1, 2000) })
  end
  local fighter = world.instantiate("assets/prefabs/fighter.prefab.json", position or vec3())
  fighter:set("fighter", settings)
  test.step(2)
  return fighter
end

---Two who face each other.
---@param distance number?
---@param settings table? The second one's.
---@return Entity, Entity
function arena.pair(distance, settings)
  local first, second = arena.fighter(), arena.fighter(vec3(0, 0, distance or 1.5), settings)
  second.rotation = quat.yaw(math.pi)
  test.step(1)
  return first, second
end

---@param fighter Entity
---@return Entity
function arena.weapon(fighter)
  return assert(fighter:find("Sword"))
end

---@return integer
function arena.tick()
  return math.floor(world.time() * 60 + 0.5)
end

---A list that fills with a fighter's events of one name, each with its `tick`.
---@param fighter Entity
---@param name string
---@return table[]
function arena.listen(fighter, name)
  local heard = {}
  fighter:on(name, function(event)
    event.tick = arena.tick()
    heard[#heard + 1] = event
  end)
  return heard
end

---@param events table[]
---@param field string
---@return any[]
function arena.each(events, field)
  local values = {}
  for index, event in ipairs(events) do
    values[index] = event[field]
  end
  return values
end

---@param is_done fun(): any
function arena.step_until(is_done)
  for _ = 1, 600 do
    if is_done() then
      return
    end
    test.step(1)
  end
  error("it did not happen in ten seconds", 2)
end

---Steps until it does nothing, and may do anything.
---@param fighter Entity
function arena.settle(fighter)
  arena.step_until(function()
    local status = combat.status(fighter)
    return not status.action and not next(status.cooldowns)
  end)
end

---@param fighter Entity
---@param window string
function arena.await_window(fighter, window)
  arena.step_until(function()
    return animator.in_window(fighter, window)
  end)
end

---@param fighter Entity
---@param direction Vec3
---@param ticks integer
function arena.walk(fighter, direction, ticks)
  for _ = 1, ticks do
    combat.move(fighter, direction)
    test.step(1)
  end
end

---Gives it a small graph whose transitions decide when a roll begins.
---@param fighter Entity
function arena.give_reluctant_graph(fighter)
  animator.set_graph(fighter, {
    parameters = { roll = "trigger", attack = "trigger", willing = false },
    trigger_seconds = 5,
    start = "move",
    states = {
      move = { clip = "Ready" },
      roll = { clip = "Roll", looping = false },
      attack = { clip = "Slash", looping = false },
    },
    transitions = {
      { from = "move", to = "roll", when = { "roll", "willing" }, fade = 1 },
      { from = "move", to = "attack", when = { "attack", "willing" } },
    },
  })
end

return arena
