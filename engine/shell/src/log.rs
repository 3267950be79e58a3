//! Tells of what goes wrong in a window, which may have been opened with no terminal.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{Seek, Write},
    path::PathBuf,
    sync::{Mutex, OnceLock},
};

/// A game that prints in every tick must not fill a disk. In bytes.
const LARGEST: u64 = 4 << 20;

static LOG: OnceLock<(PathBuf, File)> = OnceLock::new();

static LATEST_PANIC: Mutex<String> = Mutex::new(String::new());

pub(crate) fn latest_panic() -> String {
    LATEST_PANIC.lock().map(|text| text.clone()).unwrap_or_default()
}

fn program_name() -> String {
    let program = std::env::current_exe().unwrap_or_default();
    program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn create() -> Option<(PathBuf, File)> {
    let folder = dirs::data_local_dir()?.join("riposte").join("logs");
    let path = folder.join(program_name() + ".log");
    fs::create_dir_all(folder).ok()?;
    // A player starts the game again before looking for the cause.
    fs::rename(&path, path.with_extension("previous.log")).ok();
    File::create(&path).ok().map(|file| (path, file))
}

/// From now on, notes are also written to a file, and a panic is a [`fatal`] error.
pub(crate) fn open() {
    if let Some(log) = create() {
        LOG.set(log).ok();
    }
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        usual(panic);
        if let Ok(mut text) = LATEST_PANIC.lock() {
            *text = panic.to_string();
        }
        if std::thread::current().name() == Some("main") { fatal(panic) } else { note(panic) }
    }));
}

pub(crate) fn note(line: impl Display) {
    if let Some(mut file) = LOG.get().map(|it| &it.1)
        && file.stream_position().is_ok_and(|length| length < LARGEST)
    {
        writeln!(file, "{line}").ok();
    }
}

/// On Windows, it waits until the player has read it.
pub(crate) fn fatal(error: impl Display) {
    if let Some(mut file) = LOG.get().map(|it| &it.1) {
        writeln!(file, "error: {error:#}").ok();
    }
    #[cfg(windows)]
    {
        let more = LOG.get().map(|it| format!("\n\nThe log is in {}", it.0.display()));
        crate::win32::show_error(
            &program_name(),
            &format!("{error:#}{}", more.unwrap_or_default()),
        );
    }
}

/// Lets a Windows program that opens no console print to the one that it was started from.
/// Elsewhere it does nothing.
pub fn attach_console() {
    #[cfg(windows)]
    crate::win32::attach_console();
}
