//! Controls for the fields of a JSON object. A field at its default is left out of the file.

use egui::Ui;
use riposte_documents::documents::json_path;
use serde_json::Value;

use crate::widgets;

pub(super) fn set(object: &mut Value, key: &str, value: Option<Value>) {
    json_path::set(object, &[key], value);
}

pub(super) fn row<R>(
    ui: &mut Ui,
    label: &str,
    hint: &str,
    control: impl FnOnce(&mut Ui) -> R,
) -> R {
    let row = ui.horizontal(|ui| {
        let start = ui.cursor().left();
        let label = ui.weak(label);
        (!hint.is_empty()).then(|| label.on_hover_text(hint));
        ui.add_space((start + 74.0 - ui.cursor().left()).max(0.0));
        control(ui)
    });
    row.inner
}

/// With no default, the field is always written.
pub(super) fn number(
    ui: &mut Ui,
    object: &mut Value,
    key: &str,
    default: Option<f32>,
    range: std::ops::RangeInclusive<f32>,
    unit: &str,
) {
    let mut number = object[key].as_f64().map(|it| it as f32).or(default).unwrap_or(0.0);
    let before = number;
    let control = ui.add(widgets::number(&mut number, 0.01).range(range).suffix(unit));
    widgets::label_of(control, &widgets::readable(key));
    if number != before {
        set(object, key, (Some(number) != default).then(|| riposte_world::json::to_value(&number)));
    }
}

pub(super) fn flag(ui: &mut Ui, object: &mut Value, key: &str, default: bool, hint: &str) {
    let mut is_on = object[key].as_bool().unwrap_or(default);
    if ui.checkbox(&mut is_on, widgets::readable(key)).on_hover_text(hint).changed() {
        set(object, key, (is_on != default).then(|| is_on.into()));
    }
}

/// One of some names, or any text if there are none to offer. The empty name takes the field out.
pub(super) fn name(
    ui: &mut Ui,
    object: &mut Value,
    key: &str,
    label: &str,
    names: &[String],
    width: f32,
) {
    let current = object[key].as_str().unwrap_or_default();
    let chosen = match names {
        [] => widgets::committed_line(ui, current, label, width),
        _ => widgets::pick(ui, label, current, width, || names.to_vec()),
    };
    chosen.into_iter().for_each(|name| set(object, key, (!name.is_empty()).then(|| name.into())));
}

pub(super) fn or_nothing(names: &[String]) -> Vec<String> {
    [String::new()].into_iter().chain(names.iter().cloned()).collect()
}
