//! The state that belongs to one entity: time, fades, parameters and requests.

mod bookmark;
mod cues;
mod handover;
mod joint_poses;
mod layer;
mod machine;
mod motion;
mod overlays;
mod playback;
mod playhead;
mod posing;
mod root_motion;
#[cfg(test)]
mod tests;
mod warping;

pub use bookmark::Bookmark;
pub use joint_poses::JointPose;
pub use machine::Question;
pub(crate) use machine::{Answers, BoundGraph};
pub use overlays::ClipTime;
pub use playback::Playback;
pub(crate) use posing::Scratch;
pub use root_motion::RootMotion;
pub(crate) use root_motion::Tumbles;
pub use warping::{Warp, WarpLeft};
