//! Finds the widget that lies in a direction from another.

use std::sync::Arc;

use emath::{Pos2, Rect, Vec2, vec2};
use riposte_assets::Assets;
use riposte_world::{Entity, WidgetKind, World};

use crate::{Label, Layout, Measure, Node, REFERENCE_SIZE};

/// Sizes that are the same in every language, with every font and on every machine.
struct Guess;

impl Measure for Guess {
    fn text(&mut self, Label { node, option }: Label, _: f32) -> Vec2 {
        let text = option.map_or(&node.widget.text, |it| &node.widget.options[it]);
        vec2(0.5 * text.chars().take(30).count() as f32, 1.2) * node.widget.text_size
    }

    fn image(&mut self, _: &Arc<str>) -> Option<Vec2> {
        Some(Vec2::splat(64.0))
    }
}

/// Each choice, with the room that it stands for.
fn gather(node: &Node, origin: Pos2, around: Option<Rect>, found: &mut Vec<(Entity, Rect)>) {
    let rect = node.rect.translate(origin.to_vec2());
    if node.widget.is_choice() {
        let own = if node.widget.kind == WidgetKind::Tabs {
            node.text_area.translate(rect.min.to_vec2())
        } else {
            rect
        };
        // Nothing lies beside an item of a column, so a narrow one is never passed by.
        found.push((
            node.entity,
            around.map_or(own, |column| Rect::from_x_y_ranges(column.x_range(), own.y_range())),
        ));
    }
    let is_column =
        matches!(node.widget.kind, WidgetKind::Menu | WidgetKind::Column | WidgetKind::List);
    node.children
        .iter()
        .for_each(|child| gather(child, rect.min, is_column.then_some(rect), found));
}

/// The choice of a menu that the focus goes to from one, by a step along X or Y. Up and down, it goes round.
pub fn neighbour(
    world: &World,
    assets: &Assets,
    menu: Entity,
    from: Entity,
    step: [i32; 2],
) -> Option<Entity> {
    let (window, mut choices) = (Rect::from_min_size(Pos2::ZERO, REFERENCE_SIZE), Vec::new());
    gather(
        &Layout::new(world, assets, &mut Guess).root(menu, window, window)?,
        Pos2::ZERO,
        None,
        &mut choices,
    );
    let place = choices.iter().position(|it| it.0 == from)?;
    let (own, axis) = (choices[place].1, usize::from(step[1] != 0));
    let sign = step[axis] as f32;
    let gap = |rect: Rect, axis: usize| {
        (rect.min[axis] - own.max[axis]).max(own.min[axis] - rect.max[axis])
    };
    let ahead = |rect: Rect| (rect.center()[axis] - own.center()[axis]) * sign;
    let is_in_line = |rect: Rect| gap(rect, 1 - axis) < -0.5;
    let is_apart = |rect: Rect| gap(rect, axis) > -rect.size()[axis].min(own.size()[axis]) / 2.0;
    let others = choices.iter().filter(|(entity, rect)| *entity != from && is_apart(*rect));
    // Of equals, the one whose start is nearest, so that a wide item leads to the first of a row.
    let drift = |rect: Rect| (rect.min[1 - axis] - own.min[1 - axis]).abs() / 1000.0;
    let nearest = |rating: &dyn Fn(Rect) -> Option<f32>| {
        let rated = others
            .clone()
            .filter_map(|(entity, rect)| Some((rating(*rect)? + drift(*rect), *entity)));
        rated.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    };
    let next = nearest(&|rect| {
        let detour = if is_in_line(rect) { 0.0 } else { 100.0 + 2.0 * gap(rect, 1 - axis) };
        (ahead(rect) > 0.0).then(|| gap(rect, axis) + detour)
    });
    if axis == 0 {
        return next;
    }
    let round = || nearest(&|rect| is_in_line(rect).then(|| ahead(rect)));
    // Choices that lie side by side, or on top of each other, are still reached in their order.
    let in_order = || choices[(place as i32 + step[1]).rem_euclid(choices.len() as i32) as usize].0;
    next.or_else(round).or_else(|| Some(in_order()))
}
