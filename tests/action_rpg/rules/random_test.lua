-- `riposte test --seed N` gives other fights.

local rpg = require("rpg.testing")

-- The fights go on past the fewest rounds until all of these have happened.
local FEWEST_ROUNDS, MOST_ROUNDS, TICKS = 4, 30, 900
local WANTED = {
  "impact", "broken", "died", "effect_started", "noise_heard", "phase_changed", "backstabbed", "sweep", "loose",
  "bite", "ladder_climb", "ledge_hang", "ledge_mantle", "ragdoll_limp", "ragdoll_rise",
}
local HELD = { "guard", "sprint", "wind_up" }

local function any(list)
  return list[math.random(#list)]
end

local function direction()
  return quat.yaw(math.random() * 7) * vec3(0, 0, 1)
end

local function act(fighter)
  combat.act(fighter, any({ "attack", "attack", "attack", "roll", "parry", "cast", "bash", "drink", "bite", "pounce" }))
end

local function climb(fighter)
  return fighter:has("climber") and combat.climb(fighter)
end

local MEDDLING = {
  act, act, act, act, act, act, climb, climb, combat.cancel, combat.lock_on, combat.lock_off,
  function(fighter)
    combat.hold(fighter, any(HELD), math.random() < 0.4)
  end,
  function(fighter)
    combat.switch_target(fighter, direction())
    combat.aim(fighter, direction() * 5)
  end,
  function(fighter)
    local place = fighter.position + direction()
    combat.blast(place, 2, { damage = any({ 5, 5, 60 }), inflicts = any({ "burning", "poison", "slow" }) })
    ai.noise(fighter.position, 10, fighter)
  end,
  function(fighter)
    if math.random() < 0.15 or not combat.status(fighter).is_alive then
      combat.revive(fighter)
    end
  end,
  function(fighter)
    local hand = fighter:find("Hand")
    if hand then
      hand:children()[1]:despawn()
      rpg.add(any({ "sword", "hammer", "bow" }), vec3()).parent = hand
    end
  end,
  function(fighter)
    if fighter:has("ragdoll") then
      fighter:set("ragdoll", { limp = math.random() < 0.15 })
    end
  end,
  function(fighter)
    if math.random() < 0.05 then
      fighter.position = direction() * 2 + vec3(0, 8, 0)
    elseif math.random() < 0.1 then
      rpg.add("crate", direction() * 3 + vec3(0, 4, 0))
    end
  end,
}

local function check(fighter)
  local status, place = combat.status(fighter), fighter.position
  assert(status.health >= 0 and status.health <= status.max_health and status.charge >= 0 and status.charge <= 1)
  assert(place.y > -0.05 and place:length() < 60, fighter.name .. " is at " .. tostring(place))
  assert(status.is_alive or status.action == "death" or status.action == "backstabbed", status.action)
  if fighter:has("ragdoll") then
    local hips = animator.joint(fighter, "hips")
    assert(hips.y > -0.1, fighter.name .. "'s hips are at " .. tostring(hips) .. " in " .. tostring(status.action))
    assert(hips:distance((animator.joint(fighter, "head"))) < 1)
  end
end

local function first_unseen(seen)
  for _, name in ipairs(WANTED) do
    if not seen[name] then
      return name
    end
  end
end

local function build_arena()
  rpg.wall(vec3(0, -0.5, 0), vec3(400, 1, 400))
  rpg.wall(vec3(0, 1.2, 4.5), vec3(4, 2.4, 3))
  rpg.wall(vec3(0, 0.5, -4), vec3(4, 1, 2))
  rpg.wall(vec3(-4.5, 3, 0), vec3(3, 6, 5))
  for _, z in ipairs({ -1.5, 0, 1.5 }) do
    local ladder = world.spawn("Ladder", vec3(-3, 0, z))
    ladder.rotation = quat.yaw(math.pi / 2)
    ladder:set("ladder", { height = 6 })
  end
  world.spawn("Spikes", vec3(3, 0, 0)):set("hazard")
  world.spawn("Navmesh"):set("navmesh", { size = vec3(24, 20, 24), jump_up = 2.5 })
  local fighters = {}
  for index, prefab in ipairs({ "hero", "hero", "hero", "guard", "guard", "archer", "beast", "boss" }) do
    fighters[index] = rpg.add(prefab, quat.yaw(index) * vec3(0, 0, 2))
    fighters[index]:remove("script")
    for _, name in ipairs({ "HUD", "Impacts", "Sights", "Burning" }) do
      local part = fighters[index]:find(name)
      if part then
        part:despawn()
      end
    end
  end
  return fighters
end

test("random fights with every kind of move leave no one stuck, lost or out of range", function()
  local fighters, seen, ways = build_arena(), {}, {}
  events.on("action_started", function(event)
    seen[event.action] = true
  end)
  for _, name in ipairs({ "impact", "broken", "died", "effect_started", "noise_heard", "phase_changed" }) do
    events.on(name, function()
      seen[name] = true
    end)
  end
  for round = 1, MOST_ROUNDS do
    for _, fighter in ipairs(fighters) do
      fighter:set("brain", { enabled = fighter.name ~= "Hero" })
    end
    for tick = 1, TICKS do
      for index, fighter in ipairs(fighters) do
        ways[index] = tick % 150 ~= 1 and ways[index] or any({ direction() * 5, vec3(-5, 0, 0), vec3(0, 0, 5) })
        if fighter.name == "Hero" then
          combat.move(fighter, ways[index] - fighter.position)
        end
        if math.random() < 0.05 then
          any(MEDDLING)(fighter)
        end
        check(fighter)
      end
      test.step(1)
    end
    -- Left alone, each must come to rest by itself, and every projectile must go.
    for _, fighter in ipairs(fighters) do
      fighter:set("brain", { enabled = false })
      for _, held in ipairs(HELD) do
        combat.hold(fighter, held, false)
      end
      if fighter:has("ragdoll") then
        fighter:set("ragdoll", { limp = false })
      end
      if combat.status(fighter).is_climbing then
        combat.cancel(fighter)
      end
    end
    world.find("Spikes"):set("hazard", { enabled = false })
    wait(14)
    test.equal(world.with("projectile"), {})
    for _, fighter in ipairs(fighters) do
      local status = combat.status(fighter)
      if status.is_alive then
        test.equal({ status.action, status.is_invulnerable, animator.state(fighter) }, { nil, false, "move" })
      end
      combat.revive(fighter)
    end
    world.find("Spikes"):set("hazard", { enabled = true })
    if round >= FEWEST_ROUNDS and not first_unseen(seen) then
      break
    end
  end
  test.equal(first_unseen(seen), nil)
end)
