-- The boss. He fences with care at first, by a trained policy. Once he is badly hurt he sets his blade alight,
-- and a behaviour tree has him press the attack, where the policy would only roll away.

-- The policy was trained to beat a perfect guard. People get softer blows from it.
local DAMAGE = 0.6

---@class Captain: Script
local Captain = {}

function Captain:start()
  combat.set_modifier(self.entity, "damage", "story", DAMAGE)
end

function Captain:on_target_found()
  dialogue.set_fact("fighting_captain")
  audio.music("assets/sounds/battle.ogg", { volume = 0.55, fade = 0.5 })
end

function Captain:on_target_lost()
  dialogue.set_fact("fighting_captain", false)
  audio.music(nil, { fade = 3 })
end

function Captain:on_phase_changed()
  assert(self.entity:find("Flames")):set("particles", { emitting = true })
  self.entity:set("brain", { file = "assets/brains/aggressive.tree.json" })
  self.entity:set("fighter", { poise = 30, poise_recovery = 10 })
  combat.set_modifier(self.entity, "speed", "rage", 1.4)
  ai.alert(self.entity, world.find("Player"))
end

function Captain:on_died()
  assert(self.entity:find("Flames")):set("particles", { emitting = false })
  self:on_target_lost()
end

return Captain
