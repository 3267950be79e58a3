//! The Lua host and its bindings.
//!
//! Each binding is declared once, with its types and its description. The annotations for
//! lua-language-server and the reference pages are [generated](reference) from those declarations.

mod api;
mod bindings;
mod caller;
mod convert;
mod host;
mod inspection;
mod literals;
pub mod reference;
mod scripts;
mod stdlib;
mod stored;
mod tokens;
mod trace;
mod vm;

pub use host::{Property, SavedScript, SavedTween, Script, module_paths};
pub use inspection::{Scope, Variable, VariablePath, Verdict};
pub use literals::{Mention, mentions, module_properties};
pub use scripts::{Scripts, ScriptsSnapshot};
pub use stored::{SavedTable, SavedValues};
pub use tokens::{Token, tokens};
pub use trace::function_name;
pub use vm::{Interest, Moment, Observer, Stack, Watchdog};

/// Adds this crate's components to a registry.
pub fn register(registry: &mut riposte_world::Registry) {
    registry.add::<Script>();
}
