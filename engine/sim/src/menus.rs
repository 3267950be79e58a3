//! Works buttons, sliders and fields from the mouse, the keys and the gamepad.

use riposte_world::{
    Action, Actions, Entity, Event, EventValue, Input, Key, Widget, WidgetKind, World,
};

/// A held action repeats after the first of these many ticks, and then at the second.
const REPEAT: (u32, u32) = (24, 6);
const SLIDER_STEPS: f32 = 20.0;

/// What the player did to the widget that this is sent to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WidgetEvent {
    /// Chose the button.
    Clicked,
    /// Moved the slider, to a value.
    Changed(f32),
    /// Backed out of the menu.
    Cancelled,
}

impl Event for WidgetEvent {
    fn name(&self) -> &str {
        match self {
            Self::Clicked => "clicked",
            Self::Changed(_) => "changed",
            Self::Cancelled => "cancelled",
        }
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        match *self {
            Self::Changed(value) => vec![("value", EventValue::Number(value.into()))],
            _ => Vec::new(),
        }
    }
}

/// What the player has typed in the field that this is sent to.
#[derive(Clone, Debug, PartialEq)]
pub struct Submitted(pub String);

impl Event for Submitted {
    fn name(&self) -> &str {
        "submitted"
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        vec![("text", EventValue::Text(self.0.clone()))]
    }
}

#[derive(Clone, Default)]
pub(crate) struct Menus {
    /// What was under the cursor in the tick before.
    pointed: Option<Entity>,
    /// What the mouse button went down on.
    grabbed: Option<Entity>,
}

fn fires(action: Action) -> bool {
    action.was_pressed()
        || (action.held_ticks >= REPEAT.0 && action.held_ticks.is_multiple_of(REPEAT.1))
}

fn is(world: &World, entity: Entity, kind: WidgetKind) -> bool {
    world.ecs.get::<&Widget>(entity).is_ok_and(|widget| widget.kind == kind)
}

fn slide(world: &mut World, entity: Entity, to: impl FnOnce(f32) -> f32) {
    if let Ok(widget) = world.ecs.query_one_mut::<&mut Widget>(entity)
        && widget.kind == WidgetKind::Slider
    {
        let value = to(widget.value).clamp(0.0, 1.0);
        if std::mem::replace(&mut widget.value, value) != value {
            world.events.send(entity, WidgetEvent::Changed(value));
        }
    }
}

impl Menus {
    /// Turns this tick's input into actions, and those that are meant for widgets into events.
    pub(crate) fn update(&mut self, world: &mut World, input: &Input, actions: &mut Actions) {
        let (menu, choices) = (Widget::open_menu(world), Widget::choices(world));
        actions.update(input, menu.is_some());
        let action = |name| actions.get(name).unwrap_or_default();
        let step = |less, more| i32::from(fires(action(more))) - i32::from(fires(action(less)));

        let pointed = input.pointed().and_then(|(id, across)| Some((world.entity(id)?, *across)));
        let (pointed, across) = pointed.filter(|(entity, _)| choices.contains(entity)).unzip();
        let has_arrived = std::mem::replace(&mut self.pointed, pointed) != pointed;
        if input.was_pressed(Key::MOUSE_LEFT) {
            self.grabbed = pointed;
        }
        if let Some((grabbed, across)) = self.grabbed.filter(|&it| Some(it) == pointed).zip(across)
        {
            slide(world, grabbed, |_| across);
            if input.was_released(Key::MOUSE_LEFT) && is(world, grabbed, WidgetKind::Button) {
                world.events.send(grabbed, WidgetEvent::Clicked);
            }
        }
        self.grabbed.take_if(|_| input.was_released(Key::MOUSE_LEFT));

        let field = Widget::focused_field(world);
        if let Some((field, text)) = field.zip(input.submitted()) {
            world.events.send(field, Submitted(text.into()));
        }
        // A cursor that rests on one choice must not keep the keys from another. One that passes
        // by must neither start nor interrupt typing.
        let takes_focus = |it: &Entity| match field.is_some() || is(world, *it, WidgetKind::Field) {
            true => input.was_pressed(Key::MOUSE_LEFT),
            false => has_arrived || menu.is_none(),
        };
        let focused = pointed.filter(takes_focus).or(menu.and(Widget::focused(world))).or(field);
        let place = choices.iter().position(|&it| Some(it) == focused).or(menu.map(|_| 0));
        let moved = |place: usize| {
            (place as i32 + step("menu_up", "menu_down") * i32::from(menu.is_some()))
                .checked_rem_euclid(choices.len() as i32)
        };
        let focused = place.and_then(moved).map(|place| choices[place as usize]);
        if focused != Widget::focused(world) {
            Widget::focus(world, focused);
        }

        let Some(menu) = menu else { return };
        match (focused, step("menu_left", "menu_right")) {
            _ if action("menu_back").was_pressed() => {
                world.events.send(menu, WidgetEvent::Cancelled)
            }
            (Some(button), _)
                if action("menu_accept").was_pressed() && is(world, button, WidgetKind::Button) =>
            {
                world.events.send(button, WidgetEvent::Clicked)
            }
            (Some(slider), by @ (-1 | 1)) => slide(world, slider, |value| {
                ((value * SLIDER_STEPS).round() + by as f32) / SLIDER_STEPS
            }),
            _ => {}
        }
    }
}
