-- `riposte test --seed N` gives other fights.

local arena = require("combat.testing")

local ROUNDS, TICKS = 12, 600

local function any(list)
  return list[math.random(#list)]
end

local function direction()
  return quat.yaw(math.random() * 7) * vec3(0, 0, 1)
end

local function act(fighter)
  local action = any({ "attack", "attack", "attack", "roll", "parry", "kick" })
  combat.act(fighter, action, math.random() < 0.3 and direction() or nil)
end

local MEDDLING = {
  act, act, act, act, act, act, act, act, combat.cancel, combat.lock_on, combat.lock_off,
  function(fighter)
    combat.hold(fighter, any({ "guard", "sprint", "wind_up" }), math.random() < 0.4)
  end,
  function(fighter)
    combat.hurt(fighter, math.random() * 30)
    combat.spend(fighter, math.random() * 30, "test")
  end,
  function(fighter)
    combat.heal(fighter, math.random() * 60)
    combat.feed(fighter, math.random() * 5, math.random() * 5)
  end,
  function(fighter)
    if math.random() < 0.3 then
      combat.revive(fighter)
    end
  end,
  function(fighter)
    local kind, hand = any({ "sword", "axe", "dagger" }), any({ "right", "right", "left" })
    arena.weapon(fighter):set("weapon", { kind = kind, hand = hand })
    fighter:set("fighter", { pack = math.random() < 0.5, load = math.random(0, 60), max_health = math.random(50, 150) })
  end,
  function(fighter)
    local state = any({ "move", "attack_2", "roll", "parry", "guard", "riposte", "death" })
    pcall(animator.request, fighter, state, { priority = 1 })
  end,
  function(fighter)
    local choice = math.random(12)
    if choice == 1 then
      arena.give_reluctant_graph(fighter)
    elseif choice == 2 then
      fighter:set("animator", { speed = any({ 0, 0.2, 30, -1 }) })
    else
      animator.set_graph(fighter, nil)
      fighter:set("animator", { speed = 1 })
    end
  end,
}

local function check(fighter)
  local status = combat.status(fighter)
  for stat, most in pairs({ health = status.max_health, stamina = 100, hunger = 100, thirst = 100 }) do
    assert(status[stat] >= 0 and status[stat] <= most, stat .. " is " .. status[stat])
  end
  assert(math.abs(fighter.position.y) < 2 and fighter.position:length() < 100, "at " .. tostring(fighter.position))
  assert(status.is_alive or (status.action == "death" and not status.is_invulnerable))
end

test("random inputs and interruptions leave no fighter stuck, invulnerable or out of range", function()
  local fighters, seen = {}, {}
  for index = 1, 4 do
    fighters[index] = arena.fighter(vec3(index * 1.2, 0, 0))
    fighters[index]:set("needs", { hunger = 4 * index, thirst = 20 - 4 * index })
  end
  for _, name in ipairs({ "hit", "dodged", "died", "staggered", "stamina_refunded" }) do
    seen[name] = 0
    events.on(name, function()
      seen[name] = seen[name] + 1
    end)
  end
  for _ = 1, ROUNDS do
    for _ = 1, TICKS do
      for _, fighter in ipairs(fighters) do
        combat.move(fighter, direction() * 0.5 - fighter.position)
        if math.random() < 0.12 then
          any(MEDDLING)(fighter)
        end
        check(fighter)
      end
      test.step(1)
    end
    -- Left alone, each must come to rest by itself: a last blow and the longest action take under eight seconds.
    for _, fighter in ipairs(fighters) do
      for _, held in ipairs({ "guard", "sprint", "wind_up" }) do
        combat.hold(fighter, held, false)
      end
    end
    test.step(480)
    for _, fighter in ipairs(fighters) do
      local status = combat.status(fighter)
      if status.is_alive then
        test.equal({ status.action, status.is_invulnerable, status.cooldowns }, { nil, false, {} })
        test.equal(animator.state(fighter), "move")
        assert(status.recovery > 0 and combat.act(fighter, "roll"), "it cannot go on")
      else
        combat.revive(fighter)
      end
    end
  end
  for name, count in pairs(seen) do
    assert(count > 0, "the fights had no " .. name)
  end
end)
