//! Works widgets from the mouse, the keys and the gamepad.

mod bindings;
mod controls;
mod events;

use riposte_ui::{Carried, Theme, neighbour};
use riposte_world::{Action, Actions, Entity, Key, Sound, SoundPlayed, Widget, WidgetKind, World};

pub(crate) use bindings::Bindings;
use controls::read;
pub use events::{Submitted, WidgetEvent};

use crate::Simulation;

/// A held action repeats after the first of these many ticks, and then at the second.
const REPEAT: (u32, u32) = (24, 6);

#[derive(Clone, Default)]
pub(crate) struct Menus {
    /// What was under the cursor in the tick before.
    pointed: Option<Entity>,
    /// What the mouse button went down on.
    grabbed: Option<Entity>,
    /// What has been picked up.
    carried: Option<Entity>,
    /// What was last told that it has the focus.
    focused: Option<Entity>,
}

fn fires(action: Action) -> bool {
    action.was_pressed()
        || (action.held_ticks >= REPEAT.0 && action.held_ticks.is_multiple_of(REPEAT.1))
}

fn step(actions: &Actions, [less, more]: [&str; 2]) -> i32 {
    let fires = |name| i32::from(fires(actions.get(name).unwrap_or_default()));
    fires(more) - fires(less)
}

/// Tells two widgets that something has gone from the one to the other.
fn hand_over(world: &mut World, [from, to]: [Option<Entity>; 2], events: [WidgetEvent; 2]) {
    for (entity, event) in [from, to].into_iter().zip(events).filter(|_| from != to) {
        if let Some(entity) = entity.filter(|it| world.is_alive(*it)) {
            world.events.send(entity, event);
        }
    }
}

impl Menus {
    /// Turns this tick's input into actions, and those that are meant for widgets into events.
    pub(crate) fn update(&mut self, sim: &mut Simulation) {
        let mut menu = Widget::open_menu(&sim.world);
        let is_orphan = |it: &mut Entity| {
            controls::owner_of(&sim.world, *it)
                .is_some_and(|owner| !Widget::is_shown(&sim.world, owner))
        };
        if let Some(popup) = menu.take_if(is_orphan) {
            controls::fold(&mut sim.world, popup);
            menu = Widget::open_menu(&sim.world);
        }
        sim.actions.update(&sim.input, menu.is_some());
        if self.carried.is_some_and(|it| !Widget::is_choice_in(&sim.world, it, menu)) {
            self.put_down(&mut sim.world, None);
        }
        let (heard, focused) = (sim.world.events.count(), Widget::focused(&sim.world));
        self.follow_mouse(sim, menu);
        if let Some(menu) = menu.filter(|it| sim.world.is_alive(*it)) {
            self.follow_keys(sim, menu);
        }
        let now = Widget::focused(&sim.world);
        let has_moved =
            now != focused && focused.is_some_and(|it| Widget::is_choice_in(&sim.world, it, menu));
        play_sound(sim, heard, now.filter(|_| has_moved));
        hand_over(
            &mut sim.world,
            [std::mem::replace(&mut self.focused, now), now],
            [WidgetEvent::FocusLost, WidgetEvent::FocusGained],
        );
    }

    fn pick_up(&mut self, world: &mut World, entity: Entity) {
        if self.carried.is_none() && read(world, entity, |it| it.draggable) {
            self.carried = Some(entity);
            world.insert(entity, Carried);
            world.events.send(entity, WidgetEvent::PickedUp);
        }
    }

    fn put_down(&mut self, world: &mut World, onto: Option<Entity>) {
        let Some(carried) = self.carried.take() else { return };
        world.ecs.remove_one::<Carried>(carried).ok();
        if let Some(onto) =
            onto.filter(|it| *it != carried && read(world, *it, |it| it.accepts_drops))
        {
            world.events.send(onto, WidgetEvent::Dropped(carried));
        }
    }

    fn follow_mouse(&mut self, sim: &mut Simulation, menu: Option<Entity>) {
        let Simulation { world, input, .. } = sim;
        let over = input.pointed().and_then(|(id, across)| Some((world.entity(id)?, *across)));
        let (pointed, across) = over.filter(|it| Widget::is_choice_in(world, it.0, menu)).unzip();
        let before = std::mem::replace(&mut self.pointed, pointed);
        hand_over(
            world,
            [before, pointed],
            [WidgetEvent::PointerLeft, WidgetEvent::PointerEntered],
        );
        let (is_pressed, is_released) =
            (input.was_pressed(Key::MOUSE_LEFT), input.was_released(Key::MOUSE_LEFT));

        let field = Widget::focused_field(world);
        if let Some((field, text)) = field.zip(input.submitted()) {
            world.events.send(field, Submitted(text.into()));
        }
        // A cursor that rests on one choice must not keep the keys from another. One that passes
        // by must neither start nor interrupt typing.
        let takes_focus = |it: &Entity| match field.is_some()
            || Widget::kind_of(world, *it) == Some(WidgetKind::Field)
        {
            true => is_pressed,
            false => before != pointed || menu.is_none(),
        };
        let focused = pointed.filter(takes_focus).or(menu.and(Widget::focused(world))).or(field);
        let focused = focused.filter(|it| Widget::is_choice_in(world, *it, menu));
        let focused =
            focused.or_else(|| menu.and_then(|_| Widget::choices(world).first().copied()));
        if focused != Widget::focused(world) {
            Widget::focus(world, focused);
        }

        if is_pressed {
            self.grabbed = pointed;
            let is_outside =
                |popup: &Entity| pointed.is_none() && over.is_none_or(|it| it.0 != *popup);
            if let Some(popup) =
                menu.filter(|it| controls::owner_of(world, *it).is_some()).filter(is_outside)
            {
                controls::fold(world, popup);
            }
        }
        if let Some(pointed) = pointed.filter(|_| input.was_pressed(Key::MOUSE_RIGHT)) {
            world.events.send(pointed, WidgetEvent::RightClicked);
        }
        let Some(grabbed) = self.grabbed else { return };
        match across.filter(|_| pointed == Some(grabbed)) {
            Some(across) => controls::press(world, grabbed, across),
            None => self.pick_up(world, grabbed),
        }
        if is_released {
            self.grabbed = None;
            if self.carried.is_some() {
                self.put_down(world, pointed);
            } else if pointed == Some(grabbed) {
                controls::activate(sim, grabbed);
            }
        }
    }

    fn follow_keys(&mut self, sim: &mut Simulation, menu: Entity) {
        let Simulation { world, actions, assets, .. } = sim;
        let is_pressed = |name| actions.get(name).is_ok_and(Action::was_pressed);
        let turn = step(actions, ["previous_tab", "next_tab"]);
        if turn != 0
            && let Some(&tabs) = Widget::shown_of(world, WidgetKind::Tabs)
                .iter()
                .find(|it| Widget::is_choice_in(world, **it, Some(menu)))
        {
            controls::nudge(world, tabs, turn);
        }
        let (across, down) =
            (step(actions, ["menu_left", "menu_right"]), step(actions, ["menu_up", "menu_down"]));
        if let Some(focused) = Widget::focused(world).filter(|_| (across, down) != (0, 0))
            && (down != 0 || !controls::nudge(world, focused, across))
            && let Some(next) = neighbour(
                world,
                assets,
                menu,
                focused,
                if down != 0 { [0, down] } else { [across, 0] },
            )
        {
            Widget::focus(world, Some(next));
        }

        let focused =
            Widget::focused(world).filter(|it| Widget::is_choice_in(world, *it, Some(menu)));
        let (accepts, carries) = (is_pressed("menu_accept"), is_pressed("carry"));
        match focused {
            _ if is_pressed("menu_back") && self.carried.is_some() => self.put_down(world, None),
            _ if is_pressed("menu_back") && controls::owner_of(world, menu).is_some() => {
                controls::fold(world, menu)
            }
            _ if is_pressed("menu_back") => world.events.send(menu, WidgetEvent::Cancelled),
            _ if (accepts || carries) && self.carried.is_some() => self.put_down(world, focused),
            Some(focused) if carries => self.pick_up(world, focused),
            Some(focused) if accepts => controls::activate(sim, focused),
            _ => {}
        }
    }
}

/// The theme's sound for what has happened since some events, or else for a move of the focus.
fn play_sound(sim: &mut Simulation, heard: usize, moved_to: Option<Entity>) {
    let events = (heard..sim.world.events.count()).filter_map(|index| sim.world.events.get(index));
    let mut deeds = events.filter_map(|(entity, event)| match event.name() {
        "cancelled" => Some((entity, Some(true))),
        "changed" if Widget::kind_of(&sim.world, entity) == Some(WidgetKind::Slider) => None,
        "clicked" | "changed" | "drag_started" | "drag_dropped" => Some((entity, Some(false))),
        _ => None,
    });
    let Some((entity, goes_back)) = deeds.next().or(moved_to.map(|it| (it, None))) else { return };
    // A window reports a theme that cannot be read.
    let Ok(theme) = Theme::at(&sim.assets, &Theme::path_for(&sim.world, entity)) else { return };
    let mut sound = Sound::default();
    sound.path = match goes_back {
        Some(true) => theme.sounds.back.clone(),
        Some(false) => theme.sounds.accept.clone(),
        None => theme.sounds.focus.clone(),
    };
    if !sound.path.is_empty() {
        sim.world.events.send(Entity::DANGLING, SoundPlayed::new(sound, None));
    }
}
