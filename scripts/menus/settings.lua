-- The player's settings, and their menu.

local controls = require("menus.controls")
local menu = require("menus.menu")

local VOLUMES = { { bus = "master", text = "Volume" }, { bus = "music", text = "Music" } }
local NEXT_QUALITY = { automatic = "low", low = "medium", medium = "high", high = "automatic" }

local settings = {}

---@return string
local function quality()
  local chosen = game.setting("quality", "automatic")
  return NEXT_QUALITY[chosen] and chosen or "automatic"
end

---@param bus string
---@return number
local function volume(bus)
  return math.max(0, math.min(1, game.setting(bus .. "_volume", 1)))
end

function settings.apply()
  game.set_quality(quality() ~= "automatic" and quality() or nil)
  game.set_fullscreen(game.setting("fullscreen", false))
  game.set_vsync(game.setting("vsync", true))
  game.set_dynamic_scale(game.setting("dynamic_scale", false) and 60 or nil)
  for _, slider in ipairs(VOLUMES) do
    audio.set_volume(slider.bus, volume(slider.bus))
  end
end

---@param name string
---@param value boolean|number|string
local function choose(name, value)
  game.set_setting(name, value)
  settings.apply()
end

---@param text string
---@param name string
---@param usual boolean
local function add_switch(text, name, usual)
  local function label()
    return text .. (game.setting(name, usual) and ": on" or ": off")
  end
  menu.button(label(), function(button)
    choose(name, not game.setting(name, usual))
    button:set("widget", { text = label() })
  end)
end

---@param back fun()
function settings.open(back)
  menu.open("Settings", back)
  for _, slider in ipairs(VOLUMES) do
    menu.add({ kind = "slider", text = slider.text, value = volume(slider.bus) }):on("changed", function(event)
      choose(slider.bus .. "_volume", event.value)
    end)
  end
  menu.button("Graphics: " .. quality(), function(button)
    choose("quality", NEXT_QUALITY[quality()])
    button:set("widget", { text = "Graphics: " .. quality() })
  end)
  add_switch("Full screen", "fullscreen", false)
  add_switch("Vertical sync", "vsync", true)
  add_switch("Adaptive resolution", "dynamic_scale", false)
  add_switch("Camera shake", "shake", true)
  controls.add_buttons(function()
    settings.open(back)
  end)
  menu.button("Back", back)
end

return settings
