use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::Arc,
};

use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use riposte_assets::Assets;
use riposte_world::{Displayed, Entity, Error, TICK_SECONDS, Transform, World};

use crate::{Decal, Effect, Particles, Sprites, Trail, particle::Particle, trail::Wake};

/// Past these, no more particles are born, and the oldest marks and effects go.
const MOST_PARTICLES: usize = 20_000;
const MOST_MARKS: usize = 128;
const MOST_PLAYED: usize = 512;
/// Fewer than this are not worth waking another thread for.
const TRAILS_PER_TASK: usize = 128;
const TICK: f64 = TICK_SECONDS as f64;

/// One playing of an effect.
#[derive(Clone)]
struct Source {
    effect: Arc<Effect>,
    place: Affine3A,
    scale: f32,
    started: f64,
    /// Up to when it has let its particles go. None before its bursts.
    emitted: Option<f64>,
    /// For each emitter.
    particles: Vec<Vec<Particle>>,
}

impl Source {
    fn new(effect: Arc<Effect>, place: Affine3A, scale: f32, started: f64) -> Self {
        Self { effect, place, scale, started, emitted: None, particles: Vec::new() }
    }

    fn count(&self) -> usize {
        self.particles.iter().map(Vec::len).sum()
    }

    fn emit(&mut self, now: f64, is_endless: bool, room: &mut usize, random: &mut fastrand::Rng) {
        let before = self.emitted.replace(now);
        self.particles.resize_with(self.effect.emitters.len(), Vec::new);
        for (emitter, particles) in self.effect.emitters.iter().zip(&mut self.particles) {
            let (rate, duration) = (f64::from(emitter.rate), f64::from(emitter.duration));
            let due = |time: f64| {
                let elapsed = time - self.started;
                (if is_endless { elapsed } else { elapsed.min(duration) } * rate).ceil() as u64
            };
            let burst =
                (0..before.map_or(emitter.burst as u32, |_| 0)).map(|_| (now - TICK, false));
            let earliest = before.unwrap_or(now - f64::from(emitter.lifetime));
            let steady =
                (due(earliest)..due(now)).map(|it| (self.started + it as f64 / rate, true));
            for (born, fades_in) in burst.chain(steady).take(*room) {
                let place = (&self.place, self.scale);
                particles.push(Particle::new(emitter, place, born, fades_in, random));
                *room -= 1;
            }
        }
    }

    fn bury(&mut self, now: f64) {
        for particles in &mut self.particles {
            particles.retain(|it| it.born + f64::from(it.lifetime) > now - TICK);
        }
    }

    fn show(&self, now: f64, eye: &Transform) -> impl Iterator<Item = Sprites> {
        let forward = eye.rotation * Vec3::NEG_Z;
        self.effect.emitters.iter().zip(&self.particles).map(move |(emitter, particles)| {
            let ages = particles.iter().map(|it| (it, (now - it.born) as f32));
            let alive = ages.filter(|(it, age)| (0.0..it.lifetime).contains(age));
            let mut alive = Vec::from_iter(
                alive.map(|(it, age)| (it, age, it.position(emitter, age).dot(forward))),
            );
            alive.sort_by(|a, b| b.2.total_cmp(&a.2));
            let mut sprites = Sprites {
                position: self.place.translation.into(),
                corners: Vec::new(),
                image: emitter.image.clone(),
                is_lit: emitter.glow == 0.0,
            };
            alive
                .iter()
                .for_each(|(it, age, _)| it.show(emitter, *age, eye.rotation, &mut sprites));
            sprites
        })
    }
}

/// What is playing in a scene. It is one of the world's resources, and is not saved.
#[derive(Clone)]
pub struct Effects {
    /// In seconds, as of the latest tick.
    time: f64,
    random: fastrand::Rng,
    /// Those of entities that are emitting.
    attached: BTreeMap<Entity, Source>,
    /// Those that play once, and those that are living out.
    loose: VecDeque<Source>,
    wakes: BTreeMap<Entity, Wake>,
    /// Each with when it is gone.
    marks: VecDeque<(Decal, Affine3A, f64)>,
    /// Effects to play in place of some files.
    drafts: HashMap<String, Arc<Effect>>,
}

impl Default for Effects {
    fn default() -> Self {
        let (time, attached, loose, wakes, marks, drafts) = Default::default();
        Self { time, random: fastrand::Rng::with_seed(0), attached, loose, wakes, marks, drafts }
    }
}

impl Effects {
    /// A world's own.
    pub fn of(world: &mut World) -> &mut Self {
        world.resources.get_or_insert_with(Self::default)
    }

    /// Plays an effect once, along a place's +Y.
    pub fn play(&mut self, effect: Arc<Effect>, place: Affine3A, scale: f32) {
        self.loose.drain(..(self.loose.len() + 1).saturating_sub(MOST_PLAYED));
        self.loose.push_back(Source::new(effect, place, scale, self.time));
    }

    /// Leaves a decal that fades in the last of some seconds.
    pub fn mark(&mut self, decal: Decal, place: Affine3A, seconds: f32) {
        self.marks.drain(..(self.marks.len() + 1).saturating_sub(MOST_MARKS));
        self.marks.push_back((decal, place, self.time + f64::from(seconds)));
    }

    /// Plays an effect in place of a file, as an editor has it before it is saved.
    pub fn set_draft(&mut self, path: &str, effect: Arc<Effect>) {
        if let Some(old) = self.drafts.insert(path.into(), effect.clone()) {
            let playing = self.loose.iter_mut().filter(|it| Arc::ptr_eq(&it.effect, &old));
            playing.for_each(|it| it.effect = effect.clone());
        }
    }

    /// Goes back to the file for each path that is not to be kept.
    pub fn retain_drafts(&mut self, keep: impl Fn(&str) -> bool) {
        self.drafts.retain(|path, _| keep(path));
    }

    /// Wipes every trail, as after things have been put in their places rather than moved there.
    pub fn clear_trails(&mut self) {
        self.wakes.clear();
    }

    /// Removes the particles whose entities are gone or no longer emit, for a world in which no time passes.
    pub fn clear_leftovers(&mut self) {
        self.loose.retain(|source| source.started != f64::MIN);
    }

    /// Whether anything that [`play`](Self::play) has started is still to be seen.
    pub fn is_playing(&self) -> bool {
        !self.loose.is_empty()
    }

    /// Goes on by a tick. Returns the entities whose effects cannot be read, with why.
    pub fn step(world: &mut World, assets: &Assets) -> Vec<(Entity, Error)> {
        let mut effects = std::mem::take(Self::of(world));
        let problems = effects.follow_particles(world, assets);
        effects.advance();
        effects.follow_trails(world);
        *Self::of(world) = effects;
        problems
    }

    fn follow_trails(&mut self, world: &World) {
        let (trails, places) = (world.ecs.view::<&Trail>(), world.places());
        self.wakes.retain(|entity, _| trails.contains(*entity));
        let mut wanted = world.ecs.query::<Entity>().with::<&Trail>();
        let wanted = wanted.iter();
        if wanted.len() > self.wakes.len() {
            wanted.for_each(|it| _ = self.wakes.entry(it).or_default());
        }
        let all = Vec::from_iter(&mut self.wakes).into_par_iter().with_min_len(TRAILS_PER_TASK);
        all.for_each(|(&entity, wake)| {
            trails.get(entity).into_iter().for_each(|it| wake.extend(it, &places.of(entity)));
        });
    }

    fn follow_particles(&mut self, world: &World, assets: &Assets) -> Vec<(Entity, Error)> {
        let (mut before, mut problems) = (std::mem::take(&mut self.attached), Vec::new());
        for (entity, wanted) in &mut world.ecs.query::<(Entity, &Particles)>() {
            if !wanted.emitting || wanted.effect.is_empty() {
                continue;
            }
            let draft = self.drafts.get(&*wanted.effect).cloned();
            match draft.map_or_else(|| Effect::of(assets, &wanted.effect), Ok) {
                Ok(effect) => {
                    let (place, scale) = (world.world_transform(entity), wanted.scale);
                    // A fire that a scene starts with has been burning for a while.
                    let started = if self.time == 0.0 { -60.0 } else { self.time };
                    let source = match before.remove(&entity) {
                        Some(known) => Source { effect, place, scale, ..known },
                        None => Source::new(effect, place, scale, started),
                    };
                    self.attached.insert(entity, source);
                }
                Err(error) => problems.push((entity, error)),
            }
        }
        self.loose.extend(before.into_values().map(|it| Source { started: f64::MIN, ..it }));
        problems
    }

    fn advance(&mut self) {
        self.time += TICK;
        let (now, all) = (self.time, self.attached.values().chain(&self.loose));
        let mut room = MOST_PARTICLES.saturating_sub(all.map(Source::count).sum());
        for source in self.attached.values_mut() {
            source.emit(now, true, &mut room, &mut self.random);
            source.bury(now);
        }
        self.loose.retain_mut(|source| {
            source.emit(now, false, &mut room, &mut self.random);
            source.bury(now);
            let mut steady = source.effect.emitters.iter().filter(|it| it.rate > 0.0);
            source.count() > 0 || steady.any(|it| now < source.started + f64::from(it.duration))
        });
        self.marks.retain(|it| it.2 > now);
    }

    /// The seconds that a scene has been played for, in its picture.
    pub fn shown_time(world: &World) -> f64 {
        let time = world.resources.get::<Self>().map_or(0.0, |it| it.time);
        (time - f64::from(1.0 - world.between_ticks()) * TICK).max(0.0)
    }

    /// The particles and trails in a picture, but for those of entities that `is_shown` refuses.
    pub fn sprites(
        world: &World,
        eye: &Transform,
        is_shown: impl Fn(Entity) -> bool,
    ) -> Vec<Sprites> {
        let Some(effects) = world.resources.get::<Self>() else { return Vec::new() };
        let attached = effects.attached.iter().filter(|it| is_shown(*it.0)).map(|it| it.1);
        let particles =
            attached.chain(&effects.loose).flat_map(|it| it.show(Self::shown_time(world), eye));
        let trails =
            effects.wakes.iter().filter(|it| is_shown(*it.0)).filter_map(|(entity, wake)| {
                wake.show(&*world.ecs.get::<&Trail>(*entity).ok()?, 1.0 - world.between_ticks())
            });
        particles.chain(trails).filter(|it| !it.corners.is_empty()).collect()
    }

    /// The decals in a picture, each with its place, in the order in which they are painted.
    pub fn decals(world: &World, is_shown: impl Fn(Entity) -> bool) -> Vec<(Decal, Affine3A)> {
        let placed =
            world.in_order::<(&Decal, &Displayed)>().into_iter().filter(|it| is_shown(*it));
        let placed = placed.filter_map(|it| {
            Some((Decal::clone(&*world.ecs.get::<&Decal>(it).ok()?), world.displayed(it)))
        });
        let marks = world.resources.get::<Self>().into_iter().flat_map(|it| &it.marks);
        let fading = marks.map(|(decal, place, end)| {
            let left = (end - Self::shown_time(world)).min(1.0) as f32;
            (Decal { opacity: decal.opacity * left, ..decal.clone() }, *place)
        });
        placed.chain(fading).collect()
    }
}
