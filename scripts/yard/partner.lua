-- Spars with whoever asks or strikes it, until one of them is down. It uses the gate as the player does.

local REACH = 1.9
local REACTION_TIME = 0.2

---@class Partner: Script
---@field opponent Entity?
---@field patience number Seconds until it next attacks.
---@field watched number Seconds for which it has seen an attack coming.
---@field will_guard boolean?
local Partner = { saved = { "opponent", patience = 1, watched = 0 } }

---@param opponent Entity?
function Partner:engage(opponent)
  self.opponent = opponent
  self.entity:set("interactable", { enabled = opponent == nil })
  if not opponent then
    combat.cancel(self.entity)
    combat.lock_off(self.entity)
  end
end

---@param loaded boolean
function Partner:start(loaded)
  if loaded and not combat.status(self.entity).is_alive then
    self:on_died()
  end
end

---@param event InteractionEvent
function Partner:on_interacted(event)
  self:engage(event.by)
end

---@param event CombatEvent
function Partner:on_hurt(event)
  self:engage(event.other or self.opponent)
end

function Partner:on_died()
  wait(4)
  combat.revive(self.entity)
  self:engage(nil)
end

---@param foe FighterStatus
---@param dt number
---@return boolean
function Partner:sees_a_blow_coming(foe, dt)
  if self.watched == 0 then
    self.will_guard = math.random() < 0.5
  end
  self.watched = foe.is_attacking and self.watched + dt or 0
  return self.will_guard == true and self.watched > REACTION_TIME
end

---@param dt number
function Partner:update(dt)
  local entity, opponent = self.entity, self.opponent
  if not opponent or not combat.status(entity).is_alive then
    return
  elseif not opponent:is_alive() or not combat.lock_on(entity, opponent) then
    combat.heal(entity, combat.status(entity).max_health)
    return self:engage(nil)
  end
  local way = (opponent.world_position - entity.world_position):flat()
  local guards = self:sees_a_blow_coming(combat.status(opponent), dt)
  combat.hold(entity, "guard", guards)
  combat.move(entity, way:length() > REACH and way or vec3())
  self.patience = self.patience - dt
  if self.patience <= 0 and way:length() <= REACH + 0.2 and not guards and combat.act(entity, "attack") then
    -- Half the time it follows up at once.
    self.patience = math.random() < 0.5 and 0.5 or 1.5 + math.random()
  end
end

return Partner
