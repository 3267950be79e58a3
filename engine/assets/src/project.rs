use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use riposte_world::{Bindings, Error, Result, fail, files};
use serde::{Deserialize, Serialize};

use crate::toml_text;

const VERSION: u64 = 1;
const LONGEST_ID: usize = 80;
/// Folders at the top of a project that hold its files. Others, such as builds, are not listed.
const CONTENT_FOLDERS: [&str; 2] = ["assets", "scripts"];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    version: u64,
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    start_scene: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    save_version: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    save_migration: Option<String>,
    #[serde(default, skip_serializing_if = "Bindings::is_empty")]
    actions: Bindings,
}

impl Settings {
    fn new(name: &str, start_scene: &str) -> Self {
        Self {
            version: VERSION,
            name: name.into(),
            id: None,
            start_scene: start_scene.into(),
            save_version: None,
            save_migration: None,
            actions: Bindings::new(),
        }
    }
}

/// A folder with a `riposte.toml`.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    settings: Settings,
    /// Whether its files may refer to any others on the machine.
    is_loose: bool,
}

fn parse_settings(text: &str) -> Result<Settings> {
    #[derive(Deserialize)]
    struct Header {
        version: Option<u64>,
    }
    files::check_version(toml_text::parse::<Header>(text)?.version, VERSION)?;
    let settings: Settings = toml_text::parse(text)?;
    if settings.start_scene.trim().is_empty() {
        fail!("`start_scene` is empty; name a .scene.json file");
    }
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    if let Some(id) = &settings.id
        && !((1..=LONGEST_ID).contains(&id.chars().count()) && id.chars().all(is_plain))
    {
        let cause =
            format!("names a folder, so it is 1 to {LONGEST_ID} letters, digits, `-` and `_`");
        return Err(toml_text::blame(text, &["id"], Error::new(cause)));
    }
    if settings.save_version == Some(0) {
        return Err(toml_text::blame(text, &["save_version"], Error::new("counts from 1")));
    }
    Ok(settings)
}

/// A title as a folder's name.
fn slug(name: &str) -> String {
    let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
    name.to_lowercase().chars().map(plain).take(60).collect()
}

fn canonical(folder: &Path) -> Result<PathBuf> {
    fs::canonicalize(folder).map_err(|error| Error::new(error).in_file(folder))
}

impl Project {
    /// The name of the settings file.
    pub const FILE: &str = "riposte.toml";

    /// Opens a project, given its folder or its settings file.
    pub fn open(path: &Path) -> Result<Self> {
        let file = if path.ends_with(Self::FILE) { path.to_owned() } else { path.join(Self::FILE) };
        if !file.exists() {
            let cause = "no such file; name a project's folder, or make one with `riposte new DIR`";
            return Err(Error::new(cause).in_file(file));
        }
        let settings = parse_settings(&files::read_text(&file)?).map_err(|e| e.in_file(&file))?;
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
        Ok(Self { root: canonical(folder.unwrap_or(Path::new(".")))?, settings, is_loose: false })
    }

    /// Refuses the text of a settings file as [`open`](Self::open) would.
    pub fn check_settings(text: &str) -> Result<()> {
        parse_settings(text).map(drop)
    }

    /// Writes the settings file of a new project, with an id of its own.
    pub fn create(folder: &Path, name: &str, start_scene: &str) -> Result<Self> {
        Self::write_new(folder, Settings::new(name, start_scene))
    }

    /// The same, from the text of another project's settings. With no `name`, it keeps that one's.
    pub fn create_like(folder: &Path, settings: &str, name: Option<&str>) -> Result<Self> {
        let mut settings = parse_settings(settings)?;
        settings.name = name.map_or(settings.name, str::to_owned);
        Self::write_new(folder, settings)
    }

    fn write_new(folder: &Path, mut settings: Settings) -> Result<Self> {
        settings.id = Some(format!("{}-{:012x}", slug(&settings.name), fastrand::u64(..1 << 48)));
        let text = toml::to_string(&settings).map_err(Error::new)?;
        files::write(&folder.join(Self::FILE), text.as_bytes())?;
        Self::open(folder)
    }

    /// Treats any folder as a project with no scene and no boundary, for looking at loose files.
    pub fn loose(folder: &Path) -> Result<Self> {
        let settings = Settings::new("", "");
        Ok(Self { root: canonical(folder)?, settings, is_loose: true })
    }

    /// The project's folder, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The game's title.
    pub fn name(&self) -> &str {
        &self.settings.name
    }

    /// The name of the folder for the player's files: its id or, with none, its title.
    pub fn save_folder(&self) -> String {
        self.settings.id.as_ref().map_or_else(|| slug(self.name()), |id| id.to_lowercase())
    }

    /// The number that the project gives its saved games, from 1.
    pub fn save_version(&self) -> u64 {
        self.settings.save_version.unwrap_or(1)
    }

    /// The script that brings saved games with a lower number up to date.
    pub fn save_migration(&self) -> Option<&str> {
        self.settings.save_migration.as_deref()
    }

    /// The scene that the game starts in.
    pub fn start_scene(&self) -> &str {
        &self.settings.start_scene
    }

    /// The actions that it adds or binds to other keys.
    pub fn actions(&self) -> &Bindings {
        &self.settings.actions
    }

    /// The error for a file that is not there. It names one that differs only in letter case.
    pub fn missing(&self, relative: &str) -> Error {
        let wanted = relative.replace('\\', "/").to_lowercase();
        let cause = match self.files().iter().find(|file| file.to_lowercase() == wanted) {
            Some(near) => format!("no such file; `{near}` differs only in letter case"),
            None => "no such file".into(),
        };
        Error::new(cause).in_file(relative)
    }

    /// Turns a path that a project file holds into one on disk, refusing any that leads outside.
    pub fn resolve(&self, relative: &str) -> Result<PathBuf> {
        if relative.trim().is_empty() {
            fail!("no file is named");
        }
        let path = tidy(&self.root.join(relative.replace('\\', "/")));
        self.confine(&path).map_err(|error| error.in_file(relative))?;
        Ok(path)
    }

    /// As [`resolve`](Self::resolve), for a file that must exist.
    pub fn find(&self, relative: &str) -> Result<PathBuf> {
        Some(self.resolve(relative)?)
            .filter(|path| path.exists())
            .ok_or_else(|| self.missing(relative))
    }

    /// Refuses a path that leads outside the project, by `..` or by a link.
    pub(crate) fn confine(&self, path: &Path) -> Result<()> {
        let existing = path.ancestors().find_map(|above| fs::canonicalize(above).ok());
        if !self.is_loose && !existing.is_some_and(|real| real.starts_with(&self.root)) {
            fail!("lies outside the project; import or copy it in");
        }
        Ok(())
    }

    /// How project files spell a path on disk, if it lies inside the project.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let inside = path.strip_prefix(&self.root).ok()?;
        Some(inside.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// A relative path as the project would list it, whether or not there is such a file.
    pub fn plain_path(path: &str) -> String {
        let mut parts = Vec::new();
        for part in path.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        parts.join("/")
    }

    /// The one spelling that all paths to a file come to. One that leads to no file stays as it is.
    pub fn spelling(&self, path: &str) -> String {
        let real = self.resolve(path).ok().and_then(|file| fs::canonicalize(file).ok());
        real.and_then(|real| self.relative(&real)).unwrap_or_else(|| path.to_owned())
    }

    /// Reads and parses a text file of the project. Errors name it as project files do.
    pub fn read<T>(&self, relative: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let text = files::read_text(&self.find(relative)?).map_err(|e| self.shorten(e))?;
        parse(&text).map_err(|error| error.in_file(relative))
    }

    /// Makes an error name its file as project files do.
    pub fn shorten(&self, error: Error) -> Error {
        match error.file().and_then(|file| self.relative(file)) {
            Some(relative) => error.renamed(relative),
            None => error,
        }
    }

    /// Every file under `assets` and `scripts`, sorted. Hidden files are left out.
    pub fn files(&self) -> Vec<String> {
        let mut found = Vec::new();
        let mut folders: Vec<PathBuf> = CONTENT_FOLDERS.map(|name| self.root.join(name)).into();
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                if entry.file_name().as_encoded_bytes().starts_with(b".") {
                    continue;
                }
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(entry.path());
                } else {
                    found.extend(self.relative(&entry.path()));
                }
            }
        }
        found.sort();
        found
    }
}

/// Removes `.` and `..` from an absolute path without touching the disk.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(tidy.pop()),
            other => tidy.push(other),
        }
    }
    tidy
}
