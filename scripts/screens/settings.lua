-- The player's settings. Each widget of the screen is named after the setting that it holds.

local stack = require("screens.stack")

local SWITCHES = { subtitles = true, shake = true, fullscreen = false, vsync = true, dynamic_scale = false }
local SLIDERS = { master_volume = 1, music_volume = 1, safe_margin = 0 }
-- What each option of a drop-down stands for, and the one to start with.
local CHOICES = {
  text_size = { 0.85, 1, 1.25, 1.5, usual = 1 },
  run_mode = { "hold", "toggle", usual = "hold" },
  guard_mode = { "hold", "toggle", usual = "hold" },
  quality = { "automatic", "low", "medium", "high", usual = "automatic" },
}
local WIDEST_MARGIN = 0.1

local settings = {}

---@param values any[]
---@param value any
---@return integer?
local function place_of(values, value)
  for place, other in ipairs(values) do
    if other == value then
      return place
    end
  end
end

---@param name string
---@return any
local function chosen(name)
  local value = game.setting(name)
  return place_of(CHOICES[name], value) and value or CHOICES[name].usual
end

---@param name string
---@return number
local function level(name)
  return math.max(0, math.min(1, game.setting(name, SLIDERS[name])))
end

function settings.apply()
  ui.set_language(game.setting("language", "") ~= "" and game.setting("language") or nil)
  ui.set_text_scale(chosen("text_size"))
  ui.set_subtitles(game.setting("subtitles", SWITCHES.subtitles))
  ui.set_safe_margin(level("safe_margin") * WIDEST_MARGIN)
  input.set_toggle("run", chosen("run_mode") == "toggle")
  input.set_toggle("guard", chosen("guard_mode") == "toggle")
  game.set_quality(chosen("quality") ~= "automatic" and chosen("quality") or nil)
  game.set_fullscreen(game.setting("fullscreen", SWITCHES.fullscreen))
  game.set_vsync(game.setting("vsync", SWITCHES.vsync))
  game.set_dynamic_scale(game.setting("dynamic_scale", SWITCHES.dynamic_scale) and 60 or nil)
  audio.set_volume("master", level("master_volume"))
  audio.set_volume("music", level("music_volume"))
end

---@param name string
---@param fields Component.widget
---@param value_for fun(value: number): any
local function connect(name, fields, value_for)
  stack.widget(name):set("widget", fields)
  stack.widget(name):on("changed", function(event)
    game.set_setting(name, value_for(event.value))
    settings.apply()
  end)
end

local function connect_language()
  -- The texts are written in English, so that needs no catalog.
  local codes, names = { "", "en" }, { ui.text("Automatic"), "English" }
  for _, language in ipairs(ui.languages()) do
    table.insert(codes, language.code)
    table.insert(names, language.name)
  end
  local selected = place_of(codes, game.setting("language", "")) or 1
  connect("language", { options = names, selected = selected, visible = #codes > 2 }, function(place)
    return codes[place]
  end)
end

---@param back fun()
function settings.open(back)
  stack.open("assets/prefabs/screens/settings.prefab.json", back)
  connect_language()
  for name, usual in pairs(SWITCHES) do
    connect(name, { checked = game.setting(name, usual) }, function(value)
      return value == 1
    end)
  end
  for name in pairs(SLIDERS) do
    connect(name, { value = level(name) }, tonumber)
  end
  for name, values in pairs(CHOICES) do
    connect(name, { selected = place_of(values, chosen(name)) }, function(place)
      return values[place]
    end)
  end
end

return settings
