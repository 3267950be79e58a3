//! Asks for a file's name, and then makes or moves the file.

use egui::Ui;
use riposte_documents::{
    documents::Open,
    files::{file_name, stem},
};
use riposte_kinds::{FileKind, Seed};
use riposte_world::{Error, Result, fail};
use serde_json::json;

use crate::{
    theme, widgets,
    workspace::{Errand, Workspace},
};

#[derive(Clone, PartialEq)]
pub(crate) enum Purpose {
    /// A file from its kind's template.
    New(FileKind),
    /// The same, which also goes onto the selected entity. It may copy a built-in one.
    Attach {
        kind: FileKind,
        like: String,
    },
    SceneCopy,
    Test,
    Prefab,
    Replay,
    Journal,
    Trace,
    Move(String),
}

impl Purpose {
    fn attaches(&self) -> bool {
        matches!(self, Self::Attach { .. })
    }

    /// The dialog's title, and what goes before and after the name.
    fn form(&self) -> [String; 3] {
        let of_kind = |title: String, id: FileKind| {
            let folder = id.kind().folder.unwrap_or("assets");
            [title, format!("{folder}/"), format!(".{}", id.kind().extensions[0])]
        };
        match self {
            Self::New(id) | Self::Attach { kind: id, .. } => {
                of_kind(format!("New {}", id.kind().name), *id)
            }
            Self::SceneCopy => of_kind("Save a copy of the scene".into(), FileKind::Scene),
            Self::Prefab => of_kind("Make a prefab of the selection".into(), FileKind::Prefab),
            Self::Test => ["New test", "scripts/", "_test.lua"].map(Into::into),
            Self::Replay => {
                ["Save a replay up to this tick", "replays/", ".replay.json"].map(Into::into)
            }
            Self::Journal => ["Export the combat timeline", "exports/", ".csv"].map(Into::into),
            Self::Trace => ["Save a trace for Perfetto", "exports/", ".trace.json"].map(Into::into),
            Self::Move(_) => ["Rename or move", "", ""].map(Into::into),
        }
    }
}

struct Naming {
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
        let mut naming = Naming { purpose, name, is_new: true, problem: None };
        self.ask("naming", move |ui, it| naming.show(ui, it));
    }

    fn template(&self, id: FileKind, path: &str, like: &str) -> String {
        let clips = self.selection.primary().map(|id| self.clip_names(id)).unwrap_or_default();
        let seed = Seed { name: stem(path), like, clips: &clips };
        id.kind().template.map(|template| template(&seed)).unwrap_or_default()
    }
}

impl Naming {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let [title, folder, ending] = self.purpose.form();
        ui.heading(title);
        let field = ui.horizontal(|ui| {
            ui.weak(&folder);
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
        let name = self.name.trim().trim_start_matches(&folder);
        let name = name.strip_suffix(&ending).unwrap_or(name);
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
            Purpose::Trace => return workspace.export_trace(&path),
            Purpose::New(kind) => workspace.template(*kind, &path, ""),
            Purpose::Attach { kind, like } => workspace.template(*kind, &path, like),
            Purpose::SceneCopy => workspace
                .documents
                .scenes
                .current()
                .map(|it| it.snapshot()().text)
                .unwrap_or_default(),
            Purpose::Test => {
                let scene = json!(workspace.assets.project().start_scene()).to_string();
                include_str!("../../../templates/script_test.lua")
                    .replace("\"assets/scenes/main.scene.json\"", &scene)
            }
        };
        workspace.create_file(&path, &text)?;
        if self.purpose.attaches() {
            let selected = workspace.selection.primary().cloned();
            workspace.use_file(&path, glam::Vec3::ZERO, selected.as_ref());
        }
        workspace.open(&path);
        Ok(())
    }
}
