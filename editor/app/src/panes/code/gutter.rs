//! Breakpoints beside a script's lines, and the line where the game has stopped.

use egui::{Color32, Galley, PopupCloseBehavior, Pos2, Rect, Sense, Stroke, Ui, pos2};
use riposte_game::Breakpoint;

use super::GUTTER;
use crate::{theme, widgets, workspace::Workspace};

const RADIUS: f32 = 4.5;

fn settings(ui: &mut Ui, breakpoint: &mut Breakpoint, selected: Option<String>) {
    ui.weak(format!("Stop before line {}", breakpoint.line));
    widgets::line(ui, &mut breakpoint.condition, "Only if this Lua is true", 260.0);
    let mut entity = breakpoint.entity.clone().unwrap_or_default();
    widgets::line(ui, &mut entity, "Only for the entity with this name or id", 260.0);
    if let Some(id) = selected.filter(|_| ui.button("Only for the selected entity").clicked()) {
        entity = id;
    }
    breakpoint.entity = Some(entity).filter(|it| !it.is_empty());
}

/// The selected entity's name or, if others have that too, its id.
fn selected_entity(workspace: &Workspace) -> Option<String> {
    let id = workspace.selection.primary()?;
    workspace.with_world(|world| {
        let name = world.name(world.entity(id)?)?;
        let namesakes =
            world.in_order::<()>().into_iter().filter(|it| world.name(*it).as_ref() == Some(&name));
        Some(if namesakes.count() == 1 { name } else { id.to_string() })
    })
}

pub(super) fn show(ui: &Ui, galley: &Galley, origin: Pos2, path: &str, workspace: &mut Workspace) {
    let (painter, sight) = (ui.painter(), ui.clip_rect());
    let frame = workspace
        .stop_of_game()
        .and_then(|stop| stop.frames.get(workspace.debugging.frame)?.place.clone());
    let stopped_at = frame.filter(|(file, _)| **file == *path).map(|(_, line)| line);
    for (row, line) in galley.rows.iter().map(|it| it.rect().translate(origin.to_vec2())).zip(1..) {
        if !sight.y_range().intersects(row.y_range()) {
            continue;
        }
        let cell = Rect::from_x_y_ranges(origin.x - GUTTER..=origin.x - 4.0, row.y_range());
        let response = ui.interact(cell, ui.id().with(("gutter", line)), Sense::CLICK);
        let response = widgets::named(response, &format!("Breakpoint on line {line}"));
        if response.clicked() {
            workspace.debugging.toggle(path, galley.text(), line);
        }
        egui::Popup::context_menu(&response)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| {
                let selected = selected_entity(workspace);
                settings(
                    ui,
                    workspace.debugging.breakpoint_near(path, galley.text(), line),
                    selected,
                );
            });

        if stopped_at == Some(line) {
            let band = Rect::from_x_y_ranges(sight.x_range(), row.y_range());
            painter.rect_filled(band, 0.0, Color32::from_rgba_unmultiplied(255, 200, 80, 45));
        }
        let middle = pos2(cell.left() + RADIUS + 2.0, cell.center().y);
        let (fill, rim) = match workspace
            .debugging
            .breakpoints
            .iter()
            .find(|it| it.file == path && it.line == line)
        {
            Some(it) if it.condition.is_empty() && it.entity.is_none() => {
                (theme::ERROR, Stroke::NONE)
            }
            Some(_) => (Color32::TRANSPARENT, Stroke::new(1.5, theme::ERROR)),
            None if response.hovered() => (theme::ERROR.gamma_multiply(0.35), Stroke::NONE),
            None => continue,
        };
        painter.circle(middle, RADIUS, fill, rim);
    }
}
