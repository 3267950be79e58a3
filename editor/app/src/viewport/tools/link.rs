//! Wires one thing to another, or sends it along a path.

use egui::{Align2, Key, Pos2, Stroke, vec2};
use egui_phosphor::regular as icons;
use riposte_world::EntityId;

use super::{Stage, Tool, ToolKind};
use crate::{
    viewport::links::{WIRE, arrow},
    widgets,
    workspace::{PLAIN, Workspace},
};

pub(super) const TOOL: ToolKind = ToolKind::of::<LinkTool>(
    icons::LIGHTNING,
    "Link",
    &[(PLAIN, Key::K)],
    "Drag from a lever, a trigger or a foe to what it works, or from anything to a path's point.    Click: it works itself",
);

#[derive(Default)]
struct LinkTool {
    /// What the drag began on, and where.
    source: Option<(EntityId, Pos2)>,
}

/// What is inside a prefab stands for the whole, unless it is a part that can move.
fn thing_at(stage: &Stage, pointer: Pos2, workspace: &Workspace) -> Option<EntityId> {
    let icons =
        Vec::from_iter(stage.icons.iter().copied().filter(|it| {
            !workspace.preview.sim.world.ecs.satisfies::<&riposte_sim::Wire>(it.entity)
        }));
    let id = workspace.pick(stage.lens, &icons, pointer)?;
    let is_part =
        ["node", "opening", "interactable", "sequence"].iter().any(|it| workspace.has(&id, it))
            || workspace.path_of(&id).is_some();
    Some(if is_part { id } else { workspace.whole(id) })
}

impl Tool for LinkTool {
    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        if let Some(start) = stage.pressed() {
            self.source = thing_at(stage, start, workspace).map(|id| (id, start));
        }
        let pointed = stage
            .pointer()
            .and_then(|pointer| Some((thing_at(stage, pointer, workspace)?, pointer)));
        if let Some(((_, start), pointer)) = self.source.as_ref().zip(stage.pointer()) {
            arrow(stage.painter, [*start, pointer], Stroke::new(2.0, WIRE));
        }
        if let Some((record, pointer)) =
            pointed.as_ref().and_then(|(id, pointer)| Some((workspace.record(id)?, *pointer)))
        {
            widgets::caption(
                stage.painter,
                pointer + vec2(14.0, -10.0),
                Align2::LEFT_BOTTOM,
                record.label().into(),
                WIRE,
            );
        }
        if let Some(((source, _), (target, _))) =
            self.source.take_if(|_| !stage.is_held()).zip(pointed)
        {
            workspace.ask_to_link(source, target);
        }
        true
    }
}
