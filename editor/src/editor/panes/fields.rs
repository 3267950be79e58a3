//! A widget for each kind of field.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use egui::{ComboBox, DragValue, Id, PopupCloseBehavior, Ui};
use glam::{EulerRot, Quat};
use riposte_animation::{Animator, Reach, Socket};
use riposte_assets::{Loading, Model, Visual};
use riposte_world::{Component, EntityId, FieldKind, json};
use serde_json::Value;

use crate::editor::{
    operations::{file_name, has_extension},
    workspace::Workspace,
};

const NOTHING: &str = "(none)";
const LARGEST: f32 = 1e7;

pub(super) struct FieldEditor<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) entity: &'a EntityId,
    pub(super) component: &'a str,
    pub(super) id: Id,
    /// The label beside it, for screen readers.
    pub(super) label: Id,
    pub(super) width: f32,
}

fn number(value: &mut f32, step: f64) -> DragValue<'_> {
    DragValue::new(value)
        .speed(step)
        .max_decimals(3)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
}

/// A list, typed with commas. What is being typed is remembered, since it may end in one.
pub(super) fn words(ui: &mut Ui, id: Id, label: Id, list: &[String]) -> Option<Vec<String>> {
    let split = |text: &str| {
        text.split(',')
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let typed = ui.data(|data| data.get_temp::<String>(id)).filter(|text| split(text) == list);
    let mut text = typed.unwrap_or_else(|| list.join(", "));
    let field = egui::TextEdit::singleline(&mut text)
        .hint_text("one, another")
        .desired_width(f32::INFINITY);
    ui.add(field).labelled_by(label).changed().then(|| {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
        split(&text)
    })
}

impl FieldEditor<'_> {
    /// Returns the new value if the user changed it.
    pub(super) fn show(&self, ui: &mut Ui, kind: &FieldKind, value: &Value) -> Option<Value> {
        fn read<T: serde::de::DeserializeOwned + Default>(value: &Value) -> T {
            T::deserialize(value).unwrap_or_default()
        }
        let named = |name: &str| (name.to_owned(), Value::from(name));
        let nothing = [(NOTHING.to_owned(), Value::from(""))].into_iter();
        let text = value.as_str().filter(|text| !text.is_empty()).unwrap_or(NOTHING);
        match kind {
            FieldKind::Flag => {
                let mut flag = read(value);
                ui.checkbox(&mut flag, "").labelled_by(self.label).changed().then(|| flag.into())
            }
            FieldKind::Number(range) => {
                let mut current: f32 = read(value);
                let step = if range.end() - range.start() <= 1.0 {
                    0.005
                } else {
                    f64::from(current.abs()).max(2.0) * 0.01
                };
                let widget = ui
                    .add_sized([self.width, 18.0], number(&mut current, step).range(range.clone()));
                (widget.labelled_by(self.label).changed() && current.is_finite())
                    .then(|| json::to_value(&current))
            }
            FieldKind::Text => {
                let mut text: String = read(value);
                ui.text_edit_singleline(&mut text)
                    .labelled_by(self.label)
                    .changed()
                    .then(|| text.into())
            }
            FieldKind::Texts => {
                words(ui, self.id, self.label, &read::<Vec<String>>(value)).map(Value::from)
            }
            FieldKind::Vector => {
                self.three_numbers(ui, read(value), 0.02, "").map(|vector| json::to_value(&vector))
            }
            FieldKind::Rotation => {
                self.rotation(ui, read(value)).map(|rotation| json::to_value(&rotation))
            }
            FieldKind::Color => {
                let mut bytes =
                    read::<[f32; 3]>(value).map(|channel| (channel * 255.0).round() as u8);
                let changed =
                    ui.color_edit_button_srgb(&mut bytes).labelled_by(self.label).changed();
                changed.then(|| {
                    bytes.iter().map(|&byte| (f64::from(byte) / 0.255).round() / 1000.0).collect()
                })
            }
            FieldKind::Choice(names) => {
                self.pick(ui, text, || names.iter().map(|name| named(name)).collect())
            }
            FieldKind::File(extensions) => self.pick(ui, file_name(text), || {
                let fitting = self
                    .workspace
                    .files
                    .iter()
                    .filter(|path| extensions.iter().any(|it| has_extension(path, it)));
                nothing.chain(fitting.map(|path| named(path))).collect()
            }),
            FieldKind::Clip => self.pick(ui, text, || {
                let models = [self.library(), self.model()];
                nothing
                    .chain(
                        models
                            .iter()
                            .flatten()
                            .flat_map(|model| &model.clips)
                            .map(|clip| named(&clip.name)),
                    )
                    .collect()
            }),
            FieldKind::Node => self.pick(ui, text, || {
                let model = self.model();
                nothing
                    .chain(
                        model
                            .iter()
                            .flat_map(|model| &model.nodes)
                            .filter(|it| !it.name.is_empty())
                            .map(|it| named(&it.name)),
                    )
                    .collect()
            }),
            FieldKind::Nodes => self.meshes(ui, read(value)).map(Value::from),
            FieldKind::Morphs => self.morphs(ui, read(value)).map(|morphs| json::to_value(&morphs)),
            FieldKind::Entity => self.entity(ui, value),
            _ => {
                ui.weak(value.to_string());
                None
            }
        }
    }

    fn three_numbers(
        &self,
        ui: &mut Ui,
        mut numbers: [f32; 3],
        step: f64,
        unit: &str,
    ) -> Option<[f32; 3]> {
        let size = [(self.width - 2.0 * ui.spacing().item_spacing.x) / 3.0, 18.0];
        let mut changed = false;
        ui.horizontal(|ui| {
            for value in &mut numbers {
                changed |= ui
                    .add_sized(size, number(value, step).range(-LARGEST..=LARGEST).suffix(unit))
                    .labelled_by(self.label)
                    .changed();
            }
        });
        (changed && numbers.iter().all(|number| number.is_finite())).then_some(numbers)
    }

    /// The only place with Euler angles. Those last typed are remembered, since many give one rotation.
    fn rotation(&self, ui: &mut Ui, rotation: Quat) -> Option<Quat> {
        let compose = |[x, y, z]: [f32; 3]| {
            Quat::from_euler(EulerRot::YXZ, y.to_radians(), x.to_radians(), z.to_radians())
        };
        let typed = ui
            .data(|data| data.get_temp::<[f32; 3]>(self.id))
            .filter(|&angles| compose(angles) == rotation);
        let angles = typed.unwrap_or_else(|| {
            let (y, x, z) = Quat::from_vec4(glam::Vec4::from(rotation).normalize_or(glam::Vec4::W))
                .to_euler(EulerRot::YXZ);
            [x, y, z].map(|angle| (angle.to_degrees() * 100.0).round() / 100.0 + 0.0)
        });
        let angles = self.three_numbers(ui, angles, 0.5, "°")?;
        ui.data_mut(|data| data.insert_temp(self.id, angles));
        Some(compose(angles))
    }

    fn list(&self, current: &str) -> ComboBox {
        ComboBox::from_id_salt(self.id)
            .selected_text(current)
            .width(self.width)
            .height(420.0)
            .truncate()
    }

    /// `options` are labels and values, and are listed only once the list is open.
    fn pick(
        &self,
        ui: &mut Ui,
        current: &str,
        options: impl FnOnce() -> Vec<(String, Value)>,
    ) -> Option<Value> {
        let list = self.list(current).show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let clicked = options()
                .into_iter()
                .filter(|(label, _)| ui.selectable_label(label == current, label).clicked());
            clicked.map(|(_, value)| value).reduce(|first, _| first)
        });
        list.response.labelled_by(self.label);
        list.inner.flatten()
    }

    fn entity(&self, ui: &mut Ui, value: &Value) -> Option<Value> {
        let document = &self.workspace.document;
        let current = value
            .as_str()
            .map_or(NOTHING, |id| document.entity(&id.into()).map_or(id, |entity| &entity.name));
        self.pick(ui, current, || {
            let others = document.scene().entities.iter().filter(|other| other.id != *self.entity);
            [(NOTHING.to_owned(), Value::Null)]
                .into_iter()
                .chain(others.map(|it| (it.name.clone(), it.id.as_str().into())))
                .collect()
        })
    }

    fn meshes(&self, ui: &mut Ui, mut chosen: Vec<String>) -> Option<Vec<String>> {
        let (before, summary) =
            (chosen.clone(), if chosen.is_empty() { NOTHING.into() } else { chosen.join(", ") });
        let list = self
            .list(&summary)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show_ui(ui, |ui| {
                let model = self.model();
                let drawn = model
                    .iter()
                    .flat_map(|model| model.parts.iter().map(|part| &model.nodes[part.node].name));
                let names: BTreeSet<&String> =
                    drawn.chain(&before).filter(|name| !name.is_empty()).collect();
                for name in names {
                    let mut is_chosen = before.contains(name);
                    if ui.checkbox(&mut is_chosen, name).changed() {
                        chosen.retain(|other| other != name);
                        chosen.extend(is_chosen.then(|| name.clone()));
                    }
                }
            });
        list.response.labelled_by(self.label);
        (chosen != before).then_some(chosen)
    }

    /// A number for each morph target. One that is not ticked is left to the clips.
    fn morphs(&self, ui: &mut Ui, before: BTreeMap<String, f32>) -> Option<BTreeMap<String, f32>> {
        let (model, mut after) = (self.model(), BTreeMap::new());
        let names: BTreeSet<&String> =
            model.iter().flat_map(|model| &model.morph_names).chain(before.keys()).collect();
        ui.vertical(|ui| {
            if names.is_empty() {
                ui.weak(NOTHING);
            }
            for name in names {
                let (mut is_set, mut weight) =
                    (before.contains_key(name), before.get(name).copied().unwrap_or(0.0));
                ui.horizontal(|ui| {
                    ui.checkbox(&mut is_set, name);
                    is_set |= ui.add(number(&mut weight, 0.01).range(-LARGEST..=LARGEST)).changed();
                });
                after.extend(is_set.then(|| (name.clone(), weight)));
            }
        });
        (after != before).then_some(after)
    }

    /// The model whose nodes and clips this component names.
    fn model(&self) -> Option<Arc<Model>> {
        let world = &self.workspace.preview.stage.world;
        let own = world.entity(self.entity)?;
        let holder = match self.component {
            Socket::NAME => world.parent(own)?,
            Reach::NAME => world.entity(world.ecs.get::<&Reach>(own).ok()?.character.as_ref()?)?,
            _ => own,
        };
        Some(world.ecs.get::<&Visual>(holder).ok()?.model().clone())
    }

    fn library(&self) -> Option<Arc<Model>> {
        let path =
            self.workspace.document.entity(self.entity)?.components.get(Animator::NAME)?["library"]
                .as_str()?;
        self.workspace
            .assets
            .request_model(Some(path).filter(|path| !path.is_empty())?, Loading::InBackground)?
            .ok()
    }
}
