//! What the inspector shows only for a game: a script's `self`, a fighter's levels, and what has been tuned.

use egui::{Checkbox, Label, RichText, Ui};
use egui_phosphor::regular as icons;
use riposte_animation::Playback;
use riposte_game::{Scope, VariablePath};
use riposte_world::SceneEntity;

use crate::{
    theme,
    widgets::{self, readable},
    workspace::Workspace,
};

/// The most that the list of tunings covers of the pane.
pub(super) const TUNINGS_HEIGHT: f32 = 180.0;
const MOST_FIELDS: usize = 100;
const LEVELS: [&str; 4] = ["health", "stamina", "hunger", "thirst"];

/// Returns the name's label.
fn fact(ui: &mut Ui, name: &str, value: &str) -> egui::Response {
    // A fraction's last digits would only flicker.
    let rounded =
        value.parse::<f64>().ok().filter(|_| value.contains('.')).map(|it| format!("{it:.3}"));
    let row = ui.horizontal(|ui| {
        let label =
            widgets::named(ui.add(Label::new(RichText::new(name).weak()).selectable(false)), name);
        ui.add(
            Label::new(RichText::new(rounded.as_deref().unwrap_or(value)).monospace()).truncate(),
        );
        label
    });
    row.inner
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, record: &SceneEntity) {
    ui.strong(record.label());
    ui.colored_label(theme::PLAYING, "Live values. Right-click a name to find what changed it.");
    let Some(session) = &mut workspace.play else { return };
    let status =
        VariablePath::from(Scope::Entity(record.id.clone())).join(VariablePath::FIGHTER_STATUS);
    let [fields, status] =
        [Scope::Script(record.id.clone()).into(), status].map(|it| session.variables(&it));
    let fields =
        fields.iter().flatten().filter(|it| it.name != "entity" && !it.name.starts_with('('));
    for field in fields.take(MOST_FIELDS) {
        workspace.offer_writer(&fact(ui, &field.name, &field.value), &field.path);
    }
    let state = workspace.with_world(|world| {
        Some(
            world
                .ecs
                .get::<&Playback>(world.entity(&record.id)?)
                .ok()?
                .state("base")
                .ok()?
                .to_owned(),
        )
    });
    if let Some(state) = state {
        fact(ui, "(animation)", &state);
    }
    for level in status.iter().flatten().filter(|it| LEVELS.contains(&it.name.as_str())) {
        workspace.offer_writer(&fact(ui, &format!("({})", level.name), &level.value), &level.path);
    }
}

/// It keeps to the bottom, so that a field does not move from under the pointer that tunes it.
pub(super) fn show_tunings(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.tunings.is_empty() {
        return;
    }
    let corner = ui.clip_rect().left_bottom();
    let width = ui.clip_rect().width() - 16.0;
    let area = egui::Area::new("tunings".into()).pivot(egui::Align2::LEFT_BOTTOM).fixed_pos(corner);
    area.show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width(width);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            ui.strong("Tuned in play");
            let obstacles =
                Vec::from_iter(workspace.tunings.iter().map(|it| workspace.obstacle_to(it)));
            egui::ScrollArea::vertical().max_height(110.0).show(ui, |ui| {
                for (tuning, obstacle) in workspace.tunings.iter_mut().zip(&obstacles) {
                    let field = readable(&tuning.path[tuning.path.len() - 1]);
                    let text = format!("{}: {field} = {}", tuning.entity_name, tuning.value);
                    let choice = ui.add_enabled(
                        obstacle.is_none(),
                        Checkbox::new(&mut tuning.is_chosen, text),
                    );
                    choice.on_disabled_hover_text(obstacle.as_deref().unwrap_or_default());
                }
            });
            let can_keep = workspace
                .tunings
                .iter()
                .zip(&obstacles)
                .any(|(it, obstacle)| it.is_chosen && obstacle.is_none());
            ui.horizontal(|ui| {
                let keep = ui
                    .add_enabled_ui(can_keep, |ui| widgets::button(ui, icons::CHECK, "Keep"))
                    .inner;
                if keep.on_hover_text("Copy the ticked values to the scene").clicked() {
                    workspace.keep_tunings();
                }
                if widgets::button(ui, icons::X, "Forget")
                    .on_hover_text("Empty this list. The game keeps its values.")
                    .clicked()
                {
                    workspace.tunings.clear();
                }
            });
        });
    });
}
