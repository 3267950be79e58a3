//! The editor of themes.

use egui::Ui;
use egui_phosphor::regular as icons;
use riposte_assets::DataFile;
use riposte_documents::documents::{Open, UndoTarget, json_path};
use riposte_kinds::FileKind;
use riposte_ui::{FONT_EXTENSIONS, Look, State, Theme};
use riposte_world::{Field, FieldKind, Sound, json};
use serde_json::Value;

use super::{fields, json_form::row};
use crate::{
    tab_bar, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<ThemePane>(Pane("Theme"), icons::PALETTE, Region::Bottom)
        .editing(UndoTarget::Data(FileKind::Theme), &[FileKind::Theme]);

struct ThemePane {
    style: String,
    /// Its place in [`State::ALL`].
    state: usize,
}

impl Default for ThemePane {
    fn default() -> Self {
        Self { style: "button".into(), state: 0 }
    }
}

fn whole(ui: &mut Ui, content: &mut Value, theme: &Theme, files: &[String]) {
    let first = theme.fonts.first().map_or("", |it| it);
    if let Some(font) = fields::row(ui, "Font", "It comes before the built-in one.", |ui| {
        fields::file(ui, "Font", first, &FONT_EXTENSIONS, files)
    }) {
        let all = [&*font]
            .into_iter()
            .chain(theme.fonts.iter().skip(1).map(|it| &**it))
            .filter(|it| !it.is_empty());
        json_path::set(content, &["fonts"], Some(all.collect()));
    }
    let seconds = Field::new(
        "transition",
        "How long a change of state takes, in seconds.",
        FieldKind::Number(0.0..=10.0),
    );
    row(
        ui,
        content,
        &["transition"],
        (&seconds, &json::to_value(&Theme::built_in().transition())),
        files,
    );
    for (name, doc) in [
        ("focus", "The sound as the focus moves."),
        ("accept", "The sound of a click."),
        ("back", "The sound as a menu is left."),
    ] {
        let sound = Field::new(
            &format!("{name}_sound"),
            doc,
            FieldKind::File(Sound::EXTENSIONS.map(Into::into).into()),
        );
        row(ui, content, &["sounds", name], (&sound, &"".into()), files);
    }
}

impl ThemePane {
    fn choose(&mut self, ui: &mut Ui, theme: &Theme) {
        let names = || theme.style_names().into_iter().map(Into::into).collect();
        let picked = widgets::pick(ui, "Style", &self.style, 120.0, names);
        let added = widgets::committed_line(ui, "", "A new style's name", 140.0)
            .filter(|it| !it.trim().is_empty());
        self.style = picked.or(added).unwrap_or(std::mem::take(&mut self.style));
        for (place, (_, name, _)) in State::ALL.iter().enumerate() {
            ui.selectable_value(&mut self.state, place, widgets::readable(name));
        }
        ui.weak("Changes show once saved.");
    }

    fn form(&mut self, ui: &mut Ui, content: &mut Value, theme: &Theme, files: &[String]) {
        ui.horizontal(|ui| self.choose(ui, theme));
        let (state, name, _) = State::ALL[self.state];
        let usual = json::to_value(theme.style(&self.style, "").look(state));
        let start = ["styles", &self.style, name];
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.columns(3, |columns| {
                let all = Look::description().fields();
                for (place, field) in all.iter().enumerate() {
                    let path = [&start[..2 + self.state.min(1)], &[&field.name]].concat();
                    row(
                        &mut columns[(place / 7).min(2)],
                        content,
                        &path,
                        (field, &usual[&field.name]),
                        files,
                    );
                }
                columns[2].separator();
                whole(&mut columns[2], content, theme, files);
            });
        });
    }
}

impl PaneUi for ThemePane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(path) = tab_bar::show(ui, workspace, |it| &it.data[FileKind::Theme]) {
            workspace.open(&path);
        }
        let Some(document) = workspace.documents.data[FileKind::Theme].current() else {
            return widgets::hint(
                ui,
                "Choose File > New theme. One that is called main is the whole game's.",
            );
        };
        let (path, mut content) = (document.path().to_owned(), document.content().clone());
        match Theme::parse(&content.to_string()) {
            Ok(theme) => self.form(ui, &mut content, &theme, &workspace.files),
            Err(error)
                if widgets::problem(ui, error.cause()).interact(egui::Sense::CLICK).clicked() =>
            {
                return workspace.open_place_of(&error.at_line(1).in_file(&path));
            }
            Err(_) => {}
        }
        if let Some(document) = workspace.documents.data[FileKind::Theme]
            .current_mut()
            .filter(|it| *it.content() != content)
        {
            document.push("Edit the theme", content, widgets::gesture(ui.ctx()));
            workspace.focus_on(PANE.id);
        }
    }
}
