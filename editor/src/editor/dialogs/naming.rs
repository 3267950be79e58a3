//! Asks for a file's name, and then makes or moves the file.

use egui::Ui;
use riposte_ai::Brain;
use riposte_world::{Error, Result, fail, json};
use serde_json::json;

use super::Dialog;
use crate::{
    commands::new::EMPTY_SCENE,
    editor::{
        documents::Open,
        files::{file_name, stem},
        theme, widgets,
        workspace::{Errand, Workspace},
    },
};

/// With `attaches`, the new file also goes onto the selected entity.
#[derive(Clone, PartialEq)]
pub(crate) enum Purpose {
    Scene,
    SceneCopy,
    Script {
        attaches: bool,
    },
    Test,
    Graph {
        attaches: bool,
    },
    Character,
    /// A copy of a built-in one.
    Tree {
        attaches: bool,
        from: String,
    },
    /// The same.
    Effect {
        attaches: bool,
        from: String,
    },
    Shader {
        attaches: bool,
    },
    Prefab,
    Replay,
    Journal,
    Move(String),
}

impl Purpose {
    /// Whether the new file goes onto the selected entity.
    fn attaches(&self) -> bool {
        match self {
            Self::Script { attaches }
            | Self::Graph { attaches }
            | Self::Tree { attaches, .. }
            | Self::Effect { attaches, .. }
            | Self::Shader { attaches } => *attaches,
            _ => false,
        }
    }

    /// The dialog's title, and what goes before and after the name.
    fn form(&self) -> [&'static str; 3] {
        match self {
            Self::Scene => ["New scene", "assets/scenes/", ".scene.json"],
            Self::SceneCopy => ["Save a copy of the scene", "assets/scenes/", ".scene.json"],
            Self::Script { .. } => ["New script", "scripts/", ".lua"],
            Self::Test => ["New test", "scripts/", "_test.lua"],
            Self::Graph { .. } => ["New animation graph", "assets/graphs/", ".graph.json"],
            Self::Character => ["New character", "assets/characters/", ".character.toml"],
            Self::Tree { .. } => ["New behaviour tree", "assets/brains/", ".tree.json"],
            Self::Effect { .. } => ["New effect", "assets/effects/", ".effect.json"],
            Self::Shader { .. } => ["New shader", "assets/shaders/", ".wgsl"],
            Self::Prefab => ["Make a prefab of the selection", "assets/prefabs/", ".prefab.json"],
            Self::Replay => ["Save a replay up to this tick", "replays/", ".replay.json"],
            Self::Journal => ["Export the combat timeline", "exports/", ".csv"],
            Self::Move(_) => ["Rename or move", "", ""],
        }
    }
}

pub(crate) struct Naming {
    purpose: Purpose,
    name: String,
    is_new: bool,
    problem: Option<Error>,
}

impl Workspace {
    pub(crate) fn ask_name(&mut self, purpose: Purpose) {
        let name = match &purpose {
            Purpose::Move(path) => path.clone(),
            _ if purpose.attaches() || matches!(purpose, Purpose::Prefab) => {
                let selected = self.selection.primary().and_then(|id| self.record(id));
                selected.map(|it| it.name.to_lowercase().replace(' ', "_")).unwrap_or_default()
            }
            _ => String::new(),
        };
        self.dialog = Some(Dialog::Naming(Naming { purpose, name, is_new: true, problem: None }));
    }

    /// One state, with the selected model's idle clip if it has one.
    fn first_graph(&self) -> String {
        let clips = self.selection.primary().map(|id| self.clip_names(id)).unwrap_or_default();
        let idle = clips
            .iter()
            .filter(|it| it.to_lowercase().contains("idle"))
            .min_by_key(|it| it.len())
            .or(clips.first());
        let state = idle.map_or(json!({}), |clip| json!({ "clip": clip }));
        json::to_text(
            &json!({ "version": 1, "parameters": {}, "start": "idle", "states": { "idle": state }, "transitions": [] }),
        )
    }
}

impl Naming {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let [title, folder, ending] = self.purpose.form();
        ui.heading(title);
        let field = ui.horizontal(|ui| {
            ui.weak(folder);
            let field = widgets::line(
                ui,
                &mut self.name,
                "File name",
                if folder.is_empty() { f32::INFINITY } else { 280.0 },
            );
            ui.weak(ending);
            field
        });
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
            let start = self.name.chars().count() - file_name(&self.name).chars().count();
            widgets::select_text(
                ui.ctx(),
                field.inner.id,
                start..start + stem(&self.name).chars().count(),
            );
        }
        if matches!(self.purpose, Purpose::Move(_)) {
            ui.weak("Every file that names it is mended, open or not. Folders are made as needed.");
        }
        self.problem.iter().for_each(|error| drop(widgets::problem(ui, error)));
        ui.add_space(10.0);
        let button =
            |label, fill| egui::Button::new(label).fill(fill).min_size([80.0, 26.0].into());
        let [confirms, cancels] = ui
            .horizontal(|ui| {
                [button("OK", theme::CHOSEN), button("Cancel", theme::RAISED)]
                    .map(|it| ui.add(it).clicked())
            })
            .inner;
        let confirms = confirms || widgets::is_entered(&field.inner);
        if confirms {
            self.problem = self.carry_out(workspace).err();
            field.inner.request_focus();
        }
        if cancels || (confirms && self.problem.is_none()) {
            ui.close();
        }
    }

    fn carry_out(&self, workspace: &mut Workspace) -> Result<()> {
        let [_, folder, ending] = self.purpose.form();
        let name = self.name.trim().trim_start_matches(folder);
        let name = name.strip_suffix(ending).unwrap_or(name);
        if name.is_empty() {
            fail!("Type a name.");
        }
        let path = format!("{folder}{name}{ending}");
        let text = match &self.purpose {
            Purpose::Move(from) => {
                return workspace
                    .move_file(from, &path)
                    .map(|()| workspace.errand = Some(Errand::ShowFile(path)));
            }
            Purpose::Prefab => return workspace.make_prefab(&path),
            Purpose::Replay => return workspace.save_replay(&path),
            Purpose::Journal => return workspace.export_journal(&path),
            Purpose::Scene => EMPTY_SCENE.into(),
            Purpose::SceneCopy => workspace
                .documents
                .scenes
                .current()
                .map(|it| it.snapshot()().text)
                .unwrap_or_default(),
            Purpose::Script { .. } => new_script(stem(&path)),
            Purpose::Test => {
                let scene = json!(workspace.assets.project().start_scene()).to_string();
                include_str!("../../../templates/script_test.lua")
                    .replace("\"assets/scenes/main.scene.json\"", &scene)
            }
            Purpose::Character => include_str!("../../../templates/new.character.toml").replace(
                "\"Miller\"",
                &toml_edit::Value::from(widgets::readable(stem(&path))).to_string(),
            ),
            Purpose::Tree { from, .. } => {
                Brain::built_in(from).or(Brain::built_in("spam")).unwrap_or_default().into()
            }
            Purpose::Effect { from, .. } => {
                let all = riposte_effects::Effect::built_in();
                all.iter().find(|it| it.0 == from).unwrap_or(&all[0]).1.into()
            }
            Purpose::Shader { .. } => include_str!("../../../templates/new.wgsl").into(),
            Purpose::Graph { .. } => workspace.first_graph(),
        };
        workspace.create_file(&path, &text)?;
        if self.purpose.attaches() {
            workspace.use_file(
                &path,
                glam::Vec3::ZERO,
                workspace.selection.primary().cloned().as_ref(),
            );
        }
        workspace.open(&path);
        Ok(())
    }
}

/// Its class is named after its file, as far as Lua allows.
fn new_script(file: &str) -> String {
    let words =
        file.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let class: String = words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    let class = Some(class.as_str()).filter(|it| it.starts_with(char::is_alphabetic));
    include_str!("../../../templates/script.lua").replace("NewScript", class.unwrap_or("NewScript"))
}
