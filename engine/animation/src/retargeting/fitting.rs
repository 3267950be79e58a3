//! Fits one key to the target's body, so that it rests on the ground and does not sink into it.

use glam::{FloatExt, Quat, Vec3};

use super::{
    Mapping,
    arms::Arms,
    body::Body,
    feet::Footprint,
    posture::{Limb, Posture},
    ramp,
    skin::Region,
};

/// How far skin may sink, as shares of the height. A hem gives way in a crouch, and a back does not.
const GIVE_STANDING: f32 = 0.07;
const GIVE_LYING: f32 = 0.015;
/// How far the hips go down to bring a foot within reach, as a share of the leg.
const DEEPEST_CROUCH: f32 = 0.35;
/// In radians.
const FARTHEST_NOD: f32 = 0.4;
const FARTHEST_TILT: f32 = 0.5;
const ROUNDS: usize = 4;

fn is_trunk(region: Region) -> bool {
    matches!(region, Region::Trunk | Region::Head)
}

/// From 0 on its feet to 1 with its hips or its head at the ground.
fn lying(body: &Body, pose: &Posture) -> f32 {
    let joints = [body.hips].into_iter().chain(body.head);
    let lowest = joints.map(|joint| pose.position(joint).y).fold(f32::MAX, f32::min);
    1.0 - ramp(0.3, 0.55, (lowest - body.skin().floor) / body.leg_length())
}

/// Props up a large head, by the neck and then by the back. The body would otherwise balance on it.
fn raise_head(body: &Body, pose: &mut Posture, lying: f32) {
    let Some((head, shape)) = body.head.zip(body.skin().head).filter(|_| lying > 0.0) else {
        return;
    };
    for (joint, farthest) in [(head, FARTHEST_NOD), (body.hips, FARTHEST_TILT)] {
        let [sunk, trunk] =
            [Region::Head, Region::Trunk].map(|own| body.skin().depth(pose, 0.0, |it| it == own));
        let lever =
            pose.position(head) + body.turned(pose, head) * shape.center() - pose.position(joint);
        let angle = ((sunk - trunk) / lever.length().max(1e-6)).clamp(0.0, farthest) * lying;
        // This axis shrinks to nothing as the head comes to point straight down, so it never flips.
        pose.turn(joint, Quat::from_scaled_axis(lever.normalize_or_zero().cross(Vec3::Y) * angle));
    }
}

/// How far above a point the top of a straight limb is when its end is on it.
fn clearance(pose: &Posture, limb: &Limb, point: Vec3) -> f32 {
    let aside = (point - pose.position(limb.top)).with_y(0.0);
    (limb.length * limb.length - aside.length_squared()).max(0.0).sqrt()
}

/// How far the hips rise, or sink if it is negative.
fn rise(
    mapping: &Mapping,
    source: &Posture,
    pose: &Posture,
    feet: [Footprint; 2],
    lying: f32,
) -> f32 {
    let (body, skin) = (&mapping.target, mapping.target.skin());
    let too_high = body.legs.iter().zip(feet).map(|(leg, foot)| {
        (pose.position(leg.top).y - foot.height - clearance(pose, leg, foot.free)) * foot.grounded
    });
    let mut rise = -too_high.fold(0.0, f32::max).min(DEEPEST_CROUCH * body.leg_length());
    // A slight trunk on long legs would otherwise lie in the air.
    if lying > 0.0 && skin.has_points() && mapping.source.skin().has_points() {
        let gap = (-mapping.source.skin().depth(source, 0.0, is_trunk)).max(0.0);
        let resting = skin.depth(pose, GIVE_LYING, is_trunk) + gap * mapping.size_ratio.min(1.0);
        rise = rise.lerp(resting, lying);
    }
    rise.max(skin.depth(pose, GIVE_STANDING.lerp(GIVE_LYING, lying), is_trunk))
}

/// Reaches for a point, and higher while `depth` says that the limb is in the ground.
fn reach_above_ground(
    pose: &mut Posture,
    limb: &Limb,
    mut goal: Vec3,
    depth: impl Fn(&Posture) -> f32,
) {
    for _ in 0..ROUNDS {
        pose.reach(limb, goal);
        let depth = depth(pose);
        if depth <= 1e-4 * limb.length {
            break;
        }
        goal.y += depth;
    }
}

pub(super) fn fit(
    mapping: &Mapping,
    source: &Posture,
    feet: [Footprint; 2],
    arms: &mut Arms,
) -> Posture {
    let (body, skin) = (&mapping.target, mapping.target.skin());
    let (mut unfitted, lying) = (mapping.convert(source), lying(&mapping.source, source));
    let give = GIVE_STANDING.lerp(GIVE_LYING, lying);
    raise_head(body, &mut unfitted, lying);
    arms.fit(mapping, source, &mut unfitted);
    let mut rise = rise(mapping, source, &unfitted, feet, lying);

    let mut pose = unfitted.clone();
    for _ in 0..ROUNDS {
        pose.clone_from(&unfitted);
        pose.shift(body.hips, Vec3::Y * rise);
        for (side, foot) in feet.into_iter().enumerate() {
            let goal = foot.free.with_y((foot.free.y + rise).lerp(foot.height, foot.grounded));
            // A foot that cannot get down stays over its place, unless it hangs from a body that lies.
            let leg = &body.legs[side];
            let lowest = pose.position(leg.top).y - clearance(&pose, leg, goal);
            let goal = goal.with_y(goal.y.max(lowest).lerp(goal.y, lying));
            reach_above_ground(&mut pose, leg, goal, |pose| {
                let leg = skin.depth(pose, give, |region| region == Region::Leg(side)) * lying;
                leg.max(skin.depth(pose, GIVE_LYING, |region| region == Region::Foot(side)))
            });
        }
        for (side, arm) in body.arms.iter().flatten().enumerate() {
            let is_own = |region| region == Region::Arm(side) || region == Region::Hand(side);
            let hand = pose.position(arm.end);
            reach_above_ground(&mut pose, arm, hand, |pose| skin.depth(pose, GIVE_LYING, is_own));
        }
        // What a limb cannot mend by itself, such as a knee in the ground, lifts the whole body.
        let depth = skin.depth(&pose, give, |_| true);
        if depth <= 1e-3 * skin.height {
            break;
        }
        rise += depth;
    }
    let depth = skin.depth(&pose, give, |_| true);
    pose.shift(body.hips, Vec3::Y * depth.max(0.0));
    pose
}
