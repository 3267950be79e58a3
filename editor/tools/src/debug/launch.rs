//! What `launch` asks for.

use std::{collections::VecDeque, path::PathBuf};

use anyhow::{Context, bail, ensure};
use riposte_assets::{Assets, Project};
use riposte_game::{Replay, Setup, TestName, find_tests};
use riposte_shell::{fresh_seed, usual_slots};
use riposte_world::{Scene, TICKS_PER_SECOND};
use serde::Deserialize;
use serde_json::Value;

/// An hour of play.
const HEADLESS_TICKS: u64 = 3600 * TICKS_PER_SECOND as u64;

/// Clients add fields of their own, so unknown ones are no error.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Arguments {
    project: Option<PathBuf>,
    scene: Option<String>,
    replay: Option<PathBuf>,
    test: Option<String>,
    headless: Option<bool>,
    seed: Option<u64>,
    ticks: Option<u64>,
    stop_on_entry: bool,
    no_debug: bool,
}

pub(super) struct Launch {
    pub(super) assets: Assets,
    pub(super) scene: Scene,
    /// What each game that has yet to be played starts with. There are several only for tests.
    pub(super) games: VecDeque<Setup>,
    pub(super) replay: Option<Replay>,
    pub(super) is_headless: bool,
    pub(super) last_tick: u64,
    pub(super) stops_on_entry: bool,
    pub(super) is_plain: bool,
}

/// The test with just that name, or else all with it in their name or their file's path.
fn tests_called(assets: &Assets, wanted: &str) -> anyhow::Result<Vec<TestName>> {
    let wanted = &assets.project().relative(wanted.as_ref()).unwrap_or(wanted.into());
    let found = find_tests(assets, &Setup::default(), wanted);
    let is_exact = found.iter().any(|(test, _)| test.name == *wanted);
    let (sound, broken): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|(_, error)| error.is_none());
    if sound.is_empty() {
        match broken.into_iter().find_map(|(_, error)| error) {
            Some(error) => return Err(error.into()),
            None => bail!("no test has `{wanted}` in its name or its file's path"),
        }
    }
    Ok(sound
        .into_iter()
        .map(|(test, _)| test)
        .filter(|test| !is_exact || test.name == *wanted)
        .collect())
}

impl Launch {
    pub(super) fn read(arguments: Value) -> anyhow::Result<Self> {
        let arguments: Arguments = riposte_world::json::from_value(arguments)?;
        let folder = arguments
            .project
            .context("`launch` needs `project`, the folder with the game's riposte.toml")?;
        let assets = Assets::new(Project::open(&folder)?);
        let project = assets.project();
        ensure!(
            arguments.test.is_none() || (arguments.replay.is_none() && arguments.scene.is_none()),
            "a test loads its own scene and makes its own input, so `test` goes with neither `scene` nor `replay`"
        );
        let replay =
            arguments.replay.map(|path| Replay::load(&project.root().join(path))).transpose()?;
        let is_headless = arguments.headless.unwrap_or(arguments.test.is_some());
        let mut setup = replay.as_ref().map(Replay::setup).unwrap_or_default();
        if replay.is_none() {
            setup.scene_file = project.start_scene().into();
            if !is_headless && arguments.test.is_none() {
                (setup.seed, setup.slots) = (fresh_seed(), usual_slots(project));
            }
        }
        setup.seed = arguments.seed.unwrap_or(setup.seed);
        let scene_file =
            arguments.scene.map(|path| project.relative(path.as_ref()).unwrap_or(path));
        setup.scene_file = scene_file.unwrap_or(setup.scene_file);
        let games: VecDeque<_> = match &arguments.test {
            Some(wanted) => {
                tests_called(&assets, wanted)?.iter().map(|test| setup.for_test(test)).collect()
            }
            None => [setup].into(),
        };
        let usual_end = if is_headless { HEADLESS_TICKS } else { u64::MAX };
        Ok(Self {
            scene: games[0].read_scene(project)?,
            last_tick: arguments.ticks.or(replay.as_ref().map(Replay::ticks)).unwrap_or(usual_end),
            assets,
            games,
            replay,
            is_headless,
            stops_on_entry: arguments.stop_on_entry,
            is_plain: arguments.no_debug,
        })
    }
}
