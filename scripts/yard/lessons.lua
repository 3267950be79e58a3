-- What the sergeant teaches, in order. The stage of the quest `training` is the number of the one at hand.

---@class Lesson
---@field name string
---@field speech string With the keys of `actions` in place of each `%s`.
---@field task string The same.
---@field actions string[]
---@field count integer How often it must go right.
---@field place string

---@type Lesson[]
local lessons = {
  {
    name = "strike", actions = { "lock_on", "attack" }, count = 3, place = "Dummy",
    speech = "So you are going after Tomas. Not until I pass you. Fix your eye on that dummy with %s, "
      .. "and strike with %s. Every swing costs breath, so mind the green bar.",
    task = "Lock on with %s, and strike the dummy with %s.",
  },
  {
    name = "guard", actions = { "guard" }, count = 2, place = "Sergeant",
    speech = "Straw does not hit back. I do. Face me, and hold %s. A guard lasts as long as your breath.",
    task = "Hold %s to block the sergeant's blows.",
  },
  {
    name = "roll", actions = { "roll" }, count = 2, place = "Sergeant",
    speech = "An axe will go through that. Watch for the glint as a blow begins, and roll with %s.",
    task = "Roll with %s when you see the glint.",
  },
  {
    name = "parry", actions = { "parry", "attack" }, count = 1, place = "Sergeant",
    speech = "Now the one that wins fights. Just after the glint, parry with %s. While I reel, strike with %s.",
    task = "Parry with %s just after the glint, then riposte with %s.",
  },
}

local course = {}

---@return Lesson? # Nil before the first, and after the last.
function course.current()
  return lessons[dialogue.quest("training")]
end

---@param lesson Lesson
---@param text string
---@return string
function course.with_keys(lesson, text)
  local keys = {}
  for index, action in ipairs(lesson.actions) do
    keys[index] = input.label(action)
  end
  return text:format(table.unpack(keys))
end

return course
