//! The tools above the picture, and the rewind bar below it.

use egui::{Align, Layout, Slider, SliderClamping, Ui};
use egui_phosphor::regular as icons;
use riposte_render::{DebugView, Quality};
use riposte_world::TICK_SECONDS;

use super::tools::Toolbox;
use crate::{actions, menu, widgets, workspace::Workspace};

const OVERLAYS_WIDTH: f32 = 180.0;

fn snapping(ui: &mut Ui, workspace: &mut Workspace) {
    let preferences = &mut workspace.preferences;
    let grid = widgets::number(&mut preferences.grid_step, 0.01)
        .range(0.01..=100.0)
        .clamp_existing_to_range(true);
    ui.add(grid.suffix(" m"))
        .on_hover_text("Grid step. Holding Ctrl turns snapping on or off for one drag.");
    let angle = widgets::number(&mut preferences.angle_step, 0.5)
        .range(1.0..=180.0)
        .clamp_existing_to_range(true);
    ui.add(angle.suffix("°")).on_hover_text("Angle step");
    widgets::toggle(ui, icons::ANGLE, "Lean with the surface", &mut preferences.aligns_to_surface);
}

fn shading(ui: &mut Ui, workspace: &mut Workspace) {
    let views = DebugView::ALL.iter().map(|(view, name)| (Some(*view), *name));
    let views = [(None, "Lit")].into_iter().chain(views);
    let current = views.clone().find(|it| it.0 == workspace.debug_view).unwrap_or_default().1;
    let menu = ui.menu_button(format!("{current} {}", icons::CARET_DOWN), |ui| {
        views.for_each(|(view, name)| drop(ui.radio_value(&mut workspace.debug_view, view, name)));
        ui.separator();
        let quality = &mut workspace.preferences.quality;
        ui.radio_value(quality, String::new(), "Quality that suits the GPU");
        for (_, name) in Quality::ALL {
            ui.radio_value(quality, name.to_string(), widgets::readable(name) + " quality");
        }
        ui.separator();
        actions::BAKE.item(ui, workspace);
    });
    widgets::named(menu.response, "Shading");
}

pub(super) fn tools(ui: &mut Ui, workspace: &mut Workspace, toolbox: &Toolbox) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        toolbox.show_buttons(ui, workspace);
        ui.separator();
        actions::LOCAL_AXES.tool(ui, workspace, workspace.preferences.local_axes);
        actions::SNAP.tool(ui, workspace, workspace.preferences.snaps);
        snapping(ui, workspace);
        ui.separator();
        ui.menu_button(format!("{} {}", workspace.view_name(), icons::CARET_DOWN), |ui| {
            menu::items(ui, workspace, &[actions::VIEWS])
        });
        shading(ui, workspace);
        if let Some(session) = &mut workspace.play {
            widgets::toggle(
                ui,
                icons::DRONE,
                "Look through the editor's camera",
                &mut session.has_free_camera,
            );
        }
        // The overlays keep to the right while there is room, and otherwise wrap.
        ui.add_space((ui.available_size_before_wrap().x - OVERLAYS_WIDTH).max(0.0));
        let preferences = &mut workspace.preferences;
        widgets::toggle(ui, icons::GRID_NINE, "Grid", &mut preferences.shows_grid);
        widgets::toggle(ui, icons::LIGHTBULB, "Icons", &mut preferences.shows_icons);
        widgets::toggle(ui, icons::CUBE_TRANSPARENT, "Physics", &mut preferences.shows_physics);
        widgets::toggle(ui, icons::BONE, "Skeletons", &mut preferences.shows_skeletons);
        widgets::toggle(ui, icons::SWORD, "Blades and windows", &mut preferences.shows_blades);
        widgets::toggle(ui, icons::PATH, "Navmesh and sight", &mut preferences.shows_navigation);
    });
}

/// From right to left.
fn looping(ui: &mut Ui, workspace: &mut Workspace) {
    let stretch =
        workspace.play.as_ref().and_then(|it| it.looping.as_ref()).map(|it| [it.from, it.to]);
    if let Some(([mut from, mut to], session)) = stretch.zip(workspace.play.as_mut()) {
        if widgets::tool(ui, icons::GHOST, "Make this course the ghost", false).clicked() {
            session.renew_ghost();
        }
        let ranges = [from + 1..=session.length(), 0..=to - 1];
        for ((tick, name), range) in [(&mut to, "To"), (&mut from, "From")].into_iter().zip(ranges)
        {
            let number = egui::DragValue::new(tick)
                .range(range)
                .update_while_editing(false)
                .prefix(format!("{name} "));
            widgets::label_of(ui.add(number), name);
        }
        if Some([from, to]) != stretch {
            session.set_loop(from, to);
        }
    }
    actions::LOOP.tool(ui, workspace, stretch.is_some());
}

pub(super) fn rewind(ui: &mut Ui, workspace: &mut Workspace) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            actions::REPLAYING.iter().rev().for_each(|action| action.tool(ui, workspace, false));
            looping(ui, workspace);
            let Some(session) = &mut workspace.play else { return };
            let stop =
                session.debugger.stop().map(|stop| stop.tick).or(session.debugger.searched_tick());
            let mut tick = session.target().or(stop).unwrap_or(session.tick());
            let time = if session.is_busy() {
                "seeking…".into()
            } else {
                format!("{:.2} s", tick as f32 * TICK_SECONDS)
            };
            ui.add_sized([60.0, 20.0], egui::Label::new(time));
            let number = egui::DragValue::new(&mut tick)
                .range(0..=session.length())
                .update_while_editing(false)
                .prefix("Tick ");
            let is_typed = widgets::label_of(ui.add_sized([84.0, 20.0], number), "Tick").changed();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let (icon, label) = if session.is_paused {
                    (icons::PLAY, "Go on from here")
                } else {
                    (icons::PAUSE, "Pause here")
                };
                if widgets::tool(ui, icon, label, false).clicked() {
                    session.toggle_pause();
                }
                ui.spacing_mut().slider_width = (ui.available_width() - 4.0).max(20.0);
                let slider = Slider::new(&mut tick, 0..=session.length())
                    .show_value(false)
                    .trailing_fill(true)
                    .smart_aim(false);
                let slider =
                    widgets::label_of(ui.add(slider.clamping(SliderClamping::Edits)), "Rewind");
                if slider.changed() || is_typed {
                    session.seek(tick);
                }
            });
        });
    });
}
