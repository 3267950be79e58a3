-- Gives the lessons, and deals the slow, soft blows that they need.

local course = require("yard.lessons")
local journey = require("journey.journey")
local menu = require("menus.menu")

local REACH = 1.8
local CHASE = 9
local SECONDS_BETWEEN_BLOWS = 2.4
local FAREWELL = ui.text("You will do. The island's lamp has been dark since Tomas went, and smugglers like it so. \z
  Take the ferry over and light it, and you will see where they land.")

---@class Sergeant: Script
---@field pupil Entity
---@field done integer How often the lesson at hand has gone right.
---@field patience number Seconds until the next blow.
---@field was_rolled_from boolean? Whether the pupil has rolled from the blow under way, and is unhurt.
local Sergeant = {
  properties = { pupil = { type = "entity" } },
  saved = { done = 0, patience = SECONDS_BETWEEN_BLOWS },
}

function Sergeant:speak()
  local lesson = course.current()
  menu.note(ui.text("Sergeant"), lesson and lesson.speech or FAREWELL, journey.checkpoint)
end

function Sergeant:next_lesson()
  dialogue.set_quest("training", dialogue.quest("training") + 1)
  dialogue.set_fact("trained", course.current() == nil)
  self.done, self.patience = 0, SECONDS_BETWEEN_BLOWS
  combat.lock_off(self.entity)
  combat.lock_off(self.pupil)
  combat.heal(self.pupil, 100)
  self:speak()
end

---@param name string
function Sergeant:count(name)
  local lesson = course.current()
  if lesson and lesson.name == name and self.done < lesson.count then
    self.done = self.done + 1
    audio.play("assets/sounds/chime.ogg", { volume = 0.4, pitch = 0.9 + 0.1 * self.done })
  end
end

function Sergeant:start()
  combat.set_modifier(self.entity, "damage", "teaching", 0.25)
  combat.set_modifier(self.entity, "cost", "teaching", 0)
  self.pupil:on("hit", function(event)
    if event.action == "riposte" then
      self:count("parry")
    elseif combat.status(self.pupil).target == event.other then
      self:count("strike")
    end
  end)
  self.pupil:on("blocked", function()
    self:count("guard")
  end)
  self.pupil:on("action_started", function(event)
    self.was_rolled_from = event.action == "roll" and combat.status(self.entity).is_attacking or self.was_rolled_from
  end)
end

function Sergeant:on_interacted()
  if dialogue.quest("training") == 0 then
    self:next_lesson()
  else
    self:speak()
  end
end

function Sergeant:on_hit()
  self.was_rolled_from = false
end

function Sergeant:on_hurt()
  combat.heal(self.entity, 1000)
end

function Sergeant:on_died()
  combat.revive(self.entity)
end

function Sergeant:on_action_ended()
  if self.was_rolled_from then
    self:count("roll")
  end
  self.was_rolled_from = false
end

---@param dt number
function Sergeant:spar(dt)
  local way = (self.pupil.world_position - self.entity.world_position):flat()
  if way:length() > CHASE or not combat.lock_on(self.entity, self.pupil) then
    return
  end
  combat.move(self.entity, way:length() > REACH and way or vec3())
  self.patience = self.patience - dt
  if self.patience <= 0 and way:length() <= REACH + 0.2 and combat.act(self.entity, "attack") then
    self.patience = SECONDS_BETWEEN_BLOWS
  end
end

---@param dt number
function Sergeant:update(dt)
  local lesson = course.current()
  local is_sparring = lesson ~= nil and lesson.place == self.entity.name
  self.entity:set("interactable", { enabled = not is_sparring })
  if lesson and self.done >= lesson.count then
    -- Words wait until the last blow has been seen to its end.
    if not (combat.status(self.pupil).is_attacking or combat.status(self.entity).action) then
      self:next_lesson()
    end
  elseif is_sparring then
    self:spar(dt)
  end
end

return Sergeant
