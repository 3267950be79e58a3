//! Vulkan 1.3 behind owning types. All of the engine's `unsafe` is here.
//!
//! - A resource may be dropped at any time: it is destroyed once the GPU has finished with it.
//! - A [`Pass`] says what it reads and writes, and the barriers follow from that.
//! - No resource here is `Send`, which gives the external synchronisation that Vulkan asks for.
//!   Only pipelines are compiled on other threads, which Vulkan allows.
//!
//! Shaders are trusted to match their [`Layout`] and vertex formats. Buffer accesses are robust, so
//! an index out of range reads garbage at worst.

#![allow(unsafe_code)]

mod adapter;
mod barrier;
mod binding;
mod buffer;
mod compiling;
mod compute;
mod descriptors;
mod device;
mod error;
mod frame;
mod image;
mod instance;
mod pass;
mod pipeline;
mod pipeline_cache;
mod surface;
mod timers;
mod transfer;
mod ui;

pub use binding::{BindGroup, Resource};
pub use buffer::Buffer;
pub use compiling::Pipeline;
pub use compute::Dispatcher;
pub use descriptors::{Binding, BindingKind, Layout};
pub use device::{Counters, Device};
pub use error::{Error, Result};
pub use frame::{Frame, Gpu};
pub use image::{Filter, Format, Image, Sampler, SamplerInfo, Wrap};
pub use instance::{Options, validation_failed};
pub use pass::{Attachment, Cull, Encoder, Pass};
pub use pipeline::{Attribute, Depth, PipelineInfo, Topology, VertexStream};
pub use surface::{Presentation, Surface};
pub use ui::UiPainter;
