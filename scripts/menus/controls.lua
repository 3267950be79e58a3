-- Menus that bind actions to other keys. The keyboard and mouse are bound apart from the gamepad.

local menu = require("menus.menu")

---@type { title: string, actions: string[] }[]
local PAGES = {
  {
    title = "Keys for moving",
    actions = { "move_forward", "move_back", "move_left", "move_right", "run", "jump", "interact" },
  },
  { title = "Keys for fighting", actions = { "attack", "heavy_attack", "guard", "parry", "roll", "kick", "lock_on" } },
}

local controls = {}

---@param key Key
---@return boolean
local function is_on_pad(key)
  return key:find("^pad_") ~= nil
end

---@param action string
---@param gone fun(key: Key): boolean
---@param added Key?
local function replace(action, gone, added)
  local keys = { added }
  for _, key in ipairs(input.keys(action)) do
    if not gone(key) and key ~= added then
      table.insert(keys, key)
    end
  end
  input.bind(action, keys)
end

---An action that had the key takes the old one, so that none is left without.
---@param action string
---@param key Key
local function bind(action, key)
  local function is_alike(other)
    return is_on_pad(other) == is_on_pad(key)
  end
  local old
  for _, other in ipairs(input.keys(action)) do
    old = (other == key or (not old and is_alike(other))) and other or old
  end
  for _, page in ipairs(PAGES) do
    for _, rival in ipairs(page.actions) do
      for _, taken in ipairs(input.keys(rival)) do
        if taken == key then
          replace(rival, function(other) return other == key end, old)
        end
      end
    end
  end
  replace(action, is_alike, key)
end

---@param action string
---@param back fun()
local function ask_for_key(action, back)
  menu.open(("Press a key for %s"):format((action:gsub("_", " "))))
  local hint = menu.add({ text = "Esc or Start keeps it as it is.", text_size = 18 })
  local key
  repeat
    wait()
    key = input.any_key()
  until key or not hint:is_alive()
  if key then
    if key ~= "escape" and key ~= "pad_start" then
      bind(action, key)
    end
    -- The key must not also work the next menu.
    wait()
    back()
  end
end

---@param page { title: string, actions: string[] }
---@param back fun()
local function open(page, back)
  local function again()
    open(page, back)
  end
  menu.open(page.title, back)
  for _, action in ipairs(page.actions) do
    local name = action:gsub("_", " "):gsub("^.", string.upper)
    menu.button(("%s: %s"):format(name, input.label(action)), function()
      ask_for_key(action, again)
    end)
  end
  menu.button("Reset all keys", function()
    for _, action in ipairs(input.actions()) do
      input.bind(action, nil)
    end
    again()
  end)
  menu.button("Back", back)
end

---Adds a button for each page to the open menu.
---@param back fun()
function controls.add_buttons(back)
  for _, page in ipairs(PAGES) do
    menu.button(page.title, function()
      open(page, back)
    end)
  end
end

return controls
