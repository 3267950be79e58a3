//! The clips. Feet follow paths and the legs are solved to reach them, so a planted foot does not slide.

use std::{
    collections::BTreeMap,
    f32::consts::{PI, TAU},
};

use glam::{Quat, Vec2, Vec3};

use super::{ANKLE, HIP, KNEE, SIDES, Skeleton, moves, tidy};
use crate::Gltf;

const KEYS: u16 = 32;

/// One frame: where the hips are, and each joint's rotation.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) rise: f32,
    rotations: BTreeMap<String, Quat>,
}

impl Frame {
    /// Angles are about X, Y and Z. A positive one about X tips the head forwards, or a limb backwards.
    pub(super) fn turn(&mut self, joint: &str, suffix: &str, [x, y, z]: [f32; 3]) {
        let rotation =
            Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z);
        self.rotations.insert(format!("{joint}{suffix}"), rotation);
    }

    /// Puts an ankle ahead of and above its place at rest, with the toes tipped down by an angle.
    pub(super) fn leg(&mut self, suffix: &str, ankle: Vec2, tip: f32) {
        let (bone, drop) = (HIP.y - KNEE.y, HIP.y + self.rise - ANKLE.y - ankle.y);
        // Thigh and shin are equally long, so each leaves the line to the ankle by the same angle.
        let bend = (ankle.x.hypot(drop) / (2.0 * bone)).min(1.0).acos();
        let thigh = -ankle.x.atan2(drop) - bend;
        self.turn("thigh", suffix, [thigh, 0.0, 0.0]);
        self.turn("shin", suffix, [2.0 * bend, 0.0, 0.0]);
        self.turn("foot", suffix, [tip - thigh - 2.0 * bend, 0.0, 0.0]);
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

struct Gait {
    seconds: f32,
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

const WALK: Gait = Gait {
    seconds: 0.8,
    speed: 1.7,
    contact: 0.52,
    lift: 0.1,
    crouch: 0.055,
    bounce: 0.035,
    lean: 0.06,
    swing: 0.5,
    elbow: 0.3,
};
const RUN: Gait = Gait {
    seconds: 0.6,
    speed: 4.5,
    contact: 0.27,
    lift: 0.33,
    crouch: 0.085,
    bounce: -0.035,
    lean: 0.3,
    swing: 0.85,
    elbow: 1.35,
};

impl Gait {
    /// At phase 0, the left foot is planted under the body.
    fn frame(&self, phase: f32) -> Frame {
        let mut frame = Frame {
            rise: self.bounce * (2.0 * TAU * phase).cos() - self.crouch,
            ..Frame::default()
        };
        let reach = self.speed * self.seconds * self.contact / 2.0;
        for (side, offset) in SIDES.into_iter().zip([0.0, 0.5]) {
            let since_landing = (phase + offset + self.contact / 2.0).fract();
            let flight = (since_landing - self.contact) / (1.0 - self.contact);
            if flight < 0.0 {
                frame.leg(
                    side.0,
                    Vec2::new(reach * (1.0 - 2.0 * since_landing / self.contact), 0.0),
                    0.0,
                );
            } else {
                let height = (PI * flight.powf(0.75)).sin() * self.lift;
                frame.leg(
                    side.0,
                    Vec2::new(-reach * (PI * flight).cos(), height),
                    height * (1.0 - flight) * 5.0,
                );
            }
            let ahead = (TAU * (phase + offset)).sin();
            frame.arm(side, -ahead * self.swing, 0.1, self.elbow + ahead.max(0.0) * 0.3);
        }
        frame.trunk(self.lean, -(TAU * phase).sin() * self.swing * 0.3);
        frame
    }
}

fn idle(phase: f32) -> Frame {
    let breath = (TAU * phase).sin();
    let mut frame = Frame { rise: breath * 0.006 - 0.016, ..Frame::default() };
    for side in SIDES {
        frame.leg(side.0, Vec2::new(side.1 * 0.05, 0.0), 0.0);
        frame.arm(side, 0.05, 0.09 + breath * 0.02, 0.25 - breath * 0.04);
    }
    frame.trunk(0.03 - breath * 0.025, 0.0);
    frame
}

fn fall(phase: f32) -> Frame {
    let (mut frame, sway) = (Frame::default(), (TAU * phase).sin());
    for side in SIDES {
        frame.leg(side.0, Vec2::new(side.1 * (0.2 + sway * 0.04), 0.2), 0.4);
        frame.arm(side, side.1 * 0.3, 0.8 + sway * 0.1, 0.7);
    }
    frame.trunk(0.12, 0.0);
    frame
}

fn wave(phase: f32) -> Frame {
    let mut frame = idle(phase);
    frame.turn("upper_arm", ".R", [-0.3, 0.0, -1.9]);
    frame.turn("forearm", ".R", [0.0, 0.0, (2.0 * TAU * phase).sin() * 0.45 - 0.9]);
    frame.turn("head", "", [0.0, 0.0, -0.1]);
    frame
}

pub(super) fn add_all(gltf: &mut Gltf, skeleton: &Skeleton) {
    let mut add = |name: &str, seconds: f32, frame: &dyn Fn(f32) -> Frame| {
        let phases = || (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS));
        let times: Vec<f32> = phases().map(|phase| phase * seconds).collect();
        let frames: Vec<Frame> = phases().map(frame).collect();
        for (node, (joint, place)) in skeleton.0.iter().enumerate() {
            if joint == "hips" {
                let places =
                    frames.iter().flat_map(|frame| (*place + Vec3::Y * frame.rise).to_array());
                gltf.track(name, node, "translation", "LINEAR", &times, &tidy(places));
            }
            if frames[0].rotations.contains_key(joint) {
                let rotations = frames.iter().flat_map(|frame| frame.rotations[joint].to_array());
                gltf.track(name, node, "rotation", "LINEAR", &times, &tidy(rotations));
            }
        }
    };
    add("Idle", 2.6, &|phase| idle(phase.fract()));
    add("Walk", WALK.seconds, &|phase| WALK.frame(phase.fract()));
    add("Run", RUN.seconds, &|phase| RUN.frame(phase.fract()));
    add("Fall", 0.8, &|phase| fall(phase.fract()));
    add("Wave", 1.4, &|phase| wave(phase.fract()));
    add("Guard", 2.6, &|phase| moves::guarding(idle(phase.fract())));
    add("Guard_Walk", WALK.seconds, &|phase| moves::guarding(WALK.frame(phase.fract())));
    for (name, keys) in moves::ALL {
        let seconds = keys[keys.len() - 1].0;
        add(name, seconds, &|phase| moves::frame(keys, phase * seconds));
    }
}
