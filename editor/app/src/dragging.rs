//! What is dragged from one pane to another.

use egui::Context;
use riposte_documents::files::file_name;
use riposte_world::EntityId;

use crate::{theme, workspace::Workspace};

/// A project file that is being dragged.
pub(crate) struct DraggedFile(pub(crate) String);

/// An entity that is being dragged, with the whole selection if it is part of that.
pub(crate) struct DraggedEntity(pub(crate) EntityId);

/// Its name, beside the pointer.
pub(crate) fn show(context: &Context, workspace: &Workspace) {
    let file = egui::DragAndDrop::payload::<DraggedFile>(context)
        .map(|it| format!("{} {}", theme::file_icon(&it.0), file_name(&it.0)));
    let entity = egui::DragAndDrop::payload::<DraggedEntity>(context)
        .and_then(|it| Some(workspace.record(&it.0)?.label().to_owned()));
    if let Some((label, pointer)) = file.or(entity).zip(context.pointer_latest_pos()) {
        let area = egui::Area::new("dragged".into())
            .order(egui::Order::Tooltip)
            .interactable(false)
            .fixed_pos(pointer + egui::vec2(16.0, 10.0));
        area.show(context, |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(label).extend()))
        });
    }
}
