//! The files that are open. Only commands change them, and each command gives its inverse.

mod document;
mod draft;
pub(crate) mod json_path;
mod plain;
mod recovery;
mod scene;
pub(crate) mod splice;

use riposte_assets::Project;
use riposte_world::Result;
use serde_json::Value;

pub(crate) use document::{Content, Document, Open};
pub(crate) use draft::{Draft, set_in_layer};
pub(crate) use recovery::{Orphan, Recovery};
pub(crate) use scene::SceneContent;

use super::files::FileKind;

/// The documents of one kind, and the one of them that is on show.
pub(crate) struct Shelf<C: Content> {
    pub(crate) open: Vec<Document<C>>,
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

    pub(crate) fn get(&self, path: &str) -> Option<&Document<C>> {
        self.open.get(self.place_of(path)?)
    }

    pub(crate) fn current(&self) -> Option<&Document<C>> {
        self.open.get(self.current)
    }

    pub(crate) fn current_mut(&mut self) -> Option<&mut Document<C>> {
        self.open.get_mut(self.current)
    }

    /// Opens a file unless it is open. One that does not exist starts as `blank`, if that is given.
    pub(crate) fn load(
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

    pub(crate) fn show(
        &mut self,
        project: &Project,
        path: &str,
        blank: Option<&str>,
    ) -> Result<()> {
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
        let document = Document::restored(project, &draft.path, &draft.base, &draft.text)?;
        self.close(&draft.path);
        self.current = self.open.len();
        self.open.push(document);
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Documents {
    /// Prefabs too.
    pub(crate) scenes: Shelf<SceneContent>,
    pub(crate) graphs: Shelf<Value>,
    pub(crate) trees: Shelf<Value>,
    pub(crate) effects: Shelf<Value>,
    /// Models' markers and windows.
    pub(crate) notes: Shelf<Value>,
    /// Scripts, and any other file that is opened as text.
    pub(crate) texts: Shelf<String>,
}

impl Documents {
    pub(crate) fn all(&self) -> impl Iterator<Item = &dyn Open> {
        let data = self
            .graphs
            .open
            .iter()
            .chain(&self.trees.open)
            .chain(&self.effects.open)
            .chain(&self.notes.open)
            .map(|it| it as &dyn Open);
        self.scenes
            .open
            .iter()
            .map(|it| it as &dyn Open)
            .chain(data)
            .chain(self.texts.open.iter().map(|it| it as &dyn Open))
    }

    pub(crate) fn all_mut(&mut self) -> impl Iterator<Item = &mut dyn Open> {
        let data = self
            .graphs
            .open
            .iter_mut()
            .chain(&mut self.trees.open)
            .chain(&mut self.effects.open)
            .chain(&mut self.notes.open)
            .map(|it| it as &mut dyn Open);
        let texts = self.texts.open.iter_mut().map(|it| it as &mut dyn Open);
        self.scenes.open.iter_mut().map(|it| it as &mut dyn Open).chain(data).chain(texts)
    }

    pub(crate) fn unsaved(&self) -> impl Iterator<Item = &dyn Open> {
        self.all().filter(|it| !it.is_saved())
    }

    /// Drops every document of a path, whatever its state.
    pub(crate) fn close(&mut self, path: &str) {
        self.scenes.close(path);
        self.graphs.close(path);
        self.trees.close(path);
        self.effects.close(path);
        self.notes.close(path);
        self.texts.close(path);
    }

    /// Brings back what an editor that crashed had not saved.
    pub(crate) fn restore(&mut self, project: &Project, orphan: &Orphan) -> Result<()> {
        orphan.drafts.iter().try_for_each(|draft| match FileKind::of(&draft.path) {
            _ if draft.is_text => self.texts.restore(project, draft),
            FileKind::Graph => self.graphs.restore(project, draft),
            FileKind::Tree => self.trees.restore(project, draft),
            FileKind::Effect => self.effects.restore(project, draft),
            FileKind::Notes => self.notes.restore(project, draft),
            _ => self.scenes.restore(project, draft),
        })
    }
}
