//! From a running game to a save.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    hash::Hasher,
};

use glam::Vec3;
use riposte_assets::Renames;
use riposte_physics::{Character, RigidBody};
use riposte_script::{Script, Scripts};
use riposte_sim::{SavedEntity, Simulation};
use riposte_world::{
    Baseline, Component, Entity, EntityId, Members, PrefabCopy, Result, SceneEntity, Transform,
    World, hecs::Or,
};
use serde::Deserialize;
use xxhash_rust::xxh3::Xxh3;

use super::{
    changes,
    format::{Record, Save, Settled, Space, Spawn, Talking, VERSION},
};
use crate::Game;

/// A body that is within these of where it was put, apart from a fall, has only settled.
const SETTLED_METRES: f32 = 0.05;
const SETTLED_RADIANS: f32 = 0.05;
/// Anything that is within this, in each of its numbers, has only been put back where it was.
const ROUNDING: f32 = 1e-5;

pub(super) fn saved_copies(sim: &Simulation) -> impl Iterator<Item = &PrefabCopy> {
    sim.origins.copies().iter().filter(|copy| copy.members.iter().any(|it| sim.is_saved(it.0)))
}

/// The same for two games with the same scene, prefabs and scripts.
pub(super) fn digest(sim: &Simulation) -> String {
    let mut hasher = Xxh3::new();
    let copies = saved_copies(sim).map(|copy| &copy.members);
    for (_, baseline) in sim
        .origins
        .scene
        .iter()
        .chain(sim.origins.subscenes.values())
        .chain(copies)
        .flat_map(|members| &**members)
    {
        baseline.hash_into(&mut hasher);
    }
    let mut files = sim.assets.project().files();
    files.retain(|file| file.to_lowercase().ends_with(".lua"));
    files.extend(sim.world.ecs.query::<&Script>().iter().map(|script| script.path.to_string()));
    files.sort();
    files.dedup();
    for file in files {
        Scripts::hash_source(&sim.assets, &file, &mut hasher);
    }
    format!("{:016x}", hasher.finish())
}

fn settled(world: &World, entity: Entity, authored: &SceneEntity) -> Settled {
    let Ok(before) = Transform::deserialize(&authored.components[Transform::NAME]) else {
        return Settled::default();
    };
    let now = world.transform(entity);
    let way = now.position - before.position;
    let (stays, faces_alike) = if world.ecs.satisfies::<Or<&RigidBody, &Character>>(entity) {
        let stays = way.with_y(0.0).length() < SETTLED_METRES && way.y < SETTLED_METRES;
        (stays, stays && now.rotation.angle_between(before.rotation) < SETTLED_RADIANS)
    } else {
        let is_alike = [now.rotation, -now.rotation]
            .iter()
            .any(|it| it.abs_diff_eq(before.rotation, ROUNDING));
        (way != Vec3::ZERO && way.length() < ROUNDING, now.rotation != before.rotation && is_alike)
    };
    Settled {
        position: stays.then_some(before.position),
        rotation: faces_alike.then_some(before.rotation),
    }
}

fn space_of(world: &World, entity: Entity) -> Option<Space> {
    let (matrix, parent) = (world.parent_space(entity), world.parent(entity));
    let parent = parent.and_then(|parent| world.id(parent));
    matrix.is_finite().then(|| Space { parent, transform: Transform::from_matrix(&matrix) })
}

/// What play has done to an entity's name, place and components. With no baseline, it was made empty.
fn changes_of(sim: &Simulation, entity: Entity, baseline: Option<&Baseline>) -> Result<Record> {
    let Simulation { world, registry, .. } = sim;
    let Some(now) = Baseline::capture(world, entity, registry) else {
        return Ok(Record::default());
    };
    let has_momentum = sim.physics.momentum(entity).is_some();
    if baseline == Some(&now) && !has_momentum {
        return Ok(Record::default());
    }
    let mut after = now.record();
    let mut before =
        baseline.map_or_else(|| SceneEntity::new(after.id.clone(), ""), Baseline::record);
    // A reference to what is gone is cleared by every load, and is no change of its own.
    for record in [&mut before, &mut after] {
        record.map_references(registry, |id| sim.saved_id(world.entity(id)?));
    }
    let mut record = changes::between(&before, &after, registry);
    // What could not be loaded must not replace what can.
    for name in record.added.keys().chain(record.changed.keys()) {
        let checked = registry.get(name)?.check(&after.components[name]);
        checked.map_err(|error| world.blame(entity, error))?;
    }
    if baseline.is_some() && record.parent.is_none() {
        record.settled = settled(world, entity, &before);
        if record.changed.contains_key(Transform::NAME) {
            record.space = space_of(world, entity);
        }
    }
    Ok(record)
}

/// Some of a world: its entities, oldest first, and what those have been made from.
pub(super) struct Extent<'a> {
    pub(super) entities: Vec<Entity>,
    pub(super) authored: Vec<&'a Members>,
    pub(super) copies: Vec<&'a PrefabCopy>,
}

fn records(sim: &Simulation, extent: &Extent) -> Result<BTreeMap<EntityId, Record>> {
    let (world, copies) = (&sim.world, extent.copies.iter().copied());
    let mut records = BTreeMap::<EntityId, Record>::new();
    let mut baselines = HashMap::new();
    let groups = extent.authored.iter().map(|members| (*members, None));
    for (members, copy) in groups.chain(copies.map(|copy| (&copy.members, Some(copy)))) {
        for (entity, baseline) in &**members {
            if sim.is_saved(*entity) {
                baselines.insert(*entity, (baseline, copy));
            } else {
                records
                    .insert(baseline.id().clone(), Record { despawned: true, ..Record::default() });
            }
        }
    }

    let mut spawns = BTreeMap::new();
    for (order, entity) in
        extent.entities.iter().copied().filter(|&it| sim.is_saved(it)).enumerate()
    {
        let (Some(id), origin) = (world.id(entity), baselines.get(&entity)) else { continue };
        match origin {
            None => drop(spawns.insert(id.clone(), Spawn { order, ..Spawn::default() })),
            Some((_, Some(copy))) => {
                spawns.entry(copy.members[0].1.id().clone()).or_insert_with(|| Spawn {
                    order,
                    prefab: Some(sim.assets.project().spelling(&copy.prefab)),
                    placement: copy.placement.clone(),
                });
            }
            Some((_, None)) => {}
        }
        let SavedEntity { momentum, animation, fighter, brain } = sim.save_entity(entity);
        let record = Record {
            momentum,
            animation,
            fighter,
            brain,
            ..changes_of(sim, entity, origin.map(|(baseline, _)| *baseline))?
        };
        if record != Record::default() {
            records.insert(id, record);
        }
    }
    for (id, spawn) in spawns {
        records.entry(id).or_default().spawned = Some(spawn);
    }
    Ok(records)
}

impl Game {
    /// With no script's fields.
    pub(super) fn records(&self, extent: &Extent) -> Result<BTreeMap<EntityId, Record>> {
        let (started, tweens) = (self.scripts.started(), self.scripts.save_tweens());
        let (sim, within) = (&*self.sim.borrow(), HashSet::<_>::from_iter(&extent.entities));
        let (world, saved_id) =
            (&sim.world, |entity| sim.saved_id(entity).filter(|_| within.contains(&entity)));
        let mut entities = records(sim, extent)?;
        for (entity, path) in started {
            if let Some(id) = saved_id(entity) {
                entities.entry(id).or_default().script = Some(path.to_string());
            }
        }
        for (entity, tween) in tweens {
            if let Some(id) = saved_id(entity) {
                let record = entities.entry(id).or_default();
                record.tweens.push(tween);
                record.space = space_of(world, entity).filter(|_| record.parent.is_none());
            }
        }
        Ok(entities)
    }

    pub(super) fn capture(&self) -> Result<Save> {
        let values = self.scripts.save_values()?;
        let sim = &*self.sim.borrow();
        let (world, project) = (&sim.world, sim.assets.project());
        let saved_id = |entity| sim.saved_id(entity);
        let authored = sim.origins.scene.iter().chain(sim.origins.subscenes.values()).collect();
        let mut entities = self.records(&Extent {
            entities: world.in_order::<()>(),
            authored,
            copies: saved_copies(sim).collect(),
        })?;
        let mut subscenes = self.subscenes.saved();
        for (id, (entity, left)) in &self.carried.0 {
            match entity.map(saved_id) {
                // It is absent by a patch's doing, and not by play's.
                None if *left == Record::default() => drop(entities.remove(id)),
                None => drop(entities.insert(id.clone(), left.clone())),
                Some(Some(id)) => entities.entry(id).or_default().carry(left),
                // Play has despawned it since, with all else that it had.
                Some(None) => {}
            }
        }
        for (id, fields) in values.fields {
            let away = subscenes
                .values_mut()
                .find_map(|it| it.entities.get_mut(&id).filter(|_| world.entity(&id).is_none()));
            away.unwrap_or_else(|| entities.entry(id).or_default()).fields = fields;
        }
        Ok(Save {
            version: VERSION,
            save_version: project.save_version(),
            time: Some(sim.clock()),
            played_ticks: sim.played_ticks,
            scene: project.spelling(&sim.scene_file),
            is_whole: sim.origins.scene.is_none(),
            digest: Some(digest(sim)),
            moves: Renames::of(&sim.assets)?.known_moves(),
            spawn_count: world.spawn_count(),
            random: sim.random,
            music: sim.mix.music.clone(),
            actions: sim.combat.defined_actions().into(),
            data: values.data,
            tables: values.tables,
            dialogue: Talking {
                state: sim.dialogue.save(),
                speaker: sim.speaker.and_then(saved_id),
                is_shown: sim.shows_talk,
            },
            entities,
            subscenes,
        })
    }
}
