//! Draws each kind of widget, in the state that it is in.

use std::collections::HashMap;

use egui::{Align, Color32, Rect, Shape, Stroke, Vec2, vec2};
use parley::Alignment;
use riposte_ui::{Label, Look, Measure, Node, SWITCH_SIZE, State, alignment};
use riposte_world::{Entity, WidgetKind};

use super::canvas::{Canvas, bytes};

/// Where a widget has been drawn, in points.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Placed {
    /// Whose it is.
    pub entity: Entity,
    /// All of it.
    pub rect: Rect,
    /// What of it takes the mouse: for tabs, their titles.
    pub(super) target: Rect,
    pub(super) clip: Rect,
    pub(super) takes_mouse: bool,
    pub(super) has_tooltip: bool,
    pub(super) scrolls: bool,
}

/// What is going on with widgets that only their picture knows of.
#[derive(Default)]
pub(super) struct Moods {
    pub(super) focused: Option<Entity>,
    pub(super) pressed: Option<Entity>,
    pub(super) carried: Option<Entity>,
    /// The field whose own text is replaced by what is being typed.
    pub(super) typed_in: Option<Entity>,
    /// How far each list has been scrolled, in widgets' pixels.
    pub(super) scrolls: HashMap<Entity, f32>,
    /// Whether lists are to bring the focus into view.
    pub(super) follows_focus: bool,
    /// Each control's former and present state, and the time of the change.
    states: HashMap<Entity, (State, State, f64)>,
    /// In seconds.
    pub(super) now: f64,
}

impl Moods {
    pub(super) fn forget(&mut self, entity: Entity) {
        self.states.remove(&entity);
        self.scrolls.remove(&entity);
    }

    fn state_of(&self, node: &Node) -> State {
        let is = |entity: Option<Entity>| entity == Some(node.entity);
        match node.widget.kind {
            kind if kind.is_control() && !node.widget.enabled => State::Disabled,
            _ if is(self.carried) => State::Chosen,
            _ if is(self.pressed) && is(self.focused) => State::Pressed,
            _ if is(self.focused) => State::Focused,
            WidgetKind::Toggle if node.widget.checked => State::Chosen,
            _ => State::Normal,
        }
    }
}

/// Draws one tree of widgets.
pub(super) struct Painting<'a, 'b, 'c> {
    pub(super) canvas: Canvas<'a, 'b>,
    pub(super) moods: &'c mut Moods,
    pub(super) shows_subtitles: bool,
    pub(super) placed: Vec<Placed>,
    /// Whether any is between two states, so that the next picture differs.
    pub(super) is_moving: bool,
}

fn text_alignment(node: &Node, is_stretched: bool) -> Alignment {
    let by_anchor = match alignment(node.widget.anchor).x() {
        Align::Min => Alignment::Start,
        Align::Center => Alignment::Center,
        Align::Max => Alignment::Right,
    };
    match node.widget.kind {
        WidgetKind::Text => by_anchor,
        // It fills its column's width, so its anchor is free to place its text.
        WidgetKind::Button if is_stretched && node.widget.width == 0.0 => by_anchor,
        WidgetKind::Field | WidgetKind::Toggle | WidgetKind::Dropdown => Alignment::Left,
        _ => Alignment::Center,
    }
}

impl Painting<'_, '_, '_> {
    fn look(&mut self, node: &Node, state: State) -> Look {
        if !node.widget.kind.is_control() && !node.widget.is_choice() {
            return node.look().clone();
        }
        let (now, seconds) = (self.moods.now, f64::from(node.theme.transition()));
        let change = self.moods.states.entry(node.entity).or_insert((state, state, now));
        if change.1 != state {
            *change = (change.1, state, now);
        }
        if change.0 == state || now >= change.2 + seconds {
            return node.style.look(state).clone();
        }
        self.is_moving = true;
        node.style
            .look(change.0)
            .towards(node.style.look(state), ((now - change.2) / seconds) as f32)
    }

    fn switch(&mut self, node: &Node, look: &Look, area: Rect) {
        let (canvas, is_on) = (&mut self.canvas, node.widget.checked);
        let track =
            egui::Align2::RIGHT_CENTER.align_size_within_rect(SWITCH_SIZE * canvas.scale, area);
        canvas.fill(
            track,
            SWITCH_SIZE.y / 2.0,
            if is_on { bytes(look.accent) } else { Color32::from_gray(70) },
            0.2,
        );
        let (radius, inwards) = (track.height() / 2.0, Vec2::X * track.height() / 2.0);
        let knob =
            if is_on { track.right_center() - inwards } else { track.left_center() + inwards };
        canvas.shape(Shape::circle_filled(knob, radius * 0.75, Color32::WHITE), 0.15);
    }

    /// Returns the width that it has taken.
    fn selected_option(&mut self, node: &Node, look: &Look, area: Rect) -> f32 {
        let (canvas, index) = (&mut self.canvas, node.widget.selected_index());
        let tip = area.right_center() + vec2(-7.0, 4.0) * canvas.scale;
        let arrow =
            [vec2(-6.0, -7.0), vec2(6.0, -7.0), Vec2::ZERO].map(|it| tip + it * canvas.scale);
        canvas.shape(Shape::convex_polygon(arrow.into(), bytes(look.accent), Stroke::NONE), 0.0);
        let (label, room) = (
            Label { node, option: Some(index) },
            area.with_max_x(area.right() - 24.0 * canvas.scale),
        );
        if index >= node.widget.options.len() {
            return 0.0;
        }
        canvas.text(label, room, Alignment::Right, look, bytes(look.accent));
        (canvas.typesetter.text(label, f32::INFINITY).x + 40.0) * canvas.scale
    }

    fn titles(&mut self, node: &Node, state: State, area: Rect) {
        let (style, count) =
            (node.theme.style("tab", &node.widget.style), node.widget.options.len());
        for index in 0..count {
            let [left, right] =
                [index, index + 1].map(|it| area.left() + area.width() * it as f32 / count as f32);
            let cell = Rect::from_x_y_ranges(left..=right, area.y_range());
            let look = style.look(match state {
                _ if index != node.widget.selected_index() => State::Normal,
                State::Focused | State::Pressed => State::Focused,
                _ => State::Chosen,
            });
            self.canvas.backdrop(look, cell, Color32::WHITE);
            self.canvas.border(look, cell, state == State::Normal);
            self.canvas.text(
                Label { node, option: Some(index) },
                cell,
                Alignment::Center,
                look,
                bytes(node.widget.color),
            );
        }
    }

    /// What a widget holds itself. Returns where its text goes, and the tint of that.
    fn content(
        &mut self,
        node: &Node,
        (state, look): (State, &Look),
        rect: Rect,
        mut area: Rect,
    ) -> (Rect, Color32) {
        let (widget, scale, mut ink) = (&node.widget, self.canvas.scale, bytes(node.widget.color));
        let share =
            |rect: Rect| rect.with_max_x(rect.left() + rect.width() * widget.value.clamp(0.0, 1.0));
        match widget.kind {
            WidgetKind::Bar => {
                self.canvas.fill(
                    share(rect.shrink(2.0 * scale)),
                    look.radius / 2.0,
                    ink,
                    look.shade,
                );
                ink = Color32::WHITE;
            }
            WidgetKind::Panel => ink = Color32::WHITE,
            // It may have been given more room than its lines need.
            WidgetKind::Text if widget.height == 0.0 => {
                let height =
                    self.canvas.typesetter.text(node.label(), area.width() / scale).y * scale;
                area = alignment(widget.anchor)
                    .align_size_within_rect(vec2(area.width(), height), area);
            }
            WidgetKind::Slider => {
                self.canvas.fill(share(rect), look.radius, bytes(look.accent), 0.25)
            }
            WidgetKind::Image => self.canvas.image(&widget.image, rect, ink),
            WidgetKind::Button if widget.text.is_empty() => self.canvas.icon(&widget.image, area),
            WidgetKind::Button if !widget.image.is_empty() => {
                let side = 1.5 * widget.text_size * scale;
                self.canvas.icon(
                    &widget.image,
                    area.with_max_x(area.left() + side).translate(-Vec2::X * side / 4.0),
                );
                area.min.x += side;
            }
            WidgetKind::Field => ink = ink.gamma_multiply(0.6),
            WidgetKind::Toggle => {
                self.switch(node, look, area);
                area.max.x -= (SWITCH_SIZE.x + 12.0) * scale;
            }
            WidgetKind::Dropdown => area.max.x -= self.selected_option(node, look, area),
            WidgetKind::Tabs => self.titles(node, state, area),
            _ => {}
        }
        (area, ink)
    }

    /// How far a list or a menu is scrolled, in widgets' pixels.
    fn scroll(&mut self, node: &Node) -> f32 {
        let Moods { scrolls, focused, follows_focus, .. } = &mut *self.moods;
        let scroll = scrolls.entry(node.entity).or_default();
        if *follows_focus
            && let Some((_, item)) =
                node.flattened().into_iter().skip(1).find(|it| Some(it.0.entity) == *focused)
        {
            let item =
                item.translate(-node.rect.min.to_vec2()).expand(node.padding().y + node.widget.gap);
            *scroll = scroll.max(item.bottom() - node.rect.height()).min(item.top());
        }
        *scroll = scroll.clamp(0.0, node.overflow);
        *scroll
    }

    /// `origin` is the top left of the node above it. `is_stretched` says whether that arranges it.
    pub(super) fn node(&mut self, node: &Node, origin: Vec2, is_stretched: bool) {
        let (widget, scale, (clip, opacity)) =
            (&node.widget, self.canvas.scale, (self.canvas.clip, self.canvas.opacity));
        if widget.style == "subtitle" && !self.shows_subtitles {
            return;
        }
        let (rect, state) = ((node.rect * scale).translate(origin), self.moods.state_of(node));
        let scroll = if node.overflow > 0.0 { self.scroll(node) } else { 0.0 };
        let (look, inner) = (self.look(node, state), rect.min.to_vec2() - Vec2::Y * scroll * scale);
        let area = (node.text_area * scale).translate(inner);
        self.placed.push(Placed {
            entity: node.entity,
            rect,
            target: if widget.kind == WidgetKind::Tabs { area } else { rect },
            clip,
            takes_mouse: widget.kind.is_control()
                || widget.is_choice()
                || widget.kind == WidgetKind::Menu,
            has_tooltip: !widget.tooltip.is_empty(),
            scrolls: node.overflow > 0.0,
        });
        self.canvas.opacity *= widget.opacity * look.opacity;
        let is_seen = clip.intersects(rect);
        if is_seen {
            self.canvas.backdrop(
                &look,
                rect,
                if widget.kind == WidgetKind::Panel { bytes(widget.color) } else { Color32::WHITE },
            );
        }
        if node.overflow > 0.0 {
            let shares = [scroll, scroll + node.rect.height()]
                .map(|it| it / (node.rect.height() + node.overflow));
            let thumb = Rect::from_x_y_ranges(
                rect.right() + 2.0 * scale..=rect.right() + 6.0 * scale,
                rect.lerp_inside(vec2(0.0, shares[0])).y..=rect.lerp_inside(vec2(0.0, shares[1])).y,
            );
            self.canvas.fill(thumb, 2.0, bytes(look.accent).gamma_multiply(0.7), 0.0);
            self.canvas.clip = clip.intersect(rect.shrink2(Vec2::Y * look.border * scale));
        }
        if is_seen {
            let (area, ink) = self.content(node, (state, &look), rect, area);
            let has_text = !widget.text.is_empty()
                && (!widget.kind.arranges() || widget.kind == WidgetKind::Menu);
            if has_text && self.moods.typed_in != Some(node.entity) {
                self.canvas.text(
                    node.label(),
                    area,
                    text_alignment(node, is_stretched),
                    &look,
                    ink,
                );
            }
            let own = std::mem::replace(&mut self.canvas.clip, clip);
            self.canvas.border(&look, rect, state == State::Normal);
            // A picture or a panel that can be dragged has no style that shows the focus.
            if state == State::Focused && look.border == 0.0 && !widget.kind.is_control() {
                self.canvas.border(node.theme.style("button", "").look(state), rect, false);
            }
            self.canvas.clip = own;
        }
        node.children.iter().for_each(|child| self.node(child, inner, widget.kind.arranges()));
        (self.canvas.clip, self.canvas.opacity) = (clip, opacity);
    }
}
