//! Exports a game: a folder with the player and the files in use, and an archive of that.

mod archive;
mod contents;
mod earlier;
mod leftovers;
mod manifest;
mod platform;
mod replace;
mod shaders;
mod staging;
pub(super) mod usage;
mod voice_keys;

use std::{
    env::consts::EXE_SUFFIX,
    fs, io,
    path::{Path, PathBuf},
};

use riposte_assets::{Assets, Project};
use riposte_shell::{EXPORT_FOLDER, ICON_FILE, USUAL_ICON, print_line, print_note};
use riposte_world::{Error, Result, files};

use crate::check;
use archive::Archive;
use contents::LICENCES;
use earlier::Earlier;
use manifest::Manifest;
use platform::Platform;
use staging::Staging;

#[derive(Default, clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    pub project: PathBuf,
    /// The folder to write. The archive is DIR.zip
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Take every file under `assets` and `scripts`, in use or not
    #[arg(long)]
    pub all: bool,
    /// Another build of the player, such as one for Windows or macOS [default: the one beside this program]
    #[arg(long, value_name = "FILE")]
    pub player: Option<PathBuf>,
}

pub struct Export {
    pub executable: PathBuf,
    pub archive: PathBuf,
    /// The user's files whose places the export needed, where they are now.
    pub moved_aside: Vec<PathBuf>,
    files: Vec<String>,
    left_out: Vec<String>,
}

fn blame(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::new(error).in_file(path)
}

fn in_the_way(path: &Path) -> Error {
    Error::new(
        "is in the way, and is no part of an earlier export; move it, or name another folder",
    )
    .in_file(path)
}

/// A game's name, as one that every file system and shell takes.
pub fn file_name_for(project: &Project) -> String {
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

/// Returns the assets that it has read.
fn require_sound(project: &Path, otherwise: &str) -> Result<Assets> {
    let assets = Assets::new(Project::open(project)?);
    let problems =
        String::from_iter(crate::check::problems(&assets).iter().map(|it| format!("\n{it}")));
    if problems.is_empty() {
        Ok(assets)
    } else {
        Err(Error::new(format!("{otherwise}:{problems}")))
    }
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

/// Unpacks the new export, and checks its copy of the project.
fn stage(zipped: &mut Archive, staging: &Staging) -> Result<()> {
    let executable = zipped.manifest.executable.clone();
    let paths = Vec::from_iter(zipped.manifest.files.iter().map(|it| it.path.clone()));
    for path in paths.iter().chain([&Manifest::path()]).filter(|it| **it != executable) {
        zipped.extract(path, &staging.new)?;
    }
    let game = staging.new.join(EXPORT_FOLDER);
    require_sound(&game, "a file that the game needs was not found in use; export with --all")?;
    // The large files come last, so that a kill seldom leaves them behind.
    zipped.extract(&executable, &staging.new)?;
    zipped.save(&staging.archive)
}

/// All is written under other names first, so that a failure leaves an earlier export as it was.
pub fn pack(args: &Args) -> Result<Export> {
    let (project, player) = (Project::open(&args.project)?, find_player(args)?);
    let refusal = "nothing was exported, since the project has problems";
    check::print_warnings(&require_sound(project.root(), refusal)?);
    let usage = usage::of_game(&project, args.all)?;
    for path in &usage.files {
        voice_keys::check(&project, path)?;
    }
    let (name, program) = (file_name_for(&project), files::read(&player)?);
    let platform = Platform::of(&player, &program);
    let archive = destination(&project, &args.output)?.with_added_extension("zip");
    let folder = destination(&project, &platform.folder(&args.output, &name))?;
    let icon = project.find(ICON_FILE).map_or(Ok(USUAL_ICON.into()), |it| files::read(&it))?;
    let own = platform.files((project.name(), &name), (&player, program), icon)?;
    let own_paths = Vec::from_iter(own.iter().map(|it| it.0.clone()));
    let (contents, executable) =
        (contents::list(&project, &usage.files, own)?, platform.executable(&name));
    let mut zipped = Archive::new(&contents, &platform.top(&name), &executable, &folder)?;

    let staging = Staging::claim(&folder, &archive)?;
    stage(&mut zipped, &staging)?;
    let mut earlier = Earlier::survey(&folder, &archive, &own_paths)?;
    earlier.count_copies(&project, &usage.namesakes);
    let moved_aside = replace::install(&staging, &zipped.manifest, &earlier, &folder, &archive)?;
    leftovers::remove(&earlier.leftovers, &folder, &name);
    let left_out = project.files().into_iter().filter(|it| !usage.files.contains(it)).collect();
    let files = usage.files.into_iter().collect();
    Ok(Export { executable: folder.join(executable), archive, moved_aside, files, left_out })
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let Export { executable, archive, moved_aside, files, left_out } = pack(args)?;
    for path in moved_aside {
        print_note(format_args!("In the export's way, and moved to {}", path.display()));
    }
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
