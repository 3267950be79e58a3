//! Playing a project: `riposte run`, and all of `riposte-player`.

use std::path::PathBuf;

use anyhow::bail;
use riposte_game::{
    Game, Message, Setup,
    assets::{Assets, Project},
};
use riposte_render::View;
use riposte_world::{Input, Scene};

use crate::{
    App, Picture, Placement, Playing, open_window, print_line, print_note, save_screenshot,
};

const HEADLESS_TICKS: u64 = 600;
const LONGEST_SIDE: u32 = 8192;

/// How to play a project.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct RunArgs {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// The scene to play in place of the project's first
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// Simulate as fast as possible, with no window and no input
    #[arg(long)]
    headless: bool,
    /// Stop after this many ticks, of which there are 60 a second [headless default: 600]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Decides every random number
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Save a picture of the last tick
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// The size of the window and of the screenshot
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
}

/// Parses a size such as `1280x720`.
pub fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side =
        |text: &str| text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| {
        format!("expected a size such as 1280x720, with each side from 1 to {LONGEST_SIDE}")
    })
}

struct Player {
    playing: Playing,
    assets: Assets,
    last_tick: u64,
    errors: usize,
}

impl Player {
    fn show_messages(&mut self) {
        for message in self.playing.game.take_messages() {
            self.errors += usize::from(matches!(message, Message::Error(_)));
            print_note(message);
        }
    }
}

impl App for Player {
    fn update(&mut self, ui: &mut egui::Ui) {
        self.playing.advance(ui.ctx(), ui.max_rect(), self.last_tick);
        self.show_messages();
        if self.playing.game.ticks() >= self.last_tick
            || ui.input(|input| input.key_pressed(egui::Key::Escape))
        {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }

    fn picture(&mut self, draw: &mut dyn FnMut(Picture)) {
        let world = self.playing.game.world();
        draw(Picture::new(&world, View::of(&world), Placement::Window));
    }

    fn poll(&mut self) -> bool {
        self.assets.reload_changed();
        false
    }
}

/// Plays a project to its end, and prints the ticks and the state's hash.
pub fn run(args: &RunArgs, json: bool) -> anyhow::Result<()> {
    let project = Project::open(&args.project)?;
    let mut setup = Setup::default();
    setup.seed = args.seed;
    let scene = load_scene(args, &project, &mut setup.scene_file)?;
    let title = project.name().to_owned();
    let assets = Assets::new(project);
    let playing = Playing::new(Game::start(assets.clone(), &scene, setup)?);
    let last_tick = args.ticks.unwrap_or(if args.headless { HEADLESS_TICKS } else { u64::MAX });
    let mut player = Player { playing, assets, last_tick, errors: 0 };

    player.show_messages();
    if args.headless {
        while player.playing.game.ticks() < last_tick {
            player.playing.game.step(&Input::default());
            player.show_messages();
        }
    } else {
        open_window(&title, args.size, &mut player)?;
    }

    let game = &mut player.playing.game;
    if let Some(path) = &args.screenshot {
        game.present(1.0);
        save_screenshot(path, args.size, &game.world(), &View::of(&game.world()))?;
    }
    let (ticks, state_hash) = (game.ticks(), format!("{:016x}", game.state_hash()));
    match json {
        true => print_line(
            serde_json::json!({ "ticks": ticks, "state_hash": state_hash, "errors": player.errors }),
        ),
        false => print_line(format_args!("{ticks} ticks, state hash {state_hash}")),
    }
    match player.errors {
        0 => Ok(()),
        1 => bail!("the game reported an error"),
        several => bail!("the game reported {several} errors"),
    }
}

/// A scene's path is taken as relative to the project or, if it is not there, to the current folder.
fn load_scene(
    args: &RunArgs,
    project: &Project,
    name: &mut String,
) -> riposte_world::Result<Scene> {
    *name = args
        .scene
        .as_ref()
        .map_or(project.start_scene().into(), |path| path.to_string_lossy().into_owned());
    match &args.scene {
        Some(path)
            if path.is_absolute() || (path.exists() && !project.root().join(path).exists()) =>
        {
            Scene::load(path)
        }
        _ => project.read(name, Scene::parse),
    }
}
