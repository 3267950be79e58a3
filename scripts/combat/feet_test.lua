local WAYS = { vec3(0, 0, 1), vec3(1, 0, 0), vec3(0, 0, -1), vec3(-0.6, 0, 0.8), vec3(0.3, 0, -0.4) }

---The speed of a planted foot, as a share of the fighter's own.
local function slip(way, held)
  test.load_scene("assets/scenes/arena.scene.json")
  local fighter, foe = assert(world.find("A")), assert(world.find("B"))
  fighter:remove("brain")
  foe:remove("brain")
  fighter.position, fighter.rotation = way * -2.5, quat.identity()
  local speeds, last = {}, {}
  for tick = 1, 100 do
    foe.position = fighter.position + vec3(0, 0, 3)
    if held ~= "sprint" then
      combat.lock_on(fighter, foe)
    end
    if held then
      combat.hold(fighter, held, true)
    end
    combat.move(fighter, way)
    test.step()
    local feet = { animator.joint(fighter, "left_foot"), (animator.joint(fighter, "right_foot")) }
    for side, foot in ipairs(tick > 30 and feet or {}) do
      table.insert(speeds, (foot - last[side]):flat():length() * 60)
    end
    last = feet
  end
  -- Even in a run, each foot is down for a quarter of the time.
  table.sort(speeds)
  return speeds[#speeds // 6] / physics.velocity(fighter):length()
end

test("planted feet stay put in every direction, guarding or not, and in a sprint", function()
  for _, way in ipairs(WAYS) do
    for _, held in ipairs({ false, "guard" }) do
      local share = slip(way, held)
      assert(share < 0.15, ("%s, %s: %.2f"):format(way, held, share))
    end
  end
  assert(slip(WAYS[1], "sprint") < 0.15)
end)
