//! The character controller: slide along what is in the way, step up, and keep to the ground.
//!
//! It is built on Rapier's shape casts. Rapier's own controller stalls for a tick now and then on
//! level ground, and climbs no steps at a walking pace.

use std::cell::Cell;

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, Pose, QueryFilter, RigidBodyHandle};
use rayon::prelude::*;
use riposte_world::TICK_SECONDS;

use crate::{
    Character, Physics,
    mirror::Role,
    sweep::{Bump, SKIN, Sweep},
    upright::Landing,
};

const FASTEST_FALL: f32 = 55.0;
/// How many surfaces one move can slide along.
const MOST_SLIDES: usize = 4;
/// Fewer than this are not worth waking another thread for.
pub(crate) const CHARACTERS_PER_TASK: usize = 32;

/// A character's state.
#[derive(Clone)]
pub(crate) struct Walker {
    pub(crate) settings: Character,
    pub(crate) capsule: ColliderHandle,
    /// How far it has been asked to move in the coming tick.
    pub(crate) wish: Vec3,
    pub(crate) upward_speed: f32,
    pub(crate) grounded: bool,
    pub(crate) velocity: Vec3,
    /// Where it stands, and on what.
    foothold: Option<Bump>,
    landing: Option<Landing>,
    /// The height of the lowest normal that it can stand on.
    lowest_normal: f32,
}

/// Where a character's walk ends, and what has been in its way.
struct Walk {
    place: Vec3,
    walls: Vec<Bump>,
    wish: Vec3,
}

impl Physics {
    pub(crate) fn walk_characters(&mut self) {
        let mut walkers = Vec::from_iter(self.bodies.values_mut().filter_map(|body| {
            let Role::Character(walker) = &mut body.role else { return None };
            Some((&mut **walker, body.handle))
        }));
        // Nothing moves before the step, so no walk depends on another.
        let all = walkers.par_iter_mut().with_min_len(CHARACTERS_PER_TASK);
        let walks: Vec<_> = all.map(|(walker, body)| walker.walk(&self.rapier, *body)).collect();
        for ((walker, body), walk) in walkers.into_iter().zip(walks) {
            walker.arrive(&mut self.rapier, body, &walk);
        }
    }
}

impl Walker {
    pub(crate) fn new(settings: Character, capsule: ColliderHandle) -> Self {
        // Taken to stand until its first tick shows otherwise, so that no game opens with a fall.
        Self {
            lowest_normal: libm::cosf(settings.max_slope.to_radians()) - 1e-4,
            settings,
            capsule,
            wish: Vec3::ZERO,
            upward_speed: 0.0,
            grounded: true,
            velocity: Vec3::ZERO,
            foothold: None,
            landing: None,
        }
    }

    /// Lets through to a query all that can be in its way.
    pub(crate) fn obstacles(&self, rapier: &PhysicsWorld) -> QueryFilter<'static> {
        let groups = rapier.colliders[self.capsule].collision_groups();
        QueryFilter::new().exclude_sensors().exclude_collider(self.capsule).groups(groups)
    }

    /// The level collider with no body that it has come to stand on in this tick.
    pub(crate) fn fixed_ground(&self, rapier: &PhysicsWorld) -> Option<ColliderHandle> {
        let ground = self.foothold.filter(|it| it.normal.y > 0.99)?.collider;
        rapier.colliders.get(ground)?.parent().is_none().then_some(ground)
    }

    fn walk(&mut self, rapier: &PhysicsWorld, body: RigidBodyHandle) -> Walk {
        let (wish, start) = (std::mem::take(&mut self.wish), *rapier.bodies[body].position());
        self.upward_speed = (self.upward_speed
            + rapier.gravity.y * self.settings.gravity_scale * TICK_SECONDS)
            .max(-FASTEST_FALL);
        let rise = wish.y + self.upward_speed * TICK_SECONDS;
        let keeps_to_ground = self.grounded && rise <= 0.0;

        let landing = Cell::new(self.landing);
        let sweep = Sweep::new(rapier, self, (start.translation, wish), &landing);
        let mut walls = Vec::new();
        let clear = sweep.clear_place(start.translation);
        let mut place = self.advance(&sweep, clear, wish.with_y(0.0), keeps_to_ground, &mut walls);
        let reach = if keeps_to_ground {
            self.settings.step_height.max(wish.length()).max(SKIN)
        } else {
            0.0
        };
        self.foothold =
            if rise <= 0.0 { self.find_ground(&sweep, place, reach.max(-rise)) } else { None };
        self.grounded = self.foothold.is_some();
        if let Some(ground) = self.foothold {
            (place.y, self.upward_speed) = (place.y - ground.distance, 0.0);
        } else {
            let mut met = Vec::new();
            let below = place.y;
            place = slide(&sweep, place, Vec3::Y * rise, &mut met, |rest, normal| {
                rest.reject_from_normalized(normal)
            });
            // A ceiling ends a jump, and a crevice between steep slopes is something to stand in.
            if !met.is_empty() && (place.y - below).abs() < rise.abs() * 0.1 {
                (self.grounded, self.upward_speed) = (rise < 0.0, 0.0);
            }
        }

        (self.velocity, self.landing) = ((place - clear) / TICK_SECONDS, landing.get());
        Walk { place, walls, wish }
    }

    fn arrive(&self, rapier: &mut PhysicsWorld, body: RigidBodyHandle, walk: &Walk) {
        let place = walk.place + self.carried(rapier);
        self.push(rapier, &walk.walls, walk.wish / TICK_SECONDS);
        if place.is_finite() {
            let body = &mut rapier.bodies[body];
            body.set_next_kinematic_position(Pose::from_parts(place, *body.rotation()));
        }
    }

    fn can_stand_on(&self, normal: Vec3) -> bool {
        normal.y >= self.lowest_normal
    }

    /// Moves level: up slopes at the same pace, along walls, and over a step if that gets further.
    fn advance(
        &self,
        sweep: &Sweep,
        from: Vec3,
        offset: Vec3,
        may_step: bool,
        walls: &mut Vec<Bump>,
    ) -> Vec3 {
        let deflect = |rest: Vec3, normal: Vec3| match self.can_stand_on(normal) {
            true => rest.with_y(-rest.with_y(0.0).dot(normal) / normal.y),
            false => {
                rest.with_y(0.0).reject_from_normalized(normal.with_y(0.0).normalize_or_zero())
            }
        };
        let along = slide(sweep, from, offset, walls, deflect);
        walls.retain(|bump| !self.can_stand_on(bump.normal));
        // What can be pushed is not climbed.
        if !may_step || walls.iter().all(|wall| dynamic_body(sweep.rapier, wall).is_some()) {
            return along;
        }
        let step = self.settings.step_height;
        let lift =
            sweep.cast(from, Vec3::Y * step).map_or(step, |ceiling| ceiling.distance.max(0.0));
        let over = slide(sweep, from + Vec3::Y * lift, offset, &mut Vec::new(), deflect);
        let highest = self.foothold.map_or(from.y, |foothold| foothold.point.y) + step + 1e-3;
        match self.find_ground(sweep, over, lift + SKIN) {
            Some(top) if top.point.y <= highest && (over - along).dot(offset) > 0.0 => {
                over - Vec3::Y * top.distance
            }
            _ => along,
        }
    }

    /// Something to stand on, at most `depth` below.
    fn find_ground(&self, sweep: &Sweep, from: Vec3, depth: f32) -> Option<Bump> {
        let bump = sweep.cast(from, Vec3::NEG_Y * depth)?;
        let is_low_edge =
            || bump.point.y - (from.y - bump.distance) <= self.settings.step_height + SKIN;
        (self.can_stand_on(bump.normal)
            || (is_low_edge() && self.can_stand_on(sweep.surface_normal(&bump))))
        .then_some(bump)
    }

    /// How far the kinematic body that it stands on moves it in this tick.
    fn carried(&self, rapier: &PhysicsWorld) -> Vec3 {
        let platform = |ground: Bump| {
            let body = Some(&rapier.bodies[rapier.colliders[ground.collider].parent()?])
                .filter(|it| it.is_kinematic())?;
            let moves = body.next_position() != body.position();
            moves.then(|| {
                body.next_position() * body.position().inverse() * ground.point - ground.point
            })
        };
        self.foothold.and_then(platform).unwrap_or_default()
    }

    /// Speeds each body in the way up to the character's pace, as far as its strength allows.
    /// Pushing level and at the centre of mass slides a crate rather than toppling it.
    fn push(&self, rapier: &mut PhysicsWorld, walls: &[Bump], pace: Vec3) {
        let mut pushed = Vec::new();
        for wall in walls {
            let Some(handle) = dynamic_body(rapier, wall).filter(|it| !pushed.contains(it)) else {
                continue;
            };
            pushed.push(handle);
            let (body, away) =
                (&mut rapier.bodies[handle], -wall.normal.with_y(0.0).normalize_or_zero());
            let needed = (pace - body.linvel()).dot(away) * body.mass();
            body.apply_impulse(
                away * needed.clamp(0.0, self.settings.push_force * TICK_SECONDS),
                true,
            );
        }
    }
}

fn dynamic_body(rapier: &PhysicsWorld, bump: &Bump) -> Option<RigidBodyHandle> {
    rapier.colliders[bump.collider].parent().filter(|&body| rapier.bodies[body].is_dynamic())
}

/// Moves as far as it can, turning the rest of the move at each surface. Lists those in `met`.
fn slide(
    sweep: &Sweep,
    mut place: Vec3,
    offset: Vec3,
    met: &mut Vec<Bump>,
    deflect: impl Fn(Vec3, Vec3) -> Vec3,
) -> Vec3 {
    let mut rest = offset;
    for _ in 0..MOST_SLIDES {
        let Some(bump) = sweep.cast(place, rest) else {
            return place + rest;
        };
        let free = rest.normalize() * bump.distance.max(0.0);
        (place, rest) = (place + free, deflect(rest - free, bump.normal));
        met.push(bump);
        // In a corner, going on would turn back and forth for ever.
        if rest.dot(offset) <= 1e-4 * offset.length_squared() {
            break;
        }
    }
    place
}
