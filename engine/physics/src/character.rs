//! The character controller: slide along what is in the way, step up, and keep to the ground.
//!
//! It is built on Rapier's shape casts. Rapier's own controller stalls for a tick now and then on
//! level ground, and climbs no steps at a walking pace.

use glam::{Quat, Vec3};
use rapier3d::prelude::{
    ColliderHandle, InteractionGroups, PhysicsWorld, Pose, RigidBodyHandle, SharedShape,
};
use rayon::prelude::*;
use riposte_world::TICK_SECONDS;

use crate::{
    Character, Physics, blockers,
    mirror::Role,
    owners::is_character,
    riding::Ride,
    scenery::HEAVY,
    shapes,
    sweep::{Bump, SKIN, Sweep, along_surface, slide},
};

const FASTEST_FALL: f32 = 55.0;
/// A surface whose normal points down by more than this is a ceiling, and not a wall.
const OVERHANG: f32 = -0.15;
/// Of what is left of a character that lies, in metres.
const LYING_RADIUS: f32 = 0.2;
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
    /// The level velocity that it has brought into the air.
    pub(crate) drift: Vec3,
    /// How the ground has turned it in the latest tick.
    pub(crate) turn: Option<Quat>,
    pub(crate) will_lie: bool,
    pub(crate) grounded: bool,
    pub(crate) velocity: Vec3,
    /// How deep its fall is so far or, in the tick in which it lands, has been.
    pub(crate) fallen: f32,
    /// Where it stands, and on what.
    foothold: Option<Bump>,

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
        for (walker, _) in &mut walkers {
            walker.take_posture(&mut self.rapier);
        }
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
            drift: Vec3::ZERO,
            turn: None,
            will_lie: false,
            grounded: true,
            velocity: Vec3::ZERO,
            fallen: 0.0,
            foothold: None,
        }
    }

    /// Call this when it has been teleported.
    pub(crate) fn leave_ground(&mut self) {
        (self.foothold, self.drift, self.fallen) = (None, Vec3::ZERO, 0.0);
    }

    /// One that lies is a low ball to others. It keeps its own distance from walls as before.
    fn take_posture(&mut self, rapier: &mut PhysicsWorld) {
        let lies = std::mem::take(&mut self.will_lie);
        if lies == blockers::lies(&rapier.colliders[self.capsule]) {
            return;
        }
        let (radius, standing) =
            (self.settings.radius.min(LYING_RADIUS), shapes::of_character(&self.settings, 0.0));
        let (shape, middle, groups) = match lies {
            true => (shapes::capsule(radius, 0.0), Vec3::Y * radius, InteractionGroups::none()),
            false => (SharedShape::new(standing.0), standing.1, InteractionGroups::all()),
        };
        let collider = &mut rapier.colliders[self.capsule];
        collider.set_shape(shape);
        collider.set_translation_wrt_parent(middle);
        collider.set_solver_groups(groups);
    }

    /// The level collider with no body that it has come to stand on in this tick.
    pub(crate) fn fixed_ground(&self, rapier: &PhysicsWorld) -> Option<ColliderHandle> {
        let ground = self.foothold.filter(|it| it.normal.y > 0.99)?.collider;
        rapier.colliders.get(ground)?.parent().is_none().then_some(ground)
    }

    fn walk(&mut self, rapier: &PhysicsWorld, body: RigidBodyHandle) -> Walk {
        let wish = std::mem::take(&mut self.wish) + self.drift * TICK_SECONDS;
        let (start, own) = (rapier.bodies[body].translation(), &rapier.colliders[self.capsule]);
        let blocks = |_, other: &_| blockers::blocks(rapier, own, other);
        let others = blockers::filter(rapier, self.capsule).predicate(&blocks);

        let sweep = Sweep::new(rapier, self, others, (start, wish));
        let (clear, is_buried) = sweep.separate(start);
        let mut walls = Vec::new();
        if is_buried {
            (self.upward_speed, self.velocity, self.turn) = (0.0, Vec3::ZERO, None);
            return Walk { place: clear, walls, wish };
        }

        self.upward_speed = (self.upward_speed
            + rapier.gravity.y * self.settings.gravity_scale * TICK_SECONDS)
            .max(-FASTEST_FALL);
        let rise = wish.y + self.upward_speed * TICK_SECONDS;
        let (keeps_to_ground, left) = (self.grounded && rise <= 0.0, self.foothold);
        let place = self.advance(&sweep, clear, wish.with_y(0.0), keeps_to_ground, &mut walls);
        let reach = if keeps_to_ground {
            self.settings.step_height.max(wish.length()).max(SKIN)
        } else {
            0.0
        };
        let (speed, height, before) =
            (self.upward_speed.min(0.0), place.y, if self.grounded { 0.0 } else { self.fallen });
        let place = self.rise_or_fall(&sweep, place, rise, reach);
        // A slow way down, as by a ladder, is no fall.
        let worth = speed * speed
            / (-2.0 * rapier.gravity.y * self.settings.gravity_scale).max(1e-3)
            - speed * TICK_SECONDS;
        self.fallen = if keeps_to_ground && self.grounded {
            0.0
        } else {
            (before + height - place.y).clamp(0.0, worth)
        };
        self.velocity = (place - clear) / TICK_SECONDS;

        let ride = self.foothold.or(left).and_then(|it| Ride::on(rapier, it, self.settings.mass));
        if self.grounded {
            self.drift = Vec3::ZERO;
        } else if let Some(Ride { offset, .. }) = ride {
            self.drift += offset.with_y(0.0) / TICK_SECONDS;
            self.upward_speed += offset.y / TICK_SECONDS;
        }
        self.turn = ride.map(|ride| ride.turn).filter(|turn| turn.y != 0.0);
        let place = sweep.moved_by_bodies(place, ride);

        Walk { place, walls, wish }
    }

    /// `reach` is how far down it keeps to the ground.
    fn rise_or_fall(&mut self, sweep: &Sweep, from: Vec3, rise: f32, reach: f32) -> Vec3 {
        self.foothold =
            if rise <= 0.0 { self.find_ground(sweep, from, reach.max(-rise)) } else { None };
        self.grounded = self.foothold.is_some();
        if let Some(ground) = self.foothold {
            self.upward_speed = 0.0;
            return from - Vec3::Y * ground.distance;
        }
        let is_ceiling = |normal: Vec3| rise > 0.0 && normal.y < OVERHANG;
        let deflect = |rest, normal| {
            if is_ceiling(normal) { Vec3::ZERO } else { along_surface(rest, normal) }
        };
        let mut met = Vec::new();
        let place =
            slide(|from, offset| sweep.cast(from, offset), from, Vec3::Y * rise, &mut met, deflect);
        // A ceiling ends a jump, and a crevice between steep slopes is something to stand in.
        let is_stopped = !met.is_empty() && (place.y - from.y).abs() < rise.abs() * 0.1;
        if is_stopped || met.iter().any(|bump| is_ceiling(bump.normal)) {
            (self.grounded, self.upward_speed) = (rise < 0.0, 0.0);
        }
        place
    }

    fn arrive(&self, rapier: &mut PhysicsWorld, body: RigidBodyHandle, walk: &Walk) {
        self.push(rapier, &walk.walls, walk.wish / TICK_SECONDS);
        if walk.place.is_finite() {
            let body = &mut rapier.bodies[body];
            let rotation =
                self.turn.map_or(*body.rotation(), |turn| (turn * *body.rotation()).normalize());
            body.set_next_kinematic_position(Pose::from_parts(walk.place, rotation));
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
        let cast = |from, offset| sweep.cast(from, offset);
        let mut along = slide(cast, from, offset, walls, deflect);
        let has_climbed = walls.iter().any(|bump| self.can_stand_on(bump.normal));
        walls.retain(|bump| !self.can_stand_on(bump.normal));
        // Between a slope and a wall, each turns the move back into the other.
        if let Some(wall) = walls.first().filter(|_| has_climbed) {
            let free = deflect(offset, wall.normal);
            let has_gained = |place: Vec3| (place - from).dot(free) > 0.5 * free.length_squared();
            if !has_gained(along) {
                let away = free + wall.normal.with_y(0.0) * 0.15 * free.length();
                let place = slide(cast, from, away, &mut Vec::new(), deflect);
                along = if has_gained(place) { place } else { along };
            }
        }
        // Neither what can be pushed is climbed, nor another character.
        let is_loose = |wall: &Bump| {
            is_character(&sweep.rapier.colliders[wall.collider])
                || dynamic_body(sweep.rapier, wall)
                    .is_some_and(|body| sweep.rapier.bodies[body].mass() < HEAVY)
        };
        if !may_step || walls.iter().all(is_loose) {
            return along;
        }
        let step = self.settings.step_height;
        let lift =
            sweep.cast(from, Vec3::Y * step).map_or(step, |ceiling| ceiling.distance.max(0.0));
        let over = slide(cast, from + Vec3::Y * lift, offset, &mut Vec::new(), deflect);
        let ground = self.foothold.map_or(from.y, |foothold| foothold.point.y);
        // One stride may pass over a step's edge and end on the next.
        let is_step = |wall: &&Bump| {
            wall.point.y <= ground + step && self.can_stand_on(sweep.surface_normal(wall))
        };
        let highest = walls.first().filter(is_step).map_or(ground, |edge| edge.point.y.max(ground))
            + step
            + 1e-3;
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
        // An edge that it brushes along would lift it, and is no lower for that.
        let soles = from.y - bump.distance.max(0.0);
        let is_low_edge = || bump.point.y - soles <= self.settings.step_height + SKIN;
        (self.can_stand_on(bump.normal)
            || (is_low_edge() && self.can_stand_on(sweep.surface_normal(&bump))))
        .then_some(bump)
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
