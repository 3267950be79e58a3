//! Draws a path, point by point.

use std::collections::HashSet;

use egui::{Key, Stroke, Ui};
use egui_phosphor::regular as icons;
use riposte_documents::scene::terrain::Course;
use riposte_world::EntityId;

use super::{Stage, Tool, ToolKind};
use crate::{
    viewport::{links::PATH, snaps},
    workspace::{PLAIN, Workspace},
};

pub(super) const TOOL: ToolKind = ToolKind::of::<PathTool>(
    icons::BEZIER_CURVE,
    "Draw a path",
    &[(PLAIN, Key::P)],
    "Click to add a point.    Click the first point: close it    Click another: go on from there    Esc: end it",
);

#[derive(Default)]
struct PathTool;

fn selected_path(workspace: &Workspace) -> Option<EntityId> {
    workspace.path_of(workspace.selection.primary()?)
}

fn set_flag(workspace: &mut Workspace, path: &EntityId, field: &str, is_on: bool) {
    workspace.edit("Change the path", None, |draft, _| {
        draft.set(path, &["path", field], is_on.then_some(true.into()))
    });
}

impl Tool for PathTool {
    fn show_options(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal(|ui| {
            let Some(path) = selected_path(workspace) else {
                return drop(ui.weak("The next click starts a path."));
            };
            for (field, label) in [("closed", "Closed path"), ("smooth", "Smooth path")] {
                let mut is_on =
                    workspace.record(&path).is_some_and(|it| it.components["path"][field] == true);
                if ui.checkbox(&mut is_on, label).changed() {
                    set_flag(workspace, &path, field, is_on);
                }
            }
            for (course, label) in [(Course::Road, "Road"), (Course::River, "River")] {
                let mut is_on = workspace.course_of(&path) == course;
                if (is_on || workspace.current_ground().is_some())
                    && ui.checkbox(&mut is_on, label).changed()
                {
                    workspace.set_course(&path, if is_on { course } else { Course::Plain });
                }
            }
        });
    }

    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        let Some(pointer) = stage.pointer() else { return true };
        let point = workspace
            .surface(stage.lens.ray(pointer), &HashSet::new(), snaps(stage.ui, workspace))
            .0;
        let (world, path) = (&workspace.preview.sim.world, selected_path(workspace));
        let points = path
            .iter()
            .filter_map(|id| world.entity(id))
            .flat_map(|it| world.children(it))
            .filter_map(|it| world.id(it))
            .collect::<Vec<_>>();
        let last = workspace.selection.primary().filter(|id| points.contains(id)).or(points.last());
        stage.draw(
            last.and_then(|id| {
                Some([world.displayed(world.entity(id)?).translation.into(), point])
            }),
            Stroke::new(1.0, PATH),
        );
        if stage.response.clicked() {
            let picked = workspace
                .pick(stage.lens, stage.icons, pointer)
                .filter(|id| workspace.path_of(id).is_some());
            match (picked, path) {
                (Some(first), Some(path))
                    if points.len() > 2 && first == points[0] && last == points.last() =>
                {
                    set_flag(workspace, &path, "closed", true);
                    workspace.selection.set([]);
                }
                (Some(other), _) => workspace.selection.set([other]),
                (None, _) => workspace.add_path_point(point),
            }
        }
        true
    }
}
