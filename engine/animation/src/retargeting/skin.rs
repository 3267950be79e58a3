//! The few points of a body that can be its lowest, and the shape of its head.

use glam::Vec3;
use riposte_world::Bounds;
use smallvec::{SmallVec, smallvec};

use super::{body::Body, posture::Posture};

/// A sole that is nearer to the origin than this share of the height is meant to be on it.
const NEARLY_GROUNDED: f32 = 0.03;
/// How far joints stay above the ground, as a share of the height, unless they rest lower.
const JOINT_MARGIN: f32 = 0.012;

/// Each limb's has its side.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Region {
    Trunk,
    Head,
    Arm(usize),
    Hand(usize),
    Leg(usize),
    Foot(usize),
}

/// A vertex: for each node that moves it, its place in that node's space and the node's weight.
type Pulls = SmallVec<[(usize, Vec3, f32); 4]>;

pub(super) struct Skin {
    points: Vec<(Region, Pulls)>,
    /// Each with the least height that it may have.
    joints: Vec<(Region, usize, f32)>,
    /// At rest.
    pub(super) lowest: f32,
    pub(super) floor: f32,
    pub(super) height: f32,
    /// At rest, from the head's joint.
    pub(super) head: Option<Bounds>,
}

/// For each node, the part of the body that it is in, if it is below the hips.
fn regions(body: &Body) -> Vec<Option<Region>> {
    let mut regions = vec![None; body.model.nodes.len()];
    regions[body.hips] = Some(Region::Trunk);
    if let Some(head) = body.head {
        regions[head] = Some(Region::Head);
    }
    for side in 0..2 {
        regions[body.legs[side].top] = Some(Region::Leg(side));
        regions[body.legs[side].end] = Some(Region::Foot(side));
        if let Some(arms) = body.arms {
            regions[arms[side].top] = Some(Region::Arm(side));
            regions[arms[side].end] = Some(Region::Hand(side));
        }
    }
    for (index, node) in body.model.nodes.iter().enumerate() {
        regions[index] = regions[index].or(node.parent.and_then(|parent| regions[parent]));
    }
    regions
}

/// Visits each vertex that moves with the body. What it holds in its hands is no part of it.
fn visit_vertices(body: &Body, regions: &[Option<Region>], mut visit: impl FnMut(&Pulls)) {
    let model = &body.model;
    for part in &model.parts {
        let skin = part.skin.map(|skin| &model.skins[skin]);
        if skin.is_none() && matches!(regions[part.node], None | Some(Region::Hand(_))) {
            continue;
        }
        for primitive in &model.primitives[part.primitives.clone()] {
            for (vertex, &position) in primitive.positions.iter().enumerate() {
                let Some(skin) = skin else {
                    let first_copy = part.copies.first().copied().unwrap_or_default();
                    visit(&smallvec![(part.node, first_copy.transform_point3(position), 1.0)]);
                    continue;
                };
                let pulls = primitive.influences_on(vertex).map(|(joint, weight)| {
                    (
                        skin.joints[joint],
                        skin.inverse_binds[joint].transform_point3(position),
                        weight,
                    )
                });
                visit(&pulls.collect());
            }
        }
    }
}

/// Towards each point of a grid on a cube, which has `steps` from the middle of a face to its edge.
fn directions(steps: i8) -> Vec<Vec3> {
    let line = || (-steps..=steps).map(f32::from);
    let grid =
        line().flat_map(|x| line().flat_map(move |y| line().map(move |z| Vec3::new(x, y, z))));
    grid.filter(|point| point.abs().max_element() == f32::from(steps)).collect()
}

fn place(pulls: &Pulls, pose: &Posture) -> Vec3 {
    pulls.iter().map(|&(node, at, weight)| pose.matrix(node).transform_point3(at) * weight).sum()
}

impl Skin {
    pub(super) fn of(body: &Body) -> Self {
        let regions = regions(body);
        // The trunk and the head are large and round, so they need more.
        let (few, many) = (directions(1), directions(2));
        let mut outermost: Vec<Vec<(f32, Pulls)>> = vec![Vec::new(); regions.len()];
        let (mut whole, mut head) = (Bounds::EMPTY, Bounds::EMPTY);
        visit_vertices(body, &regions, |pulls| {
            let Some(&(node, ..)) = pulls.first().filter(|it| regions[it.0].is_some()) else {
                return;
            };
            let position = place(pulls, &body.rest);
            whole = whole.including(position);
            if let (Some(Region::Head), Some(joint)) = (regions[node], body.head) {
                head = head.including(position - body.rest.position(joint));
            }
            let is_large = matches!(regions[node], Some(Region::Trunk | Region::Head));
            let ways = if is_large { &many } else { &few };
            outermost[node].resize(ways.len(), (f32::NEG_INFINITY, Pulls::new()));
            for (best, way) in outermost[node].iter_mut().zip(ways) {
                if way.dot(position) > best.0 {
                    *best = (way.dot(position), pulls.clone());
                }
            }
        });
        let mut points = Vec::new();
        for (region, found) in regions.iter().zip(outermost) {
            let first = points.len();
            for point in found.into_iter().filter_map(|it| Some(((*region)?, it.1))) {
                if !points[first..].contains(&point) {
                    points.push(point);
                }
            }
        }

        let is_joint = |&node: &usize| body.model.parts.iter().all(|part| part.node != node);
        let joints = (0..regions.len()).filter(is_joint).filter_map(|it| Some((regions[it]?, it)));
        if whole.is_empty() {
            let places = joints.clone().map(|(_, node)| body.rest.position(node));
            whole = Bounds::around(places).including(body.rest.position(body.hips).with_y(0.0));
        }
        let (lowest, height) = (whole.min.y, whole.size().y);
        let floor = if lowest.abs() < NEARLY_GROUNDED * height { 0.0 } else { lowest };
        let least =
            |node| (floor + JOINT_MARGIN * height).min(body.rest.position(node).y.max(floor));
        let joints = joints.map(|(region, node)| (region, node, least(node))).collect();
        Self { points, joints, lowest, floor, height, head: Some(head).filter(|it| !it.is_empty()) }
    }

    pub(super) fn has_points(&self) -> bool {
        !self.points.is_empty()
    }

    /// How far some regions would have to rise, if the skin may sink by a share of the height.
    /// It is negative while they are clear of the ground.
    pub(super) fn depth(&self, pose: &Posture, give: f32, counts: impl Fn(Region) -> bool) -> f32 {
        let level = self.floor - give * self.height;
        let skin =
            self.points.iter().filter(|it| counts(it.0)).map(|it| level - place(&it.1, pose).y);
        let joints = self.joints.iter().filter(|it| counts(it.0));
        let joints = joints.map(|&(_, node, least)| least - pose.position(node).y);
        skin.chain(joints).fold(f32::MIN, f32::max)
    }
}
