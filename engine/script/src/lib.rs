//! The Lua host and its bindings.
//!
//! Each binding is declared once, with its types and its description. The annotations for
//! lua-language-server and the reference pages are [generated](reference) from those declarations.

mod api;
mod bindings;
mod convert;
pub mod reference;
mod sandbox;
mod scripts;
mod stage;

pub use scripts::{Script, Scripts};
pub use stage::{Message, Stage};

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry.register::<Script>();
}
