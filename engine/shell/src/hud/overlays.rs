//! What is drawn besides the widgets themselves: prompts, tooltips, arrows, and what is being carried.

use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use glam::{Mat4, Vec3};
use riposte_game::Prompt;
use riposte_ui::{Measure, Node, Theme};
use riposte_world::{Entity, Widget, WidgetKind};

use super::{canvas::bytes, painting::Painting};

/// Where a point of the world is in an area. One behind the camera is far off to its side.
pub(super) fn project(world_to_clip: &Mat4, area: Rect, point: Vec3) -> (Pos2, bool) {
    let clip = *world_to_clip * point.extend(1.0);
    let way = if clip.w > 0.0 {
        vec2(clip.x, clip.y) / clip.w
    } else {
        vec2(clip.x, clip.w.abs()).normalized() * 100.0
    };
    (area.center() + way * area.size() / 2.0, clip.w > 0.0)
}

/// The point of a rectangle's edge that lies towards a place, or that place if it is inside.
pub(super) fn held_within(bounds: Rect, place: Pos2) -> Pos2 {
    let way = place - bounds.center();
    bounds.center()
        + way / (way.abs() / (bounds.size() / 2.0).max(Vec2::splat(1.0))).max_elem().max(1.0)
}

impl Painting<'_, '_, '_> {
    /// Draws a text in its box, at a point, and keeps it within some bounds.
    fn bubble(&mut self, mut node: Node, (place, anchor): (Pos2, Align2), bounds: Rect) {
        let (scale, text) = (self.canvas.scale, self.canvas.typesetter.text(node.label(), 380.0));
        let rect = anchor.anchor_size(place, (text + 2.0 * node.padding()) * scale);
        let corner = rect.min.min(bounds.max - rect.size()).max(bounds.min);
        node.rect = Rect::from_min_size(Pos2::ZERO, rect.size() / scale);
        node.text_area = node.rect.shrink2(node.padding());
        self.node(&node, corner.to_vec2(), false);
    }

    pub(super) fn prompt(&mut self, prompt: &Prompt, place: Pos2, bounds: Rect) {
        let mut widget =
            Widget::new(WidgetKind::Text, &format!("[key={}]  {{@text}}", prompt.action));
        (widget.style, widget.text_size) = ("prompt".into(), 20.0);
        widget.args.insert("text".into(), prompt.text.as_str().into());
        let theme = Theme::at(&self.canvas.typesetter.sim.assets, "")
            .unwrap_or_else(|_| Theme::built_in().clone());
        let place = place - Vec2::Y * 14.0 * self.canvas.scale;
        self.bubble(
            Node::new(Entity::DANGLING, widget, theme),
            (place, Align2::CENTER_BOTTOM),
            bounds,
        );
    }

    /// Below its widget, or above if there is no room.
    pub(super) fn tooltip(&mut self, owner: &Node, beside: Rect, bounds: Rect) {
        let mut widget = Widget::new(WidgetKind::Text, &owner.widget.tooltip);
        (widget.style, widget.text_size, widget.anchor) =
            ("tooltip".into(), 17.0, riposte_world::WidgetAnchor::Left);
        (widget.rich, widget.args, widget.translate) =
            (owner.widget.is_rich(), owner.widget.args.clone(), owner.widget.translate);
        let beside = beside.expand(6.0 * self.canvas.scale);
        let has_room = beside.bottom() < bounds.lerp_inside(vec2(0.0, 0.8)).y;
        let place = if has_room {
            (beside.center_bottom(), Align2::CENTER_TOP)
        } else {
            (beside.center_top(), Align2::CENTER_BOTTOM)
        };
        self.bubble(Node::new(owner.entity, widget, owner.theme.clone()), place, bounds);
    }

    pub(super) fn carried(&mut self, node: &Node, middle: Pos2) {
        self.canvas.opacity = 0.85;
        self.node(node, middle - node.rect.center() * self.canvas.scale, false);
        self.canvas.opacity = 1.0;
    }

    /// Points from a marker that waits at the edge to where its place is.
    pub(super) fn arrow(&mut self, node: &Node, marker: Rect, way: Vec2) {
        let (scale, way) = (self.canvas.scale, way.normalized());
        let foot = held_within(marker.expand(5.0 * scale), marker.center() + way * 1e5);
        let corners =
            [way * 13.0, way.rot90() * -8.0, way.rot90() * 8.0].map(|it| foot + it * scale);
        self.canvas.shape(
            Shape::convex_polygon(
                corners.into(),
                bytes(node.look().accent),
                Stroke::new(scale, Color32::from_black_alpha(160)),
            ),
            0.0,
        );
    }
}
