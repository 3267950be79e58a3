//! A great wolf, with its own skeleton and clips. It faces +Z, and is 1.2 m high at the ears.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use crate::{
    Gltf,
    kit::{Model, Solid, ball, ease, palette::*, tidy, tube},
};

const KEYS: u16 = 24;

/// Each joint's name, its parent, and its place at rest. The legs come last, each as two joints.
const JOINTS: [(&str, Option<usize>, [f32; 3]); 14] = [
    ("root", None, [0.0; 3]),
    ("trunk", Some(0), [0.0, 0.68, 0.0]),
    ("skull", Some(1), [0.0, 0.82, 0.5]),
    ("jaw", Some(2), [0.0, 0.8, 0.76]),
    ("fangs", Some(2), [0.0, 0.8, 1.02]),
    ("tail", Some(1), [0.0, 0.76, -0.6]),
    ("fore.L", Some(1), [0.17, 0.62, 0.32]),
    ("fore_paw.L", Some(6), [0.17, 0.32, 0.3]),
    ("fore.R", Some(1), [-0.17, 0.62, 0.32]),
    ("fore_paw.R", Some(8), [-0.17, 0.32, 0.3]),
    ("hind.L", Some(1), [0.16, 0.64, -0.42]),
    ("hind_paw.L", Some(10), [0.16, 0.32, -0.52]),
    ("hind.R", Some(1), [-0.16, 0.64, -0.42]),
    ("hind_paw.R", Some(12), [-0.16, 0.32, -0.52]),
];
const LEGS: [usize; 4] = [6, 8, 10, 12];

fn body() -> Model {
    let mut model = Model::default();
    let mut add = |joint: usize, paint: Paint, solid: Solid| {
        model.add_skinned(paint, solid, |_| Some(([joint as u16, 0], 0.0)));
    };
    add(
        1,
        SLATE,
        tube(&[
            [0.0, 0.7, -0.64, 0.12],
            [0.0, 0.7, -0.45, 0.22],
            [0.0, 0.7, -0.1, 0.2],
            [0.0, 0.72, 0.3, 0.29],
        ]),
    );
    add(1, SLATE.toned(-1.5), ball([0.32, 0.34, 0.3]).at([0.0, 0.78, 0.36]));
    add(1, STONE, ball([0.2, 0.24, 0.2]).at([0.0, 0.62, 0.5]));
    add(2, SLATE, ball([0.21, 0.19, 0.23]).at([0.0, 0.9, 0.68]));
    add(2, STONE, tube(&[[0.0, 0.87, 0.78, 0.11], [0.0, 0.85, 1.08, 0.07]]));
    add(2, INK, ball([0.045; 3]).at([0.0, 0.88, 1.09]));
    add(3, STONE.toned(-1.0), tube(&[[0.0, 0.77, 0.72, 0.08], [0.0, 0.765, 1.03, 0.04]]));
    add(
        5,
        SLATE.toned(-1.5),
        tube(&[[0.0, 0.76, -0.58, 0.05], [0.0, 0.7, -0.85, 0.11], [0.0, 0.56, -1.12, 0.02]]),
    );
    for side in [1.0, -1.0] {
        add(
            2,
            SLATE.toned(-1.5),
            tube(&[[side * 0.12, 1.0, 0.6, 0.08], [side * 0.17, 1.22, 0.57, 0.008]]),
        );
        add(2, LAMPLIGHT, ball([0.03, 0.022, 0.03]).at([side * 0.11, 0.96, 0.85]));
        add(2, CREAM, tube(&[[side * 0.05, 0.81, 1.02, 0.018], [side * 0.05, 0.73, 1.03, 0.003]]));
    }
    for leg in LEGS {
        let ([x, y, z], [_, middle, knee]) = (JOINTS[leg].2, JOINTS[leg + 1].2);
        add(
            leg,
            SLATE,
            tube(&[[x, y + 0.1, z, 0.12], [x, y - 0.08, z, 0.115], [x, middle, knee, 0.06]]),
        );
        add(
            leg + 1,
            SLATE.toned(-1.0),
            tube(&[[x, middle + 0.04, knee, 0.06], [x, 0.05, knee + 0.03, 0.05]]),
        );
        add(leg + 1, STONE, ball([0.07, 0.055, 0.1]).at([x, 0.055, knee + 0.07]));
    }
    model
}

/// How far the trunk has moved, and each joint's angles about X, Y and Z.
#[derive(Default)]
struct Frame {
    shift: Vec3,
    angles: [Vec3; JOINTS.len()],
}

fn standing(phase: f32) -> Frame {
    let (mut frame, breath) = (Frame::default(), (TAU * phase).sin());
    (frame.angles[2].x, frame.angles[3].x, frame.angles[5].y) =
        (0.1 + breath * 0.04, 0.12 + breath * 0.08, breath * 0.3);
    frame
}

/// Opposite corners step together.
fn trotting(phase: f32) -> Frame {
    let mut frame = standing(phase);
    frame.shift.y = (2.0 * TAU * phase).cos() * 0.03 - 0.035;
    for (leg, offset) in LEGS.into_iter().zip([0.0, PI, PI, 0.0]) {
        let (swing, lift) = (TAU * phase + offset).sin_cos();
        (frame.angles[leg].x, frame.angles[leg + 1].x) = (swing * 0.65, (-lift).max(0.0) * 1.1);
    }
    frame
}

/// It crouches until `spring`, and its jaws have closed by `snap`. Both are phases.
fn biting(phase: f32, [spring, snap]: [f32; 2], leap: f32) -> Frame {
    let (mut frame, flight) = (standing(0.0), ease(spring, snap, phase));
    let (crouch, lunge) =
        (ease(0.0, spring, phase) * (1.0 - flight), flight * ease(1.0, snap + 0.1, phase));
    let height = (PI * flight).sin() * leap;
    frame.shift =
        Vec3::new(0.0, height - 0.1 * crouch - 0.04 * lunge, 0.25 * lunge - 0.18 * crouch);
    frame.angles[1].x = 0.15 * crouch - 0.6 * height;
    frame.angles[2].x = 0.1 - 0.45 * crouch - 0.2 * lunge;
    frame.angles[3].x = 0.8 * ease(0.0, spring, phase) * ease(snap, snap - 0.08, phase);
    for (leg, stretch) in LEGS.into_iter().zip([-2.2, -2.2, 2.0, 2.0]) {
        frame.angles[leg].x = 0.4 * lunge - 0.8 * crouch + stretch * height;
        frame.angles[leg + 1].x = 0.9 * crouch;
    }
    frame
}

fn recoiling(phase: f32) -> Frame {
    let (mut frame, amount) = (standing(0.0), ease(0.0, 0.2, phase) * ease(1.0, 0.3, phase));
    frame.shift = Vec3::new(0.0, -0.03, -0.15) * amount;
    (frame.angles[2], frame.angles[3].x) = (Vec3::new(-0.4, 0.5, 0.2) * amount, 0.6 * amount);
    LEGS.into_iter().for_each(|leg| frame.angles[leg].x = -0.25 * amount);
    frame
}

fn dying(phase: f32) -> Frame {
    let (mut frame, fallen) = (recoiling(phase.min(0.25)), ease(0.15, 0.7, phase));
    frame.shift.y -= 0.37 * fallen;
    frame.angles[1].z = FRAC_PI_2 * fallen;
    frame.angles[2] = frame.angles[2].lerp(Vec3::new(0.2, -0.25, 0.0), fallen);
    LEGS.into_iter().for_each(|leg| frame.angles[leg + 1].x = 0.5 * fallen);
    frame
}

fn add_clip(gltf: &mut Gltf, name: &str, seconds: f32, frame: impl Fn(f32) -> Frame) {
    let phases = || (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS));
    let (times, frames) =
        (Vec::from_iter(phases().map(|it| it * seconds)), Vec::from_iter(phases().map(frame)));
    let places = frames.iter().flat_map(|it| (Vec3::from(JOINTS[1].2) + it.shift).to_array());
    gltf.track(name, 1, "translation", "LINEAR", &times, &tidy(places));
    for node in 1..JOINTS.len() {
        let turn = |it: Vec3| {
            Quat::from_rotation_y(it.y) * Quat::from_rotation_x(it.x) * Quat::from_rotation_z(it.z)
        };
        let rotations = frames.iter().flat_map(|it| turn(it.angles[node]).to_array());
        gltf.track(name, node, "rotation", "LINEAR", &times, &tidy(rotations));
    }
}

pub(crate) fn glb() -> Vec<u8> {
    let mut gltf = Gltf::default();
    for (name, parent, place) in JOINTS {
        let offset =
            Vec3::from(place) - parent.map_or(Vec3::ZERO, |parent| JOINTS[parent].2.into());
        gltf.node(parent, json!({ "name": name, "translation": offset }));
    }
    let unbinds = JOINTS.map(|it| Mat4::from_translation(-Vec3::from(it.2)).to_cols_array());
    let (joints, matrices) =
        (Vec::from_iter(0..JOINTS.len()), gltf.floats(16, unbinds.as_flattened()));
    let skin = gltf.add("skins", json!({ "joints": joints, "inverseBindMatrices": matrices }));
    let mesh = body().add_to(&mut gltf);
    gltf.node(None, json!({ "name": "Wolf", "mesh": mesh, "skin": skin }));
    add_clip(&mut gltf, "Idle", 1.5, standing);
    add_clip(&mut gltf, "Trot", 0.5, trotting);
    add_clip(&mut gltf, "Bite", 1.0, |phase| biting(phase, [0.4, 0.56], 0.05));
    add_clip(&mut gltf, "Pounce", 1.4, |phase| biting(phase, [0.35, 0.64], 0.45));
    add_clip(&mut gltf, "Recoil", 0.4, recoiling);
    add_clip(&mut gltf, "Death", 1.0, dying);
    gltf.to_glb()
}
