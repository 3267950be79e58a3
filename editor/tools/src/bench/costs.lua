-- The work that `bench costs` times. Each entity does the piece that its `work` names.

---@class Costs: Script
---@field work string
---@field count integer
---@field tick integer
---@field kept any
local Costs = { properties = { work = "", count = 1 } }

---@type table<string, fun(script: Costs)>
local works = {}

---@param script Costs
function works.get(script)
  local entity = script.entity
  for _ = 1, script.count do
    entity:get("widget")
  end
end

---@param script Costs
function works.set(script)
  local entity = script.entity
  for index = 1, script.count do
    entity:set("widget", { value = index / script.count })
  end
end

---@param script Costs
function works.lock_on(script)
  assert(combat.lock_on(script.entity))
end

function works.with()
  assert(#world.with("sun") == 1)
end

-- Spawns in the first tick, and despawns in the second.
---@param script Costs
function works.despawn(script)
  for _, child in ipairs(script.entity:children()) do
    child:despawn()
  end
  for _ = 1, script.tick == 1 and script.count or 0 do
    world.spawn("Child").parent = script.entity
  end
end

function works.weapons()
  assert(combat.weapon("w1").damage == 10)
end

---@param script Costs
function works.records(script)
  if script.tick == 1 then
    script.kept = {}
    for index = 1, script.count do
      script.kept[index] = { id = index, name = "item " .. index, weight = index / 7 }
    end
  end
end

function Costs:update()
  self.tick = (self.tick or 0) + 1
  works[self.work](self)
end

return Costs
