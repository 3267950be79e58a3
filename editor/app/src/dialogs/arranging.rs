//! Asks how to align, repeat or replace the selection.

use egui::{Grid, Ui};
use glam::{UVec3, Vec3};
use riposte_documents::scene::arranging::Edge;

use super::{answers, easy_answers};
use crate::{widgets, workspace::Workspace};

const AXES: [&str; 3] = ["X", "Y", "Z"];

fn align(ui: &mut Ui, workspace: &mut Workspace) {
    ui.heading("Align");
    ui.weak(
        "The others move to the one that was selected last. Spreading leaves the outermost two.",
    );
    Grid::new("align").show(ui, |ui| {
        for (axis, name) in AXES.into_iter().enumerate() {
            ui.label(name);
            for (edge, label) in [
                (Some(Edge::Low), "Low sides"),
                (Some(Edge::Middle), "Middles"),
                (Some(Edge::High), "High sides"),
                (None, "Spread evenly"),
            ] {
                if widgets::named(ui.button(label), &format!("{label} {name}")).clicked() {
                    match edge {
                        Some(edge) => workspace.align(axis, edge),
                        None => workspace.distribute(axis),
                    }
                }
            }
            ui.end_row();
        }
    });
    answers(ui, &["Done"]);
}

fn array(ui: &mut Ui, workspace: &mut Workspace, counts: &mut Vec3, step: &mut Vec3) {
    ui.heading("Array");
    ui.weak("The counts include the selection itself.");
    Grid::new("array").show(ui, |ui| {
        for (title, numbers, range, unit) in
            [("Count", &mut *counts, 1.0..=10_000.0, ""), ("Step", &mut *step, -1e5..=1e5, " m")]
        {
            ui.label(title);
            for (axis, name) in AXES.into_iter().enumerate() {
                let number =
                    widgets::number(&mut numbers[axis], 0.05).range(range.clone()).suffix(unit);
                widgets::label_of(ui.add_sized([90.0, 20.0], number), &format!("{title} {name}"));
            }
            ui.end_row();
        }
    });
    *counts = counts.round();
    if easy_answers(ui, &["Make copies", "Cancel"]) == Some(0) {
        workspace.attempt(|it| it.make_array(counts.as_uvec3(), *step));
    }
}

fn replace(ui: &mut Ui, workspace: &mut Workspace) {
    ui.heading("Replace the selection");
    let options = Vec::from_iter(workspace.pieces().map(|path| (path.clone(), path.clone())));
    if options.is_empty() {
        ui.weak("The project has no models or prefabs.");
    }
    if let Some(path) = widgets::choices(ui, "", options) {
        workspace.attempt(|it| it.replace_selection(&path));
    }
    answers(ui, &["Cancel"]);
}

impl Workspace {
    pub(crate) fn ask_to_align(&mut self) {
        self.ask("align", align);
    }

    pub(crate) fn ask_for_array(&mut self) {
        let size = (self.selection_bounds().size() * 1e3).round() / 1e3;
        let (mut counts, mut step) =
            (UVec3::new(4, 1, 1).as_vec3(), Vec3::select(size.cmpgt(Vec3::ZERO), size, Vec3::ONE));
        self.ask("array", move |ui, it| array(ui, it, &mut counts, &mut step));
    }

    pub(crate) fn ask_to_replace(&mut self) {
        self.ask("replace", replace);
    }
}
