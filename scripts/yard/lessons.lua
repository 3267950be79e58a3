-- What the sergeant teaches, in order. The stage of the quest `training` is the number of the one at hand.

---@class Lesson
---@field name string
---@field speech string
---@field task string
---@field count integer How often it must go right.
---@field place string

---@type Lesson[]
local lessons = {
  {
    name = "strike", count = 3, place = "Dummy",
    speech = ui.text("So you are going after Tomas. Not until I pass you. Fix your eye on that dummy with \z
      [key=lock_on], and strike with [key=attack]. Every swing costs breath, so mind the green bar."),
    task = ui.text("Lock on with [key=lock_on], and strike the dummy with [key=attack]. {done} of {count}"),
  },
  {
    name = "guard", count = 2, place = "Sergeant",
    speech = ui.text("Straw does not hit back. I do. Face me, and hold [key=guard]. \z
      A guard lasts as long as your breath."),
    task = ui.text("Hold [key=guard] to block the sergeant's blows. {done} of {count}"),
  },
  {
    name = "roll", count = 2, place = "Sergeant",
    speech = ui.text("An axe will go through that. Watch for the glint as a blow begins, and roll with [key=roll]."),
    task = ui.text("Roll with [key=roll] when you see the glint. {done} of {count}"),
  },
  {
    name = "parry", count = 1, place = "Sergeant",
    speech = ui.text("Now the one that wins fights. Just after the glint, parry with [key=parry]. \z
      While I reel, strike with [key=attack]."),
    task = ui.text("Parry with [key=parry] just after the glint, then riposte with [key=attack]."),
  },
}

local course = {}

---@return Lesson? # Nil before the first, and after the last.
function course.current()
  return lessons[dialogue.quest("training")]
end

return course
