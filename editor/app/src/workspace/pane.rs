//! What the editor needs to know of a pane.

use egui::{Response, Ui};
use riposte_documents::documents::UndoTarget;
use riposte_kinds::FileKind;
use riposte_shell::Picture;

use super::Workspace;
use crate::widgets;

/// A pane's name, which its tab shows and layouts store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pane(pub(crate) &'static str);

/// The panes that others send the user to.
impl Pane {
    pub(crate) const VIEWPORT: Self = Self("Viewport");
    pub(crate) const HIERARCHY: Self = Self("Hierarchy");
    pub(crate) const INSPECTOR: Self = Self("Inspector");
    pub(crate) const ASSETS: Self = Self("Assets");
    pub(crate) const CONSOLE: Self = Self("Console");
    pub(crate) const CODE: Self = Self("Code");
    pub(crate) const PROJECT: Self = Self("Project");
    pub(crate) const TESTS: Self = Self("Tests");
}

/// A pane's own state.
pub(crate) trait PaneUi {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace);

    /// Has worlds drawn for it, after each frame.
    fn picture(&mut self, _workspace: &Workspace, _draw: &mut dyn FnMut(Picture)) {}
}

/// Where a pane is in the usual layout.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Region {
    Middle,
    Left,
    Right,
    Bottom,
}

pub(crate) struct PaneKind {
    pub(crate) id: Pane,
    pub(crate) icon: &'static str,
    /// Those on the right scroll as a whole.
    pub(crate) place: Region,
    /// What undo acts on after a click in it.
    pub(crate) edits: Option<UndoTarget>,
    /// The kinds of file that open in it.
    pub(crate) opens: &'static [FileKind],
    pub(crate) new: fn() -> Box<dyn PaneUi>,
}

impl PaneKind {
    pub(crate) const fn of<P: PaneUi + Default + 'static>(
        id: Pane,
        icon: &'static str,
        place: Region,
    ) -> Self {
        Self { id, icon, place, edits: None, opens: &[], new: || Box::<P>::default() }
    }

    pub(crate) const fn editing(self, target: UndoTarget, opens: &'static [FileKind]) -> Self {
        Self { edits: Some(target), opens, ..self }
    }
}

impl Workspace {
    /// What the pane that was last clicked edits.
    pub(crate) fn focus_edits(&self) -> Option<UndoTarget> {
        self.panes.iter().find(|pane| pane.id == self.focus)?.edits
    }

    pub(crate) fn focus_on(&mut self, pane: Pane) {
        self.focus = pane;
        self.undo_target = self.focus_edits().unwrap_or(self.undo_target);
    }

    /// Whether a pane may take plain keys such as Delete.
    pub(crate) fn has_keys(&self, ui: &Ui, pane: Pane) -> bool {
        self.focus == pane
            && !self.is_asking()
            && !ui.ctx().text_edit_focused()
            && !widgets::has_popup(ui.ctx())
    }

    /// Has a pane's search field give up the keys once the user works elsewhere. egui waits for a click,
    /// and a drag is none.
    pub(crate) fn release_search(&self, search: &Response, pane: Pane) {
        if self.focus != pane || egui::DragAndDrop::has_any_payload(&search.ctx) {
            search.surrender_focus();
        }
    }
}
