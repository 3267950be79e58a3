//! A project as the editor has it open: its files, the edits to them, and those edits' inverses.
//! It knows nothing of windows or of egui.

#![expect(missing_docs, reason = "only the editor and its tools use this crate")]

mod camera;
pub mod declared;
pub mod documents;
pub mod files;
pub mod history;
pub mod log;
pub mod memory;
mod open_project;
pub mod scene;
mod tabs;

pub use camera::EditorCamera;
pub use documents::Gesture;
pub use open_project::OpenProject;
