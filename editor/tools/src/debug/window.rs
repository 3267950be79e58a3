//! The window of a game that is debugged from another editor.

use std::time::Duration;

use riposte_game::Display;
use riposte_render::View;
use riposte_shell::{App, Picture, Placement, WindowSettings, open_window};

use super::Adapter;

const USUAL_SIZE: [u32; 2] = [1280, 720];
/// While the game is stopped, a frame is drawn only once the client has been quiet for this long.
const QUIET: Duration = Duration::from_millis(80);

struct Window<'a>(&'a mut Adapter);

impl App for Window<'_> {
    fn update(&mut self, ui: &mut egui::Ui) {
        let (adapter, area) = (&mut *self.0, ui.max_rect());
        while adapter.serve(if adapter.is_running { Duration::ZERO } else { QUIET })
            && !adapter.is_done
        {
            adapter.advance_headless();
        }
        adapter.advance_headless();
        if let Some(run) =
            adapter.run.as_mut().filter(|run| adapter.is_running && !run.is_searching())
        {
            run.play_frame(ui.ctx(), area);
            adapter.take_stock();
        }
        match adapter.run.as_mut().filter(|_| !adapter.is_done) {
            Some(run) => {
                if !adapter.is_running || run.is_searching() {
                    run.playing.game.present(1.0);
                }
                run.playing.paint(ui.painter(), area);
                ui.ctx().request_repaint();
            }
            None => ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close),
        }
    }

    fn picture(&mut self, draw: &mut dyn FnMut(Picture)) {
        if let Some(game) = self.0.run.as_ref().map(|run| &run.playing.game) {
            let (world, quality) =
                (game.world(), game.display().quality.and_then(|it| it.parse().ok()));
            draw(Picture::new(&world, View::of(&world), Placement::Window).at(quality));
        }
    }

    fn display(&self) -> Display {
        self.0.run.as_ref().map(|run| run.playing.game.display()).unwrap_or_default()
    }

    fn poll(&mut self) -> bool {
        if let Some(run) =
            self.0.run.as_ref().filter(|run| self.0.is_running && !run.is_searching())
        {
            run.playing.game.assets().reload_changed();
        }
        false
    }
}

/// Returns once the game has ended, as it does when its window is closed.
pub(super) fn show(adapter: &mut Adapter) {
    let title = adapter
        .launch
        .as_ref()
        .map(|launch| launch.assets.project().name().to_owned())
        .unwrap_or_default();
    if let Err(error) = open_window(&WindowSettings::new(&title, USUAL_SIZE), &mut Window(adapter))
    {
        adapter.connection.output(
            "stderr",
            format_args!("error: {error:#}; with `\"headless\": true`, none is needed"),
        );
        adapter.has_failed = true;
    }
    adapter.end();
}
