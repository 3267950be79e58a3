//! A control for each kind of field.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Checkbox, Response, Ui};
use glam::{EulerRot, Quat, Vec4};
use riposte_world::{Field, FieldKind, json};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::subject::Subject;
use crate::editor::{documents::json_path, theme, widgets, workspace::Workspace};

/// Stands for values that differ.
pub(super) const MIXED: &str = "—";
const LARGEST: f64 = 1e7;

/// Makes an entity's new value from its old one, so that one axis can be set on many entities.
pub(super) type Change = Box<dyn Fn(&Value) -> Value>;

pub(super) fn read<T: DeserializeOwned + Default>(value: &Value) -> T {
    T::deserialize(value).unwrap_or_default()
}

fn angles_of(value: &Value) -> [f32; 3] {
    let (y, x, z) = Quat::from_vec4(Vec4::from(read::<Quat>(value)).normalize_or(Vec4::W))
        .to_euler(EulerRot::YXZ);
    [x, y, z].map(|angle| (angle.to_degrees() * 100.0).round() / 100.0 + 0.0)
}

fn rotation_of([x, y, z]: [f32; 3]) -> Value {
    json::to_value(&Quat::from_euler(EulerRot::YXZ, y.to_radians(), x.to_radians(), z.to_radians()))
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

    /// The same for a number, whose control reports each key that is typed as a change.
    fn has_new_number(
        &self,
        response: Response,
        part: &str,
        differs: bool,
        is_mixed: bool,
    ) -> bool {
        let is_confirmed = is_mixed && widgets::is_entered(&response);
        self.changed(response, part);
        differs || is_confirmed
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
                let number =
                    if is_mixed { number.custom_formatter(|_, _| MIXED.into()) } else { number };
                let response = ui.add_sized([self.width, 20.0], number);
                self.has_new_number(response, "", current != read::<f32>(value), is_mixed)
                    .then(|| json::to_value(&current))
            }
            FieldKind::Text if self.path == ["weapon", "kind"] => self.choice(ui, value),
            FieldKind::Text => {
                let mut text = if is_mixed { String::new() } else { read(value) };
                self.changed(
                    widgets::line(ui, &mut text, if is_mixed { MIXED } else { "" }, f32::INFINITY),
                    "",
                )
                .then(|| text.into())
            }
            FieldKind::Texts => {
                let (field, list) = widgets::words(
                    ui,
                    &if is_mixed { Vec::new() } else { read(value) },
                    if is_mixed { MIXED } else { "one, another" },
                );
                list.filter(|_| self.changed(field, "")).map(Value::from)
            }
            FieldKind::Color => {
                ui.spacing_mut().interact_size.x =
                    if is_mixed { self.width - 24.0 } else { self.width };
                let color = widgets::color(ui, value, self.title);
                is_mixed.then(|| ui.label(MIXED));
                color
            }
            FieldKind::Morphs => self.morphs(ui, read(value)).map(|morphs| json::to_value(&morphs)),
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
            let response = ui.add_sized(
                size,
                if is_mixed[axis] { number.custom_formatter(|_, _| MIXED.into()) } else { number },
            );
            ui.painter().hline(
                response.rect.x_range().shrink(4.0),
                response.rect.bottom() - 0.5,
                (1.0, theme::AXES[axis]),
            );
            change = self
                .has_new_number(
                    response,
                    ["X", "Y", "Z"][axis],
                    value != numbers[axis],
                    is_mixed[axis],
                )
                .then_some((axis, value))
                .or(change);
        }
        change
    }

    /// The only place with Euler angles. Those last typed are remembered, since many give one rotation.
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

    /// A number for each morph target. One that is not ticked is left to the clips.
    fn morphs(&self, ui: &mut Ui, before: BTreeMap<String, f32>) -> Option<BTreeMap<String, f32>> {
        let (model, mut after) = (self.model(), BTreeMap::new());
        let names: BTreeSet<&String> =
            model.iter().flat_map(|model| &model.morph_names).chain(before.keys()).collect();
        ui.vertical(|ui| {
            if names.is_empty() {
                ui.weak(widgets::NOTHING);
            }
            for name in names {
                let (mut is_set, mut weight) =
                    (before.contains_key(name), before.get(name).copied().unwrap_or(0.0));
                ui.horizontal(|ui| {
                    ui.checkbox(&mut is_set, name);
                    is_set |= ui
                        .add(widgets::number(&mut weight, 0.01).range(-LARGEST..=LARGEST))
                        .changed();
                });
                after.extend(is_set.then(|| (name.clone(), weight)));
            }
        });
        (after != before).then_some(after)
    }
}
