//! Moving, turning, scaling and resizing the selection by its handles.

use egui::Key;
use egui_phosphor::regular as icons;

use super::{Stage, Tool, ToolKind};
use crate::{
    viewport::{
        gizmo::{Handles, Mode},
        knobs::{self, Grip},
    },
    workspace::{PLAIN, Workspace},
};

pub(super) const MOVE: ToolKind =
    ToolKind::of::<Move>(icons::ARROWS_OUT_CARDINAL, "Move", &[(PLAIN, Key::W)], "").tuning();
pub(super) const ROTATE: ToolKind =
    ToolKind::of::<Rotate>(icons::ARROWS_CLOCKWISE, "Rotate", &[(PLAIN, Key::E)], "").tuning();
pub(super) const SCALE: ToolKind =
    ToolKind::of::<Scale>(icons::RESIZE, "Scale", &[(PLAIN, Key::R)], "").tuning();
pub(super) const RESIZE: ToolKind =
    ToolKind::of::<Resize>(icons::BOUNDING_BOX, "Resize by faces", &[(PLAIN, Key::T)], "");

#[derive(Default)]
struct Gizmo {
    handles: Handles,
    grip: Grip,
}

impl Gizmo {
    fn show(&mut self, mode: Mode, stage: &Stage, workspace: &mut Workspace) -> bool {
        let (Stage { ui, painter, lens, dressing, .. }, mut is_taken) = (stage, false);
        if let Some(group) = &dressing.group {
            is_taken = self.handles.show(stage, mode, group, workspace);
            if mode == Mode::Move && workspace.is_editing() {
                self.grip.show_slider(ui, painter, lens, group, workspace);
            }
        }
        self.grip.show_knobs(ui, painter, lens, &dressing.knobs, workspace);
        is_taken
    }
}

#[derive(Default)]
struct Move(Gizmo);

impl Tool for Move {
    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        self.0.show(Mode::Move, stage, workspace)
    }
}

#[derive(Default)]
struct Rotate(Gizmo);

impl Tool for Rotate {
    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        self.0.show(Mode::Rotate, stage, workspace)
    }
}

#[derive(Default)]
struct Scale(Gizmo);

impl Tool for Scale {
    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        self.0.show(Mode::Scale, stage, workspace)
    }
}

#[derive(Default)]
struct Resize(Grip);

impl Tool for Resize {
    fn show(
        &mut self,
        Stage { ui, painter, lens, dressing, .. }: &Stage,
        workspace: &mut Workspace,
    ) -> bool {
        let all = || [knobs::of_faces(workspace), dressing.knobs.clone()].concat();
        self.0.show_knobs(ui, painter, lens, dressing.face_knobs.get_or_init(all), workspace);
        false
    }
}
