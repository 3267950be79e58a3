//! Bends a finished pose, in world space, towards goals.

use glam::{Affine3A, Quat, Vec3};
use riposte_assets::{Model, Pose};

/// One change to a pose. A limb's `end` has a parent and a grandparent.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    /// Moves a joint and all below it.
    Shift { joint: usize, by: Vec3 },
    /// Bends a limb to bring its end part of the way to a point. The end keeps its rotation.
    Reach { end: usize, target: Vec3, weight: f32 },
    /// Bends a leg to raise or lower its foot, and tilts the foot.
    Plant { end: usize, lift: f32, tilt: Quat },
    /// Turns a joint and all below it, by one amount at the tick before and by another now.
    Turn { joint: usize, by: [Quat; 2] },
    /// Turns a joint's front, which is +Z of the model at rest, towards a point.
    Look { joint: usize, target: Vec3, weight: f32, max_angle: f32 },
}

struct Bender<'a> {
    model: &'a Model,
    pose: &'a mut Pose,
    /// Scratch: which nodes lie below the one being moved.
    moved: &'a mut Vec<bool>,
}

impl Goal {
    /// `amount` is from 0 at the tick before to 1 at the latest.
    pub(crate) fn apply(
        self,
        model: &Model,
        amount: f32,
        pose: &mut Pose,
        scratch: &mut Vec<bool>,
    ) {
        let mut bender = Bender { model, pose, moved: scratch };
        match self {
            Self::Shift { joint, by } => bender.transform(joint, Affine3A::from_translation(by)),
            Self::Reach { end, target, weight } => {
                bender.reach(end, bender.position(end).lerp(target, weight))
            }
            Self::Plant { end, lift, tilt } => {
                bender.reach(end, bender.position(end) + Vec3::Y * lift);
                bender.turn(end, tilt);
            }
            Self::Turn { joint, by } => bender.turn(joint, by[0].lerp(by[1], amount)),
            Self::Look { joint, target, weight, max_angle } => {
                let front = bender.axis(joint, Vec3::Z);
                let (axis, angle) = arc(front, target - bender.position(joint)).to_axis_angle();
                bender.turn(joint, Quat::from_axis_angle(axis, angle.min(max_angle) * weight));
            }
        }
    }
}

/// The shortest turn from one direction to another; none if either has no length.
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    let directions = from.try_normalize().zip(to.try_normalize());
    directions.map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
}

/// Two-bone IK: where a limb's middle joint and its end go, to come as near as they can to a target.
/// `outwards` is the way that the middle one sticks out now.
pub(crate) fn bent_limb(
    [origin, bend, tip]: [Vec3; 3],
    outwards: Vec3,
    target: Vec3,
) -> Option<[Vec3; 2]> {
    let (upper, lower) = (origin.distance(bend), bend.distance(tip));
    let (was_along, along) = ((tip - origin).try_normalize()?, (target - origin).try_normalize()?);
    let distance = origin.distance(target).min(upper + lower).max((upper - lower).abs()).max(1e-6);
    let outwards = (arc(was_along, along) * outwards).reject_from_normalized(along);
    let outwards = outwards.normalize_or(along.any_orthonormal_vector());
    // The law of cosines gives how far along the limb's line the middle joint lies.
    let ahead = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
    let aside = (upper * upper - ahead * ahead).max(0.0).sqrt();
    Some([origin + along * ahead + outwards * aside, origin + along * distance])
}

impl Bender<'_> {
    fn position(&self, joint: usize) -> Vec3 {
        self.pose.nodes[joint].translation.into()
    }

    /// Where a joint has carried a direction of the model at rest.
    fn axis(&self, joint: usize, at_rest: Vec3) -> Vec3 {
        self.pose.nodes[joint].matrix3
            * (self.model.rest_pose.nodes[joint].matrix3.inverse() * at_rest)
    }

    fn transform(&mut self, joint: usize, by: Affine3A) {
        self.moved.clear();
        for (index, (node, placed)) in self.model.nodes.iter().zip(&mut self.pose.nodes).enumerate()
        {
            let moves = index == joint || node.parent.is_some_and(|parent| self.moved[parent]);
            self.moved.push(moves);
            if moves {
                *placed = by * *placed;
            }
        }
    }

    fn turn(&mut self, joint: usize, by: Quat) {
        let pivot = self.position(joint);
        self.transform(joint, Affine3A::from_rotation_translation(by, pivot - by * pivot));
    }

    /// The middle joint keeps bending the way that it already does.
    fn reach(&mut self, end: usize, target: Vec3) {
        let parent = |joint: usize| self.model.nodes[joint].parent;
        let Some((middle, top)) = parent(end).and_then(|middle| Some((middle, parent(middle)?)))
        else {
            return;
        };
        let [origin, bend, tip] = [top, middle, end].map(|joint| self.position(joint));
        let offset = (bend - origin).reject_from_normalized((tip - origin).normalize_or_zero());
        // A limb that is dead straight bends forwards, as a knee does.
        let is_bent = offset.length() > origin.distance(bend) * 1e-3;
        let outwards = if is_bent { offset } else { self.axis(top, Vec3::Z) };
        let Some([new_bend, new_tip]) = bent_limb([origin, bend, tip], outwards, target) else {
            return;
        };
        let first = arc(bend - origin, new_bend - origin);
        self.turn(top, first);
        let second = arc(self.position(end) - new_bend, new_tip - new_bend);
        self.turn(middle, second);
        self.turn(end, (second * first).inverse());
    }
}
