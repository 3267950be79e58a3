-- The player's bars, the foes' health, the mark of a lock, and a word for each outcome.

local BARS = {
  { bind = "health", text = "Health {health}", color = { 0.7, 0.16, 0.14 }, width = 300, height = 22 },
  { bind = "stamina", text = "Stamina {stamina}", color = { 0.17, 0.48, 0.24 }, width = 300, height = 22 },
  { bind = "hunger", text = "Hunger {hunger}", color = { 0.6, 0.37, 0.1 }, width = 160, height = 22, is_need = true },
  { bind = "thirst", text = "Thirst {thirst}", color = { 0.16, 0.4, 0.7 }, width = 160, height = 22, is_need = true },
}
local KEYS = {
  { "attack", ui.text("Attack") }, { "heavy_attack", ui.text("Heavy attack") }, { "guard", ui.text("Guard") },
  { "parry", ui.text("Parry") }, { "roll", ui.text("Roll") }, { "kick", ui.text("Kick") },
  { "lock_on", ui.text("Lock on") }, { "run", ui.text("Sprint") }, { "cast", ui.text("Fire") },
  { "bash", ui.text("Bash") }, { "drink", ui.text("Drink") }, { "swap_weapon", ui.text("Next weapon") },
  { "climb", ui.text("Climb") }, { "bag", ui.text("Bag") },
}
local LOOK_EVERY = 15 -- ticks, for new foes
local WORDS = {
  blocked = ui.text("Blocked"), parried = ui.text("Parried!"), dodged = ui.text("Dodged"),
  guard_broken = ui.text("Guard broken"),
}

---@class Hud: Script
---@field player Entity
---@field bars Entity[]
---@field foes table<Entity, Entity> Each one's bar.
---@field actions table<string, boolean> Those that the project has.
---@field mark Entity
---@field hint Entity
---@field keys string
---@field age integer In ticks.
---@field shown table<Entity, table> What each widget was last set to.
local Hud = { properties = { player = { type = "entity" } }, runs_while_paused = true }

---@param fighter Entity
---@return number
local function height_of(fighter)
  local body = fighter:get("character")
  return body and body.height or 1.8
end

---@param fighter Entity
---@param text string
---@param rise number
local function call_out(fighter, text, rise)
  local word = ui.add({ text = text, anchor = "world", text_size = 26 })
  word.position = fighter.world_position + vec3(0, height_of(fighter) + rise, 0)
  tween.to(word, { position = word.position + vec3(0, 0.5, 0), widget = { opacity = 0 } }, 0.9):wait()
  word:despawn()
end

---@param fighter Entity
function Hud:add_foe(fighter)
  if fighter ~= self.player and not self.foes[fighter] then
    self.foes[fighter] = ui.add({
      kind = "bar", anchor = "world", width = 80, height = 8, color = BARS[1].color, visible = false,
    })
  end
end

function Hud:start()
  self.bars, self.foes, self.actions, self.shown, self.age = {}, {}, {}, {}, 0
  for _, action in ipairs(input.actions()) do
    self.actions[action] = true
  end
  for index, bar in ipairs(BARS) do
    self.bars[index] = ui.add({
      kind = "bar", anchor = "top_left", x = 24, y = index * 26 - 6, bind = bar.bind, source = self.player,
      text = bar.text, rich = true, width = bar.width, height = bar.height, color = bar.color, text_size = 15,
    })
  end
  self.mark = ui.add({ kind = "panel", anchor = "world", width = 9, height = 9, visible = false })
  self.hint = ui.add({ anchor = "bottom", y = -10, text_size = 15, style = "prompt", rich = true })
  self.keys = self:describe_keys()
  for name, word in pairs(WORDS) do
    events.on(name, function(event)
      call_out(event.entity, word, name == "guard_broken" and 0.7 or 0.3)
    end)
  end
  events.on("hurt", function(event)
    self:add_foe(event.entity)
    call_out(event.entity, ("%.0f"):format(event.amount), 0.3)
  end)
end

-- A component's `set` costs far more than a comparison, and most ticks change nothing.
---@param widget Entity
---@param fields table<string, any>
function Hud:show(widget, fields)
  local shown = self.shown[widget] or {}
  if shown.value ~= fields.value or shown.text ~= fields.text or shown.visible ~= fields.visible then
    widget:set("widget", fields)
    self.shown[widget] = fields
  end
end

---@return string
function Hud:describe_keys()
  local keys, args = {}, {}
  for _, key in ipairs(KEYS) do
    if self.actions[key[1]] then
      local gap = #keys == 0 and "" or #keys % 9 == 0 and "\n" or "    "
      keys[#keys + 1], args[key[1]] = ("%s[key=%s] {@%s}"):format(gap, key[1], key[1]), key[2]
    end
  end
  self.hint:set("widget", { args = args })
  return table.concat(keys)
end

---@param entity Entity?
---@return boolean
local function is_fighter(entity)
  return entity ~= nil and entity:is_alive() and entity:has("fighter")
end

function Hud:show_foes()
  for fighter, bar in pairs(self.foes) do
    if is_fighter(fighter) then
      local foe = combat.status(fighter)
      local is_wounded = foe.is_alive and foe.health < foe.max_health
      self:show(bar, { value = foe.health / foe.max_health, visible = is_wounded })
      if is_wounded then
        bar.position = fighter.world_position + vec3(0, height_of(fighter) + 0.5, 0)
      end
    else
      self.foes[fighter], self.shown[bar] = nil, nil
      bar:despawn()
    end
  end
end

function Hud:update()
  if self.age % LOOK_EVERY == 0 then
    for _, fighter in ipairs(world.with("fighter")) do
      self:add_foe(fighter)
    end
  end
  self.age = self.age + 1
  self:show_foes()
  if is_fighter(self.player) then
    self:show_player()
  end
end

function Hud:show_player()
  local status = combat.status(self.player)
  for index, bar in ipairs(BARS) do
    self:show(self.bars[index], { visible = not bar.is_need or self.player:has("needs") })
  end
  local target = is_fighter(status.target) and status.target or nil
  self:show(self.mark, { visible = target ~= nil })
  if target then
    self.mark.position = target.world_position + vec3(0, height_of(target) * 2 / 3, 0)
  end
  local text = status.is_safe and self.player:has("needs") and ui.text("Hunger and thirst rest here") or self.keys
  self:show(self.hint, { text = text, visible = ui.menu() == nil })
end

return Hud
