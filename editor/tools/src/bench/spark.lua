-- Lives for a few ticks, and goes with a timer, a tween, a subscription and a coroutine unfinished.

---@class Spark: Script
---@field trail Vec3[]
local Spark = {}

function Spark:start()
  self.trail = { self.entity.position }
  tween.to(self.entity, { scale = vec3(2, 2, 2) }, 10)
  events.on("gust", function()
    self.trail = {}
  end)
  timer.every(0.05, function()
    self.entity:despawn()
  end)
  wait(10)
end

return Spark
