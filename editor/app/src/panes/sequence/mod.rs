//! The editor of sequences. The viewport shows the sequence at its playhead, and the scene stays as it is.

mod details;
mod lanes;
mod tracks;

use std::sync::Arc;

use egui::{Panel, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use riposte_assets::DataFile;
use riposte_documents::{
    documents::{Open, UndoTarget, json_path},
    scene::sequences::{Scrub, seconds},
};
use riposte_kinds::FileKind;
use riposte_sim::Sequence;
use riposte_world::{EntityId, Result};
use serde_json::Value;

use super::fields;
use crate::{
    tab_bar, theme, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<SequencePane>(Pane("Sequence"), icons::FILM_SLATE, Region::Bottom)
        .editing(UndoTarget::Data(FileKind::Sequence), &[FileKind::Sequence]);

#[derive(Default)]
struct SequencePane {
    /// The file that the rest is about.
    path: String,
    /// What was last on show, and what that comes to.
    parsed: Option<(Value, Result<Arc<Sequence>>)>,
    /// In seconds.
    time: f32,
    is_running: bool,
    is_recording: bool,
    /// The places of a track and of a key, in the file.
    chosen: Option<(usize, usize)>,
    view: lanes::Stretch,
}

/// The sequence as it is edited in a frame.
struct Editing<'a> {
    workspace: &'a Workspace,
    owner: &'a EntityId,
    /// As the frame began.
    sequence: &'a Sequence,
    content: &'a mut Value,
}

fn offer_players(ui: &mut Ui, workspace: &mut Workspace, path: &str) {
    widgets::hint(ui, "Nothing in this scene plays it yet.");
    ui.vertical_centered(|ui| {
        let selected = workspace.selection.primary().cloned();
        if widgets::button(ui, icons::PLUS, "Add it to the scene").clicked() {
            workspace.use_file_in_view(path, None);
        }
        if selected.is_some()
            && widgets::button(ui, icons::PLUS, "Attach it to the selection").clicked()
        {
            workspace.use_file_in_view(path, selected.as_ref());
        }
    });
}

impl SequencePane {
    fn parse(&mut self, content: &Value) -> Result<Arc<Sequence>> {
        self.parsed.take_if(|it| it.0 != *content);
        self.parsed
            .get_or_insert_with(|| {
                (content.clone(), Sequence::parse(&content.to_string()).map(Arc::new))
            })
            .1
            .clone()
    }

    fn toolbar(&mut self, ui: &mut Ui, editing: &mut Editing) {
        widgets::toggle(
            ui,
            if self.is_running { icons::PAUSE } else { icons::PLAY },
            "Run the sequence",
            &mut self.is_running,
        );
        widgets::label_of(
            ui.add_sized(
                [64.0, 20.0],
                widgets::number(&mut self.time, 0.01).range(0.0..=3600.0).suffix(" s"),
            ),
            "Playhead",
        );
        let color = if self.is_recording { theme::ERROR } else { theme::TEXT };
        let record = ui.selectable_label(
            self.is_recording,
            egui::RichText::new(format!("{} Record", icons::RECORD)).color(color),
        );
        self.is_recording ^= widgets::named(record, "Record")
            .on_hover_text("Whatever you move or set becomes a key at the playhead.")
            .clicked();
        widgets::named(
            ui.menu_button((icons::PLUS, "Add track"), |ui| self.add_track(ui, editing)).response,
            "Add track",
        );
        ui.weak("Length");
        let mut length = editing.sequence.length;
        if widgets::label_of(
            ui.add(widgets::number(&mut length, 0.02).range(0.0..=3600.0).suffix(" s")),
            "Length",
        )
        .changed()
        {
            json_path::set(editing.content, &["length"], Some(seconds(length)));
        }
        fields::flag(
            ui,
            editing.content,
            "cutscene",
            false,
            "The player only watches, and can skip it.",
        );
    }

    fn edit(&mut self, ui: &mut Ui, editing: &mut Editing) {
        ui.horizontal(|ui| self.toolbar(ui, editing));
        let margin =
            egui::Frame::new().inner_margin(egui::Margin { left: 8, ..Default::default() });
        Panel::right("key").default_size(280.0).frame(margin).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.show_key(ui, editing))
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.show_lanes(ui, editing));
        if self.is_running {
            self.time = (self.time + ui.input(|input| input.stable_dt.min(0.1)))
                % editing.sequence.length.max(0.1);
            ui.ctx().request_repaint();
        }
    }
}

impl PaneUi for SequencePane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(path) = tab_bar::show(ui, workspace, |it| &it.data[FileKind::Sequence]) {
            workspace.open(&path);
        }
        let Some(document) = workspace.documents.data[FileKind::Sequence].current() else {
            return widgets::hint(
                ui,
                "Double-click a sequence in Assets, or choose File > New sequence.",
            );
        };
        let (path, mut content) = (document.path().to_owned(), document.content().clone());
        if path != self.path {
            *self = Self { path: path.clone(), ..Self::default() };
        }
        let sequence = match self.parse(&content) {
            Ok(sequence) => sequence,
            Err(error) => {
                if widgets::problem(ui, error.cause()).interact(egui::Sense::CLICK).clicked() {
                    workspace.open_place_of(&error.at_line(1).in_file(&path));
                }
                return;
            }
        };
        let Some(owner) = workspace.player_of(&path) else {
            return offer_players(ui, workspace, &path);
        };
        self.edit(
            ui,
            &mut Editing { workspace, owner: &owner, sequence: &sequence, content: &mut content },
        );
        // What could not be read again is refused, as a key past the longest time is.
        let Some(sequence) = workspace.log.check(self.parse(&content)) else { return };
        if let Some(document) = workspace.documents.data[FileKind::Sequence]
            .current_mut()
            .filter(|it| *it.content() != content)
        {
            document.push("Edit the sequence", content, widgets::gesture(ui.ctx()));
            workspace.focus_on(PANE.id);
        }
        workspace.next_scrub =
            Some(Scrub { owner, sequence, time: self.time, is_recording: self.is_recording });
    }
}
