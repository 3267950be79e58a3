use std::{
    collections::HashSet,
    hash::Hasher,
    sync::{Arc, Weak},
};

use glam::Affine3A;
use rayon::prelude::*;
use riposte_assets::{Assets, ModelFile, ModelNode, Pose, Visual};
use riposte_world::{
    ChangeCursor, Displayed, Entity, Error, Events, Result, System, World, fail, hecs::Or,
};

use crate::{
    Animator, Bookmark, Graph, Ground, Playback, Question, Ragdoll, RootMotion, Socket,
    playing::{BoundGraph, Scratch},
    rigging::{self, Moment, Rig, Rigs},
};

/// Fewer poses than this are not worth waking another thread for.
pub(crate) const POSES_PER_TASK: usize = 32;
/// Moving playheads takes far less than posing.
const ADVANCES_PER_TASK: usize = 256;

/// A graph that a script has given an entity, in place of its animator's file.
#[derive(Clone)]
struct GivenGraph(Arc<Graph>);

/// What an entity's [`Playback`], or its lack of one, was last made from.
#[derive(Clone)]
struct Synced {
    settings: Animator,
    model: usize,
    generation: u64,
}

fn address(visual: &Visual) -> usize {
    Arc::as_ptr(visual.model()).addr()
}

fn remove_playback(world: &mut World, entity: Entity) -> Option<Playback> {
    let playback = world.ecs.remove_one(entity).ok()?;
    world.ecs.remove_one::<Pose>(entity).ok();
    Some(playback)
}

/// Keeps each entity's [`Playback`] in line with its [`Animator`], advances it, and poses it.
#[derive(Clone, Default)]
pub struct Animation {
    rigs: Rigs,
    /// Each with the settings of an animator that it was bound for.
    bound: Vec<(Weak<Rig>, Animator, Weak<BoundGraph>)>,
    changes: ChangeCursor,
    /// That of the assets when they were last followed.
    generation: u64,
    problems: Vec<Error>,
    reported: HashSet<String>,
}

impl System for Animation {
    const NAME: &str = "animation";
    type Saved = Bookmark;

    fn hash(&self, world: &World, mut hasher: &mut dyn Hasher) {
        let playbacks = world.ecs.view::<&Playback>();
        for playback in world.in_order::<&Playback>().into_iter().filter_map(|it| playbacks.get(it))
        {
            playback.hash_state(&mut hasher);
        }
    }

    fn save(&self, world: &World, entity: Entity) -> Option<Bookmark> {
        world.ecs.get::<&Playback>(entity).ok().map(|playback| playback.bookmark())
    }

    fn reset(&mut self) {
        self.rigs = Rigs::default();
    }
}

impl Animation {
    /// Drops the prepared clips that no game plays, and with them its hold on their models.
    pub fn evict_unused_clips(assets: &Assets) {
        Rigs::evict_unused_clips(assets);
    }

    /// What has gone wrong since the last call. Each problem is returned once.
    pub fn take_problems(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.problems)
    }

    fn report(&mut self, problems: impl IntoIterator<Item = Error>) {
        self.problems.extend(
            problems.into_iter().filter(|problem| self.reported.insert(problem.to_string())),
        );
    }

    /// Finds what is wrong with an `.anim.json` by itself.
    pub fn check_notes(assets: &Assets, path: &str) -> Result<()> {
        assets.required::<rigging::Notes>(path).map(drop)
    }

    /// The path of the file that holds a model's markers and windows. It need not exist.
    pub fn notes_path(model: &str) -> String {
        rigging::Notes::path_for(model)
    }

    /// Follows every change to animators, models and their files.
    pub fn sync(&mut self, world: &mut World, assets: &Assets) {
        let generation = assets.generation();
        let is_edited = std::mem::replace(&mut self.generation, generation) != generation;
        let changed = world.ecs.changed::<(&Animator, &Visual)>(&mut self.changes);
        let all = || world.in_order::<Or<(&Animator, &Visual), &Synced>>();
        for entity in changed.filter(|_| !is_edited).unwrap_or_else(all) {
            let parts =
                world.ecs.query_one_mut::<(Option<(&Animator, &Visual)>, Option<&Synced>)>(entity);
            let is_current = match parts {
                Ok((Some((settings, visual)), Some(synced))) => {
                    (synced.model, synced.generation) == (address(visual), generation)
                        && synced.settings == *settings
                }
                Ok((None, None)) | Err(_) => true,
                Ok(_) => false,
            };
            if is_current {
                continue;
            }
            let outcome = self.sync_entity(world, assets, entity);
            self.report(outcome.err().map(|error| world.blame(entity, error)));
        }
    }

    /// Follows changes to one entity now.
    pub fn sync_entity(
        &mut self,
        world: &mut World,
        assets: &Assets,
        entity: Entity,
    ) -> Result<()> {
        let Ok((settings, visual)) = world.ecs.query_one_mut::<(&Animator, &Visual)>(entity) else {
            self.stop(world, entity);
            return Ok(());
        };
        let (settings, model) = (settings.clone(), address(visual));
        let outcome = self.configure(world, assets, entity, &settings);
        // A pose of the model that was there before would not fit this one.
        if world
            .ecs
            .get::<&Playback>(entity)
            .is_ok_and(|old| Arc::as_ptr(old.rig.model()).addr() != model)
        {
            remove_playback(world, entity);
        }
        world.insert(entity, Synced { settings, model, generation: assets.generation() });
        outcome
    }

    /// Forgets what an entity is playing. If it has an animator, the next sync starts that afresh.
    pub fn stop(&mut self, world: &mut World, entity: Entity) {
        if let Some(mut playback) = remove_playback(world, entity) {
            playback.close_windows(entity, &mut world.events);
        }
        if world.ecs.remove_one::<Synced>(entity).is_ok() {
            // The borrow marks it for the next sync.
            world.ecs.query_one_mut::<&mut Animator>(entity).ok();
        }
    }

    fn configure(
        &mut self,
        world: &mut World,
        assets: &Assets,
        entity: Entity,
        settings: &Animator,
    ) -> Result<()> {
        let path =
            world.ecs.get::<&ModelFile>(entity).map(|file| file.path.clone()).unwrap_or_default();
        if path.is_empty() {
            fail!("its animator needs a model");
        }
        let rig = self.rigs.get(assets, &path)?;
        // Before the graph, whose file would get the blame.
        for name in settings.clips.keys().filter(|name| !settings.clips[*name].is_empty()) {
            rig.clip_for(assets, settings, name)?;
        }
        let given = world.ecs.get::<&GivenGraph>(entity).map(|given| given.0.clone()).ok();
        let graph = match (given, &*settings.graph) {
            (Some(graph), _) => Some(self.bind(graph, &rig, assets, settings)?),
            (None, "") => None,
            (None, file) => {
                let graph = assets.required(file)?;
                Some(
                    self.bind(graph, &rig, assets, settings)
                        .map_err(|error| error.in_file(file))?,
                )
            }
        };
        let mut old = world.ecs.query_one_mut::<&mut Playback>(entity).ok();
        if !old.as_ref().is_some_and(|old| old.plays(&rig, graph.as_ref())) {
            let pose = rig.model().rest_pose.clone();
            let playback =
                Playback::new(rig, graph, settings, old.take(), entity, &mut world.events);
            world.insert(entity, playback);
            world.insert(entity, pose);
        }
        let playback = world.ecs.query_one_mut::<&mut Playback>(entity).map_err(Error::new)?;
        playback.configure(settings, assets, entity, &mut world.events)?;
        playback.check_overrides(settings, assets)
    }

    /// Entities with the same graph, rig, library and overrides share one binding.
    fn bind(
        &mut self,
        graph: Arc<Graph>,
        rig: &Arc<Rig>,
        assets: &Assets,
        settings: &Animator,
    ) -> Result<Arc<BoundGraph>> {
        self.bound.retain(|(.., bound)| bound.strong_count() > 0);
        let alike = self.bound.iter().filter(|known| {
            known.0.as_ptr() == Arc::as_ptr(rig)
                && (&known.1.library, &known.1.clips) == (&settings.library, &settings.clips)
        });
        if let Some(known) =
            alike.filter_map(|known| known.2.upgrade()).find(|it| Arc::ptr_eq(&it.graph, &graph))
        {
            return Ok(known);
        }
        let bound = Arc::new(BoundGraph::new(graph, rig, assets, settings)?);
        self.bound.push((Arc::downgrade(rig), settings.clone(), Arc::downgrade(&bound)));
        Ok(bound)
    }

    /// Gives an entity a graph in place of its animator's file or, given none, takes that away.
    pub fn give_graph(
        &mut self,
        world: &mut World,
        assets: &Assets,
        entity: Entity,
        graph: Option<Graph>,
    ) -> Result<()> {
        let old = world.ecs.remove_one::<GivenGraph>(entity).ok();
        if let Some(graph) = graph {
            world.insert(entity, GivenGraph(Arc::new(graph)));
        }
        self.sync_entity(world, assets, entity).inspect_err(|_| match old {
            Some(old) => world.insert(entity, old),
            None => drop(world.ecs.remove_one::<GivenGraph>(entity)),
        })
    }

    /// Starts the animator's clip over, even if it is the one that is playing.
    pub fn restart(&mut self, world: &mut World, assets: &Assets, entity: Entity) -> Result<()> {
        if let Ok(playback) = world.ecs.query_one_mut::<&mut Playback>(entity) {
            playback.forget_clip();
        }
        self.sync_entity(world, assets, entity)
    }

    /// The script conditions that the next [`advance`](Self::advance) depends on, oldest entity first.
    pub fn questions(world: &World) -> Vec<Question> {
        let mut questions = Vec::new();
        for (entity, playback) in &mut world.ecs.query::<(Entity, &Playback)>() {
            playback.ask(entity, &mut questions);
        }
        questions.sort_by_cached_key(|question| world.age(question.entity));
        questions
    }

    /// Plays one tick of every state machine and clip, and returns the root motion that resulted.
    pub fn advance(world: &mut World, answers: Vec<(Question, bool)>) -> Vec<(Entity, RootMotion)> {
        let answers = answers.into_iter().collect();
        let mut all = Vec::from_iter(world.ecs.query_mut::<(Entity, &mut Playback)>());
        let advance = |some: &mut [(Entity, &mut Playback)]| {
            let (mut moved, mut events) = (Vec::new(), Events::default());
            for (entity, playback) in some {
                let motion = playback.advance(&answers, *entity, &mut events);
                moved.extend(motion.map(|motion| (*entity, motion)));
            }
            (moved, events)
        };
        let outcomes: Vec<_> = all.par_chunks_mut(ADVANCES_PER_TASK).map(advance).collect();
        let (mut root_motion, mut sent) = (Vec::new(), Events::default());
        for (moved, events) in outcomes {
            root_motion.extend(moved);
            sent.append(events);
        }
        root_motion.sort_by_cached_key(|(entity, _)| world.age(*entity));
        sent.sort_by_key(|entity| world.age(entity));
        world.events.append(sent);
        root_motion
    }

    /// Ends a tick, once everything has moved: plants feet, aims IK, swings springs and moves sockets.
    pub fn settle(&mut self, world: &mut World, ground: &dyn Ground) {
        rigging::place_feet(world, ground);
        rigging::turn_aims(world);
        self.report(rigging::gather_goals(world, &|entity| world.world_transform(entity)));
        self.report(rigging::swing_springs(world));
        self.report(rigging::update_anchors(world, Moment::Tick));
    }

    /// The joints that IK, springs, sockets and ragdolls need and that are not there, for a check that plays no tick.
    pub fn missing_joints(world: &World) -> Vec<Error> {
        let goals = rigging::gather_goals(world, &|entity| world.world_transform(entity));
        let limbs = world.in_order::<(&Ragdoll, &Playback)>().into_iter().filter_map(|entity| {
            let error =
                world.ecs.get::<&Playback>(entity).ok()?.limbs(&Affine3A::IDENTITY).err()?;
            Some(world.blame(entity, error.within("ragdoll")))
        });
        [goals, rigging::swing_springs(world), limbs.collect(), rigging::missing_sockets(world)]
            .concat()
    }

    /// Sets every displayed transform and [`Pose`], from 0 at the tick before to 1 at the latest.
    pub fn present(world: &mut World, amount: f32) {
        // `settle` reports the problems that these meet.
        let aim =
            |world: &World| drop(rigging::gather_goals(world, &|entity| world.displayed(entity)));
        world.present(amount);
        aim(world);
        if world.ecs.query_mut::<Or<&Socket, &ModelNode>>().into_iter().next().is_some() {
            rigging::update_anchors(world, Moment::Picture(amount));
            world.present(amount);
        }
        let mut all: Vec<_> =
            world.ecs.query_mut::<(&Playback, &Displayed, &mut Pose)>().into_iter().collect();
        let all = all.par_iter_mut().with_min_len(POSES_PER_TASK);
        all.for_each_init(Scratch::default, |scratch, (playback, place, pose)| {
            playback.pose(amount, &place.0, scratch, pose);
        });
        // The simulation reads goals too, and must not see the picture's.
        rigging::gather_goals(world, &|entity| world.world_transform(entity));
    }

    /// A model's pose at a time in one clip, which does not loop. The clip may be `FILE#NAME`.
    pub fn sample(assets: &Assets, model: &str, clip: &str, time: f32) -> Result<Pose> {
        let rig = Rigs::default().get(assets, &model.into())?;
        let (mut local, mut pose) = (rig.rest.clone(), Pose::default());
        rig.clip(assets, "", clip)?.packed.sample(time, &mut local);
        local.resolve(&rig.parents, &Affine3A::IDENTITY, &mut pose);
        Ok(pose)
    }

    /// A joint's world transform as of the latest tick. `joint` is a name or a humanoid role.
    pub fn joint(world: &World, entity: Entity, joint: &str) -> Result<Affine3A> {
        Self::joint_within_tick(world, entity, joint, 1.0, &world.world_transform(entity))
    }

    /// The same from 0 at the tick before to 1 at the latest, with the entity at `place`.
    pub fn joint_within_tick(
        world: &World,
        entity: Entity,
        joint: &str,
        amount: f32,
        place: &Affine3A,
    ) -> Result<Affine3A> {
        if let Ok(playback) = world.ecs.get::<&Playback>(entity) {
            return playback.joint(joint, amount, place);
        }
        let visual = world.ecs.get::<&Visual>(entity).map_err(|_| Error::new("has no model"))?;
        Ok(*place * visual.rest_pose().nodes[visual.model().node_named(joint)?])
    }
}
