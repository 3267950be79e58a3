//! One machine's states as boxes, and its transitions as arrows.

use egui::{
    Align2, Color32, FontId, Id, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2,
    emath::TSTransform, pos2, vec2,
};
use egui_phosphor::regular as icons;
use indexmap::IndexMap;
use riposte_documents::documents::json_path::{self, entries, items, texts};
use serde_json::{Value, json};

use super::{
    Chosen, GraphPane, Player,
    machine::{self, ANY_STATE},
};
use crate::{panes::panning::Panning, theme, widgets};

const NODE: Vec2 = vec2(130.0, 42.0);
const CELL: Vec2 = vec2(200.0, 90.0);
/// Beyond this a box would lose its size to rounding.
const FARTHEST: f32 = 1e5;
/// Stands for the states of the machines around this one. No state can have this name.
const OUTSIDE: &str = "/";

#[derive(Default)]
pub(super) struct Canvas {
    panning: Panning,
    /// The pointer's place on the box that it drags.
    hold: Vec2,
    /// Where the context menu was opened.
    menu_place: Pos2,
}

fn cell(index: usize) -> Pos2 {
    pos2((index % 2) as f32 * CELL.x, (index / 2) as f32 * CELL.y)
}

/// A state that has never been moved has a place in a grid.
fn places(machine: &Value) -> IndexMap<String, Pos2> {
    let stored = |state: &Value| {
        serde_json::from_value::<[f32; 2]>(state["position"].clone())
            .ok()
            .map(Pos2::from)
            .filter(|it| it.to_vec2().abs().max_elem() < FARTHEST)
    };
    entries(&machine["states"])
        .enumerate()
        .map(|(index, (name, state))| (name.clone(), stored(state).unwrap_or(cell(index))))
        .collect()
}

pub(super) fn free_place(machine: &Value) -> Pos2 {
    let taken = places(machine);
    (0..)
        .map(cell)
        .find(|cell| {
            taken
                .values()
                .all(|it| (*it - *cell).abs().x > NODE.x || (*it - *cell).abs().y > NODE.y)
        })
        .unwrap_or_default()
}

/// Draws one of several arrows between two boxes, and returns where its head is.
fn arrow(painter: &Painter, [from, to]: [Rect; 2], rank: usize, color: Color32) -> Pos2 {
    let (zoom, stroke) = (from.height() / NODE.y, Stroke::new(1.6, color));
    let (mut way, mut head) = (Vec2::X, from.center_top() + vec2(rank as f32 * 26.0, -16.0) * zoom);
    if from == to {
        painter.circle_stroke(head + vec2(0.0, 11.0) * zoom, 11.0 * zoom, stroke);
    } else {
        way = (to.center() - from.center()).normalized();
        let ends =
            [from, to].map(|it| it.center() - way.rot90() * (7.0 + 14.0 * rank as f32) * zoom);
        painter.line_segment(ends, stroke);
        head = ends[0].lerp(ends[1], 0.5);
    }
    let corners = [way * 7.0, way.rot90() * 5.5 - way * 5.0, way.rot90() * -5.5 - way * 5.0];
    painter.add(Shape::convex_polygon(
        corners.map(|it| head + it * zoom).into(),
        color,
        Stroke::NONE,
    ));
    head
}

fn caption(state: &Value) -> String {
    match (state["clip"].as_str(), state["blend"]["x"].as_str()) {
        (Some(clip), _) => clip.into(),
        (_, Some(parameter)) => {
            format!("blend by {parameter}")
        }
        _ if machine::is_machine(state) => {
            format!("{} {} states", icons::FOLDER_SIMPLE, entries(&state["states"]).count())
        }
        _ => "plays nothing".into(),
    }
}

impl GraphPane {
    pub(super) fn show_canvas(&mut self, ui: &mut Ui, graph: &mut Value, player: &Player) {
        let Some(machine) = self.scope.get(graph).cloned() else { return };
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        ui.shrink_clip_rect(response.rect);
        painter.rect_filled(response.rect, 4.0, theme::WELL);
        let (mut places, arrows) = (places(&machine), self.arrows(graph, &machine));
        let corner =
            Rect::from_points(&Vec::from_iter(places.values().copied())).min.min(Pos2::ZERO);
        places.insert(ANY_STATE.into(), corner - vec2(CELL.x, 0.0));
        if arrows.iter().any(|(_, ends)| ends.contains(&OUTSIDE.into())) {
            places.insert(OUTSIDE.into(), corner + vec2(-CELL.x, CELL.y));
        }
        let content = places
            .values()
            .fold(Rect::NOTHING, |all, it| all.union(Rect::from_min_size(*it, NODE)));
        let view = self.canvas.panning.steer(ui, &response, content);
        let boxes: IndexMap<_, _> = places
            .into_iter()
            .map(|(name, at)| (name, view * Rect::from_min_size(at, NODE)))
            .collect();
        if response.clicked() {
            self.chosen = Chosen::Nothing;
        }
        for (index, (place, ends)) in arrows.iter().enumerate() {
            let (Some(&from), Some(&to)) = (boxes.get(&ends[0]), boxes.get(&ends[1])) else {
                continue;
            };
            let color = if self.chosen == Chosen::Transition(*place) {
                theme::ACCENT
            } else {
                theme::FAINT
            };
            let head = arrow(
                &painter,
                [from, to],
                arrows[..index].iter().filter(|it| it.1 == *ends).count(),
                color,
            );
            let head = ui.interact(
                Rect::from_center_size(head, vec2(26.0, 14.0)),
                Id::new(("arrow", index)),
                Sense::CLICK,
            );
            let when = Some(texts(&machine["transitions"][place]["when"]).join(", "))
                .filter(|it| !it.is_empty());
            if widgets::named(head, &format!("{} to {}", ends[0], ends[1]))
                .on_hover_text(when.unwrap_or("At its end".into()))
                .clicked()
            {
                self.chosen = Chosen::Transition(*place);
            }
        }
        let live = player.state.strip_prefix(self.scope.states.as_slice()).and_then(<[_]>::first);
        for (name, area) in &boxes {
            self.paint_node(&painter, &machine, name, *area, live == Some(name));
            if name != OUTSIDE {
                self.handle_node(ui, graph, name, live == Some(name), &boxes, view);
            }
        }
        if let Some(pointer) =
            response.interact_pointer_pos().filter(|_| response.secondary_clicked())
        {
            self.canvas.menu_place = view.inverse() * pointer;
        }
        response.context_menu(|ui| {
            self.add_buttons(ui, graph, self.canvas.menu_place);
            if widgets::button(ui, icons::CORNERS_OUT, "Fit the view").clicked() {
                self.canvas.panning = Panning::default();
            }
        });
        if let Some(problem) = &self.problem {
            let strip = response.rect.shrink(6.0);
            ui.scope_builder(
                egui::UiBuilder::new()
                    .max_rect(strip)
                    .layout(egui::Layout::bottom_up(egui::Align::LEFT)),
                |ui| widgets::problem(ui, problem),
            );
        }
    }

    /// Each with its transition's place in the list, and the boxes at its ends.
    fn arrows(&self, graph: &Value, machine: &Value) -> Vec<(usize, [String; 2])> {
        let node = |name: &str| match self.scope.resolve(graph, name) {
            Some(path) => path
                .strip_prefix(self.scope.states.as_slice())
                .and_then(<[_]>::first)
                .cloned()
                .unwrap_or(OUTSIDE.into()),
            None => name.to_owned(),
        };
        let of = |(place, it): (usize, &Value)| {
            Vec::from_iter(
                texts(&it["from"])
                    .iter()
                    .map(|from| (place, [node(from), node(it["to"].as_str().unwrap_or_default())])),
            )
        };
        items(&machine["transitions"]).enumerate().flat_map(of).collect()
    }

    fn paint_node(
        &self,
        painter: &Painter,
        machine: &Value,
        name: &str,
        area: Rect,
        is_live: bool,
    ) {
        let (zoom, state) = (area.height() / NODE.y, machine["states"].get(name));
        let fill = if is_live {
            Color32::from_rgb(36, 104, 60)
        } else if state.is_some() {
            theme::RAISED
        } else {
            theme::PANEL
        };
        let edge =
            if self.chosen == Chosen::State(name.into()) { theme::ACCENT } else { theme::RAISED };
        painter.rect(area, 6.0 * zoom, fill, Stroke::new(1.5, edge), StrokeKind::Inside);
        let write = |rise: f32, text: &str, size: f32, color| {
            painter.with_clip_rect(area.shrink(3.0)).text(
                area.center() - vec2(0.0, rise * zoom),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional((size * zoom).round()),
                color,
            );
        };
        match state {
            None => write(
                0.0,
                if name == OUTSIDE { "Outside" } else { "Any state" },
                13.0,
                theme::FAINT,
            ),
            Some(state) => {
                write(
                    8.0,
                    &if machine["start"] == name {
                        format!("{} {name}", icons::FLAG)
                    } else {
                        name.into()
                    },
                    14.0,
                    Color32::WHITE,
                );
                write(
                    -10.0,
                    &caption(state),
                    11.0,
                    if is_live { theme::TEXT } else { theme::FAINT },
                );
            }
        }
    }

    fn handle_node(
        &mut self,
        ui: &Ui,
        graph: &mut Value,
        name: &str,
        is_live: bool,
        boxes: &IndexMap<String, Rect>,
        view: TSTransform,
    ) {
        let (area, own) = (boxes[name], self.scope.inside(name));
        let node = widgets::named(
            ui.interact(area, Id::new(("state", name)), Sense::CLICK | Sense::DRAG),
            &format!("State {name}{}", if is_live { ", playing" } else { "" }),
        );
        if let Some(pointer) = node.interact_pointer_pos().filter(|_| own.get(graph).is_some()) {
            if node.drag_started() {
                self.canvas.hold =
                    ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer) - area.min;
            }
            if node.dragged() || node.drag_stopped() {
                let at = view.inverse() * (pointer - self.canvas.hold);
                json_path::set(
                    own.reach(graph),
                    &["position"],
                    Some(json!([at.x, at.y].map(|it| (it / 10.0).round() as i32 * 10))),
                );
            }
            self.chosen = Chosen::State(name.into());
            if node.double_clicked() && machine::is_machine(own.reach(graph)) {
                return self.enter(own);
            }
        }
        let port = ui.interact(
            Rect::from_center_size(area.right_center(), vec2(18.0, 18.0)),
            Id::new(("port", name)),
            Sense::DRAG,
        );
        let port =
            widgets::named(port, &format!("Join {name}")).on_hover_text("Drag to another state");
        ui.painter().circle_filled(
            area.right_center(),
            if port.hovered() { 6.5 } else { 4.5 },
            theme::PREFAB,
        );
        if let Some(pointer) = port.interact_pointer_pos() {
            ui.painter()
                .line_segment([area.right_center(), pointer], Stroke::new(1.6, theme::ACCENT));
            let target = boxes.iter().find(|(name, it)| {
                it.contains(pointer) && self.scope.inside(name).get(graph).is_some()
            });
            if let Some((to, _)) =
                target.filter(|_| port.drag_stopped() && !port.rect.contains(pointer))
            {
                self.chosen = Chosen::Transition(self.scope.add_transition(graph, name, to));
            }
        }
    }
}
