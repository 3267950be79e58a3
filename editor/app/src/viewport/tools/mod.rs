//! What the pointer does in the viewport. A new tool is a file here, and a line in [`ALL`].

mod transform;

use std::any::TypeId;

use egui::{Key, Modifiers, Painter, Response, Ui};

use super::{Dressing, lens::Lens, overlay::Icon};
use crate::workspace::{Action, Workspace, action};

/// In the order of their buttons.
const ALL: &[ToolKind] = &[transform::MOVE, transform::ROTATE, transform::SCALE, transform::RESIZE];

/// The picture, as a tool finds it in a frame.
pub(super) struct Stage<'a> {
    pub(super) ui: &'a Ui,
    pub(super) painter: &'a Painter,
    pub(super) response: &'a Response,
    pub(super) lens: &'a Lens,
    pub(super) icons: &'a [Icon],
    pub(super) dressing: &'a Dressing,
}

/// A tool's own state.
trait Tool {
    /// Draws it and does its work. Returns whether the pointer is its own, and so selects nothing.
    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool;

    /// A row of its settings, under the toolbar.
    fn show_options(&mut self, _ui: &mut Ui, _workspace: &mut Workspace) {}

    /// Another tool has been taken up.
    fn leave(&mut self, _workspace: &mut Workspace) {}
}

struct ToolKind {
    action: Action,
    id: fn() -> TypeId,
    new: fn() -> Box<dyn Tool>,
    /// How it is used. Empty for how the camera is.
    hint: &'static str,
}

impl ToolKind {
    const fn of<T: Tool + Default + 'static>(
        icon: &'static str,
        name: &'static str,
        keys: &'static [(Modifiers, Key)],
        hint: &'static str,
    ) -> Self {
        let action =
            action(icon, name, |it| it.tool = Some(TypeId::of::<T>())).keys(keys).on_scene();
        Self { action, id: TypeId::of::<T>, new: || Box::<T>::default(), hint }
    }
}

pub(crate) fn actions() -> Vec<Action> {
    ALL.iter().map(|kind| kind.action).collect()
}

pub(super) struct Toolbox {
    /// In the order of [`ALL`].
    states: Vec<Box<dyn Tool>>,
    current: usize,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self { states: ALL.iter().map(|kind| (kind.new)()).collect(), current: 0 }
    }
}

impl Toolbox {
    pub(super) fn show_buttons(&self, ui: &mut Ui, workspace: &mut Workspace) {
        for (index, kind) in ALL.iter().enumerate() {
            kind.action.tool(ui, workspace, index == self.current);
        }
    }

    pub(super) fn show_options(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let wanted = ALL.iter().position(|kind| Some((kind.id)()) == workspace.tool).unwrap_or(0);
        if wanted != self.current {
            self.states[self.current].leave(workspace);
            self.current = wanted;
            ui.ctx().request_repaint();
        }
        if workspace.is_editing() {
            self.states[self.current].show_options(ui, workspace);
        }
    }

    pub(super) fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        self.states[self.current].show(stage, workspace)
    }

    pub(super) fn hint(&self) -> &'static str {
        ALL[self.current].hint
    }
}
