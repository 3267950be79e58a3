-- A player for tests. It sees the world, and acts only by keys and clicks.

local play = {}

local MOVES = { "move_right", "move_left", "move_forward", "move_back" }

---@param name string
---@return Entity
function play.find(name)
  return assert(world.find(name), "the scene has no " .. name)
end

---@param action string
---@param amount number
local function hold(action, amount)
  if amount > 0 then
    test.press(action, math.min(amount, 1))
  else
    test.release(action)
  end
end

---Tilts the stick towards a direction in the world.
---@param way Vec3
local function steer(way)
  local _, turn = world.view()
  local right = turn * vec3(1, 0, 0)
  local x, y = way:normalized():dot(right), way:normalized():dot(vec3(0, 1, 0):cross(right))
  for index, amount in ipairs({ x, -x, y, -y }) do
    hold(MOVES[index], amount)
  end
end

---Turns the view towards a direction, as a player does who is going somewhere.
---@param way Vec3
local function look(way)
  local _, turn = world.view()
  local ahead, right = way:normalized():dot(turn * vec3(0, 0, -1)), way:normalized():dot(turn * vec3(1, 0, 0))
  local angle = way:length() > 2 and math.atan(right, ahead) or 0
  hold("look_right", angle > 0.15 and angle or 0)
  hold("look_left", angle < -0.15 and -angle or 0)
end

function play.let_go()
  steer(vec3())
  look(vec3())
  test.release("run")
  test.release("guard")
end

---@param entity Entity
---@return Vec3
local function way_to(entity)
  return (entity.world_position - play.find("Player").position):flat()
end

---The title of the open menu.
---@return string?
function play.menu()
  local shown = ui.menu()
  return shown and shown:get("widget").text
end

---Steps the game, with a move before each tick, until something holds.
---@param what string
---@param is_done fun(): any
---@param move fun()?
function play.keep_on(what, is_done, move)
  for _ = 1, 90 * 60 do
    if is_done() then
      return play.let_go()
    elseif move then
      move()
    end
    test.step()
  end
  local player = world.find("Player")
  error(("gave up on %s in %s, at %s"):format(what, game.scene(), player and player.position), 2)
end

---@param foe Entity
---@return boolean
local function is_level(foe)
  return math.abs(foe.world_position.y - play.find("Player").position.y) < 2
end

---@return Entity?
local function attacker()
  local nearest
  for _, foe in ipairs(world.with("brain")) do
    if combat.status(foe).is_alive and ai.target(foe) and way_to(foe):length() < 5 and is_level(foe) then
      nearest = nearest and way_to(nearest):length() < way_to(foe):length() and nearest or foe
    end
  end
  return nearest
end

---The seconds until a foe's blade is live, or nil if no blow is coming.
---@param foe Entity
---@return number?
function play.time_to_blow(foe)
  local live = { Slash = 0.3, Backslash = 0.19, Chop = 0.32, Thrust = 0.26, Smash = 0.28, Bite = 0.46, Pounce = 0.72 }
  if not combat.status(foe).is_attacking then
    return nil
  end
  local clip, time = animator.clip(foe)
  return live[clip] and time < live[clip] and live[clip] - time or nil
end

---One tick of a careful duel: parry what comes, and strike at openings.
---@param foe Entity
function play.duel(foe)
  local me, other, way = combat.status(play.find("Player")), combat.status(foe), way_to(foe)
  local blow = play.time_to_blow(foe)
  local is_open = me.can_riposte or other.action == "reel" or other.action == "stagger"
  local is_idle = not other.action and me.stamina > 70 and world.time() % 3 < 0.05
  steer(way:length() > 1.8 and way or vec3())
  look(vec3())
  test.release("run")
  hold("lock_on", not me.target and not input.down("lock_on") and 1 or 0)
  hold("parry", blow and blow < 0.1 and way:length() < 3 and 1 or 0)
  hold("attack", (is_open or is_idle) and way:length() < 2.2 and not input.down("attack") and 1 or 0)
end

---Goes through some places, given as x and z, and fights whoever attacks on the way.
---@param ... number[]
function play.walk(...)
  for _, place in ipairs({ ... }) do
    local function way()
      return (vec3(place[1], 0, place[2]) - play.find("Player").position):flat()
    end
    play.keep_on(("walking to %g, %g"):format(place[1], place[2]), function()
      return way():length() < 0.25 and not attacker()
    end, function()
      local foe, player = attacker(), play.find("Player")
      if foe then
        return play.duel(foe)
      end
      for _, action in ipairs({ "attack", "parry", "lock_on" }) do
        test.release(action)
      end
      steer(way())
      look(way())
      hold("run", way():length() > 1.5 and not player:has("fighter") and 1 or 0)
    end)
  end
end

---Walks into a ladder that lies in a direction, and on until its feet are at a height.
---@param direction Vec3
---@param height number
function play.climb(direction, height)
  local player = play.find("Player")
  play.keep_on("climbing", function()
    return math.abs(player.position.y - height) < 0.1 and not combat.status(player).is_climbing
  end, function()
    steer(direction)
    look(direction * 9)
  end)
end

---Walks up to a thing until it is the one that would be used, and uses it.
---@param name string
function play.use(name)
  local thing = play.find(name)
  local spot = thing.world_position + thing.world_rotation * thing:get("interactable").offset
  local function way()
    return (spot - play.find("Player").position):flat()
  end
  local ticks = 0
  play.keep_on("reaching " .. name, function()
    return ticks > 12 and way():length() < 1.4
  end, function()
    ticks = ticks + 1
    steer(way())
  end)
  test.step(10)
  test.tap("interact")
  test.await("interacted", thing, 0)
end

---Waits for a note, and dismisses it.
---@param title string
function play.read(title)
  play.keep_on("reading " .. title, function()
    return play.menu() == title
  end)
  wait(1)
  test.click("Go on")
end

---@param scene string
function play.arrive(scene)
  play.keep_on("arriving in " .. scene, function()
    return game.scene() == ("assets/scenes/%s.scene.json"):format(scene)
  end)
  test.step(5)
end

---Says the choice that has a value in a field, or else the second.
---@param field string
---@param value string
function play.say(field, value)
  test.step(3)
  local wanted = 2
  for number, choice in ipairs(assert(dialogue.turn()).choices) do
    wanted = choice[field] == value and number or wanted
  end
  test.tap_key(tostring(wanted))
  test.step(3)
end

---Goes on through a written conversation until a choice with some words is offered, and takes that.
---@param words string
function play.answer(words)
  for _ = 1, 20 do
    wait(1.5)
    local turn, wanted = assert(dialogue.turn()), nil
    for number, choice in ipairs(turn.choices) do
      wanted = choice.text:find(words, 1, true) and number or wanted
    end
    test.tap_key(tostring(wanted or 1))
    if wanted then
      return
    end
  end
  error("there is no choice with " .. words, 2)
end

---Reads a written conversation to its end.
function play.hear_out()
  play.keep_on("hearing a talk out", function()
    return not dialogue.turn()
  end, function()
    wait(1)
    test.tap("menu_accept")
  end)
  test.step(3)
end

function play.take_leave()
  for _, button in ipairs({ "Leave", "Close" }) do
    test.step(3)
    test.click(button)
  end
  test.step(3)
end

return play
