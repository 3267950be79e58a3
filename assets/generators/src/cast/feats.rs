//! The clips beyond a sword fight: heavy blows, spells, archery, climbing and getting up.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3};

use super::{
    SIDES,
    frame::Frame,
    moves::{
        self, ABOVE, APART, BELOW, DAZED, DRAWN, FAR_LEFT, FAR_RIGHT, Key, LUNGE, LYING, READY,
        RIGHT, STILL, SUNK, Stance, THRUST, Travel, stance,
    },
};
use crate::kit::ease;

const LOW_SWORD: [f32; 5] = [-0.4, 0.1, 0.6, 0.5, 0.0];
const TOGETHER: [f32; 4] = [0.08, 0.0, -0.08, 0.0];
const GATHERING: Stance = stance([-0.1, 0.0, -0.1, 0.7], APART, LOW_SWORD, [-0.7, 0.5, 1.9]);
const PUSHING: Stance = stance([-0.15, 0.0, 0.25, -0.6], APART, LOW_SWORD, [1.75, 0.6, 0.1]);
const BRACED: Stance = stance([-0.12, 0.0, 0.0, 0.6], APART, LOW_SWORD, [0.3, 0.3, 1.9]);
const BARGING: Stance =
    stance([-0.18, 0.0, 0.4, -1.2], [0.4, 0.0, -0.3, 0.0], LOW_SWORD, [1.2, 0.9, 1.1]);
const DRINKING: Stance = stance([-0.02, 0.0, -0.3, -0.2], TOGETHER, LOW_SWORD, [1.5, 0.0, 1.7]);
const SEIZING: Stance =
    stance([-0.1, 0.0, 0.1, -0.7], APART, [0.6, -0.5, 1.9, 1.4, 0.0], [1.6, 0.6, 0.4]);
const STARTLED: Stance =
    stance([-0.02, 0.0, -0.15, 0.2], TOGETHER, [-0.6, 0.4, 0.8, 0.3, 0.0], [0.3, 0.5, 0.8]);
const ARCHED: Stance = stance(
    [0.0, 0.15, -0.75, 0.0],
    [-0.1, 0.02, 0.0, 0.02],
    [-1.3, 1.0, 0.4, 0.4, 0.0],
    [-0.2, 1.2, 0.4],
);
const COILED: Stance =
    stance([-0.25, 0.0, 0.7, 0.0], APART, [0.3, 0.5, 1.6, 0.4, 0.0], [0.6, 0.1, 1.8]);
const ROARING: Stance =
    stance([-0.08, 0.0, -0.55, 0.0], APART, [-1.3, 2.2, 0.5, 0.3, 0.0], [0.3, 2.0, 0.7]);
const SITTING: Stance = stance(
    [-0.7, -0.9, 1.1, 0.2],
    [0.3, -0.5, 0.4, -0.42],
    [-0.6, 0.2, 0.5, 0.8, 0.0],
    [-0.4, 0.5, 0.2],
);
const SQUATTING: Stance = stance(
    [-0.46, 0.0, 0.85, 0.1],
    [0.14, 0.001, -0.06, 0.001],
    [-0.4, 0.9, 0.5, 0.2, 0.0],
    [0.9, 0.3, 0.5],
);
const PRONE: Stance = stance(
    [-0.7, 1.52, -0.3, 0.0],
    [-0.12, -0.66, -0.16, -0.62],
    [0.0, -0.1, 0.3, 1.5, 0.0],
    [-0.1, 0.5, 0.3],
);
const CRAWLING: Stance = stance(
    [-0.44, 1.1, -0.1, 0.0],
    [0.16, -0.12, 0.08, -0.16],
    [-0.3, 1.1, 0.3, 0.0, 0.0],
    [1.1, 0.4, 0.3],
);
const LOW: Stance =
    stance([-0.2, 0.0, 0.3, 0.0], LUNGE, [0.1, 0.7, 0.5, 0.8, 0.0], [-0.3, 0.4, 0.5]);

/// As [`moves::ALL`].
#[rustfmt::skip]
pub(super) const ALL: [(&str, Travel, &[Key]); 10] = [
    ("Sweep", [0.42, 0.62, 2.0], &[(0.0, READY), (0.3, RIGHT), (0.48, FAR_RIGHT), (0.74, FAR_LEFT), (0.9, FAR_LEFT), (1.3, READY)]),
    ("Slam", [0.1, 0.44, 2.5], &[(0.0, ABOVE), (0.36, ABOVE), (0.52, BELOW), (0.6, SUNK), (0.95, LOW), (1.35, READY)]),
    ("Bash", [0.16, 0.32, 2.5], &[(0.0, READY), (0.18, BRACED), (0.32, BARGING), (0.42, BARGING), (0.75, READY)]),
    ("Cast", STILL, &[(0.0, READY), (0.3, GATHERING), (0.42, PUSHING), (0.6, PUSHING), (0.9, READY)]),
    ("Drink", STILL, &[(0.0, READY), (0.35, DRINKING), (0.8, DRINKING), (1.1, READY)]),
    ("Backstab", STILL, &[(0.0, READY), (0.28, SEIZING), (0.42, THRUST), (0.8, THRUST), (0.98, DRAWN), (1.25, READY)]),
    ("Backstabbed", STILL, &[(0.0, READY), (0.34, STARTLED), (0.44, ARCHED), (0.82, ARCHED), (1.1, DAZED), (1.3, DAZED)]),
    ("Roar", STILL, &[(0.0, READY), (0.3, COILED), (0.5, ROARING), (1.1, ROARING), (1.4, READY)]),
    ("Rise", STILL, &[(0.0, LYING), (0.2, LYING), (0.55, SITTING), (0.85, SQUATTING), (1.2, READY)]),
    ("Rise_Front", STILL, &[(0.0, PRONE), (0.2, PRONE), (0.55, CRAWLING), (0.85, SQUATTING), (1.2, READY)]),
];

pub(super) fn ready() -> Frame {
    moves::frame(&[(0.0, READY), (1.0, READY)], STILL, 0.0)
}

/// Legs as they are, with a bow in the right hand. At a `draw` of 1 the left is at the cheek.
pub(super) fn aiming(mut frame: Frame, draw: f32) -> Frame {
    let (upright, height) = (Quat::from_rotation_x(-FRAC_PI_2), 1.36 + frame.rise);
    frame.trunk(0.0, 1.0);
    frame.reach(SIDES[1], Vec3::new(-0.12, height, 0.7), Vec3::NEG_Y, upright);
    frame.reach(
        SIDES[0],
        Vec3::new(0.12, height, 0.34 - 0.3 * draw),
        Vec3::new(1.0, 0.1, -1.0),
        upright,
    );
    frame
}

pub(super) fn loosing(phase: f32) -> Frame {
    aiming(ready(), 1.0 + 0.5 * ease(0.0, 0.2, phase)).towards(&ready(), ease(0.5, 1.0, phase))
}

/// Palms to the wall. A blade then lies along it, and not through it.
fn gripping(sign: f32) -> Quat {
    Quat::from_rotation_y(sign * FRAC_PI_2)
        * Quat::from_rotation_x(-0.2)
        * Quat::from_rotation_z(sign * PI * 0.9)
}

/// One pass climbs 0.8 m.
pub(super) fn climbing(phase: f32) -> Frame {
    let mut frame = Frame::default();
    frame.trunk(0.3, (TAU * phase).sin() * 0.15);
    frame.turn("head", "", [-0.5, 0.0, 0.0]);
    for (side, offset) in SIDES.into_iter().zip([0.0, 0.5]) {
        // A limb holds its rung for half of a pass, and reaches for the next in the other half.
        let height = |phase: f32| 0.4 * (2.0 * phase.fract() - 1.0).abs();
        let wrist = Vec3::new(side.1 * 0.24, 1.25 + height(phase + offset), 0.42);
        frame.reach(side, wrist, Vec3::new(side.1, -1.0, 0.0), gripping(side.1));
        frame.leg(side.0, Vec3::new(0.0, height(phase + offset + 0.5), 0.26), 0.0);
    }
    frame
}

/// From an edge that is 1.8 m above the feet.
pub(super) fn hanging(phase: f32) -> Frame {
    let (mut frame, sway) = (Frame { rise: 0.04, ..Frame::default() }, (TAU * phase).sin());
    frame.trunk(0.25, 0.0);
    frame.turn("head", "", [-0.55, 0.0, 0.0]);
    for side in SIDES {
        frame.reach(
            side,
            Vec3::new(side.1 * 0.32, 1.76, 0.38),
            Vec3::new(side.1, 0.0, -0.5),
            gripping(side.1),
        );
        frame.leg(side.0, Vec3::new(0.0, 0.14 + side.1 * 0.06, 0.2 + side.1 * sway * 0.04), 0.5);
    }
    frame
}

pub(super) fn mantling(phase: f32) -> Frame {
    let mut pressing = Frame { rise: -0.3, ..Frame::default() };
    pressing.trunk(0.9, 0.0);
    for side in SIDES {
        pressing.reach(
            side,
            Vec3::new(side.1 * 0.36, 0.45, 0.45),
            Vec3::new(side.1, 0.0, -1.0),
            Quat::from_rotation_x(-0.5),
        );
        pressing.leg(side.0, Vec3::new(0.0, 0.1 + side.1 * 0.1, 0.1 + side.1 * 0.18), 0.3);
    }
    hanging(0.0).towards(&pressing, ease(0.05, 0.6, phase)).towards(&ready(), ease(0.7, 1.0, phase))
}
