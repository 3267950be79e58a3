//! Lays a save over the scene as it is now, and sets aside what finds no place there.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
};

use riposte_assets::Renames;
use riposte_sim::Simulation;
use riposte_world::{Component, EntityId, Error, Result, Scene, SceneEntity, Transform};

use super::{
    format::{Record, Save, Spawn},
    sieve::Sieve,
};
use crate::Game;

/// A load, worked out before anything is touched.
pub(super) struct Plan {
    /// With the records of the entities that will be there, by the ids that those have now.
    pub(super) save: Save,
    /// The scene's own entities as authored, and then what play has spawned, as it was spawned.
    pub(super) scene: Scene,
    pub(super) own_count: usize,
    /// Where each copy of a prefab lies among those.
    pub(super) copies: Vec<(Spawn, Range<usize>)>,
    /// The same for each subscene that is here, by its holder.
    pub(super) subscenes: Vec<(EntityId, Range<usize>)>,
    pub(super) former_ids: HashMap<EntityId, EntityId>,
    /// Those that play has changed, as they are to be.
    pub(super) changed: Vec<SceneEntity>,
    /// What later saves are to carry.
    pub(super) left: BTreeMap<EntityId, Record>,
    pub(super) unrestored: Vec<Error>,
}

/// The ids that entities had before the editor made a prefab of them, or unpacked theirs.
fn former_ids(
    renames: &Renames,
    scene_file: &str,
    ids: &HashSet<EntityId>,
) -> HashMap<EntityId, EntityId> {
    let mut present = HashMap::<_, _>::from_iter(ids.iter().map(|id| (id.clone(), id.clone())));
    for (file, rename) in renames.within_files() {
        // The ids of a prefab, and of a subscene, follow those of what places it.
        let (is_in_scene, is_placed) = (file == scene_file, file != scene_file);
        let mut found = Vec::new();
        if is_in_scene && let Some(now) = present.get(&rename.to.as_str().into()) {
            found.push((rename.from.as_str().into(), now.clone()));
        }
        for (id, now) in present.iter().filter(|_| is_placed) {
            if let Some(placer) =
                id.as_str().strip_suffix(&rename.to).filter(|it| it.ends_with('/'))
            {
                found.push((
                    EntityId::from(format!("{placer}{}", rename.from).as_str()),
                    now.clone(),
                ));
            }
        }
        for (old, now) in found {
            present.entry(old).or_insert(now);
        }
    }
    present.retain(|old, now| old != now);
    present
}

/// What play has spawned, oldest first, each as the entities that it came to.
fn spawned(
    save: &Save,
    sim: &Simulation,
    ids: &mut HashSet<EntityId>,
    causes: &mut HashMap<EntityId, Error>,
) -> Vec<(Spawn, Vec<SceneEntity>)> {
    let mut groups = Vec::new();
    for (id, record) in &save.entities {
        let Some(spawn) = record.spawned.clone().filter(|_| !ids.contains(id)) else { continue };
        let mut members = vec![SceneEntity::new(id.clone(), "")];
        if let Some(prefab) = &spawn.prefab {
            members[0] = SceneEntity::placing(id.clone(), prefab);
            members[0].components.insert(Transform::NAME.into(), spawn.placement.clone().into());
            let (copy, problems) = sim.expand(&Scene::of(members));
            if let Some(problem) = problems.into_iter().next() {
                causes.insert(id.clone(), problem);
                continue;
            }
            members = copy.entities;
        }
        ids.extend(members.iter().map(|member| member.id.clone()));
        groups.push((spawn, members));
    }
    groups.sort_by_key(|(spawn, _)| spawn.order);
    groups
}

impl Game {
    /// `faults` are what a rehearsal has found. The entities that those name are tried more closely.
    pub(super) fn plan(&self, mut save: Save, faults: &[Error]) -> Result<Plan> {
        let scene =
            if save.is_whole { Scene::default() } else { self.authored_scene(&save.scene)? };
        let (subscenes, missing) = self.read_subscenes(&mut save);
        let mut plan = self.plan_over(save, (scene, subscenes), HashSet::new(), faults)?;
        plan.unrestored.extend(missing);
        Ok(plan)
    }

    /// Lays a save over a scene and its subscenes, each of those with its holder. `ids` are those that the world has already.
    pub(super) fn plan_over(
        &self,
        mut save: Save,
        (mut scene, held): (Scene, Vec<(EntityId, Scene)>),
        mut ids: HashSet<EntityId>,
        faults: &[Error],
    ) -> Result<Plan> {
        let (sim, own_count, mut subscenes) =
            (&*self.sim.borrow(), scene.entities.len(), Vec::new());
        for (holder, members) in held {
            let start = scene.entities.len();
            scene.entities.extend(members.entities);
            subscenes.push((holder, start..scene.entities.len()));
        }
        ids.extend(scene.entities.iter().map(|entity| entity.id.clone()));
        let mut causes = HashMap::new();
        let mut groups = spawned(&save, sim, &mut ids, &mut causes);
        let former_ids = former_ids(&*Renames::of(&sim.assets)?, &save.scene, &ids);
        for (old, now) in BTreeMap::from_iter(&former_ids) {
            // Both are there if the rename was listed only after a save under the new id.
            if let Some(record) = save.entities.remove(old) {
                save.entities
                    .entry(now.clone())
                    .and_modify(|newer| newer.carry(&record))
                    .or_insert(record);
            }
        }

        // What was spawned into something that is gone would be left in mid-air.
        loop {
            let lost_parent = |members: &[SceneEntity]| {
                let parent = save.entities.get(&members[0].id)?.parent.clone()??;
                (!ids.contains(former_ids.get(&parent).unwrap_or(&parent))).then_some(parent)
            };
            let orphans = Vec::from_iter(groups.extract_if(.., |it| lost_parent(&it.1).is_some()));
            if orphans.is_empty() {
                break;
            }
            for (_, members) in orphans {
                let error = Error::new("its parent is gone")
                    .within(format_args!("entity `{}`", members[0].id));
                causes.insert(members[0].id.clone(), error);
                members.iter().for_each(|member| _ = ids.remove(&member.id));
            }
        }

        let mut left = BTreeMap::from_iter(save.entities.extract_if(.., |id, _| !ids.contains(id)));
        let mut unrestored = Vec::new();
        for (id, record) in &left {
            let is_member = id.placers().any(|(placer, _)| {
                left.get(&placer).is_some_and(|it| it.despawned || it.spawned.is_some())
            });
            if let Some(cause) = causes.get(id) {
                unrestored.push(cause.clone());
            } else if record.has_progress() && !is_member {
                let label = record.name.as_deref().unwrap_or(id.as_str());
                let what = if record.despawned { "despawned" } else { "changed" };
                unrestored.push(Error::new(format!(
                    "entity `{label}`: play has {what} it, and the scene no longer has it"
                )));
            }
        }

        let mut copies = Vec::new();
        for (spawn, members) in groups {
            let start = scene.entities.len();
            scene.entities.extend(members);
            copies.push((spawn, start..scene.entities.len()));
        }
        let mut sieve = Sieve::new(sim, &self.watchdog, &ids, &former_ids, faults);
        let mut changed = Vec::new();
        for authored in &scene.entities {
            let Some(record) = save.entities.get(&authored.id) else { continue };
            let sifted = sieve.sift(authored, record);
            unrestored.extend(sifted.unrestored);
            if sifted.left != Record::default() {
                left.insert(authored.id.clone(), sifted.left);
            }
            if sifted.entity != *authored {
                changed.push(sifted.entity);
            }
        }
        Ok(Plan {
            save,
            scene,
            own_count,
            copies,
            subscenes,
            former_ids,
            changed,
            left,
            unrestored,
        })
    }
}
