-- Leaves for the smugglers' trees.

local leaves = {}

---Goes round the entities with the tag `post`.
---@param entity Entity
---@return boolean
function leaves.next_post(entity)
  local posts, rounds = world.tagged("post"), ai.get(entity, "rounds") + 1
  if #posts == 0 then
    return false
  end
  ai.set(entity, "rounds", rounds)
  ai.set(entity, "post", posts[rounds % #posts + 1])
  return true
end

return leaves
