//! Many fighters' gates at once, on all cores.
//!
//! Each gate changes only its own fighter, and sees the others as they were at the start. What it
//! does to the world waits, and is then done in order. So all ends as it would one gate at a time,
//! provided that no gate changes what another reads; callers keep those that might out of a crowd.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use riposte_animation::Playback;
use riposte_physics::Physics;
use riposte_world::{
    Entity, Events, Places, Result, Transform, World,
    hecs::ViewBorrow,
    prefetch::{BATCH, fetch},
};

use crate::{
    Balance, Combat, Fighter, Gate, Glance, Needs, Weapon, WeaponSheet,
    fighting::{Kept, Outline, Reach},
};

const SEATS_PER_TASK: usize = 2 * BATCH;
/// Fewer than this are not worth waking another thread for.
pub(crate) const SMALLEST_CROWD: usize = 2 * SEATS_PER_TASK;
/// Seating a crowd visits every fighter, so it must hold one in this many.
const SMALLEST_SHARE: usize = 32;

/// What all seats read. It holds views, since borrowing a component writes to a shared counter.
pub(crate) struct Crowd<'a> {
    world: &'a World,
    physics: &'a Physics,
    balance: &'a Balance,
    sheet: &'a WeaponSheet,
    pub(crate) places: Places<'a>,
    pub(crate) settings: ViewBorrow<'a, (&'static Fighter, Option<&'static Needs>)>,
    pub(crate) weapons: ViewBorrow<'a, &'static Weapon>,
    outlines: Vec<(Entity, Outline)>,
    /// Each fighter's place in `outlines`, by its entity's id. The other entries are stale.
    ranks: &'a [u32],
}

impl Crowd<'_> {
    fn rank(&self, entity: Entity) -> Option<usize> {
        let rank = *self.ranks.get(entity.id() as usize)? as usize;
        (self.outlines.get(rank)?.0 == entity).then_some(rank)
    }

    pub(crate) fn outline(&self, entity: Entity) -> Option<&Outline> {
        Some(&self.outlines[self.rank(entity)?].1)
    }
}

/// What some seats have done to the world.
#[derive(Default)]
pub(crate) struct Deeds {
    pub(crate) events: Events,
    pub(crate) turns: Vec<(Entity, Transform)>,
    pub(crate) moves: Vec<(Entity, Vec3)>,
}

/// One fighter's part of the world, while others have theirs on other threads.
#[doc(hidden)]
pub struct Seat<'a> {
    pub(crate) crowd: &'a Crowd<'a>,
    pub(crate) entity: Entity,
    pub(crate) kept: &'a mut Kept,
    pub(crate) playback: Option<&'a mut Playback>,
    pub(crate) deeds: &'a mut Deeds,
}

impl Seat<'_> {
    /// Its fighter.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Its fighter's gate.
    pub fn gate(&mut self) -> Result<Gate<'_>> {
        let Self { crowd, entity, .. } = *self;
        let playback = self.playback.as_deref_mut();
        let seat = Seat { crowd, entity, kept: self.kept, playback, deeds: self.deeds };
        Gate::open(Reach::InCrowd(seat), crowd.balance, crowd.sheet, entity)
    }

    /// What its fighter is locked on to.
    pub fn target(&self) -> Option<Entity> {
        self.kept.state()?.lock
    }

    /// Fighters' playbacks cannot be borrowed from it.
    pub fn world(&self) -> &World {
        self.crowd.world
    }

    /// For queries.
    pub fn physics(&self) -> &Physics {
        self.crowd.physics
    }

    /// They join the world's in order.
    pub fn events(&mut self) -> &mut Events {
        &mut self.deeds.events
    }

    /// Any entity's world transform.
    pub fn place_of(&self, entity: Entity) -> Affine3A {
        self.crowd.places.of(entity)
    }

    /// The place and the levels that a fighter had when the crowd was seated.
    pub fn glimpse(&self, other: Entity) -> Option<Glance> {
        let (outline, settings) = (self.crowd.outline(other)?, self.crowd.settings.get(other)?.0);
        let (max_health, balance) = (settings.max_health, self.crowd.balance);
        let levels = [outline.health.min(max_health), outline.stamina.min(balance.stamina.maximum)];
        Some(Glance::of_levels(&self.place_of(other), levels, max_health, balance).remembered())
    }
}

/// A fighter that waits for its turn, with what the caller has brought for it.
pub(crate) struct Member<'a, T> {
    entity: Entity,
    kept: &'a mut Kept,
    playback: Option<&'a mut Playback>,
    item: T,
}

/// Starts to fetch all that the gates of a batch will read.
pub(crate) fn prefetch_gates<T>(crowd: &Crowd, batch: &[Member<T>]) {
    let playbacks = || batch.iter().filter_map(|it| it.playback.as_deref());
    playbacks().for_each(fetch);
    crowd.physics.prefetch(&Vec::from_iter(batch.iter().map(|it| it.entity)));
    playbacks().for_each(Playback::prefetch_state);
}

impl Combat {
    /// Whether so many can be given [seats](Self::with_seats), and are worth it.
    #[doc(hidden)]
    pub fn can_seat(&self, world: &mut World, count: usize) -> bool {
        count >= SMALLEST_CROWD.max(self.fighters.len() / SMALLEST_SHARE)
            && self.rules.is_some()
            // A first opening moves the entity among the components, whose order replays depend on.
            && world.ecs.query_mut::<&Fighter>().without::<&Kept>().into_iter().len() == 0
    }

    /// Calls `act` for each member that is a fighter, and returns in order what that gives.
    /// `ready` is called a little earlier, to prefetch.
    #[doc(hidden)]
    pub fn with_seats<T: Send, R: Send>(
        &mut self,
        (world, physics): (&mut World, &mut Physics),
        members: impl Iterator<Item = (Entity, T)>,
        ready: impl Fn(&T) + Sync,
        act: impl Fn(&mut Seat, &mut T) -> Option<R> + Sync,
    ) -> Vec<R> {
        let ready = |_: &Crowd, batch: &[Member<T>]| batch.iter().for_each(|it| ready(&it.item));
        self.seat((world, physics), members, ready, act)
    }

    pub(crate) fn seat<T: Send, R: Send>(
        &mut self,
        (world, physics): (&mut World, &mut Physics),
        members: impl Iterator<Item = (Entity, T)>,
        ready: impl Fn(&Crowd, &[Member<T>]) + Sync,
        act: impl Fn(&mut Seat, &mut T) -> Option<R> + Sync,
    ) -> Vec<R> {
        let Some((balance, sheet)) = &self.rules else { return Vec::new() };
        let (mut deeds, outcomes): (Vec<_>, Vec<_>) = {
            let mut all =
                world.ecs.query::<(Entity, &mut Kept, Option<&mut Playback>)>().with::<&Fighter>();
            let all = all.iter();
            let mut outlines = Vec::with_capacity(all.len());
            let mut parts = Vec::with_capacity(all.len());
            for ((entity, kept, playback), rank) in all.zip(0..) {
                let id = entity.id() as usize;
                self.ranks.resize(self.ranks.len().max(id + 1), 0);
                self.ranks[id] = rank;
                outlines.push((entity, kept.outline));
                parts.push(Some((kept, playback)));
            }
            let (places, settings, weapons) = (world.places(), world.ecs.view(), world.ecs.view());
            let ranks = &self.ranks;
            let crowd = &Crowd {
                world,
                physics,
                balance,
                sheet,
                places,
                settings,
                weapons,
                outlines,
                ranks,
            };
            let mut seated = Vec::with_capacity(members.size_hint().0);
            seated.extend(members.filter_map(|(entity, item)| {
                let (kept, playback) = parts[crowd.rank(entity)?].take()?;
                Some(Member { entity, kept, playback, item })
            }));
            let task = |some: &mut [Member<T>]| {
                let (mut deeds, mut outcomes) = (Deeds::default(), Vec::new());
                for batch in some.chunks_mut(BATCH) {
                    batch.iter().filter_map(|it| it.kept.state()).for_each(fetch);
                    ready(crowd, batch);
                    for Member { entity, kept, playback, item } in batch {
                        let (playback, deeds) = (playback.as_deref_mut(), &mut deeds);
                        let mut seat = Seat { crowd, entity: *entity, kept, playback, deeds };
                        outcomes.extend(act(&mut seat, item));
                    }
                }
                (deeds, outcomes)
            };
            seated.par_chunks_mut(SEATS_PER_TASK).map(task).unzip()
        };
        deeds.iter_mut().for_each(|it| world.events.append(std::mem::take(&mut it.events)));
        for &(entity, offset) in deeds.iter().flat_map(|it| &it.moves) {
            physics.move_character(entity, offset).ok();
        }
        let mut transforms = world.ecs.view_mut::<&mut Transform>();
        for &(entity, turned) in deeds.iter().flat_map(|it| &it.turns) {
            transforms.get_mut(entity).into_iter().for_each(|it| *it = turned);
        }
        outcomes.into_iter().flatten().collect()
    }
}
