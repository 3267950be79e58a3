//! Exports a game: a folder with the player and the files in use, and an archive of that.

mod archive;
mod replace;
mod usage;

use std::{
    env::consts::EXE_SUFFIX,
    fs, io,
    path::{Path, PathBuf},
};

use riposte_assets::Project;
use riposte_shell::{EXPORT_FOLDER, EXPORT_MARK, ICON_FILE, USUAL_ICON, print_line, print_note};
use riposte_world::{Error, Result, files, json};
use serde::{Deserialize, Serialize};

use super::check;

const ICON: &str = "icon.png";
const LICENCES: &str = "licences";
const NOTICES: [(&str, &str); 2] = [
    ("riposte.txt", include_str!("../../../../LICENSE")),
    ("third-party.txt", include_str!("../../../../runtime/third-party.txt")),
];
const MARK_VERSION: u64 = 1;

#[derive(Default, clap::Args)]
pub(crate) struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    pub(crate) project: PathBuf,
    /// The folder to write. The archive is DIR.zip
    #[arg(short, long, value_name = "DIR")]
    pub(crate) output: PathBuf,
    /// Take every file under `assets` and `scripts`, in use or not
    #[arg(long)]
    pub(crate) all: bool,
    /// Another build of the player, such as one for Windows [default: the one beside this program]
    #[arg(long, value_name = "FILE")]
    pub(crate) player: Option<PathBuf>,
}

/// What tells a later export which files are its to replace.
#[derive(Serialize, Deserialize)]
struct Mark {
    version: u64,
    executable: String,
}

pub(crate) struct Export {
    pub(crate) executable: PathBuf,
    pub(crate) archive: PathBuf,
    files: Vec<String>,
    left_out: Vec<String>,
}

fn blame(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::new(error).in_file(path)
}

/// A game's name, as one that every file system and shell takes.
pub(crate) fn file_name_for(project: &Project) -> String {
    let title = project.name().to_lowercase();
    let words = title.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    let name: String = Vec::from_iter(words).join("-").chars().take(50).collect();
    let is_taken = ["", EXPORT_FOLDER, LICENCES, "con", "prn", "aux", "nul"].contains(&&*name);
    if is_taken { "play".into() } else { name }
}

fn find_player(args: &Args) -> Result<PathBuf> {
    let beside = || {
        let own = std::env::current_exe().and_then(|it| it.canonicalize()).map_err(Error::new)?;
        Ok(own.with_file_name(format!("riposte-player{EXE_SUFFIX}")))
    };
    let player = args.player.clone().map_or_else(beside, Ok)?;
    let cause = "no such file; install riposte-player beside riposte, or name it with --player";
    if player.is_file() { Ok(player) } else { Err(Error::new(cause).in_file(player)) }
}

fn require_sound(project: &Path, otherwise: &str) -> Result<()> {
    let problems = String::from_iter(check::problems(project).iter().map(|it| format!("\n{it}")));
    if problems.is_empty() { Ok(()) } else { Err(Error::new(format!("{otherwise}:{problems}"))) }
}

/// The project's own licence files, and Riposte's.
fn write_licences(project: &Project, folder: &Path) -> Result<()> {
    for entry in project.root().read_dir().map_err(blame(project.root()))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let starts = ["license", "licence", "copying", "notice", "credits"];
        if starts.iter().any(|it| name.to_lowercase().starts_with(it)) && entry.path().is_file() {
            files::write(&folder.join(&name), &files::read(&project.find(&name)?)?)?;
        }
    }
    NOTICES.iter().try_for_each(|(name, text)| files::write(&folder.join(name), text.as_bytes()))
}

fn write_game(project: &Project, used: &[String], mark: &Mark, folder: &Path) -> Result<()> {
    let game = folder.join(EXPORT_FOLDER);
    for path in used {
        files::write(&game.join(path), &files::read(&project.find(path)?)?)?;
    }
    files::write(&game.join(EXPORT_MARK), json::to_text(&json::to_value(mark)).as_bytes())?;
    require_sound(&game, "a file that the game needs was not found in use; export with --all")?;
    let icon = project.find(ICON_FILE).map_or(Ok(USUAL_ICON.into()), |it| files::read(&it))?;
    files::write(&folder.join(ICON), &icon)?;
    write_licences(project, &folder.join(LICENCES))
}

/// What an earlier export has put into a folder.
fn earlier_entries(folder: &Path) -> Result<Vec<String>> {
    let path = folder.join(EXPORT_FOLDER).join(EXPORT_MARK);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let mark = json::parse_versioned::<Mark>(&files::read_text(&path)?, MARK_VERSION);
    let executable = mark.map_err(|error| error.in_file(&path))?.executable;
    let is_program = |it: &String| Path::new(it).file_name() == Some(it.as_ref());
    let fixed = [EXPORT_FOLDER, LICENCES, ICON].map(String::from);
    Ok(fixed.into_iter().chain(Some(executable).filter(is_program)).collect())
}

/// Makes the folder, and gives its real path.
fn destination(project: &Project, output: &Path) -> Result<PathBuf> {
    let wanted = std::path::absolute(output).map_err(blame(output))?;
    let existing = wanted.ancestors().find_map(|it| it.canonicalize().ok()).unwrap_or_default();
    if ["assets", "scripts"].iter().any(|it| existing.starts_with(project.root().join(it))) {
        return Err(Error::new("lies among the project's own files").in_file(output));
    }
    let folder = fs::create_dir_all(output).and_then(|()| output.canonicalize());
    let folder = folder.map_err(blame(output))?;
    if project.root().starts_with(folder.join(EXPORT_FOLDER)) {
        return Err(Error::new("holds the project itself; name another folder").in_file(output));
    }
    Ok(folder)
}

/// All is written under other names first, so that a failure leaves an earlier export as it was.
pub(crate) fn pack(args: &Args) -> Result<Export> {
    let (project, player) = (Project::open(&args.project)?, find_player(args)?);
    require_sound(project.root(), "nothing was exported, since the project has problems")?;
    let used = usage::files_in_use(&project, args.all)?;
    let folder = destination(&project, &args.output)?;
    let is_for_windows = player.extension().is_some_and(|it| it.eq_ignore_ascii_case("exe"));
    let executable = file_name_for(&project) + if is_for_windows { ".exe" } else { "" };
    let (entries, earlier) =
        ([EXPORT_FOLDER, LICENCES, ICON, &executable], earlier_entries(&folder)?);
    let archive = folder.with_added_extension("zip");
    let is_foreign = |name: &&&str| !earlier.iter().any(|it| it == **name);
    let foreign = entries.iter().filter(is_foreign).map(|it| folder.join(it));
    let mut foreign = foreign.chain(Some(archive.clone()).filter(|it| !archive::is_an_export(it)));
    if let Some(path) = foreign.find(|it| it.symlink_metadata().is_ok()) {
        let cause =
            "is in the way, and is no part of an earlier export; move it, or name another folder";
        return Err(Error::new(cause).in_file(path));
    }

    let scratch = tempfile::tempdir_in(&folder).map_err(blame(&folder))?;
    let (new, old) = (scratch.path().join("new"), scratch.path().join("old"));
    write_game(
        &project,
        &used,
        &Mark { version: MARK_VERSION, executable: executable.clone() },
        &new,
    )?;
    fs::copy(&player, new.join(&executable)).map_err(blame(&player))?;
    let zipped = archive::write(&new, &file_name_for(&project), &executable, &archive)?;
    fs::create_dir(&old).map_err(blame(&old))?;
    let leaving = earlier.iter().map(|it| (folder.join(it), old.join(it)));
    let moves = leaving
        .filter(|(from, _)| from.symlink_metadata().is_ok())
        .chain(entries.map(|it| (new.join(it), folder.join(it))))
        .chain([(zipped.to_path_buf(), archive.clone())]);
    replace::move_all(&Vec::from_iter(moves))?;
    let left_out =
        project.files().into_iter().filter(|it| used.binary_search(it).is_err()).collect();
    Ok(Export { executable: folder.join(executable), archive, files: used, left_out })
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let Export { executable, archive, files, left_out } = pack(args)?;
    if json {
        let [executable, archive] = [&executable, &archive].map(|it| it.to_string_lossy());
        print_line(serde_json::json!({
            "executable": executable, "archive": archive, "files": files, "left_out": left_out,
        }));
    } else {
        let unused = left_out.iter().filter(|it| !usage::is_for_development(it));
        unused.for_each(|it| print_note(format_args!("Not in use, and left out: {it}")));
        print_line(format_args!(
            "Exported {}\nArchived {}",
            executable.display(),
            archive.display()
        ));
    }
    Ok(())
}
