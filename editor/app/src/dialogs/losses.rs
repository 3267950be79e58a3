//! The questions that stand between the user and lost work.

use std::collections::BTreeSet;

use egui::{ScrollArea, Ui};
use riposte_documents::{OpenProject, documents::Orphan, files::file_name};
use riposte_world::Error;

use super::answers;
use crate::{
    theme, widgets,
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
            ui.horizontal(|ui| [ui.weak(theme::file_icon(path)), ui.label(path)]);
        }
    });
}

/// Closing it leaves the copies, which are then offered again.
fn recover(ui: &mut Ui, workspace: &mut Workspace, orphans: &mut Vec<Orphan>) {
    ui.heading("Recover unsaved work?");
    ui.label(
        "The editor ended before these were saved. Recovering opens them, and changes no file.",
    );
    list(ui, orphans.iter().take(1).flat_map(|it| &it.drafts).map(|it| it.path.as_str()));
    let Some(answer @ (0 | 1)) = answers(ui, &["Recover", "Discard", "Ask next time"]) else {
        return;
    };
    let orphan = orphans.remove(0);
    let recover = |it: &mut OpenProject| {
        it.documents
            .restore(it.assets.project(), &orphan)
            .and_then(|()| it.recovery.flush(&it.documents))
    };
    let outcome = if answer == 0 { workspace.change_tabs(recover) } else { Ok(()) };
    if workspace.log.check(outcome).is_some() {
        orphan.discard();
    }
    workspace.ask_to_recover(std::mem::take(orphans));
}

fn not_saved(ui: &mut Ui, workspace: &mut Workspace, error: &Error) {
    ui.heading("Not saved");
    widgets::problem(ui, error);
    ui.label("The file on disk is as it was, and your changes are still open here.");
    if answers(ui, &["Try again", "Keep editing"]) == Some(0) {
        workspace.save_where(|_| true);
    }
}

fn unsaved(ui: &mut Ui, workspace: &mut Workspace, leaving: &Leaving) {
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

fn delete(ui: &mut Ui, workspace: &mut Workspace, paths: &[String], users: &BTreeSet<String>) {
    match paths {
        [only] => _ = ui.heading(format!("Delete {}?", file_name(only))),
        _ => {
            ui.heading(format!("Delete {} files?", paths.len()));
            ui.push_id("doomed", |ui| list(ui, paths.iter().map(String::as_str)));
        }
    }
    ui.label(if users.is_empty() {
        "No other file names what is deleted."
    } else {
        "These files would be left with a broken reference:"
    });
    list(ui, users.iter().map(String::as_str));
    ui.weak("Undo brings it back.");
    if answers(ui, &["Delete", "Cancel"]) == Some(0) {
        workspace.attempt(|it| it.delete_files(paths));
    }
}

pub(super) fn conflict(ui: &mut Ui, workspace: &mut OpenProject) {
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

impl Workspace {
    /// Offers what editors that have crashed had not saved.
    pub(crate) fn offer_recovery(&mut self) {
        let orphans =
            self.recovery.orphans().into_iter().filter_map(|it| self.log.check(it)).collect();
        self.ask_to_recover(orphans);
    }

    fn ask_to_recover(&mut self, mut orphans: Vec<Orphan>) {
        if !orphans.is_empty() {
            self.ask("recover", move |ui, it| recover(ui, it, &mut orphans));
        }
    }

    pub(crate) fn ask_to_delete(&mut self, paths: Vec<String>) {
        let users = self.users_of(&paths);
        if let Some(users) = self.log.check(users) {
            self.ask("delete", move |ui, it| delete(ui, it, &paths, &users));
        }
    }

    /// Saves the documents with some paths, and returns whether all of them are saved now.
    pub(crate) fn save_where(&mut self, is_wanted: impl Fn(&str) -> bool) -> bool {
        let failures = self.save(is_wanted);
        // A conflict has a question of its own.
        if let Some((error, _)) = failures.iter().find(|(_, is_conflict)| !is_conflict).cloned() {
            self.ask("not saved", move |ui, it| not_saved(ui, it, &error));
        }
        failures.is_empty()
    }

    /// Goes ahead, after asking about unsaved work if there is any.
    pub(crate) fn leave(&mut self, leaving: Leaving) {
        if self.documents.unsaved().any(|it| leaving.drops(it.path())) {
            self.ask("unsaved", move |ui, it| unsaved(ui, it, &leaving));
        } else {
            self.leave_anyway(leaving);
        }
    }

    fn leave_anyway(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::Tab(path) => self.change_tabs(|it| it.documents.close(&path)),
            Leaving::Editor(exit) => self.exit = Some(exit),
        }
    }
}
