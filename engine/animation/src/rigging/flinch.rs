//! Bends the part of a body that a blow has hit, and lets it spring back, over whatever the clips do.

use glam::{Affine3A, Quat, Vec3};
use riposte_world::{TICK_SECONDS, nearest_on_segment};

use super::Goal;
use crate::Playback;

/// In radians a second: how fast it swings by itself, and how fast a blow of strength 1 starts it.
const RATE: f32 = 14.0;
const KICK: f32 = 9.0;
const DAMPING: f32 = 0.55;

/// One joint's turn, about the world's axes.
#[derive(Clone, Debug)]
pub(crate) struct Flinch {
    node: usize,
    /// At the tick before and now, in radians.
    pub(crate) turn: [Vec3; 2],
    spin: Vec3,
}

impl Flinch {
    /// Plays one tick, and returns whether it still moves.
    pub(crate) fn advance(&mut self) -> bool {
        self.spin -= (self.turn[1] * RATE * RATE + self.spin * 2.0 * DAMPING * RATE) * TICK_SECONDS;
        self.turn = [self.turn[1], self.turn[1] + self.spin * TICK_SECONDS];
        self.turn[0].length() > 2e-3 || self.spin.length() > 2e-2
    }

    pub(crate) fn goal(&self) -> Goal {
        Goal::Turn { joint: self.node, by: self.turn.map(Quat::from_scaled_axis) }
    }
}

impl Playback {
    /// Knocks the limb that is nearest to a point along a direction, and those above it less.
    /// A `strength` of 1 is a solid blow. A model that is no humanoid stays as it is.
    pub fn flinch(&mut self, place: &Affine3A, point: Vec3, direction: Vec3, strength: f32) {
        let (rig, Ok(limbs)) = (self.rig.clone(), self.limbs(place)) else { return };
        let Ok(anatomy) = rig.anatomy() else { return };
        let capsule = |index: usize| {
            let (limb, motion) = limbs[index];
            limb.capsule.map(|end| motion.position + motion.rotation * end)
        };
        let gap = |&index: &usize| {
            nearest_on_segment(capsule(index), point).distance(point) - limbs[index].0.radius
        };
        let (mut next, mut strength) =
            ((1..limbs.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))), strength);
        while let Some(index) = next.filter(|&index| index > 0) {
            let (node, [start, end]) = (anatomy.nodes[index], capsule(index));
            let lever = (start.midpoint(end) - limbs[index].1.position).normalize_or_zero();
            let place =
                self.flinches.binary_search_by_key(&node, |it| it.node).unwrap_or_else(|place| {
                    self.flinches
                        .insert(place, Flinch { node, turn: [Vec3::ZERO; 2], spin: Vec3::ZERO });
                    place
                });
            let spin = &mut self.flinches[place].spin;
            *spin = (*spin + lever.cross(direction) * KICK * strength).clamp_length_max(3.0 * KICK);
            (next, strength) = (limbs[index].0.parent.map(|it| it.0), strength * 0.6);
        }
    }
}
