//! What the pointer does in the viewport. A new tool is a file here, and a line in [`ALL`].

mod kit;
mod layout;
mod link;
mod path;
mod scatter;
mod snap;
mod terrain;
mod transform;

use std::{any::TypeId, ops::RangeInclusive};

use egui::{
    DragAndDrop, Event, Key, Modifiers, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape,
    Stroke, Ui, UiBuilder,
};
use glam::Vec3;

use super::{Dressing, Lens, overlay::Icon};
use crate::{
    theme, widgets,
    workspace::{Action, Reach, Workspace, action},
};

/// In the order of their buttons.
const ALL: &[ToolKind] = &[
    transform::MOVE,
    transform::ROTATE,
    transform::SCALE,
    transform::RESIZE,
    snap::TOOL,
    kit::TOOL,
    scatter::TOOL,
    terrain::TOOL,
    path::TOOL,
    link::TOOL,
    layout::TOOL,
];

/// The picture, as a tool finds it in a frame.
pub(super) struct Stage<'a> {
    pub(super) ui: &'a Ui,
    pub(super) painter: &'a Painter,
    pub(super) response: &'a Response,
    pub(super) lens: &'a Lens,
    pub(super) icons: &'a [Icon],
    pub(super) dressing: &'a Dressing,
    pub(super) interface: &'a super::interface::Interface,
}

impl Stage<'_> {
    /// The pointer, while it is over the picture or drags on it, and does not steer the camera.
    fn pointer(&self) -> Option<Pos2> {
        let (pointer, steers) = self.ui.input(|input| {
            (
                input.pointer.latest_pos(),
                input.modifiers.alt
                    || input.pointer.secondary_down()
                    || input.pointer.middle_down(),
            )
        });
        let is_ours =
            self.response.hovered() || self.response.dragged() || self.response.drag_stopped();
        pointer.filter(|_| is_ours && !steers && !DragAndDrop::has_any_payload(self.ui.ctx()))
    }

    /// Where the left button has gone down in this frame. The pointer may have moved on since.
    fn pressed(&self) -> Option<Pos2> {
        let press = |event: &Event| match *event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                Some(pos)
            }
            _ => None,
        };
        self.pointer()
            .and(self.ui.input(|input| input.events.iter().find_map(press)))
            .filter(|it| self.lens.area.contains(*it))
    }

    fn is_held(&self) -> bool {
        self.ui.input(|input| input.pointer.primary_down())
    }

    fn is_erasing(&self) -> bool {
        self.ui.input(|input| input.modifiers.shift)
    }

    fn draw(&self, lines: impl IntoIterator<Item = [Vec3; 2]>, stroke: Stroke) {
        for ends in lines.into_iter().filter_map(|line| self.lens.line(line)) {
            self.painter.line_segment(ends, stroke);
        }
    }
}

/// A number with its name before it, in a row of options.
fn setting(
    ui: &mut Ui,
    name: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    unit: &str,
) -> bool {
    ui.weak(name);
    widgets::label_of(ui.add(widgets::number(value, 0.02).range(range).suffix(unit)), name)
        .changed()
}

/// A tool's own state.
trait Tool {
    /// Draws it and does its work. Returns whether the pointer is its own, and so selects nothing.
    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool;

    /// A row of its settings.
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
    /// Whether the selection is something that only this tool can work on.
    claims: fn(&Workspace) -> bool,
    /// Whether it also works on a game that is paused or looped.
    tunes: bool,
}

impl ToolKind {
    const fn of<T: Tool + Default + 'static>(
        icon: &'static str,
        name: &'static str,
        keys: &'static [(Modifiers, Key)],
        hint: &'static str,
    ) -> Self {
        let action = action(icon, name, |it| it.tool = Some(TypeId::of::<T>()))
            .keys(keys)
            .on_scene()
            .reaching(Reach::View);
        Self {
            action,
            id: TypeId::of::<T>,
            new: || Box::<T>::default(),
            hint,
            claims: |_| false,
            tunes: false,
        }
    }

    const fn tuning(self) -> Self {
        let action = self.action.when(|it| it.is_inspectable() && it.scene().is_some());
        Self { action, tunes: true, ..self }
    }
}

pub(crate) fn actions() -> Vec<Action> {
    ALL.iter().map(|kind| kind.action).collect()
}

pub(super) struct Toolbox {
    /// In the order of [`ALL`].
    states: Vec<Box<dyn Tool>>,
    current: usize,
    /// The selection's revision, and the tool that has claimed it.
    claim: (u64, Option<usize>),
}

impl Default for Toolbox {
    fn default() -> Self {
        Self { states: ALL.iter().map(|kind| (kind.new)()).collect(), current: 0, claim: (0, None) }
    }
}

impl Toolbox {
    pub(super) fn show_buttons(&self, ui: &mut Ui, workspace: &mut Workspace) {
        for (index, kind) in ALL.iter().enumerate() {
            kind.action.tool(ui, workspace, index == self.current);
        }
    }

    /// They lie over the top of the picture, which so keeps its place from tool to tool.
    pub(super) fn show_options(&mut self, ui: &mut Ui, area: Rect, workspace: &mut Workspace) {
        if self.claim.0 != workspace.selection.revision && workspace.selection.primary().is_some() {
            let claimant = ALL.iter().position(|kind| (kind.claims)(workspace));
            if claimant.is_some() || self.claim.1 == Some(self.current) {
                workspace.tool = claimant.map(|it| (ALL[it].id)());
            }
            self.claim = (workspace.selection.revision, claimant);
        }
        let wanted = ALL.iter().position(|kind| Some((kind.id)()) == workspace.tool).unwrap_or(0);
        if wanted != self.current {
            self.states[self.current].leave(workspace);
            self.current = wanted;
            ui.ctx().request_repaint();
        }
        if workspace.is_editing() {
            let ground = ui.painter().add(Shape::Noop);
            let mut strip = ui.new_child(
                UiBuilder::new()
                    .id_salt("options")
                    .max_rect(area.shrink(4.0))
                    .sense(Sense::CLICK | Sense::DRAG),
            );
            self.states[self.current].show_options(&mut strip, workspace);
            if strip.min_rect().height() > 0.0 {
                ui.painter().set(
                    ground,
                    Shape::rect_filled(strip.min_rect().expand(4.0), 0.0, theme::PANEL),
                );
            }
        }
    }

    pub(super) fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        (workspace.is_editing() || ALL[self.current].tunes)
            && self.states[self.current].show(stage, workspace)
    }

    pub(super) fn hint(&self) -> &'static str {
        ALL[self.current].hint
    }
}
