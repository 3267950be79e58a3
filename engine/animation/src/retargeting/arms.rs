//! Keeps two hands on one grip, and the hands and a blade out of the head.
//!
//! A clip does not say what it holds. A blade is taken to leave the right fist where the thumb does,
//! which is forwards while the body stands at rest.

use glam::{Affine3A, Quat, Vec3};
use riposte_world::Bounds;

use super::{
    Mapping,
    body::Body,
    posture::{Limb, Posture},
    ramp,
};
use crate::rigging::arc;

/// In metres, as weapons are, whatever the size of the body.
const BLADE: f32 = 1.0;
/// A head is squarer than the ellipsoid within its box, and a blade has some width.
const HEAD_MARGIN: f32 = 1.2;
/// How near the hands are when they hold one thing, and when they no longer do, as shares of the arm.
const TOGETHER: [f32; 2] = [0.5, 0.75];
/// The share of one key's correction that the next starts from, so that a blade keeps to one side.
const MEMORY: f32 = 0.8;
const ROUNDS: usize = 24;

/// Where the source's hands go during a clip.
pub(super) struct Survey {
    right: Bounds,
    /// In the right one's axes.
    left: Bounds,
}

impl Default for Survey {
    fn default() -> Self {
        Self { right: Bounds::EMPTY, left: Bounds::EMPTY }
    }
}

impl Survey {
    pub(super) fn add(&mut self, mapping: &Mapping, pose: &Posture) {
        let Some([left, right]) = mapping.source.arms else { return };
        let apart = pose.position(left.end) - pose.position(right.end);
        let chest = pose.rotation(mapping.source.hips).inverse();
        self.right =
            self.right.including(chest * (pose.position(right.end) - pose.position(right.top)));
        self.left = self.left.including(pose.rotation(right.end).inverse() * apart);
    }

    pub(super) fn finish(self, mapping: &Mapping) -> Arms {
        let arm = mapping.source.arms.map_or(0.0, |arms| arms[1].length);
        let holds_a_pole =
            self.left.size().length() < 0.1 * arm && self.right.size().length() > 0.4 * arm;
        Arms { holds_a_pole, pushed: [Vec3::ZERO; 2] }
    }
}

pub(super) struct Arms {
    /// Whether the hands move as one throughout, however far apart they are.
    holds_a_pole: bool,
    /// How far the head had moved the right hand and the blade's tip in the key before.
    pushed: [Vec3; 2],
}

/// A space in which a head is the ball of radius 1.
fn head_space(body: &Body, pose: &Posture, margin: f32) -> Option<Affine3A> {
    let (joint, shape) = (body.head?, body.skin().head?);
    let turn = body.turned(pose, joint);
    let middle = pose.position(joint) + turn * shape.center();
    let space =
        Affine3A::from_scale_rotation_translation(shape.size() / 2.0 * margin, turn, middle);
    Some(space.inverse()).filter(Affine3A::is_finite)
}

/// The point of a rod that is nearest to a space's origin, in that space, and how far along the rod it is.
fn nearest(space: &Affine3A, rod: [Vec3; 2]) -> (Vec3, f32) {
    let [from, to] = rod.map(|end| space.transform_point3(end));
    let share = (-from.dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
    (from.lerp(to, share), share)
}

/// The target's head, and how far out of it a rod belongs: no farther than the source's is from its own.
struct Obstacle {
    space: Affine3A,
    least: f32,
}

impl Obstacle {
    fn of(mapping: &Mapping, source: &Posture, pose: &Posture, lent: [Vec3; 2]) -> Option<Self> {
        let theirs = head_space(&mapping.source, source, 1.0);
        let least = theirs.map_or(1.0, |space| nearest(&space, lent).0.length().min(1.0));
        Some(Self { space: head_space(&mapping.target, pose, HEAD_MARGIN)?, least })
    }

    /// The move that takes a rod's deepest point out, and how far along the rod that is.
    fn push(&self, rod: [Vec3; 2]) -> Option<(Vec3, f32)> {
        let (point, share) = nearest(&self.space, rod);
        let out = point.normalize_or(Vec3::Z) * self.least - point;
        (point.length() < self.least).then(|| (self.space.inverse().transform_vector3(out), share))
    }
}

fn within_reach(pose: &Posture, arm: &Limb, point: Vec3) -> Vec3 {
    let shoulder = pose.position(arm.top);
    shoulder + (point - shoulder).clamp_length_max(arm.length)
}

impl Arms {
    pub(super) fn fit(&mut self, mapping: &Mapping, source: &Posture, pose: &mut Posture) {
        let (Some(lenders), Some([left, right])) = (mapping.source.arms, mapping.target.arms)
        else {
            return;
        };
        let lent = lenders.map(|arm| source.position(arm.end));
        let gap = lent[0].distance(lent[1]) / lenders[1].length;
        let grip = if self.holds_a_pole { 1.0 } else { 1.0 - ramp(TOGETHER[0], TOGETHER[1], gap) };
        // A hilt keeps its size, unless the two bodies are of quite different scales.
        let ratio = right.length / lenders[1].length;
        let apart = mapping.facing * (lent[0] - lent[1]) * (ratio / 3.0).max(1.0).min(ratio * 3.0);
        let reachable = |hand: Vec3, apart: Vec3| {
            let shared = within_reach(pose, &left, hand + apart) - apart;
            within_reach(pose, &right, hand.lerp(shared, grip))
        };

        let own = [left, right].map(|arm| pose.position(arm.end));
        let mut hand = own[1].lerp((own[0] + own[1] - apart) / 2.0, grip);
        for _ in 0..ROUNDS {
            hand = reachable(hand, apart);
        }
        let ahead = Quat::from_rotation_y(mapping.source.heading()) * Vec3::Z;
        let lent_blade = mapping.source.turned(source, lenders[1].end) * ahead * BLADE;
        let (blade, mut wrist) = (mapping.facing * lent_blade, Quat::IDENTITY);
        if let Some(head) = Obstacle::of(mapping, source, pose, [lent[1], lent[1] + lent_blade]) {
            let free = [hand, hand + blade];
            let mut rod = [0, 1].map(|end| free[end] + self.pushed[end] * MEMORY);
            for _ in 0..ROUNDS {
                let way = (rod[1] - rod[0]).normalize_or(blade / BLADE);
                wrist = arc(blade, way);
                hand = reachable(rod[0], wrist * apart);
                rod = [hand, hand + way * BLADE];
                let Some((push, share)) = head.push(rod) else { break };
                // The wrist does what it can, so that the hand stays where the clip has it.
                rod = [rod[0] + push * (1.0 - ramp(0.0, 0.5, share)), rod[1] + push];
            }
            self.pushed = [0, 1].map(|end| rod[end] - free[end]);
        }

        let mut other = own[0];
        if let Some(head) = Obstacle::of(mapping, source, pose, [lent[0]; 2]) {
            other += head.push([other; 2]).map_or(Vec3::ZERO, |(push, _)| push);
        }
        pose.reach(&right, hand);
        pose.turn(right.end, wrist);
        pose.reach(&left, other.lerp(pose.position(right.end) + wrist * apart, grip));
        pose.turn(left.end, Quat::IDENTITY.lerp(wrist, grip));
    }
}
