//! Edits the settings beside a model, which hold for every copy of it.

use std::sync::{Arc, Weak};

use egui::Ui;
use glam::Vec3;
use riposte_assets::{ImportSettings, Loading, Model, sidecar_path};
use riposte_documents::files::{file_name, moves::FileEdit};
use riposte_physics::Character;
use riposte_world::{FieldKind, Result, json};
use serde_json::Value;

use super::answers;
use crate::{
    widgets::{self, readable},
    workspace::Workspace,
};

struct Settings {
    path: String,
    values: Value,
    height: f32,
}

/// That of the latest model asked about is remembered, since it takes a look at every vertex.
pub(crate) fn size_of(ui: &Ui, model: &Arc<Model>) -> Vec3 {
    let id = ui.id().with("size");
    let known = ui.data(|data| data.get_temp::<(Weak<Model>, Vec3)>(id));
    if let Some((_, size)) = known.filter(|known| known.0.as_ptr() == Arc::as_ptr(model)) {
        return size;
    }
    let size = model.bounds(&model.parts, &model.rest_pose).size().max(Vec3::ZERO);
    ui.data_mut(|data| data.insert_temp(id, (Arc::downgrade(model), size)));
    size
}

pub(crate) fn describe_size(Vec3 { x, y, z }: Vec3) -> String {
    let digits = if x.max(y).max(z) < 0.1 { 4 } else { 2 };
    format!("{y:.digits$} m tall, {x:.digits$} by {z:.digits$}")
}

/// The `scale` that gives a model a height.
pub(crate) fn fitted(model: &Model, size: Vec3, height: f32) -> f32 {
    (model.settings.scale * height / size.y).clamp(1e-6, 1e6)
}

impl Workspace {
    pub(crate) fn ask_import_settings(&mut self, path: &str) {
        self.assets.reload_changed();
        let stored =
            self.assets.data::<ImportSettings>(&sidecar_path(path, ImportSettings::EXTENSION));
        if let Some(stored) = self.log.check(stored) {
            let values = json::to_value(&stored.unwrap_or_default());
            let mut settings =
                Settings { path: path.into(), values, height: Character::default().height };
            self.ask("import settings", move |ui, it| settings.show(ui, it));
        }
    }

    pub(crate) fn set_import_settings(
        &mut self,
        model: &str,
        settings: &ImportSettings,
    ) -> Result<()> {
        let text = json::to_text(&json::to_value(settings));
        let edit = FileEdit::Write(vec![(
            sidecar_path(model, ImportSettings::EXTENSION),
            Some(text.into()),
        )]);
        self.edit_files(format!("Set up {}", file_name(model)), edit)
    }
}

fn field(ui: &mut Ui, title: &str, kind: &FieldKind, value: &mut Value, model: Option<&Model>) {
    match kind {
        FieldKind::Number(range) => {
            let mut number = value.as_f64().unwrap_or(1.0) as f32;
            let step = f64::from(number) * 0.01;
            if widgets::label_of(
                ui.add(widgets::number(&mut number, step).range(range.clone())),
                title,
            )
            .changed()
            {
                *value = json::to_value(&number);
            }
        }
        FieldKind::Choice(names) => {
            if let Some(name) =
                widgets::pick(ui, title, value.as_str().unwrap_or_default(), 120.0, || {
                    names.clone()
                })
            {
                *value = name.into();
            }
        }
        _ => {
            let mut hidden: Vec<String> = json::from_value(value.clone()).unwrap_or_default();
            let drawn = model
                .iter()
                .flat_map(|model| model.parts.iter().map(|it| &model.nodes[it.node].name));
            let shown = if hidden.is_empty() { widgets::NOTHING.into() } else { hidden.join(", ") };
            let change = widgets::drop_down(ui, title, shown, 300.0, |ui| {
                widgets::ticks(ui, drawn, &hidden)
            })
            .1;
            if let Some((name, is_hidden)) = change {
                hidden.retain(|other| *other != name);
                hidden.extend(is_hidden.then_some(name));
                *value = hidden.into();
            }
        }
    }
}

impl Settings {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.heading(format!("Import settings of {}", file_name(&self.path)));
        ui.weak("They hold for every copy, and outlast a new export of the model.");
        let model = workspace.assets.request_model(&self.path, Loading::InBackground);
        if let Some(Err(error)) = &model {
            widgets::problem(ui, error);
        }
        let model = model.and_then(Result::ok);
        egui::Grid::new("settings").show(ui, |ui| {
            for own in ImportSettings::fields() {
                let title = readable(&own.name);
                ui.weak(&title).on_hover_text(&own.doc);
                field(ui, &title, &own.kind, &mut self.values[&own.name], model.as_deref());
                ui.end_row();
            }
        });
        if let Some(model) = &model {
            let (size, scale) =
                (size_of(ui, model), self.values["scale"].as_f64().unwrap_or(1.0) as f32);
            ui.horizontal(|ui| {
                ui.label(describe_size(size * scale / model.settings.scale));
                if ui.add_enabled(size.y > 0.0, egui::Button::new("Fit to")).clicked() {
                    self.values["scale"] = json::to_value(&fitted(model, size, self.height));
                }
                let height =
                    widgets::number(&mut self.height, 0.01).range(0.001..=10_000.0).suffix(" m");
                widgets::label_of(ui.add(height), "Height");
            });
        }
        if answers(ui, &["Apply", "Cancel"]) == Some(0) {
            workspace.attempt(|it| {
                it.set_import_settings(&self.path, &json::from_value(self.values.clone())?)
            });
        }
    }
}
