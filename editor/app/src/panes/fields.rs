//! Controls for the fields of a JSON object. A field at its default is left out of the file.

use egui::{RichText, Ui};
use glam::{EulerRot, Quat, Vec4};
use riposte_assets::has_extension;
use riposte_documents::documents::json_path;
use riposte_kinds::file_name;
use riposte_world::{Field, FieldKind, json};
use serde_json::Value;

use crate::{dragging::DraggedFile, theme, widgets};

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
        set(object, key, (Some(number) != default).then(|| json::to_value(&number)));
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

pub(super) fn angles_of(value: &Value) -> [f32; 3] {
    let (y, x, z) = Quat::from_vec4(
        Vec4::from(json::from_value::<Quat>(value.clone()).unwrap_or_default())
            .normalize_or(Vec4::W),
    )
    .to_euler(EulerRot::YXZ);
    [x, y, z].map(|angle| (angle.to_degrees() * 100.0).round() / 100.0 + 0.0)
}

pub(super) fn rotation_of([x, y, z]: [f32; 3]) -> Value {
    json::to_value(&Quat::from_euler(EulerRot::YXZ, y.to_radians(), x.to_radians(), z.to_radians()))
}

/// Some numbers side by side. Returns all of them if one has changed.
fn numbers(ui: &mut Ui, title: &str, mut numbers: Vec<f32>, step: f64) -> Option<Vec<f32>> {
    let width = ui.available_width() / numbers.len() as f32 - ui.spacing().item_spacing.x;
    let mut has_changed = false;
    for (number, axis) in numbers.iter_mut().zip(["X", "Y", "Z"]) {
        let control =
            ui.add_sized([width.max(20.0), 20.0], widgets::number(number, step).range(-1e7..=1e7));
        has_changed |= widgets::label_of(control, &format!("{title} {axis}")).changed();
    }
    has_changed.then_some(numbers)
}

/// One of the project's files with some extensions, from a list or dropped on it.
pub(super) fn file(
    ui: &mut Ui,
    title: &str,
    path: &str,
    extensions: &[impl AsRef<str>],
    files: &[String],
) -> Option<String> {
    let fits = |path: &&String| extensions.iter().any(|it| has_extension(path, it.as_ref()));
    let shown = if path.is_empty() { widgets::NOTHING } else { file_name(path) };
    let is_missing = !path.is_empty() && !files.iter().any(|it| it == path);
    let shown = RichText::new(shown).color(if is_missing { theme::ERROR } else { theme::TEXT });
    let (list, chosen) = widgets::drop_down(ui, title, shown, ui.available_width() - 8.0, |ui| {
        let options = files.iter().filter(fits).map(|it| (it.clone(), it.clone()));
        widgets::choices(
            ui,
            path,
            [(widgets::NOTHING.into(), String::new())].into_iter().chain(options).collect(),
        )
    });
    chosen.or(widgets::dropped::<DraggedFile>(&list).map(|it| it.0.clone()).filter(|it| fits(&it)))
}

/// The control that suits a field, in the rest of a row. Returns its new value, if it has one.
pub(super) fn control(
    ui: &mut Ui,
    field: &Field,
    value: &Value,
    files: &[String],
) -> Option<Value> {
    let (title, width, text) =
        (&widgets::readable(&field.name), ui.available_width(), value.as_str().unwrap_or_default());
    let list = |length: usize| {
        Vec::from_iter(
            (0..length).map(|it| value[it].as_f64().or(value.as_f64()).unwrap_or_default() as f32),
        )
    };
    match &field.kind {
        FieldKind::Flag => {
            let mut is_on = *value == true;
            widgets::label_of(ui.checkbox(&mut is_on, ()), title).changed().then(|| is_on.into())
        }
        FieldKind::Number(range) => {
            let (mut number, unit) =
                (list(1)[0], field.unit().map(|it| format!(" {it}")).unwrap_or_default());
            let control = ui.add_sized(
                [width, 20.0],
                widgets::number(&mut number, 0.01).range(range.clone()).suffix(&unit),
            );
            widgets::label_of(control, title).changed().then(|| json::to_value(&number))
        }
        FieldKind::Pair => numbers(ui, title, list(2), 0.01).map(|it| json::to_value(&it)),
        FieldKind::Vector => numbers(ui, title, list(3), 0.02).map(|it| json::to_value(&it)),
        FieldKind::Rotation => numbers(ui, title, angles_of(value).into(), 0.5)
            .map(|it| rotation_of([it[0], it[1], it[2]])),
        FieldKind::Color => widgets::color(ui, value, title, width),
        FieldKind::Choice(names) => {
            widgets::pick(ui, title, text, width - 8.0, || names.clone()).map(Value::from)
        }
        FieldKind::File(extensions) => file(ui, title, text, extensions, files).map(Value::from),
        _ if value.is_string() => {
            widgets::committed_line(ui, text, title, f32::INFINITY).map(Value::from)
        }
        _ => widgets::committed_line(ui, &value.to_string(), title, f32::INFINITY)
            .and_then(|typed| json::parse(&typed).ok()),
    }
}
