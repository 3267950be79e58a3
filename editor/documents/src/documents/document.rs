//! One open file: its content, its history, and what is on disk.

use std::{
    hash::{BuildHasher, Hash},
    path::PathBuf,
    sync::Arc,
};

use riposte_assets::{Project, Stamp};
use riposte_world::{Error, Result, files};
use rustc_hash::FxBuildHasher;

use super::{
    recovery::Unsaved,
    tiles::{TileDrafts, TileEdit},
};
use crate::files::references::{Moved, relink_text};

/// A drag or a spell of typing. Its edits are undone together.
#[derive(Clone, Copy, PartialEq)]
pub struct Gesture(u64);

impl Gesture {
    /// That of a control, by anything that tells it from others.
    pub fn of(control: impl Hash) -> Self {
        Self(FxBuildHasher.hash_one(control))
    }
}

/// What a kind of file holds.
pub trait Content: Clone + Send + 'static {
    type Edit;
    /// Whether it is the file's very text.
    const IS_TEXT: bool = false;

    fn parse(text: &str) -> Result<Self>;
    /// Its text, which differs from `base` only where its content does.
    fn write(&self, base: &str) -> String;
    /// Returns the inverse.
    fn apply(&mut self, edit: Self::Edit) -> Self::Edit;
    /// The edit that turns any content into this.
    fn replacement(self) -> Self::Edit;
    fn relink(edit: &mut Self::Edit, path: &str, moved: Moved);

    /// Whether one inverse makes a later one needless.
    fn covers(_earlier: &Self::Edit, _later: &Self::Edit) -> bool {
        true
    }

    /// The tiles that are saved with it.
    fn tiles(&self) -> Option<&TileDrafts> {
        None
    }

    fn tiles_mut(&mut self) -> Option<&mut TileDrafts> {
        None
    }

    /// The edit that changes some of those.
    fn tile_edit(_: Vec<TileEdit>) -> Option<Self::Edit> {
        None
    }

    /// Refuses what the latest edit has made, if it could not be opened again.
    fn check(&self, _path: &str) -> Result<()> {
        Ok(())
    }
}

/// What undoes, or redoes, one thing that the user did.
struct Step<E> {
    label: String,
    /// They are applied from the last to the first.
    edits: Vec<E>,
    /// The state that it leads to.
    state: u64,
}

/// What is on disk, compared with the text that the content came from.
#[derive(PartialEq)]
enum Disk {
    Same,
    Missing,
    Changed(String),
    /// The user has chosen to write over it.
    Overruled(String),
}

pub struct Document<C: Content> {
    path: String,
    content: C,
    /// The text that was last read or written.
    base: Arc<str>,
    disk: Disk,
    stamp: Option<Stamp>,
    undo: Vec<Step<C::Edit>>,
    redo: Vec<Step<C::Edit>>,
    /// The widget or handle whose changes join the latest step, until it is let go.
    gesture: Option<Gesture>,
    /// Each content that it has had gets a number, so that undoing back to the saved one is clean.
    state: u64,
    latest_state: u64,
    saved_state: Option<u64>,
}

impl<C: Content> Document<C> {
    fn new(path: &str, base: &str, disk: Disk) -> Result<Self> {
        let (undo, redo, stamp, gesture, state, latest_state) = Default::default();
        let content = C::parse(base).map_err(|error| error.in_file(path))?;
        Ok(Self {
            path: path.into(),
            content,
            base: base.into(),
            disk,
            stamp,
            undo,
            redo,
            gesture,
            state,
            latest_state,
            saved_state: Some(0),
        })
    }

    pub fn open(project: &Project, path: &str, blank: Option<&str>) -> Result<Self> {
        match blank.filter(|_| !project.root().join(path).exists()) {
            Some(blank) => Self::new(path, blank, Disk::Missing),
            None => project.read(path, |text| Self::new(path, text, Disk::Same)),
        }
    }

    /// Unsaved, with `text` as one step after `base`.
    pub(super) fn restored(
        project: &Project,
        Unsaved { path, base, text, tiles, .. }: &Unsaved,
    ) -> Result<Self> {
        let mut document = Self::new(path, base, Disk::Same)?;
        document.push(
            "Recover",
            C::parse(text).map_err(|error| error.in_file(path))?.replacement(),
            Some(Gesture::of("recovery")),
        );
        let tiles = tiles.iter().map(|it| it.to_edit(project)).collect::<Result<Vec<_>>>()?;
        if let Some(edit) = Some(tiles).filter(|it| !it.is_empty()).and_then(C::tile_edit) {
            document.push("Recover", edit, document.gesture);
        }
        document.gesture = None;
        document.follow_disk(project).map(|_| document)
    }

    pub fn content(&self) -> &C {
        &self.content
    }

    /// Makes a change. Those of one gesture, such as a drag, are undone together.
    pub fn apply(&mut self, label: &str, edit: C::Edit, gesture: Option<Gesture>) -> Result<()> {
        let inverse = self.content.apply(edit);
        if let Err(error) = self.content.check(&self.path) {
            self.content.apply(inverse);
            return Err(error);
        }
        self.remember(label, inverse, gesture);
        Ok(())
    }

    /// As [`apply`](Self::apply), for an edit that needs no check.
    pub fn push(&mut self, label: &str, edit: C::Edit, gesture: Option<Gesture>) {
        let inverse = self.content.apply(edit);
        self.remember(label, inverse, gesture);
    }

    fn remember(&mut self, label: &str, inverse: C::Edit, gesture: Option<Gesture>) {
        match self.undo.last_mut().filter(|_| gesture.is_some() && gesture == self.gesture) {
            Some(step) if step.edits.last().is_some_and(|it| C::covers(it, &inverse)) => {}
            Some(step) => step.edits.push(inverse),
            None => self.undo.push(Step {
                label: label.into(),
                edits: vec![inverse],
                state: self.state,
            }),
        }
        self.redo.clear();
        self.latest_state += 1;
        (self.state, self.gesture) = (self.latest_state, gesture);
    }

    fn take(&mut self, Step { label, edits, state }: Step<C::Edit>) -> Step<C::Edit> {
        self.gesture = None;
        let edits = edits.into_iter().rev().map(|edit| self.content.apply(edit)).collect();
        Step { label, edits, state: std::mem::replace(&mut self.state, state) }
    }

    fn look_at_disk(&mut self, file: PathBuf) -> Result<()> {
        self.stamp = Some(Stamp::of(file.clone()));
        if !file.exists() {
            // Now this is the only copy.
            if std::mem::replace(&mut self.disk, Disk::Missing) != Disk::Missing {
                self.saved_state = None;
            }
            return Ok(());
        }
        self.disk = match files::read_text(&file).map_err(|error| error.renamed(&self.path))? {
            text if text == *self.base => Disk::Same,
            text if matches!(&self.disk, Disk::Overruled(known) if *known == text) => return Ok(()),
            text => Disk::Changed(text),
        };
        Ok(())
    }
}

/// What can be done with a document of any kind.
pub trait Open {
    fn path(&self) -> &str;
    /// Differs whenever the content does.
    fn state(&self) -> u64;
    fn is_saved(&self) -> bool;
    /// What would be undone, and what redone, each with the state that it leads to.
    fn steps(&self) -> [Option<(&str, u64)>; 2];
    fn undo(&mut self);
    fn redo(&mut self);
    fn end_gesture(&mut self);
    /// Does the slow part, the writing, when it is called, on any thread.
    fn snapshot(&self) -> Box<dyn FnOnce() -> Unsaved + Send>;
    /// Never writes over a change that the user has not been asked about.
    fn save(&mut self, project: &Project) -> Result<()>;
    /// Takes up a change on disk if nothing would be lost. Returns whether the file was looked at.
    fn follow_disk(&mut self, project: &Project) -> Result<bool>;
    /// Whether both this and the file have changed.
    fn has_conflict(&self) -> bool;
    fn keep_mine(&mut self);
    /// Undo brings the user's version back.
    fn take_theirs(&mut self) -> Result<()>;
    /// Follows files that have moved, as the files on disk have, in the history too.
    fn relink(&mut self, moved: Moved);
}

impl<C: Content> Open for Document<C> {
    fn path(&self) -> &str {
        &self.path
    }

    fn state(&self) -> u64 {
        self.state
    }

    fn is_saved(&self) -> bool {
        self.content.tiles().is_none_or(|it| it.unsaved().next().is_none())
            && self.saved_state.is_some_and(|saved| {
                saved == self.state || (C::IS_TEXT && self.content.write(&self.base) == *self.base)
            })
    }

    fn steps(&self) -> [Option<(&str, u64)>; 2] {
        [&self.undo, &self.redo].map(|steps| steps.last().map(|it| (it.label.as_str(), it.state)))
    }

    fn undo(&mut self) {
        let inverse = self.undo.pop().map(|step| self.take(step));
        self.redo.extend(inverse);
    }

    fn redo(&mut self) {
        let inverse = self.redo.pop().map(|step| self.take(step));
        self.undo.extend(inverse);
    }

    fn end_gesture(&mut self) {
        self.gesture = None;
    }

    fn snapshot(&self) -> Box<dyn FnOnce() -> Unsaved + Send> {
        let (path, content, base) = (self.path.clone(), self.content.clone(), self.base.clone());
        Box::new(move || Unsaved {
            path,
            is_text: C::IS_TEXT,
            text: content.write(&base),
            base,
            tiles: content.tiles().map(TileDrafts::autosave).unwrap_or_default(),
        })
    }

    fn save(&mut self, project: &Project) -> Result<()> {
        if self.is_saved() {
            return Ok(());
        }
        let file = project.resolve(&self.path)?;
        self.look_at_disk(file.clone())?;
        if self.has_conflict() {
            return Err(
                Error::new("was not saved, since it has changed on disk").in_file(&self.path)
            );
        }
        // They go first, so that the scene never names what is not there.
        self.content.tiles_mut().map_or(Ok(()), |it| it.save(project))?;
        let text = self.content.write(&self.base);
        if self.disk != Disk::Same || text != *self.base {
            files::write(&file, text.as_bytes()).map_err(|error| error.renamed(&self.path))?;
        }
        (self.base, self.disk, self.saved_state, self.gesture) =
            (text.into(), Disk::Same, Some(self.state), None);
        Ok(())
    }

    fn follow_disk(&mut self, project: &Project) -> Result<bool> {
        if self.stamp.as_ref().is_some_and(|stamp| !stamp.is_stale()) {
            return Ok(false);
        }
        self.look_at_disk(project.resolve(&self.path)?)?;
        if self.is_saved() {
            self.take_theirs()?;
        }
        Ok(true)
    }

    fn has_conflict(&self) -> bool {
        matches!(self.disk, Disk::Changed(_)) && !self.is_saved()
    }

    fn keep_mine(&mut self) {
        if let Disk::Changed(text) = &mut self.disk {
            (self.disk, self.saved_state) = (Disk::Overruled(std::mem::take(text)), None);
        }
    }

    fn take_theirs(&mut self) -> Result<()> {
        if let Disk::Changed(text) = &self.disk {
            let (theirs, base) =
                (C::parse(text).map_err(|error| error.in_file(&self.path))?, text.as_str().into());
            self.push("Reload", theirs.replacement(), None);
            (self.base, self.disk, self.saved_state) = (base, Disk::Same, Some(self.state));
        }
        Ok(())
    }

    fn relink(&mut self, moved: Moved) {
        let mut whole = self.content.clone().replacement();
        let history = self.undo.iter_mut().chain(&mut self.redo).flat_map(|step| &mut step.edits);
        history.chain([&mut whole]).for_each(|edit| C::relink(edit, &self.path, moved));
        self.content.apply(whole);
        self.content.tiles_mut().into_iter().for_each(|it| it.relink(moved));
        if let Ok(Some(base)) = relink_text(&self.path, &self.base, moved) {
            self.base = base.into();
        }
        (self.path, self.stamp) = ((moved.file)(&self.path).unwrap_or(self.path.clone()), None);
    }
}
