local arena = require("combat.testing")

local function health(fighter)
  return combat.status(fighter).health
end

local function strike(target, blow)
  return { combat.strike(target, blow) }
end

test("a script's blow meets guard, parry and a roll as a blade does", function()
  local archer, foe = arena.pair(8)
  local arrow = { damage = 10, by = archer, cause = "arrow" }
  combat.hold(foe, "guard", true)
  test.step(20)
  test.equal(strike(foe, arrow), { "blocked", 0 })
  test.equal(combat.status(foe).stamina, 90)
  test.equal(strike(foe, { damage = 10, direction = vec3(0, 0, -1) }), { "hit", 10 })
  combat.hold(foe, "guard", false)
  for action, outcome in pairs({ parry = "parried", roll = "dodged" }) do
    arena.settle(foe)
    foe.position, foe.rotation = vec3(0, 0, 8), quat.yaw(math.pi)
    combat.act(foe, action)
    arena.step_until(function()
      return combat.status(foe).is_parrying or combat.status(foe).is_invulnerable
    end)
    test.equal(strike(foe, arrow), { outcome, 0 })
  end
  test.equal({ combat.status(archer).action, combat.status(foe).can_riposte }, { nil, false })
end)

test("a script's blow spares a team, and tells its attacker of a hit", function()
  local mage = arena.fighter(nil, { team = "red" })
  local friend, foe = arena.fighter(vec3(3, 0, 0), { team = "red" }), arena.fighter(vec3(0, 0, 3))
  local hits = arena.listen(mage, "hit")
  test.equal(strike(friend, { damage = 10, by = mage }), { "missed", 0 })
  test.equal(strike(foe, { damage = 10, by = mage, cause = "bolt", knockback = 1 }), { "hit", 10 })
  arena.settle(foe)
  test.step(30)
  test.equal({ hits[1].action, hits[1].other, #hits }, { "bolt", foe, 1 })
  test.near(foe.position.z, 4, 0.02)
end)

test("resistances go by type, and each step of the sum is told", function()
  local foe = arena.fighter(nil, { armour = 0.2, resistances = { fire = 0.5, cold = -1, poison = 1 } })
  local steps = arena.listen(foe, "damage_changed")
  test.equal(strike(foe, { damage = 20, type = "Fire" }), { "hit", 8 })
  test.step(1)
  test.equal(arena.each(steps, "cause"), { "Fire resistance", "armour" })
  test.equal(arena.each(steps, "amount"), { 10, 8 })
  test.equal(strike(foe, { damage = 5, type = "cold" }), { "hit", 8 })
  test.equal(strike(foe, { damage = 5, type = "poison" }), { "hit", 0 })
  test.equal(combat.inflict(foe, "poison"), false)
end)

test("poise is a meter that blows add up on, and that refills", function()
  local foe = arena.fighter(nil, { poise = 25, poise_recovery = 10, max_health = 1000 })
  local staggers = arena.listen(foe, "staggered")
  for _ = 1, 4 do
    strike(foe, { damage = 10 })
    test.step(60)
  end
  test.equal(#staggers, 0)
  strike(foe, { damage = 10 })
  strike(foe, { damage = 10 })
  test.near(combat.status(foe).poise, 5, 0.001)
  strike(foe, { damage = 10 })
  test.step(1)
  test.equal({ #staggers, combat.status(foe).poise }, { 1, 25 })
end)

test("a script staggers anyone but the dead, and only into a reaction", function()
  local foe = arena.fighter(nil, { poise = 1000 })
  combat.act(foe, "attack")
  combat.stagger(foe, "reel")
  test.equal(combat.status(foe).action, "reel")
  test.equal((pcall(combat.stagger, foe, "roll")), false)
  combat.hurt(foe, 1000)
  combat.stagger(foe)
  test.equal(combat.status(foe).action, "death")
end)

test("an effect stacks up to its limit, hurts past a guard, and wears off", function()
  local foe = arena.fighter()
  local ended = arena.listen(foe, "effect_ended")
  combat.hold(foe, "guard", true)
  for _ = 1, 5 do
    combat.inflict(foe, "burning")
  end
  test.equal(combat.status(foe).effects, { burning = { stacks = 3, seconds = 3 } })
  test.step(200)
  test.equal({ health(foe), combat.status(foe).action, #ended }, { 64, "guard", 1 })
end)

test("an action inflicts an effect only when it hits, and a cure or death ends it", function()
  combat.define_action("attack", { inflicts = "slow", type = "cold" })
  local fighter, foe = arena.pair(nil, { resistances = { cold = 0.5 } })
  combat.act(fighter, "attack")
  arena.settle(fighter)
  test.equal({ health(foe), combat.status(foe).speed_factor }, { 91, 0.6 })
  combat.inflict(foe, "poison")
  combat.cure(foe, "slow")
  test.equal({ combat.status(foe).speed_factor, combat.status(foe).effects.poison.stacks }, { 1, 1 })
  combat.hurt(foe, 1000)
  test.equal(combat.status(foe).effects, {})
end)

test("a blade breaks a prop in two swings, but not through a wall, and nothing locks on to it", function()
  local function box(z, size)
    local entity = world.spawn("Box", vec3(0, 1, z))
    entity:set("collider", { shape = "box", size = size })
    return entity
  end
  local fighter, crate, wall = arena.fighter(), box(1.2, vec3(0.6, 2, 0.6)), box(0.7, vec3(4, 2, 0.05))
  crate:set("breakable", { health = 30 })
  local broken = arena.listen(crate, "broken")
  local function swing()
    combat.act(fighter, "attack")
    arena.settle(fighter)
  end
  swing()
  test.equal(crate:get("breakable").health, 30)
  wall:despawn()
  swing()
  test.equal({ crate:get("breakable").health, combat.lock_on(fighter) }, { 12 })
  swing()
  test.equal({ #broken, broken[1].other, world.find("Box") }, { 1, fighter })
end)

test("a fighter has its own stamina, turning and acceleration", function()
  local ox = arena.fighter(nil, { max_stamina = 300, turn_speed = 60, acceleration = 1 })
  combat.spend(ox, 200, "toil")
  for _ = 1, 60 do
    combat.move(ox, vec3(1, 0, 0))
    test.step(1)
  end
  test.near(math.deg(ox.rotation:angle_to(quat.identity())), 60, 0.5)
  test.near(ox.position.x, 0.5, 0.03)
  test.equal({ combat.status(ox).max_stamina, combat.status(ox).recovery }, { 300, 60 })
end)
