-- Brings saved games up to the `save_version` in riposte.toml. `assets/renames.json` has been followed by then.

local ISLAND = "assets/scenes/island.scene.json"

local steps = {}

---The headland and the cove have become the island, so only the story can be taken along.
---@param save table
local function move_to_the_island(save)
  local story, captain = save.dialogue.state.story, save.entities.captain
  story.facts = story.facts or {}
  if captain then
    table.insert(story.facts, "lit_lamp")
  end
  save.entities = {}
  if story.items and story.items.cage_key then
    local vault = { ["vault/captain"] = { despawned = true } }
    save.subscenes = { vault = { scene = "assets/scenes/island/vault.scene.json", entities = vault } }
  end
end

---These saves held their whole scene. Keep what play can change, and let the scenery be as it is now.
---@param save table
local function drop_the_scenery(save)
  for id, record in pairs(save.entities) do
    local is_carried = id == "pack" or id == "player/weapon" or record.parent == "player/hand"
    if id == "player" or record.fighter then
      record.changed = { transform = (record.changed or {}).transform, fighter = (record.changed or {}).fighter }
      record.added, record.removed = nil, nil
    elseif not is_carried then
      local has_fields = next(record.fields) ~= nil and not record.spawned
      save.entities[id] = has_fields and { script = record.script, fields = record.fields } or nil
    end
  end
end

---@param save table
steps[2] = function(save)
  local held = save.dialogue.state.story.items
  if held then
    held.coin, held.crowns = held.crowns, nil
  end
  save.data.way = nil
  if save.scene == ISLAND then
    move_to_the_island(save)
  else
    drop_the_scenery(save)
  end
end

return steps
