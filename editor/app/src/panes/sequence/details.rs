//! The chosen key: its time, its value and its curve.

use egui::{Id, Pos2, Rect, Sense, Shape, Stroke, Ui, emath::RectTransform, pos2, vec2};
use egui_phosphor::regular as icons;
use riposte_documents::scene::sequences::seconds;
use riposte_sim::{Curve, Ease, Track, TrackKind};
use riposte_world::{Field, Sound, json};
use serde_json::Value;

use super::{Editing, SequencePane};
use crate::{panes::fields, theme, widgets};

const CURVES: [(&str, Curve); 6] = [
    ("Smooth", Curve::Named(Ease::Smooth)),
    ("Linear", Curve::Named(Ease::Linear)),
    ("Step", Curve::Named(Ease::Step)),
    ("Speeds up", Curve::Bezier([0.5, 0.0, 1.0, 1.0])),
    ("Slows down", Curve::Bezier([0.0, 0.0, 0.5, 1.0])),
    ("Overshoots", Curve::Bezier([0.3, 1.5, 0.6, 1.0])),
];

/// The curve's line, with two handles that make it one's own. Returns it if it has been dragged.
fn plot(ui: &mut Ui, curve: Curve) -> Option<Curve> {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 90.0), Sense::hover());
    let inner = response.rect.shrink2(vec2(10.0, 24.0));
    let to_screen = RectTransform::from_to(
        Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
        Rect { min: inner.left_bottom(), max: inner.right_top() },
    );
    painter.rect_filled(response.rect, 4.0, theme::WELL);
    let line = (0..=48_u8)
        .map(|step| f32::from(step) / 48.0)
        .map(|share| to_screen * pos2(share, curve.progress(share)));
    painter.add(Shape::line(line.collect(), Stroke::new(1.5, theme::PREFAB)));
    let mut handles = match curve {
        Curve::Bezier(handles) => handles,
        Curve::Named(Ease::Smooth) => [0.33, 0.0, 0.67, 1.0],
        Curve::Named(_) => [0.33, 0.33, 0.67, 0.67],
    };
    let mut is_dragged = false;
    for (index, handle) in handles.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        let (place, end) =
            (to_screen * Pos2::from(*handle), to_screen * pos2(index as f32, index as f32));
        let grip = ui.interact(
            Rect::from_center_size(place, vec2(14.0, 14.0)),
            Id::new(("handle", index)),
            Sense::DRAG,
        );
        painter.line_segment([end, place], Stroke::new(1.0, theme::FAINT));
        painter.circle_filled(place, 4.0, theme::ACCENT);
        if let Some(pointer) =
            widgets::named(grip, &format!("Handle {}", index + 1)).interact_pointer_pos()
        {
            let point = to_screen.inverse() * pointer;
            (*handle, is_dragged) = (
                [point.x.clamp(0.0, 1.0), point.y.clamp(-0.5, 1.5)]
                    .map(|it| (it * 100.0).round() / 100.0),
                true,
            );
        }
    }
    is_dragged.then_some(Curve::Bezier(handles))
}

fn show_curve(ui: &mut Ui, key: &mut Value) {
    let curve: Curve = json::from_value(key["curve"].clone()).unwrap_or_default();
    let name = CURVES.iter().find(|it| it.1 == curve).map_or("Its own", |it| it.0);
    let chosen = fields::row(ui, "Curve", "How it goes on to the next key.", |ui| {
        widgets::drop_down(ui, "Curve", name, 120.0, |ui| {
            widgets::choices(ui, name, CURVES.map(|(name, curve)| (name.into(), curve)).into())
        })
        .1
    });
    if let Some(new) = plot(ui, curve).or(chosen) {
        fields::set(key, "curve", (new != Curve::default()).then(|| json::to_value(&new)));
    }
}

fn value_control(ui: &mut Ui, editing: &Editing, track: &Track, value: &Value) -> Option<Value> {
    let (workspace, text, width) =
        (editing.workspace, value.as_str().unwrap_or_default(), ui.available_width() - 8.0);
    match track.kind {
        TrackKind::Field => {
            let (_, field) = track.field_in(&workspace.registry).ok()?;
            fields::control(
                ui,
                &Field::new("value", &field.doc, field.kind.clone()),
                value,
                &workspace.files,
            )
        }
        TrackKind::Camera => {
            let game = ("The game's camera".to_owned(), String::new());
            let shown = if text.is_empty() { game.0.clone() } else { editing.label(text) };
            widgets::drop_down(ui, "Value", &shown, width, |ui| {
                widgets::choices(ui, &shown, [game].into_iter().chain(editing.cameras()).collect())
            })
            .1
            .map(Value::from)
        }
        TrackKind::Clip => widgets::pick(ui, "Value", text, width, || {
            editing
                .find(&track.target)
                .map(|id| workspace.clip_choices(&id, text))
                .unwrap_or_default()
        })
        .map(Value::from),
        TrackKind::Sound => {
            fields::file(ui, "Value", text, &Sound::EXTENSIONS, &workspace.files).map(Value::from)
        }
        TrackKind::Subtitle | TrackKind::Event => {
            let mut text = text.to_owned();
            widgets::line(ui, &mut text, "Value", f32::INFINITY).changed().then(|| text.into())
        }
    }
}

impl SequencePane {
    pub(super) fn show_key(&mut self, ui: &mut Ui, editing: &mut Editing) {
        let chosen = self.chosen.and_then(|(place, index)| {
            Some((
                place,
                index,
                editing.sequence.tracks.get(place)?,
                editing.content["tracks"][place]["keys"].get(index)?.clone(),
            ))
        });
        let Some((place, index, track, mut key)) = chosen else {
            return widgets::hint(ui, "Click a key to change it.");
        };
        let mut time = key["time"].as_f64().unwrap_or_default() as f32;
        let is_removed = fields::row(ui, "Time", "", |ui| {
            if widgets::label_of(
                ui.add(widgets::number(&mut time, 0.01).range(0.0..=3600.0).suffix(" s")),
                "Time",
            )
            .changed()
            {
                (key["time"], self.time) = (seconds(time), time);
            }
            widgets::tool(ui, icons::TRASH, "Delete the key", false).clicked()
        });
        if let Some(new) = ui
            .push_id((place, index), |ui| {
                fields::row(ui, "Value", "", |ui| value_control(ui, editing, track, &key["value"]))
            })
            .inner
        {
            key["value"] = new;
        }
        match track.kind {
            TrackKind::Field => show_curve(ui, &mut key),
            TrackKind::Subtitle | TrackKind::Clip => {
                let hint = "How long a subtitle stays, or a clip loops. At 0, a clip plays once.";
                let (usual, least) =
                    if track.kind == TrackKind::Subtitle { (3.0, 0.1) } else { (0.0, 0.0) };
                fields::row(ui, "Seconds", hint, |ui| {
                    fields::number(ui, &mut key, "seconds", Some(usual), least..=3600.0, " s")
                });
            }
            _ => {}
        }
        editing.content["tracks"][place]["keys"][index] = key;
        if is_removed {
            self.remove_key(editing);
        }
    }
}
