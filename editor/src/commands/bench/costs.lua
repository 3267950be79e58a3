-- The work that `bench costs` times. Each entity does the piece that its `work` names.

---@class Costs: Script
---@field work string
---@field count integer
---@field tick integer
---@field kept any
local Costs = { properties = { work = "", count = 1 } }

---@type table<string, fun(self: Costs)>
local works = {}

function works.get(self)
  local entity = self.entity
  for _ = 1, self.count do
    entity:get("widget")
  end
end

function works.set(self)
  local entity = self.entity
  for index = 1, self.count do
    entity:set("widget", { value = index / self.count })
  end
end

function works.lock_on(self)
  assert(combat.lock_on(self.entity))
end

function works.with()
  assert(#world.with("sun") == 1)
end

-- Spawns in the first tick, and despawns in the second.
function works.despawn(self)
  for _, child in ipairs(self.entity:children()) do
    child:despawn()
  end
  for _ = 1, self.tick == 1 and self.count or 0 do
    world.spawn("Child").parent = self.entity
  end
end

function works.weapons()
  assert(combat.weapon("w1").damage == 10)
end

function works.records(self)
  if self.tick == 1 then
    self.kept = {}
    for index = 1, self.count do
      self.kept[index] = { id = index, name = "item " .. index, weight = index / 7 }
    end
  end
end

function Costs:update()
  self.tick = (self.tick or 0) + 1
  works[self.work](self)
end

return Costs
