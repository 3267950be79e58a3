//! The editor of behaviour trees. It works on the file's JSON, and follows a running game.

mod canvas;
mod details;
mod nodes;

use std::collections::HashMap;

use egui::{Key, Panel, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use riposte_ai::{Brain, Outcome, Tree};
use riposte_documents::documents::{Open, UndoTarget};
use riposte_kinds::FileKind;
use riposte_world::{Entity, Error};

use super::panning::Panning;
use crate::{
    tab_bar, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<TreePane>(Pane("Tree"), icons::TREE_STRUCTURE, Region::Bottom)
        .editing(UndoTarget::Data(FileKind::Tree), &[FileKind::Tree]);

/// What is known of an entity that runs the tree.
#[derive(Default)]
struct Live {
    name: Option<String>,
    /// Of the latest tick, by the node's JSON pointer.
    outcomes: HashMap<String, Outcome>,
    /// The blackboard, and then the readings.
    values: Vec<(String, String)>,
}

#[derive(Default)]
pub(crate) struct TreePane {
    /// The JSON pointer of the chosen node.
    chosen: Option<String>,
    panning: Panning,
    /// The path and the state of the document that was last on show, and what was wrong with it.
    shown: (String, Option<u64>),
    problem: Option<Error>,
}

impl Live {
    /// The selected entity if it runs this tree, or else the first that does.
    fn find(workspace: &Workspace, path: &str) -> Option<Self> {
        let game = &workspace.play.as_ref()?.playing.game;
        let (world, ai) = (game.world(), game.ai());
        let selected = workspace.selection.primary().and_then(|id| world.entity(id));
        let own = |entity: Entity| ai.trace(entity).into_iter().filter(move |it| it.0 == path);
        let entity = selected
            .into_iter()
            .chain(world.in_order::<&Brain>())
            .find(|it| own(*it).next().is_some())?;
        let names = ai
            .blackboard(entity)
            .map(|it| it.0.as_str())
            .chain(riposte_ai::READINGS.iter().map(|it| it.name));
        let value = |name: &str| match ai.get(entity, name).ok()?? {
            riposte_ai::Note::Number(number) => {
                Some((name.to_owned(), format!("{:.2}", number.min(1e6))))
            }
            other => Some((name.to_owned(), serde_json::to_string(&other).ok()?)),
        };
        Some(Self {
            name: world.name(entity),
            outcomes: own(entity).map(|it| (it.1.to_owned(), it.3)).collect(),
            values: names.filter_map(value).collect(),
        })
    }
}

impl PaneUi for TreePane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(document) = workspace.documents.data[FileKind::Tree].current() else {
            return widgets::hint(
                ui,
                "Double-click a tree in Assets, or choose File > New behaviour tree.",
            );
        };
        let (path, mut tree) = (document.path().to_owned(), document.content().clone());
        if self.shown.0 != path {
            *self = Self::default();
        }
        if std::mem::replace(&mut self.shown, (path.clone(), Some(document.state()))) != self.shown
        {
            self.problem = Tree::check(&workspace.assets, &path, &tree.to_string()).err();
        }
        self.chosen.take_if(|it| !tree.pointer(it).is_some_and(|it| it.is_object()));
        if workspace.has_keys(ui, PANE.id) && widgets::take_key(ui, Key::Delete) {
            self.chosen.take().map(|it| nodes::remove(&mut tree, &it));
        }
        let (live, side) = (
            Live::find(workspace, &path).unwrap_or_default(),
            egui::Frame::new().inner_margin(egui::Margin::symmetric(6, 0)),
        );
        Panel::right("node").frame(side).default_size(270.0).show(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.show_details(ui, &mut tree, &live, workspace));
        });
        egui::CentralPanel::default().frame(side).show(ui, |ui| {
            tab_bar::show(ui, workspace, |it| &it.data[FileKind::Tree])
                .into_iter()
                .for_each(|path| workspace.open(&path));
            self.problem.iter().for_each(|it| drop(widgets::problem(ui, it.cause())));
            self.show_canvas(ui, &mut tree, &live);
        });
        if let Some(document) = workspace.documents.data[FileKind::Tree]
            .current_mut()
            .filter(|it| it.path() == path && *it.content() != tree)
        {
            document.push("Edit the tree", tree, widgets::gesture(ui.ctx()));
            workspace.focus_on(PANE.id);
        }
    }
}
