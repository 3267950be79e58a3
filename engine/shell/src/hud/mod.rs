//! Draws a game's widgets and prompts, and finds the widget under the cursor.

mod images;
mod layout;
mod typing;

use std::sync::Arc;

use egui::{
    Align, Align2, Color32, Galley, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, pos2, vec2,
};
use glam::{Mat4, Vec3};
use riposte_game::{Game, Prompt};
use riposte_render::View;
use riposte_world::{Entity, EntityId, Widget, WidgetAnchor, WidgetKind, World};

pub(crate) use images::Images;
pub use images::read_image;
use layout::{Layout, Node};

/// Widgets' lengths are in the pixels of a window of this size.
const REFERENCE_SIZE: Vec2 = vec2(1280.0, 720.0);
const BACKDROP: Color32 = Color32::from_rgba_premultiplied(14, 16, 21, 236);
const CONTROL: Color32 = Color32::from_rgb(47, 52, 63);
const ACCENT: Color32 = Color32::from_rgb(240, 185, 80);
const SLIDER_FILLING: Color32 = Color32::from_rgb(128, 98, 44);

#[derive(Default)]
pub(crate) struct Hud {
    pub(crate) images: Images,
    pub(crate) typing: typing::Typing,
    /// What takes the mouse, as last drawn, from the bottom up.
    targets: Vec<(EntityId, Rect)>,
    sliders: Vec<EntityId>,
    /// The slider that the mouse button went down on.
    dragged: Option<EntityId>,
}

fn project(world_to_clip: &Mat4, area: Rect, point: Vec3) -> Option<Pos2> {
    let clip = *world_to_clip * point.extend(1.0);
    (clip.w > 0.0).then(|| area.center() + vec2(clip.x, clip.y) / clip.w * area.size() / 2.0)
}

/// With a shadow, so that it reads on any background.
fn write(painter: &Painter, area: Rect, text: &Arc<Galley>, color: Color32, scale: f32) {
    let place = Align2([text.job.halign, Align::Center]).align_size_within_rect(text.size(), area);
    let origin = place.min - text.rect.min.to_vec2();
    painter.galley(
        origin + Vec2::splat(scale.max(1.0)),
        text.clone(),
        Color32::from_black_alpha(200),
    );
    painter.galley(origin, text.clone(), color);
}

impl Hud {
    /// The widget under the cursor, and how far across it that is. A slider keeps a drag that leaves it.
    pub(crate) fn pointed(&mut self, pointer: &egui::PointerState) -> Option<(EntityId, f32)> {
        let at = pointer.latest_pos()?;
        let dragged = self.dragged.take().filter(|_| pointer.primary_down());
        let is_hit = |(id, rect): &&(EntityId, Rect)| {
            dragged.as_ref().map_or(rect.contains(at), |it| it == id)
        };
        let (id, rect) = self.targets.iter().rfind(is_hit)?;
        self.dragged = dragged.or_else(|| {
            (pointer.primary_pressed() && self.sliders.contains(id)).then(|| id.clone())
        });
        Some((id.clone(), ((at.x - rect.left()) / rect.width().max(1.0)).clamp(0.0, 1.0)))
    }

    /// The game must have been presented.
    pub(crate) fn paint(&mut self, painter: &Painter, area: Rect, game: &Game) {
        let (world, assets, scale) =
            (&*game.world(), game.assets(), (area.size() / REFERENCE_SIZE).min_elem());
        let world_to_clip = View::of(world).world_to_clip(area.aspect_ratio());
        self.images.follow_slots(painter.ctx(), world, &game.slots());
        let mut layout =
            Layout { world, project: assets.project(), painter, images: &mut self.images, scale };
        for prompt in game.prompts() {
            // What is within reach may well be out of view.
            let place =
                project(&world_to_clip, area, prompt.position).unwrap_or(area.center_bottom());
            paint_prompt(&layout, area.shrink2(vec2(130.0, 70.0) * scale).clamp(place), prompt);
        }

        let has_widget = |entity| world.ecs.satisfies::<&Widget>(entity);
        let is_in_world = |entity| {
            world.ecs.get::<&Widget>(entity).is_ok_and(|it| it.anchor == WidgetAnchor::World)
        };
        let mut roots = world.in_order::<&Widget>();
        roots.retain(|&it| {
            (is_in_world(it) || !world.parent(it).is_some_and(has_widget))
                && Widget::is_shown(world, it)
        });
        roots.sort_by_key(|&it| !is_in_world(it));
        let place = |entity: Entity| {
            let point =
                || project(&world_to_clip, area, world.displayed(entity).translation.into());
            let shift = if is_in_world(entity) { point()? - area.center() } else { Vec2::ZERO };
            Some((layout.node(entity, area.size())?, area.min + shift))
        };
        let nodes: Vec<_> = roots.into_iter().filter_map(place).collect();
        if Widget::choices(world).is_empty() {
            self.typing.clear();
        }
        self.targets.clear();
        self.sliders.clear();
        let canvas = Canvas { world, area, scale, focused: Widget::focused(world) };
        nodes
            .iter()
            .for_each(|(node, origin)| self.paint_node(painter.clone(), &canvas, node, *origin));
    }

    fn paint_node(&mut self, mut painter: Painter, canvas: &Canvas, node: &Node, origin: Pos2) {
        let Node { entity, widget, .. } = node;
        let (rect, scale) =
            (canvas.scrolled(node, node.rect.translate(origin.to_vec2())), canvas.scale);
        let takes_mouse = matches!(
            widget.kind,
            WidgetKind::Button | WidgetKind::Slider | WidgetKind::Field | WidgetKind::Menu
        );
        painter.multiply_opacity(
            widget.opacity * if widget.enabled || !takes_mouse { 1.0 } else { 0.4 },
        );
        let [red, green, blue] = widget.color.0.map(|channel| (channel * 255.0).round() as u8);
        let (color, round) = (Color32::from_rgb(red, green, blue), 6.0 * scale);
        let fill = |rect: Rect, round: f32, color| {
            painter.rect_filled(rect, round, color);
        };
        let share =
            |rect: Rect| rect.with_max_x(rect.left() + rect.width() * widget.value.clamp(0.0, 1.0));
        let mut ink = color;
        match (widget.kind, node.image) {
            (WidgetKind::Menu, _) => fill(rect, 2.0 * round, BACKDROP),
            (WidgetKind::Button, _) => fill(rect, round, CONTROL),
            (WidgetKind::Field, _) => {
                fill(rect, round, Color32::BLACK);
                ink = color.gamma_multiply(0.6);
            }
            (WidgetKind::Slider, _) => {
                fill(rect, round, CONTROL);
                fill(share(rect), round, SLIDER_FILLING);
            }
            (WidgetKind::Bar, _) => {
                fill(rect, round / 2.0, BACKDROP);
                fill(share(rect.shrink(2.0 * scale)), round / 3.0, color);
                ink = Color32::WHITE;
            }
            (WidgetKind::Panel, _) => {
                fill(rect, 0.0, color);
                ink = Color32::WHITE;
            }
            (_, Some(texture)) => {
                painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), color);
            }
            _ => {}
        }
        if canvas.focused == Some(*entity) {
            painter.rect_stroke(rect, round, Stroke::new(2.5 * scale, ACCENT), StrokeKind::Inside);
        }
        let text_area = node.text_area.translate(rect.min.to_vec2());
        let is_typed_in = widget.kind == WidgetKind::Field && canvas.focused == Some(*entity);
        if is_typed_in {
            self.typing.show(
                painter.ctx(),
                text_area,
                (widget.text_size * scale).clamp(1.0, 200.0),
            );
        }
        if !is_typed_in || self.typing.is_empty() {
            write(&painter, text_area, &node.text, ink, scale);
        }
        if let Some(id) = canvas.world.id(*entity).filter(|_| takes_mouse) {
            self.sliders.extend((widget.kind == WidgetKind::Slider).then(|| id.clone()));
            self.targets.push((id, rect.intersect(canvas.area)));
        }
        node.children
            .iter()
            .for_each(|child| self.paint_node(painter.clone(), canvas, child, rect.min));
    }
}

struct Canvas<'a> {
    world: &'a World,
    area: Rect,
    scale: f32,
    focused: Option<Entity>,
}

impl Canvas<'_> {
    /// A menu that is taller than the window moves so that its focused item shows.
    fn scrolled(&self, node: &Node, rect: Rect) -> Rect {
        let excess = rect.height() - self.area.height();
        match node.children.iter().find(|item| Some(item.entity) == self.focused) {
            Some(item) if excess > 0.0 => {
                let top = self.area.top() - excess * item.rect.center().y / rect.height();
                rect.translate(vec2(0.0, top - rect.top()))
            }
            _ => rect,
        }
    }
}

fn paint_prompt(layout: &Layout, place: Pos2, Prompt { key, text, .. }: Prompt) {
    let (painter, scale) = (layout.painter, layout.scale);
    let [key, text] =
        [key, text].map(|text| layout.text(&text, 20.0, 400.0 * scale, Align::Center));
    let cap = (key.size() + vec2(14.0, 6.0) * scale).max(Vec2::splat(28.0 * scale));
    let size = vec2(cap.x + text.size().x + 28.0 * scale, cap.y.max(text.size().y) + 12.0 * scale);
    let rect = Align2::CENTER_BOTTOM.anchor_size(place - vec2(0.0, 14.0 * scale), size);
    let cap = Align2::LEFT_CENTER.align_size_within_rect(cap, rect.shrink(6.0 * scale));
    painter.rect_filled(rect, 8.0 * scale, BACKDROP);
    painter.rect_stroke(cap, 5.0 * scale, Stroke::new(1.5 * scale, ACCENT), StrokeKind::Inside);
    write(painter, cap, &key, ACCENT, scale);
    write(painter, rect.with_min_x(cap.right()), &text, Color32::WHITE, scale);
}
