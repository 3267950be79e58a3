//! The tiles of terrains that a scene's edits have changed. They are saved with it, each to a file of its own.

use std::{collections::BTreeMap, sync::Arc};

use riposte_assets::{BinaryFile, Project};
use riposte_terrain::{Tile, TileKey};
use riposte_world::{Error, Result, files};
use serde::{Deserialize, Serialize};

use crate::files::references::Moved;

/// A tile's new content.
pub struct TileEdit {
    pub key: TileKey,
    pub tile: Arc<Tile>,
    /// What was on show before it. None in an undo or a redo.
    pub shown: Option<Arc<Tile>>,
}

#[derive(Clone)]
struct Draft {
    /// What its file was last known to hold.
    base: Arc<Tile>,
    tile: Arc<Tile>,
}

impl Draft {
    fn is_saved(&self) -> bool {
        Arc::ptr_eq(&self.base, &self.tile) || self.base == self.tile
    }
}

/// A draft in an autosave: its base and its content, as PNG files.
#[derive(Serialize, Deserialize)]
pub(super) struct UnsavedTile(TileKey, [Vec<u8>; 2]);

#[derive(Clone, Default)]
pub struct TileDrafts(BTreeMap<TileKey, Draft>);

pub(super) fn relink_key(key: &mut TileKey, moved: Moved) {
    key.edits = (moved.file)(&key.edits).unwrap_or(key.edits.clone());
}

fn read(project: &Project, key: &TileKey) -> Result<Arc<Tile>> {
    let file = project.resolve(&key.path())?;
    if !file.exists() {
        return Ok(Tile::blank());
    }
    let tile = files::read_at_most(&file, Tile::MOST_BYTES).and_then(Tile::parse);
    tile.map(Arc::new).map_err(|it| it.renamed(key.path()))
}

impl UnsavedTile {
    /// A save that was cut short may have written its strokes already, so they are not added to the file.
    pub(super) fn to_edit(&self, project: &Project) -> Result<TileEdit> {
        let ([base, tile], on_disk) = (self.1.clone().map(Tile::parse), read(project, &self.0)?);
        let tile = on_disk.overlaid([&base?, &tile?]).into();
        Ok(TileEdit { key: self.0.clone(), tile, shown: Some(on_disk) })
    }
}

impl TileDrafts {
    /// Returns the inverse.
    pub(super) fn apply(&mut self, TileEdit { key, tile, shown }: TileEdit) -> TileEdit {
        let base = shown.clone().unwrap_or(tile.clone());
        let draft = self.0.entry(key.clone()).or_insert(Draft { base: base.clone(), tile: base });
        // Its file may have changed since it was saved.
        if let Some(shown) = shown.filter(|_| draft.is_saved()) {
            *draft = Draft { base: shown.clone(), tile: shown };
        }
        TileEdit { key, tile: std::mem::replace(&mut draft.tile, tile), shown: None }
    }

    pub(crate) fn unsaved(&self) -> impl Iterator<Item = (TileKey, Arc<Tile>)> {
        self.0.iter().filter(|it| !it.1.is_saved()).map(|(key, it)| (key.clone(), it.tile.clone()))
    }

    pub(super) fn autosave(&self) -> Vec<UnsavedTile> {
        let encode = |(key, it): (&TileKey, &Draft)| {
            Some(UnsavedTile(key.clone(), [it.base.to_png().ok()?, it.tile.to_png().ok()?]))
        };
        self.0.iter().filter(|it| !it.1.is_saved()).filter_map(encode).collect()
    }

    /// Each file is replaced whole or not at all. What someone else has done to one meanwhile is kept, with this added to it.
    pub(super) fn save(&mut self, project: &Project) -> Result<()> {
        for (key, draft) in self.0.iter_mut().filter(|it| !it.1.is_saved()) {
            let (path, file) = (key.path(), project.resolve(&key.path())?);
            let new = read(project, key)?.with_change([&draft.base, &draft.tile]);
            if new != *Tile::blank() {
                files::write(&file, &new.to_png()?).map_err(|it| it.renamed(&path))?;
            } else if file.exists() {
                std::fs::remove_file(&file).map_err(|error| Error::new(error).in_file(&path))?;
            }
            draft.base = draft.tile.clone();
        }
        Ok(())
    }

    pub(super) fn relink(&mut self, moved: Moved) {
        let relinked = |(mut key, draft)| {
            relink_key(&mut key, moved);
            (key, draft)
        };
        self.0 = std::mem::take(&mut self.0).into_iter().map(relinked).collect();
    }
}
