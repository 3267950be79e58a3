//! Sweeps a blade through a tick, by the poses within that tick, against fighters' capsules.

use glam::{Affine3A, Vec3};
use riposte_animation::{Animation, Socket};
use riposte_physics::Character;
use riposte_world::{Entity, Result, Transform, World};

use crate::{
    Fighter, Gate, Muster,
    balance::Action,
    fighting::{Kept, State},
};

/// A tick is cut into this many stretches, and each is halved until the blade's arc in it is nearly straight.
const STRETCHES: u8 = 4;
/// In metres, and as a share of a tick.
const LONGEST_CHORD: f32 = 0.25;
const SHORTEST_STRETCH: f32 = 1.0 / 256.0;
/// No part of a blade moves farther between two tests, in metres, up to `MOST_STEPS`.
const STEP: f32 = 0.1;
const MOST_STEPS: f32 = 64.0;
/// A fighter that is farther than this from where it was a tick ago has been put there, in metres.
const LEAP: f32 = 5.0;

pub(crate) type Segment = [Vec3; 2];

/// Where a blade has been, each with how far through the tick.
pub(crate) type Trail = Vec<(f32, Segment)>;

fn travel(from: Segment, to: Segment) -> f32 {
    from[0].distance(to[0]).max(from[1].distance(to[1]))
}

fn nearest_on([start, end]: Segment, point: Vec3) -> Vec3 {
    start.lerp(
        end,
        ((point - start).dot(end - start) / start.distance_squared(end).max(1e-12)).clamp(0.0, 1.0),
    )
}

fn distance(a: Segment, b: Segment) -> f32 {
    let (along, across) = (a[1] - a[0], b[1] - b[0]);
    let normal = along.cross(across);
    // Where the lines come nearest, kept within the first segment; then each is held to the other.
    let share = ((b[0] - a[0]).cross(across).dot(normal) / normal.length_squared().max(1e-12))
        .clamp(0.0, 1.0);
    let on_b = nearest_on(b, a[0] + along * share);
    nearest_on(a, on_b).distance(on_b)
}

impl Gate<'_> {
    /// The blade, or the fist, through the latest tick.
    pub(crate) fn sweep(&self, action: &Action) -> Result<Trail> {
        let (world, before, now) = (&*self.world, self.state.place_before, self.place());
        let has_leapt = before.translation.distance(now.translation) > LEAP;
        let [from, to] = [before, now].map(|it| Transform::from_matrix(&it));
        let weapon = self.weapon.as_ref().filter(|_| action.joint.is_empty());
        let socket = |weapon| {
            world
                .lineage(weapon)
                .find(|it| world.parent(*it) == Some(self.entity))
                .and_then(|it| Some(world.ecs.get::<&Socket>(it).ok()?.joint.clone()))
        };
        let joint = match weapon {
            Some((weapon, _)) => socket(*weapon).unwrap_or_default(),
            None if action.joint.is_empty() => "right_hand".into(),
            None => action.joint.clone(),
        };
        let holder = |amount: f32| {
            let place = if has_leapt { now } else { from.lerp(&to, amount).to_matrix() };
            if joint.is_empty() {
                Ok(place)
            } else {
                Animation::joint_within_tick(world, self.entity, &joint, amount, &place)
            }
        };
        let last = holder(1.0)?;
        let grip = last.inverse();
        let ends = weapon.map_or([Vec3::ZERO; 2], |(weapon, kind)| {
            [0.0, kind.length as f32].map(|along| {
                (grip * world.world_transform(*weapon)).transform_point3(Vec3::Y * along)
            })
        });
        let at = |amount: f32| -> Result<_> {
            let holder = if amount == 1.0 { last } else { holder(amount)? };
            Ok((amount, ends.map(|end| holder.transform_point3(end))))
        };
        let mut ahead = (0..=STRETCHES)
            .rev()
            .map(|step| at(f32::from(step) / f32::from(STRETCHES)))
            .collect::<Result<Trail>>()?;
        let mut trail = Trail::new();
        while let Some(next) = ahead.pop() {
            match trail.last() {
                Some(last)
                    if travel(last.1, next.1) > LONGEST_CHORD
                        && next.0 - last.0 > SHORTEST_STRETCH =>
                {
                    ahead.extend([next, at(last.0.midpoint(next.0))?])
                }
                _ => trail.push(next),
            }
        }
        Ok(trail)
    }
}

/// A fighter's capsule, and its way through the latest tick.
pub(crate) struct Body {
    girth: f32,
    height: f32,
    before: Vec3,
    now: Vec3,
}

/// All whom blades can meet in a tick.
pub(crate) struct Targets {
    pub(crate) muster: Muster,
    /// The farthest that any one's body has been from where it now stands.
    pub(crate) bulk: f32,
}

impl Targets {
    /// The state of the fighter whose gate is open is not in the world.
    pub(crate) fn of(open: &Gate) -> Self {
        let (world, places) = (&*open.world, open.world.places());
        let mut all =
            world.ecs.query::<(Entity, Option<&Character>, Option<&Kept>)>().with::<&Fighter>();
        let bodies = all.iter().map(|(it, capsule, kept)| {
            let own = (it == open.entity).then_some(&*open.state);
            Body::new(&places.of(it), capsule, own.or(kept.and_then(Kept::state)))
        });
        let bulk = bodies.map(|it| it.girth + it.before.distance(it.now)).fold(0.0, f32::max);
        Self { muster: Muster::of(world), bulk }
    }
}

impl Body {
    fn new(place: &Affine3A, capsule: Option<&Character>, state: Option<&State>) -> Self {
        let (girth, height) = capsule.map_or((0.4, 1.8), |it| (it.radius, it.height));
        let now = Vec3::from(place.translation);
        let before = state.map(|it| Vec3::from(it.place_before.translation));
        Self {
            girth,
            height,
            before: before.filter(|it| it.distance(now) <= LEAP).unwrap_or(now),
            now,
        }
    }

    pub(crate) fn of(world: &World, fighter: Entity) -> Self {
        let mut parts = world.ecs.query_one::<(Option<&Character>, Option<&Kept>)>(fighter);
        let (capsule, kept) = parts.get().unwrap_or_default();
        Self::new(&world.world_transform(fighter), capsule, kept.and_then(Kept::state))
    }

    /// Whether a swept blade has met it.
    pub(crate) fn meets(&self, trail: &Trail, radius: f32) -> bool {
        let Self { girth, height, before, now } = *self;
        let core = [girth, (height - girth).max(girth)].map(|height| Vec3::Y * height);
        let seen_from_target =
            |step: usize| trail[step].1.map(|end| end - before.lerp(now, trail[step].0));
        (1..trail.len()).any(|step| {
            let (from, to) = (seen_from_target(step - 1), seen_from_target(step));
            let travel = travel(from, to);
            let steps = (travel / STEP).ceil().clamp(1.0, MOST_STEPS);
            let touches = |part: u8| {
                distance([0, 1].map(|end| from[end].lerp(to[end], f32::from(part) / steps)), core)
                    <= girth + radius
            };
            distance(from, core) <= girth + radius + travel && (0..=steps as u8).any(touches)
        })
    }
}
