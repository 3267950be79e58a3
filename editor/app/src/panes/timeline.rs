//! Scrubs the selected model's clips, and edits their markers and windows.

use egui::{
    Align2, Color32, CursorIcon, FontId, Id, Key, Rangef, Rect, Sense, Stroke, Ui, pos2, vec2,
};
use egui_phosphor::regular as icons;
use riposte_animation::{Animation, Playback};
use riposte_documents::{
    documents::{UndoTarget, json_path},
    scene::{Posed, sequences::seconds},
};
use riposte_kinds::FileKind;
use serde_json::{Value, json};

use super::time_scale::Scale;
use crate::{
    theme, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<Timeline>(Pane("Timeline"), icons::FILM_STRIP, Region::Bottom)
        .editing(UndoTarget::Data(FileKind::Notes), &[]);

const BLANK: &str = "{\n  \"version\": 1\n}\n";
const LANE: f32 = 24.0;
const MARKERS: &str = "markers";
const WINDOWS: &str = "windows";

#[derive(Default)]
pub(crate) struct Timeline {
    clip: String,
    /// In seconds.
    time: f32,
    is_running: bool,
    /// A list of the clip's, and a place in it.
    chosen: Option<(&'static str, usize)>,
}

impl Timeline {
    fn toolbar(
        &mut self,
        ui: &mut Ui,
        clips: &[String],
        duration: f32,
        marks: &mut Value,
        has_keys: bool,
    ) {
        if let Some(clip) =
            widgets::pick(ui, "Previewed clip", &self.clip, 190.0, || clips.to_vec())
        {
            *self = Self { clip, is_running: self.is_running, ..Self::default() };
        }
        widgets::toggle(
            ui,
            if self.is_running { icons::PAUSE } else { icons::PLAY },
            "Run the clip",
            &mut self.is_running,
        );
        ui.add_sized(
            [70.0, 20.0],
            widgets::number(&mut self.time, 0.005).range(0.0..=duration).suffix(" s"),
        );
        if widgets::button(ui, icons::FLAG, "Add marker")
            .on_hover_text("An event at one moment, such as a footstep")
            .clicked()
        {
            self.chosen = Some((
                MARKERS,
                json_path::push(
                    marks,
                    &[MARKERS],
                    json!({ "name": "marker", "time": seconds(self.time) }),
                ),
            ));
        }
        if widgets::button(ui, icons::BRACKETS_SQUARE, "Add window")
            .on_hover_text("A stretch of time, such as when a blade hurts")
            .clicked()
        {
            let start = self.time.min(duration * 0.8);
            let window = json!({ "name": "window", "start": seconds(start), "end": seconds(start + duration * 0.2) });
            self.chosen = Some((WINDOWS, json_path::push(marks, &[WINDOWS], window)));
        }
        let Some((list, place)) = self.chosen else { return };
        let Some(mark) =
            marks.get_mut(list).and_then(|it| it.get_mut(place)).filter(|it| it.is_object())
        else {
            return;
        };
        ui.separator();
        let mut name = mark["name"].as_str().unwrap_or_default().to_owned();
        if widgets::line(ui, &mut name, "Its name", 120.0).changed() {
            mark["name"] = name.into();
        }
        for key in ["time", "start", "end"] {
            let Some(mut time) = mark.get(key).and_then(Value::as_f64).map(|it| it as f32) else {
                continue;
            };
            if ui
                .add(widgets::number(&mut time, 0.005).range(0.0..=duration).suffix(" s"))
                .changed()
            {
                self.move_edge(mark, key, time);
            }
        }
        if widgets::tool(ui, icons::TRASH, "Delete the mark", false).clicked()
            || (has_keys && widgets::take_key(ui, Key::Delete))
        {
            json_path::set(marks, &[list, &place.to_string()], None);
            self.chosen = None;
        }
    }

    /// The pose follows, and a window's start never passes its end.
    fn move_edge(&mut self, mark: &mut Value, key: &str, time: f32) {
        let edge = |key: &str| mark[key].as_f64().map(|it| it as f32);
        self.time = match key {
            "start" => time.min(edge("end").unwrap_or(time)),
            "end" => time.max(edge("start").unwrap_or(time)),
            _ => time,
        };
        self.is_running = false;
        json_path::set(mark, &[key], Some(seconds(self.time)));
    }

    fn lanes(&mut self, ui: &mut Ui, duration: f32, marks: &mut Value) {
        let height = LANE * (json_path::items(&marks[WINDOWS]).count() + 3) as f32;
        let (response, painter) = ui.allocate_painter(
            vec2(ui.available_width(), height.max(ui.available_height())),
            Sense::CLICK | Sense::DRAG,
        );
        let (response, font) = (widgets::named(response, "Scrub"), FontId::proportional(11.5));
        let (area, scale) = (
            response.rect,
            Scale {
                span: response.rect.x_range().shrink(14.0),
                seconds: Rangef::new(0.0, duration),
            },
        );
        scale.paint_ruler(&painter, area);
        if let Some(time) = scale.pointed(&response) {
            (self.time, self.is_running) = (time, false);
        }
        for list in [MARKERS, WINDOWS] {
            for (place, mark) in
                marks.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten().enumerate()
            {
                let (top, edges): (_, &[&str]) =
                    if list == MARKERS { (1, &["time"]) } else { (place + 2, &["start", "end"]) };
                let (top, name) = (
                    area.top() + LANE * top as f32,
                    mark["name"].as_str().unwrap_or_default().to_owned(),
                );
                let color =
                    if self.chosen == Some((list, place)) { theme::ACCENT } else { theme::PREFAB };
                let body = Rect::from_x_y_ranges(
                    scale.x_of(&mark[edges[0]])..=scale.x_of(&mark[edges[edges.len() - 1]]),
                    top + 2.0..=top + LANE - 2.0,
                );
                painter.rect_filled(body, 3.0, color.gamma_multiply(0.3));
                painter.text(
                    body.left_center() + vec2(7.0, 0.0),
                    Align2::LEFT_CENTER,
                    &name,
                    font.clone(),
                    Color32::WHITE,
                );
                if ui
                    .interact(body, Id::new((list, place)), Sense::CLICK | Sense::DRAG)
                    .is_pointer_button_down_on()
                {
                    self.chosen = Some((list, place));
                }
                for key in edges {
                    let grip = Rect::from_center_size(
                        pos2(scale.x_of(&mark[key]), body.center().y),
                        vec2(6.0, body.height()),
                    );
                    painter.rect_filled(grip, 2.0, color);
                    let grip = widgets::named(
                        ui.interact(
                            grip.expand(3.0),
                            Id::new((list, place, key)),
                            Sense::CLICK | Sense::DRAG,
                        ),
                        &format!("{name} {key}"),
                    );
                    if let Some(time) = scale.pointed(&grip) {
                        self.chosen = Some((list, place));
                        if grip.dragged() || grip.drag_stopped() {
                            self.move_edge(mark, key, time);
                        }
                    }
                    grip.on_hover_cursor(CursorIcon::ResizeHorizontal);
                }
            }
        }
        painter.vline(scale.x(self.time), area.y_range(), Stroke::new(1.5, theme::ERROR));
    }
}

impl PaneUi for Timeline {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let id = workspace.selection.primary().cloned();
        let (sources, names) = id
            .as_ref()
            .map(|id| (workspace.clip_sources(id), workspace.clip_names(id)))
            .unwrap_or_default();
        let (Some(id), Some(first)) = (id, names.first()) else {
            return widgets::hint(ui, "Select an entity whose model has clips.");
        };
        let playing = workspace.with_world(|world| {
            let playback = world.ecs.get::<&Playback>(world.entity(&id)?).ok()?;
            playback
                .clip()
                .map(|(name, time, _)| (name.to_owned(), time))
                .filter(|it| names.contains(&it.0))
        });
        if !workspace.is_editing() || !names.contains(&self.clip) {
            (self.clip, self.time) = playing.unwrap_or((first.clone(), 0.0));
        }
        let holder = sources.iter().find_map(|(path, model)| {
            Some((path, model.clips.iter().find(|it| it.name == self.clip)?))
        });
        let Some((model, duration)) = holder.map(|(path, clip)| (path, clip.duration.max(1e-3)))
        else {
            return;
        };
        let shelf = &mut workspace.open.documents.data[FileKind::Notes];
        if let Err(error) =
            shelf.show(workspace.open.assets.project(), &Animation::notes_path(model), Some(BLANK))
        {
            return drop(widgets::problem(ui, error));
        }
        let (mut notes, path) = (
            shelf.current().map(|it| it.content().clone()).unwrap_or_default(),
            ["clips".to_owned(), self.clip.clone()],
        );
        let before = json_path::get(&notes, &path).cloned().unwrap_or(json!({}));
        let mut marks = before.clone();

        ui.horizontal(|ui| {
            self.toolbar(ui, &names, duration, &mut marks, workspace.has_keys(ui, PANE.id))
        });
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| self.lanes(ui, duration, &mut marks));
        if let Some(document) =
            workspace.documents.data[FileKind::Notes].current_mut().filter(|_| marks != before)
        {
            json_path::set(&mut notes, &path, Some(marks));
            document.push("Edit markers", notes, widgets::gesture(ui.ctx()));
            workspace.focus_on(PANE.id);
        }
        if self.is_running && workspace.is_editing() {
            self.time = (self.time + ui.input(|input| input.stable_dt.min(0.1))) % duration;
            ui.ctx().request_repaint();
        }
        self.time = self.time.min(duration);
        workspace.next_pose =
            Some(Posed { entity: id, clip: self.clip.clone(), phase: self.time / duration });
    }
}
