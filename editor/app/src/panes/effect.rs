//! The editor of particle effects. The viewport plays the effect for as long as this is on show.

use std::sync::Arc;

use egui::{CollapsingHeader, Ui};
use egui_phosphor::regular as icons;
use riposte_assets::DataFile;
use riposte_documents::documents::{Open, UndoTarget};
use riposte_effects::{Effect, Emitter};
use riposte_kinds::FileKind;
use riposte_world::{Field, Result};
use serde_json::{Value, json};

use super::fields;
use crate::{
    tab_bar, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<EffectPane>(Pane("Effect"), icons::SPARKLE, Region::Right)
        .editing(UndoTarget::Data(FileKind::Effect), &[FileKind::Effect]);

#[derive(Default)]
pub(crate) struct EffectPane {
    /// What was last on show, and what that comes to.
    parsed: Option<(Value, Result<Arc<Effect>>)>,
}

fn control(ui: &mut Ui, emitter: &mut Value, field: &Field, files: &[String]) {
    let default = &Emitter::description().defaults()[&field.name];
    if let Some(new) =
        fields::control(ui, field, emitter.get(&field.name).unwrap_or(default), files)
    {
        fields::set(emitter, &field.name, (new != *default).then_some(new));
    }
}

fn emitters(ui: &mut Ui, all: &mut Vec<Value>, files: &[String]) {
    let (mut copied, mut removed) = (None, None);
    for (index, emitter) in all.iter_mut().enumerate().filter(|it| it.1.is_object()) {
        let name = emitter["name"].as_str().map_or(format!("Emitter {}", index + 1), Into::into);
        CollapsingHeader::new(&name).id_salt(index).default_open(index == 0).show_unindented(
            ui,
            |ui| {
                for field in Emitter::description().fields() {
                    let title = widgets::readable(&field.name);
                    fields::row(ui, &title, &field.doc, |ui| control(ui, emitter, field, files));
                }
                ui.horizontal(|ui| {
                    if widgets::tool(ui, icons::COPY_SIMPLE, &format!("Duplicate {name}"), false)
                        .clicked()
                    {
                        copied = Some(emitter.clone());
                    }
                    if widgets::tool(ui, icons::TRASH, &format!("Remove {name}"), false).clicked() {
                        removed = Some(index);
                    }
                });
            },
        );
    }
    removed.map(|index| all.remove(index));
    let added =
        widgets::button(ui, icons::PLUS, "Add emitter").clicked().then(|| json!({ "rate": 20 }));
    all.extend(copied.or(added));
}

impl PaneUi for EffectPane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        tab_bar::show(ui, workspace, |it| &it.data[FileKind::Effect])
            .into_iter()
            .for_each(|path| workspace.open(&path));
        let Some(document) = workspace.open.documents.data[FileKind::Effect].current_mut() else {
            return widgets::hint(
                ui,
                "Double-click an effect in Assets, or choose File > New effect.",
            );
        };
        let mut content = document.content().clone();
        self.parsed.take_if(|it| it.0 != content);
        let parse = || (content.clone(), Effect::parse(&content.to_string()).map(Arc::new));
        match &self.parsed.get_or_insert_with(parse).1 {
            Ok(effect) => {
                workspace.rehearsal.edited = Some((document.path().into(), effect.clone()))
            }
            Err(error) => drop(widgets::problem(ui, error.cause())),
        }
        if let Some(Value::Array(all)) = content.get_mut("emitters") {
            emitters(ui, all, &workspace.open.files);
        }
        if *document.content() != content {
            document.push("Edit the effect", content, widgets::gesture(ui.ctx()));
            workspace.focus_on(PANE.id);
        }
    }
}
