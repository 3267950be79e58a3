//! Where the latest frames' time went, as stacked bars.

use egui::{Align2, Color32, FontId, Grid, Rect, Sense, Stroke, Ui, pos2};
use egui_phosphor::regular as icons;
use riposte_game::FunctionCost;

use crate::{
    dialogs::Purpose,
    profile::{Frame, MOST_FRAMES, PARTS},
    theme, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<Profiler>(Pane("Profiler"), icons::CHART_BAR, Region::Bottom);

const COLORS: [Color32; PARTS.len()] = [
    theme::PLAYING,
    Color32::from_rgb(200, 140, 255),
    theme::ACCENT,
    theme::ERROR,
    Color32::from_rgb(230, 220, 110),
    Color32::from_rgb(255, 150, 210),
    theme::FAINT,
    theme::PREFAB,
    Color32::from_rgb(80, 210, 210),
];

fn total(frame: &Frame) -> f32 {
    frame.milliseconds.iter().sum()
}

/// Returns the frame under the pointer.
fn chart<'a>(ui: &mut Ui, frames: &[&'a Frame]) -> Option<&'a Frame> {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
    let (area, mut totals) = (response.rect, Vec::from_iter(frames.iter().map(|it| total(it))));
    totals.sort_by(f32::total_cmp);
    // A few spikes may run off the top, so that the usual frames can be read.
    let top = (totals.get(totals.len() * 97 / 100).unwrap_or(&1.0) * 1.3).ceil().max(2.0);
    let (width, height) = (area.width() / MOST_FRAMES as f32, area.height() / top);
    painter.rect_filled(area, 4.0, theme::WELL);
    for (age, frame) in frames.iter().enumerate() {
        let mut corner = pos2(area.right() - age as f32 * width, area.bottom());
        for (milliseconds, color) in
            frame.milliseconds.into_iter().zip(COLORS).filter(|it| it.0 > 0.0)
        {
            painter.rect_filled(
                Rect::from_two_pos(corner, corner - egui::vec2(width, milliseconds * height)),
                0.0,
                color,
            );
            corner.y -= milliseconds * height;
        }
    }
    for level in [top, top / 2.0] {
        let at = pos2(area.left() + 4.0, area.bottom() - level * height);
        painter.hline(area.x_range(), at.y, Stroke::new(1.0, theme::RAISED));
        painter.text(
            at,
            Align2::LEFT_TOP,
            format!("{level} ms"),
            FontId::proportional(11.0),
            theme::TEXT,
        );
    }
    frames.get(((area.right() - response.hover_pos()?.x) / width) as usize).copied()
}

fn table(ui: &mut Ui, frames: &[&Frame]) {
    let row = |ui: &mut Ui,
               frames: &[&Frame],
               name: &str,
               color: Color32,
               read: &dyn Fn(&Frame) -> f32| {
        let all = frames.iter().map(|it| read(it));
        ui.colored_label(color, name);
        ui.monospace(format!(
            "{:7.2}",
            (all.clone().sum::<f32>() + 0.0) / frames.len().max(1) as f32
        ));
        ui.monospace(format!("{:7.2}", all.fold(0.0, f32::max)));
        ui.end_row();
    };
    Grid::new("parts").min_row_height(14.0).spacing([10.0, 2.0]).show(ui, |ui| {
        ["CPU, in ms", "Mean", "Worst"].into_iter().for_each(|title| drop(ui.weak(title)));
        ui.end_row();
        for (part, (name, color)) in PARTS.into_iter().zip(COLORS).enumerate() {
            row(ui, frames, name, color, &|frame| frame.milliseconds[part]);
        }
        // Between other frames the editor sleeps.
        let played = Vec::from_iter(frames.iter().copied().filter(|it| it.ticks > 0));
        row(ui, &played, "Frame to frame", theme::TEXT, &|frame| frame.interval);
        row(ui, &played, "Ticks a frame", theme::TEXT, &|frame| frame.ticks as f32);
    });
}

fn passes(ui: &mut Ui, times: &[(String, f32)]) {
    Grid::new("passes").min_row_height(14.0).spacing([10.0, 2.0]).show(ui, |ui| {
        ui.weak("GPU, in ms");
        ui.monospace(format!("{:7.2}", times.iter().map(|it| it.1).sum::<f32>() + 0.0));
        ui.end_row();
        for (name, time) in times {
            ui.label(widgets::readable(name));
            ui.monospace(format!("{time:7.2}"));
            ui.end_row();
        }
    });
}

/// Each file, and below it each of its functions, with the dearest first.
fn scripts(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(shared) = workspace.profile.scripts.clone() else { return };
    let (profiler, mut is_reset) = (shared.borrow(), false);
    ui.horizontal(|ui| {
        is_reset = widgets::button(ui, icons::BROOM, "Start afresh").clicked();
        if widgets::button(ui, icons::EXPORT, "Save trace…").clicked() {
            workspace.ask_name(Purpose::Trace);
        }
        ui.weak(format!(
            "Means of {} ticks. Lua holds {} KiB.",
            profiler.ticks(),
            profiler.held_bytes() >> 10
        ));
    });
    let ticks = profiler.ticks().max(1) as f64;
    let figures = |ui: &mut Ui, cost: &FunctionCost| {
        ui.monospace(format!("{:8.3}", cost.own_ms / ticks));
        ui.monospace(if cost.name.is_empty() {
            String::new()
        } else {
            format!("{:8.3}", cost.total_ms / ticks)
        });
        ui.monospace(format!("{:8.1}", cost.calls as f64 / ticks));
        ui.monospace(format!("{:8.0}", cost.allocated_bytes as f64 / ticks));
        ui.end_row();
    };
    let (files, functions) = (profiler.files(), profiler.functions());
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        Grid::new("scripts").min_row_height(14.0).spacing([10.0, 2.0]).show(ui, |ui| {
            for title in ["In a tick", "Own ms", "With calls", "Calls", "Bytes made"] {
                ui.weak(title);
            }
            ui.end_row();
            for file in &files {
                ui.strong(&file.file);
                figures(ui, file);
                for function in functions.iter().filter(|it| it.file == file.file) {
                    if ui.link(format!("    {}", function.name)).clicked() {
                        workspace.open_line(&function.file, function.line.max(1));
                    }
                    figures(ui, function);
                }
            }
        });
    });
    workspace.profile.scripts = Some(if is_reset { Default::default() } else { shared.clone() });
}

#[derive(Default)]
pub(crate) struct Profiler;

impl PaneUi for Profiler {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let profile = &mut workspace.profile;
        profile.is_shown = true;
        // A frame's times are known only two frames later, so a few follow any input.
        let has_input = ui.input(|it| !it.events.is_empty());
        profile.frames_due = if has_input { 3 } else { profile.frames_due.saturating_sub(1) };
        if profile.frames_due > 0 {
            ui.ctx().request_repaint();
        }
        egui::Panel::right("gpu").resizable(false).frame(egui::Frame::new().inner_margin(4)).show(
            ui,
            |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| passes(ui, &profile.passes));
            },
        );
        let frames = Vec::from_iter(profile.frames.iter().rev());
        egui::Panel::left("figures")
            .resizable(false)
            .frame(egui::Frame::new().inner_margin(4))
            .show(ui, |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| {
                    ui.horizontal(|ui| {
                        widgets::toggle(ui, icons::SNOWFLAKE, "Freeze", &mut profile.is_frozen);
                        let is_on = profile.scripts.is_some();
                        if widgets::tool(ui, icons::CODE, "Time each Lua function", is_on).clicked()
                        {
                            profile.scripts = (!is_on).then(Default::default);
                        }
                        ui.weak(format!("The latest {} frames", frames.len()));
                    });
                    table(ui, &frames);
                });
            });
        if profile.scripts.is_some() {
            scripts(ui, workspace);
        } else if let Some(frame) = chart(ui, &frames) {
            egui::Tooltip::always_open(
                ui.ctx().clone(),
                ui.layer_id(),
                "frame".into(),
                egui::PopupAnchor::Pointer,
            )
            .gap(12.0)
            .show(|ui| table(ui, &[frame]));
        }
    }
}
