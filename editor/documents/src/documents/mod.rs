//! The files that are open. Only commands change them, and each command gives its inverse.

mod document;
mod draft;
pub mod json_path;
mod plain;
mod recovery;
mod scene;
pub mod splice;
mod tiles;

use std::{
    collections::BTreeMap,
    ops::{Index, IndexMut},
};

use riposte_assets::Project;
use riposte_kinds::FileKind;
use riposte_world::Result;
use serde_json::Value;

pub use document::{Content, Document, Gesture, Open};
pub(crate) use draft::FieldChange;
pub use draft::{Draft, set_in_layer};
pub use recovery::{Orphan, Recovery};
pub(crate) use scene::Edit;
pub use scene::SceneContent;
pub(crate) use tiles::TileEdit;

/// What undo acts on: that which was last changed or clicked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum UndoTarget {
    #[default]
    Scene,
    Data(FileKind),
    Text,
    Files,
}

/// The documents of one kind, and the one of them that is on show.
pub struct Shelf<C: Content> {
    pub open: Vec<Document<C>>,
    current: usize,
}

impl<C: Content> Default for Shelf<C> {
    fn default() -> Self {
        Self { open: Vec::new(), current: 0 }
    }
}

impl<C: Content> Shelf<C> {
    fn place_of(&self, path: &str) -> Option<usize> {
        self.open.iter().position(|it| it.path() == path)
    }

    pub fn get(&self, path: &str) -> Option<&Document<C>> {
        self.open.get(self.place_of(path)?)
    }

    pub fn current(&self) -> Option<&Document<C>> {
        self.open.get(self.current)
    }

    pub fn current_mut(&mut self) -> Option<&mut Document<C>> {
        self.open.get_mut(self.current)
    }

    /// Opens a file unless it is open. One that does not exist starts as `blank`, if that is given.
    pub fn load(
        &mut self,
        project: &Project,
        path: &str,
        blank: Option<&str>,
    ) -> Result<&mut Document<C>> {
        let place = self.place_of(path).unwrap_or(self.open.len());
        if place == self.open.len() {
            self.open.push(Document::open(project, path, blank)?);
        }
        Ok(&mut self.open[place])
    }

    pub fn show(&mut self, project: &Project, path: &str, blank: Option<&str>) -> Result<()> {
        self.load(project, path, blank)?;
        self.current = self.place_of(path).unwrap_or_default();
        Ok(())
    }

    fn close(&mut self, path: &str) {
        if let Some(place) = self.place_of(path) {
            self.open.remove(place);
            self.current -= usize::from(self.current > 0 && place <= self.current);
        }
    }

    fn restore(&mut self, project: &Project, draft: &recovery::Unsaved) -> Result<()> {
        let document = Document::restored(project, draft)?;
        self.close(&draft.path);
        self.current = self.open.len();
        self.open.push(document);
        Ok(())
    }
}

/// The documents that are small JSON files, by their kind.
#[derive(Default)]
pub struct DataShelves {
    by_kind: BTreeMap<FileKind, Shelf<Value>>,
    empty: Shelf<Value>,
}

impl Index<FileKind> for DataShelves {
    type Output = Shelf<Value>;

    fn index(&self, kind: FileKind) -> &Shelf<Value> {
        self.by_kind.get(&kind).unwrap_or(&self.empty)
    }
}

impl IndexMut<FileKind> for DataShelves {
    fn index_mut(&mut self, kind: FileKind) -> &mut Shelf<Value> {
        self.by_kind.entry(kind).or_default()
    }
}

#[derive(Default)]
pub struct Documents {
    /// Prefabs too.
    pub scenes: Shelf<SceneContent>,
    pub data: DataShelves,
    /// Scripts, and any other file that is opened as text.
    pub texts: Shelf<String>,
}

impl Documents {
    pub fn all(&self) -> impl Iterator<Item = &dyn Open> {
        let scenes = self.scenes.open.iter().map(|it| it as &dyn Open);
        let data = self.data.by_kind.values().flat_map(|it| &it.open).map(|it| it as &dyn Open);
        scenes.chain(data).chain(self.texts.open.iter().map(|it| it as &dyn Open))
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut dyn Open> {
        let scenes = self.scenes.open.iter_mut().map(|it| it as &mut dyn Open);
        let data = self
            .data
            .by_kind
            .values_mut()
            .flat_map(|it| &mut it.open)
            .map(|it| it as &mut dyn Open);
        scenes.chain(data).chain(self.texts.open.iter_mut().map(|it| it as &mut dyn Open))
    }

    /// The one that is on show, of those with a history.
    pub fn current(&self, target: UndoTarget) -> Option<&dyn Open> {
        Some(match target {
            UndoTarget::Scene => self.scenes.current()?,
            UndoTarget::Data(kind) => self.data[kind].current()?,
            UndoTarget::Text => self.texts.current()?,
            UndoTarget::Files => return None,
        })
    }

    /// The paths of those that are on show.
    pub(crate) fn shown(&self) -> impl Iterator<Item = &str> {
        let data = self.data.by_kind.keys().copied().map(UndoTarget::Data);
        let targets = [UndoTarget::Scene, UndoTarget::Text].into_iter().chain(data);
        targets.filter_map(|target| Some(self.current(target)?.path()))
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &dyn Open> {
        self.all().filter(|it| !it.is_saved())
    }

    /// Drops every document of a path, whatever its state.
    pub fn close(&mut self, path: &str) {
        self.scenes.close(path);
        self.data.by_kind.values_mut().for_each(|shelf| shelf.close(path));
        self.texts.close(path);
    }

    /// Brings back what an editor that crashed had not saved.
    pub fn restore(&mut self, project: &Project, orphan: &Orphan) -> Result<()> {
        orphan.drafts.iter().try_for_each(|draft| match FileKind::of(&draft.path) {
            _ if draft.is_text => self.texts.restore(project, draft),
            FileKind::Scene | FileKind::Prefab | FileKind::Other => {
                self.scenes.restore(project, draft)
            }
            kind => self.data[kind].restore(project, draft),
        })
    }
}
