//! What the editor remembers. All of it is kept in the user's data folder, and none in a project.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use riposte_assets::Project;
use riposte_world::{EntityId, Error, Result, files, json};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::viewport::EditorCamera;

const VERSION: u64 = 1;
const MOST_RECENT: usize = 10;

/// The folder for all of it.
#[derive(Clone)]
pub(crate) struct Home(pub(crate) PathBuf);

impl Home {
    pub(crate) fn usual() -> Self {
        Self(dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("riposte-editor"))
    }

    pub(crate) fn preferences(&self) -> PathBuf {
        self.0.join("preferences.json")
    }

    pub(crate) fn of_project(&self, project: &Project) -> PathBuf {
        let hash = xxhash_rust::xxh3::xxh3_64(project.root().as_os_str().as_encoded_bytes());
        self.0.join("projects").join(format!("{hash:016x}"))
    }
}

/// The default if there is no such file.
pub(crate) fn read<T: DeserializeOwned + Default>(file: &Path) -> Result<T> {
    let parse =
        |text: String| json::parse_versioned(&text, VERSION).map_err(|error| error.in_file(file));
    if file.exists() { files::read_text(file).and_then(parse) } else { Ok(T::default()) }
}

/// Leaves the file of a newer editor alone.
pub(crate) fn write(file: &Path, content: &impl Serialize) -> Result<()> {
    let (old, mut value) = (
        files::read_text(file).and_then(|it| json::parse::<Value>(&it)).unwrap_or_default(),
        json::to_value(content),
    );
    value
        .as_object_mut()
        .ok_or_else(|| Error::new("cannot be stored").in_file(file))?
        .insert("version".into(), VERSION.into());
    if old == value || old["version"].as_u64() > Some(VERSION) {
        Ok(())
    } else {
        files::write(file, json::to_text(&value).as_bytes())
    }
}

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

/// How the user left one project.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Memory {
    /// The files in tabs, and then once more those that were on show.
    pub(crate) open: Vec<String>,
    pub(crate) views: BTreeMap<String, SceneView>,
    pub(crate) export_folder: Option<String>,
}

/// How the user looks at one scene. Hiding and locking are part of that, and not of the scene.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SceneView {
    pub(crate) camera: EditorCamera,
    pub(crate) hidden: BTreeSet<EntityId>,
    pub(crate) locked: BTreeSet<EntityId>,
    pub(crate) expanded: BTreeSet<EntityId>,
    /// While another scene is on show.
    #[serde(skip)]
    pub(crate) selected: Vec<EntityId>,
}
