//! Fits a ragdoll's limbs and joints to a humanoid's skeleton and skin.

use glam::Vec3;
use riposte_assets::Model;
use riposte_world::{Bend, Limb, Result, fail};

use super::{Humanoid, lineage};

/// A capsule lies a little within the skin, since cloth and hair give way.
const SNUG: f32 = 0.9;

#[derive(Clone, Copy)]
enum Part {
    Trunk,
    Head,
    /// Each has the sign of x on its side.
    UpperArm(f32),
    LowerArm,
    UpperLeg(f32),
    LowerLeg,
}

/// The roles that can start each limb, and the one that it points to.
const PARTS: [(&[&str], &str, Part); 11] = [
    (&["hips"], "", Part::Trunk),
    (&["spine", "chest"], "", Part::Trunk),
    (&["head"], "", Part::Head),
    (&["left_upper_arm"], "left_lower_arm", Part::UpperArm(1.0)),
    (&["left_lower_arm"], "left_hand", Part::LowerArm),
    (&["right_upper_arm"], "right_lower_arm", Part::UpperArm(-1.0)),
    (&["right_lower_arm"], "right_hand", Part::LowerArm),
    (&["left_upper_leg"], "left_lower_leg", Part::UpperLeg(1.0)),
    (&["left_lower_leg"], "left_foot", Part::LowerLeg),
    (&["right_upper_leg"], "right_lower_leg", Part::UpperLeg(-1.0)),
    (&["right_lower_leg"], "right_foot", Part::LowerLeg),
];

/// The limbs of a model, each after its parent and with the node at its joint.
pub(crate) struct Anatomy {
    pub(crate) nodes: Vec<usize>,
    pub(crate) limbs: Vec<Limb>,
}

impl Part {
    fn bend(self, bone: Vec3) -> Bend {
        let ball = |middle: Vec3, cone, twist| Bend::Ball {
            bone,
            middle: middle.normalize(),
            cone,
            twist,
        };
        match self {
            Self::Trunk => ball(Vec3::new(0.0, 1.0, 0.15), 0.5, 0.4),
            Self::Head => ball(Vec3::Y, 0.6, 0.8),
            Self::UpperArm(side) => ball(Vec3::new(side, -0.4, 0.4), 1.4, 0.9),
            Self::UpperLeg(side) => ball(Vec3::new(side * 0.25, -1.0, 0.5), 0.9, 0.4),
            Self::LowerArm => {
                Bend::Hinge { axis: bone.cross(Vec3::Z).normalize_or(Vec3::X), range: [0.0, 2.3] }
            }
            Self::LowerLeg => Bend::Hinge { axis: Vec3::X, range: [0.0, 2.2] },
        }
    }
}

/// Each vertex at rest, with the node that moves it most.
fn vertices(model: &Model) -> Vec<(usize, Vec3)> {
    let mut all = Vec::new();
    for part in &model.parts {
        let skin = part.skin.map(|skin| &model.skins[skin]);
        for primitive in &model.primitives[part.primitives.clone()] {
            for (vertex, &position) in primitive.positions.iter().enumerate() {
                let heaviest = primitive.influences_on(vertex).max_by(|a, b| a.1.total_cmp(&b.1));
                let (node, within) = match skin.zip(heaviest) {
                    Some((skin, (joint, _))) => (skin.joints[joint], skin.inverse_binds[joint]),
                    None => (part.node, part.copies.first().copied().unwrap_or_default()),
                };
                all.push((node, (model.rest_pose.nodes[node] * within).transform_point3(position)));
            }
        }
    }
    all
}

/// The capsule along a bone that fits some points, which are relative to its joint.
fn fit(bone: Vec3, length: f32, points: &[Vec3], part: Part) -> ([Vec3; 2], f32) {
    if points.is_empty() {
        return ([0.2, 0.8].map(|share| bone * length * share), length * 0.2);
    }
    // Medians and deciles, since a hat's feather or a held sword must not count.
    let share_of = |share: f32, mut numbers: Vec<f32>| {
        let place = (share * (numbers.len() - 1) as f32) as usize;
        *numbers.select_nth_unstable_by(place, f32::total_cmp).1
    };
    let spread = |share, measure: &dyn Fn(Vec3) -> f32| {
        share_of(share, points.iter().map(|&point| measure(point)).collect())
    };
    let between = |way: Vec3| [0.03, 0.97].map(|share| spread(share, &|point| point.dot(way)));
    let (side, front) = bone.any_orthonormal_pair();
    let middle: Vec3 =
        [side, front].map(|way| way * between(way).iter().sum::<f32>() / 2.0).iter().sum();
    // A boot would draw a shin forwards, and leave its heel to sink.
    let middle = if matches!(part, Part::Trunk | Part::Head) { middle } else { Vec3::ZERO };
    let across = |point: Vec3| (point.reject_from_normalized(bone) - middle).length();
    let radius = (spread(0.7, &across) * SNUG).max(length * 0.1);
    let [start, end] = between(bone);
    let half = ((end - start) / 2.0 - radius).max(0.0);
    ([-half, half].map(|along| middle + bone * (start.midpoint(end) + along)), radius)
}

impl Anatomy {
    pub(crate) fn of(model: &Model, humanoid: &Humanoid) -> Result<Self> {
        let at = |node: usize| Vec3::from(model.rest_pose.nodes[node].translation);
        let found = |(roles, end, part): (&[&str], &str, Part)| {
            Some((roles.iter().find_map(|role| humanoid.joint(role))?, humanoid.joint(end), part))
        };
        let Some(hips) = humanoid.joint("hips") else {
            fail!("the model has no humanoid `hips`; `riposte inspect` lists its roles");
        };
        let mut parts = Vec::from_iter(PARTS.into_iter().filter_map(found));
        parts.retain(|part| lineage(model, part.0).any(|above| above == hips));
        parts.sort_by_key(|part| part.0);
        parts.dedup_by_key(|part| part.0);
        let nodes = Vec::from_iter(parts.iter().map(|part| part.0));
        let limb_of = |node| lineage(model, node).find_map(|it| nodes.binary_search(&it).ok());
        let limb_of = Vec::from_iter((0..model.nodes.len()).map(limb_of));
        let mut skins = vec![Vec::new(); nodes.len()];
        for (node, position) in vertices(model) {
            if let Some(limb) = limb_of[node] {
                skins[limb].push(position - at(nodes[limb]));
            }
        }
        let size = nodes.iter().map(|&node| at(node).distance(at(hips))).fold(1e-3, f32::max);
        let limb = |(&(node, end, part), skin): (&(usize, Option<usize>, Part), &Vec<Vec3>)| {
            let above = model.nodes[node].parent.and_then(|parent| limb_of[parent]);
            let parent = above.map(|limb| (limb, at(node) - at(nodes[limb])));
            let reach = match part {
                Part::Trunk | Part::Head => Vec3::Y * size / 2.0,
                _ => {
                    end.map(|end| at(end) - at(node)).or(parent.map(|it| it.1)).unwrap_or_default()
                }
            };
            let bone = reach.normalize_or(Vec3::NEG_Y);
            let (capsule, radius) = fit(bone, reach.length().max(size / 10.0), skin, part);
            Limb { parent, capsule, radius, bend: part.bend(bone) }
        };
        let limbs = parts.iter().zip(&skins).map(limb).collect();
        Ok(Self { nodes, limbs })
    }
}
