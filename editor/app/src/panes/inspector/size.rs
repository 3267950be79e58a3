//! The line under a model's path: how large it is, and the way to its import settings.

use egui::Ui;
use egui_phosphor::regular as icons;
use riposte_assets::split_model_path;
use riposte_physics::Character;

use super::form::Form;
use crate::{
    dialogs::import_settings::{describe_size, fitted, size_of},
    widgets,
};

/// A character whose model is within this share of its height needs no fitting.
const NEAR_ENOUGH: f32 = 0.2;

pub(super) fn show(ui: &mut Ui, form: &mut Form, path: &str) {
    let (id, workspace) = (&form.subject.record.id, &mut *form.workspace);
    let Some(model) =
        workspace.model_of(id).filter(|_| form.subject.count == 1 && !path.is_empty())
    else {
        return;
    };
    let (size, path) = (size_of(ui, &model), split_model_path(path).map_or(path, |(file, _)| file));
    let height = workspace
        .with_world(|world| Some(world.ecs.get::<&Character>(world.entity(id)?).ok()?.height));
    ui.add_enabled_ui(workspace.is_editing(), |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.weak(describe_size(size));
            if widgets::button(ui, icons::SLIDERS_HORIZONTAL, "Import settings…").clicked() {
                workspace.ask_import_settings(path);
            }
            let off =
                height.filter(|height| size.y > 0.0 && (size.y / height - 1.0).abs() > NEAR_ENOUGH);
            if let Some(height) = off
                && widgets::button(ui, icons::ARROWS_VERTICAL, &format!("Fit to {height} m"))
                    .clicked()
            {
                let mut settings = model.settings.clone();
                settings.scale = fitted(&model, size, height);
                workspace.attempt(|it| it.set_import_settings(path, &settings));
            }
        })
    });
}
