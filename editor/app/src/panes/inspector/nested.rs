//! Fields that hold fields of their own: a script's properties, an animator's clips and a model's materials.

use egui::Ui;
use riposte_animation::Graph;
use riposte_assets::Repaint;
use riposte_documents::documents::json_path;
use riposte_world::{Field, FieldKind, json};
use serde_json::{Map, Value};

use super::form::Form;
use crate::widgets;

fn leftovers(
    ui: &mut Ui,
    form: &mut Form,
    path: &[String],
    why: &str,
    is_known: impl Fn(&str) -> bool,
) {
    for (name, _) in form
        .subject
        .value(path)
        .into_iter()
        .flat_map(json_path::entries)
        .filter(|(name, _)| !is_known(name))
    {
        form.leftover(ui, &json_path::join(path, &[name]), why);
    }
}

pub(super) fn properties(ui: &mut Ui, form: &mut Form, path: &[String], script: &str) {
    if script.is_empty() || form.subject.is_mixed(&json_path::join(&path[..1], &["path"])) {
        return;
    }
    let workspace = &mut *form.workspace;
    match workspace.open.declared.of(&workspace.open.assets, &workspace.open.registry, script) {
        Err(error) if widgets::problem(ui, &error).interact(egui::Sense::CLICK).clicked() => {
            workspace.open_place_of(&error)
        }
        Err(_) => {}
        Ok(declared) => {
            for property in declared.iter() {
                form.row(
                    ui,
                    &property.field,
                    &json_path::join(path, &[&property.field.name]),
                    &property.default,
                );
            }
            leftovers(ui, form, path, "No longer declared", |name| {
                declared.iter().any(|it| it.field.name == name)
            });
        }
    }
}

/// A row for each clip that the graph plays, and for any other that is overridden.
pub(super) fn clips(ui: &mut Ui, form: &mut Form, path: &[String], animator: &Map<String, Value>) {
    let file = animator["graph"].as_str().filter(|file| !file.is_empty());
    let graph = file.and_then(|file| form.workspace.assets.data::<Graph>(file).ok()?);
    let mut names = graph.as_ref().map(|graph| graph.clips()).unwrap_or_default();
    let overridden = animator["clips"].as_object().into_iter().flatten();
    let count = overridden.clone().filter(|(_, clip)| *clip != "").count();
    names.extend(overridden.map(|(name, _)| name.as_str()));
    if names.is_empty() {
        return;
    }
    let title = if count == 0 { "Clips".into() } else { format!("Clips ({count} overridden)") };
    egui::CollapsingHeader::new(title).id_salt("clips").show_unindented(ui, |ui| {
        for name in names {
            let field =
                Field::new(name, "Another clip, for this character alone.", FieldKind::Clip);
            form.row(ui, &field, &json_path::join(path, &[name]), &"".into());
        }
    });
}

pub(super) fn materials(ui: &mut Ui, form: &mut Form, path: &[String]) {
    let Some(model) = form.workspace.model_of(&form.subject.record.id) else { return };
    let used: indexmap::IndexMap<_, _> = model
        .primitives
        .iter()
        .map(|it| &model.materials[it.material])
        .map(|it| (it.name.as_str(), it))
        .collect();
    for (name, material) in used.iter().filter(|(name, _)| !name.is_empty()) {
        egui::CollapsingHeader::new(format!("Material {name}")).show_unindented(ui, |ui| {
            let mut own = json::to_value(&Repaint::of(material));
            own["material"] = "".into();
            for field in Repaint::fields() {
                form.row(
                    ui,
                    &field,
                    &json_path::join(path, &[name, &field.name]),
                    &own[&field.name],
                );
            }
        });
    }
    leftovers(ui, form, path, "No such material", |name| used.contains_key(name));
}
