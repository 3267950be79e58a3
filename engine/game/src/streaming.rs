//! Decides when subscenes come and go. Other threads read their files, but the tick in which one
//! enters follows from the game's state alone, and waits for its thread if it must.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, LazyLock},
};

use glam::{Vec2, Vec3Swizzles};
use riposte_assets::Model;
use riposte_physics::Character;
use riposte_sim::{Simulation, Subscene};
use riposte_world::{
    Camera, Entity, EntityId, Event, EventValue, Parent, Result, Scene, Transform, World,
};
use rustc_hash::FxHashMap;

use crate::{Game, preload::models_in};

/// How many ticks lie between a subscene's being wanted and its entering.
const DELAY: u64 = 20;
/// It goes at this factor on its distance, so that a step back does not fetch it again.
const SLACK: f32 = 1.15;
/// Within this factor, it is too near to wait.
const URGENT: f32 = 0.5;
/// The tag of the entities that subscenes keep around, besides the camera.
const WATCHER: &str = "player";
/// A subscene stays while one of its characters is so near, in metres, so that no foe vanishes in a chase.
const COMPANY: f32 = 30.0;

#[derive(Debug)]
struct SubsceneEvent {
    name: &'static str,
    scene: String,
}

impl Event for SubsceneEvent {
    fn name(&self) -> &str {
        self.name
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        vec![("scene", EventValue::Text(self.scene.clone()))]
    }
}

/// A subscene's entities, and its models, which stay cached for being held.
type Fetched = Result<(Scene, Vec<Arc<Model>>)>;
/// Whichever thread first asks for it reads it.
type Fetch = Arc<LazyLock<Fetched, Box<dyn FnOnce() -> Fetched + Send>>>;

#[derive(Clone)]
struct Wish {
    scene: Arc<str>,
    /// The tick from which it may enter. None once that has failed.
    due: Option<u64>,
}

/// The subscenes that are wanted and not here, by their holders' ids.
#[derive(Clone, Default)]
pub(crate) struct Wishes {
    all: BTreeMap<EntityId, Wish>,
    /// Until then, a scene has only just begun, and nothing waits.
    is_under_way: bool,
}

/// Only a cache.
#[derive(Default)]
pub(crate) struct Fetches(HashMap<(EntityId, Arc<str>), Fetch>);

impl Fetches {
    fn get(&mut self, sim: &Simulation, holder: &EntityId, scene: &Arc<str>) -> &Fetch {
        self.0.entry((holder.clone(), scene.clone())).or_insert_with_key(|key| {
            let (assets, registry, (holder, path)) =
                (sim.assets.clone(), sim.registry.clone(), key.clone());
            let fetch: Fetch = Arc::new(LazyLock::new(Box::new(move || {
                let (scene, mut trial) =
                    (Subscene::read(&assets, &registry, &path, &holder)?, World::default());
                let mut whole = Scene::of(vec![riposte_world::SceneEntity::new(holder, "")])
                    .spawn(&mut trial, &registry);
                whole.extend(scene.spawn(&mut trial, &registry));
                whole.into_iter().next().map_or(Ok(()), |error| Err(error.in_file(&*path)))?;
                Ok((
                    scene,
                    models_in(&trial).iter().filter_map(|it| assets.model(it).ok()).collect(),
                ))
            })));
            // With no thread to be had, it is read when it is due.
            let shared = fetch.clone();
            std::thread::Builder::new().spawn(move || _ = LazyLock::force(&shared)).ok();
            fetch
        })
    }
}

/// A subscene that is enabled.
struct Candidate {
    id: EntityId,
    scene: Arc<str>,
    /// How far the nearest watcher is, as a factor on its distance. None if distance does not count.
    remoteness: Option<f32>,
}

/// Those that are near enough to stay, the nearest first.
fn candidates(world: &World) -> Vec<Candidate> {
    let spot = |entity: Entity| world.world_transform(entity).translation.xz();
    let mut watchers = Vec::from_iter(
        world.tagged(WATCHER).map(spot).chain(Camera::view(world).map(|it| it.0.position.xz())),
    );
    if watchers.is_empty() {
        watchers.push(Vec2::ZERO);
    }
    let away = |own: Vec2| watchers.iter().map(|it| it.distance(own)).fold(f32::MAX, f32::min);
    let mut company = FxHashMap::<Entity, f32>::default();
    if world.ecs.query::<&Subscene>().iter().next().is_some() {
        for (character, _) in &mut world.ecs.query::<(Entity, &Character)>() {
            let distance = away(spot(character));
            for holder in world.lineage(character).filter(|_| distance < COMPANY) {
                company.entry(holder).and_modify(|it| *it = it.min(distance)).or_insert(distance);
            }
        }
    }
    let mut all = Vec::new();
    for (entity, subscene, place, parent) in
        &mut world.ecs.query::<(Entity, &Subscene, &Transform, Option<&Parent>)>()
    {
        // A large world has a thousand of them, mostly at its top level.
        let own = if parent.is_some() { spot(entity) } else { place.position.xz() };
        let nearest = || away(own).min(company.get(&entity).copied().unwrap_or(f32::MAX));
        let remoteness = (subscene.distance > 0.0).then(|| nearest() / subscene.distance);
        if subscene.enabled && !subscene.scene.is_empty() && remoteness.is_none_or(|it| it <= SLACK)
        {
            all.extend(world.id(entity).map(|id| Candidate {
                id,
                scene: subscene.scene.clone(),
                remoteness,
            }));
        }
    }
    all.sort_by(|a, b| {
        a.remoteness.unwrap_or(0.0).total_cmp(&b.remoteness.unwrap_or(0.0)).then(a.id.cmp(&b.id))
    });
    all
}

impl Game {
    fn announce_subscene(&self, name: &'static str, holder: &EntityId, scene: &str) {
        self.with_sim(|Simulation { world, .. }| {
            if let Some(holder) = world.entity(holder) {
                world.events.send(holder, SubsceneEvent { name, scene: scene.into() });
            }
        });
    }

    fn let_in(&mut self, Candidate { id, scene: path, .. }: &Candidate) {
        let fetch = self.fetches.get(&self.sim.borrow(), id, path).clone();
        let outcome = match &**fetch {
            Ok((scene, _)) if id.placers().count() < 32 => {
                self.add_subscene(id, path, scene.clone())
            }
            Ok(_) => Err(riposte_world::Error::new(
                "subscenes are nested too deeply; does it hold itself?",
            )
            .in_file(&**path)),
            Err(error) => Err(error.clone()),
        };
        match outcome {
            Ok(()) => {
                self.wishes.all.remove(id);
                self.announce_subscene("scene_added", id, path);
            }
            Err(error) => {
                self.wishes.all.insert(id.clone(), Wish { scene: path.clone(), due: None });
                self.with_sim(|sim| {
                    let holder = sim.world.entity(id).unwrap_or(Entity::DANGLING);
                    sim.report([sim.world.blame(holder, error)])
                });
            }
        }
    }

    /// Lets subscenes come and go, between ticks. Unless they are urgent, it is one in a tick.
    pub(crate) fn stream(&mut self) {
        let is_first = !std::mem::replace(&mut self.wishes.is_under_way, true);
        // One that enters may hold others.
        while self.stream_once(is_first) && is_first {}
    }

    /// Returns whether any has entered.
    fn stream_once(&mut self, is_first: bool) -> bool {
        let (all, now) = self.with_sim(|sim| (candidates(&sim.world), sim.ticks));
        let is_kept =
            |id: &EntityId, scene: &str| all.iter().any(|it| it.id == *id && &*it.scene == scene);
        let unwanted = self
            .subscenes
            .present()
            .find(|(id, scene)| !is_kept(id, scene))
            .map(|(id, it)| (id.clone(), it.to_owned()));
        if let Some((id, scene)) = &unwanted {
            match self.remove_subscene(id) {
                Ok(()) => self.announce_subscene("scene_removed", id, scene),
                Err(error) => self.with_sim(|sim| {
                    sim.report_once(sim.world.entity(id).unwrap_or(Entity::DANGLING), error)
                }),
            }
        }
        self.wishes.all.retain(|id, wish| is_kept(id, &wish.scene));
        let (mut due, mut is_busy) = (Vec::new(), unwanted.is_some());
        for candidate @ Candidate { id, scene, remoteness } in &all {
            let sim = self.sim.borrow();
            let is_wanted =
                remoteness.is_none_or(|it| it <= 1.0) || self.wishes.all.contains_key(id);
            if !is_wanted
                || sim.origins.subscenes.contains_key(id)
                || sim.world.entity(id).is_none()
            {
                continue;
            }
            let wish = self
                .wishes
                .all
                .entry(id.clone())
                .or_insert(Wish { scene: scene.clone(), due: Some(now + DELAY) });
            let Some(from) = wish.due else { continue };
            self.fetches.get(&sim, id, scene);
            if is_first || remoteness.is_some_and(|it| it <= URGENT) || (from <= now && !is_busy) {
                is_busy = true;
                due.push(candidate);
            }
        }
        due.iter().for_each(|candidate| self.let_in(candidate));
        self.fetches
            .0
            .retain(|(id, _), _| self.wishes.all.get(id).is_some_and(|it| it.due.is_some()));
        !due.is_empty()
    }
}
