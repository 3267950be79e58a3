//! One frame of a clip. Feet are placed, and the legs are solved to reach them.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::{ANKLE, HIP, KNEE};

/// Where the hips are, and each joint's rotation.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) rise: f32,
    pub(super) rotations: BTreeMap<String, Quat>,
}

impl Frame {
    /// Angles are about X, Y and Z. A positive one about X tips the head forwards, or a limb backwards.
    pub(super) fn turn(&mut self, joint: &str, suffix: &str, [x, y, z]: [f32; 3]) {
        let rotation =
            Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z);
        self.rotations.insert(format!("{joint}{suffix}"), rotation);
    }

    /// Puts an ankle away from its place at rest, with the toes tipped down by an angle.
    pub(super) fn leg(&mut self, suffix: &str, ankle: Vec3, tip: f32) {
        let (bone, below) = (HIP.y - KNEE.y, HIP.y + self.rise - ANKLE.y - ankle.y);
        let (splay, drop) = (ankle.x.atan2(below), ankle.x.hypot(below));
        // Thigh and shin are equally long, so each leaves the line to the ankle by the same angle.
        let bend = (ankle.z.hypot(drop) / (2.0 * bone)).min(1.0).acos();
        let thigh =
            Quat::from_rotation_z(splay) * Quat::from_rotation_x(-ankle.z.atan2(drop) - bend);
        let shin = Quat::from_rotation_x(2.0 * bend);
        let foot = (thigh * shin).inverse() * Quat::from_rotation_x(tip);
        for (joint, rotation) in [("thigh", thigh), ("shin", shin), ("foot", foot)] {
            self.rotations.insert(format!("{joint}{suffix}"), rotation);
        }
    }

    pub(super) fn arm(&mut self, (suffix, sign): (&str, f32), swing: f32, spread: f32, elbow: f32) {
        self.turn("upper_arm", suffix, [swing, 0.0, spread * sign]);
        self.turn("forearm", suffix, [-elbow, 0.0, 0.0]);
    }

    pub(super) fn trunk(&mut self, lean: f32, twist: f32) {
        self.turn("spine", "", [lean * 0.6, twist * 0.5, 0.0]);
        self.turn("chest", "", [lean * 0.4, twist * 0.5, 0.0]);
        self.turn("head", "", [-lean * 0.7, -twist * 0.8, 0.0]);
    }
}
