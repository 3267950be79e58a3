//! The data that every other part of Riposte works on: entities and their transforms, events,
//! input, the component registry and scene files.
//!
//! ```
//! use riposte_world::{Transform, World, glam::Vec3};
//!
//! let mut world = World::default();
//! let cart = world.spawn("Cart", Transform::at(Vec3::X));
//! let lamp = world.spawn("Lamp", Transform::at(Vec3::Y));
//! world.set_parent(lamp, Some(cart))?;
//! assert_eq!(world.world_transform(lamp).translation, [1.0, 1.0, 0.0].into());
//! # Ok::<(), riposte_world::Error>(())
//! ```

mod actions;
mod bounds;
mod color;
mod day_cycle;
mod ecs;
mod environment;
mod error;
mod events;
mod field;
mod field_value;
pub mod files;
mod geometry;
mod input;
pub mod json;
mod key;
mod lights;
mod limb;
mod origins;
mod path;
mod places;
mod prefab;
mod registry;
mod resources;
mod scene;
mod shake;
mod sound;
mod system;
mod transform;
mod view;
mod widget;
mod world;

pub use actions::{Action, Actions, Bindings, Labels};
pub use bounds::Bounds;
pub use color::Color;
pub use day_cycle::DayCycle;
pub use ecs::{ChangeCursor, Ecs, PackedEcs};
pub use environment::{Environment, ToneMapping};
pub use error::{Error, Result, StackFrame};
pub use events::{Event, EventValue, Events};
pub use field::{Field, FieldKind};
pub use field_value::{FieldValue, FieldValues, widen};
pub use geometry::{circle, hermite, hit_triangle, nearest_on_segment};
pub use glam;
pub use hecs::{self, Entity};
pub use input::{Input, WallTime};
pub use key::Key;
pub use lights::{LightVolume, PointLight, Probe, SpotLight, Sun};
pub use limb::{Bend, Limb, LimbMotion};
pub use origins::{Baseline, Members, Origins, PrefabCopy};
pub use path::{Path, Route};
pub use places::Places;
pub use prefab::ReadPrefab;
pub use registry::{Component, ComponentType, Registry};
pub use resources::Resources;
pub use scene::{Scene, SceneEntity};
pub use shake::Shake;
pub use sound::{Mix, Sound, SoundPlayed};
pub use system::System;
pub use transform::{Anchor, Displayed, Transform};
pub use view::{Camera, CameraBlend, CameraCut, CameraDip, Fades};
pub use widget::{Widget, WidgetAnchor, WidgetKind};
pub use world::{Children, EntityId, Parent, World};

/// How many times a second the simulation ticks.
pub const TICKS_PER_SECOND: u32 = 60;
/// The length of one simulation tick, in seconds.
pub const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;
