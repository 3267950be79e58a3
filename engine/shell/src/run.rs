//! Playing a project: `riposte run`, and all of `riposte-player`.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::bail;
use riposte_game::{
    Game, Preload, Replay, RollbackCheck, Setup, Slots,
    assets::{Assets, Project},
};
use riposte_language::{Services, Settings};
use riposte_render::{Quality, Shaders};
use riposte_world::{Registry, Scene};

use crate::{
    EXPORT_SHADERS, Playing, WindowSettings,
    export::own_project,
    log, open_window,
    output::Screenshots,
    player::{Player, Run},
    print_line, print_note, profile,
    reports::Reporter,
};

const USUAL_SIZE: [u32; 2] = [1280, 720];
const HEADLESS_TICKS: u64 = 600;
const LONGEST_SIDE: u32 = 8192;
const REPORTS: &str = "reports";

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
    /// Where bug reports are written [default: `reports` beside the saved games, or nowhere if headless]
    #[arg(long, value_name = "DIR", conflicts_with = "replay")]
    reports: Option<PathBuf>,
    /// Time every Lua function, print the dearest, and write a trace that Perfetto opens
    #[arg(long, value_name = "JSON", conflicts_with = "check_rollback")]
    profile: Option<PathBuf>,
    /// After every tick, go back this many ticks and play them again, and fail if anything differs. It implies --headless, and writes no saves
    #[arg(long, value_name = "N", value_parser = parse_rollback)]
    check_rollback: Option<u16>,
    /// Save a picture of the last tick
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// Also save a picture of every Nth tick, with the tick's number added to the screenshot's name
    #[arg(long, value_name = "N", requires_all = ["screenshot", "headless"], value_parser = clap::value_parser!(u64).range(1..))]
    screenshot_every: Option<u64>,
    /// The size of the window and of the screenshot [default: 1280x720, or the window's as it was last closed]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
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

fn usual_folder(project: &Project) -> Option<PathBuf> {
    dirs::data_dir().map(|data| data.join("riposte").join(project.save_folder()))
}

/// The player's files for a project, in the user's data folder.
pub fn usual_slots(project: &Project) -> Slots {
    usual_folder(project).map(Slots::in_folder).unwrap_or_default()
}

/// Where a project's game writes its bug reports, unless it is told otherwise.
pub fn usual_reports(project: &Project) -> Option<PathBuf> {
    usual_folder(project).map(|folder| folder.join(REPORTS))
}

/// For a run that a person plays. It is short enough to type, and for any reader of JSON.
pub fn fresh_seed() -> u64 {
    fastrand::u32(..).into()
}

/// All that a run starts from.
struct Start {
    assets: Assets,
    scene: Arc<Scene>,
    setup: Setup,
    replay: Option<Replay>,
}

impl Start {
    fn read(args: &RunArgs, project: Project, registry: Registry) -> riposte_world::Result<Self> {
        let replay = args.replay.as_deref().map(Replay::load).transpose()?;
        let mut setup = replay.as_ref().map(Replay::setup).unwrap_or_default();
        setup.registry = registry.into();
        let seed = args.seed.or(replay.as_ref().map(|it| it.seed));
        setup.seed = seed.unwrap_or_else(|| if args.headless { 0 } else { fresh_seed() });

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
        setup.scene_file = given.unwrap_or(project.start_scene().into());
        let scene = setup.read_scene(&project)?;
        setup.slots = match (&replay, &args.saves) {
            (Some(replay), _) => replay.slots.clone(),
            (_, Some(folder)) => Slots::in_folder(folder.clone()),
            _ if args.headless => Slots::default(),
            _ => usual_slots(&project),
        };
        Ok(Self { assets: Assets::new(project), scene: scene.into(), setup, replay })
    }

    fn run(self, args: &RunArgs, prepare: impl FnOnce(&mut Game)) -> riposte_world::Result<Run> {
        let Self { assets, scene, setup, replay } = self;
        let recording = args.record.as_ref().map(|_| Replay::of(&setup));
        let usual = || {
            args.saves
                .as_ref()
                .map(|it| it.join(REPORTS))
                .or_else(|| usual_reports(assets.project()))
        };
        let reports =
            args.reports.clone().or_else(|| usual().filter(|_| !args.headless && replay.is_none()));
        let reporter = reports.and_then(|folder| {
            let refuse = |error| {
                print_note(format_args!("warning: this run can leave no bug report: {error}"))
            };
            Reporter::new(&folder, assets.project(), &setup).map_err(refuse).ok()
        });
        let last_tick = args.ticks.or(replay.as_ref().map(Replay::ticks));
        let last_tick = last_tick.unwrap_or(if args.headless { HEADLESS_TICKS } else { u64::MAX });
        let mut playing = Playing::new(Game::start(assets, &scene, setup)?);
        (playing.recording, playing.replay, playing.services) =
            (recording, replay, args.voice.services());
        playing.rollback = args.check_rollback.map(RollbackCheck::new);
        (playing.reporter, playing.profiler) =
            (reporter, args.profile.as_ref().map(|_| Default::default()));
        prepare(&mut playing.game);
        let mut run = Run { playing, last_tick, errors: 0, quality: args.quality };
        run.show_messages();
        Ok(run)
    }

    fn play_headless(self, args: &RunArgs, prepare: impl FnOnce(&mut Game)) -> anyhow::Result<Run> {
        let mut run = self.run(args, prepare)?;
        let mut series = match args.screenshot.as_deref().zip(args.screenshot_every) {
            Some((path, every)) => Some((
                path,
                every,
                Screenshots::new(args.size.unwrap_or(USUAL_SIZE), run.quality())?,
            )),
            None => None,
        };
        while !run.is_over() {
            // Saves on disk say when they were made. Any other headless run is the same every time.
            if args.saves.is_some() {
                run.playing.tell_time();
            }
            run.playing.step_headless();
            let tick = run.playing.game.ticks();
            if let Some((path, every, screenshots)) = &mut series
                && tick.is_multiple_of(*every)
            {
                screenshots.save(&numbered(path, tick), &mut run.playing)?;
            }
            run.show_messages();
        }
        save_recording(args, &mut run).map(|()| run)
    }

    fn play_in_window(
        self,
        args: &RunArgs,
        shaders: &Shaders,
        prepare: impl FnOnce(&mut Game),
    ) -> anyhow::Result<Run> {
        let project = self.assets.project().clone();
        let mut settings = WindowSettings::new(project.name(), USUAL_SIZE);
        (settings.size, settings.shaders) = (args.size, shaders.clone());
        let preload = Preload::start(&self.assets, &self.setup.registry, self.scene.clone());
        let mut player =
            Player::new(project.clone(), preload, Box::new(|| self.run(args, prepare)));
        let shown = if player.has_failed() { Ok(()) } else { open_window(&settings, &mut player) };
        let mut run = player.finish()?;
        run.show_messages();
        if let (Err(error), Some(reporter)) = (&shown, &mut run.playing.reporter)
            && run.playing.game.ticks() > 0
        {
            reporter.report(&format!("{error:#}"), Some(&run.playing.game));
        }
        // A run that ends in a lost display is the one most worth having.
        if shown.is_ok() || run.playing.game.ticks() > 0 {
            save_recording(args, &mut run)?;
        }
        shown.map(|()| run)
    }
}

/// `shot.png` becomes `shot-000120.png`, so that the files sort by their ticks.
fn numbered(path: &Path, tick: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{tick:06}.png"));
    path.with_file_name(name)
}

fn save_recording(args: &RunArgs, Run { playing, .. }: &mut Run) -> anyhow::Result<()> {
    if let Some((path, recording)) = args.record.as_ref().zip(playing.recording.as_mut()) {
        recording.finish(&playing.game);
        recording.save(path)?;
    }
    Ok(())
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
    let folder = args.project.clone().or_else(own_project).unwrap_or(".".into());
    let shaders = Shaders::open(Some(&*folder.join(EXPORT_SHADERS)).filter(|_| !args.headless));
    let play = || {
        let start = Start::read(args, Project::open(&folder)?, registry)?;
        let seed = start.setup.seed;
        let run = if args.headless {
            start.play_headless(args, prepare)
        } else {
            start.play_in_window(args, &shaders, prepare)
        };
        run.map(|run| (run, seed))
    };
    let (mut run, seed) = if args.headless {
        play()?
    } else {
        log::open();
        play().inspect_err(|error| log::fatal(error))?
    };
    if let Some(path) = &args.screenshot {
        Screenshots::new(args.size.unwrap_or(USUAL_SIZE), run.quality())?
            .save(path, &mut run.playing)?;
        run.show_messages();
    }

    let profiler = run.playing.profiler.take().map(|it| it.take());
    if let Some((path, profiler)) = args.profile.as_ref().zip(profiler.as_ref()) {
        riposte_world::files::write(path, &profiler.trace())?;
        print_note(profile::table(profiler));
    }

    let Playing { game, divergence, replay, rollback, rollback_difference, .. } = &run.playing;
    let (ticks, state_hash) = (game.ticks(), format!("{:016x}", game.state_hash()));
    let diverged_at = divergence.as_ref().map(|_| ticks);
    let rollbacks = rollback.as_ref().map_or(0, RollbackCheck::rollbacks);
    let difference = rollback_difference
        .as_ref()
        .map(|it| serde_json::json!({ "tick": it.tick, "from": it.from, "systems": it.systems }));
    let is_unverified = replay.as_ref().is_some_and(|it| !it.can_be_verified());
    match json {
        true => print_line(serde_json::json!({
            "ticks": ticks, "state_hash": state_hash, "seed": seed, "errors": run.errors,
            "diverged_at": diverged_at, "unverified": is_unverified,
            "rollbacks": rollbacks,
            "rollback_difference": difference,
            "shaders_translated": shaders.translated(),
            "profile": profiler.as_ref().map(profile::to_json),
        })),
        false if rollback.is_some() => print_line(format_args!(
            "{ticks} ticks, {rollbacks} rollbacks, state hash {state_hash}"
        )),
        false => print_line(format_args!("{ticks} ticks, state hash {state_hash}")),
    }
    if let Some(difference) = rollback_difference {
        bail!("{difference}");
    }
    match (divergence.clone().zip(args.replay.as_ref()), run.errors) {
        (Some((divergence, file)), _) => Err(divergence.in_file(file).into()),
        (_, 0) => Ok(()),
        (_, 1) => bail!("the game reported an error"),
        (_, several) => bail!("the game reported {several} errors"),
    }
}
