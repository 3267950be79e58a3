//! The tracks as lanes, with their keys and curves.

use egui::{
    Align2, Color32, FontId, Id, Key, Painter, Pos2, Rangef, Rect, Response, Sense, Shape, Stroke,
    Ui, UiBuilder, pos2, vec2,
};
use egui_phosphor::regular as icons;
use riposte_documents::{documents::json_path, scene::sequences::seconds};
use riposte_kinds::file_name;
use riposte_sim::{Track, TrackKind};
use riposte_world::Error;

use super::{Editing, PANE, SequencePane};
use crate::{panes::time_scale::Scale, theme, widgets};

const LANE: f32 = 26.0;
const TITLE_WIDTH: f32 = 220.0;
/// Dragged times are whole multiples of this, in seconds.
const STEP: f32 = 0.05;

/// The seconds that are on show.
#[derive(Default)]
pub(super) struct Stretch {
    start: f32,
    /// 0 until it has been shown.
    span: f32,
    is_zoomed: bool,
}

impl Stretch {
    /// Ctrl and the wheel zoom, and Shift and the wheel pan. Otherwise it has all keys, and room for more.
    fn steer(&mut self, ui: &Ui, response: &Response, needed: f32) -> Scale {
        let whole = (needed * 1.25).max(needed + 2.0).max(5.0);
        // It holds still under a drag, which would otherwise run away.
        if self.span == 0.0
            || (!self.is_zoomed
                && ui.ctx().dragged_id().is_none()
                && !ui.input(|it| it.pointer.any_down()))
        {
            (self.start, self.span) = (0.0, whole);
        }
        let span = response.rect.x_range().shrink(12.0);
        let (zoom, scrolled, pointer) = ui.input(|input| {
            (input.zoom_delta(), input.smooth_scroll_delta.x, input.pointer.latest_pos())
        });
        if let Some(pointer) =
            pointer.filter(|it| response.rect.contains(*it) && (zoom != 1.0 || scrolled != 0.0))
        {
            let (share, new) =
                ((pointer.x - span.min) / span.span(), (self.span / zoom).clamp(0.2, whole));
            self.start = (self.start + share * (self.span - new) - scrolled / span.span() * new)
                .clamp(0.0, whole - new);
            (self.span, self.is_zoomed) = (new, new < whole);
        }
        Scale { span, seconds: Rangef::new(self.start, self.start + self.span) }
    }
}

/// Each of a field's numbers as a line, all at the scale that fills the lane.
fn paint_curves(painter: &Painter, lane: Rect, scale: Scale, editing: &Editing, track: &Track) {
    let Ok((_, field)) = track.field_in(&editing.workspace.registry) else { return };
    let times = (0..=120_u8).map(|step| egui::lerp(scale.seconds, f32::from(step) / 120.0));
    let samples = Vec::from_iter(
        times.filter_map(|time| Some((scale.x(time), track.value_at(field, time)?))),
    );
    let number = |value: &serde_json::Value, axis: usize| {
        value[axis].as_f64().or(value.as_f64().filter(|_| axis == 0)).map(|it| it as f32)
    };
    for (axis, color) in theme::AXES.into_iter().enumerate() {
        let points = Vec::from_iter(
            samples.iter().filter_map(|(x, value)| Some(pos2(*x, number(value, axis)?))),
        );
        let range = Rect::from_points(&points).y_range();
        if range.span() > 1e-5 {
            let fit = |point: Pos2| {
                pos2(point.x, egui::remap(point.y, range, lane.bottom() - 3.0..=lane.top() + 3.0))
            };
            painter
                .add(Shape::line(points.into_iter().map(fit).collect(), Stroke::new(1.0, color)));
        }
    }
}

impl SequencePane {
    fn show_title(
        &mut self,
        ui: &mut Ui,
        editing: &mut Editing,
        (place, track): (usize, &Track),
        problem: Option<&Error>,
    ) -> bool {
        let title = editing.title(track);
        let is_removed =
            widgets::tool(ui, icons::TRASH, &format!("Remove {title}"), false).clicked();
        if widgets::tool(ui, icons::DIAMOND, &format!("Add a key to {title}"), false).clicked() {
            self.add_key(editing, place, track);
        }
        let text = egui::RichText::new(&title).color(if problem.is_some() {
            theme::ERROR
        } else {
            theme::TEXT
        });
        let label = ui
            .add(egui::Label::new(text).truncate().sense(Sense::CLICK))
            .on_hover_text(problem.map_or(title, Error::to_string));
        label.context_menu(|ui| {
            let selected = editing.workspace.selection.primary();
            if ui
                .add_enabled(
                    selected.is_some(),
                    egui::Button::new("Use it for the selection instead"),
                )
                .clicked()
                && let Some(id) = selected
            {
                editing.content["tracks"][place]["target"] =
                    editing.workspace.track_target(editing.owner, id).into();
            }
        });
        is_removed
    }

    fn show_keys(
        &mut self,
        ui: &Ui,
        lane: Rect,
        scale: Scale,
        editing: &mut Editing,
        (place, track): (usize, &Track),
    ) {
        let (painter, title) = (ui.painter_at(lane), editing.title(track));
        if track.kind == TrackKind::Field {
            paint_curves(&painter, lane, scale, editing, track);
        }
        // In the file's order, which a drag past a neighbour must not change.
        for (index, key) in
            json_path::items(&editing.content["tracks"][place]["keys"].clone()).enumerate()
        {
            let time = key["time"].as_f64().unwrap_or_default() as f32;
            let middle = pos2(scale.x(time), lane.center().y);
            let color =
                if self.chosen == Some((place, index)) { theme::ACCENT } else { theme::PREFAB };
            if let Some(length) = key["seconds"].as_f64() {
                painter.rect_filled(
                    Rect::from_x_y_ranges(
                        middle.x..=scale.x(time + length as f32),
                        lane.y_range().shrink(4.0),
                    ),
                    3.0,
                    color.gamma_multiply(0.25),
                );
            }
            let text = match (track.kind, key["value"].as_str().unwrap_or_default()) {
                (TrackKind::Camera, "") => "The game's camera".into(),
                (TrackKind::Camera, name) => editing.label(name),
                (TrackKind::Sound, path) => file_name(path).into(),
                (_, text) => text.into(),
            };
            painter.text(
                middle + vec2(9.0, 0.0),
                Align2::LEFT_CENTER,
                text,
                FontId::proportional(11.5),
                Color32::WHITE,
            );
            painter.add(Shape::convex_polygon(
                [[0.0, -6.0], [6.0, 0.0], [0.0, 6.0], [-6.0, 0.0]]
                    .map(|it| middle + it.into())
                    .into(),
                color,
                Stroke::NONE,
            ));
            let area = Rect::from_center_size(middle, vec2(14.0, LANE)).intersect(lane);
            let grip = widgets::named(
                ui.interact(area, Id::new(("key", place, index)), Sense::CLICK | Sense::DRAG),
                &format!("{title} key {}", index + 1),
            );
            let Some(pointed) = scale.pointed(&grip) else { continue };
            (self.chosen, self.is_running, self.time) = (Some((place, index)), false, time);
            if grip.dragged() || grip.drag_stopped() {
                self.time = (pointed / STEP).round() * STEP;
                editing.content["tracks"][place]["keys"][index]["time"] = seconds(self.time);
            }
        }
    }

    pub(super) fn show_lanes(&mut self, ui: &mut Ui, editing: &mut Editing) {
        let Editing { workspace, sequence, .. } = *editing;
        let height = (LANE * (sequence.tracks.len() + 1) as f32).max(ui.available_height());
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
        let area = whole.with_min_x((whole.left() + TITLE_WIDTH).min(whole.center().x));
        let response = widgets::named(
            ui.interact(area, Id::new("playhead"), Sense::CLICK | Sense::DRAG),
            "Scrub the sequence",
        );
        let (scale, painter) = (
            self.view.steer(
                ui,
                &response,
                sequence.length.max(if self.is_running { 0.0 } else { self.time }),
            ),
            ui.painter_at(area),
        );
        scale.paint_ruler(&painter, area);
        painter.rect_filled(
            area.with_min_x(scale.x(sequence.length).max(area.left())),
            0.0,
            theme::PANEL.gamma_multiply(0.6),
        );
        if let Some(time) = scale.pointed(&response) {
            (self.time, self.is_running) = ((time / STEP).round() * STEP, false);
        }
        let world = &workspace.preview.sim.world;
        let problems = world
            .entity(editing.owner)
            .map(|owner| sequence.problems(world, &workspace.registry, owner))
            .unwrap_or_default();
        let mut removed = None;
        for (place, track) in sequence.tracks.iter().enumerate() {
            let row = Rect::from_min_size(
                whole.min + vec2(0.0, LANE * (place + 1) as f32),
                vec2(whole.width(), LANE),
            );
            if !ui.is_rect_visible(row) {
                continue;
            }
            let cell = UiBuilder::new()
                .id_salt(place)
                .max_rect(row.with_max_x(area.left() - 4.0))
                .layout(egui::Layout::left_to_right(egui::Align::Center));
            let problem = problems.iter().find(|it| it.0 == place).map(|it| &it.1);
            removed = self
                .show_title(&mut ui.new_child(cell), editing, (place, track), problem)
                .then_some(place)
                .or(removed);
            self.show_keys(ui, row.with_min_x(area.left()), scale, editing, (place, track));
        }
        painter.vline(scale.x(self.time), area.y_range(), Stroke::new(1.5, theme::ERROR));
        if let Some(place) = removed {
            json_path::set(editing.content, &["tracks", &place.to_string()], None);
            self.chosen = None;
        } else if workspace.has_keys(ui, PANE.id) && widgets::take_key(ui, Key::Delete) {
            self.remove_key(editing);
        }
    }

    pub(super) fn remove_key(&mut self, editing: &mut Editing) {
        if let Some((track, key)) = self.chosen.take() {
            json_path::set(
                editing.content,
                &["tracks", &track.to_string(), "keys", &key.to_string()],
                None,
            );
        }
    }
}
