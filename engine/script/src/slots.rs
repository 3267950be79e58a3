//! Where saved games and the player's keys and settings are kept.

use std::{collections::BTreeMap, fs, io, path::PathBuf};

use riposte_world::{Bindings, Error, Result, fail, files, json};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

const EXTENSION: &str = ".save.json";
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
    in_memory: BTreeMap<String, String>,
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

impl Slots {
    /// The folder is made when something is first written.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder: Some(folder), in_memory: BTreeMap::new() }
    }

    /// A copy that no longer touches the disk. A file that cannot be read is empty in it.
    #[must_use]
    pub fn detached(&self) -> Self {
        let copy = |file: String| (file.clone(), self.text(&file).unwrap_or_default());
        Self { folder: None, in_memory: self.files().into_iter().map(copy).collect() }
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
            (None, text) => text.cloned().ok_or_else(|| Error::new("no such file").in_file(file)),
        }
    }

    fn put(&mut self, file: String, text: String) -> Result<()> {
        match &self.folder {
            Some(folder) => files::write(&folder.join(file), text.as_bytes())?,
            None => drop(self.in_memory.insert(file, text)),
        }
        Ok(())
    }

    /// Some file systems ignore letter case, so slots do everywhere.
    pub(crate) fn file_of(slot: &str) -> Result<String> {
        let is_plain = |letter: char| letter.is_alphanumeric() || " _-".contains(letter);
        if !(1..=LONGEST_NAME).contains(&slot.chars().count()) || !slot.chars().all(is_plain) {
            fail!("a slot's name is 1 to {LONGEST_NAME} letters, digits, spaces, `_` and `-`");
        }
        Ok(slot.to_lowercase() + EXTENSION)
    }

    /// The slots that hold a game, sorted.
    pub fn names(&self) -> Vec<String> {
        let name = |file: &String| Some(file.strip_suffix(EXTENSION)?.to_owned());
        let mut names: Vec<_> = self.files().iter().filter_map(name).collect();
        names.sort();
        names
    }

    /// Reads and parses a slot. Errors name its file.
    pub fn read<T>(&self, slot: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let file = Self::file_of(slot)?;
        parse(&self.text(&file)?).map_err(|error| error.in_file(self.path(&file)))
    }

    /// Replaces a slot's text. At every moment the old or the new one is whole.
    pub fn write(&mut self, slot: &str, text: String) -> Result<()> {
        let (file, present) = (Self::file_of(slot)?, self.files());
        let others = self.in_memory.iter().filter(|(other, _)| **other != file);
        if present.len() >= MOST_SLOTS && !present.contains(&file) {
            fail!("there are {MOST_SLOTS} saved games already, which is the limit");
        } else if text.len() + others.map(|(_, text)| text.len()).sum::<usize>() > LARGEST_FILE {
            fail!("the saved game is larger than the limit of {} MiB", LARGEST_FILE >> 20);
        }
        self.put(file, text)
    }

    pub(crate) fn delete(&mut self, slot: &str) -> Result<()> {
        let file = Self::file_of(slot)?;
        self.in_memory.remove(&file);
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

    /// The player's settings.
    pub fn read_settings(&self) -> Result<BTreeMap<String, Value>> {
        let file = self.read_if_present::<Settings>(SETTINGS_FILE, SETTINGS_VERSION)?;
        Ok(file.map(|it| it.settings).unwrap_or_default())
    }

    /// Keeps them for the next run. A file that cannot be read is left for the player to mend.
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

    /// Keeps them for the next run.
    pub fn write_keys(&mut self, actions: &Bindings) -> Result<()> {
        let keys = Keys { version: KEYS_VERSION, actions: actions.clone() };
        self.put(KEYS_FILE.into(), json::to_text(&json::to_value(&keys)))
    }
}
