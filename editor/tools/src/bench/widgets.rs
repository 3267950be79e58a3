//! The cost of an interface that stands still: a tick, the HUD's picture, and egui's turning that into triangles.

use std::time::Instant;

use riposte_assets::{Assets, Project};
use riposte_game::{Game, Setup};
use riposte_shell::{Playing, print_line};
use riposte_world::{Input, Scene};
use serde_json::json;

use crate::rounded;

const FRAMES: usize = 500;

#[derive(clap::Args)]
pub struct Args {
    /// How many there are: in turn a button, a text and a bar, in a grid in a menu
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
}

/// The first frame, and the medians of a tick, a picture and its triangles, in milliseconds.
fn measure(count: u32) -> anyhow::Result<(f64, [f64; 3])> {
    let folder = tempfile::tempdir()?;
    let mut game = Game::start(
        Assets::new(Project::loose(folder.path())?),
        &Scene::default(),
        Setup::default(),
    )?;
    game.evaluate(&format!(
        "local grid = ui.add({{ kind = 'grid', columns = 32, gap = 2 }}, ui.add({{ kind = 'menu' }}))
        for i = 1, {count} do
          ui.add({{ kind = ({{ 'button', 'text', 'bar' }})[i % 3 + 1], text = tostring(i), text_size = 11, width = 36, height = 18, padding = -28 }}, grid)
        end"
    ));
    let (mut playing, context) = (Playing::new(game), egui::Context::default());
    let (area, mut times) =
        (egui::Rect::from_min_size(egui::Pos2::ZERO, [1920.0, 1080.0].into()), Vec::new());
    for _ in 0..FRAMES {
        let mut clock = Instant::now();
        let mut lap =
            || std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64() * 1e3;
        playing.game.step(&Input::default());
        let tick = lap();
        let input = egui::RawInput { screen_rect: Some(area), ..Default::default() };
        let mut output = context.run_ui(input, |ui| playing.paint(ui.painter(), area));
        let picture = lap();
        std::hint::black_box(context.tessellate(std::mem::take(&mut output.shapes), 1.0));
        times.push([tick, picture, lap()]);
        output.drop_without_applying_deltas();
    }
    let first = times[0].iter().sum();
    Ok((
        first,
        [0, 1, 2].map(|part| {
            times.sort_by(|a, b| a[part].total_cmp(&b[part]));
            times[FRAMES / 2][part]
        }),
    ))
}

pub(super) fn run(&Args { count }: &Args) -> anyhow::Result<()> {
    let (first, parts) = measure(count)?;
    let [tick, picture, triangles] = parts.map(rounded);
    print_line(json!({
        "widgets": count, "first_frame_ms": rounded(first), "frame_ms": rounded(parts.iter().sum()),
        "tick_ms": tick, "picture_ms": picture, "triangles_ms": triangles,
    }));
    Ok(())
}
