use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    rc::Rc,
};

use riposte_art::Gltf;
use riposte_assets::{Assets, Project};
use riposte_game::{Game, Setup, Slots};
use riposte_world::{Result, Scene, files};
use serde_json::{Value, json};

use super::{Play, assert_contains};

pub(crate) const SCENE: &str = "assets/scenes/main.scene.json";

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// An entity whose id is its name.
pub(crate) fn entity(name: &str, position: [f32; 3], mut components: Value) -> Value {
    components["transform"]["position"] = json!(position);
    let parent = components.as_object_mut().unwrap().remove("parent");
    json!({ "id": name, "name": name, "parent": parent, "components": components })
}

/// The `riposte` program, with validation on and no display.
pub(crate) fn riposte() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_riposte"));
    command.env("RIPOSTE_VALIDATION", "1").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env("XDG_DATA_HOME", env!("CARGO_TARGET_TMPDIR"));
    for name in ["RIPOSTE_MODEL_URL", "RIPOSTE_MODEL_KEY", "RIPOSTE_SENTENCE_MODEL"] {
        command.env_remove(name);
    }
    command
}

pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_refused(&self, expected: &[&str]) {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        expected.iter().for_each(|part| assert_contains(&self.stderr, part));
    }
}

/// A project in a temporary folder, whose path has a space and Hangul in it.
#[derive(Clone)]
pub(crate) struct Sandbox {
    pub(crate) root: PathBuf,
    _folder: Rc<tempfile::TempDir>,
}

impl Sandbox {
    fn vacant() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { root: folder.path().join("내 게임"), _folder: Rc::new(folder) }
    }

    /// With no scene yet.
    pub(crate) fn new() -> Self {
        let sandbox = Self::vacant();
        Project::create(&sandbox.root, "Test", SCENE).unwrap();
        sandbox
    }

    pub(crate) fn from_template(template: &str) -> Self {
        let sandbox = Self::vacant();
        Outcome::of(riposte().arg("new").arg(&sandbox.root).args([
            "--template",
            template,
            "--json",
        ]))
        .json();
        sandbox
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        files::write(&self.root.join(path), bytes.as_ref()).unwrap();
        self
    }

    pub(crate) fn model(&self, path: &str, gltf: &Gltf) -> &Self {
        self.write(path, gltf.to_glb())
    }

    /// Writes a JSON file of format version 1.
    pub(crate) fn data(&self, path: &str, mut content: Value) -> &Self {
        content["version"] = 1.into();
        self.write(path, content.to_string())
    }

    /// Writes a script whose callbacks are methods of `M`. The body starts on line 2.
    pub(crate) fn script(&self, path: &str, body: &str) -> &Self {
        self.write(path, format!("local M = {{}}\n{body}\nreturn M\n"))
    }

    /// Changes a JSON file.
    pub(crate) fn edit(&self, path: &str, change: impl FnOnce(&mut Value)) -> &Self {
        let mut content = serde_json::from_slice(&fs::read(self.root.join(path)).unwrap()).unwrap();
        change(&mut content);
        self.write(path, content.to_string())
    }

    pub(crate) fn scene_text(&self) -> String {
        fs::read_to_string(self.root.join(SCENE)).unwrap()
    }

    /// Adds entities to the project's scene.
    pub(crate) fn add(&self, entities: &[Value]) -> &Self {
        let mut scene = Scene::load(&self.root.join(SCENE)).unwrap_or_default();
        scene
            .entities
            .extend(entities.iter().map(|entity| serde_json::from_value(entity.clone()).unwrap()));
        self.write(SCENE, scene.to_text())
    }

    pub(crate) fn assets(&self) -> Assets {
        Assets::new(Project::open(&self.root).unwrap())
    }

    pub(crate) fn try_play(&self) -> Result<Play> {
        let assets = self.assets();
        Ok(Play::new(
            Game::start(assets.clone(), &Scene::load(&self.root.join(SCENE))?, Setup::default())?,
            assets,
            self.clone(),
        ))
    }

    #[track_caller]
    pub(crate) fn play(&self) -> Play {
        self.try_play().unwrap()
    }

    /// Plays a scene under a name, with its saves in the folder `saves`.
    #[track_caller]
    pub(crate) fn play_scene(&self, name: &str, entities: &[Value]) -> Play {
        let scene =
            Scene::parse(&json!({ "version": 1, "entities": entities }).to_string()).unwrap();
        let (assets, mut setup) = (self.assets(), Setup::default());
        (setup.scene_file, setup.slots) = (name.into(), Slots::in_folder(self.root.join("saves")));
        Play::new(Game::start(assets.clone(), &scene, setup).unwrap(), assets, self.clone())
    }

    /// The same for the project's own scene.
    #[track_caller]
    pub(crate) fn play_saving(&self) -> Play {
        let scene: Value = serde_json::from_str(&self.scene_text()).unwrap();
        self.play_scene(SCENE, scene["entities"].as_array().unwrap())
    }

    /// Runs `riposte` in the project's folder.
    pub(crate) fn command(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(riposte().args(arguments).current_dir(&self.root))
    }
}
