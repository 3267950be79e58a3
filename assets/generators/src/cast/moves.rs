//! The fighting clips, as key poses. A blade leaves the right hand forwards when the arm hangs.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;

use super::{SIDES, frame::Frame};
use crate::kit::ease;

/// A pose, with its time in seconds.
pub(super) type Key = (f32, Stance);
/// When the fighter starts and stops moving ahead, and its speed under the usual balance.
pub(super) type Travel = [f32; 3];

pub(super) const STILL: Travel = [0.0; 3];
const LAG: f32 = 0.05;

/// Lengths are in metres, and angles in radians.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// The hips' rise and their tip forwards, and the trunk's lean and its twist to the left.
    body: [f32; 4],
    /// How far ahead and how far up the left ankle is, and then the right.
    feet: [f32; 4],
    /// The sword arm's swing to the left, its raise and its elbow, and the wrist's bend and turn.
    sword: [f32; 5],
    /// The other arm's raise, spread and elbow.
    free: [f32; 3],
}

pub(super) const fn stance(
    body: [f32; 4],
    feet: [f32; 4],
    sword: [f32; 5],
    free: [f32; 3],
) -> Stance {
    Stance { body, feet, sword, free }
}

pub(super) const APART: [f32; 4] = [0.22, 0.0, -0.2, 0.0];
pub(super) const LUNGE: [f32; 4] = [-0.32, 0.0, 0.36, 0.0];
pub(super) const READY: Stance = stance(
    [-0.03, 0.0, 0.05, 0.0],
    [0.08, 0.0, -0.08, 0.0],
    [-0.35, 0.2, 0.8, 0.45, 0.0],
    [0.0, 0.28, 0.6],
);
pub(super) const RIGHT: Stance =
    stance([-0.09, 0.0, 0.05, -0.7], APART, [-1.2, 1.3, 0.5, 1.0, 0.0], [0.7, 0.3, 1.2]);
const LEFT: Stance =
    stance([-0.14, 0.0, 0.25, 0.7], LUNGE, [0.8, 1.5, 0.2, 1.4, 0.0], [-0.5, 0.5, 0.6]);
pub(super) const FAR_LEFT: Stance =
    stance([-0.17, 0.0, 0.32, 0.9], LUNGE, [1.0, 1.25, 0.45, 1.5, 0.0], [-0.7, 0.6, 0.5]);
pub(super) const FAR_RIGHT: Stance =
    stance([-0.12, 0.0, 0.0, -0.9], APART, [-1.45, 1.15, 0.4, 1.15, 0.0], [0.9, 0.4, 1.3]);
pub(super) const SUNK: Stance = Stance { body: [-0.24, 0.0, 0.56, 0.25], ..BELOW };
pub(super) const ABOVE: Stance =
    stance([-0.05, 0.0, -0.2, -0.2], APART, [0.1, 2.6, 0.9, 0.3, 0.0], [1.0, 0.4, 1.0]);
pub(super) const BELOW: Stance =
    stance([-0.2, 0.0, 0.5, 0.25], LUNGE, [0.1, 1.1, 0.1, 1.3, 0.0], [-0.6, 0.4, 0.5]);
pub(super) const DRAWN: Stance =
    stance([-0.12, 0.0, 0.1, -0.6], APART, [0.6, -0.3, 1.9, 1.4, 0.0], [0.9, 0.2, 0.9]);
pub(super) const THRUST: Stance =
    stance([-0.2, 0.0, 0.35, 0.5], LUNGE, [-0.35, 1.8, 0.0, 1.5, 0.0], [-0.8, 0.4, 0.3]);
const COVER: Stance =
    stance([-0.08, 0.0, 0.1, 0.1], APART, [0.2, 0.9, 1.1, 0.0, FRAC_PI_2], [0.9, 0.0, 1.4]);
const FLICK: Stance =
    stance([-0.08, 0.0, -0.05, -0.4], APART, [-0.6, 1.3, 0.6, 0.2, 0.3], [0.2, 0.5, 0.8]);
const STRUCK: Stance = stance(
    [-0.07, 0.0, -0.45, 0.25],
    [0.15, 0.0, -0.25, 0.0],
    [-0.4, 0.6, 0.8, 0.0, 0.0],
    [0.5, 0.6, 0.8],
);
const THROWN: Stance = stance(
    [-0.13, -0.15, -0.5, -0.4],
    [0.3, 0.05, -0.2, 0.0],
    [-1.2, 2.0, 0.5, 0.3, 0.0],
    [0.4, 1.1, 0.4],
);
/// With both feet ahead, since one behind would go through the ground in the fall.
const TOPPLING: Stance = Stance { feet: [0.3, 0.05, 0.2, 0.0], ..THROWN };
pub(super) const DAZED: Stance =
    stance([-0.2, 0.0, 0.55, -0.15], APART, [-0.3, 0.3, 0.2, 0.6, 0.0], [0.4, 0.2, 0.3]);
const KNEE_UP: Stance = stance(
    [-0.05, 0.0, -0.1, 0.0],
    [-0.03, 0.0, 0.25, 0.42],
    [-0.5, 0.4, 0.8, 0.0, 0.0],
    [0.5, 0.5, 1.0],
);
const KICKED: Stance = stance(
    [-0.06, -0.2, -0.2, 0.0],
    [-0.15, 0.0, 0.74, 0.55],
    [-0.6, -0.3, 0.6, 0.0, 0.0],
    [0.6, 0.8, 0.8],
);
pub(super) const LYING: Stance = stance(
    [-0.74, -1.52, 0.0, 0.0],
    [0.05, -0.72, 0.0, -0.74],
    [-1.4, 0.9, 0.2, 1.2, 0.0],
    [0.0, 0.9, 0.2],
);

const fn curled(turns: f32) -> Stance {
    stance(
        [-0.36, turns * TAU, 1.0, 0.0],
        [0.15, 0.05, 0.1, 0.05],
        [-0.3, 0.9, 1.5, 0.0, -1.3],
        [1.0, 0.1, 1.7],
    )
}

const ROLLED: Stance = Stance { body: [-0.03, TAU, 0.05, 0.0], ..READY };

/// Each clip's travel and poses. `adventurer.anim.json` marks its windows.
#[rustfmt::skip]
pub(super) const ALL: [(&str, Travel, &[Key]); 14] = [
    ("Slash", [0.2, 0.38, 2.0], &[(0.0, READY), (0.26, RIGHT), (0.46, LEFT), (0.56, FAR_LEFT), (0.85, READY)]),
    ("Backslash", [0.08, 0.26, 2.0], &[(0.0, LEFT), (0.16, LEFT), (0.36, RIGHT), (0.46, FAR_RIGHT), (0.75, READY)]),
    ("Chop", [0.2, 0.38, 2.5], &[(0.0, RIGHT), (0.28, ABOVE), (0.44, BELOW), (0.48, BELOW), (0.6, SUNK), (0.95, READY)]),
    ("Thrust", [0.0, 0.34, 5.0], &[(0.0, READY), (0.22, DRAWN), (0.36, THRUST), (0.55, THRUST), (0.9, READY)]),
    ("Wind_Up", STILL, &[(0.0, ABOVE), (0.5, Stance { body: [-0.07, 0.0, -0.24, -0.25], ..ABOVE }), (1.0, ABOVE)]),
    ("Smash", [0.16, 0.34, 2.5], &[(0.0, ABOVE), (0.24, ABOVE), (0.4, BELOW), (0.44, BELOW), (0.56, SUNK), (0.7, BELOW), (1.05, READY)]),
    ("Riposte", [0.08, 0.26, 3.0], &[(0.0, FLICK), (0.16, DRAWN), (0.28, THRUST), (0.6, THRUST), (0.9, READY)]),
    ("Parry", STILL, &[(0.0, COVER), (0.08, COVER), (0.24, FLICK), (0.36, FLICK), (0.6, READY)]),
    ("Roll", [0.0, 0.52, 6.0], &[(0.0, READY), (0.12, curled(0.1)), (0.52, curled(0.95)), (0.7, ROLLED)]),
    ("Kick", [0.12, 0.3, 2.5], &[(0.0, READY), (0.2, KNEE_UP), (0.32, KICKED), (0.42, KICKED), (0.55, KNEE_UP), (0.75, READY)]),
    ("Stagger", [0.0, 0.2, -1.4], &[(0.0, STRUCK), (0.12, STRUCK), (0.4, READY)]),
    ("Reel", STILL, &[(0.0, STRUCK), (0.2, THROWN), (0.55, DAZED), (0.95, DAZED), (1.2, READY)]),
    ("Death", STILL, &[(0.0, STRUCK), (0.25, TOPPLING), (0.75, LYING), (1.0, LYING)]),
    ("Ready", STILL, &[(0.0, READY), (1.0, Stance { body: [-0.045, 0.0, 0.08, 0.0], ..READY }), (2.0, READY)]),
];

fn mix<const N: usize>(from: [f32; N], to: [f32; N], amount: f32) -> [f32; N] {
    std::array::from_fn(|index| from[index] + (to[index] - from[index]) * amount)
}

fn set_arms(
    frame: &mut Frame,
    [swing, raise, elbow, bend, turn]: [f32; 5],
    [lift, spread, crook]: [f32; 3],
) {
    frame.turn("upper_arm", ".R", [-raise, swing, -0.1]);
    frame.turn("forearm", ".R", [-elbow, 0.0, 0.0]);
    frame.turn("hand", ".R", [bend, turn, 0.0]);
    frame.arm(SIDES[0], -lift, spread.max(0.15), crook);
}

/// Legs as they are, behind a raised blade.
pub(super) fn guarding(mut frame: Frame) -> Frame {
    set_arms(&mut frame, COVER.sword, COVER.free);
    frame.trunk(COVER.body[2], COVER.body[3]);
    frame
}

/// One ankle, between two poses. In a lunge both feet leave the ground. Otherwise they step in turn,
/// and the one that waits stays where it is.
fn ankle(
    [(start, from), (end, to)]: [Key; 2],
    [begin, stop, speed]: Travel,
    foot: usize,
    time: f32,
) -> Vec3 {
    let place = |stance: Stance| Vec3::new(0.0, stance.feet[foot * 2 + 1], stance.feet[foot * 2]);
    let travelled = |time: f32| Vec3::Z * speed * (time.clamp(begin, stop) - begin);
    let (share, way) = ((time - start) / (end - start), travelled(end) - travelled(start));
    let posed = place(from).lerp(place(to), ease(0.0, 1.0, share));
    let arc = |share: f32| Vec3::Y * (share * (1.0 - share)).max(0.0).sqrt() * 2.0;
    if place(from).y != 0.0 || place(to).y != 0.0 {
        return posed;
    } else if way.length() > 0.15 {
        return posed + arc(share) * 0.11;
    }
    let (stride, turn) =
        (place(to) + way - place(from), (share * 2.0 - foot as f32).clamp(0.0, 1.0));
    let lift = arc(turn) * (stride.length() * 0.6).min(0.1);
    place(from) + stride * ease(0.0, 1.0, turn) + lift + travelled(start) - travelled(time)
}

fn around(keys: &[Key], time: f32) -> [Key; 2] {
    let next = keys.partition_point(|key| key.0 <= time).clamp(1, keys.len() - 1);
    [keys[next - 1], keys[next]]
}

fn stance_at(keys: &[Key], time: f32) -> Stance {
    let [(start, from), (end, to)] = around(keys, time);
    let amount = ease(start, end, time);
    Stance {
        body: mix(from.body, to.body, amount),
        feet: from.feet,
        sword: mix(from.sword, to.sword, amount),
        free: mix(from.free, to.free, amount),
    }
}

pub(super) fn frame(keys: &[Key], travel: Travel, time: f32) -> Frame {
    let (Stance { body: [rise, tip, lean, twist], sword, .. }, mut frame) =
        (stance_at(keys, time), Frame::default());
    frame.rise = rise;
    frame.turn("hips", "", [tip, 0.0, 0.0]);
    frame.trunk(lean, twist);
    for (foot, (suffix, _)) in SIDES.into_iter().enumerate() {
        frame.leg(suffix, ankle(around(keys, time), travel, foot, time), 0.0);
    }
    // Upside down in a roll, the head needs room under the hips.
    frame.rise += 0.42 * (-(tip + lean * 0.7).cos()).max(0.0);
    // The head and the free arm trail the trunk, which gives them weight.
    let earlier = stance_at(keys, time - LAG);
    frame.turn(
        "head",
        "",
        [earlier.body[2] * 0.5 - lean, -twist * 0.8, (earlier.body[3] - twist) * 0.25],
    );
    set_arms(&mut frame, sword, earlier.free);
    frame
}
