-- Binds actions to other keys. The keyboard and mouse are bound apart from the gamepad.

local stack = require("screens.stack")

-- Those that the project lacks are left out.
local ACTIONS = {
  { "move_forward", ui.text("Forward") }, { "move_back", ui.text("Backward") },
  { "move_left", ui.text("Left") }, { "move_right", ui.text("Right") },
  { "run", ui.text("Sprint") }, { "jump", ui.text("Jump") }, { "interact", ui.text("Use") },
  { "attack", ui.text("Attack") }, { "heavy_attack", ui.text("Heavy attack") }, { "guard", ui.text("Guard") },
  { "parry", ui.text("Parry") }, { "roll", ui.text("Roll") }, { "lock_on", ui.text("Lock on") },
  { "kick", ui.text("Kick") }, { "cast", ui.text("Fire") }, { "bash", ui.text("Bash") }, { "drink", ui.text("Drink") },
  { "swap_weapon", ui.text("Next weapon") }, { "climb", ui.text("Climb") }, { "bag", ui.text("Bag") },
}

local keys = { is_asking = false }

---@return { [1]: string, [2]: string }[]
local function listed()
  local known, all = {}, {}
  for _, action in ipairs(input.actions()) do
    known[action] = true
  end
  for _, row in ipairs(ACTIONS) do
    all[#all + 1] = known[row[1]] and row or nil
  end
  return all
end

---Gives an action a key in place of those on the same device, and returns the first of those.
---@param action string
---@param key Key
---@return Key?
local function replace(action, key)
  local kept, old = { key }, nil
  for _, other in ipairs(input.keys(action)) do
    if (other:find("^pad_") == nil) ~= (key:find("^pad_") == nil) then
      table.insert(kept, other)
    elseif not old or other == key then
      old = other
    end
  end
  input.bind(action, kept)
  return old
end

---An action that had the key takes the old one, so that none is left without.
---@param action string
---@param key Key
local function bind(action, key)
  local old = replace(action, key)
  for _, row in ipairs(listed()) do
    for _, taken in ipairs(input.keys(row[1])) do
      if taken == key and row[1] ~= action and old and old ~= key then
        replace(row[1], old)
      end
    end
  end
end

---An open menu keeps its own keys from `input.pressed`, so this goes by the bindings.
---@param key Key
---@return boolean
local function is_pause_key(key)
  for _, bound in ipairs(input.keys("pause")) do
    if bound == key then
      return true
    end
  end
  return false
end

---@param action string
---@param back fun()
local function ask(action, back)
  local prompt = stack.open("assets/prefabs/screens/press_a_key.prefab.json")
  keys.is_asking = true
  local key
  repeat
    wait()
    key = input.any_key()
  until key or not prompt:is_alive()
  if key and not is_pause_key(key) then
    bind(action, key)
  end
  -- The key must not also work the next menu.
  wait()
  keys.is_asking = false
  if key then
    keys.open(back, action)
  end
end

---@param back fun()
---@param focused string? The action to start at.
function keys.open(back, focused)
  stack.open("assets/prefabs/screens/keys.prefab.json", back)
  for place, row in ipairs(listed()) do
    local button = world.instantiate("assets/prefabs/screens/binding.prefab.json")
    button.parent = stack.widget("Actions")
    button:set("widget", { text = row[2] })
    assert(button:find("Key")):set("widget", { text = ("[key=%s]"):format(row[1]) })
    button:on("clicked", function()
      ask(row[1], back)
    end)
    if place == 1 or row[1] == focused then
      ui.focus(button)
    end
  end
  stack.widget("Reset all keys"):on("clicked", function()
    for _, action in ipairs(input.actions()) do
      input.bind(action, nil)
    end
  end)
end

return keys
