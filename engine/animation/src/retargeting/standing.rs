//! Finds how a body stands when its file's nodes were left in some frame of a clip.

use glam::{Quat, Vec3};
use riposte_world::Transform;

use super::{body::Body, posture::Posture, same_skeleton::pair_nodes};
use crate::{
    rigging::{SIDES, arc, lineage},
    sampling::sample_transforms,
};

/// As a share of the leg, for a skeleton that has no skin to measure.
const ANKLE_HEIGHT: f32 = 0.11;
const TRUNK: [&str; 5] = ["spine", "upper_spine", "chest", "neck", "head"];

fn middle(body: &Body, pose: &Posture, role: &str) -> Vec3 {
    let joints = SIDES.iter().filter_map(|side| body.humanoid.joint(&format!("{side}_{role}")));
    joints.map(|joint| pose.position(joint)).sum::<Vec3>() / 2.0
}

/// Upright, with straight legs, and alike on both sides.
fn stands_straight(body: &Body) -> bool {
    let (pose, leg) = (&body.rest, body.leg_length());
    let [ankles, thighs, shoulders] =
        ["foot", "upper_leg", "upper_arm"].map(|role| middle(body, pose, role));
    let rises = |from: Vec3, to: Vec3| (to - from).normalize_or_zero().y > 0.93;
    let left = body.across(pose).normalize_or(Vec3::X);
    let is_mirrored = |role| {
        let gap = body.span(&format!("right_{role}"), &format!("left_{role}"));
        gap.is_none_or(|gap| gap.reject_from_normalized(left).length() < 0.1 * leg)
    };
    rises(ankles, thighs)
        && rises(thighs, shoulders)
        && thighs.y - ankles.y > 0.85 * leg
        && ["foot", "lower_leg", "lower_arm", "hand"].into_iter().all(is_mirrored)
}

/// Over the origin, on the ground, and facing along an axis.
fn is_in_place(body: &Body) -> bool {
    let (ankles, left) = (middle(body, &body.rest, "foot"), body.across(&body.rest));
    ankles.length() < 0.4 * body.leg_length()
        && left.normalize_or_zero().abs().max_element() > 0.999
}

/// Each joint below the hips as its skin was bound to it.
fn bind_pose(body: &Body) -> Posture {
    let mut locals = sample_transforms(&body.model, &[], 0.0);
    for skin in &body.model.skins {
        let mut binds = vec![None; locals.len()];
        for (&joint, bind) in skin.joints.iter().zip(&skin.inverse_binds) {
            binds[joint] = Some(*bind);
        }
        for &joint in &skin.joints {
            if let Some(parent) = body.model.nodes[joint].parent
                && let Some((above, own)) = binds[parent].zip(binds[joint])
                && lineage(&body.model, parent).any(|it| it == body.hips)
                && own.inverse().is_finite()
            {
                locals[joint].rotation = Transform::from_matrix(&(above * own.inverse())).rotation;
            }
        }
    }
    Posture::new(&body.model, locals)
}

/// The rotations of another body, if its joints have the same names and its bones the same axes.
fn borrowed_pose(body: &Body, like: &Body) -> Option<Posture> {
    let pairs = pair_nodes(&body.model, &like.model);
    let has_same_axes = |joint: usize| {
        let own = body.rest.local(joint).position.normalize_or_zero();
        pairs[joint]
            .is_some_and(|it| own.dot(like.rest.local(it).position.normalize_or_zero()) > 0.9)
    };
    let mut limbs = body.legs.iter().chain(body.arms.iter().flatten());
    limbs.all(|limb| has_same_axes(limb.middle) && has_same_axes(limb.end)).then(|| {
        Posture::build(&body.model, |node, _| {
            let is_below_hips = lineage(&body.model, node).skip(1).any(|it| it == body.hips);
            let lent = pairs[node].filter(|_| is_below_hips).map(|it| like.rest.local(it).rotation);
            let own = body.rest.local(node);
            Transform { rotation: lent.unwrap_or(own.rotation), ..own }
        })
    })
}

/// The spine and the legs in a line with the pelvis.
fn straightened_pose(body: &Body) -> Posture {
    let mut pose = body.rest.clone();
    let trunk = Vec::from_iter(TRUNK.iter().filter_map(|role| body.humanoid.joint(role)));
    let pelvis = middle(body, &pose, "upper_leg");
    let up = trunk.first().map_or(Vec3::Y, |&lowest| pose.position(lowest) - pelvis);
    for pair in trunk.windows(2) {
        pose.point(pair[0], pair[1], up);
    }
    for leg in body.legs {
        pose.point(leg.top, leg.middle, -up);
        pose.point(leg.middle, leg.end, -up);
    }
    pose
}

pub(super) fn stand_up(body: Body, like: Option<&Body>) -> Body {
    let has_skin = body.model.parts.iter().any(|part| part.skin.is_some());
    if stands_straight(&body) && is_in_place(&body) {
        return body;
    }
    let first_frame = body.model.clips.first().map(|clip| &clip.tracks[..]).unwrap_or_default();
    let first_frame = Posture::new(&body.model, sample_transforms(&body.model, first_frame, 0.0));
    // A model that stands elsewhere in all that it does was made there.
    let has_moved = first_frame.position(body.hips).distance(body.rest.position(body.hips))
        > 0.5 * body.leg_length();
    let has_turned = body.across(&first_frame).angle_between(body.across(&body.rest)) > 0.5;
    if stands_straight(&body) && !has_moved && !has_turned && has_skin {
        return body;
    }
    let mut pose = match like.and_then(|like| borrowed_pose(&body, like)) {
        _ if stands_straight(&body) => body.rest.clone(),
        _ if has_skin => bind_pose(&body),
        Some(borrowed) => borrowed,
        None => straightened_pose(&body),
    };
    let up = middle(&body, &pose, "upper_arm") - middle(&body, &pose, "foot");
    pose.turn(body.hips, arc(up, Vec3::Y));
    let left = body.across(&pose);
    let backwards = if body.across(&first_frame).x < 0.0 { std::f32::consts::PI } else { 0.0 };
    pose.turn(body.hips, Quat::from_rotation_y(backwards - libm::atan2f(-left.z, left.x)));

    let body = body.with_rest(pose.clone());
    let guessed = middle(&body, &pose, "foot").y - ANKLE_HEIGHT * body.leg_length();
    let sole = if has_skin { body.skin().lowest } else { guessed };
    pose.shift(body.hips, -pose.position(body.hips).with_y(sole));
    body.with_rest(pose)
}
