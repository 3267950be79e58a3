use std::time::Instant;

use egui::{Context, Sense, Ui, ViewportCommand};
use egui_dock::{DockArea, DockState};
use riposte_assets::Project;
use riposte_documents::{OpenProject, documents::Open, files::file_name, memory::Home};
use riposte_shell::{App, Picture};

use crate::{
    actions,
    dialogs::{self, Leaving},
    dragging, keyboard, menu,
    panes::{self, Panes, Viewer},
    status, theme, viewport,
    workspace::{Errand, Exit, Pane, Workspace},
};

/// Polls come four times a second.
const POLLS_PER_SCAN: u32 = 4;
const POLLS_PER_AUTOSAVE: u32 = 8;

/// One open project.
pub(crate) struct Editor {
    pub(crate) workspace: Workspace,
    panes: Panes,
    dock: DockState<Pane>,
    is_new: bool,
    polls: u32,
}

impl Editor {
    pub(crate) fn new(project: Project, home: Home) -> Self {
        let is_first_visit = !home.of_project(&project).exists();
        let mut workspace =
            Workspace::new(OpenProject::new(project, home), panes::ALL, viewport::tool_actions());
        workspace.offer_recovery();
        // The layout is shared by all projects, and another may have left the scene covered.
        if is_first_visit {
            workspace.reveal = Some(Pane::VIEWPORT);
        }

        Self {
            dock: panes::restore(&workspace.preferences.layout),
            workspace,
            panes: Panes::default(),
            is_new: true,
            polls: 0,
        }
    }

    pub(super) fn title(&self) -> String {
        let documents = &self.workspace.documents;
        let scene = documents.scenes.current().map_or("No scene", |it| file_name(it.path()));
        let mark = if documents.unsaved().next().is_some() { "*" } else { "" };
        format!("{scene}{mark} - {} - Riposte", self.workspace.assets.project().name())
    }

    pub(super) fn remember(&mut self) {
        self.workspace.preferences.layout = panes::stored(&self.dock);
        self.workspace.attempt(Workspace::remember);
    }

    fn follow_window(&mut self, context: &Context) {
        let workspace = &mut self.workspace;
        if std::mem::take(&mut self.is_new) {
            theme::install(context);
            context.set_zoom_factor(workspace.preferences.zoom.clamp(0.5, 3.0));
        } else {
            workspace.preferences.zoom = context.zoom_factor();
        }
        if context.input(|input| input.viewport().close_requested()) {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            workspace.leave(Leaving::Editor(Exit::Quit));
        }
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            if riposte_assets::has_extension(&file.path().to_string_lossy(), "replay.json") {
                workspace.open_replay(file.path());
            } else {
                workspace.attempt(|it| it.imports.add(file.path().to_owned()));
            }
        }
    }

    fn advance_game(&mut self, context: &Context, has_keyboard: bool) {
        let Workspace { play: Some(session), profile, open, picture_area, .. } =
            &mut self.workspace
        else {
            return;
        };
        let mut advance = || session.advance(context, *picture_area, profile, &mut open.log);
        if has_keyboard {
            advance();
        } else {
            keyboard::hidden_from(context, advance);
        }
        if session.playing.holds_cursor() {
            // The hidden cursor roams the whole window, and must not click the editor.
            let cover = egui::Area::new("captured".into()).fixed_pos([0.0, 0.0]);
            cover.show(context, |ui| {
                ui.allocate_response(context.content_rect().size(), Sense::CLICK | Sense::DRAG)
            });
        }
    }

    fn arrange(&mut self, context: &Context) {
        let workspace = &mut self.workspace;
        match workspace
            .errand
            .take_if(|it| matches!(it, Errand::ResetLayout | Errand::PublishClipboard))
        {
            Some(Errand::ResetLayout) => self.dock = panes::layout(),
            Some(_) => context.copy_text(workspace.clipboard.clone()),
            None => {}
        }
        if let Some(pane) = workspace.reveal.take() {
            self.dock.find_tab(&pane).map(|tab| self.dock.set_active_tab(tab));
            workspace.focus_on(pane);
            context.request_repaint();
        }
    }
}

impl App for Editor {
    fn update(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.follow_window(&context);
        keyboard::keep_in_order(&context);
        let game_has_keyboard = keyboard::is_the_games(&context, &self.workspace);
        keyboard::allow_window_shortcuts(&context, !game_has_keyboard);
        self.advance_game(&context, game_has_keyboard);
        let started = Instant::now();
        actions::handle_keys(&context, &mut self.workspace, game_has_keyboard);
        if game_has_keyboard {
            keyboard::consume(&context);
        }
        self.workspace.catch_up();
        self.arrange(&context);
        let workspace = &mut self.workspace;
        let bar = egui::Frame::side_top_panel(ui.style()).fill(theme::WELL);
        egui::Panel::top("menu")
            .frame(bar)
            .show_separator_line(false)
            .show(ui, |ui| menu::show(ui, workspace));
        egui::Panel::bottom("status")
            .frame(bar)
            .show_separator_line(false)
            .show(ui, |ui| status::show(ui, workspace));
        // The timeline and the profiler set these again for as long as they are on show.
        (workspace.next_pose, workspace.profile.is_shown) = (None, false);
        let dock =
            DockArea::new(&mut self.dock).style(theme::dock(ui.style())).tab_context_menus(false);
        let dock = dock.show_leaf_collapse_buttons(false).show_leaf_close_all_buttons(false);
        dock.show_inside(ui, &mut Viewer { panes: &mut self.panes, workspace });
        dialogs::show(&context, workspace);
        dragging::show(&context, workspace);

        let shown = workspace.revision();
        workspace.preview.posed = workspace.next_pose.take();
        workspace.preview.scrub = workspace.next_scrub.take();
        workspace.catch_up();
        workspace.rehearse(&context);
        if workspace.revision() != shown {
            context.request_repaint();
        }
        if !context.input(|input| input.pointer.any_down()) && !context.text_edit_focused() {
            workspace.documents.all_mut().for_each(|it| it.end_gesture());
        }
        workspace.profile.add_editor(started);
        workspace.profile.end_frame(context.input(|input| input.unstable_dt));
        self.arrange(&context);
    }

    fn picture(&mut self, draw: &mut dyn FnMut(Picture)) {
        let started = Instant::now();
        self.panes.picture(&self.workspace, draw);
        self.workspace.profile.add_picture(started);
    }

    fn pass_times(&mut self) -> Option<&mut Vec<(String, f32)>> {
        let profile = &mut self.workspace.profile;
        profile.times_passes().then_some(&mut profile.passes)
    }

    fn poll(&mut self) -> bool {
        let shown = |it: &Workspace| (it.revision(), it.log.revision, it.imports.remaining());
        let (before, mut has_changed) = (shown(&self.workspace), false);
        self.polls = self.polls.wrapping_add(1);
        if self.polls.is_multiple_of(POLLS_PER_SCAN) {
            has_changed = self.workspace.follow_disk() | self.workspace.thumbnails.forget_stale();
        }
        if self.polls.is_multiple_of(POLLS_PER_AUTOSAVE) {
            self.workspace.attempt(|Workspace { open, .. }| open.recovery.keep(&open.documents));
            if std::mem::take(&mut self.panes.have_been_shown) {
                self.remember();
            }
        }
        self.workspace.catch_up();
        has_changed
            || shown(&self.workspace) != before
            || !self.workspace.assets.in_progress().is_empty()
    }
}
