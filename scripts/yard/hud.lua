-- The player's bars, the foes' health, the mark of a lock, and a word for each outcome.

local BARS = {
  { stat = "health", of = "max_health", color = { 0.85, 0.22, 0.2 }, width = 300, height = 20 },
  { stat = "stamina", of = "max_stamina", color = { 0.35, 0.78, 0.35 }, width = 300, height = 20 },
  { stat = "hunger", color = { 0.9, 0.62, 0.2 }, width = 160, height = 18 },
  { stat = "thirst", color = { 0.3, 0.6, 0.95 }, width = 160, height = 18 },
}
local KEYS = {
  { "attack", "attack" }, { "heavy_attack", "heavy" }, { "guard", "guard" }, { "parry", "parry" },
  { "roll", "roll" }, { "kick", "kick" }, { "lock_on", "lock on" }, { "run", "sprint" },
}
local WORDS = { blocked = "Blocked", parried = "Parried!", dodged = "Dodged", guard_broken = "Guard broken" }

---@class Hud: Script
---@field player Entity
---@field bars Entity[]
---@field foes table<Entity, Entity> Each one's bar.
---@field actions table<string, boolean> Those that the project has.
---@field mark Entity
---@field hint Entity
local Hud = { properties = { player = { type = "entity" } }, runs_while_paused = true }

---@param fighter Entity
---@param text string
---@param rise number
local function call_out(fighter, text, rise)
  local word = ui.add({ text = text, anchor = "world", text_size = 26 })
  word.position = fighter.world_position + vec3(0, rise, 0)
  tween.to(word, { position = word.position + vec3(0, 0.5, 0), widget = { opacity = 0 } }, 0.9):wait()
  word:despawn()
end

function Hud:start()
  self.bars, self.foes, self.actions = {}, {}, {}
  for _, action in ipairs(input.actions()) do
    self.actions[action] = true
  end
  for index, bar in ipairs(BARS) do
    self.bars[index] = ui.add({
      kind = "bar", anchor = "top_left", x = 24, y = index * 26 - 6,
      width = bar.width, height = bar.height, color = bar.color, text_size = 15,
    })
  end
  for _, fighter in ipairs(world.with("fighter")) do
    if fighter ~= self.player then
      self.foes[fighter] = ui.add({ kind = "bar", anchor = "world", width = 80, height = 8, color = BARS[1].color })
    end
  end
  self.mark = ui.add({ kind = "panel", anchor = "world", width = 9, height = 9, visible = false })
  self.hint = ui.add({ anchor = "bottom", y = -48, text_size = 17, opacity = 0.9 })
  for name, word in pairs(WORDS) do
    events.on(name, function(event)
      call_out(event.entity, word, name == "guard_broken" and 2.5 or 2.1)
    end)
  end
  events.on("hurt", function(event)
    call_out(event.entity, ("%.0f"):format(event.amount), 2.1)
  end)
end

function Hud:update()
  local status = combat.status(self.player)
  for index, bar in ipairs(BARS) do
    local level = status[bar.stat]
    local text = ("%s %d"):format(bar.stat, math.ceil(level))
    local value, matters = level / (bar.of and status[bar.of] or 100), bar.of ~= nil or self.player:has("needs")
    self.bars[index]:set("widget", { value = value, text = text, visible = matters })
  end
  for fighter, bar in pairs(self.foes) do
    local foe = combat.status(fighter)
    bar.position = fighter.world_position + vec3(0, 2.3, 0)
    local is_wounded = foe.is_alive and foe.health < foe.max_health
    bar:set("widget", { value = foe.health / foe.max_health, visible = is_wounded })
  end
  self.mark:set("widget", { visible = status.target ~= nil })
  if status.target then
    self.mark.position = status.target.world_position + vec3(0, 1.2, 0)
  end
  local keys = {}
  for _, key in ipairs(KEYS) do
    if self.actions[key[1]] then
      table.insert(keys, ("%s: %s"):format(input.label(key[1]), key[2]))
    end
  end
  local text = status.is_safe and "Hunger and thirst rest here" or table.concat(keys, "    ")
  self.hint:set("widget", { text = text, visible = ui.menu() == nil })
end

return Hud
