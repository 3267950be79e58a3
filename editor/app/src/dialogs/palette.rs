//! Finds any command, pane, file or entity by a few letters.

use egui::{Atom, Button, Key, RichText, Ui};
use riposte_documents::{files::file_name, scene::presets};

use crate::{
    theme, widgets,
    workspace::{Action, Pane, Workspace},
};

const MOST_SHOWN: usize = 14;

struct Entry {
    icon: &'static str,
    label: String,
    note: String,
    run: Box<dyn FnOnce(&mut Workspace)>,
}

#[derive(Default)]
pub(crate) struct Palette {
    query: String,
    chosen: usize,
}

impl Palette {
    fn entries(&self, ui: &Ui, workspace: &Workspace, actions: &[Action]) -> Vec<Entry> {
        let (matches, mut found) = (widgets::matcher(&self.query), Vec::new());
        let mut offer = |icon, label: &str, note: &str, run: Box<dyn FnOnce(&mut Workspace)>| {
            found.push(Entry { icon, label: label.into(), note: note.into(), run })
        };
        for action in actions.iter().filter(|it| (it.is_possible)(workspace) && matches(it.label)) {
            offer(action.icon, action.label, &action.shortcut(ui.ctx()), Box::new(action.run));
        }
        for preset in presets::all()
            .into_iter()
            .filter(|it| workspace.is_editing() && matches(&format!("Add {}", it.name)))
        {
            offer(
                theme::preset_icon(preset.name),
                &format!("Add {}", preset.name),
                "",
                Box::new(move |it| {
                    let middle = it.middle();
                    it.add_preset(&preset, middle)
                }),
            );
        }
        for pane in workspace.panes {
            let label = format!("Show {}", pane.id.0);
            if matches(&label) {
                offer(pane.icon, &label, "Pane", Box::new(|it| it.reveal = Some(pane.id)));
            }
        }
        for path in workspace.files.iter().filter(|path| matches(path)).take(MOST_SHOWN) {
            let wanted = path.clone();
            offer(
                theme::file_icon(path),
                file_name(path),
                path,
                Box::new(move |it| it.open(&wanted)),
            );
        }
        let entities = workspace.scene().into_iter().flat_map(|it| &it.scene.entities);
        for record in entities.filter(|it| matches(it.label())).take(MOST_SHOWN) {
            let id = record.id.clone();
            let go_there = move |it: &mut Workspace| {
                it.selection.set([id]);
                it.focus_on_selection();
                it.reveal = Some(Pane::VIEWPORT);
            };
            offer(egui_phosphor::regular::CROSSHAIR, record.label(), "Entity", Box::new(go_there));
        }
        let query = self.query.trim().to_lowercase();
        found.sort_by_key(|it| {
            (it.label.to_lowercase() != query, !it.label.to_lowercase().starts_with(&query))
        });
        found.truncate(MOST_SHOWN);
        found
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, actions: &[Action]) {
        let [down, up, enters] =
            [Key::ArrowDown, Key::ArrowUp, Key::Enter].map(|key| widgets::take_key(ui, key));
        let field = widgets::line(ui, &mut self.query, "Command, file or entity", f32::INFINITY);
        field.request_focus();
        let entries = self.entries(ui, workspace, actions);
        let moved =
            (self.chosen + entries.len() + usize::from(down)).saturating_sub(usize::from(up));
        self.chosen = if field.changed() { 0 } else { moved % entries.len().max(1) };
        if entries.is_empty() {
            ui.weak("Nothing matches.");
        }
        for (index, Entry { icon, label, note, run }) in entries.into_iter().enumerate() {
            let row = Button::selectable(
                index == self.chosen,
                (icon, label.as_str(), Atom::grow(), RichText::new(note).weak()),
            );
            let row = widgets::named(
                ui.add(row.truncate().min_size([ui.available_width(), 24.0].into())),
                &label,
            );
            if row.clicked() || (enters && index == self.chosen) {
                ui.close();
                run(workspace);
            }
        }
    }
}
