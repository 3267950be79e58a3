//! What the editor remembers. All of it is kept in the user's data folder, and none in a project.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use riposte_assets::Project;
use riposte_world::{EntityId, Error, Result, files, json};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::EditorCamera;

const VERSION: u64 = 1;

/// The folder for all of it.
#[derive(Clone)]
pub struct Home(pub PathBuf);

impl Home {
    pub fn usual() -> Self {
        Self(dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("riposte-editor"))
    }

    pub fn preferences(&self) -> PathBuf {
        self.0.join("preferences.json")
    }

    pub fn of_project(&self, project: &Project) -> PathBuf {
        let hash = xxhash_rust::xxh3::xxh3_64(project.root().as_os_str().as_encoded_bytes());
        self.0.join("projects").join(format!("{hash:016x}"))
    }
}

/// The default if there is no such file.
pub fn read<T: DeserializeOwned + Default>(file: &Path) -> Result<T> {
    let parse =
        |text: String| json::parse_versioned(&text, VERSION).map_err(|error| error.in_file(file));
    if file.exists() { files::read_text(file).and_then(parse) } else { Ok(T::default()) }
}

/// Leaves the file of a newer editor alone.
pub fn write(file: &Path, content: &impl Serialize) -> Result<()> {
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

/// How the user left one project.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// The files in tabs, and then once more those that were on show.
    pub open: Vec<String>,
    pub views: BTreeMap<String, SceneView>,
    pub export_folder: Option<String>,
}

/// How the user looks at one scene. Hiding and locking are part of that, and not of the scene.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SceneView {
    pub camera: EditorCamera,
    pub hidden: BTreeSet<EntityId>,
    pub locked: BTreeSet<EntityId>,
    pub expanded: BTreeSet<EntityId>,
    /// While another scene is on show.
    #[serde(skip)]
    pub selected: Vec<EntityId>,
}
