//! Which joint of one humanoid follows which of another, and how.

use glam::{Quat, Vec3};
use riposte_assets::Property;
use riposte_world::Result;

use super::{body::Body, posture::Posture};
use crate::rigging::{Annotated, FINGERS};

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

pub(crate) struct Mapping {
    pub(super) source: Body,
    pub(super) target: Body,
    /// For each node of the target.
    links: Vec<Option<Link>>,
    /// From the way that the source faces to the way that the target does.
    pub(super) facing: Quat,
    /// The length of the target's legs over that of the source's.
    pub(super) size_ratio: f32,
}

impl Mapping {
    pub(crate) fn new(source: &Annotated, target: &Annotated) -> Result<Self> {
        let target = Body::of(target, None);
        let (source, target) = (Body::of(source, target.as_ref().ok())?, target?);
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
                let offset = (facing * source.rest.rotation(counterpart)).inverse()
                    * turn
                    * target.rest.rotation(node);
                *link = Some(Link {
                    source: counterpart,
                    offset,
                    travels: role == "hips" || role == "root",
                });
            }
            matching.push(turn);
        }
        let size_ratio = target.leg_length() / source.leg_length();
        Ok(Self { source, target, links, facing, size_ratio })
    }

    /// The turn that gives a node of the target the axes of its counterpart.
    pub(crate) fn counterpart_axes(&self, node: usize) -> Quat {
        self.links[node].as_ref().map_or(Quat::IDENTITY, |link| link.offset.inverse())
    }

    /// What a retargeted clip needs tracks for.
    pub(super) fn changed_properties(&self) -> Vec<(usize, Property)> {
        let mut changed = Vec::new();
        for (index, (node, link)) in self.target.model.nodes.iter().zip(&self.links).enumerate() {
            if link.is_some() || node.rest.rotation != self.target.rest.local(index).rotation {
                changed.push((index, Property::Rotation));
            }
            if index == self.target.hips || link.as_ref().is_some_and(|link| link.travels) {
                changed.push((index, Property::Position));
            }
        }
        changed
    }

    /// The target with its joints turned as the source's are. The hips and the root travel in
    /// proportion to the length of the legs.
    pub(super) fn convert(&self, posed: &Posture) -> Posture {
        Posture::build(&self.target.model, |node, above| {
            let mut local = self.target.rest.local(node);
            let Some(link) = &self.links[node] else { return local };
            let wanted = self.facing * posed.rotation(link.source) * link.offset;
            local.rotation = (above.rotation.inverse() * wanted).normalize();
            if link.travels {
                let travel = posed.position(link.source) - self.source.rest.position(link.source);
                let wanted = self.target.rest.position(node) + self.scaled(travel);
                local.position = above.matrix.inverse().transform_point3(wanted);
            }
            local
        })
    }

    /// A stretch of the source, at the target's size.
    pub(super) fn scaled(&self, stretch: Vec3) -> Vec3 {
        self.facing * stretch * self.size_ratio
    }
}
