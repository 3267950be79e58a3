//! One frame of a clip. Feet are placed, and the legs are solved to reach them.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{ANKLE, HIP, JOINTS, KNEE};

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

    /// From the chest at rest to the chest as it is.
    fn chest(&self) -> Affine3A {
        JOINTS[1..4].iter().fold(
            Affine3A::from_translation(Vec3::Y * self.rise),
            |above, &(joint, _, pivot)| {
                let turn = self.rotations.get(joint).copied().unwrap_or_default();
                above * Affine3A::from_rotation_translation(turn, pivot - turn * pivot)
            },
        )
    }

    /// Puts a wrist as near to a place as it goes, with the elbow out towards a direction and the hand
    /// at a rotation. All are in the model's space, so the trunk must have been posed.
    pub(super) fn reach(
        &mut self,
        (suffix, sign): (&str, f32),
        wrist: Vec3,
        elbow: Vec3,
        hand: Quat,
    ) {
        let (chest, [shoulder, middle, end]) = (self.chest(), [6, 7, 8].map(|it| JOINTS[it].2));
        let (upper, lower) = (shoulder.distance(middle), middle.distance(end));
        let way = chest.inverse().transform_point3(wrist) - shoulder.with_x(shoulder.x * sign);
        let (along, far) = (way.normalize(), way.length().min(upper + lower - 0.002));
        let out =
            chest.inverse().transform_vector3(elbow).reject_from_normalized(along).normalize();
        let ahead = (upper * upper - lower * lower + far * far) / (2.0 * far);
        let bend = along * ahead + out * (upper * upper - ahead * ahead).max(0.0).sqrt();
        let (down, fore) = (bend.normalize(), (along * far - bend).normalize());
        let front = fore.reject_from_normalized(down).normalize();
        let arm = Quat::from_mat3(&Mat3::from_cols(front.cross(down), -down, front));
        let forearm = Quat::from_rotation_x(-down.angle_between(fore));
        let hand = (Quat::from_affine3a(&chest) * arm * forearm).inverse() * hand;
        for (joint, rotation) in [("upper_arm", arm), ("forearm", forearm), ("hand", hand)] {
            self.rotations.insert(format!("{joint}{suffix}"), rotation * rotation.w.signum());
        }
    }

    /// Raises the hips until knees, heels and toes are out of the ground.
    pub(super) fn clear_of_ground(mut self) -> Self {
        let about = |joint: &str, pivot: Vec3| {
            let turn = self.rotations.get(joint).copied().unwrap_or_default();
            Affine3A::from_rotation_translation(turn, pivot - turn * pivot)
        };
        let depths = [".L", ".R"].map(|side| {
            let thigh = about("hips", JOINTS[1].2) * about(&format!("thigh{side}"), HIP);
            let foot =
                thigh * about(&format!("shin{side}"), KNEE) * about(&format!("foot{side}"), ANKLE);
            let soles = [-0.1, 0.2].map(|z| foot.transform_point3(Vec3::new(ANKLE.x, 0.0, z)).y);
            -soles[0].min(soles[1]).min(thigh.transform_point3(KNEE).y - 0.09)
        });
        self.rise = self.rise.max(depths[0]).max(depths[1]);
        self
    }

    /// Part of the way to another frame.
    pub(super) fn towards(&self, other: &Self, amount: f32) -> Self {
        let of =
            |frame: &Self, joint: &String| frame.rotations.get(joint).copied().unwrap_or_default();
        let mixed =
            |joint: &String| (joint.clone(), of(self, joint).slerp(of(other, joint), amount));
        let rotations = self.rotations.keys().chain(other.rotations.keys()).map(mixed).collect();
        Self { rise: self.rise + (other.rise - self.rise) * amount, rotations }
    }

    pub(super) fn trunk(&mut self, lean: f32, twist: f32) {
        self.turn("spine", "", [lean * 0.6, twist * 0.5, 0.0]);
        self.turn("chest", "", [lean * 0.4, twist * 0.5, 0.0]);
        self.turn("head", "", [-lean * 0.7, -twist * 0.8, 0.0]);
    }
}
