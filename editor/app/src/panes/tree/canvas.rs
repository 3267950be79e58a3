//! The nodes as boxes. Their places follow from the tree: earlier is to the left, or above.

use egui::{
    Align2, Color32, FontId, Id, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2,
};
use egui_phosphor::regular as icons;
use riposte_ai::Outcome;
use riposte_documents::documents::json_path::items;
use serde_json::Value;

use super::{Live, TreePane, nodes};
use crate::{theme, widgets};

const NODE: Vec2 = vec2(112.0, 18.0);
const GAP: Vec2 = vec2(6.0, 2.0);
const INDENT: f32 = 7.0;
/// Between a node and children that stand side by side.
const DROP: f32 = 14.0;
/// A branch of up to this many nodes is a column, which keeps a tree from growing very wide.
const COLUMN: usize = 12;

struct Placed {
    pointer: String,
    rect: Rect,
    /// The corners of the line from its parent.
    line: Vec<Pos2>,
}

struct Dragged(String);

fn size(node: &Value) -> usize {
    1 + items(&node["children"]).map(size).sum::<usize>()
}

/// Places a branch from a corner on, and returns the room that it takes. Below it, all is free from `left` on.
fn lay_out(node: &Value, pointer: String, corner: Pos2, left: f32, all: &mut Vec<Placed>) -> Rect {
    let (rect, is_column) =
        (Rect::from_min_size(corner, NODE), size(node) <= COLUMN && pointer != nodes::ROOT);
    all.push(Placed { pointer: pointer.clone(), rect, line: Vec::new() });
    let mut next = if is_column {
        rect.left_bottom() + vec2(INDENT, GAP.y)
    } else {
        pos2(left, rect.bottom() + DROP)
    };
    let (mut whole, mut left) = (rect, left);
    for (place, child) in items(&node["children"]).enumerate() {
        let (index, taken) =
            (all.len(), lay_out(child, nodes::child(&pointer, place), next, left, all));
        if size(child) > 1 {
            left = taken.right() + GAP.x;
        }
        let (own, stem, bar) =
            (all[index].rect, rect.left() + INDENT / 2.0, rect.bottom() + DROP / 2.0);
        (all[index].line, next) = match is_column {
            true => (
                vec![pos2(stem, rect.bottom()), pos2(stem, own.center().y), own.left_center()],
                pos2(next.x, taken.bottom() + GAP.y),
            ),
            false => (
                vec![
                    rect.center_bottom(),
                    pos2(rect.center().x, bar),
                    pos2(own.center().x, bar),
                    own.center_top(),
                ],
                pos2(taken.right() + GAP.x, next.y),
            ),
        };
        whole |= taken;
    }
    whole
}

fn look(node: &Value) -> (&'static str, Color32) {
    let (branch, filter) = (theme::CHOSEN, Color32::from_rgb(84, 62, 120));
    match node["type"].as_str().unwrap_or_default() {
        "selector" => (icons::QUESTION, branch),
        "sequence" => (icons::ARROW_RIGHT, branch),
        "parallel" => (icons::EQUALS, branch),
        "random_selector" => (icons::DICE_FIVE, branch),
        "cooldown" => (icons::SNOWFLAKE, filter),
        "until_fail" => (icons::REPEAT, filter),
        "timed" => (icons::TIMER, filter),
        "inverter" => (icons::PROHIBIT, filter),
        "subtree" => (icons::TREE_STRUCTURE, filter),
        "check" => (icons::EYE, theme::PANEL),
        "lua" => (icons::CODE, theme::RAISED),
        _ => (icons::LIGHTNING, theme::RAISED),
    }
}

impl TreePane {
    pub(super) fn show_canvas(&mut self, ui: &mut Ui, tree: &mut Value, live: &Live) {
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        ui.shrink_clip_rect(response.rect);
        painter.rect_filled(response.rect, 4.0, theme::WELL);
        let (mut all, mut dropped) = (Vec::new(), None);
        let content = lay_out(&tree["root"], nodes::ROOT.into(), Pos2::ZERO, 0.0, &mut all);
        let view = self.panning.steer(ui, &response, content);
        self.chosen.take_if(|_| response.clicked());
        response.context_menu(|ui| {
            if widgets::button(ui, icons::CORNERS_OUT, "Fit the view").clicked() {
                self.panning = Default::default();
            }
        });
        // The running branch's lines go over the others.
        let is_running = |it: &Placed| live.outcomes.get(&it.pointer) == Some(&Outcome::Running);
        all.sort_by_key(is_running);
        for placed @ Placed { pointer, rect, line } in &all {
            let stroke = if is_running(placed) {
                Stroke::new(2.5, theme::ACCENT)
            } else {
                Stroke::new(1.0, theme::FAINT)
            };
            painter.add(Shape::line(line.iter().map(|it| view * *it).collect(), stroke));
            let (rect, node) = (view * *rect, tree.pointer(pointer).unwrap_or(&Value::Null));
            if !rect.intersects(response.rect) {
                continue;
            }
            let ((icon, fill), caption) = (look(node), nodes::caption(node));
            let label =
                format!("Node {caption}{}", if is_running(placed) { ", running" } else { "" });
            let control = widgets::named(
                ui.interact(rect, Id::new(("node", pointer)), Sense::CLICK | Sense::DRAG),
                &label,
            )
            .on_hover_text(&caption);
            if control.clicked() || control.drag_started() {
                self.chosen = Some(pointer.clone());
            }
            control.dnd_set_drag_payload(Dragged(pointer.clone()));
            dropped = widgets::dropped::<Dragged>(&control).map(|it| (it, pointer)).or(dropped);
            let is_at_fault = self
                .problem
                .as_ref()
                .is_some_and(|it| it.cause().starts_with(&format!("{pointer}:")));
            let edge = match live.outcomes.get(pointer) {
                _ if self.chosen.as_ref() == Some(pointer)
                    || control.dnd_hover_payload::<Dragged>().is_some() =>
                {
                    Color32::WHITE
                }
                _ if is_at_fault => theme::ERROR,
                Some(Outcome::Running) => theme::ACCENT,
                Some(Outcome::Success) => theme::PLAYING,
                Some(Outcome::Failure) => theme::ERROR.gamma_multiply(0.6),
                None => theme::RAISED,
            };
            let (fill, ink) = if is_running(placed) {
                (theme::ACCENT, Color32::BLACK)
            } else {
                (fill, theme::TEXT)
            };
            painter.rect(rect, 3.0, fill, Stroke::new(1.5, edge), StrokeKind::Inside);
            let (start, font) = (
                rect.left_center() + vec2(4.0 * view.scaling, 0.0),
                FontId::proportional((13.0 * view.scaling).round()),
            );
            painter.with_clip_rect(rect.shrink(1.0)).text(
                start,
                Align2::LEFT_CENTER,
                format!("{icon} {caption}"),
                font,
                ink,
            );
        }
        if let Some(moved) =
            dropped.and_then(|(moved, target)| nodes::drop_onto(tree, &moved.0, target))
        {
            self.chosen = Some(moved);
        }
    }
}
