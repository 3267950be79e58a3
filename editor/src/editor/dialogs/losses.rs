//! The questions that stand between the user and lost work.

use std::collections::BTreeSet;

use egui::{ScrollArea, Ui};
use riposte_world::Error;

use super::answers;
use crate::editor::{
    documents::Orphan,
    files::{FileKind, file_name},
    widgets,
    workspace::{Exit, Workspace},
};

/// Something that would drop open documents.
#[derive(Clone)]
pub(crate) enum Leaving {
    Tab(String),
    Editor(Exit),
}

impl Leaving {
    pub(crate) fn drops(&self, path: &str) -> bool {
        !matches!(self, Self::Tab(closed) if closed != path)
    }
}

fn list<'a>(ui: &mut Ui, paths: impl Iterator<Item = &'a str>) {
    ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
        for path in paths {
            ui.horizontal(|ui| [ui.weak(FileKind::of(path).icon()), ui.label(path)]);
        }
    });
}

/// Closing it leaves the copies, which are then offered again.
pub(super) fn recover(ui: &mut Ui, workspace: &mut Workspace, orphans: &mut Vec<Orphan>) {
    ui.heading("Recover unsaved work?");
    ui.label(
        "The editor ended before these were saved. Recovering opens them, and changes no file.",
    );
    list(ui, orphans.iter().take(1).flat_map(|it| &it.drafts).map(|it| it.path.as_str()));
    let Some(answer @ (0 | 1)) = answers(ui, &["Recover", "Discard", "Ask next time"]) else {
        return;
    };
    let orphan = orphans.remove(0);
    let recover = |it: &mut Workspace| {
        it.documents
            .restore(it.assets.project(), &orphan)
            .and_then(|()| it.recovery.flush(&it.documents))
    };
    let outcome = if answer == 0 { workspace.change_tabs(recover) } else { Ok(()) };
    if workspace.log.check(outcome).is_some() {
        orphan.discard();
    }
    workspace.dialog =
        (!orphans.is_empty()).then(|| super::Dialog::Recover(std::mem::take(orphans)));
}

pub(super) fn not_saved(ui: &mut Ui, workspace: &mut Workspace, error: &Error) {
    ui.heading("Not saved");
    widgets::problem(ui, error);
    ui.label("The file on disk is as it was, and your changes are still open here.");
    if answers(ui, &["Try again", "Keep editing"]) == Some(0) {
        workspace.save_where(|_| true);
    }
}

pub(super) fn unsaved(ui: &mut Ui, workspace: &mut Workspace, leaving: &Leaving) {
    ui.heading("Save your changes?");
    list(ui, workspace.documents.unsaved().map(|it| it.path()).filter(|path| leaving.drops(path)));
    match answers(ui, &["Save changes", "Discard changes", "Cancel"]) {
        Some(0) if workspace.save_where(|path| leaving.drops(path)) => {
            workspace.leave_anyway(leaving.clone())
        }
        Some(1) => workspace.leave_anyway(leaving.clone()),
        _ => {}
    }
}

pub(super) fn delete(ui: &mut Ui, workspace: &mut Workspace, path: &str, users: &BTreeSet<String>) {
    ui.heading(format!("Delete {}?", file_name(path)));
    ui.label(if users.is_empty() {
        "No other file names it."
    } else {
        "These files name it, and would be left with a broken reference:"
    });
    list(ui, users.iter().map(String::as_str));
    ui.weak("Undo brings it back.");
    if answers(ui, &["Delete", "Cancel"]) == Some(0) {
        workspace.attempt(|it| it.delete_file(path));
    }
}

pub(super) fn conflict(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(document) = workspace.documents.all_mut().find(|it| it.has_conflict()) else { return };
    ui.heading("Changed on disk");
    ui.label(format!("Another program has changed {}, and so have you.", document.path()));
    ui.weak("If you keep yours, the next save writes over theirs. If you take theirs, Undo brings yours back.");
    if let Some(error) = workspace
        .log
        .errors()
        .last()
        .filter(|it| it.file().is_some_and(|file| file.to_str() == Some(document.path())))
    {
        widgets::problem(ui, error);
    }
    match answers(ui, &["Keep mine", "Take theirs"]) {
        Some(0) => document.keep_mine(),
        Some(_) => drop(workspace.log.check(document.take_theirs())),
        None => {}
    }
}
