use egui::{Align, Label, Layout, Response, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use riposte_documents::{Gesture, documents::json_path, scene::prefabs::Override};
use riposte_game::{Scope, VariablePath};
use riposte_world::Field;
use serde_json::Value;

use super::{subject::Subject, values::Control};
use crate::{
    theme,
    widgets::{self, readable},
    workspace::Workspace,
};

const RESET_WIDTH: f32 = 24.0;

/// Lays out fields, and turns what is done to them into edits of the whole selection.
pub(super) struct Form<'a> {
    pub(super) workspace: &'a mut Workspace,
    pub(super) subject: &'a Subject,
}

fn label(ui: &mut Ui, text: RichText) -> Response {
    let size = vec2((ui.available_width() * 0.31).clamp(64.0, 140.0), ui.spacing().interact_size.y);
    let cell = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(Label::new(text).truncate())
    });
    cell.inner
}

/// However its numbers are written.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        _ => a == b || a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| a as f32 == b as f32),
    }
}

impl Form<'_> {
    fn reset(&mut self, path: &[String]) {
        let fields: Vec<_> =
            self.workspace.selection.ids().map(|id| (id.clone(), path.to_vec())).collect();
        self.workspace.revert(&format!("Reset {}", readable(&path[path.len() - 1])), &fields);
    }

    /// The change to a prefab that a field is, if it is one.
    fn override_at(&self, path: &[String]) -> Option<Override> {
        let (id, workspace) = (&self.subject.record.id, &*self.workspace);
        let value = json_path::get_in(workspace.scene()?.layer(id)?, path)
            .filter(|_| workspace.is_editing())?;
        let change = Override { entity: id.clone(), path: path.to_vec(), value: value.clone() };
        Some(change)
            .filter(|it| workspace.placer_of(id).is_some_and(|placer| !it.is_placement_of(placer)))
    }

    pub(super) fn row(&mut self, ui: &mut Ui, field: &Field, path: &[String], default: &Value) {
        let (title, change) = (readable(&field.name), self.override_at(path));
        let value = self.subject.value(path).unwrap_or(default);
        let is_own = self
            .workspace
            .scene()
            .and_then(|it| json_path::get_in(it.layer(&self.subject.record.id)?, path))
            .is_some();
        let is_usual = is_same(value, default);
        let can_reset = self.workspace.is_editing()
            && (change.is_some() || (is_own && !is_usual) || self.subject.is_mixed(path));
        ui.push_id(path, |ui| {
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                let name = label(
                    ui,
                    RichText::new(&title).color(if change.is_some() {
                        theme::PREFAB
                    } else {
                        theme::FAINT
                    }),
                );
                let name = if field.doc.is_empty() { name } else { name.on_hover_text(&field.doc) };
                let variable = VariablePath {
                    scope: Scope::Entity(self.subject.record.id.clone()),
                    names: path.into(),
                };
                self.workspace.offer_writer(&name, &variable);
                if let Some(change) = change {
                    name.interact(egui::Sense::CLICK).context_menu(|ui| {
                        if ui.button("Apply to the prefab").clicked() {
                            self.workspace.attempt(|it| it.apply_overrides(&[change]));
                        }
                    });
                }
                let width = (ui.available_width() - RESET_WIDTH - 6.0).max(30.0);
                let edit = ui.allocate_ui(vec2(width, ui.spacing().interact_size.y), |ui| {
                    ui.set_width(width);

                    let mut control = Control {
                        workspace: self.workspace,
                        subject: self.subject,
                        field,
                        path,
                        title: &title,
                        width,
                    };
                    control.show(ui, value)
                });
                if let Some(change) = edit.inner.as_ref().filter(|_| !self.workspace.is_editing()) {
                    self.workspace.tune(&self.subject.record.id, path, change(value));
                } else if let Some(change) = edit.inner {
                    // A colour is dragged in a popup, which is not the control that has the value.
                    let gesture = widgets::gesture(ui.ctx()).map(|_| Gesture::of(ui.id()));
                    self.workspace
                        .set_field(&title, gesture, path, |old| change(old.unwrap_or(default)));
                }
                if can_reset && widgets::reset(ui, &title) {
                    self.reset(path);
                }
            })
        });
    }

    /// A value that nothing reads. It stays until the user removes it.
    pub(super) fn leftover(&mut self, ui: &mut Ui, path: &[String], why: &str) {
        ui.horizontal(|ui| {
            let name = &path[path.len() - 1];
            label(ui, RichText::new(name).color(theme::ACCENT));
            ui.weak(why)
                .on_hover_text(self.subject.value(path).map(Value::to_string).unwrap_or_default());
            if widgets::tool(ui, icons::TRASH, &format!("Remove {name}"), false).clicked() {
                self.reset(path);
            }
        });
    }
}
