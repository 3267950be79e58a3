//! A character's card, beside a talk with it, its prompt and the farming finder.

mod finder;
mod form;
mod trial;

use std::sync::Arc;

use egui::Ui;
use egui_phosphor::regular as icons;
use riposte_dialogue::Character;
use riposte_documents::{
    documents::{Open, UndoTarget},
    files::file_name,
};
use riposte_kinds::FileKind;
use riposte_world::Result;

use super::code::CodePane;
use crate::{
    dialogs::Purpose,
    widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<DialoguePane>(Pane("Dialogue"), icons::CHATS, Region::Middle)
        .editing(UndoTarget::Text, &[FileKind::Card]);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Page {
    #[default]
    Talk,
    Form,
    Prompt,
    Farming,
}

#[derive(Default)]
pub(crate) struct DialoguePane {
    path: String,
    code: CodePane,
    page: Page,
    /// The card's text as last seen, the assets' generation then, and what they came to.
    built: Option<(String, u64, Result<Arc<Character>>)>,
    trial: trial::Trial,
    finder: finder::Finder,
}

impl DialoguePane {
    /// The card that was opened last, or else the one that it had, or else the project's first.
    fn choose_card(&mut self, workspace: &Workspace, cards: &[String]) {
        let current = workspace.documents.texts.current().map(Open::path);
        let find = |path: &str| cards.iter().find(|it| *it == path);
        let path = current.and_then(find).or(find(&self.path)).or(cards.first());
        if let Some(path) = path.filter(|it| **it != self.path) {
            (self.path, self.built, self.finder) = (path.clone(), None, Default::default());
        }
    }

    fn show_form(&self, ui: &mut Ui, workspace: &mut Workspace) {
        let text = workspace
            .documents
            .texts
            .get(&self.path)
            .map(|it| it.content().clone())
            .unwrap_or_default();
        if let Some(new) = ui.push_id("form", |ui| form::show(ui, &text)).inner {
            workspace.attempt(|it| it.show_file(&self.path, true));
            if let Some(document) = workspace.documents.texts.current_mut() {
                document.push("Edit the card", new, widgets::gesture(ui.ctx()));
            }
        }
    }

    fn character(&mut self, workspace: &mut Workspace) -> Result<Arc<Character>> {
        let riposte_documents::OpenProject { assets, documents, .. } = &mut workspace.open;
        let text = documents.texts.load(assets.project(), &self.path, None)?.content();
        self.built.take_if(|it| (&it.0, it.1) != (text, assets.generation()));
        let build =
            || (text.clone(), assets.generation(), Character::from_text(assets, &self.path, text));
        self.built.get_or_insert_with(build).2.clone()
    }
}

impl PaneUi for DialoguePane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let cards = workspace.files.iter().filter(|it| FileKind::of(it) == FileKind::Card);
        let cards = Vec::from_iter(cards.cloned());
        self.choose_card(workspace, &cards);
        ui.horizontal(|ui| {
            let is_saved = workspace.documents.texts.get(&self.path).is_none_or(Open::is_saved);
            let shown = format!("{}{}", file_name(&self.path), if is_saved { "" } else { " •" });
            if let Some(path) = widgets::pick(ui, "Character", &shown, 240.0, || cards.clone()) {
                workspace.open(&path);
            }
            if widgets::button(ui, icons::PLUS, "New character…").clicked() {
                workspace.ask_name(Purpose::New(FileKind::Card));
            }
        });
        if cards.is_empty() {
            return widgets::hint(ui, "A character is a card: a file named *.character.toml.");
        }
        let character = self.character(workspace);
        let side =
            egui::Panel::right("talk").resizable(true).default_size(ui.available_width() * 0.5);
        side.min_size(280.0).show(ui, |ui| {
            ui.horizontal(|ui| {
                for page in [Page::Talk, Page::Form, Page::Prompt, Page::Farming] {
                    ui.selectable_value(&mut self.page, page, format!("{page:?}"));
                }
            });
            ui.separator();
            // The form stays while what is typed into it is not yet right.
            if self.page == Page::Form {
                let note = ui.allocate_ui(egui::vec2(ui.available_width(), 0.0), |ui| {
                    character.as_ref().err().map(|error| widgets::problem(ui, error))
                });
                ui.add_space((18.0 - note.response.rect.height()).max(0.0));
                return self.show_form(ui, workspace);
            }
            let character = match &character {
                Ok(character) => character,
                Err(error) => return drop(widgets::problem(ui, error)),
            };
            self.trial.follow(ui.ctx(), character);
            match self.page {
                Page::Talk | Page::Form => self.trial.show(ui, character),
                Page::Prompt => self.trial.show_prompt(ui),
                Page::Farming => self.finder.show(ui, character),
            }
        });
        egui::CentralPanel::no_frame()
            .show(ui, |ui| self.code.show_text(ui, workspace, &self.path));
    }
}
