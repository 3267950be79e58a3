//! Animation: sampling, blending, state machines, markers, root motion, IK and retargeting.
//!
//! Clips, rigs and graphs are shared and hold no time. Each entity's [`Playback`] advances every
//! tick, which is cheap; its pose is computed only for a picture, a socket or IK.

mod animator;
mod events;
mod graph;
mod playing;
mod retargeting;
mod rigging;
mod sampling;
mod system;

pub use animator::Animator;
pub use events::{ClipFinished, MarkerReached, StateChange, StateEvent, WindowEvent};
pub use graph::{Graph, Parameter, condition_subject, state_paths};
pub use playing::{Bookmark, ClipTime, JointPose, Playback, Question, RootMotion, Warp, WarpLeft};
pub use rigging::{
    Aim, FootPlacement, Ground, LookAt, Ragdoll, Reach, Socket, Spring, facing_after_rising,
    humanoid_joints,
};
pub use system::Animation;

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry.add::<Animator>().add::<Socket>();
    registry.add::<FootPlacement>().add::<LookAt>().add::<Reach>().add::<Aim>().add::<Spring>();
    registry.add::<Ragdoll>().add::<Warp>();
}
