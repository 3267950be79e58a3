local saving = {}

local function glance()
  local all = {}
  for _, component in ipairs({ "fighter", "projectile", "breakable" }) do
    for _, entity in ipairs(world.with(component)) do
      local status = component == "fighter" and combat.status(entity) or {}
      local hips = entity:has("ragdoll") and animator.joint(entity, "hips") or entity.world_position
      local rest = { entity.name, status.health, status.action, (entity:get("projectile") or {}).state }
      all[#all + 1] = { place = hips, rest = rest }
    end
  end
  return all
end

---Saves, plays on, loads, and plays the same again. Entities must be found anew afterwards.
function saving.holds(ticks, tolerance)
  game.save("held")
  test.step(1 + ticks)
  local first = glance()
  game.load("held")
  test.equal(test.await("loaded").unrestored, nil)
  test.step(ticks - 1)
  local second = glance()
  test.equal(#second, #first)
  for index, seen in ipairs(first) do
    test.equal(second[index].rest, seen.rest)
    test.near(second[index].place, seen.place, tolerance or 0.02)
  end
end

return saving
