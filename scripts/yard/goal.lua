local course = require("yard.lessons")

---@return string text, string? place
return function()
  local lesson = course.current()
  if lesson then
    local done = assert(assert(world.find("Sergeant")):script()).done
    return ("%s  %d of %d"):format(course.with_keys(lesson, lesson.task), done, lesson.count), lesson.place
  elseif dialogue.fact("trained") then
    return "Leave for the headland.", "North gate"
  end
  return "Report to the sergeant.", "Sergeant"
end
