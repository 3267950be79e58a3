//! What the player and `riposte pack` agree on.

use std::path::PathBuf;

/// The folder, beside an exported game's executable, that holds its project.
pub const EXPORT_FOLDER: &str = "game";
/// The file in that folder which tells an export from a project that happens to lie there.
pub const EXPORT_MARK: &str = "export.json";
/// The file in that folder with the game's shaders.
pub const EXPORT_SHADERS: &str = "export.shaders";
/// The folder of a macOS application that holds its executable. The project lies beside that folder.
pub const EXPORT_MAC_FOLDER: &str = "MacOS";

/// The project that this program was exported with, if any.
pub(crate) fn own_project() -> Option<PathBuf> {
    let program = std::env::current_exe().and_then(|it| it.canonicalize()).ok()?;
    let bundled = program.parent().filter(|it| it.ends_with(EXPORT_MAC_FOLDER));
    let mut folders =
        [Some(&*program), bundled].into_iter().flatten().map(|it| it.with_file_name(EXPORT_FOLDER));
    folders.find(|it| it.join(EXPORT_MARK).is_file())
}
