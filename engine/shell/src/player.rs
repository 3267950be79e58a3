//! A game in a window of its own, from its loading screen on.

use std::time::Duration;

use riposte_game::{Display, Message, Preload, assets::Project};
use riposte_render::{Quality, View};
use riposte_world::{Result, files};

use crate::{
    App, ICON_FILE, Picture, Placement, Playing, USUAL_ICON, hud::Images, loading::Loading,
    print_note, show_icon,
};

/// How often a loading screen is drawn. More would take time from the loading.
const LOADING_FRAME: Duration = Duration::from_millis(50);

/// A game that is played to its end, with a window or without.
pub(crate) struct Run {
    pub(crate) playing: Playing,
    pub(crate) last_tick: u64,
    pub(crate) errors: usize,
    pub(crate) quality: Option<Quality>,
}

impl Run {
    pub(crate) fn quality(&self) -> Option<Quality> {
        self.quality.or(self.playing.game.display().quality.and_then(|it| it.parse().ok()))
    }

    pub(crate) fn is_over(&self) -> bool {
        self.playing.is_over(self.last_tick)
    }

    pub(crate) fn show_messages(&mut self) {
        for message in self.playing.take_messages() {
            self.errors += usize::from(matches!(message, Message::Error(_)));
            print_note(message);
        }
    }
}

type Start<'a> = Box<dyn FnOnce() -> Result<Run> + 'a>;

pub(crate) struct Player<'a> {
    /// Until the first scene's files have been read.
    start: Option<Start<'a>>,
    run: Option<Result<Run>>,
    project: Project,
    loading: Option<Loading>,
    images: Images,
    has_icon: bool,
    is_fullscreen: bool,
}

impl<'a> Player<'a> {
    pub(crate) fn new(project: Project, preload: Preload, start: Start<'a>) -> Self {
        let (loading, images) = (Some(Loading::new(Some(preload))), Images::default());
        let mut player = Self {
            start: Some(start),
            run: None,
            project,
            loading,
            images,
            has_icon: false,
            is_fullscreen: false,
        };
        player.follow_loading();
        player
    }

    /// Whether the game could not be started, so that no window need open.
    pub(crate) fn has_failed(&self) -> bool {
        matches!(self.run, Some(Err(_)))
    }

    /// Does what has waited for a scene's files.
    fn catch_up(&mut self) {
        if let Some(start) = self.start.take() {
            self.run = Some(start());
        }
        if let Some(Ok(run)) = &mut self.run {
            run.playing.end_step();
            run.playing.game.present(1.0);
        }
    }

    fn follow_loading(&mut self) {
        if self.loading.as_mut().is_some_and(Loading::finish_reading) {
            self.catch_up();
        }
    }

    /// The game at the end of a tick, even if its window was closed while it loaded.
    pub(crate) fn finish(mut self) -> Result<Run> {
        self.catch_up();
        self.run.expect("it has been started")
    }

    fn dress_window(&mut self, context: &egui::Context) {
        if !std::mem::replace(&mut self.has_icon, true) {
            let icon = self.project.find(ICON_FILE).and_then(|it| files::read(&it));
            show_icon(context, icon.as_deref().unwrap_or(USUAL_ICON));
        }
        let is_fullscreen = self.display().is_fullscreen;
        if std::mem::replace(&mut self.is_fullscreen, is_fullscreen) != is_fullscreen {
            context.send_viewport_cmd(egui::ViewportCommand::Fullscreen(is_fullscreen));
        }
    }
}

impl App for Player<'_> {
    fn update(&mut self, ui: &mut egui::Ui) {
        let (context, area) = (&ui.ctx().clone(), ui.max_rect());
        self.loading.take_if(|it| it.is_done());
        match (&mut self.run, &self.loading) {
            (Some(Ok(run)), None) => {
                let (quality, preload) =
                    (run.quality(), run.playing.advance(context, area, run.last_tick));
                // Another quality has other pipelines, and uploads all again.
                if preload.is_some() || run.quality() != quality {
                    self.loading = Some(Loading::new(preload));
                }
            }
            (Some(Ok(run)), Some(_)) => run.playing.wait(context, area),
            _ => {}
        }
        self.follow_loading();
        let is_reading = self.loading.as_ref().is_some_and(Loading::is_reading);
        match (self.loading.as_mut().filter(|it| it.is_shown()), &mut self.run) {
            (Some(loading), _) => {
                loading.paint(ui, &self.project, &mut self.images);
                context.request_repaint_after(LOADING_FRAME);
            }
            (None, Some(Ok(run))) => {
                run.playing.paint(ui.painter(), area);
                context.request_repaint();
            }
            (None, _) => {}
        }
        self.dress_window(context);
        if let Some(Ok(run)) = &mut self.run {
            run.show_messages();
        }
        if !is_reading
            && self.run.as_ref().is_some_and(|run| run.as_ref().map_or(true, Run::is_over))
        {
            context.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }

    fn picture(&mut self, draw: &mut dyn FnMut(Picture)) {
        let loading = self.loading.as_ref();
        if let Some(Ok(run)) =
            self.run.as_ref().filter(|_| !loading.is_some_and(Loading::is_reading))
        {
            let world = run.playing.game.world();
            let mut picture =
                Picture::new(&world, View::of(&world), Placement::Window).at(run.quality());
            picture.loading = loading.map(|it| &it.left);
            draw(picture);
        }
    }

    fn display(&self) -> Display {
        self.run.iter().flatten().next().map(|run| run.playing.game.display()).unwrap_or_default()
    }

    fn poll(&mut self) -> bool {
        // An edit is no input, so a replay could not hold it.
        if let Some(Ok(Run {
            playing: Playing { recording: None, replay: None, game, .. }, ..
        })) = &self.run
        {
            game.assets().reload_changed();
        }
        false
    }
}
