//! Playing a project: `riposte run`, and all of `riposte-player`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use riposte_game::{
    Display, Game, Message, Replay, RollbackCheck, Setup, Slots,
    assets::{Assets, Project},
};
use riposte_language::{Services, Settings};
use riposte_render::{Quality, View};
use riposte_world::{Registry, Scene, files};

use crate::{
    App, ICON_FILE, Picture, Placement, Playing, USUAL_ICON, export::own_project, open_window,
    output::save_game_screenshot, print_line, print_note, show_icon,
};

const HEADLESS_TICKS: u64 = 600;
const LONGEST_SIDE: u32 = 8192;

/// How to play a project.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct RunArgs {
    /// The project's folder [default: an exported game's own, or else the current one]
    project: Option<PathBuf>,
    /// The scene to play in place of the project's first
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// Simulate as fast as possible, with no window and no input
    #[arg(long)]
    headless: bool,
    /// Stop after this many ticks, of which there are 60 a second [default: the replay's, or 600 if headless]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Decides every random number [default: the replay's, or 0 if headless, or else a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the run's input and state hashes to a replay file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Take the input from a replay file, and fail at the first tick that differs from it
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Where saved games, rebound keys and settings are kept [default: the user's data folder, or memory if headless]
    #[arg(long, value_name = "DIR", conflicts_with = "replay")]
    saves: Option<PathBuf>,
    /// After every tick, go back this many ticks and play them again, and fail if anything differs. It implies --headless, and writes no saves
    #[arg(long, value_name = "N", value_parser = parse_rollback)]
    check_rollback: Option<u16>,
    /// Save a picture of the last tick
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// The size of the window and of the screenshot
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// low, medium or high [default: the game's choice, or else what suits the GPU, or high if headless]
    #[arg(long)]
    quality: Option<Quality>,
    #[command(flatten)]
    voice: VoiceArgs,
}

/// The model that gives characters their voices.
#[derive(Clone, Debug, clap::Args)]
pub struct VoiceArgs {
    /// An OpenAI-compatible server that words the dialogue; its key is read from RIPOSTE_MODEL_KEY
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,
    /// The name of its model
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
}

impl VoiceArgs {
    /// The models that these and, after them, the environment name.
    pub fn services(&self) -> Services {
        let mut settings = Settings::from_env();
        settings.url = self.model_url.clone().or(settings.url);
        settings.model = self.model.clone().or(settings.model);
        Services::new(settings)
    }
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

/// Parses the depth of `--check-rollback`.
pub fn parse_rollback(text: &str) -> Result<u16, String> {
    let depth = text.trim().parse().ok().filter(|it| (1..=RollbackCheck::DEEPEST).contains(it));
    depth.ok_or_else(|| format!("expected a number of ticks from 1 to {}", RollbackCheck::DEEPEST))
}

/// The player's files for a project, in the user's data folder.
pub fn usual_slots(project: &Project) -> Slots {
    let folder = dirs::data_dir().map(|data| data.join("riposte").join(project.save_folder()));
    folder.map(Slots::in_folder).unwrap_or_default()
}

/// For a run that a person plays. It is short enough to type, and for any reader of JSON.
pub fn fresh_seed() -> u64 {
    fastrand::u32(..).into()
}

struct Player {
    playing: Playing,
    seed: u64,
    last_tick: u64,
    errors: usize,
    quality: Option<Quality>,
    /// Until the window has been given it.
    icon: Option<Vec<u8>>,
    is_fullscreen: bool,
}

impl Player {
    fn start(args: &RunArgs, project: Project, registry: Registry) -> riposte_world::Result<Self> {
        let replay = args.replay.as_deref().map(Replay::load).transpose()?;
        let mut setup = Setup::default();
        setup.registry = registry.into();
        let seed = args.seed.or(replay.as_ref().map(|it| it.seed));
        setup.seed = seed.unwrap_or_else(|| if args.headless { 0 } else { fresh_seed() });
        setup.timeouts = replay.as_ref().and_then(Replay::timeouts);
        let seed = setup.seed;
        if let Some((file, _)) =
            args.replay.as_ref().zip(replay.as_ref()).filter(|it| !it.1.can_be_verified())
        {
            print_note(format_args!(
                "{}: another version of the simulation recorded it, so its input is played, and it cannot be verified",
                file.display()
            ));
        }
        let given = args.scene.as_ref().map(|path| path.to_string_lossy().into_owned());
        let given = given.or(replay.as_ref().map(|it| it.scene.clone()));
        setup.scene_file = given.clone().unwrap_or(project.start_scene().into());
        let scene = match given.as_deref().map(Path::new) {
            // A path that is not in the project is taken from the current folder.
            Some(path)
                if path.is_absolute() || (path.exists() && !project.root().join(path).exists()) =>
            {
                Scene::load(path)?
            }
            _ => project.read(&setup.scene_file, Scene::parse)?,
        };
        setup.slots = match (&replay, &args.saves) {
            (Some(replay), _) => replay.slots.clone(),
            (_, Some(folder)) => Slots::in_folder(folder.clone()),
            _ if args.headless => Slots::default(),
            _ => usual_slots(&project),
        };
        let recording =
            args.record.as_ref().map(|_| Replay::new(&setup.scene_file, setup.seed, &setup.slots));
        let last_tick = args.ticks.or(replay.as_ref().map(Replay::ticks));
        let last_tick = last_tick.unwrap_or(if args.headless { HEADLESS_TICKS } else { u64::MAX });
        let icon =
            project.find(ICON_FILE).and_then(|it| files::read(&it)).unwrap_or(USUAL_ICON.into());
        let mut playing = Playing::new(Game::start(Assets::new(project), &scene, setup)?);
        (playing.recording, playing.replay, playing.services) =
            (recording, replay, args.voice.services());
        playing.rollback = args.check_rollback.map(RollbackCheck::new);
        Ok(Self {
            playing,
            seed,
            last_tick,
            errors: 0,
            quality: args.quality,
            icon: Some(icon),
            is_fullscreen: false,
        })
    }

    fn quality(&self) -> Option<Quality> {
        self.quality.or(self.playing.game.display().quality.and_then(|it| it.parse().ok()))
    }

    fn dress_window(&mut self, context: &egui::Context) {
        self.icon.take().into_iter().for_each(|icon| show_icon(context, &icon));
        let is_fullscreen = self.playing.game.display().is_fullscreen;
        if std::mem::replace(&mut self.is_fullscreen, is_fullscreen) != is_fullscreen {
            context.send_viewport_cmd(egui::ViewportCommand::Fullscreen(is_fullscreen));
        }
    }

    fn show_messages(&mut self) {
        for message in self.playing.take_messages() {
            self.errors += usize::from(matches!(message, Message::Error(_)));
            print_note(message);
        }
    }
}

impl App for Player {
    fn update(&mut self, ui: &mut egui::Ui) {
        self.playing.advance(ui.ctx(), ui.max_rect(), self.last_tick);
        self.playing.paint(ui.painter(), ui.max_rect());
        self.show_messages();
        self.dress_window(ui.ctx());
        if self.playing.is_over(self.last_tick) {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }

    fn picture(&mut self, draw: &mut dyn FnMut(Picture)) {
        let world = self.playing.game.world();
        draw(Picture::new(&world, View::of(&world), Placement::Window).at(self.quality()));
    }

    fn display(&self) -> Display {
        self.playing.game.display()
    }

    fn poll(&mut self) -> bool {
        // An edit is no input, so a replay could not hold it.
        if self.playing.recording.is_none() && self.playing.replay.is_none() {
            self.playing.game.assets().reload_changed();
        }
        false
    }
}

/// Plays a project to its end, and prints the ticks and the state's hash.
pub fn run(args: &RunArgs, json: bool) -> anyhow::Result<()> {
    run_with(args, json, riposte_game::registry(), |_| ())
}

/// A thread that only waits for the workers loses its core, and its caches, several times a tick.
fn work_beside_the_pool() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // A pool of this thread alone would never serve those that load models and hear sentences.
    if cores > 1 && std::env::var_os("RAYON_NUM_THREADS").is_none() {
        // A program may have set up its own.
        rayon::ThreadPoolBuilder::new().use_current_thread().build_global().ok();
    }
}

/// As [`run`], for a program with components of its own. `prepare` adds its systems and subscribers.
pub fn run_with(
    args: &RunArgs,
    json: bool,
    registry: Registry,
    prepare: impl FnOnce(&mut Game),
) -> anyhow::Result<()> {
    work_beside_the_pool();
    let args =
        &RunArgs { headless: args.headless || args.check_rollback.is_some(), ..args.clone() };
    let project = Project::open(&args.project.clone().or_else(own_project).unwrap_or(".".into()))?;
    let title = project.name().to_owned();
    let mut player = Player::start(args, project, registry)?;
    prepare(&mut player.playing.game);
    player.show_messages();
    while args.headless && !player.playing.is_over(player.last_tick) {
        // Saves on disk say when they were made. Any other headless run is the same every time.
        if args.saves.is_some() {
            player.playing.tell_time();
        }
        player.playing.step_headless();
        player.show_messages();
    }
    let shown = if args.headless { Ok(()) } else { open_window(&title, args.size, &mut player) };
    // A run that ends in a lost display is the one most worth having.
    let has_run = shown.is_ok() || player.playing.game.ticks() > 0;
    if let Some((path, recording)) =
        args.record.as_ref().zip(player.playing.recording.as_mut()).filter(|_| has_run)
    {
        recording.finish(&player.playing.game);
        recording.save(path)?;
    }
    shown?;
    if let Some(path) = &args.screenshot {
        let quality = player.quality();
        save_game_screenshot(path, args.size, &mut player.playing, quality)?;
        player.show_messages();
    }

    let Playing { game, divergence, replay, rollback, rollback_difference, .. } = &player.playing;
    let (ticks, state_hash) = (game.ticks(), format!("{:016x}", game.state_hash()));
    let diverged_at = divergence.as_ref().map(|_| ticks);
    let rollbacks = rollback.as_ref().map_or(0, RollbackCheck::rollbacks);
    let difference = rollback_difference
        .as_ref()
        .map(|it| serde_json::json!({ "tick": it.tick, "from": it.from, "systems": it.systems }));
    let is_unverified = replay.as_ref().is_some_and(|it| !it.can_be_verified());
    match json {
        true => print_line(serde_json::json!({
            "ticks": ticks, "state_hash": state_hash, "seed": player.seed, "errors": player.errors,
            "diverged_at": diverged_at, "unverified": is_unverified,
            "rollbacks": rollbacks,
            "rollback_difference": difference,
        })),
        false if rollback.is_some() => print_line(format_args!(
            "{ticks} ticks, {rollbacks} rollbacks, state hash {state_hash}"
        )),
        false => print_line(format_args!("{ticks} ticks, state hash {state_hash}")),
    }
    if let Some(difference) = rollback_difference {
        bail!("{difference}");
    }
    match (divergence.clone().zip(args.replay.as_ref()), player.errors) {
        (Some((divergence, file)), _) => Err(divergence.in_file(file).into()),
        (_, 0) => Ok(()),
        (_, 1) => bail!("the game reported an error"),
        (_, several) => bail!("the game reported {several} errors"),
    }
}
