use std::path::Path;

use anyhow::Context;
use egui::{Ui, ViewportCommand};
use riposte_assets::Project;
use riposte_documents::memory::Home;
use riposte_shell::{App, Picture, WindowSettings, print_note};

use crate::{editor::Editor, keyboard, start::StartScreen, theme, workspace::Exit};

const WINDOW_SIZE: [u32; 2] = [1500, 900];

/// What fills the window: the editor or, with no project open, the start screen.
pub(crate) struct Window {
    pub(crate) start: StartScreen,
    pub(crate) editor: Option<Editor>,
    title: String,
}

impl Window {
    pub(crate) fn new(project: Option<Project>, home: Home) -> Self {
        let editor = project.map(|project| Editor::new(project, home.clone()));
        Self { start: StartScreen::new(home), editor, title: String::new() }
    }
}

impl App for Window {
    fn update(&mut self, ui: &mut Ui) {
        theme::install(ui.ctx());
        keyboard::allow_window_shortcuts(ui.ctx(), true);
        if self.title.is_empty() {
            riposte_shell::show_icon(ui.ctx(), riposte_shell::USUAL_ICON);
        }
        match &mut self.editor {
            Some(editor) => editor.update(ui),
            None => {
                self.editor =
                    self.start.show(ui).map(|project| Editor::new(project, self.start.home.clone()))
            }
        }
        if let Some(mut editor) = self.editor.take_if(|it| it.workspace.exit.is_some()) {
            editor.workspace.recovery.discard();
            editor.remember();
            self.start = StartScreen::new(self.start.home.clone());
            if editor.workspace.exit == Some(Exit::Quit) {
                ui.ctx().send_viewport_cmd(ViewportCommand::Close);
            }
        }
        let title = self.editor.as_ref().map_or("Riposte".into(), Editor::title);
        if std::mem::replace(&mut self.title, title) != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(self.title.clone()));
        }
    }

    fn picture(&mut self, draw: &mut dyn FnMut(Picture)) {
        self.editor.iter_mut().for_each(|editor| editor.picture(draw));
    }

    fn pass_times(&mut self) -> Option<&mut Vec<(String, f32)>> {
        self.editor.as_mut()?.pass_times()
    }

    fn poll(&mut self) -> bool {
        self.editor.as_mut().is_some_and(Editor::poll)
    }
}

/// Edits a project, by default the current folder's, until the window is closed.
pub(crate) fn open(folder: Option<&Path>, replay: Option<&Path>) -> anyhow::Result<()> {
    let folder = folder.or(Path::new(Project::FILE).exists().then_some(Path::new(".")));
    let mut window = Window::new(folder.map(Project::open).transpose()?, Home::usual());
    if let Some(file) = replay {
        let editor =
            window.editor.as_mut().context("a replay needs its project: give that folder too")?;
        let replay = riposte_game::Replay::load(file)?;
        editor.workspace.attempt(|it| it.play_replay(replay));
    }
    let outcome =
        riposte_shell::open_window(&WindowSettings::new("Riposte", WINDOW_SIZE), &mut window);
    // The window has gone without the user's word, as after a graphics error.
    if let Some(workspace) = window
        .editor
        .as_mut()
        .map(|it| &mut it.workspace.open)
        .filter(|it| it.documents.unsaved().next().is_some())
    {
        workspace.recovery.flush(&workspace.documents)?;
        print_note("Unsaved work will be offered when the project is next opened.");
    }
    outcome
}
