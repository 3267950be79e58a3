//! The editor. Its scene is a [`Document`](document::Document) that only commands change; the
//! picture is a preview built from it, and Play runs a game on a copy.

mod app;
mod declared;
mod dialogs;
mod document;
mod edit;
mod imports;
mod log;
mod menu;
mod model_picker;
mod operations;
mod panes;
mod preview;
#[cfg(test)]
mod tests;
mod theme;
mod viewport;
mod workspace;

use std::path::Path;

use riposte_assets::Project;
use riposte_shell::print_note;

const WINDOW_SIZE: [u32; 2] = [1440, 860];

/// Edits a project until its window is closed.
pub(crate) fn open(folder: &Path) -> anyhow::Result<()> {
    let mut editor = app::Editor::new(Project::open(folder)?)?;
    riposte_shell::open_window("Riposte", WINDOW_SIZE, &mut editor).inspect_err(|_| {
        match editor.workspace.rescue() {
            Ok(None) => {}
            Ok(Some(copy)) => {
                print_note(format_args!("The unsaved scene has been written to {copy}"))
            }
            Err(error) => print_note(format_args!("error: {error}")),
        }
    })
}
