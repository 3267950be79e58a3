//! A row of a form over a JSON file that leaves out what has its default.

use egui::{Ui, vec2};
use riposte_documents::documents::json_path;
use riposte_world::Field;
use serde_json::Value;

use super::fields;
use crate::widgets;

/// A field at a path in the file, which has `usual` while the file leaves it out.
pub(super) fn row(
    ui: &mut Ui,
    content: &mut Value,
    path: &[&str],
    (field, usual): (&Field, &Value),
    files: &[String],
) {
    let (title, own) = (widgets::readable(&field.name), json_path::get(content, path).cloned());
    ui.push_id(path, |ui| {
        ui.horizontal(|ui| {
            let label = egui::Label::new(egui::RichText::new(&title).weak()).truncate();
            ui.allocate_ui_with_layout(
                vec2(104.0, 20.0),
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| {
                    ui.set_min_width(104.0);
                    ui.add(label).on_hover_text(&field.doc)
                },
            );
            let width = (ui.available_width() - 32.0).max(30.0);
            let control = ui.allocate_ui(vec2(width, 20.0), |ui| {
                fields::control(ui, field, own.as_ref().unwrap_or(usual), files)
            });
            if let Some(new) = control.inner {
                json_path::set(content, path, Some(new).filter(|it| *it != ""));
            }
            if own.is_some() && widgets::reset(ui, &title) {
                json_path::set(content, path, None);
            }
        })
    });
}
