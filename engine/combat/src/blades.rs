//! Sweeps a blade through a tick, by the poses within that tick, against fighters' capsules.

use glam::Vec3;
use riposte_animation::Socket;
use riposte_physics::Character;
use riposte_world::{Bounds, Entity, Result, Transform, World};

use crate::{Fighter, Gate, Muster, balance::Action, fighting::Kept};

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
        let (world, before, now) = (self.world(), self.state.place_before, self.place());
        let has_leapt = before.translation.distance(now.translation) > LEAP;
        let [from, to] = [before, now].map(|it| Transform::from_matrix(&it));
        let weapon = self.weapon().filter(|_| action.joint.is_empty());
        let socket = |weapon| {
            world
                .lineage(weapon)
                .find(|it| world.parent(*it) == Some(self.entity))
                .and_then(|it| Some(world.ecs.get::<&Socket>(it).ok()?.joint.clone()))
        };
        let joint = match weapon {
            Some((weapon, _)) => socket(weapon).unwrap_or_default(),
            None if action.joint.is_empty() => "right_hand".into(),
            None => action.joint.clone(),
        };
        let holder = |amount: f32| {
            let place = if has_leapt { now } else { from.lerp(&to, amount).to_matrix() };
            if joint.is_empty() { Ok(place) } else { self.joint(&joint, amount, &place) }
        };
        let last = holder(1.0)?;
        let ends = weapon.map_or([Vec3::ZERO; 2], |(weapon, kind)| {
            let held = last.inverse() * self.place_of(weapon);
            [0.0, kind.length as f32].map(|along| held.transform_point3(Vec3::Y * along))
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
    pub(crate) entity: Entity,
    girth: f32,
    height: f32,
    before: Vec3,
    now: Vec3,
}

/// All whom blades can meet in a tick.
pub(crate) struct Targets {
    /// In the scene's order.
    bodies: Vec<Body>,
    muster: Muster,
    /// The farthest that any one's body has been from where it now stands.
    bulk: f32,
}

impl Targets {
    pub(crate) fn of(world: &World) -> Self {
        let (parts, places) =
            (world.ecs.view::<(Option<&Character>, Option<&Kept>)>(), world.places());
        let body = |entity| {
            let (capsule, kept) = parts.get(entity).unwrap_or_default();
            let (girth, height) = capsule.map_or((0.4, 1.8), |it| (it.radius, it.height));
            let now = Vec3::from(places.of(entity).translation);
            let before = kept.map(|it| it.outline.was_at).filter(|it| it.distance(now) <= LEAP);
            Body { entity, girth, height, before: before.unwrap_or(now), now }
        };
        let bodies = Vec::from_iter(world.in_order::<&Fighter>().into_iter().map(body));
        let bulk =
            bodies.iter().map(|it| it.girth + it.before.distance(it.now)).fold(0.0, f32::max);
        Self { muster: Muster::at(bodies.iter().map(|it| (it.entity, it.now))), bodies, bulk }
    }

    /// All that a blade may have met, in the scene's order.
    pub(crate) fn near(&self, trail: &Trail, radius: f32) -> impl Iterator<Item = &Body> {
        let swept = Bounds::around(trail.iter().flat_map(|it| it.1));
        let reach = swept.size().max_element() / 2.0 + radius + self.bulk;
        self.muster.within(swept.center(), reach).into_iter().map(|it| &self.bodies[it])
    }
}

impl Body {
    /// Whether a swept blade has met it.
    pub(crate) fn meets(&self, trail: &Trail, radius: f32) -> bool {
        let Self { girth, height, before, now, .. } = *self;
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
