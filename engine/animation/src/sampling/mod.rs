//! Plain functions from clips and times to poses, over buffers that the caller owns.
//!
//! Poses reach the simulation, so only exactly rounded operations of `wide` are used. Its `recip`,
//! `recip_sqrt`, `mul_add`, `fast_*`, sums across lanes and transcendentals differ by processor.

mod local_pose;
mod packed;
#[cfg(test)]
mod tests;
mod track;

pub(crate) use local_pose::{LocalPose, Mask};
pub(crate) use packed::PackedClip;
pub(crate) use track::{apply_track, sample_transforms};
