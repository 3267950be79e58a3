use std::collections::BTreeMap;

use glam::Vec2;

use crate::{Error, Input, Key, Result};

/// The keys of some actions, by the actions' names.
pub type Bindings = BTreeMap<String, Vec<Key>>;

/// What is written on the player's own keys and buttons, where that is not [the usual](Key::label).
pub type Labels = BTreeMap<Key, String>;

/// The actions that every project has.
const BUILT_IN: &[(&str, &[&str])] = &[
    ("move_forward", &["w", "up", "pad_left_stick_up"]),
    ("move_back", &["s", "down", "pad_left_stick_down"]),
    ("move_left", &["a", "left", "pad_left_stick_left"]),
    ("move_right", &["d", "right", "pad_left_stick_right"]),
    ("look_up", &["pad_right_stick_up"]),
    ("look_down", &["pad_right_stick_down"]),
    ("look_left", &["pad_right_stick_left"]),
    ("look_right", &["pad_right_stick_right"]),
    ("run", &["shift", "pad_left_stick"]),
    ("jump", &["space", "pad_south"]),
    ("interact", &["e", "pad_west"]),
    ("attack", &["mouse_left", "j", "pad_right_bumper"]),
    ("heavy_attack", &["r", "pad_right_trigger"]),
    ("guard", &["mouse_right", "k", "pad_left_bumper"]),
    ("parry", &["q", "pad_left_trigger"]),
    ("roll", &["space", "pad_east"]),
    ("lock_on", &["mouse_middle", "c", "pad_right_stick"]),
    ("pause", &["escape", "pad_start"]),
    ("menu_up", &["up", "w", "pad_up", "pad_left_stick_up"]),
    ("menu_down", &["down", "s", "pad_down", "pad_left_stick_down"]),
    ("menu_left", &["left", "a", "pad_left", "pad_left_stick_left"]),
    ("menu_right", &["right", "d", "pad_right", "pad_left_stick_right"]),
    ("menu_accept", &["enter", "space", "pad_south"]),
    ("menu_back", &["escape", "pad_east"]),
    // Their names do not start with `menu_`, so an open menu leaves their keys to other actions too.
    ("previous_tab", &["page_up", "pad_left_bumper"]),
    ("next_tab", &["page_down", "pad_right_bumper"]),
    ("carry", &["x", "pad_west"]),
];

/// What the player does with one action in this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// From 0 to 1. Only sticks and triggers give what lies between.
    pub amount: f32,
    /// For how many ticks it has been held, this one included.
    pub held_ticks: u32,
    /// Whether it was held in the tick before, and is not now.
    pub released: bool,
}

impl Action {
    /// Whether it is held.
    pub fn is_down(self) -> bool {
        self.held_ticks > 0
    }

    /// Whether this is the first tick of a press.
    pub fn was_pressed(self) -> bool {
        self.held_ticks == 1
    }
}

/// Turns keys into named actions.
#[derive(Clone, Debug)]
pub struct Actions {
    usual: Bindings,
    rebound: Bindings,
    states: BTreeMap<String, Action>,
    labels: Labels,
    /// Those that a press turns on and off, each with whether it is on and whether its key was down.
    toggles: BTreeMap<String, (bool, bool)>,
    uses_pad: bool,
    /// The keys whose press was meant for a menu.
    swallowed: u128,
}

impl Actions {
    /// The built-in actions, with a project's own added to them or in their place.
    pub fn new(project: &Bindings) -> Self {
        let keys = |names: &[&str]| names.iter().filter_map(|name| Key::named(name)).collect();
        let built_in = BUILT_IN.iter().map(|&(name, names)| (name.to_owned(), keys(names)));
        let usual: Bindings = built_in.chain(project.clone()).collect();
        let states = usual.keys().map(|name| (name.clone(), Action::default())).collect();
        Self {
            toggles: BTreeMap::new(),
            usual,
            rebound: Bindings::new(),
            states,
            labels: Labels::new(),
            uses_pad: false,
            swallowed: 0,
        }
    }

    /// Starts a tick. In a menu, the keys of the `menu_` actions do nothing else until they are let go.
    pub fn update(&mut self, input: &Input, is_in_menu: bool) {
        let is_at_rest = self.swallowed == 0
            && self.toggles.values().all(|it| !it.1)
            && self.states.values().all(|it| *it == Action::default());
        if is_at_rest && !is_in_menu && *input == Input::default() {
            return;
        }
        if let Some(labels) = input.labels() {
            self.labels.clone_from(labels);
        }
        let is_for_menus = |name: &str| name.starts_with("menu_");
        let still_held = Key::all().filter(|&key| input.is_down(key) && !input.was_pressed(key));
        let of_menus = self
            .names()
            .filter(|name| is_in_menu && is_for_menus(name))
            .flat_map(|name| self.keys(name))
            .flatten();
        let swallowed = of_menus
            .fold(self.swallowed & still_held.map(Key::bit).sum::<u128>(), |all, key| {
                all | key.bit()
            });
        self.swallowed = swallowed;
        self.uses_pad = input.any_pressed().map_or(self.uses_pad, Key::is_on_pad);
        for ((name, state), usual) in self.states.iter_mut().zip(self.usual.values()) {
            let keys = self.rebound.get(name).unwrap_or(usual);
            // A click on a button is meant for the button.
            let keys =
                keys.iter().filter(|&&it| it != Key::MOUSE_LEFT || input.pointed().is_none());
            let keys = keys.filter(|key| swallowed & key.bit() == 0 || is_for_menus(name));
            let (direct, was_down, held_before) =
                (input.action(name), state.is_down(), state.held_ticks);
            let is_down = direct > 0.5 || keys.clone().any(|&key| input.is_down(key));
            let is_held_on = direct > 0.5
                || keys.clone().any(|&key| input.is_down(key) && !input.was_pressed(key));
            *state = Action {
                amount: keys.map(|&key| input.amount(key)).fold(direct, f32::max),
                held_ticks: if is_held_on {
                    state.held_ticks.saturating_add(1)
                } else {
                    is_down.into()
                },
                released: was_down && !is_down,
            };
            if let Some((is_on, was_held)) = self.toggles.get_mut(name) {
                *is_on ^= is_down && (!*was_held || !is_held_on);
                *was_held = is_down;
                let held_ticks = if *is_on { held_before.saturating_add(1) } else { 0 };
                *state =
                    Action { amount: f32::from(*is_on), held_ticks, released: was_down && !*is_on };
            }
        }
    }

    /// Every action's name, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.usual.keys().map(String::as_str)
    }

    /// The action with a name.
    pub fn get(&self, name: &str) -> Result<Action> {
        self.states.get(name).copied().ok_or_else(|| {
            let known = self.names().collect::<Vec<_>>().join(" ");
            Error::new(format!(
                "no action is called `{name}`; add it under [actions] in riposte.toml, or use one of {known}"
            ))
        })
    }

    /// Four actions as a direction no longer than 1: left, right, down and up.
    pub fn direction(&self, names: [&str; 4]) -> Vec2 {
        let [left, right, down, up] =
            names.map(|name| self.states.get(name).map_or(0.0, |action| action.amount));
        Vec2::new(right - left, up - down).clamp_length_max(1.0)
    }

    /// The keys that an action is bound to now.
    pub fn keys(&self, name: &str) -> Result<&[Key]> {
        self.get(name)?;
        Ok(self.rebound.get(name).unwrap_or(&self.usual[name]))
    }

    /// What to tell the player to press for an action, on the device that was used last.
    pub fn label(&self, name: &str) -> Result<String> {
        self.keys(name)?;
        Ok(self
            .shown_key(name)
            .map(|key| self.labels.get(&key).cloned().unwrap_or_else(|| key.label()))
            .unwrap_or_default())
    }

    /// The key of an action that is on the device which was used last, or else its first.
    pub fn shown_key(&self, name: &str) -> Option<Key> {
        let keys = self.keys(name).ok()?;
        keys.iter().find(|key| key.is_on_pad() == self.uses_pad).or(keys.first()).copied()
    }

    /// Has one press turn an action on and the next turn it off, or has it last only while it is held.
    pub fn set_toggle(&mut self, name: &str, toggles: bool) -> Result<()> {
        self.keys(name)?;
        match toggles {
            true => _ = self.toggles.entry(name.into()).or_default(),
            false => _ = self.toggles.remove(name),
        }
        Ok(())
    }

    /// As an [`Input`] has last given them.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// Binds an action to other keys or, with none, to its usual ones again.
    pub fn rebind(&mut self, name: &str, keys: Option<Vec<Key>>) -> Result<()> {
        self.get(name)?;
        self.rebound.remove(name);
        self.rebound.extend(keys.map(|keys| (name.to_owned(), keys)));
        Ok(())
    }

    /// The actions that are not on their usual keys.
    pub fn rebound(&self) -> &Bindings {
        &self.rebound
    }
}
