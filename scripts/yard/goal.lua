local course = require("yard.lessons")

---@return Goal
return function()
  local lesson = course.current()
  if lesson then
    local done = assert(assert(world.find("Sergeant")):script()).done
    return { text = lesson.task, args = { done = done, count = lesson.count }, place = lesson.place }
  elseif dialogue.fact("trained") then
    return { text = "Take the ferry to the island.", place = "North gate" }
  end
  return { text = "Report to the sergeant.", place = "Sergeant" }
end
