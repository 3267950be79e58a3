-- Shows one screen at a time, and pauses the game behind it. Each screen is a prefab.

local stack = {}

---@type Entity?
local shown

---@return boolean
function stack.is_open()
  return shown ~= nil and shown:is_alive()
end

function stack.close()
  if shown and shown:is_alive() then
    shown:despawn()
  end
  shown = nil
  game.set_paused(false)
end

---Takes the place of any that is open. Its button called Back, if it has one, also calls `back`.
---@param prefab string
---@param back fun()? What cancelling it does.
---@return Entity
function stack.open(prefab, back)
  stack.close()
  game.set_paused(true)
  shown = world.instantiate(prefab)
  local button = shown:find("Back")
  if back then
    shown:on("cancelled", back)
  end
  if back and button then
    button:on("clicked", back)
  end
  return shown
end

---The widget with a name in the screen that is open.
---@param name string
---@return Entity
function stack.widget(name)
  return assert(shown and shown:find(name), "the screen has nothing called " .. name)
end

---Asks before something that cannot be undone.
---@param question string
---@param back fun()
---@param act fun()
function stack.confirm(question, back, act)
  stack.open("assets/prefabs/screens/question.prefab.json", back):set("widget", { text = question })
  stack.widget("Yes"):on("clicked", act)
end

return stack
