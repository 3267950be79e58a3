//! Keeps the project's list of renames, by which older saved games find what they name.

use std::{collections::BTreeMap, fs};

use riposte_assets::{DataFile, Project, Rename, Renames};
use riposte_world::{Error, Result, files};

use crate::OpenProject;

/// The file is there only while it has entries.
fn edit(project: &Project, change: impl FnOnce(&mut Vec<Rename>)) -> Result<()> {
    let file = project.resolve(Renames::FILE)?;
    let mut list = if file.exists() {
        project.read(Renames::FILE, Renames::parse)?
    } else {
        Renames::default()
    };
    change(&mut list.renames);
    if list.renames.is_empty() {
        return fs::remove_file(file).map_err(|error| Error::new(error).in_file(Renames::FILE));
    }
    files::write(&file, list.to_text().as_bytes())
}

/// An undo takes the entries of its move out again.
pub(super) fn note_moves(
    project: &Project,
    moves: &BTreeMap<String, String>,
    is_undo: bool,
) -> Result<()> {
    edit(project, |renames| {
        for (from, to) in moves {
            let is_undone =
                |old: &Rename| old.within.is_none() && (&old.to, &old.from) == (from, to);
            match renames.iter().rposition(is_undone).filter(|_| is_undo) {
                Some(place) => drop(renames.remove(place)),
                None => renames.push(Rename { within: None, from: from.clone(), to: to.clone() }),
            }
        }
    })
}

impl OpenProject {
    /// It is written when the document is. If it is undone before that, it does no harm, since a
    /// load turns to it only for a name that is not there.
    pub fn note_rename(&mut self, document: &str, from: &str, to: &str) {
        let rename = Rename { within: Some(document.into()), from: from.into(), to: to.into() };
        self.file_history.unsaved_renames.push(rename);
    }

    /// Writes the renames within the documents that have just been saved.
    pub fn save_renames(&mut self, documents: &[String]) -> Result<()> {
        let is_due =
            |rename: &Rename| rename.within.as_ref().is_some_and(|it| documents.contains(it));
        let pending = &mut self.file_history.unsaved_renames;
        if pending.iter().any(is_due) {
            edit(self.assets.project(), |all| {
                all.extend(pending.iter().filter(|it| is_due(it)).cloned())
            })?;
            pending.retain(|rename| !is_due(rename));
            self.list_files();
        }
        Ok(())
    }
}
