//! The docked panes, one file each.

mod assets;
mod console;
mod fields;
mod hierarchy;
mod inspector;

use egui::{Id, Ui, WidgetText};
use egui_dock::{DockState, NodeIndex, TabViewer};

use super::{dialogs::Dialogs, viewport::Viewport, workspace::Workspace};

/// A project file that is being dragged.
pub(super) struct DraggedFile(pub(super) String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pane {
    Viewport,
    Hierarchy,
    Inspector,
    Assets,
    Console,
}

pub(super) fn layout() -> DockState<Pane> {
    let mut dock = DockState::new(vec![Pane::Viewport]);
    let tree = dock.main_surface_mut();
    let [rest, _] = tree.split_right(NodeIndex::root(), 0.77, vec![Pane::Inspector]);
    let [middle, side] = tree.split_left(rest, 0.23, vec![Pane::Hierarchy]);
    tree.split_below(side, 0.55, vec![Pane::Assets]);
    tree.split_below(middle, 0.8, vec![Pane::Console]);
    dock
}

pub(super) struct Panes<'a> {
    pub(super) workspace: &'a mut Workspace,
    pub(super) viewport: &'a mut Viewport,
    pub(super) dialogs: &'a mut Dialogs,
}

impl TabViewer for Panes<'_> {
    type Tab = Pane;

    fn id(&mut self, pane: &mut Pane) -> Id {
        Id::new(*pane)
    }

    fn title(&mut self, pane: &mut Pane) -> WidgetText {
        format!("{pane:?}").into()
    }

    fn ui(&mut self, ui: &mut Ui, pane: &mut Pane) {
        match pane {
            Pane::Viewport => self.viewport.show(ui, self.workspace),
            Pane::Hierarchy => hierarchy::show(ui, self),
            Pane::Inspector => inspector::show(ui, self.workspace),
            Pane::Assets => assets::show(ui, self),
            Pane::Console => console::show(ui, &mut self.workspace.log),
        }
    }

    fn is_closeable(&self, _: &Pane) -> bool {
        false
    }

    fn scroll_bars(&self, pane: &Pane) -> [bool; 2] {
        [false, matches!(pane, Pane::Inspector | Pane::Assets)]
    }
}
