//! Shows the selected entity's components, as the registry describes them.

use egui::{Align, Grid, Layout, RichText, TextEdit, Ui, collapsing_header::CollapsingState};
use riposte_world::{Component, ComponentType, EntityId, Field, FieldKind, SceneEntity, Transform};
use serde_json::{Map, Value, json};

use super::fields::{FieldEditor, words};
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
        ui.horizontal(|ui| {
            let (label, gesture) = (ui.label("Tags").id, ui.id().with("tags"));
            if let Some(tags) = words(ui, gesture, label, &record.tags) {
                workspace.modify(&id, "Tags", Some(gesture), |entity| entity.tags = tags);
            }
        });
        record.prefab.iter().for_each(|path| drop(ui.weak(format!("Places {path}"))));
        inherit(workspace, &mut record);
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

/// Shows a placed prefab's root as it comes out.
fn inherit(workspace: &Workspace, record: &mut SceneEntity) {
    if record.prefab.is_some() && workspace.is_editing() {
        let (expanded, _) =
            workspace.preview.stage.expand(&riposte_world::Scene::of(vec![record.clone()]));
        record.components =
            expanded.entities.into_iter().next().map(|it| it.components).unwrap_or_default();
    }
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
                        match entity.prefab {
                            Some(_) => drop(entity.components.insert(name.into(), Value::Null)),
                            None => drop(entity.components.shift_remove(name)),
                        }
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
    let row = |ui: &mut Ui, workspace: &Workspace, field: &Field, value: &Value| {
        let gesture = ui.id().with((component.name(), &field.name, &field.doc));
        let label = ui.label(readable(&field.name)).on_hover_text(&field.doc).id;
        let editor = FieldEditor {
            workspace,
            entity: id,
            component: component.name(),
            id: gesture,
            label,
            width,
        };
        let edited = editor.show(ui, &field.kind, value);
        ui.end_row();
        edited.map(|value| (readable(&field.name), gesture, value))
    };
    Grid::new(component.name()).num_columns(2).min_col_width(label_width).show(ui, |ui| {
        for field in component.fields().iter().filter(|field| field.matters(&values)) {
            let value = &values[&field.name];
            let edit = match field.kind {
                FieldKind::Properties => show_properties(
                    ui,
                    workspace,
                    values["path"].as_str().unwrap_or_default(),
                    value,
                    &row,
                ),
                _ => row(ui, workspace, field, value),
            };
            if let Some((label, gesture, value)) = edit {
                workspace.set_fields(
                    id,
                    &label,
                    Some(gesture),
                    component.name(),
                    [(field.name.as_str(), value)],
                );
            }
        }
    });
}

/// What the history calls it, the gesture that it is part of, and the new value.
type FieldEdit = (String, egui::Id, Value);

/// A row for each property that a script declares. The edit holds all the properties.
fn show_properties(
    ui: &mut Ui,
    workspace: &mut Workspace,
    script: &str,
    stored: &Value,
    row: &dyn Fn(&mut Ui, &Workspace, &Field, &Value) -> Option<FieldEdit>,
) -> Option<FieldEdit> {
    let declared = Some(script).filter(|path| !path.is_empty())?;
    let declared = workspace.declared.of(&workspace.assets, &workspace.registry, declared);
    let declared = declared
        .map_err(|error| {
            ui.label("Properties");
            ui.add(
                egui::Label::new(
                    RichText::new(error.to_string()).color(ui.visuals().error_fg_color),
                )
                .wrap(),
            );
            ui.end_row();
        })
        .ok()?;
    let (mut all, mut edit) = (stored.as_object().cloned().unwrap_or_default(), None);
    for property in declared.iter() {
        let (name, is_entity) = (&property.field.name, property.field.kind == FieldKind::Entity);
        let value = all
            .get(name)
            .map_or(&property.default, |it| if is_entity { &it["entity"] } else { it });
        if let Some((label, gesture, value)) = row(ui, workspace, &property.field, value) {
            all.insert(name.clone(), if is_entity { json!({ "entity": value }) } else { value });
            edit = Some((label, gesture));
        }
    }
    for stale in all.clone().keys().filter(|name| declared.iter().all(|it| it.field.name != **name))
    {
        ui.label(readable(stale));
        if ui.button("No longer declared: remove").clicked() {
            all.shift_remove(stale);
            edit = Some((format!("Remove {stale}"), ui.id().with(stale)));
        }
        ui.end_row();
    }
    edit.map(|(label, gesture)| (label, gesture, all.into()))
}
