//! A blend space: its clips as points on a line or a plane.

use egui::{
    Align, FontId, Layout, Pos2, Rect, Sense, Stroke, Ui, Vec2, emath::RectTransform, pos2, vec2,
};
use egui_phosphor::regular as icons;
use riposte_animation::Parameter;
use riposte_documents::documents::json_path;
use serde_json::{Value, json};

use super::{
    Player,
    fields::{self, row},
    machine,
};
use crate::{theme, widgets};

/// It goes by the graph's first number. A graph with none gets `pace`, which `player.lua` sets.
pub(super) fn blank(graph: &mut Value) -> Value {
    let parameter = machine::number_parameters(graph).into_iter().next().unwrap_or_else(|| {
        let name = machine::unused("pace", |it| graph["parameters"].get(it).is_some());
        json_path::set(graph, &["parameters", &name], Some(json!(0)));
        name
    });
    json!({ "x": parameter, "clips": [] })
}

fn point(member: &Value) -> Pos2 {
    ["x", "y"].map(|axis| member[axis].as_f64().unwrap_or(0.0) as f32).into()
}

/// The nearest place for a point's name that covers nothing else. With none, its tooltip has to do.
fn free_place(point: Pos2, size: Vec2, within: Rect, taken: &[Rect]) -> Option<Rect> {
    let places = [-13.0, 13.0, -26.0, 26.0].map(|down| {
        let area = Rect::from_center_size(point + vec2(0.0, down), size);
        area.translate(
            (within.min - area.min).max(Vec2::ZERO) + (within.max - area.max).min(Vec2::ZERO),
        )
    });
    places
        .into_iter()
        .find(|area| taken.iter().all(|other| !other.intersects(area.shrink2(vec2(-2.0, 0.5)))))
}

fn plot(ui: &mut Ui, space: &mut Value, player: &Player) {
    let is_plane = space["y"].is_string();
    let (response, painter) = ui.allocate_painter(
        vec2(ui.available_width() - 8.0, if is_plane { 170.0 } else { 70.0 }),
        Sense::hover(),
    );
    let points = json_path::items(&space["clips"])
        .map(point)
        .chain([Pos2::ZERO, pos2(1.0, f32::from(is_plane))]);
    let mut extent =
        Rect::from_points(&Vec::from_iter(points)).expand2(vec2(0.0, f32::from(!is_plane)));
    // The scale holds still while a point is dragged.
    let is_dragging = ui.ctx().dragged_id().or(ui.ctx().drag_stopped_id()).is_some();
    ui.data_mut(|data| {
        if is_dragging {
            extent = data.get_temp(response.id).unwrap_or(extent)
        } else {
            data.insert_temp(response.id, extent);
        }
    });
    let inner = response.rect.shrink2(vec2(30.0, 20.0));
    let to_screen =
        RectTransform::from_to(extent, Rect { min: inner.left_bottom(), max: inner.right_top() });
    painter.rect_filled(response.rect, 4.0, theme::WELL);
    painter.hline(
        response.rect.x_range(),
        (to_screen * Pos2::ZERO).y,
        Stroke::new(1.0, theme::RAISED),
    );
    painter.vline(
        (to_screen * Pos2::ZERO).x,
        response.rect.y_range(),
        Stroke::new(1.0, theme::RAISED),
    );
    let live = ["x", "y"].map(|axis| {
        match space[axis].as_str().and_then(|name| player.parameters.get(name)) {
            Some(Parameter::Number(number)) => Some(*number),
            _ => None,
        }
    });
    let dots = json_path::items(&space["clips"])
        .map(|it| Rect::from_center_size(to_screen * point(it), Vec2::splat(10.0)));
    let mut taken = Vec::from_iter(dots);
    for (place, member) in space
        .get_mut("clips")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .enumerate()
        .filter(|it| it.1.is_object())
    {
        let (at, name) =
            (to_screen * point(member), member["clip"].as_str().unwrap_or_default().to_owned());
        let dot = widgets::named(
            ui.interact(
                Rect::from_center_size(at, vec2(16.0, 16.0)),
                response.id.with(place),
                Sense::CLICK | Sense::DRAG,
            ),
            &format!("Point {name}"),
        );
        painter.circle_filled(
            at,
            5.0,
            if dot.hovered() || dot.dragged() { theme::ACCENT } else { theme::PREFAB },
        );
        let text = painter.layout_no_wrap(name.clone(), FontId::proportional(10.5), theme::TEXT);
        if let Some(area) = free_place(at, text.size(), response.rect, &taken) {
            painter.galley(area.min, text, theme::TEXT);
            taken.push(area);
        }
        let dot = dot.on_hover_text(name);
        if let Some(pointer) =
            dot.interact_pointer_pos().filter(|_| dot.dragged() || dot.drag_stopped())
        {
            let moved = to_screen.inverse() * pointer;
            for (axis, value) in
                [("x", moved.x), ("y", moved.y)].into_iter().take(1 + usize::from(is_plane))
            {
                member[axis] = json!((f64::from(value) * 20.0).round() / 20.0 + 0.0);
            }
        }
    }
    if let Some(x) = live[0] {
        painter.circle_stroke(
            to_screen * pos2(x, live[1].unwrap_or(0.0)),
            7.0,
            Stroke::new(2.0, theme::PLAYING),
        );
    }
}

/// Returns whether the clip stays. Its name gets the width that is left, since a row that overflows
/// would widen its panel on every frame.
fn member_row(
    ui: &mut Ui,
    member: &mut Value,
    place: usize,
    is_plane: bool,
    clips: &[String],
) -> bool {
    let row = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let remove = widgets::tool(ui, icons::X, &format!("Remove clip {place}"), false);
        fields::number(ui, member, "speed", Some(1.0), 0.01..=100.0, "×");
        if is_plane || point(member).y != 0.0 {
            fields::number(ui, member, "y", Some(0.0), -1e6..=1e6, "");
        }
        fields::number(ui, member, "x", None, -1e6..=1e6, "");
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            fields::name(ui, member, "clip", &format!("Clip {place}"), clips, ui.available_width());
        });
        !remove.clicked()
    });
    row.inner
}

pub(super) fn show(ui: &mut Ui, space: &mut Value, numbers: &[String], player: &Player) {
    row(ui, "Blend by", "A parameter for x and, for a plane, one for y.", |ui| {
        let width = (ui.available_width() - 14.0) / 2.0;
        fields::name(ui, space, "x", "X parameter", numbers, width);
        fields::name(ui, space, "y", "Y parameter", &fields::or_nothing(numbers), width);
    });
    plot(ui, space, player);
    let (is_plane, mut place) = (space["y"].is_string(), 0);
    space.get_mut("clips").and_then(Value::as_array_mut).into_iter().for_each(|members| {
        members.retain_mut(|member| {
            place += 1;
            ui.horizontal(|ui| member_row(ui, member, place, is_plane, &player.clips)).inner
        })
    });
    ui.horizontal(|ui| {
        let chosen = match player.clips.as_slice() {
            [] => widgets::committed_line(ui, "", "Add a clip", 120.0),
            clips => {
                widgets::drop_down(ui, "Add a clip", "Add a clip", 120.0, |ui| {
                    widgets::choices(
                        ui,
                        "",
                        clips.iter().map(|it| (it.clone(), it.clone())).collect(),
                    )
                })
                .1
            }
        };
        if let Some(clip) = chosen {
            let next =
                json_path::items(&space["clips"]).map(|it| point(it).x + 1.0).fold(0.0, f32::max);
            json_path::push(
                space,
                &["clips"],
                json!({ "clip": clip, "x": riposte_world::json::to_value(&next) }),
            );
        }
        fields::name(ui, space, "sync_marker", "Marker to keep in step", &[], f32::INFINITY);
    });
}

#[test]
fn no_name_covers_another() {
    let (within, mut taken) =
        (Rect::from_min_size(Pos2::ZERO, vec2(200.0, 70.0)), Vec::<Rect>::new());
    for x in [30.0, 40.0, 50.0, 60.0, 190.0] {
        let area = free_place(pos2(x, 35.0), vec2(70.0, 12.0), within, &taken).unwrap();
        assert!(
            within.contains_rect(area) && taken.iter().all(|it| !it.intersects(area.shrink(0.5))),
            "{x}"
        );
        taken.push(area);
    }
}
