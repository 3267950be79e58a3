use std::collections::BTreeSet;

use egui::{
    Align2, FontId, Id, Key, Rect, Response, Sense, Stroke, StrokeKind, TextEdit, Ui, vec2,
};
use egui_phosphor::regular as icons;
use riposte_documents::scene::Place;
use riposte_world::EntityId;

use super::{Hierarchy, ROW_HEIGHT, Row};
use crate::{
    actions,
    dragging::{DraggedEntity, DraggedFile},
    menu, theme, viewport, widgets,
    workspace::Workspace,
};

const INDENT: f32 = 14.0;
const NAME_FIELD: &str = "entity's new name";

/// An icon that puts an entity into a set, or takes it out.
fn switch(
    ui: &Ui,
    left: f32,
    row: Rect,
    label: String,
    icon: Option<&str>,
    set: &mut BTreeSet<EntityId>,
    id: &EntityId,
) {
    let area = Rect::from_min_size([left, row.top()].into(), vec2(18.0, ROW_HEIGHT));
    let response = widgets::named(ui.interact(area, Id::new((id, &label)), Sense::CLICK), &label);
    let color = if response.hovered() { theme::TEXT } else { theme::FAINT };
    ui.painter().text(
        area.center(),
        Align2::CENTER_CENTER,
        icon.unwrap_or_default(),
        FontId::proportional(13.0),
        color,
    );
    if response.clicked() && !set.remove(id) {
        set.insert(id.clone());
    }
}

fn take_drops(ui: &Ui, workspace: &mut Workspace, id: &EntityId, row: &Response) {
    let is_above =
        ui.ctx().pointer_latest_pos().is_some_and(|it| it.y < row.rect.top() + ROW_HEIGHT * 0.25);
    let (is_above, mark) = (
        is_above && row.dnd_hover_payload::<DraggedEntity>().is_some(),
        Stroke::new(1.5, theme::ACCENT),
    );
    if is_above {
        ui.painter().hline(row.rect.x_range(), row.rect.top(), mark);
    } else if row.contains_pointer() && egui::DragAndDrop::has_any_payload(ui.ctx()) {
        ui.painter().rect_stroke(row.rect, 3.0, mark, StrokeKind::Inside);
    }
    if let Some(dragged) = widgets::dropped::<DraggedEntity>(row).filter(|it| it.0 != *id) {
        workspace
            .drop_entity(&dragged, if is_above { Place::Before(id) } else { Place::Under(id) });
    } else if let Some(file) = widgets::dropped::<DraggedFile>(row) {
        workspace.use_file_in_view(&file.0, Some(id));
    }
}

fn indented(row: Rect, depth: usize) -> f32 {
    row.left() + (depth as f32 * INDENT).min(row.width() - 120.0).max(0.0)
}

/// A node of a model. A click gives it an entity.
fn show_node(
    ui: &Ui,
    workspace: &mut Workspace,
    (id, name): (&EntityId, &str),
    area: Rect,
    depth: usize,
) {
    let row = widgets::named(
        ui.interact(area, Id::new(("node", id, name, area.top().to_bits())), Sense::CLICK),
        &format!("Node {name}"),
    );
    if row.hovered() {
        ui.painter().rect_filled(area, 3.0, theme::RAISED);
    }
    let start = area.left_center() + vec2(indented(area, depth) + 18.0 - area.left(), 0.0);
    ui.painter_at(area).text(
        start,
        Align2::LEFT_CENTER,
        format!("{}  {name}", icons::CIRCLE_DASHED),
        FontId::proportional(13.0),
        theme::FAINT,
    );
    if row.on_hover_text("A node of the model. Click to give it an entity of its own.").clicked() {
        workspace.take_node(id, name);
    }
}

impl Hierarchy {
    pub(super) fn start_renaming(&mut self, ui: &Ui, workspace: &Workspace) {
        let record = workspace.selection.primary().and_then(|id| workspace.scene()?.entity(id));
        if let Some(record) = record.filter(|it| self.place_of(Some(&it.id)).is_some()) {
            self.renaming = Some((record.id.clone(), record.name.clone()));
            widgets::select_text(ui.ctx(), NAME_FIELD.into(), 0..record.name.chars().count());
        }
    }

    fn rename(&mut self, ui: &mut Ui, workspace: &mut Workspace, area: Rect) {
        let Some((id, name)) = &mut self.renaming else { return };
        let field = ui.place(area, TextEdit::singleline(name).id(NAME_FIELD.into()));
        if !field.has_focus() {
            if !ui.input(|input| input.key_pressed(Key::Escape)) {
                workspace.edit("Rename", None, |draft, _| {
                    draft.record(id).into_iter().for_each(|it| it.name = name.trim().into())
                });
            }
            self.renaming = None;
        }
    }

    fn select(&mut self, ui: &Ui, workspace: &mut Workspace, place: usize) {
        let (keys, id) = (ui.input(|input| input.modifiers), self.rows[place].id.clone());
        if let Some(anchor) = self.place_of(self.anchor.as_ref().filter(|_| keys.shift)) {
            return workspace.selection.set(
                self.rows[anchor.min(place)..=anchor.max(place)].iter().map(|it| it.id.clone()),
            );
        }
        self.anchor = Some(id.clone());
        if keys.command { workspace.selection.toggle(id) } else { workspace.selection.set([id]) }
    }

    pub(super) fn show_row(&mut self, ui: &mut Ui, workspace: &mut Workspace, place: usize) {
        let Row { id, depth, has_children, node } = &self.rows[place].clone();
        let (_, area) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        if let Some(name) = node {
            return show_node(ui, workspace, (id, name), area, *depth);
        }
        let look = workspace.with_world(|world| {
            world.entity(id).and_then(|it| Some((world.name(it)?, viewport::symbol(world, it))))
        });
        let Some((name, symbol)) = look else { return };
        let name = if name.is_empty() { id.as_str() } else { &name };
        let row = widgets::named(
            ui.interact(area, Id::new(("row", id)), Sense::CLICK | Sense::DRAG),
            name,
        );
        let (is_selected, is_hovered, is_hidden) = (
            workspace.selection.contains(id),
            row.contains_pointer(),
            workspace.view.hidden.contains(id),
        );
        if is_selected || is_hovered {
            ui.painter().rect_filled(
                area,
                3.0,
                if is_selected { theme::CHOSEN } else { theme::RAISED },
            );
        }

        let placer = workspace.placer_of(id).map(|it| it.id == *id);
        let symbol = Some(icons::PACKAGE).filter(|_| placer == Some(true)).or(symbol);
        let symbol = symbol.unwrap_or(if *has_children {
            icons::FOLDER_SIMPLE
        } else {
            icons::CROSSHAIR_SIMPLE
        });
        let color = if placer.is_some() { theme::PREFAB } else { theme::TEXT }
            .gamma_multiply(if is_hidden { 0.45 } else { 1.0 });
        let left = indented(area, *depth);
        let label = Rect::from_x_y_ranges(left + 18.0..=area.right() - 42.0, area.y_range());
        if self.renaming.as_ref().is_some_and(|it| it.0 == *id) {
            return self.rename(ui, workspace, label.with_max_x(area.right()));
        }
        ui.painter_at(label).text(
            label.left_center(),
            Align2::LEFT_CENTER,
            format!("{symbol}  {name}"),
            FontId::proportional(13.0),
            color,
        );

        let view = &mut workspace.view;
        if *has_children {
            let arrow =
                if view.expanded.contains(id) { icons::CARET_DOWN } else { icons::CARET_RIGHT };
            switch(ui, left, area, format!("Fold {name}"), Some(arrow), &mut view.expanded, id);
        }
        let lock = if view.locked.contains(id) {
            Some(icons::LOCK)
        } else {
            is_hovered.then_some(icons::LOCK_OPEN)
        };
        switch(ui, area.right() - 44.0, area, format!("Lock {name}"), lock, &mut view.locked, id);
        let eye = if is_hidden { Some(icons::EYE_SLASH) } else { is_hovered.then_some(icons::EYE) };
        switch(ui, area.right() - 26.0, area, format!("Hide {name}"), eye, &mut view.hidden, id);

        if row.clicked() || (row.secondary_clicked() && !is_selected) {
            self.select(ui, workspace, place);
        }
        if row.double_clicked() && is_selected {
            workspace.focus_on_selection();
        }
        if workspace.is_editing() {
            row.dnd_set_drag_payload(DraggedEntity(id.clone()));
            take_drops(ui, workspace, id, &row);
            row.context_menu(|ui| {
                ui.menu_button("Add child", |ui| menu::child_presets(ui, workspace));
                ui.separator();
                menu::items(ui, workspace, &[actions::CLIPBOARD, actions::ARRANGING])
            });
        }
    }
}
