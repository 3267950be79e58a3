//! How the user likes the editor, in every project.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

const MOST_RECENT: usize = 10;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    pub(crate) recent: Vec<PathBuf>,
    pub(crate) import_folder: PathBuf,
    pub(crate) layout: Value,
    pub(crate) zoom: f32,
    /// A command with `{file}` and `{line}` in it. Empty for the system's choice.
    pub(crate) outside_editor: String,
    pub(crate) snaps: bool,
    /// In metres.
    pub(crate) grid_step: f32,
    /// In degrees.
    pub(crate) angle_step: f32,
    /// Whether what slides over a surface also leans with it.
    pub(crate) aligns_to_surface: bool,
    pub(crate) local_axes: bool,
    pub(crate) shows_grid: bool,
    pub(crate) shows_icons: bool,
    pub(crate) shows_physics: bool,
    pub(crate) shows_skeletons: bool,
    pub(crate) shows_blades: bool,
    pub(crate) shows_navigation: bool,
    /// Of the viewport. Empty for what suits the GPU.
    pub(crate) quality: String,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            import_folder: PathBuf::new(),
            layout: Value::Null,
            zoom: 1.0,
            outside_editor: String::new(),
            snaps: false,
            grid_step: 0.25,
            angle_step: 15.0,
            aligns_to_surface: false,
            local_axes: false,
            shows_grid: true,
            shows_icons: true,
            shows_physics: false,
            shows_skeletons: false,
            shows_blades: false,
            shows_navigation: false,
            quality: String::new(),
        }
    }
}

impl Preferences {
    pub(crate) fn note_recent(&mut self, folder: &Path) {
        self.recent.retain(|it| it != folder);
        // JSON cannot hold any other.
        if folder.to_str().is_some() {
            self.recent.insert(0, folder.to_owned());
        }
        self.recent.truncate(MOST_RECENT);
    }
}
