//! Shows the selection's components, as the registry describes them.

mod choices;
mod form;
mod live;
mod nested;
mod prefab;
mod size;
mod subject;
mod values;

use egui::{Align, Layout, RichText, Ui, collapsing_header::CollapsingState};
use egui_phosphor::regular as icons;
use riposte_assets::ModelFile;
use riposte_documents::{
    Gesture,
    documents::{UndoTarget, json_path},
};
use riposte_world::{Component, ComponentType, FieldKind, SceneEntity, Transform};
use serde_json::Value;

use crate::{
    widgets::{self, readable},
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};
use form::Form;
use subject::Subject;

pub(super) const PANE: PaneKind =
    PaneKind::of::<Inspector>(Pane::INSPECTOR, icons::SLIDERS_HORIZONTAL, Region::Right)
        .editing(UndoTarget::Scene, &[]);

#[derive(Default)]
pub(crate) struct Inspector {
    subject: Option<Subject>,
    /// The component that has just been added, to scroll to.
    added: Option<String>,
}

impl PaneUi for Inspector {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        live::show_tunings(ui, workspace);
        self.subject = self
            .subject
            .take()
            .filter(|it| it.is_current(workspace))
            .or_else(|| Subject::new(workspace));
        let Some(subject) = &self.subject else {
            return widgets::hint(ui, "Click an entity in the viewport or the hierarchy.");
        };
        // Widgets are told apart by entity, so that half-typed text never lands on the next selection.
        ui.push_id(&subject.record.id, |ui| {
            if workspace.is_editing() {
                identity(ui, workspace, subject);
                prefab::show(ui, workspace, &subject.record.id);
            } else {
                live::show(ui, workspace, &subject.record);
            }
            for (name, stored) in &subject.record.components {
                let top = ui.cursor().top();
                section(ui, &mut Form { workspace, subject }, name, stored);
                if self.added.take_if(|it| it == name).is_some() {
                    let mut area = ui.min_rect().with_min_y(top);
                    area.set_height(area.height().min(ui.clip_rect().height()));
                    ui.scroll_to_rect(area, None);
                }
            }
            if workspace.is_editing() {
                ui.add_space(8.0);
                self.added = add_component(ui, workspace, &subject.record);

                prefab::show_overrides(ui, workspace, &subject.record.id);
            }
            if !workspace.tunings.is_empty() {
                ui.add_space(live::TUNINGS_HEIGHT);
            }
        });
    }
}

fn identity(ui: &mut Ui, workspace: &mut Workspace, Subject { record, count, .. }: &Subject) {
    if *count > 1 {
        ui.strong(format!("{count} entities"));
        return drop(ui.weak("Changes go to all of them. A dash stands for values that differ."));
    }
    ui.add_enabled_ui(!workspace.is_member(&record.id), |ui| {
        let mut name = record.name.clone();
        let field = widgets::line(ui, &mut name, "Name", f32::INFINITY);
        if field.changed() {
            workspace.edit("Rename", Some(Gesture::of(field.id)), |draft, _| {
                draft.record(&record.id).into_iter().for_each(|it| it.name.clone_from(&name))
            });
        }
        if let (field, Some(tags)) =
            widgets::words(ui, &record.tags, "Tags, with commas between them")
        {
            workspace.edit("Tags", Some(Gesture::of(field.id)), |draft, _| {
                draft.record(&record.id).into_iter().for_each(|it| it.tags.clone_from(&tags))
            });
        }
    });
}

fn add_component(ui: &mut Ui, workspace: &mut Workspace, record: &SceneEntity) -> Option<String> {
    let button = ui.add_sized(
        [ui.available_width(), 26.0],
        egui::Button::new(format!("{} Add component", icons::PLUS)),
    );
    let list = egui::Popup::menu(&widgets::named(button, "Add component"))
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let missing =
        workspace.registry.types().iter().filter(|it| !record.components.contains_key(it.name()));
    let chosen = list.show(|ui| {
        widgets::choices(
            ui,
            "",
            missing
                .map(|it| (readable(it.name()), it.name()))
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .collect(),
        )
    });
    let name = chosen?.inner?;
    workspace.set_component(&format!("Add {}", readable(name)), name, true);
    Some(name.to_owned())
}

fn section(ui: &mut Ui, form: &mut Form, name: &str, stored: &Value) {
    let (title, registry) = (readable(name), form.workspace.registry.clone());
    let known = registry.get(name).ok();
    ui.separator();
    let header =
        CollapsingState::load_with_default_open(ui.ctx(), egui::Id::new(("component", name)), true)
            .show_header(ui, |ui| {
                ui.label(RichText::new(&title).strong())
                    .on_hover_text(known.map_or("", ComponentType::doc));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if form.workspace.is_editing()
                        && name != Transform::NAME
                        && widgets::tool(ui, icons::X, &format!("Remove {title}"), false).clicked()
                    {
                        form.workspace.set_component(&format!("Remove {title}"), name, false);
                    }
                });
            });
    header.body_unindented(|ui| {
        let Some(component) = known else {
            ui.weak("Riposte does not know this component. It is kept as it is.");
            return drop(ui.monospace(stored.to_string()));
        };
        let mut values = component.defaults().clone();
        values.extend(stored.as_object().cloned().unwrap_or_default());
        for field in component.fields().iter().filter(|field| field.matters(&values)) {
            let path = json_path::join(&[name], &[&field.name]);
            match field.kind {
                FieldKind::Properties => {
                    nested::properties(ui, form, &path, values["path"].as_str().unwrap_or_default())
                }
                FieldKind::Clips => nested::clips(ui, form, &path, &values),
                FieldKind::Materials => nested::materials(ui, form, &path),
                _ => form.row(ui, field, &path, &component.defaults()[&field.name]),
            }
            if path == [ModelFile::NAME, "path"] {
                size::show(ui, form, values["path"].as_str().unwrap_or_default());
            }
        }
        for (unknown, _) in
            json_path::entries(stored).filter(|(key, _)| component.field(key).is_err())
        {
            form.leftover(ui, &json_path::join(&[name], &[unknown]), "Unknown, and kept");
        }
    });
}
