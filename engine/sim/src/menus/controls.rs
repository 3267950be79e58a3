//! What working each kind of widget does.

use riposte_ui::{Popup, Theme};
use riposte_world::{Entity, Widget, WidgetAnchor, WidgetKind, World};

use super::WidgetEvent;
use crate::Simulation;

const SLIDER_STEPS: f32 = 20.0;

pub(super) fn read<R: Default>(
    world: &World,
    entity: Entity,
    part: impl FnOnce(&Widget) -> R,
) -> R {
    world.ecs.get::<&Widget>(entity).map(|widget| part(&widget)).unwrap_or_default()
}

/// Sets a slider's value, a toggle, or the selected option, and says so if that is a change.
fn set(world: &mut World, entity: Entity, to: impl FnOnce(&Widget) -> f32) {
    let Ok(mut widget) = world.ecs.get::<&Widget>(entity).map(|it| Widget::clone(&it)) else {
        return;
    };
    let value = to(&widget);
    let has_changed = match widget.kind {
        WidgetKind::Slider => std::mem::replace(&mut widget.value, value) != value,
        WidgetKind::Toggle => std::mem::replace(&mut widget.checked, value > 0.0) != (value > 0.0),
        _ => !widget.options.is_empty() && std::mem::replace(&mut widget.selected, value) != value,
    };
    if has_changed {
        world.insert(entity, widget);
        world.events.send(entity, WidgetEvent::Changed(value));
    }
}

/// The mouse is held on a widget, a share of the way across it.
pub(super) fn press(world: &mut World, entity: Entity, across: f32) {
    let tab = |tabs: &Widget| {
        (across * tabs.options.len() as f32).floor().min(tabs.options.len() as f32 - 1.0) + 1.0
    };
    match Widget::kind_of(world, entity) {
        Some(WidgetKind::Slider) => set(world, entity, |_| across.clamp(0.0, 1.0)),
        Some(WidgetKind::Tabs) => set(world, entity, |tabs| tab(tabs).max(1.0)),
        _ => {}
    }
}

/// Left or right. Returns whether the widget has a use for that, and so keeps the focus.
pub(super) fn nudge(world: &mut World, entity: Entity, by: i32) -> bool {
    let slid = |slider: &Widget| ((slider.value * SLIDER_STEPS).round() + by as f32) / SLIDER_STEPS;
    let next =
        |it: &Widget| (it.selected_index() as i32 + by).rem_euclid(it.options.len().max(1) as i32);
    match Widget::kind_of(world, entity) {
        Some(WidgetKind::Slider) => set(world, entity, |it| slid(it).clamp(0.0, 1.0)),
        Some(WidgetKind::Dropdown | WidgetKind::Tabs) => {
            set(world, entity, |it| next(it) as f32 + 1.0)
        }
        _ => return false,
    }
    true
}

/// The drop-down that a menu has unfolded from.
pub(super) fn owner_of(world: &World, menu: Entity) -> Option<Entity> {
    world.ecs.get::<&Popup>(menu).ok().map(|it| it.0)
}

pub(super) fn fold(world: &mut World, popup: Entity) {
    let owner = owner_of(world, popup).filter(|it| world.is_alive(*it));
    world.despawn(popup);
    Widget::focus(world, owner);
}

fn unfold(sim: &mut Simulation, dropdown: Entity) {
    let own = read(&sim.world, dropdown, Widget::clone);
    let mut menu = Widget::new(WidgetKind::Menu, "");
    (menu.style, menu.gap, menu.anchor) = ("popup".into(), 4.0, WidgetAnchor::TopLeft);
    menu.theme = Theme::path_for(&sim.world, dropdown);
    let menu = sim.add_widget(menu, None);
    sim.world.insert(menu, Popup(dropdown));
    for (index, option) in own.options.iter().enumerate() {
        let mut button = Widget::new(WidgetKind::Button, option);
        (button.text_size, button.translate) = (own.text_size, own.translate);
        let button = sim.add_widget(button, Some(menu));
        if index == own.selected_index() {
            Widget::focus(&mut sim.world, Some(button));
        }
    }
}

/// A click, or `menu_accept`.
pub(super) fn activate(sim: &mut Simulation, entity: Entity) {
    let world = &mut sim.world;
    if let Some((popup, dropdown)) =
        world.parent(entity).and_then(|it| Some((it, owner_of(world, it)?)))
    {
        let number = world.children(popup).into_iter().take_while(|it| *it != entity).count() + 1;
        set(world, dropdown, |_| number as f32);
        return fold(world, popup);
    }
    match Widget::kind_of(world, entity) {
        Some(WidgetKind::Toggle) => set(world, entity, |it| f32::from(!it.checked)),
        Some(WidgetKind::Dropdown) if read(world, entity, |it| it.options.is_empty()) => {}
        Some(WidgetKind::Dropdown) => unfold(sim, entity),
        Some(WidgetKind::Slider | WidgetKind::Field | WidgetKind::Tabs) | None => {}
        Some(_) => world.events.send(entity, WidgetEvent::Clicked),
    }
}
