//! What the player and `riposte pack` agree on.

use std::path::PathBuf;

/// The folder, beside an exported game's executable, that holds its project.
pub const EXPORT_FOLDER: &str = "game";
/// The file in that folder which tells an export from a project that happens to lie there.
pub const EXPORT_MARK: &str = "export.json";

/// The project that this program was exported with, if any.
pub(crate) fn own_project() -> Option<PathBuf> {
    let program = std::env::current_exe().and_then(|it| it.canonicalize()).ok()?;
    Some(program.with_file_name(EXPORT_FOLDER)).filter(|it| it.join(EXPORT_MARK).is_file())
}
