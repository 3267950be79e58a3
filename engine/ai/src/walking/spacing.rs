//! Keeping at a distance from the target, and facing it meanwhile.

use glam::{Quat, Vec3};
use riposte_physics::Filter;

use crate::{Outcome, agent::Agent};

/// From farther than this beyond its ring, in metres, it takes a path there.
const NEAR_THE_RING: f32 = 2.0;
/// The share of its walk speed at which it circles.
const CIRCLING: f32 = 0.45;
/// Once it has begun to back off or to close in, it goes this much farther, in metres.
const SLACK: f32 = 1.0;

impl Agent<'_, '_> {
    /// The first of some directions in which there is room for a step.
    fn free_step(&self, directions: impl IntoIterator<Item = Vec3>) -> Option<Vec3> {
        let (around, mut filter) = (self.surroundings(Vec3::INFINITY), Filter::default());
        (filter.ignore_characters, filter.ignore_debris) = (true, true);
        let (physics, waist) =
            (self.gate.view().physics(), self.gate.view().chest_of(self.gate.entity()));
        directions.into_iter().find(|&way| {
            around.allows(way)
                && !around.is_blocked(way)
                && physics.cast_ray(waist, way, around.radius + 0.3, filter).is_none()
        })
    }

    pub(crate) fn circle(&mut self, radius: f32) -> Outcome {
        let (view, way) = (*self.view(), self.view().way());
        if view.distance() > radius + NEAR_THE_RING {
            return self.walk_to(view.foe().position, radius, false);
        }
        let inward = way.normalize_or(view.own.forward);
        let (radial, right) =
            (inward * (way.length() - radius).clamp(-1.0, 1.0), inward.cross(Vec3::Y));
        let own_side = if self.mind.walker.has_turned_back ^ self.mind.age.is_multiple_of(2) {
            -right
        } else {
            right
        };
        // It turns back short of a neighbour, so that a group spreads out.
        let around = self.surroundings(view.foe().position);
        let sides =
            [own_side, -own_side].into_iter().filter(|&side| !around.has_someone_towards(side));
        let side = self.free_step(sides).unwrap_or_default();
        self.mind.walker.has_turned_back ^= side == -own_side;
        let radial = self.free_step(radial.try_normalize()).map_or(Vec3::ZERO, |_| radial);
        self.mind.orders.steer = Some((radial + side * CIRCLING).clamp_length_max(1.0));
        self.face_target();
        Outcome::Running
    }

    /// It also succeeds with its back to a wall, since it can then do no better.
    pub(crate) fn keep_distance(&mut self, least: f32, most: f32, is_new: bool) -> Outcome {
        let (view, slack) =
            (*self.view(), if is_new { 0.0 } else { SLACK.min((most - least) / 3.0) });
        if view.distance() > most - slack {
            return self.walk_to(view.foe().position, most - slack, false);
        }
        self.face_target();
        let away = -view.way().normalize_or(view.own.forward);
        let ways = [0.0, 0.7, -0.7, 1.3, -1.3].map(|angle| Quat::from_rotation_y(angle) * away);
        let step = (view.distance() < least + slack).then(|| self.free_step(ways)).flatten();
        self.mind.orders.steer = step.or(self.mind.orders.steer);
        if step.is_some() { Outcome::Running } else { Outcome::Success }
    }
}
