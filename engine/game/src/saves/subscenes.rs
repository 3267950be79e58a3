//! Takes a subscene out of a game and puts it back, as a save and a load of its entities alone would.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use riposte_assets::ModelFile;
use riposte_sim::{Message, Simulation, Subscene};
use riposte_world::{Entity, EntityId, Error, Members, Result, Scene, Transform};

use super::{
    capture::{Extent, saved_copies},
    format::{Save, SavedSubscene},
    restore::Restoring,
};
use crate::Game;

/// By their holders' ids. One that is away and that play has not changed has no entry.
#[derive(Clone, Default)]
pub(crate) struct Subscenes(BTreeMap<EntityId, Arc<SavedSubscene>>);

impl Subscenes {
    /// Scripts' fields are kept in Lua, where they can share tables.
    pub(super) fn from_saved(saved: &BTreeMap<EntityId, SavedSubscene>) -> Self {
        let mut all = saved.clone();
        all.values_mut()
            .flat_map(|it| it.entities.values_mut())
            .for_each(|record| record.fields.clear());
        Self(all.into_iter().map(|(id, it)| (id, it.into())).collect())
    }

    pub(super) fn saved(&self) -> BTreeMap<EntityId, SavedSubscene> {
        self.0.iter().map(|(id, it)| (id.clone(), SavedSubscene::clone(it))).collect()
    }

    /// Those that are here, each with its scene's path.
    pub(crate) fn present(&self) -> impl Iterator<Item = (&EntityId, &str)> {
        self.0.iter().filter(|it| it.1.is_here).map(|(id, it)| (id, it.scene.as_str()))
    }
}

/// Takes what belongs to another scene from below a subscene's entities, and returns the rest, oldest first.
fn leaving_entities(sim: &mut Simulation, holder: Entity, id: &EntityId) -> Vec<Entity> {
    let (world, prefix) = (&mut sim.world, format!("{id}/"));
    let mut pending = world.children(holder);
    pending.retain(|it| world.id(*it).is_some_and(|it| it.as_str().starts_with(&prefix)));
    let mut leaving = Vec::new();
    while let Some(entity) = pending.pop() {
        if world.id(entity).is_some_and(|it| it.is_spawned() || it.as_str().starts_with(&prefix)) {
            pending.extend(world.children(entity));
            leaving.push(entity);
        } else {
            let place = Transform::from_matrix(&world.world_transform(entity));
            world.set_parent(entity, None).ok();
            world.insert(entity, place);
        }
    }
    world.ecs.sort_by_age(&mut leaving);
    leaving
}

impl Game {
    /// For a load: the entities of the subscenes that were here. One that cannot be read now counts as away.
    pub(super) fn read_subscenes(&self, save: &mut Save) -> (Vec<(EntityId, Scene)>, Vec<Error>) {
        let (sim, mut read, mut errors) = (self.sim.borrow(), Vec::new(), Vec::new());
        for (holder, saved) in save.subscenes.iter_mut().filter(|it| it.1.is_here) {
            match Subscene::read(&sim.assets, &sim.registry, &saved.scene, holder) {
                Ok(mut scene) => {
                    scene.entities.retain(|it| !saved.departed.contains(&it.id));
                    read.push((holder.clone(), scene));
                }
                Err(error) => {
                    let prefix = format!("{holder}/");
                    let is_own = |id: &EntityId| {
                        id.as_str().starts_with(&prefix) && !saved.departed.contains(id)
                    };
                    saved
                        .entities
                        .extend(Vec::from_iter(save.entities.extract_if(.., |id, _| is_own(id))));
                    saved.is_here = false;
                    errors.push(error);
                }
            }
        }
        (read, errors)
    }

    /// `scene` has been [read](Subscene::read) from a path.
    pub(crate) fn add_subscene(
        &mut self,
        holder: &EntityId,
        path: &str,
        mut scene: Scene,
    ) -> Result<()> {
        self.sim.borrow().check_room_for(scene.entities.len())?;
        let known = self.subscenes.0.get(holder).filter(|it| it.scene == path);
        let mut saved = known.map(|it| SavedSubscene::clone(it)).unwrap_or_default();
        scene.entities.retain(|it| !saved.departed.contains(&it.id));
        let save = Save { entities: std::mem::take(&mut saved.entities), ..Save::default() };
        // Its records may name any entity.
        let ids = self.with_sim(|Simulation { world, .. }| match save.entities.is_empty() {
            true => HashSet::new(),
            false => world.ids().cloned().collect(),
        });
        let plan =
            self.plan_over(save, (Scene::default(), vec![(holder.clone(), scene)]), ids, &[])?;
        let (left, unrestored) = Restoring::add_subscene(self, &plan);
        let warn =
            |error| Message::Warning(Error::new(format!("not restored: {error}")).in_file(path));
        self.with_sim(|sim| sim.messages.extend(unrestored.into_iter().map(warn)));
        (saved.scene, saved.is_here, saved.entities) = (path.into(), true, left);
        self.subscenes.0.insert(holder.clone(), saved.into());
        Ok(())
    }

    /// If what play has changed cannot be kept, it stays.
    pub(crate) fn remove_subscene(&mut self, id: &EntityId) -> Result<()> {
        let prefix = format!("{id}/");
        let inner = Vec::from_iter(
            self.subscenes
                .present()
                .map(|it| it.0)
                .filter(|it| it.as_str().starts_with(&prefix))
                .cloned(),
        );
        inner.iter().rev().try_for_each(|inner| self.remove_subscene(inner))?;
        let mut saved =
            self.subscenes.0.get(id).map(|it| SavedSubscene::clone(it)).unwrap_or_default();
        let holder = self.sim.borrow().world.entity(id);
        let entities = holder
            .map(|holder| self.with_sim(|sim| leaving_entities(sim, holder, id)))
            .unwrap_or_default();

        let sim = self.sim.clone();
        let sim = sim.borrow();
        let leaving = rustc_hash::FxHashMap::from_iter(
            entities.iter().filter_map(|it| Some((*it, sim.world.id(*it)?))),
        );
        let all = sim.origins.subscenes.get(id).into_iter().flat_map(|it| it.iter().cloned());
        let (departed, members): (Vec<_>, Vec<_>) =
            all.partition(|it| sim.world.is_alive(it.0) && !leaving.contains_key(&it.0));
        saved.departed.extend(departed.iter().map(|it| it.1.id().clone()));
        let copies = saved_copies(&sim)
            .filter(|copy| copy.members.iter().any(|it| leaving.contains_key(&it.0)));
        let mut records = self.records(&Extent {
            entities,
            authored: vec![&Members::from(members)],
            copies: copies.collect(),
        })?;
        let models = leaving
            .keys()
            .filter_map(|it| Some(sim.world.ecs.get::<&ModelFile>(*it).ok()?.path.clone()));
        let models = HashSet::<_>::from_iter(models);
        drop(sim);

        self.scripts.park(&leaving)?;
        for (id, left) in std::mem::take(&mut saved.entities) {
            records.entry(id).and_modify(|record| record.carry(&left)).or_insert(left);
        }
        (saved.is_here, saved.entities) = (false, records);
        if holder.is_none() || (saved.entities.is_empty() && saved.departed.is_empty()) {
            self.subscenes.0.remove(id);
        } else {
            self.subscenes.0.insert(id.clone(), saved.into());
        }
        self.with_sim(|sim| {
            let mut gone = Vec::from_iter(leaving.into_keys());
            sim.world.ecs.sort_by_age(&mut gone);
            gone.into_iter().for_each(|entity| sim.world.despawn(entity));
            sim.origins.subscenes.remove(id);
        });
        self.follow_entities();
        self.scripts.sync();
        self.assets().evict_models(|path| models.contains(path));
        Ok(())
    }
}
