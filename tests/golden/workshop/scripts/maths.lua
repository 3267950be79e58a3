-- Keeps the results of all maths that could differ between machines, so that the state's hash has them.

local Maths = {}

local EASES = { "linear", "in", "out", "in_out" }

function Maths:start()
  self.phase, self.laps = 0.1, {}
  for index, ease in ipairs(EASES) do
    task.spawn(self.wander, self, world.spawn("Wanderer", vec3(index, 0, 0)), ease)
  end
  timer.every(0.37, function()
    self.phase = self.phase + math.random()
  end)
end

---@param entity Entity
---@param ease Ease
function Maths:wander(entity, ease)
  while true do
    local position = vec3(math.sin(self.phase), math.random(), math.cos(self.phase)) * 5
    local rotation = quat.axis_angle(position:normalized(), self.phase)
    tween.to(entity, { position = position, rotation = rotation }, 0.2 + math.random(), ease):wait()
    self.laps[ease] = (self.laps[ease] or 0) + 1
    wait(math.random() / 4)
  end
end

---@param x number
---@return number[]
local function functions_of(x)
  local unit, positive = math.sin(x), math.abs(x) + 0.001
  return {
    unit,
    math.cos(x * 1e6),
    math.tan(x),
    math.asin(unit),
    math.acos(unit),
    math.atan(x),
    math.atan(unit, -x),
    math.exp(unit * 20),
    math.log(positive),
    math.log(positive, 2),
    math.log(positive, 10),
    math.log(positive, 7),
    math.sqrt(positive),
    math.fmod(x, 0.3),
    math.deg(x),
    positive ^ unit,
    x ^ 3,
    -x % 0.7,
    x // 0.7,
  }
end

---@param dt number
function Maths:update(dt)
  local across, down = input.mouse_motion()
  local x = self.phase + dt + input.amount("move_right") / 7 + across / 300
  self.phase, self.results = x, {}
  -- Two C libraries agree on all but a few arguments in a thousand, so it takes many to tell.
  for index = 1, 20 do
    self.results[index] = functions_of(x * index / 3.3)
  end
  self.texts = { tostring(x), tostring(math.exp(-x)), ("%.17g %.3f %e %5.1f"):format(x, x, x, 0.25), tostring(0 / 0) }
  self.parsed = { tonumber(self.texts[1]), tonumber(self.texts[2]) }

  local look = quat.looking(vec3(math.cos(x), down / 50, math.sin(x)))
  self.entity.rotation = self.entity.rotation:slerp(look, 0.1):towards(quat.yaw(x), dt)
  self.angle = self.entity.rotation:angle_to(look)
end

return Maths
