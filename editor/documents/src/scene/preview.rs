use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use glam::Vec3;
use riposte_animation::{Animation, Animator};
use riposte_assets::{Loading, Shape, Visual};
use riposte_effects::Effects;
use riposte_kinds::FileKind;
use riposte_sim::{FollowPath, KeyedField, Message, Simulation};
use riposte_world::{
    ChangeCursor, Entity, EntityId, Error, Path, Scene, SceneEntity, Sun, Transform, World,
};

use super::{sequences::Scrub, subscenes::ShownSubscenes};
use crate::documents::{Open, SceneContent, Shelf, set_in_layer};

/// An entity that is held at a moment of a clip, for the timeline.
#[derive(Clone, PartialEq)]
pub struct Posed {
    pub entity: EntityId,
    pub clip: String,
    /// From 0 to 1.
    pub phase: f32,
}

/// The current scene as a world that can be drawn. No script runs in it, no time passes, and
/// nothing in it is ever saved.
pub struct Preview {
    pub sim: Simulation,
    /// Grows whenever the world changes.
    pub revision: u64,
    /// Grows whenever entities come, go or move in the hierarchy.
    pub structure: u64,
    /// Grows whenever an entity has got another model.
    pub visuals: u64,
    visual_changes: ChangeCursor,
    pub posed: Option<Posed>,
    shown_pose: Option<Posed>,
    pub scrub: Option<Scrub>,
    shown_scrub: Option<Scrub>,
    /// The entities that the scrubbed sequence has keyed, as they are on show.
    keyed: HashMap<EntityId, SceneEntity>,
    /// Those that it has given clips.
    performers: Vec<Entity>,
    path: Option<String>,
    /// Each entity that comes from a prefab, with its overrides applied.
    placed: HashMap<EntityId, SceneEntity>,
    /// Their ids, by their placer's.
    members: HashMap<EntityId, Vec<EntityId>>,
    /// The prefabs that those were made from.
    prefabs: RefCell<HashMap<String, Option<Arc<Scene>>>>,
    asset_generation: u64,
    pub subscenes: ShownSubscenes,
}

impl Preview {
    pub fn new(sim: Simulation, revision: u64) -> Self {
        let (posed, shown_pose, path, placed, members, prefabs) = Default::default();
        Self {
            sim,
            revision,
            structure: revision,
            visuals: revision,
            visual_changes: ChangeCursor::default(),
            posed,
            shown_pose,
            scrub: None,
            shown_scrub: None,
            keyed: HashMap::new(),
            performers: Vec::new(),
            path,
            placed,
            members,
            prefabs,
            asset_generation: 0,
            subscenes: ShownSubscenes::default(),
        }
    }

    /// An entity's record as it comes out, if it comes from a prefab.
    pub fn placed(&self, id: &EntityId) -> Option<&SceneEntity> {
        self.placed.get(id)
    }

    pub(super) fn keyed(&self, id: &EntityId) -> Option<&SceneEntity> {
        self.keyed.get(id)
    }

    /// Prefabs that are open count as they are in the editor.
    pub fn expand(&self, scene: &Scene, scenes: &Shelf<SceneContent>) -> (Scene, Vec<Error>) {
        scene.expand(&self.sim.registry, &|path| {
            let open = scenes.get(path).map(|it| it.content().scene.clone());
            let prefab = open.map_or_else(|| self.sim.assets.required(path), Ok);
            self.prefabs.borrow_mut().entry(path.into()).or_insert(prefab.clone().ok());
            prefab
        })
    }

    fn has_stale_prefab(&self, scenes: &Shelf<SceneContent>) -> bool {
        self.prefabs.borrow().iter().any(|(path, used)| {
            let open = scenes.get(path).map(|it| it.content().scene.clone());
            let now = open.or_else(|| self.sim.assets.data(path).ok().flatten());
            now.as_ref().map(Arc::as_ptr) != used.as_ref().map(Arc::as_ptr)
        })
    }

    fn note_members(&mut self, content: &SceneContent, expanded: Scene) {
        for record in expanded.entities {
            let owner = content.owner(&record.id).map(|(place, _)| &content.scene.entities[place]);
            if let Some(placer) = owner.filter(|it| it.prefab.is_some()) {
                self.members.entry(placer.id.clone()).or_default().push(record.id.clone());
                self.placed.insert(record.id.clone(), record);
            }
        }
    }

    /// Catches up with the documents and the assets, and returns what is wrong with the changes.
    pub fn follow(&mut self, scenes: &Shelf<SceneContent>) -> Vec<Message> {
        // A model that has arrived from the background is news too.
        let generation = self.sim.assets.generation()
            + self.sim.assets.models_read()
            + riposte_terrain::Drafts::revision(&self.sim.assets);
        let current = scenes.current();
        let mut changes = current.map(|it| it.content().take_changes()).unwrap_or_default();
        changes.everything |=
            self.path.as_deref() != current.map(Open::path) || self.has_stale_prefab(scenes);
        let reposed = [&self.posed, &self.shown_pose]
            .into_iter()
            .filter(|_| self.posed != self.shown_pose)
            .flatten();
        let reposed: Vec<_> = reposed.map(|it| it.entity.clone()).collect();
        if changes.everything
            || !changes.entities.is_empty()
            || !reposed.is_empty()
            || self.scrub != self.shown_scrub
            || generation != self.asset_generation
            || self.subscenes.is_due()
        {
            // The old world lives until the new one has taken up the same shapes.
            let _old = changes.everything.then(|| self.rebuild(scenes));
            if let Some(content) = current.map(|it| it.content()) {
                self.update(
                    content,
                    scenes,
                    if changes.everything { BTreeSet::new() } else { changes.entities },
                );
                self.unkey(content);
                self.pose(content, &reposed);
                self.key(content);
            }
            self.subscenes.follow(&mut self.sim);
            self.sim.follow_components(Loading::InBackground);
            // A name that is still being typed is no fault yet. Play and `check` report one that stays wrong.
            let known = self.sim.messages.len();
            self.sim.follow_bindings();
            self.sim.messages.truncate(known);
            self.overlay_clips();
            let sim = &mut self.sim;
            sim.animation.settle(&mut sim.world, &());
            Animation::present(&mut sim.world, 1.0);
            Effects::of(&mut sim.world).clear_trails();
            sim.step_effects();
            Effects::of(&mut sim.world).clear_leftovers();
            sim.world.events.clear();
            (self.revision, self.asset_generation) = (self.revision + 1, generation);
            let changed =
                self.sim.world.ecs.changed_in_any_order::<&Visual>(&mut self.visual_changes);
            let is_model = |it: &Entity| !self.sim.world.ecs.satisfies::<&Shape>(*it);
            self.visuals += u64::from(changed.is_none_or(|all| all.iter().any(is_model)));
            self.structure += u64::from(changes.everything || changes.hierarchy);
        }
        self.sim.report([]);
        std::mem::take(&mut self.sim.messages)
    }

    fn rebuild(&mut self, scenes: &Shelf<SceneContent>) -> World {
        (self.placed, self.members, self.prefabs) = Default::default();
        self.path = scenes.current().map(|it| it.path().to_owned());
        (self.keyed, self.performers) = Default::default();
        let old = std::mem::take(&mut self.sim.world);
        if let Some(document) = scenes.current() {
            let (expanded, mut problems) = self.expand(&document.content().scene, scenes);
            let Simulation { world, registry, scene_file, .. } = &mut self.sim;
            problems.extend(expanded.spawn(world, registry));
            document.path().clone_into(scene_file);
            if FileKind::of(document.path()) == FileKind::Prefab {
                let lamp = world
                    .spawn("", Transform::default().looking_along(Vec3::new(-1.0, -2.0, -1.5)));
                world.insert(lamp, Sun::default());
            }
            self.sim.report(problems);
            self.note_members(document.content(), expanded);
        }
        old
    }

    fn update(
        &mut self,
        content: &SceneContent,
        scenes: &Shelf<SceneContent>,
        ids: BTreeSet<EntityId>,
    ) {
        let mut records: Vec<_> = ids.iter().filter_map(|id| content.entity(id)).cloned().collect();
        records.sort_by_key(|record| content.owner(&record.id));
        let (expanded, mut problems) = self.expand(&Scene::of(records), scenes);
        let members: Vec<_> =
            ids.iter().filter_map(|id| self.members.remove(id)).flatten().collect();
        let before: HashMap<_, _> =
            members.iter().filter_map(|id| self.placed.remove_entry(id)).collect();
        let mut gone: HashSet<_> = ids.into_iter().chain(members).collect();

        let Simulation { world, registry, animation, .. } = &mut self.sim;
        let (mut new, mut changed) = (Vec::new(), Vec::new());
        for record in &expanded.entities {
            gone.remove(&record.id);
            match world.entity(&record.id) {
                None => new.push(record.clone()),
                Some(_) if before.get(&record.id) == Some(record) => {}
                Some(entity) => changed.push((
                    record,
                    entity,
                    world.parent(entity).and_then(|it| world.id(it)) != record.parent,
                )),
            }
        }
        // All let go first, since the way to the new hierarchy may lead through a loop.
        changed.iter().filter(|it| it.2).for_each(|it| drop(world.set_parent(it.1, None)));
        problems.extend(Scene::of(new).spawn(world, registry));
        for &(record, entity, has_new_parent) in &changed {
            if has_new_parent {
                problems.extend(
                    world
                        .set_parent(entity, record.parent.as_ref().and_then(|id| world.entity(id)))
                        .err(),
                );
            }
            problems.extend(record.apply(world, entity, registry));
            // With no time passing, a fade to a new clip would never show it.
            animation.stop(world, entity);
        }
        gone.iter()
            .for_each(|id| world.entity(id).into_iter().for_each(|entity| world.despawn(entity)));
        // A point that comes back must take its old place along its path.
        let parents = BTreeSet::from_iter(
            expanded.entities.iter().filter_map(|it| world.entity(it.parent.as_ref()?)),
        );
        for path in parents {
            let mut points =
                if world.ecs.satisfies::<&Path>(path) { world.children(path) } else { Vec::new() };
            points.sort_by_cached_key(|point| {
                content.owner(&world.id(*point)?).map(|(place, _)| place)
            });
            points.into_iter().for_each(|point| drop(world.set_parent(point, Some(path))));
        }
        self.sim.report(problems);
        self.note_members(content, expanded);
    }

    /// Gives the entities that were keyed the scene's own values again.
    fn unkey(&mut self, content: &SceneContent) {
        let Simulation { world, registry, .. } = &mut self.sim;
        for (id, _) in self.keyed.drain() {
            if let Some((record, entity)) =
                self.placed.get(&id).or(content.entity(&id)).zip(world.entity(&id))
            {
                record.apply(world, entity, registry);
            }
        }
    }

    fn key(&mut self, content: &SceneContent) {
        self.shown_scrub.clone_from(&self.scrub);
        let Simulation { world, registry, .. } = &mut self.sim;
        let Some((scrub, owner)) =
            self.scrub.as_ref().and_then(|it| Some((it, world.entity(&it.owner)?)))
        else {
            return;
        };
        for KeyedField { entity, component, field, value } in
            scrub.sequence.fields_at(world, registry, owner, scrub.time)
        {
            let Some(record) =
                world.id(entity).and_then(|id| self.placed.get(&id).or(content.entity(&id)))
            else {
                continue;
            };
            let keyed = self.keyed.entry(record.id.clone()).or_insert_with(|| record.clone());
            set_in_layer(&mut keyed.components, &[component.name(), field], Some(value));
        }
        // The sequence's pane says what is wrong with its tracks.
        for (entity, record) in Vec::from_iter(
            self.keyed.iter().filter_map(|(id, record)| Some((world.entity(id)?, record))),
        ) {
            record.apply(world, entity, registry);
            FollowPath::place(world, entity).ok();
        }
    }

    fn overlay_clips(&mut self) {
        let Simulation { world, assets, .. } = &mut self.sim;
        self.performers
            .drain(..)
            .for_each(|entity| drop(Animation::overlay(world, assets, entity, &[])));
        if let Some((scrub, owner)) =
            self.scrub.as_ref().and_then(|it| Some((it, world.entity(&it.owner)?)))
        {
            self.performers.extend(
                scrub
                    .sequence
                    .overlay_clips(world, assets, owner, [scrub.time; 2])
                    .into_iter()
                    .map(|it| it.0),
            );
        }
    }

    fn pose(&mut self, content: &SceneContent, reposed: &[EntityId]) {
        let Simulation { world, registry, animation, .. } = &mut self.sim;
        for id in reposed {
            if let Some((record, entity)) =
                self.placed.get(id).or(content.entity(id)).zip(world.entity(id))
            {
                record.apply(world, entity, registry);
                animation.stop(world, entity);
            }
        }
        self.shown_pose.clone_from(&self.posed);
        if let Some((posed, entity)) =
            self.posed.as_ref().and_then(|it| Some((it, world.entity(&it.entity)?)))
        {
            let mut animator = Animator::playing(&posed.clip);
            animator.library =
                world.ecs.get::<&Animator>(entity).map(|it| it.library.clone()).unwrap_or_default();
            (animator.start, animator.looping) = (posed.phase, false);
            world.insert(entity, animator);
        }
    }
}
