use std::collections::HashMap;

use egui::{Atom, Button, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui};
use riposte_world::{EntityId, Scene, SceneEntity};

use super::{DraggedFile, Panes};
use crate::editor::{theme, workspace::Workspace};

const INDENT: f32 = 14.0;

struct Row {
    id: EntityId,
    name: String,
    depth: usize,
}

/// Every entity, each directly after its parent or its elder sibling's subtree.
fn flatten(scene: &Scene) -> Vec<(&SceneEntity, usize)> {
    let mut children: HashMap<Option<&EntityId>, Vec<&SceneEntity>> = HashMap::new();
    for entity in scene.entities.iter().rev() {
        children.entry(entity.parent.as_ref()).or_default().push(entity);
    }
    let mut below = |parent, depth| {
        children.remove(&parent).unwrap_or_default().into_iter().map(move |child| (child, depth))
    };
    let (mut rows, mut pending) = (Vec::new(), below(None, 0).collect::<Vec<_>>());
    while let Some((entity, depth)) = pending.pop() {
        rows.push((entity, depth));
        pending.extend(below(Some(&entity.id), depth + 1));
    }
    rows
}

pub(super) fn show(ui: &mut Ui, panes: &mut Panes) {
    let background =
        ui.interact(ui.available_rect_before_wrap(), ui.id().with("background"), Sense::click());
    let (height, count) =
        (ui.spacing().interact_size.y, panes.workspace.document.scene().entities.len());
    list(ui, panes.workspace, height).show_rows(ui, height, count, |ui, visible| {
        let all = flatten(panes.workspace.document.scene())
            .into_iter()
            .skip(visible.start)
            .take(visible.len());
        let rows: Vec<Row> = all
            .map(|(entity, depth)| Row { id: entity.id.clone(), name: entity.name.clone(), depth })
            .collect();
        rows.iter().for_each(|row| show_row(ui, panes, row));
    });
    if let Some(dragged) = background.dnd_release_payload::<EntityId>() {
        panes.workspace.reparent(&dragged, None);
    }
}

/// The scrolling list, moved to show an entity that has just been selected out of its sight.
fn list(ui: &Ui, workspace: &Workspace, row_height: f32) -> ScrollArea {
    let (list, memory) = (ScrollArea::vertical().auto_shrink(false), ui.id().with("selected"));
    let before = ui.data_mut(|data| {
        std::mem::replace(
            data.get_temp_mut_or_default::<Option<EntityId>>(memory),
            workspace.selected.clone(),
        )
    });
    let is_clicked_here = ui.rect_contains_pointer(ui.max_rect());
    let newly =
        workspace.selected.as_ref().filter(|_| before != workspace.selected && !is_clicked_here);
    let row = newly.and_then(|id| {
        flatten(workspace.document.scene()).iter().position(|(entity, _)| entity.id == *id)
    });
    match row.map(|row| row as f32 * (row_height + ui.spacing().item_spacing.y)) {
        Some(top) => list.vertical_scroll_offset((top - ui.available_height() / 2.0).max(0.0)),
        None => list,
    }
}

fn show_row(ui: &mut Ui, panes: &mut Panes, Row { id, name, depth }: &Row) {
    let is_selected = panes.workspace.selected.as_ref() == Some(id);
    let name = if name.is_empty() { "(no name)" } else { name };
    let row = ui.horizontal(|ui| {
        ui.add_space(*depth as f32 * INDENT);
        let button = Button::selectable(is_selected, (name, Atom::grow()))
            .truncate()
            .sense(Sense::click_and_drag());
        ui.push_id(id, |ui| ui.add(button.min_size([ui.available_width(), 0.0].into()))).inner
    });
    let row = row.inner;
    if row.clicked() || row.secondary_clicked() {
        panes.workspace.selected = Some(id.clone());
    }
    if panes.workspace.is_editing() {
        edit_row(ui, panes, id, &row);
    }
}

fn edit_row(ui: &Ui, Panes { workspace, viewport, .. }: &mut Panes, id: &EntityId, row: &Response) {
    if row.double_clicked() {
        viewport.focus(workspace);
    }
    row.dnd_set_drag_payload(id.clone());
    if row.contains_pointer() && egui::DragAndDrop::has_any_payload(ui.ctx()) {
        ui.painter().rect_stroke(
            row.rect,
            2.0,
            Stroke::new(1.0, theme::ACCENT),
            StrokeKind::Inside,
        );
    }
    if let Some(dragged) = row.dnd_release_payload::<EntityId>().filter(|dragged| **dragged != *id)
    {
        workspace.reparent(&dragged, Some(id));
    }
    if let Some(file) = row.dnd_release_payload::<DraggedFile>() {
        workspace.attach(id, &file.0);
    }
    row.context_menu(|ui| {
        if ui.button("Duplicate").clicked() {
            workspace.duplicate(id);
        }
        if ui.button("Move to the top level").clicked() {
            workspace.reparent(id, None);
        }
        if ui.button("Delete").clicked() {
            workspace.delete(id);
        }
    });
}
