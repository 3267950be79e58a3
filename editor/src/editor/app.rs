use egui::{Ui, ViewportCommand};
use egui_dock::{DockArea, DockState};
use riposte_assets::Project;
use riposte_shell::{App, Picture};
use riposte_world::Result;

use super::{
    dialogs::{Dialogs, Leaving},
    menu,
    panes::{self, Pane, Panes},
    theme,
    viewport::Viewport,
    workspace::Workspace,
};

/// Files are looked at on every this many polls: about once a second.
const POLLS_PER_SCAN: u32 = 4;

pub(super) struct Editor {
    pub(super) workspace: Workspace,
    pub(super) viewport: Viewport,
    pub(super) dialogs: Dialogs,
    dock: DockState<Pane>,
    /// Empty until the first frame.
    title: String,
    polls: u32,
}

impl Editor {
    pub(super) fn new(project: Project) -> Result<Self> {
        let (viewport, dialogs) = Default::default();
        Ok(Self {
            workspace: Workspace::open(project)?,
            viewport,
            dialogs,
            dock: panes::layout(),
            title: String::new(),
            polls: 0,
        })
    }

    fn follow_window(&mut self, ui: &Ui) {
        if self.title.is_empty() {
            theme::install(ui.ctx());
        }
        let document = &self.workspace.document;
        let mark = if document.is_saved() { "" } else { "*" };
        let title = format!(
            "{}{mark} - {} - Riposte",
            document.path(),
            self.workspace.assets.project().name()
        );
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        if ui.input(|input| input.viewport().close_requested()) {
            ui.ctx().send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialogs.leave(Leaving::Quit);
        }
        ui.input(|input| {
            input
                .raw
                .dropped_files
                .iter()
                .for_each(|file| self.workspace.imports.add(file.path().to_owned()))
        });
    }
}

impl App for Editor {
    fn update(&mut self, ui: &mut Ui) {
        self.follow_window(ui);
        if let Some(playing) = &mut self.workspace.playing {
            playing.advance(ui.ctx(), self.viewport.area, u64::MAX);
            if playing.holds_cursor() {
                // The hidden cursor roams the whole window, and must not click the editor.
                egui::Area::new("captured".into()).fixed_pos([0.0, 0.0]).show(ui.ctx(), |ui| {
                    ui.allocate_response(
                        ui.ctx().content_rect().size(),
                        egui::Sense::CLICK | egui::Sense::DRAG,
                    )
                });
            }
        }
        egui::Panel::top("menu").show(ui, |ui| menu::show(ui, self));
        self.workspace.catch_up();
        let mut panes = Panes {
            workspace: &mut self.workspace,
            viewport: &mut self.viewport,
            dialogs: &mut self.dialogs,
        };
        let dock = DockArea::new(&mut self.dock).style(egui_dock::Style::from_egui(ui.style()));
        dock.show_leaf_collapse_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_inside(ui, &mut panes);
        self.dialogs.show(ui.ctx(), &mut self.workspace);

        let revision = self.workspace.preview.revision;
        self.workspace.catch_up();
        if self.workspace.preview.revision != revision {
            ui.ctx().request_repaint();
        }
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().egui_wants_keyboard_input() {
            self.workspace.document.end_gesture();
        }
    }

    fn picture(&mut self, draw: &mut dyn FnMut(Picture)) {
        self.viewport.picture(&self.workspace, draw);
    }

    fn poll(&mut self) -> bool {
        let workspace = &mut self.workspace;
        let shown = |it: &Workspace| {
            (it.preview.revision, it.log.lines.back().cloned(), it.imports.remaining())
        };
        let before = shown(workspace);
        self.polls = (self.polls + 1) % POLLS_PER_SCAN;
        let mut files_changed = false;
        if self.polls == 0 {
            workspace.assets.reload_changed();
            files_changed = workspace.list_files();
        }
        workspace.catch_up();
        files_changed || shown(workspace) != before || !workspace.assets.in_progress().is_empty()
    }
}
