//! Works out how large each widget is, and where it lies. Lengths are in the pixels of a 1280×720 window.
//!
//! A widget that arranges others is laid out with them by taffy. Any other is placed by its anchor.

use std::sync::Arc;

use emath::{Align, Align2, Pos2, Rect, Vec2, pos2, vec2};
use riposte_assets::Assets;
use riposte_world::{Entity, Error, Widget, WidgetAnchor, WidgetKind, World, json};
use taffy::{
    AlignItems, AvailableSpace, Dimension, Display, FlexDirection, NodeId, Size, TaffyTree,
    style_helpers::{auto, fr, length, minmax},
};

use crate::{Look, State, Style, Theme};

/// Widgets' lengths are in the pixels of a window of this size.
pub const REFERENCE_SIZE: Vec2 = vec2(1280.0, 720.0);
/// That of a toggle's switch.
pub const SWITCH_SIZE: Vec2 = vec2(42.0, 22.0);
const BAR_SIZE: Vec2 = vec2(240.0, 16.0);
const TAB_PADDING: Vec2 = vec2(36.0, 16.0);
/// Between a control's text and what else it has in its row.
const SPACING: f32 = 24.0;

/// One of a widget's texts.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    /// Whose it is.
    pub node: &'a Node,
    /// The place of one of its options. With none, it is its `text`.
    pub option: Option<usize>,
}

/// Gives the sizes of what widgets hold.
pub trait Measure {
    /// That of a text, in lines that are no wider than a width.
    fn text(&mut self, label: Label, width: f32) -> Vec2;
    /// That of a picture, if there is one.
    fn image(&mut self, path: &Arc<str>) -> Option<Vec2>;
}

/// A widget that has been laid out.
#[non_exhaustive]
pub struct Node {
    /// Whose it is.
    pub entity: Entity,
    /// As it was then.
    pub widget: Widget,
    /// Its own, or that of a widget above it.
    pub theme: Arc<Theme>,
    /// From that theme.
    pub style: Arc<Style>,
    /// Relative to the top left of the node above it.
    pub rect: Rect,
    /// Where its text or its titles lie, relative to its own top left.
    pub text_area: Rect,
    /// How far the widgets in it reach below its height. A menu and a list can scroll by that.
    pub overflow: f32,
    /// Those that are shown.
    pub children: Vec<Node>,
}

impl Node {
    /// One that is no entity's, such as a tooltip. It has no size yet.
    pub fn new(entity: Entity, widget: Widget, theme: Arc<Theme>) -> Self {
        let style =
            theme.style(json::to_value(&widget.kind).as_str().unwrap_or_default(), &widget.style);
        Self {
            entity,
            widget,
            theme,
            style,
            rect: Rect::ZERO,
            text_area: Rect::ZERO,
            overflow: 0.0,
            children: Vec::new(),
        }
    }

    /// That at rest, which decides its size.
    pub fn look(&self) -> &Look {
        self.style.look(State::Normal)
    }

    /// Its `text`.
    pub fn label(&self) -> Label<'_> {
        Label { node: self, option: None }
    }

    /// At each side.
    pub fn padding(&self) -> Vec2 {
        (Vec2::from(self.look().padding) + Vec2::from(self.widget.padding)).max(Vec2::ZERO)
    }

    /// It and all below it, each with its rectangle in the space that this one lies in.
    pub fn flattened(&self) -> Vec<(&Self, Rect)> {
        let mut all = vec![(self, self.rect)];
        let mut next = 0;
        while let Some(&(node, rect)) = all.get(next) {
            all.extend(
                node.children.iter().map(|child| (child, child.rect.translate(rect.min.to_vec2()))),
            );
            next += 1;
        }
        all
    }

    /// That of what it holds itself, without its padding.
    fn content_size(&self, measure: &mut dyn Measure, width: f32) -> Vec2 {
        let widget = &self.widget;
        let option =
            |option| measure.text(Label { node: self, option: Some(option) }, f32::INFINITY);
        let has_options = matches!(widget.kind, WidgetKind::Dropdown | WidgetKind::Tabs);
        let widest = (0..widget.options.len())
            .filter(|_| has_options)
            .map(option)
            .fold(Vec2::ZERO, Vec2::max);
        let has_image = matches!(widget.kind, WidgetKind::Image | WidgetKind::Button)
            && !widget.image.is_empty();
        let image = has_image.then(|| measure.image(&widget.image)).flatten();
        let beside = match widget.kind {
            WidgetKind::Toggle => SWITCH_SIZE + Vec2::X * SPACING,
            WidgetKind::Dropdown => widest + Vec2::X * 2.0 * SPACING,
            WidgetKind::Button if has_image => Vec2::splat(1.5 * widget.text_size),
            _ => Vec2::ZERO,
        };
        let text = if widget.text.is_empty() {
            Vec2::ZERO
        } else {
            measure.text(self.label(), (width - beside.x).max(1.0))
        };
        match (widget.kind, image) {
            (WidgetKind::Tabs, _) => {
                (widest + TAB_PADDING) * vec2(widget.options.len() as f32, 1.0)
            }
            (WidgetKind::Bar | WidgetKind::Slider | WidgetKind::Field, _) => {
                text.max(BAR_SIZE - 2.0 * self.padding())
            }
            // One given side keeps the picture's shape.
            (WidgetKind::Image, Some(natural)) => {
                natural
                    * Some((vec2(widget.width, widget.height) / natural).max_elem())
                        .filter(|it| *it > 0.0)
                        .unwrap_or(1.0)
            }
            _ => vec2(text.x + beside.x, text.y.max(beside.y)),
        }
    }
}

/// Where an anchor puts a widget in its space.
pub fn alignment(anchor: WidgetAnchor) -> Align2 {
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

fn given(size: f32) -> Dimension {
    if size > 0.0 { length(size) } else { auto() }
}

/// Across a row or a column, a widget with no size of its own fills it. Any other goes by its anchor.
fn align(widget: &Widget, axis: usize) -> Option<AlignItems> {
    let fills = [widget.width, widget.height][axis] == 0.0
        && widget.kind != WidgetKind::Image
        && (axis == 0 || widget.kind != WidgetKind::Bar);
    Some(match alignment(widget.anchor)[axis] {
        _ if fills => AlignItems::STRETCH,
        Align::Min => AlignItems::START,
        Align::Center => AlignItems::CENTER,
        Align::Max => AlignItems::END,
    })
}

/// `around` is the kind of the widget that arranges it. One that `scrolls` is or holds a list, and so can give way.
fn taffy_style(node: &Node, around: Option<WidgetKind>, scrolls: bool) -> taffy::Style {
    let (widget, padding) = (&node.widget, node.padding());
    let is_in_row = around == Some(WidgetKind::Row);
    let gives_way = if is_in_row {
        widget.width == 0.0 && (widget.grow || widget.kind == WidgetKind::Text)
    } else {
        scrolls
    };
    let mut style = taffy::Style {
        size: Size { width: given(widget.width), height: given(widget.height) },
        min_size: Size { width: length(0.0), height: length(0.0) },
        padding: taffy::Rect {
            left: length(padding.x),
            right: length(padding.x),
            top: length(padding.y),
            bottom: length(padding.y),
        },
        gap: Size { width: length(widget.gap), height: length(widget.gap) },
        flex_direction: if widget.kind == WidgetKind::Row {
            FlexDirection::Row
        } else {
            FlexDirection::Column
        },
        flex_grow: (widget.grow || around == Some(WidgetKind::Tabs)).into(),
        flex_shrink: gives_way.into(),
        align_self: align(widget, usize::from(is_in_row || around == Some(WidgetKind::Grid))),
        justify_self: align(widget, 0),
        ..Default::default()
    };
    if widget.kind == WidgetKind::Grid {
        style.display = Display::Grid;
        style.grid_template_columns =
            vec![minmax(length(0.0), fr(1.0)); widget.columns.round().clamp(1.0, 100.0) as usize];
        style.align_content = taffy::AlignContent::START;
    }
    style
}

/// A node that waits for taffy. Its context there is its place among all such.
struct Pending {
    id: NodeId,
    /// The leaf of a menu's title, or of the titles of tabs.
    header: Option<NodeId>,
    place: usize,
    scrolls: bool,
    children: Vec<Pending>,
}

/// Lays out widgets.
pub struct Layout<'a> {
    world: &'a World,
    assets: &'a Assets,
    measure: &'a mut dyn Measure,
    /// These are shown even if they are hidden or on another tab, as for an editor.
    pub forced: &'a [Entity],
    /// Themes that could not be read. The built-in one has stood in for each.
    pub problems: Vec<Error>,
    tree: TaffyTree<usize>,
    nodes: Vec<Option<Node>>,
}

impl<'a> Layout<'a> {
    /// One for a world as it is now.
    pub fn new(world: &'a World, assets: &'a Assets, measure: &'a mut dyn Measure) -> Self {
        let mut tree = TaffyTree::new();
        tree.disable_rounding();
        Self { world, assets, measure, forced: &[], problems: Vec::new(), tree, nodes: Vec::new() }
    }

    fn theme(&mut self, path: &str) -> Arc<Theme> {
        Theme::at(self.assets, path).unwrap_or_else(|error| {
            self.problems.push(error);
            Theme::built_in().clone()
        })
    }

    /// Lays out a widget that lies in no other, in a window whose safe area is `safe`. None if it is hidden.
    pub fn root(&mut self, entity: Entity, window: Rect, safe: Rect) -> Option<Node> {
        let theme = self.theme(&Theme::path_for(self.world, entity));
        let covers = self
            .world
            .ecs
            .get::<&Widget>(entity)
            .is_ok_and(|it| it.kind == WidgetKind::Panel && it.width == 0.0);
        self.place(entity, &theme, if covers { window } else { safe }, safe)
    }

    /// Places a widget by its anchor. `safe` is in the same coordinates as `space`.
    fn place(
        &mut self,
        entity: Entity,
        theme: &Arc<Theme>,
        space: Rect,
        safe: Rect,
    ) -> Option<Node> {
        let pending = self.add(entity, theme, None)?;
        let (widget, mut style) = (
            &self.nodes[pending.place].as_ref()?.widget,
            self.tree.style(pending.id).ok()?.clone(),
        );
        let (anchor, offset) = (alignment(widget.anchor), vec2(widget.x, widget.y));
        if widget.kind == WidgetKind::Panel || widget.grow {
            let or_all = |own: f32, all: f32| length(if own > 0.0 { own } else { all });
            style.size = Size {
                width: or_all(widget.width, space.width()),
                height: or_all(widget.height, space.height()),
            };
        }
        if pending.scrolls || widget.kind == WidgetKind::Menu {
            style.max_size.height = length(space.height());
        }
        self.tree.set_style(pending.id, style).ok()?;
        let Self { tree, nodes, measure, .. } = self;
        let available =
            Size { width: space.width(), height: space.height() }.map(AvailableSpace::Definite);
        let outcome =
            tree.compute_layout_with_measure(pending.id, available, |inputs, _, place, style| {
                taffy::compute_leaf_layout(
                    inputs,
                    style,
                    |_, _| 0.0,
                    |_, available| {
                        let width = match available.width {
                            AvailableSpace::Definite(width) => width,
                            _ => f32::INFINITY,
                        };
                        let node = place.and_then(|it| nodes[*it].as_ref());
                        let size =
                            node.map_or(Vec2::ZERO, |node| node.content_size(*measure, width));
                        Size { width: size.x, height: size.y }
                    },
                )
            });
        outcome.ok()?;
        let rect =
            anchor.align_size_within_rect(self.rect_of(pending.id).size(), space).translate(offset);
        self.finish(pending, rect, safe)
    }

    fn is_visible(&self, entity: Entity) -> bool {
        self.forced.contains(&entity)
            || self.world.ecs.get::<&Widget>(entity).is_ok_and(|it| it.visible)
    }

    fn add(
        &mut self,
        entity: Entity,
        theme: &Arc<Theme>,
        around: Option<WidgetKind>,
    ) -> Option<Pending> {
        let mut widget = Widget::clone(
            &*self.world.ecs.get::<&Widget>(entity).ok().filter(|_| self.is_visible(entity))?,
        );
        let theme = if widget.theme.is_empty() { theme.clone() } else { self.theme(&widget.theme) };
        let (kind, mut inside) = (
            widget.kind,
            if widget.kind.arranges() { Widget::inside(self.world, entity) } else { Vec::new() },
        );
        if kind == WidgetKind::Tabs {
            let index = inside
                .iter()
                .position(|it| self.forced.contains(it))
                .unwrap_or(widget.selected_index());
            (widget.selected, inside) =
                ((index + 1) as f32, inside.get(index).copied().into_iter().collect());
        }
        let children = Vec::from_iter(
            inside.into_iter().filter_map(|child| self.add(child, &theme, Some(kind))),
        );
        let scrolls = kind == WidgetKind::List || children.iter().any(|it| it.scrolls);
        let has_header =
            kind == WidgetKind::Tabs || (kind == WidgetKind::Menu && !widget.text.is_empty());
        let (node, place) = (Node::new(entity, widget, theme), self.nodes.len());
        let style = taffy_style(&node, around, scrolls);
        let mut header = None;
        if has_header {
            let mut style = taffy::Style { flex_shrink: 0.0, ..Default::default() };
            style.margin.bottom =
                length(if kind == WidgetKind::Menu { node.widget.gap } else { 0.0 });
            header = self.tree.new_leaf_with_context(style, place).ok();
        }
        self.nodes.push(Some(node));
        let id = match kind.arranges() {
            true => self.tree.new_with_children(
                style,
                &Vec::from_iter(header.into_iter().chain(children.iter().map(|it| it.id))),
            ),
            false => self.tree.new_leaf_with_context(style, place),
        };
        Some(Pending { id: id.ok()?, header, place, scrolls, children })
    }

    fn rect_of(&self, id: NodeId) -> Rect {
        let taffy::Layout { location, size, .. } = self.tree.unrounded_layout(id);
        Rect::from_min_size(pos2(location.x, location.y), vec2(size.width, size.height))
    }

    fn finish(&mut self, pending: Pending, rect: Rect, safe: Rect) -> Option<Node> {
        let mut node = self.nodes[pending.place].take()?;
        let (own, safe) =
            (Rect::from_min_size(Pos2::ZERO, rect.size()), safe.translate(-rect.min.to_vec2()));
        node.rect = rect;
        node.text_area = pending.header.map_or(own.shrink2(node.padding()), |it| self.rect_of(it));
        for child in pending.children {
            let widget = &self.nodes[child.place].as_ref()?.widget;
            let rect = self.rect_of(child.id).translate(vec2(widget.x, widget.y));
            node.children.extend(self.finish(child, rect, rect));
        }
        if matches!(node.widget.kind, WidgetKind::Menu | WidgetKind::List) {
            let bottom =
                node.children.iter().map(|it| it.rect.bottom() - it.widget.y).fold(0.0, f32::max);
            node.overflow = Some(bottom + node.padding().y - rect.height())
                .filter(|it| *it > 0.5)
                .unwrap_or(0.0);
        } else if !node.widget.kind.arranges() {
            // A panel may cover the whole window, but what is on it keeps within the safe area.
            let covers = node.widget.kind == WidgetKind::Panel
                && node.widget.width == 0.0
                && own.intersects(safe);
            let space =
                if covers { own.intersect(safe) } else { own }.shrink2(node.widget.padding.into());
            let inside = Widget::inside(self.world, node.entity).into_iter();
            node.children =
                inside.filter_map(|child| self.place(child, &node.theme, space, own)).collect();
        }
        Some(node)
    }
}
