-- The story from the title to the ending: its checkpoints, and the way from scene to scene.

local CHECKPOINT = "checkpoint"
local FADE_TIME = 0.5

local journey = {}

---False on a visit to one scene, which leaves the checkpoint alone.
---@return boolean
function journey.is_under_way()
  return game.data.is_under_way == true
end

function journey.checkpoint()
  if journey.is_under_way() then
    game.save(CHECKPOINT)
  end
end

function journey.retry()
  game.load(CHECKPOINT)
end

---@param slot string
function journey.note_save(slot)
  game.set_setting("latest_save", slot)
end

---@return string? slot
function journey.latest_save()
  local latest = game.setting("latest_save", CHECKPOINT)
  local slots = game.saves()
  for _, slot in ipairs(slots) do
    if slot == latest then
      return slot
    end
  end
  return slots[1]
end

---@param from number
---@param to number
local function fade(from, to)
  local veil = ui.add({ kind = "panel", color = { 0, 0, 0 }, opacity = from })
  tween.to(veil, { widget = { opacity = to } }, FADE_TIME):wait()
  if to == 0 then
    veil:despawn()
  end
end

---Waits until the picture is dark.
---@param scene string
function journey.travel(scene)
  fade(0, 1)
  game.data.is_on_title, game.data.is_arriving = nil, true
  game.change_scene(scene)
end

function journey.arrive()
  if game.data.is_arriving then
    game.data.is_arriving = nil
    task.spawn(fade, 1, 0)
  end
end

function journey.forget()
  dialogue.reset()
  for key in pairs(game.data) do
    game.data[key] = nil
  end
end

function journey.begin()
  game.data.is_under_way = true
  game.set_play_time(0)
  journey.travel("assets/scenes/house.scene.json")
end

function journey.leave()
  game.change_scene("assets/scenes/title.scene.json")
end

return journey
