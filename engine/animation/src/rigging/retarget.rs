//! Turns a clip of one skeleton into tracks for another.
//!
//! Each joint with a humanoid role turns, in the model's space, as its counterpart does. Only the
//! hips and the root travel, in proportion to the length of the legs.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use riposte_assets::{Clip, Interpolation, Model, Property, Track};
use riposte_world::{Error, Result, Transform};

use super::{
    humanoid::{FINGERS, Humanoid, SIDES},
    notes::Notes,
    rig::Annotated,
};
use crate::sampling::sample_transforms;

const KEYS_PER_SECOND: f32 = 60.0;
/// Ten minutes at the full rate. A longer clip gets fewer keys a second.
const MOST_KEYS: f32 = 36_000.0;
const REQUIRED_ROLES: [&str; 5] = ["upper_arm", "lower_arm", "upper_leg", "lower_leg", "foot"];

pub(super) fn retarget(clip: &Clip, source: &Annotated, target: &Annotated) -> Result<Vec<Track>> {
    if let Some(tracks) = copy_by_name(clip, &source.model, &target.model) {
        return Ok(tracks);
    }
    let mapping = Mapping::new(Body::of(source)?, Body::of(target)?);
    let steps = (clip.duration * KEYS_PER_SECOND).round().clamp(1.0, MOST_KEYS);
    let times: Arc<[f32]> =
        (0..=steps as u32).map(|key| key as f32 / steps * clip.duration).collect();
    // Keys are kept for mapped joints only, so memory does not grow with the rest of the model.
    let mapped: Vec<(usize, &Link)> = mapping
        .links
        .iter()
        .enumerate()
        .filter_map(|(node, link)| Some((node, link.as_ref()?)))
        .collect();
    let mut keys = vec![Vec::new(); mapped.len()];
    for &time in times.iter() {
        let pose = mapping.convert(&sample_transforms(&source.model, &clip.tracks, time));
        keys.iter_mut().zip(&mapped).for_each(|(keys, (node, _))| keys.push(pose[*node]));
    }

    let mut tracks = Vec::new();
    for (&(node, link), keys) in mapped.iter().zip(keys) {
        let mut add = |property, values| {
            tracks.push(Track {
                node,
                property,
                interpolation: Interpolation::Linear,
                times: times.clone(),
                values,
            });
        };
        add(Property::Rotation, keys.iter().flat_map(|key| key.rotation.to_array()).collect());
        if link.travels {
            add(Property::Position, keys.iter().flat_map(|key| key.position.to_array()).collect());
        }
    }
    Ok(tracks)
}

/// For each node of the target, the turn that gives it the axes of its counterpart.
pub(super) fn counterpart_axes(source: &Annotated, target: &Annotated) -> Result<Vec<Quat>> {
    let links = Mapping::new(Body::of(source)?, Body::of(target)?).links.into_iter();
    Ok(links.map(|link| link.map_or(Quat::IDENTITY, |it| it.offset.inverse())).collect())
}

/// The tracks as they are, if the target has the very same skeleton, humanoid or not.
fn copy_by_name(clip: &Clip, source: &Model, target: &Model) -> Option<Vec<Track>> {
    let copy = |track: &Track| {
        let original = &source.nodes[track.node];
        let node = target.node_named(&original.name).ok().filter(|_| !original.name.is_empty())?;
        let (a, b) = (source.rest_pose.nodes[track.node], target.rest_pose.nodes[node]);
        let same_rest = a.abs_diff_eq(b, 1e-3 * (1.0 + a.translation.length()));
        let same_targets = original.weights.len() == target.nodes[node].weights.len();
        (same_rest && same_targets).then(|| Track { node, ..track.clone() })
    };
    clip.tracks.iter().map(copy).collect()
}

struct Body<'a> {
    model: &'a Model,
    humanoid: Humanoid,
    rest: Vec<Placed>,
}

/// A node in the model's space.
#[derive(Clone, Copy, Default)]
struct Placed {
    matrix: Affine3A,
    rotation: Quat,
}

impl Placed {
    fn child(&self, local: &Transform) -> Self {
        Self { matrix: self.matrix * local.to_matrix(), rotation: self.rotation * local.rotation }
    }
}

fn place_all(model: &Model, locals: &[Transform]) -> Vec<Placed> {
    let mut placed: Vec<Placed> = Vec::with_capacity(locals.len());
    for (node, local) in model.nodes.iter().zip(locals) {
        placed.push(node.parent.map(|parent| placed[parent]).unwrap_or_default().child(local));
    }
    placed
}

impl<'a> Body<'a> {
    fn of(source: &'a Annotated) -> Result<Self> {
        let humanoid = Humanoid::of(source)?;
        let limbs =
            SIDES.iter().flat_map(|side| REQUIRED_ROLES.map(|role| format!("{side}_{role}")));
        let missing: Vec<String> =
            limbs.chain(["hips".into()]).filter(|role| humanoid.joint(role).is_none()).collect();
        if !missing.is_empty() {
            let (missing, notes) = (missing.join(", "), Notes::path_for(&source.path));
            let cause = format!(
                "cannot be retargeted: no joint is known for {missing}; name them under `humanoid` in {notes}"
            );
            return Err(Error::new(cause).in_file(&*source.path));
        }
        let model = &*source.model;
        Ok(Self { model, humanoid, rest: place_all(model, &sample_transforms(model, &[], 0.0)) })
    }

    fn position(&self, role: &str) -> Option<Vec3> {
        Some(self.rest[self.humanoid.joint(role)?].matrix.translation.into())
    }

    fn span(&self, from: &str, to: &str) -> Option<Vec3> {
        Some(self.position(to)? - self.position(from)?)
    }

    fn leg_length(&self) -> f32 {
        let length = |from, to| self.span(from, to).map_or(0.0, Vec3::length);
        (length("left_upper_leg", "left_lower_leg") + length("left_lower_leg", "left_foot"))
            .max(1e-6)
    }

    /// The angle about Y from facing +Z.
    fn heading(&self) -> f32 {
        let left = self.span("right_upper_leg", "left_upper_leg").unwrap_or(Vec3::X);
        libm::atan2f(-left.z, left.x)
    }
}

/// The role at the far end of a limb bone. The trunk and the feet keep their own rest angles, which
/// are a matter of build, not of pose.
fn far_end(role: &str) -> Option<String> {
    let (side, bone) = role.split_once('_')?;
    let end = match (bone, bone.split_once('_')) {
        ("upper_arm", _) => "lower_arm".into(),
        ("lower_arm", _) => "hand".into(),
        ("hand", _) => "middle_1".into(),
        ("upper_leg", _) => "lower_leg".into(),
        ("lower_leg", _) => "foot".into(),
        (_, Some((finger, "1"))) if FINGERS.contains(&finger) => format!("{finger}_2"),
        (_, Some((finger, "2"))) if FINGERS.contains(&finger) => format!("{finger}_3"),
        _ => return None,
    };
    Some(format!("{side}_{end}"))
}

/// How one joint of the target follows one of the source.
#[derive(Clone)]
struct Link {
    source: usize,
    /// Takes the source joint's rotation in its model to the target's, but for facing.
    offset: Quat,
    travels: bool,
}

struct Mapping<'a> {
    source: Body<'a>,
    target: Body<'a>,
    /// For each node of the target.
    links: Vec<Option<Link>>,
    facing: Quat,
    size_ratio: f32,
}

impl<'a> Mapping<'a> {
    fn new(source: Body<'a>, target: Body<'a>) -> Self {
        let facing = Quat::from_rotation_y(target.heading() - source.heading());
        let mut links = vec![None; target.model.nodes.len()];
        // What brings each target joint from its own rest pose into the source's: from A to T, say.
        let mut matching: Vec<Quat> = Vec::with_capacity(links.len());
        for (node, link) in links.iter_mut().enumerate() {
            let mut turn =
                target.model.nodes[node].parent.map(|parent| matching[parent]).unwrap_or_default();
            let role = target.humanoid.roles.iter().find(|(_, joint)| *joint == Some(node));
            if let Some((role, _)) = role
                && let Some(counterpart) = source.humanoid.joint(role)
            {
                let direction = |body: &Body| body.span(role, &far_end(role)?)?.try_normalize();
                if let (Some(own), Some(wanted)) = (direction(&target), direction(&source)) {
                    turn = Quat::from_rotation_arc(turn * own, facing * wanted) * turn;
                } else if role.ends_with("_foot") {
                    turn = Quat::IDENTITY;
                }
                let offset = (facing * source.rest[counterpart].rotation).inverse()
                    * turn
                    * target.rest[node].rotation;
                *link = Some(Link {
                    source: counterpart,
                    offset,
                    travels: role == "hips" || role == "root",
                });
            }
            matching.push(turn);
        }
        let size_ratio = target.leg_length() / source.leg_length();
        Self { source, target, links, facing, size_ratio }
    }

    /// The target's local transforms for one pose of the source.
    fn convert(&self, source_locals: &[Transform]) -> Vec<Transform> {
        let posed = place_all(self.source.model, source_locals);
        let (mut locals, mut placed) = (Vec::new(), Vec::<Placed>::new());
        for (index, (node, link)) in self.target.model.nodes.iter().zip(&self.links).enumerate() {
            let above = node.parent.map(|parent| placed[parent]).unwrap_or_default();
            let mut local = node.rest;
            if let Some(link) = link {
                let leader = posed[link.source];
                local.rotation =
                    (above.rotation.inverse() * self.facing * leader.rotation * link.offset)
                        .normalize();
                if link.travels {
                    let travel = leader.matrix.translation
                        - self.source.rest[link.source].matrix.translation;
                    let wanted = self.target.rest[index].matrix.translation
                        + self.facing * travel * self.size_ratio;
                    let position = Vec3::from(above.matrix.inverse().transform_point3a(wanted));
                    local.position = if position.is_finite() { position } else { local.position };
                }
            }
            placed.push(above.child(&local));
            locals.push(local);
        }
        locals
    }
}
