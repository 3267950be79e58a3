//! One file for each pass. A pass declares what it reads and writes, and holds no barrier.

mod backdrop;
pub(crate) mod bloom;
pub(crate) mod decals;
pub(crate) mod faded;
pub(crate) mod focus;
pub(crate) mod grid;
mod lit;
pub(crate) mod lit_pipelines;
pub(crate) mod occlusion;
pub(crate) mod opaque;
pub(crate) mod outline;
pub(crate) mod overdraw;
pub(crate) mod post;
pub(crate) mod prefilter;
pub(crate) mod prepass;
mod recorder;
pub(crate) mod reflections;
pub(crate) mod resolve;
mod screens;
pub(crate) mod shadow;
pub(crate) mod shafts;
pub(crate) mod skinning;
pub(crate) mod sky;
pub(crate) mod tone_map;
pub(crate) mod transmission;
pub(crate) mod transparent;
pub(crate) mod upscale;
pub(crate) mod water;

pub(crate) use lit::{LIT_LAYOUT, Lit};
pub(crate) use recorder::{Buffers, Recorder, Tools};
