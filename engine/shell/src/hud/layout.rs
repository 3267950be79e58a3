//! Works out how large each widget is, and where it sits in the one above it.

use std::sync::Arc;

use egui::{
    Align, Align2, Color32, FontId, Galley, Painter, Rect, TextureId, Vec2, text::LayoutJob, vec2,
};
use riposte_game::assets::Project;
use riposte_world::{Entity, Widget, WidgetAnchor, WidgetKind, World};

use super::Images;

/// These are in the pixels of a 1280×720 window.
const MENU_PADDING: f32 = 26.0;
const MENU_GAP: f32 = 10.0;
const BUTTON_PADDING: Vec2 = vec2(56.0, 20.0);
const BAR_SIZE: Vec2 = vec2(240.0, 16.0);
/// In real pixels. A larger glyph may not fit into egui's atlas.
const LARGEST_TEXT: f32 = 400.0;
const LONGEST_TEXT: usize = 20_000;

pub(super) struct Node {
    pub(super) entity: Entity,
    pub(super) widget: Widget,
    /// Relative to the top left of the node above it.
    pub(super) rect: Rect,
    pub(super) text: Arc<Galley>,
    /// Where the text sits in the node.
    pub(super) text_area: Rect,
    pub(super) image: Option<TextureId>,
    pub(super) children: Vec<Node>,
}

pub(super) struct Layout<'a> {
    pub(super) world: &'a World,
    pub(super) project: &'a Project,
    pub(super) painter: &'a Painter,
    pub(super) images: &'a mut Images,
    /// Points to a widget's pixel.
    pub(super) scale: f32,
}

pub(super) fn alignment(anchor: WidgetAnchor) -> Align2 {
    match anchor {
        WidgetAnchor::TopLeft => Align2::LEFT_TOP,
        WidgetAnchor::Top => Align2::CENTER_TOP,
        WidgetAnchor::TopRight => Align2::RIGHT_TOP,
        WidgetAnchor::Left => Align2::LEFT_CENTER,
        WidgetAnchor::Center | WidgetAnchor::World => Align2::CENTER_CENTER,
        WidgetAnchor::Right => Align2::RIGHT_CENTER,
        WidgetAnchor::BottomLeft => Align2::LEFT_BOTTOM,
        WidgetAnchor::Bottom => Align2::CENTER_BOTTOM,
        WidgetAnchor::BottomRight => Align2::RIGHT_BOTTOM,
    }
}

fn is_menu(world: &World, entity: Entity) -> bool {
    world.ecs.get::<&Widget>(entity).is_ok_and(|it| it.kind == WidgetKind::Menu)
}

impl Layout<'_> {
    pub(super) fn text(&self, text: &str, size: f32, width: f32, align: Align) -> Arc<Galley> {
        let pixel = self.painter.pixels_per_point();
        let size = (size * self.scale * pixel).round().clamp(1.0, LARGEST_TEXT) / pixel;
        let text = text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned();
        let job = LayoutJob::simple(text, FontId::proportional(size), Color32::PLACEHOLDER, width);
        self.painter.layout_job(LayoutJob { halign: align, ..job })
    }

    /// Lays out a widget, and those below it, in a space. None if it is hidden.
    pub(super) fn node(&mut self, entity: Entity, space: Vec2) -> Option<Node> {
        let widget =
            Widget::clone(&*self.world.ecs.get::<&Widget>(entity).ok().filter(|it| it.visible)?);
        let given = vec2(widget.width, widget.height) * self.scale;
        let or = |fitting: Vec2| {
            vec2(
                if given.x > 0.0 { given.x } else { fitting.x },
                if given.y > 0.0 { given.y } else { fitting.y },
            )
        };
        let padding = self.scale
            * match widget.kind {
                WidgetKind::Button | WidgetKind::Slider | WidgetKind::Field => BUTTON_PADDING,
                WidgetKind::Menu => Vec2::splat(2.0 * MENU_PADDING),
                _ => Vec2::ZERO,
            };
        let anchor = alignment(widget.anchor);
        let is_in_menu = || self.world.parent(entity).is_some_and(|it| is_menu(self.world, it));
        let align = match widget.kind {
            WidgetKind::Text => anchor.x(),
            WidgetKind::Field => Align::Min,
            // It fills the menu's width, so its anchor is free to place its text.
            WidgetKind::Button if widget.width == 0.0 && is_in_menu() => anchor.x(),
            _ => Align::Center,
        };
        let inner = (or(space) - padding).max(Vec2::splat(1.0));
        let text = self.text(&widget.text, widget.text_size, inner.x, align);
        let text_size = if widget.text.is_empty() { Vec2::ZERO } else { text.size() };
        let image = (widget.kind == WidgetKind::Image)
            .then(|| self.images.get(self.painter.ctx(), self.project, &widget.image))
            .flatten();

        let is_menu = widget.kind == WidgetKind::Menu;
        let mut children = if is_menu { self.children(entity, inner) } else { Vec::new() };
        let size = or(match (widget.kind, image) {
            (WidgetKind::Panel, _) => space,
            (WidgetKind::Bar | WidgetKind::Slider | WidgetKind::Field, _) => {
                (BAR_SIZE * self.scale).max(text_size + padding)
            }
            (WidgetKind::Menu, _) => {
                self.stack(&mut children, text_size, given.x - padding.x) + padding
            }
            // One given side keeps the picture's shape.
            (_, Some((_, natural))) => {
                natural
                    * Some((given / natural).max_elem())
                        .filter(|it| *it > 0.0)
                        .unwrap_or(self.scale)
            }
            _ => text_size + padding,
        });
        let mut text_area = Rect::from_min_size(Default::default(), size).shrink2(padding / 2.0);
        if is_menu {
            text_area.set_height(text_size.y);
        } else {
            children = self.children(entity, size);
        }
        let rect =
            anchor.align_size_within_rect(size, Rect::from_min_size(Default::default(), space));
        let rect = rect.translate(vec2(widget.x, widget.y) * self.scale);
        Some(Node { entity, widget, rect, text, text_area, image: image.map(|it| it.0), children })
    }

    fn children(&mut self, entity: Entity, space: Vec2) -> Vec<Node> {
        let world = self.world;
        let is_inside = |child: &Entity| {
            world.ecs.get::<&Widget>(*child).is_ok_and(|it| it.anchor != WidgetAnchor::World)
        };
        world
            .children(entity)
            .into_iter()
            .filter(is_inside)
            .filter_map(|child| self.node(child, space))
            .collect()
    }

    /// Puts a menu's items in a column under its title, and returns the size of both.
    fn stack(&self, items: &mut [Node], title: Vec2, least_width: f32) -> Vec2 {
        let (gap, edge) = (MENU_GAP * self.scale, MENU_PADDING * self.scale);
        let width =
            items.iter().map(|item| item.rect.width()).fold(title.x.max(least_width), f32::max);
        let mut top = if title.y > 0.0 { title.y + 2.0 * gap } else { 0.0 };
        for item in items {
            let mut size = item.rect.size();
            if item.widget.width == 0.0
                && matches!(
                    item.widget.kind,
                    WidgetKind::Button | WidgetKind::Slider | WidgetKind::Field | WidgetKind::Bar
                )
            {
                item.text_area.max.x += width - size.x;
                size.x = width;
            }
            let row = Rect::from_min_size([edge, edge + top].into(), vec2(width, size.y));
            item.rect = alignment(item.widget.anchor)
                .align_size_within_rect(size, row)
                .translate(vec2(item.widget.x, item.widget.y) * self.scale);
            top += size.y + gap;
        }
        vec2(width, (top - gap).max(0.0))
    }
}
