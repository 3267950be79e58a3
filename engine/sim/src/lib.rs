//! All of a game's state but for Lua's, as one value: the [`Simulation`].
//!
//! ```
//! use std::sync::Arc;
//!
//! use riposte_assets::{Assets, Project};
//! use riposte_sim::Simulation;
//! use riposte_world::Transform;
//!
//! let assets = Assets::new(Project::loose(".".as_ref())?);
//! let mut sim = Simulation::new(assets, Arc::new(riposte_sim::registry()), "scene");
//! let copy = sim.clone();
//! sim.world.spawn("Crate", Transform::default());
//! assert_eq!((sim.world.count(), copy.world.count()), (1, 0));
//! # Ok::<(), riposte_world::Error>(())
//! ```

mod cameras;
mod drawing;
mod footsteps;
mod intended;
mod interaction;
mod inventory;
mod locomotion;
mod menus;
mod messages;
mod prefabs;
mod ragdolls;
mod simulation;
mod slots;
mod staging;
mod subscene;
mod systems;
mod talking;
mod tick;
pub mod words;

pub use cameras::{Fader, FollowCamera, TrackCamera};
pub use drawing::{Drawing, Figure};
pub use footsteps::Footstep;
pub use intended::Intended;
pub use interaction::{Interactable, Interaction, Interactor, Prompt, player};
pub use inventory::Loot;
pub use menus::{Submitted, WidgetEvent};
pub use messages::Message;
pub use simulation::{Display, Request, Simulation, Transient};
pub use slots::Slots;
pub use staging::{
    Curve, Ease, FollowPath, Key, KeyedField, Opening, Sequence, SequencePlayer, Track, TrackKind,
    Wire, Wiring,
};
pub use subscene::Subscene;
pub use systems::{SavedEntity, StateHashes};
pub use talking::Speaker;
pub use tick::Phase;

/// A registry with the components of every system.
pub fn registry() -> riposte_world::Registry {
    let mut registry = riposte_world::Registry::default();
    riposte_assets::register(&mut registry);
    riposte_animation::register(&mut registry);
    riposte_terrain::register(&mut registry);
    riposte_physics::register(&mut registry);
    riposte_combat::register(&mut registry);
    riposte_ai::register(&mut registry);
    riposte_navigation::register(&mut registry);
    riposte_effects::register(&mut registry);
    registry.add::<FollowCamera>().add::<TrackCamera>();
    registry.add::<Interactable>().add::<Interactor>().add::<Speaker>().add::<Loot>();
    registry.add::<Subscene>().add::<Intended>();
    staging::register(&mut registry);
    registry
}
