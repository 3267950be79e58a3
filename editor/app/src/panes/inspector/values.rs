//! A control for each kind of field.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Checkbox, Response, Ui};
use riposte_documents::documents::json_path;
use riposte_world::{Field, FieldKind, json};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::subject::Subject;
use crate::{
    panes::fields::{angles_of, rotation_of},
    theme,
    widgets::{self, MIXED},
    workspace::Workspace,
};

const LARGEST: f64 = 1e7;

/// Makes an entity's new value from its old one, so that one axis can be set on many entities.
pub(super) type Change = Box<dyn Fn(&Value) -> Value>;

pub(super) fn read<T: DeserializeOwned + Default>(value: &Value) -> T {
    T::deserialize(value).unwrap_or_default()
}

fn with(mut numbers: [f32; 3], (axis, number): (usize, f32)) -> [f32; 3] {
    numbers[axis] = number;
    numbers
}

pub(super) struct Control<'a> {
    pub(super) workspace: &'a mut Workspace,
    pub(super) subject: &'a Subject,
    pub(super) field: &'a Field,
    pub(super) path: &'a [String],
    pub(super) title: &'a str,
    pub(super) width: f32,
}

impl Control<'_> {
    pub(super) fn is_mixed(&self) -> bool {
        self.subject.is_mixed(self.path)
    }

    /// Gives a control its name, and returns whether it has changed.
    fn changed(&self, response: Response, part: &str) -> bool {
        widgets::label_of(response, format!("{} {part}", self.title).trim_end()).changed()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, value: &Value) -> Option<Change> {
        let unit = self
            .field
            .unit()
            .map(|unit| if unit == "°" { unit.into() } else { format!(" {unit}") })
            .unwrap_or_default();
        match self.field.kind {
            FieldKind::Vector => {
                let is_mixed = [0, 1, 2].map(|axis| {
                    self.subject.is_mixed(&json_path::join(self.path, &[&axis.to_string()]))
                });
                let change = self.three_numbers(ui, read(value), is_mixed, 0.02, &unit)?;
                Some(Box::new(move |old| json::to_value(&with(read(old), change))))
            }
            FieldKind::Rotation => self.rotation(ui, value),
            FieldKind::Morphs => self.morphs(ui, &read(value)),
            FieldKind::Shares => self.shares(ui, &read(value)),
            FieldKind::Nodes => self.nodes(ui, &read::<Vec<String>>(value)),
            _ => self
                .whole(ui, value, &unit)
                .map(|new| Box::new(move |_: &Value| new.clone()) as Change),
        }
    }

    fn whole(&mut self, ui: &mut Ui, value: &Value, unit: &str) -> Option<Value> {
        let is_mixed = self.is_mixed();
        match &self.field.kind {
            FieldKind::Flag => {
                let mut flag = read(value);
                self.changed(ui.add(Checkbox::without_text(&mut flag).indeterminate(is_mixed)), "")
                    .then(|| flag.into())
            }
            FieldKind::Number(range) => {
                let mut current: f32 = read(value);
                let step = if range.end() - range.start() <= 1.0 {
                    0.005
                } else {
                    f64::from(current.abs()).max(2.0) * 0.01
                };
                let number = widgets::number(&mut current, step).range(range.clone()).suffix(unit);
                let response = ui.add_sized([self.width, 20.0], number.mixed(is_mixed));
                self.changed(response, "").then(|| json::to_value(&current))
            }
            FieldKind::Text if self.path == ["weapon", "kind"] => self.choice(ui, value),
            FieldKind::Text => {
                let mut text = if is_mixed { String::new() } else { read(value) };
                let hint = if is_mixed { MIXED } else { "" };
                let has_changed =
                    self.changed(widgets::line(ui, &mut text, hint, f32::INFINITY), "");
                // A mixed field starts empty, where even Backspace is reported as a change.
                let is_blank = is_mixed && text.trim().is_empty();
                (has_changed && !is_blank).then(|| text.into())
            }
            FieldKind::Texts => {
                let (field, list) = widgets::words(
                    ui,
                    &if is_mixed { Vec::new() } else { read(value) },
                    if is_mixed { MIXED } else { "one, another" },
                );
                self.changed(field, "");
                list.filter(|list| !(is_mixed && list.is_empty())).map(Value::from)
            }
            FieldKind::Color => {
                let color = widgets::color(
                    ui,
                    value,
                    self.title,
                    if is_mixed { self.width - 24.0 } else { self.width },
                );
                is_mixed.then(|| ui.label(MIXED));
                color
            }
            FieldKind::Pair => crate::panes::fields::control(ui, self.field, value, &[]),
            _ => self.choice(ui, value),
        }
    }

    /// Returns the axis that changed, and its number.
    fn three_numbers(
        &self,
        ui: &mut Ui,
        numbers: [f32; 3],
        is_mixed: [bool; 3],
        step: f64,
        unit: &str,
    ) -> Option<(usize, f32)> {
        let (size, mut change) =
            ([(self.width - 2.0 * ui.spacing().item_spacing.x) / 3.0, 20.0], None);
        ui.spacing_mut().button_padding.x = 2.0;
        for (axis, mut value) in numbers.into_iter().enumerate() {
            // A long number goes without its unit, so that the row keeps its width.
            let fits = format!("{}{unit}", (value * 1e3).round() / 1e3).chars().count() as f32
                * 6.8
                < size[0];
            let number = widgets::number(&mut value, step)
                .range(-LARGEST..=LARGEST)
                .suffix(if fits { unit } else { "" });
            let response = ui.add_sized(size, number.mixed(is_mixed[axis]));
            ui.painter().hline(
                response.rect.x_range().shrink(4.0),
                response.rect.bottom() - 0.5,
                (1.0, theme::AXES[axis]),
            );
            if self.changed(response, ["X", "Y", "Z"][axis]) {
                change = Some((axis, value));
            }
        }
        change
    }

    /// The Euler angles last typed are remembered, since many give one rotation.
    fn rotation(&self, ui: &mut Ui, value: &Value) -> Option<Change> {
        let id = ui.id().with("angles");
        let typed = ui.data(|data| data.get_temp(id));
        let angles = move |value: &Value| {
            typed.filter(|&it| rotation_of(it) == *value).unwrap_or_else(|| angles_of(value))
        };
        let change = self.three_numbers(ui, angles(value), [self.is_mixed(); 3], 0.5, "°")?;
        ui.data_mut(|data| data.insert_temp(id, with(angles(value), change)));
        Some(Box::new(move |old| rotation_of(with(angles(old), change))))
    }

    /// A number for each name that has one, and a field for another name.
    fn shares(&self, ui: &mut Ui, shares: &BTreeMap<String, f32>) -> Option<Change> {
        let mut change = None;
        ui.vertical(|ui| {
            for (name, mut share) in shares.clone() {
                ui.horizontal(|ui| {
                    if ui.checkbox(&mut true, &name).changed() {
                        change = Some((name.clone(), None));
                    }
                    if self.changed(
                        ui.add(widgets::number(&mut share, 0.01).range(-LARGEST..=1.0)),
                        &name,
                    ) {
                        change = Some((name, Some(share)));
                    }
                });
            }
            let added = widgets::committed_line(ui, "", "Add a type, such as fire", f32::INFINITY);
            if let Some(name) = added.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()) {
                change = Some((name, Some(0.5)));
            }
        });
        change.map(set_number)
    }

    /// A number for each morph target. One that is not ticked is left to the clips.
    fn morphs(&self, ui: &mut Ui, weights: &BTreeMap<String, f32>) -> Option<Change> {
        let (model, mut change) = (self.model(), None);
        let names: BTreeSet<&String> =
            model.iter().flat_map(|model| &model.morph_names).chain(weights.keys()).collect();
        ui.vertical(|ui| {
            if names.is_empty() {
                ui.weak(widgets::NOTHING);
            }
            for name in names {
                let is_mixed = self.subject.is_mixed(&json_path::join(self.path, &[name]));
                let (mut is_set, mut weight) =
                    (weights.contains_key(name), weights.get(name).copied().unwrap_or(0.0));
                ui.horizontal(|ui| {
                    if ui.checkbox(&mut is_set, name).changed() {
                        change = Some((name.clone(), is_set.then_some(weight)));
                    }
                    let number = widgets::number(&mut weight, 0.01).range(-LARGEST..=LARGEST);
                    if self.changed(ui.add(number.mixed(is_mixed)), name) {
                        change = Some((name.clone(), Some(weight)));
                    }
                });
            }
        });
        change.map(set_number)
    }
}

/// Sets one of some named numbers or, with none, takes it out.
fn set_number((name, number): (String, Option<f32>)) -> Change {
    Box::new(move |old| {
        let mut numbers: BTreeMap<String, f32> = read(old);
        match number {
            Some(number) => numbers.insert(name.clone(), number),
            None => numbers.remove(&name),
        };
        json::to_value(&numbers)
    })
}
