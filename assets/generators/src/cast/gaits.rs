//! Walking and running, in any direction. A planted foot keeps pace with the ground.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::{SIDES, frame::Frame};
use crate::kit::ease;

pub(super) struct Gait {
    pub(super) seconds: f32,
    /// The speed, in metres a second, at which planted feet stay put.
    speed: f32,
    /// The share of the cycle for which a foot is down.
    contact: f32,
    lift: f32,
    crouch: f32,
    /// Positive if the body is highest over a planted foot, as in a walk; negative if in the air.
    bounce: f32,
    lean: f32,
    swing: f32,
    elbow: f32,
}

pub(super) const WALK: Gait = Gait {
    seconds: 0.8,
    speed: 1.7,
    contact: 0.5,
    lift: 0.1,
    crouch: 0.07,
    bounce: 0.035,
    lean: 0.06,
    swing: 0.5,
    elbow: 0.3,
};
pub(super) const RUN: Gait = Gait {
    seconds: 0.6,
    speed: 4.5,
    contact: 0.25,
    lift: 0.33,
    crouch: 0.12,
    bounce: -0.04,
    lean: 0.3,
    swing: 0.85,
    elbow: 1.35,
};

/// At a fighter's usual `walk_speed`.
pub(super) const JOG: Gait = Gait {
    seconds: 0.6,
    speed: 2.2,
    contact: 0.42,
    lift: 0.16,
    crouch: 0.1,
    bounce: -0.012,
    lean: 0.12,
    swing: 0.5,
    elbow: 0.8,
};
/// At that speed times the usual `guard_speed`.
pub(super) const SHUFFLE: Gait = Gait { speed: 1.32, contact: 0.5, lift: 0.1, ..JOG };

impl Gait {
    /// From an ankle's place at rest. It leaves and meets the ground at the ground's own speed.
    fn step(&self, phase: f32, way: Vec3) -> (Vec3, f32) {
        let (since_landing, stride) =
            ((phase + self.contact / 2.0).fract(), self.speed * self.seconds);
        let flight = ((since_landing - self.contact) / (1.0 - self.contact)).max(0.0);
        let height = (PI * flight.powf(0.8)).sin() * self.lift;
        let swung =
            ease(0.0, 1.0, flight) * self.contact * 2.0 + flight * (1.0 - self.contact * 2.0);
        let along = self.contact / 2.0 - since_landing + swung;
        (way * along * stride + Vec3::Y * height, height * (1.0 - flight) * 4.0)
    }

    /// At phase 0, the left foot is planted under the body. `way` is level, and 1 long.
    pub(super) fn frame(&self, phase: f32, way: Vec3) -> Frame {
        let mut frame = Frame {
            rise: self.bounce * (2.0 * TAU * phase).cos() - self.crouch,
            ..Frame::default()
        };
        for (side, offset) in SIDES.into_iter().zip([0.0, 0.5]) {
            let (ankle, tip) = self.step(phase + offset, way);
            // Going sideways, one foot passes in front of the other.
            frame.leg(side.0, ankle + Vec3::Z * side.1 * 0.13 * way.x * way.x, tip);
            let ahead = (TAU * (phase + offset)).sin() * way.z;
            frame.arm(side, -ahead * self.swing, 0.22, self.elbow + ahead.max(0.0) * 0.3);
        }
        frame.turn("hand", ".R", [self.elbow * 0.55, -0.2, 0.0]);
        let nod = (2.0 * TAU * phase - 1.0).cos() * self.lift * 0.12;
        frame.trunk(self.lean * way.z + nod, -(TAU * phase).sin() * self.swing * 0.3 * way.z);
        frame
    }
}
