-- Drives any character with idle, walk and run clips, by the `move_`, `run` and `jump` actions.
-- With a graph of its own, it sets that graph's `pace`, and answers `is_airborne()`.
-- Of several, the last in the scene takes the camera and the input.

local WALK_SPEED = 1.7
local RUN_SPEED = 4.5
local JUMP_SPEED = 7
local ACCELERATION = 18
local TURN_SPEED = 12

---@class Player: Script
---@field velocity Vec3 What it is trying to do, before walls have their say.
---@field pace number How fast it really moves, smoothed.
---@field air_time number Seconds since it last stood on something.
---@field is_animated boolean? Whether it has a graph with a `pace`.
---@field captures_cursor boolean
local Player = {
  properties = {
    captures_cursor = { default = true, doc = "Whether the mouse turns the camera with no button held." },
  },
  saved = { velocity = vec3(), pace = 0, air_time = 0 },
}

---The clip that matches the earliest of some patterns, in any letter case.
---@param entity Entity
---@param patterns string[]
---@return string?
local function find_clip(entity, patterns)
  local clips = animator.clips(entity)
  for _, pattern in ipairs(patterns) do
    for _, clip in ipairs(clips) do
      if clip:lower():find(pattern) then
        return clip
      end
    end
  end
end

---@param loaded boolean
function Player:start(loaded)
  self.entity:set("character")
  self.entity:set("interactor")
  input.capture_cursor(self.captures_cursor)
  local camera = world.camera()
  if camera and not loaded then
    camera:set("follow_camera", { target = self.entity })
  end

  local settings = self.entity:get("animator")
  if settings and settings.graph ~= "" then
    self.is_animated = pcall(animator.set, self.entity, "pace", 0)
    return
  end
  local idle = find_clip(self.entity, { "^idle", "idle", "." })
  if not idle then
    return
  end
  local walk = find_clip(self.entity, { "^walk_loop", "^walk", "walk" }) or idle
  local run = find_clip(self.entity, { "^run", "^jog", "run" }) or walk
  local fall = find_clip(self.entity, { "^fall", "^jump_idle", "^jump_loop" }) or idle
  local gaits = { { clip = idle, x = 0 }, { clip = walk, x = WALK_SPEED }, { clip = run, x = RUN_SPEED } }
  animator.set_graph(self.entity, {
    parameters = { pace = 0 },
    start = "ground",
    states = {
      ground = { blend = { x = "pace", clips = gaits } },
      air = { clip = fall },
    },
    transitions = {
      { from = "ground", to = "air", when = Player.is_airborne, fade = 0.15 },
      { from = "air", to = "ground", when = "not is_airborne()", fade = 0.12 },
    },
  })
  self.is_animated = true
end

---A moment off the ground, as on a step, does not count.
---@return boolean
function Player:is_airborne()
  return self.air_time > 0.1
end

---The velocity that the player asks for. Nil if the camera follows another.
---@return Vec3?
function Player:wanted_velocity()
  local camera = world.camera()
  local following = camera and camera:get("follow_camera")
  if following and following.target ~= self.entity then
    return nil
  end
  return input.move() * (input.down("run") and RUN_SPEED or WALK_SPEED)
end

---@param dt number
function Player:update(dt)
  local entity, wanted = self.entity, self:wanted_velocity()
  self.air_time = physics.is_grounded(entity) and 0 or self.air_time + dt
  if wanted and input.pressed("jump") and not self:is_airborne() then
    physics.jump(entity, JUMP_SPEED)
    self.air_time = math.huge
  end

  self.velocity = self.velocity:towards(wanted or vec3(), ACCELERATION * dt)
  physics.walk(entity, self.velocity)
  if wanted and wanted:length() > 0 then
    entity.world_rotation = entity.world_rotation:towards(quat.facing(wanted), TURN_SPEED * dt)
  end

  -- The legs follow what really happened, so they slow down against a wall or a crate.
  self.pace = self.pace + (physics.velocity(entity):flat():length() - self.pace) * 12 * dt
  if self.is_animated then
    animator.set(entity, "pace", self.pace)
  end
end

return Player
