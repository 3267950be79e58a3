//! Where saved games and the player's keys and settings are kept.

use std::{collections::BTreeMap, fs, io, path::PathBuf, sync::Arc};

use riposte_world::{Actions, Bindings, Error, Result, fail, files, json};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

const EXTENSION: &str = ".save.json";
const PICTURE_EXTENSION: &str = "png";
const KEYS_FILE: &str = "keys.json";
const KEYS_VERSION: u64 = 1;
const SETTINGS_FILE: &str = "settings.json";
const SETTINGS_VERSION: u64 = 1;
const LONGEST_NAME: usize = 48;
const MOST_SLOTS: usize = 1000;
/// What can be read back.
const LARGEST_FILE: usize = 256 << 20;

/// A player's files, in a folder or, by default, in memory. A replay holds a copy.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Slots {
    #[serde(skip)]
    folder: Option<PathBuf>,
    in_memory: BTreeMap<String, Arc<str>>,
    /// By their saves' files. No game depends on them, so replays leave them out.
    #[serde(skip)]
    pictures: BTreeMap<String, Arc<[u8]>>,
    #[serde(skip)]
    revision: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    version: u64,
    actions: Bindings,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    version: u64,
    settings: BTreeMap<String, Value>,
}

/// Whether a file is as a crash or a full disk leaves one: empty, cut short, zeroed or not text.
fn is_wreck(bytes: &[u8]) -> bool {
    let Ok(text) = files::decode_text(bytes) else { return true };
    text.contains('\0') || serde_json::from_str::<Value>(&text).is_err_and(|error| error.is_eof())
}

impl Slots {
    /// With a slot's name after it, a widget's `image` shows that slot's picture.
    pub const PICTURE_PREFIX: &str = "save:";

    /// The folder is made when something is first written.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    /// A copy that no longer touches the disk. A file that cannot be read is empty in it.
    #[must_use]
    pub fn detached(&self) -> Self {
        let copy = |file: String| (file.clone(), self.text(&file).unwrap_or_default().into());
        let picture = |slot: String| Some((self.find(&slot).ok()?, self.picture(&slot)?));
        Self {
            in_memory: self.files().into_iter().map(copy).collect(),
            pictures: self.names().into_iter().filter_map(picture).collect(),
            ..Self::default()
        }
    }

    /// Whether it holds the same files as a copy that is in memory.
    pub fn has_files_of(&self, copy: &Self) -> bool {
        self.detached().in_memory == copy.in_memory
    }

    /// Whether the files are in a folder, and not in memory.
    pub fn is_on_disk(&self) -> bool {
        self.folder.is_some()
    }

    /// Grows whenever a file is written or deleted.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn files(&self) -> Vec<String> {
        let on_disk = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let on_disk = on_disk.filter_map(|entry| entry.file_name().into_string().ok());
        let all = on_disk.chain(self.in_memory.keys().cloned());
        all.filter(|file| {
            file.ends_with(EXTENSION) || [KEYS_FILE, SETTINGS_FILE].contains(&&**file)
        })
        .collect()
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.clone().unwrap_or_default().join(file)
    }

    fn text(&self, file: &str) -> Result<String> {
        match (&self.folder, self.in_memory.get(file)) {
            (Some(folder), _) => files::read_text(&folder.join(file)),
            (None, text) => text
                .map(|it| it.to_string())
                .ok_or_else(|| Error::new("no such file").in_file(file)),
        }
    }

    fn put(&mut self, file: String, text: String) -> Result<()> {
        self.revision += 1;
        match &self.folder {
            Some(folder) => files::write(&folder.join(file), text.as_bytes())?,
            None => drop(self.in_memory.insert(file, text.into())),
        }
        Ok(())
    }

    /// The name of a slot's file. Some file systems ignore letter case, so slots do everywhere.
    pub fn file_of(slot: &str) -> Result<String> {
        let is_plain = |letter: char| letter.is_alphanumeric() || " _-".contains(letter);
        if !(1..=LONGEST_NAME).contains(&slot.chars().count()) || !slot.chars().all(is_plain) {
            fail!("a slot's name is 1 to {LONGEST_NAME} letters, digits, spaces, `_` and `-`");
        }
        Ok(slot.to_lowercase() + EXTENSION)
    }

    /// A slot's file as it is spelt there, which for a player's own copy may be in any letter case.
    fn find(&self, slot: &str) -> Result<String> {
        let (file, present) = (Self::file_of(slot)?, self.files());
        let others =
            present.iter().filter(|it| it.to_lowercase() == file && !present.contains(&file));
        Ok(others.min().cloned().unwrap_or(file))
    }

    /// The slots that hold a game, in lower case and sorted. A file whose name is no slot's is left out.
    pub fn names(&self) -> Vec<String> {
        let name = |file: &String| Some(file.strip_suffix(EXTENSION)?.to_lowercase());
        let mut names: Vec<_> = self.files().iter().filter_map(name).collect();
        names.retain(|name| Self::file_of(name).is_ok());
        names.sort();
        names.dedup();
        names
    }

    /// Reads and parses a slot. Errors name its file.
    pub fn read<T>(&self, slot: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let file = self.find(slot)?;
        parse(&self.text(&file)?).map_err(|error| error.in_file(self.path(&file)))
    }

    /// What errors call a slot's file.
    pub fn path_of(&self, slot: &str) -> Result<PathBuf> {
        Ok(self.path(&self.find(slot)?))
    }

    /// A slot's picture, as a PNG file, if it has one.
    pub fn picture(&self, slot: &str) -> Option<Arc<[u8]>> {
        let file = self.find(slot).ok()?;
        match self.folder {
            Some(_) => files::read(&self.picture_path(&file)).ok().map(Arc::from),
            None => self.pictures.get(&file).cloned(),
        }
    }

    fn picture_path(&self, file: &str) -> PathBuf {
        self.path(file).with_extension(PICTURE_EXTENSION)
    }

    /// A save is whole without its picture, so a failure here only leaves it with none.
    fn put_picture(&mut self, file: &str, picture: Option<Vec<u8>>) {
        self.revision += 1;
        self.pictures.remove(file);
        if self.folder.is_none() {
            self.pictures.extend(picture.map(|bytes| (file.into(), bytes.into())));
        } else if picture
            .is_none_or(|bytes| files::write(&self.picture_path(file), &bytes).is_err())
        {
            fs::remove_file(self.picture_path(file)).ok();
        }
    }

    /// Replaces a slot's text and picture. At every moment the old or the new text is whole.
    pub fn write(&mut self, slot: &str, text: String, picture: Option<Vec<u8>>) -> Result<()> {
        let (file, present) = (self.find(slot)?, self.files());
        let others = self.in_memory.iter().filter(|(other, _)| **other != file);
        if present.len() >= MOST_SLOTS && !present.contains(&file) {
            fail!("there are {MOST_SLOTS} saved games already, which is the limit");
        } else if text.len() + others.map(|(_, text)| text.len()).sum::<usize>() > LARGEST_FILE {
            fail!("the saved game is larger than the limit of {} MiB", LARGEST_FILE >> 20);
        }
        self.put(file.clone(), text)?;
        self.put_picture(&file, picture);
        Ok(())
    }

    /// Empties a slot.
    pub fn delete(&mut self, slot: &str) -> Result<()> {
        let file = self.find(slot)?;
        self.in_memory.remove(&file);
        self.put_picture(&file, None);
        match self.folder.as_ref().map(|folder| fs::remove_file(folder.join(&file))) {
            Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => {
                Err(Error::new(format!("cannot be deleted: {error}")).in_file(self.path(&file)))
            }
            _ => Ok(()),
        }
    }

    fn read_if_present<T: DeserializeOwned>(&self, file: &str, version: u64) -> Result<Option<T>> {
        let read = || json::parse_versioned(&self.text(file)?, version);
        let is_present = self.files().iter().any(|it| it == file);
        is_present.then(read).transpose().map_err(|error| error.in_file(self.path(file)))
    }

    /// Moves the files of settings and keys that a crash has wrecked out of the way, and says so.
    pub fn set_wrecks_aside(&mut self) -> Vec<Error> {
        let mut notices = Vec::new();
        for file in [SETTINGS_FILE, KEYS_FILE] {
            if self.folder.is_none() {
                self.in_memory.retain(|name, text| name != file || !is_wreck(text.as_bytes()));
            } else if files::read(&self.path(file)).is_ok_and(|bytes| is_wreck(&bytes)) {
                let mut names = (1..).map(|number| format!("{file}.damaged-{number}"));
                let aside = names.find(|name| !self.path(name).exists()).unwrap_or_default();
                let cause = match fs::rename(self.path(file), self.path(&aside)) {
                    Ok(()) => format!("is damaged, and has been set aside as {aside}"),
                    Err(error) => format!("is damaged, and cannot be set aside: {error}"),
                };
                notices.push(Error::new(cause).in_file(self.path(file)));
            }
        }
        notices
    }

    /// The player's settings.
    pub fn read_settings(&self) -> Result<BTreeMap<String, Value>> {
        let file = self.read_if_present::<Settings>(SETTINGS_FILE, SETTINGS_VERSION)?;
        Ok(file.map(|it| it.settings).unwrap_or_default())
    }

    /// Keeps them for the next run. A file that cannot be read is refused, since the player or a newer release has written it.
    pub fn write_settings(&mut self, settings: &BTreeMap<String, Value>) -> Result<()> {
        self.read_settings()?;
        let file = Settings { version: SETTINGS_VERSION, settings: settings.clone() };
        self.put(SETTINGS_FILE.into(), json::to_text(&json::to_value(&file)))
    }

    /// The actions that the player has bound to other keys.
    pub fn read_keys(&self) -> Result<Bindings> {
        let file = self.read_if_present::<Keys>(KEYS_FILE, KEYS_VERSION)?;
        Ok(file.map(|it| it.actions).unwrap_or_default())
    }

    /// Keeps them for the next run, with any for actions that the game does not have at present.
    pub fn write_keys(&mut self, actions: &Actions) -> Result<()> {
        let mut all = self.read_keys()?;
        all.retain(|name, _| actions.get(name).is_err());
        all.extend(actions.rebound().clone());
        let keys = Keys { version: KEYS_VERSION, actions: all };
        self.put(KEYS_FILE.into(), json::to_text(&json::to_value(&keys)))
    }
}
