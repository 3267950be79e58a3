//! What animation and physics tell each other of a ragdoll.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// One rigid part of a body. Its vectors are in metres, along the axes of the body at rest.
#[derive(Clone, Copy, Debug)]
pub struct Limb {
    /// The earlier limb that it hangs on, and how far its joint is from that one's.
    pub parent: Option<(usize, Vec3)>,
    /// The middles of its capsule's ends, from its joint.
    pub capsule: [Vec3; 2],
    /// Of that capsule.
    pub radius: f32,
    /// How its joint lets it move.
    pub bend: Bend,
}

/// How far a [`Limb`] can turn from rest. Angles are in radians.
#[derive(Clone, Copy, Debug)]
pub enum Bend {
    /// As a knee does.
    Hinge {
        /// What it turns about.
        axis: Vec3,
        /// The least and the most.
        range: [f32; 2],
    },
    /// As a shoulder does.
    Ball {
        /// The way that the limb points at rest.
        bone: Vec3,
        /// The middle of the ways that it can point.
        middle: Vec3,
        /// How far from that it can point.
        cone: f32,
        /// How far it can turn about itself.
        twist: f32,
    },
}

/// Where a [`Limb`]'s joint is in the world, and how that moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimbMotion {
    /// In metres.
    pub position: Vec3,
    /// From the axes of the body at rest.
    pub rotation: Quat,
    /// In metres a second.
    pub velocity: Vec3,
    /// In radians a second.
    pub spin: Vec3,
}
