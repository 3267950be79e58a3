//! The fields that name something: a file, an entity, a clip, a node or a weapon.

use std::sync::Arc;

use egui::{RichText, Ui};
use egui_phosphor::regular as icons;
use riposte_ai::{Brain, Tree};
use riposte_animation::{Animator, Reach, Socket, Spring};
use riposte_assets::{Model, ModelFile, ModelNode, has_extension, split_model_path};
use riposte_combat::WeaponSheet;
use riposte_documents::files::file_name;
use riposte_effects::Effect;
use riposte_kinds::{FileKind, Kind};
use riposte_terrain::BUILT_IN_PLANTS;
use riposte_world::{Component, EntityId, FieldKind};
use serde_json::{Value, json};

use super::values::{Change, Control, read};
use crate::{
    dialogs::Purpose,
    dragging::{DraggedEntity, DraggedFile},
    theme,
    widgets::{self, MIXED, NOTHING},
};

impl Control<'_> {
    /// The model whose nodes this component names.
    pub(super) fn model(&self) -> Option<Arc<Model>> {
        let record = &self.subject.record;
        let holder = match self.path[0].as_str() {
            Socket::NAME | ModelNode::NAME => record.parent.clone()?,
            Spring::NAME if !record.components.contains_key(Animator::NAME) => {
                record.parent.clone()?
            }
            Reach::NAME => record.components.get(Reach::NAME)?["character"].as_str()?.into(),
            _ => record.id.clone(),
        };
        self.workspace.model_of(&holder)
    }

    fn shown(&self, text: &str, is_missing: bool) -> RichText {
        let text = if self.is_mixed() {
            MIXED
        } else if text.is_empty() {
            NOTHING
        } else {
            text
        };
        RichText::new(text).color(if is_missing { theme::ERROR } else { theme::TEXT })
    }

    pub(super) fn choice(&mut self, ui: &mut Ui, value: &Value) -> Option<Value> {
        let text = value.as_str().unwrap_or_default();
        let mut pick = |names: &dyn Fn() -> Vec<String>| {
            widgets::pick(
                ui,
                self.title,
                if self.is_mixed() { MIXED } else { text },
                self.width,
                names,
            )
            .map(Value::from)
        };
        let or_nothing = |names: Vec<String>| {
            [String::new()]
                .into_iter()
                .chain(names.into_iter().filter(|it| !it.is_empty()))
                .collect()
        };
        match &self.field.kind {
            FieldKind::Choice(names) => pick(&|| names.clone()),
            FieldKind::Text => pick(&|| {
                let sheet = self
                    .workspace
                    .assets
                    .data::<WeaponSheet>(WeaponSheet::FILE)
                    .ok()
                    .flatten()
                    .unwrap_or_default();
                or_nothing(sheet.all().map(|it| it.name.clone()).collect())
            }),
            FieldKind::Clip => self.clip(ui, text).map(Value::from),
            FieldKind::Node => pick(&|| {
                or_nothing(
                    self.model()
                        .iter()
                        .flat_map(|it| &it.nodes)
                        .map(|it| it.name.clone())
                        .collect(),
                )
            }),
            FieldKind::File(extensions) => self.file(ui, text, extensions).map(Value::from),
            // A script's property wraps it, so that it can be told from text.
            FieldKind::Entity if self.path.len() > 2 => {
                self.entity(ui, &value["entity"]).map(|id| json!({ "entity": id }))
            }
            FieldKind::Entity => self.entity(ui, value),
            _ => {
                let current = if self.is_mixed() { MIXED.into() } else { value.to_string() };
                widgets::committed_line(ui, &current, self.title, f32::INFINITY)
                    .and_then(|typed| self.workspace.log.check(riposte_world::json::parse(&typed)))
            }
        }
    }

    fn clip(&self, ui: &mut Ui, current: &str) -> Option<String> {
        // The clip's own name comes first, since a path would fill the field.
        let label = |clip: &str| match split_model_path(clip) {
            Some((file, name)) => format!("{name} in {}", file_name(file)),
            None if clip.is_empty() => NOTHING.into(),
            None => clip.strip_prefix("assets/models/").unwrap_or(clip).into(),
        };
        let inside = |ui: &mut Ui| {
            let clips = self.workspace.clip_choices(&self.subject.record.id, current);
            let options = [String::new()].into_iter().chain(clips).map(|it| (label(&it), it));
            widgets::choices(ui, &label(current), options.collect())
        };
        widgets::drop_down(ui, self.title, self.shown(&label(current), false), self.width, inside).1
    }

    fn file(&mut self, ui: &mut Ui, path: &str, extensions: &[String]) -> Option<String> {
        let fits = |path: &str| extensions.iter().any(|it| has_extension(path, it));
        let (file, files) =
            (split_model_path(path).map_or(path, |(file, _)| file), &self.workspace.files);
        let effects = Effect::built_in().iter().map(|it| it.0).filter(|_| fits(Effect::EXTENSION));
        let plants = BUILT_IN_PLANTS
            .into_iter()
            .filter(|_| self.path.first().is_some_and(|it| it == "foliage"));
        let effects = effects.chain(plants);
        let is_built_in = effects.clone().any(|it| it == path)
            || (fits(Tree::EXTENSION) && Brain::built_in(path).is_some());
        let has_file = !path.is_empty() && !is_built_in;
        let is_missing = has_file && !files.iter().any(|it| it == file);
        let new = Kind::creatable(extensions)
            .filter(|kind| {
                kind.attaches_as.is_some()
                    || matches!(kind.id, FileKind::Effect | FileKind::Material)
            })
            .filter(|_| !has_file && self.path.len() == 2)
            .map(|kind| Purpose::Attach { kind: kind.id, like: path.into() });
        let has_button = new.is_some() || !path.is_empty();
        let (list, chosen) = widgets::drop_down(
            ui,
            self.title,
            self.shown(file_name(path), is_missing),
            self.width - if has_button { 30.0 } else { 0.0 },
            |ui| {
                let options = match fits(Tree::EXTENSION) {
                    true => Brain::all(&self.workspace.assets),
                    false => files
                        .iter()
                        .map(|it| &**it)
                        .filter(|it| fits(it))
                        .chain(effects)
                        .map(Into::into)
                        .collect(),
                };
                let options = options.into_iter().map(|it| (it.clone(), it));
                widgets::choices(
                    ui,
                    path,
                    [(NOTHING.into(), String::new())].into_iter().chain(options).collect(),
                )
            },
        );
        match new {
            Some(purpose)
                if widgets::tool(
                    ui,
                    icons::PLUS,
                    &format!(
                        "Create a new {}",
                        self.path[0]
                            .replace("animator", "graph")
                            .replace("particles", "effect")
                            .replace("shape", "material")
                            .replace("model", "material")
                    ),
                    false,
                )
                .clicked() =>
            {
                self.workspace.ask_name(purpose)
            }
            None if has_button
                && widgets::tool(
                    ui,
                    icons::ARROW_SQUARE_OUT,
                    &format!("Open {}", file_name(file)),
                    false,
                )
                .clicked() =>
            {
                self.workspace.open(file)
            }
            _ => {}
        }
        let list =
            if is_missing { list.on_hover_text(format!("{path} does not exist")) } else { list };
        chosen
            .or(widgets::dropped::<DraggedFile>(&list).map(|it| it.0.clone()).filter(|it| fits(it)))
    }

    fn entity(&self, ui: &mut Ui, value: &Value) -> Option<Value> {
        let (list, chosen) = self.workspace.with_world(|world| {
            let label = |id: &EntityId| {
                let names = world
                    .lineage(world.entity(id)?)
                    .take(2)
                    .filter_map(|it| world.name(it))
                    .collect::<Vec<_>>();
                Some(names.join(" in ")).filter(|it| !it.is_empty()).or(Some(id.to_string()))
            };
            let current = value.as_str().map(|id| label(&id.into()).ok_or(id));
            let text = current.clone().map(|it| it.unwrap_or_else(Into::into)).unwrap_or_default();
            widgets::drop_down(
                ui,
                self.title,
                self.shown(&text, matches!(current, Some(Err(_)))),
                self.width,
                |ui| {
                    let all = world
                        .in_order::<()>()
                        .into_iter()
                        .filter_map(|it| world.id(it))
                        .filter(|id| self.workspace.record(id).is_some());
                    let options = all.filter_map(|id| Some((label(&id)?, id.as_str().into())));
                    widgets::choices(
                        ui,
                        &text,
                        [(NOTHING.into(), Value::Null)].into_iter().chain(options).collect(),
                    )
                },
            )
        });
        chosen.or(widgets::dropped::<DraggedEntity>(&list).map(|it| it.0.as_str().into()))
    }

    pub(super) fn nodes(&self, ui: &mut Ui, before: &[String]) -> Option<Change> {
        let inside = |ui: &mut Ui| {
            let model = self.model();
            let drawn = model.iter().flat_map(|model| match self.path[0].as_str() {
                ModelFile::NAME => {
                    Vec::from_iter(model.parts.iter().map(|it| &model.nodes[it.node].name))
                }
                _ => model.nodes.iter().map(|node| &node.name).collect(),
            });
            widgets::ticks(ui, drawn, before)
        };
        let shown = self.shown(&before.join(", "), false);
        let (name, is_chosen) = widgets::drop_down(ui, self.title, shown, self.width, inside).1?;
        Some(Box::new(move |old| {
            let mut names: Vec<String> = read(old);
            names.retain(|other| *other != name);
            names.extend(is_chosen.then(|| name.clone()));
            names.into()
        }))
    }
}
