//! What is particular to a skeleton: its clips, its humanoid joints, IK and sockets.

mod aim;
mod anatomy;
mod constraints;
mod flinch;
mod humanoid;
mod ik;
mod notes;
mod ragdoll;
mod rig;
mod socket;
mod springs;
mod strike;

pub use aim::Aim;
pub(crate) use aim::{Aiming, turn_aims};
pub use constraints::{FootPlacement, Ground, LookAt, Reach};
pub(crate) use constraints::{Footing, gather_goals, place_feet};
pub(crate) use flinch::Flinch;
pub use humanoid::humanoid_joints;
pub(crate) use humanoid::{FINGERS, Humanoid, SIDES};
pub(crate) use ik::{Goal, arc, bent_limb};
pub(crate) use notes::{Cue, Notes};
pub(crate) use ragdoll::Limp;
pub use ragdoll::{Ragdoll, facing_after_rising};
pub(crate) use rig::{Annotated, Rig, RigClip, Rigs};
pub use socket::Socket;
pub(crate) use socket::{Moment, missing_sockets, update_anchors};
pub use springs::Spring;
pub(crate) use springs::{Swing, swing_springs};

/// A node, its parent, and so on to the top.
pub(crate) fn lineage(
    model: &riposte_assets::Model,
    node: usize,
) -> impl Iterator<Item = usize> + '_ {
    std::iter::successors(Some(node), |&below| model.nodes[below].parent)
}
