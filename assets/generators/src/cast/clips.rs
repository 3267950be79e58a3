//! The clips that are neither gaits nor blows, and the list of all.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::Vec3;

use super::{
    SIDES, Skeleton, feats,
    frame::Frame,
    gaits::{JOG, RUN, SHUFFLE, WALK},
    moves,
};
use crate::{Gltf, kit::tidy};

const KEYS: u16 = 32;
/// Round from ahead, to the left.
const WAYS: [&str; 8] =
    ["Ahead", "Ahead_Left", "Left", "Back_Left", "Back", "Back_Right", "Right", "Ahead_Right"];

fn idle(phase: f32) -> Frame {
    let breath = (TAU * phase).sin();
    let mut frame = Frame { rise: breath * 0.006 - 0.016, ..Frame::default() };
    for side in SIDES {
        frame.leg(side.0, Vec3::new(side.1 * 0.03, 0.0, side.1 * 0.05), 0.0);
        frame.arm(side, 0.05, 0.2 + breath * 0.02, 0.25 - breath * 0.04);
    }
    frame.trunk(0.03 - breath * 0.025, 0.0);
    frame
}

fn fall(phase: f32) -> Frame {
    let (mut frame, sway) = (Frame::default(), (TAU * phase).sin());
    for side in SIDES {
        frame.leg(side.0, Vec3::new(0.0, 0.2, side.1 * (0.2 + sway * 0.04)), 0.4);
        frame.arm(side, side.1 * 0.3, 0.8 + sway * 0.1, 0.7);
    }
    frame.trunk(0.12, 0.0);
    frame
}

fn wave(phase: f32) -> Frame {
    let mut frame = idle(phase);
    frame.turn("upper_arm", ".R", [-0.3, 0.0, -1.9]);
    frame.turn("forearm", ".R", [0.0, 0.0, (2.0 * TAU * phase).sin() * 0.4 - 0.7]);
    frame.turn("head", "", [0.0, 0.0, -0.1]);
    frame
}

fn talk(phase: f32) -> Frame {
    let (mut frame, beat) = (idle(phase), (3.0 * TAU * phase).sin());
    frame.arm(SIDES[0], -0.3 - beat * 0.1, 0.4, 1.1 + beat * 0.25);
    frame.turn("head", "", [beat * 0.05, (TAU * phase).sin() * 0.12, 0.04]);
    frame
}

fn cheer(phase: f32) -> Frame {
    let bounce = (TAU * phase).sin();
    let mut frame = Frame { rise: bounce * 0.14, ..Frame::default() };
    for side in SIDES {
        frame.leg(
            side.0,
            Vec3::new(side.1 * 0.03, frame.rise.max(0.0), 0.0),
            bounce.max(0.0) * 0.4,
        );
        frame.arm(side, -0.2, 2.1 + bounce * 0.3, 0.5 - bounce * 0.3);
    }
    frame.trunk(-bounce * 0.12, 0.0);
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
    add("Walk", WALK.seconds, &|phase| WALK.frame(phase.fract(), Vec3::Z));
    add("Run", RUN.seconds, &|phase| RUN.frame(phase.fract(), Vec3::Z));
    add("Fall", 0.8, &|phase| fall(phase.fract()));
    add("Wave", 1.4, &|phase| wave(phase.fract()));
    add("Guard", 2.6, &|phase| moves::guarding(idle(phase.fract())));
    add("Guard_Walk", WALK.seconds, &|phase| moves::guarding(WALK.frame(phase.fract(), Vec3::Z)));
    for (name, travel, keys) in moves::ALL {
        let seconds = keys[keys.len() - 1].0;
        add(name, seconds, &|phase| moves::frame(keys, travel, phase * seconds));
    }
    add("Talk", 2.6, &|phase| talk(phase.fract()));
    add("Cheer", 0.7, &|phase| cheer(phase.fract()));
    for (name, eighths) in WAYS.into_iter().zip(0u8..) {
        let (x, z) = (f32::from(eighths) * FRAC_PI_4).sin_cos();
        let way = Vec3::new(x, 0.0, z);
        add(&format!("Jog_{name}"), JOG.seconds, &|phase| JOG.frame(phase.fract(), way));
        add(&format!("Guard_{name}"), SHUFFLE.seconds, &|phase| {
            moves::guarding(SHUFFLE.frame(phase.fract(), way))
        });
        if eighths % 2 == 0 {
            add(&format!("Aim_{name}"), SHUFFLE.seconds, &|phase| {
                feats::aiming(SHUFFLE.frame(phase.fract(), way), 1.0)
            });
        }
    }
    for (name, travel, keys) in feats::ALL {
        let seconds = keys[keys.len() - 1].0;
        add(name, seconds, &|phase| moves::frame(keys, travel, phase * seconds).clear_of_ground());
    }
    add("Aim", SHUFFLE.seconds, &|_| feats::aiming(feats::ready(), 1.0));
    add("Loose", 0.5, &feats::loosing);
    add("Climb", 0.8, &feats::climbing);
    add("Hang", 2.0, &feats::hanging);
    add("Mantle", 0.7, &feats::mantling);
}
