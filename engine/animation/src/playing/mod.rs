//! The state that belongs to one entity: time, fades, parameters and requests.

mod bookmark;
mod cues;
mod handover;
mod layer;
mod machine;
mod motion;
mod playback;
mod playhead;
mod posing;
mod root_motion;
#[cfg(test)]
mod tests;

pub use bookmark::Bookmark;
pub use machine::Question;
pub(crate) use machine::{Answers, BoundGraph};
pub use playback::Playback;
pub(crate) use posing::Scratch;
pub use root_motion::RootMotion;
pub(crate) use root_motion::Tumbles;
