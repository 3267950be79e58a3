//! Bug reports: a replay of the whole run, with its log.
//!
//! A run's input goes into a journal on disk, before each tick. So it takes no memory, and is still there
//! when the process has been killed. The journal's first line is an empty replay. Each later one is an
//! [`Entry`], or is empty for a tick with the same input as the one before.

use std::{
    collections::{HashSet, VecDeque},
    fs::{self, File},
    io::{BufRead, BufReader, Seek, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use riposte_game::{BugReport, Game, Message, Replay, Setup, assets::Project};
use riposte_world::{Error, Input, Key, Result};
use serde::{Deserialize, Serialize};

use crate::{log, print_note};

const JOURNAL_ENDING: &str = ".journal";
const REPORT_START: &str = "bug-";
const REPORT_ENDING: &str = ".replay.json";
/// The action that a project can bind in place of F12.
const ACTION: &str = "report_bug";
/// The oldest in a folder are deleted.
const MOST_REPORTS: usize = 50;
/// How many errors of one run get a report. Later ones mostly follow from the first.
const MOST_ERRORS: usize = 5;
const LOG_LINES: usize = 1000;
/// In bytes, which is about ten hours of a mouse that never rests. The log may take a tenth.
const LARGEST_JOURNAL: u64 = 150 << 20;
const NOTICE_TIME: Duration = Duration::from_secs(8);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Input(Box<Input>),
    Log(String),
    /// The journal has no room for any more ticks.
    Full,
}

pub(crate) struct Reporter {
    /// Locked, so that another run can tell it from one that a crash has left.
    journal: File,
    path: PathBuf,
    is_full: bool,
    logged_bytes: u64,
    /// The latest lines, once the journal has no room for them.
    later_log: VecDeque<String>,
    latest: Input,
    keys: Vec<Key>,
    errors: HashSet<String>,
    notice: Option<(String, Instant)>,
}

/// The files in a folder with a start and an ending, sorted.
fn files_in(folder: &Path, start: &str, ending: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_wanted = |name: &str| name.starts_with(start) && name.ends_with(ending);
    let mut all = Vec::from_iter(
        entries.filter(|it| is_wanted(&it.file_name().to_string_lossy())).map(|it| it.path()),
    );
    all.sort();
    all
}

fn keep_latest(lines: &mut VecDeque<String>, line: String) {
    if lines.len() == LOG_LINES {
        lines.pop_front();
    }
    lines.push_back(line);
}

/// A line that a crash has cut short ends it.
fn read_journal(mut journal: &File, reason: &str, later_log: &VecDeque<String>) -> Result<Replay> {
    journal.rewind().map_err(Error::new)?;
    let mut lines = BufReader::new(journal).lines().map_while(std::io::Result::ok);
    let mut replay: Replay =
        serde_json::from_str(&lines.next().unwrap_or_default()).map_err(Error::new)?;
    let (mut input, mut log, mut reason) = (Input::default(), VecDeque::new(), reason.to_owned());
    for line in lines {
        match serde_json::from_str(&line) {
            Ok(Entry::Input(new)) => {
                input = *new;
                replay.record_input(&input);
            }
            Ok(Entry::Log(line)) => keep_latest(&mut log, line),
            Ok(Entry::Full) => {
                reason +=
                    " (The run was too long to be kept whole, so the replay ends before this.)"
            }
            Err(_) if line.is_empty() => replay.record_input(&input),
            Err(_) => break,
        }
    }
    later_log.iter().for_each(|line| keep_latest(&mut log, line.clone()));
    replay.report = Some(BugReport { reason, log: log.into() });
    Ok(replay)
}

fn save_report(folder: &Path, replay: &Replay) -> Result<PathBuf> {
    let time = chrono::Local::now().format("%Y-%m-%d-%H%M%S-%3f");
    let path = folder.join(format!("{REPORT_START}{time}-tick-{}{REPORT_ENDING}", replay.ticks()));
    replay.save(&path)?;
    for old in files_in(folder, REPORT_START, REPORT_ENDING).iter().rev().skip(MOST_REPORTS) {
        fs::remove_file(old).ok();
    }
    Ok(path)
}

fn describe(outcome: Result<PathBuf>) -> String {
    match outcome {
        Ok(path) => format!("Saved a bug report: {}", path.display()),
        Err(error) => format!("warning: a bug report cannot be saved: {error}"),
    }
}

/// Makes reports of the journals that no running game holds.
fn report_crashes(folder: &Path) {
    for path in files_in(folder, "", JOURNAL_ENDING) {
        let Some(journal) = File::open(&path).ok().filter(|it| it.try_lock().is_ok()) else {
            continue;
        };
        let reason = "The game ended without being closed: it crashed, or was killed.";
        // One that cannot be read has been left before its first tick, or is about to be locked.
        if let Ok(replay) = read_journal(&journal, reason, &VecDeque::new()) {
            print_note(describe(save_report(folder, &replay)));
            drop(journal);
            fs::remove_file(path).ok();
        }
    }
}

impl Reporter {
    pub(crate) fn new(folder: &Path, project: &Project, setup: &Setup) -> Result<Self> {
        report_crashes(folder);
        let path = folder.join(format!("{:016x}{JOURNAL_ENDING}", fastrand::u64(..)));
        let create = || {
            fs::create_dir_all(folder)?;
            let mut journal =
                File::options().read(true).append(true).create_new(true).open(&path)?;
            journal.lock()?;
            journal.write_all((serde_json::to_string(&Replay::of(setup))? + "\n").as_bytes())?;
            std::io::Result::Ok(journal)
        };
        let journal = create().map_err(|error| Error::new(error).in_file(&path))?;
        let is_free = |key: &Key| !project.actions().values().flatten().any(|bound| bound == key);
        let keys = project.actions().get(ACTION).cloned();
        Ok(Self {
            journal,
            path,
            is_full: false,
            logged_bytes: 0,
            later_log: VecDeque::new(),
            latest: Input::default(),
            keys: keys.unwrap_or_else(|| Key::named("f12").into_iter().filter(is_free).collect()),
            errors: HashSet::new(),
            notice: None,
        })
    }

    fn append(&mut self, entry: Option<Entry>) {
        let line = entry.and_then(|it| serde_json::to_string(&it).ok()).unwrap_or_default() + "\n";
        self.is_full |= self.journal.write_all(line.as_bytes()).is_err();
    }

    /// Call it before the tick is played.
    pub(crate) fn begin_tick(&mut self, input: &Input) {
        if self.is_full {
            return;
        } else if *input == self.latest {
            return self.append(None);
        }
        self.latest.clone_from(input);
        self.is_full = self.journal.stream_position().is_ok_and(|length| length > LARGEST_JOURNAL);
        self.append(Some(if self.is_full {
            Entry::Full
        } else {
            Entry::Input(input.clone().into())
        }));
    }

    /// Call it after the tick, with the messages that have come of it.
    pub(crate) fn end_tick(&mut self, game: &Game, input: &Input, messages: &[Message]) {
        self.log(game, messages);
        if self.keys.iter().any(|key| input.was_pressed(*key)) {
            let news = self.report("The player asked for a report.", Some(game));
            self.notice = Some((news, Instant::now()));
        }
    }

    pub(crate) fn log(&mut self, game: &Game, messages: &[Message]) {
        let mut first_new_error = None;
        for message in messages {
            let line = format!("[tick {}] {message}", game.ticks());
            self.logged_bytes += line.len() as u64;
            if self.logged_bytes < LARGEST_JOURNAL / 10 {
                self.append(Some(Entry::Log(line)));
            } else {
                keep_latest(&mut self.later_log, line);
            }
            if let Message::Error(error) = message
                && first_new_error.is_none()
                && self.errors.len() < MOST_ERRORS
                && self.errors.insert(error.to_string())
            {
                first_new_error = Some(error);
            }
        }
        if let Some(error) = first_new_error {
            self.report(&error.to_string(), Some(game));
        }
    }

    /// Returns what it has told the user. The game, if it is whole, gives a hash to check the replay by.
    pub(crate) fn report(&mut self, reason: &str, game: Option<&Game>) -> String {
        let write = |mut replay: Replay| {
            if let Some(game) = game.filter(|game| game.ticks() == replay.ticks()) {
                replay.finish(game);
            }
            save_report(self.path.parent().unwrap_or(&self.path), &replay)
        };
        let news = describe(read_journal(&self.journal, reason, &self.later_log).and_then(write));
        print_note(&news);
        news
    }

    /// What to show the player now.
    pub(crate) fn notice(&self) -> Option<&str> {
        self.notice
            .as_ref()
            .filter(|(_, since)| since.elapsed() < NOTICE_TIME)
            .map(|(text, _)| text.as_str())
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.report(&format!("The game crashed. {}", log::latest_panic()), None);
        }
        fs::remove_file(&self.path).ok();
    }
}
