//! Shows the selected entity's components, as the registry describes them.

use egui::{Align, Grid, Layout, RichText, TextEdit, Ui, collapsing_header::CollapsingState};
use riposte_world::{Component, ComponentType, EntityId, SceneEntity, Transform};
use serde_json::{Map, Value};

use super::fields::FieldEditor;
use crate::editor::workspace::Workspace;

/// `rigid_body` as `Rigid body`.
fn readable(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(mut record) = workspace.selection().cloned() else {
        ui.weak("Click an entity in the viewport or the hierarchy.");
        return;
    };
    if !workspace.is_editing() {
        ui.weak("Live values. Stop to edit.");
        ui.visuals_mut().disabled_alpha = 0.85;
        ui.disable();
        read_live(workspace, &mut record);
    }
    let (id, registry) = (record.id.clone(), workspace.registry.clone());
    // Widgets are told apart by entity, so that half-typed text never lands on the next selection.
    ui.push_id(&id, |ui| {
        ui.horizontal(|ui| {
            let label = ui.label("Name");
            let name = ui
                .add(TextEdit::singleline(&mut record.name).desired_width(f32::INFINITY))
                .labelled_by(label.id);
            if name.changed() {
                workspace.modify(&id, "Rename", Some(name.id), |entity| {
                    entity.name.clone_from(&record.name)
                });
            }
        });
        if !record.components.contains_key(Transform::NAME) {
            record.components.shift_insert(0, Transform::NAME.into(), Map::new().into());
        }
        for (name, stored) in &record.components {
            ui.separator();
            show_component(ui, workspace, &id, name, stored, registry.get(name).ok());
        }
        ui.separator();
        ui.vertical_centered_justified(|ui| {
            ui.menu_button("Add component", |ui| {
                for component in
                    registry.types().iter().filter(|it| !record.components.contains_key(it.name()))
                {
                    let name = readable(component.name());
                    if ui.button(&name).on_hover_text(component.doc()).clicked() {
                        workspace.set_fields(
                            &id,
                            &format!("Add {name}"),
                            None,
                            component.name(),
                            [],
                        );
                    }
                }
            })
        });
    });
}

fn read_live(workspace: &Workspace, record: &mut SceneEntity) {
    record.components = workspace.with_world(|world| {
        let read = |it: &ComponentType| {
            Some((it.name().to_owned(), it.read(world, world.entity(&record.id)?)?.into()))
        };
        workspace.registry.types().iter().filter_map(read).collect()
    });
}

fn show_component(
    ui: &mut Ui,
    workspace: &mut Workspace,
    id: &EntityId,
    name: &str,
    stored: &Value,
    known: Option<&ComponentType>,
) {
    let title = readable(name);
    let section = CollapsingState::load_with_default_open(ui.ctx(), ui.id().with(name), true)
        .show_header(ui, |ui| {
            ui.label(RichText::new(&title).strong())
                .on_hover_text(known.map_or("", ComponentType::doc));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if name != Transform::NAME && ui.small_button("Remove").clicked() {
                    workspace.modify(id, &format!("Remove {title}"), None, |entity| {
                        drop(entity.components.shift_remove(name))
                    });
                }
            });
        });
    section.body_unindented(|ui| match known {
        Some(component) => show_fields(ui, workspace, id, component, stored),
        None => drop(ui.weak("Riposte does not know this component. It is kept as it is.")),
    });
}

fn show_fields(
    ui: &mut Ui,
    workspace: &mut Workspace,
    id: &EntityId,
    component: &ComponentType,
    stored: &Value,
) {
    let mut values = component.defaults().clone();
    values.extend(stored.as_object().cloned().unwrap_or_default());
    let label_width = (ui.available_width() * 0.3).clamp(60.0, 130.0);
    let width = ui.available_width() - label_width - 16.0;
    Grid::new(component.name()).num_columns(2).min_col_width(label_width).show(ui, |ui| {
        for field in component.fields().iter().filter(|field| field.matters(&values)) {
            let (label, gesture) =
                (readable(&field.name), ui.id().with((component.name(), &field.name)));
            let shown = ui.label(&label).on_hover_text(&field.doc);
            let editor = FieldEditor {
                workspace,
                entity: id,
                component: component.name(),
                id: gesture,
                label: shown.id,
                width,
            };
            if let Some(value) = editor.show(ui, &field.kind, &values[&field.name]) {
                workspace.set_fields(
                    id,
                    &label,
                    Some(gesture),
                    component.name(),
                    [(field.name.as_str(), value)],
                );
            }
            ui.end_row();
        }
    });
}
