//! Sweeps a blade through a tick, by the poses within that tick, against fighters' capsules.

use glam::{Vec3, Vec3Swizzles};
use riposte_animation::Socket;
use riposte_physics::Character;
use riposte_world::{Bounds, Entity, Result, Transform};

use crate::{CombatView, Gate, balance::Action, grid::GridEntry};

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

pub(crate) fn nearest_on([start, end]: Segment, point: Vec3) -> Vec3 {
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
        let (world, before, now) = (self.view.world(), self.state.place_before, self.place());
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
            let held = last.inverse() * self.view.place_of(weapon);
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

    /// The candidates who stand within `reach` of a swept blade, and some more, oldest first.
    pub(crate) fn fighters_near(
        &self,
        trail: &Trail,
        reach: f32,
        is_candidate: impl Fn(Entity) -> bool,
    ) -> Vec<Entity> {
        let swept = Bounds::around(trail.iter().flat_map(|it| it.1));
        let (middle, mut near) = (swept.center(), Vec::new());
        let range = swept.size().xz().length() / 2.0 + reach + 0.01;
        let cost = |it: &GridEntry| is_candidate(it.entity).then_some(range);
        // At one cost for all, they come by age.
        self.view.search(middle, range, cost, |entity| {
            near.push(entity);
            false
        });
        near
    }
}

/// A fighter's capsule, and its way through the latest tick.
pub(crate) struct Body {
    girth: f32,
    height: f32,
    before: Vec3,
    now: Vec3,
}

/// The farthest that any fighter's body has been in this tick from where it now stands.
pub(crate) fn largest_body(view: &CombatView) -> f32 {
    let bodies = view.roster.entities().map(|entity| Body::of(view, entity));
    bodies.map(|body| body.girth + body.before.distance(body.now)).fold(0.0, f32::max)
}

impl Body {
    pub(crate) fn of(view: &CombatView, entity: Entity) -> Self {
        let capsule = view.world().ecs.get::<&Character>(entity);
        let (girth, height) = capsule.map_or((0.4, 1.8), |it| (it.radius, it.height));
        let now = view.position(entity);
        let before = view.roster.get(entity).map(|it| it.summary.was_at);
        let before = before.filter(|it| it.distance(now) <= LEAP).unwrap_or(now);
        Self { girth, height, before, now }
    }

    /// The point of a swept blade that has come nearest to its middle line.
    pub(crate) fn nearest_to(&self, trail: &Trail) -> Vec3 {
        let core = [self.girth, (self.height - self.girth).max(self.girth)]
            .map(|it| self.now + Vec3::Y * it);
        let nearest = trail
            .iter()
            .map(|it| it.1)
            .min_by(|a, b| distance(*a, core).total_cmp(&distance(*b, core)));
        let blade = nearest.unwrap_or(core);
        // Each is held to the other in turn, which closes in on where they come nearest.
        (0..4).fold(blade[1], |point, _| nearest_on(blade, nearest_on(core, point)))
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
