//! Sweeps a blade through a tick, by the poses within that tick.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use riposte_animation::Socket;
use riposte_world::{Bounds, Entity, Result, Transform};

use crate::{CombatView, Gate, balance::Action, bodies::LEAP, grid::GridEntry, swings::Striker};

/// A tick is cut into this many stretches, and each is halved until the blade's arc in it is nearly straight.
const STRETCHES: u8 = 4;
/// In metres, and as a share of a tick.
const LONGEST_CHORD: f32 = 0.25;
const SHORTEST_STRETCH: f32 = 1.0 / 256.0;
pub(crate) type Segment = [Vec3; 2];

/// Where a blade has been, each with how far through the tick.
pub(crate) type Trail = Vec<(f32, Segment)>;

pub(crate) fn travel(from: Segment, to: Segment) -> f32 {
    from[0].distance(to[0]).max(from[1].distance(to[1]))
}

impl Gate<'_> {
    /// The blade, or the fist, through the latest tick.
    pub(crate) fn sweep(&self, action: &Action, striker: Striker) -> Result<Trail> {
        let (world, before, now) = (self.view.world(), self.state.place_before, self.place());
        let has_leapt = before.translation.distance(now.translation) > LEAP;
        let [from, to] = [before, now].map(|it| Transform::from_matrix(&it));
        let socket = |weapon| {
            world
                .lineage(weapon)
                .find(|it| world.parent(*it) == Some(self.entity))
                .and_then(|it| Some(world.ecs.get::<&Socket>(it).ok()?.joint.clone()))
        };
        let joint = match striker.entity {
            Some(weapon) => socket(weapon).unwrap_or_default(),
            None if !action.joint.is_empty() => action.joint.clone(),
            None if action.left_hand => "left_hand".into(),
            None => "right_hand".into(),
        };
        let holder = |amount: f32| {
            let place = if has_leapt { now } else { from.lerp(&to, amount).to_matrix() };
            if joint.is_empty() { Ok(place) } else { self.joint(&joint, amount, &place) }
        };
        let last = holder(1.0)?;
        let ends = striker.kind.map_or([Vec3::ZERO; 2], |kind| {
            let held = match striker.entity {
                Some(weapon) => last.inverse() * self.view.place_of(weapon),
                // Its length is in metres, whatever the units of the armature.
                None => Affine3A::from_scale(Transform::from_matrix(&last).scale.recip()),
            };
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

impl CombatView<'_> {
    /// The candidates who stand within `reach` of some points, and some more, oldest first.
    pub(crate) fn fighters_near(
        &self,
        points: impl IntoIterator<Item = Vec3>,
        reach: f32,
        is_candidate: impl Fn(Entity) -> bool,
    ) -> Vec<Entity> {
        let swept = Bounds::around(points);
        let (middle, mut near) = (swept.center(), Vec::new());
        let range = swept.size().xz().length() / 2.0 + reach + 0.01;
        let cost = |it: &GridEntry| is_candidate(it.entity).then_some(range);
        // At one cost for all, they come by age.
        self.search(middle, range, cost, |entity| {
            near.push(entity);
            false
        });
        near
    }
}
