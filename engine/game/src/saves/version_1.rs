//! Saves of format version 1, which hold every entity whole.

use std::collections::{BTreeMap, HashMap, HashSet};

use riposte_world::{EntityId, Origins, Registry, Result, Scene, SceneEntity, Sound, World};
use serde::Deserialize;
use serde_json::Value;

use super::{
    changes,
    format::{Fields, Record, Save, Spawn, Talking, VERSION},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SaveV1 {
    #[serde(rename = "version")]
    _version: u64,
    pub(super) scene: String,
    played_ticks: u64,
    random: u64,
    music: Option<Sound>,
    data: Value,
    entities: Vec<SceneEntity>,
    states: BTreeMap<EntityId, State>,
    #[serde(default)]
    dialogue: Talking,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct State {
    script: Option<Fields>,
    momentum: Option<riposte_physics::Momentum>,
    animation: Option<riposte_animation::Bookmark>,
    fighter: Option<riposte_combat::SavedFighter>,
    brain: Option<riposte_ai::Memory>,
}

impl SaveV1 {
    /// It cannot tell what play has done from what a patch has, so all that differs from the scene
    /// counts as play's, and it loads as it was saved. `authored` is none if the scene is gone.
    pub(super) fn upgrade(mut self, authored: Option<&Scene>, registry: &Registry) -> Result<Save> {
        let saved = Scene::of(self.entities);
        saved.check_hierarchy()?;
        let mut world = World::default();
        let members = authored.map_or_else(Default::default, |scene| {
            // The load itself reports what is wrong with the scene.
            drop(scene.spawn(&mut world, registry));
            Origins::capture(&scene.entities, &world, registry)
        });
        let mut baselines = HashMap::<_, _>::from_iter(members.iter().map(|(_, it)| (it.id(), it)));
        let ids = HashSet::<_>::from_iter(saved.entities.iter().map(|entity| &entity.id));

        let mut entities = BTreeMap::new();
        for (order, after) in saved.entities.iter().enumerate() {
            let baseline = baselines.remove(&after.id);
            let mut before =
                baseline.map_or_else(|| SceneEntity::new(after.id.clone(), ""), |it| it.record());
            before.map_references(registry, |id| ids.contains(id).then(|| id.clone()));
            let state = self.states.remove(&after.id).unwrap_or_default();
            let path = after.components.get("script").and_then(|script| script["path"].as_str());
            let record = Record {
                spawned: baseline.is_none().then(|| Spawn { order, ..Spawn::default() }),
                script: state.script.as_ref().and(path).map(str::to_owned),
                fields: state.script.unwrap_or_default(),
                momentum: state.momentum,
                animation: state.animation,
                fighter: state.fighter,
                brain: state.brain,
                ..changes::between(&before, after, registry)
            };
            entities.insert(after.id.clone(), record);
        }
        for id in baselines.into_keys() {
            entities.insert(id.clone(), Record { despawned: true, ..Record::default() });
        }
        Ok(Save {
            subscenes: Default::default(),
            version: VERSION,
            save_version: 1,
            time: None,
            played_ticks: self.played_ticks,
            scene: self.scene,
            is_whole: authored.is_none(),
            digest: None,
            moves: Vec::new(),
            spawn_count: 0,
            random: self.random,
            music: self.music,
            actions: Vec::new(),
            data: self.data,
            tables: Vec::new(),
            dialogue: self.dialogue,
            entities,
        })
    }
}
