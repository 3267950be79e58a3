//! Says what a project, as it is now, would make of saved games.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use riposte_assets::{Assets, split_model_path};
use riposte_world::{Error, Result, Scene, TICKS_PER_SECOND, files, json};
use serde_json::Value;

use crate::{Game, Setup};

/// What comes of loading one save.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SaveReport {
    /// Its file.
    pub file: PathBuf,
    /// Why the game would refuse it, if it would.
    pub refusal: Option<Error>,
    /// What would find no place.
    pub unrestored: Vec<Error>,
    /// What would go wrong in the first second after the load.
    pub errors: Vec<Error>,
    /// The project's files that it names.
    pub files: BTreeSet<String>,
    /// Whether it holds its whole scene, which a patch then does not reach.
    pub is_whole: bool,
}

fn save_files(top: &Path) -> Result<Vec<PathBuf>> {
    let (mut found, mut folders) = (Vec::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        let blame =
            |error| Error::new(format!("cannot be read as a folder: {error}")).in_file(&folder);
        for entry in fs::read_dir(&folder).map_err(blame)?.flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            } else if entry.file_name().to_string_lossy().to_lowercase().ends_with(".save.json") {
                found.push(entry.path());
            }
        }
    }
    if found.is_empty() {
        return Err(Error::new("holds no .save.json file").in_file(top));
    }
    found.sort();
    Ok(found)
}

impl SaveReport {
    fn fill(&mut self, assets: &Assets, setup: &Setup) -> Result<()> {
        let text = files::read_text(&self.file).map_err(|error| Error::new(error.cause()))?;
        let mut game =
            Game::assemble(assets.clone(), &Scene::default(), setup.clone(), Default::default())?;
        self.unrestored = game.load_text(&text)?;
        let (project_files, mut pending) =
            (assets.project().files(), vec![json::to_value(&game.capture()?)]);
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items),
                Value::Object(fields) => pending.extend(fields.into_values()),
                Value::String(text) => {
                    let path = split_model_path(&text).map_or(&*text, |(file, _)| file).to_owned();
                    self.files.extend(project_files.binary_search(&path).is_ok().then_some(path));
                }
                _ => {}
            }
        }
        for _ in 0..TICKS_PER_SECOND {
            game.step(&Default::default());
        }
        self.errors = game.take_errors();
        let file: Value = json::parse(&text)?;
        // A migration decides for itself what is kept.
        let is_migrated = assets.project().save_version() > 1;
        self.is_whole = (file["version"] == 1 && !is_migrated) || file["is_whole"] == true;
        Ok(())
    }
}

/// Loads each `*.save.json` in and below a folder, in a game of its own. It writes nothing.
pub fn check_saves(assets: &Assets, setup: &Setup, folder: &Path) -> Result<Vec<SaveReport>> {
    let check = |file| {
        let mut report = SaveReport { file, ..SaveReport::default() };
        report.refusal = report.fill(assets, setup).err();
        report
    };
    Ok(save_files(folder)?.into_iter().map(check).collect())
}
