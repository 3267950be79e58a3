use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{EntityId, Key, Labels, json::is_default};

/// How far a stick or trigger must go to count as held.
const HELD_PAST: f32 = 0.5;

/// A set of keys. Files list their names, so that keys can be added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Key>", into = "Vec<Key>")]
struct Keys(u128);

impl From<Vec<Key>> for Keys {
    fn from(keys: Vec<Key>) -> Self {
        Self(keys.iter().fold(0, |bits, key| bits | key.bit()))
    }
}

impl From<Keys> for Vec<Key> {
    fn from(keys: Keys) -> Self {
        Key::all().filter(|key| keys.0 & key.bit() != 0).collect()
    }
}

/// What the player does during one tick, and what else reaches the game from outside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    #[serde(skip_serializing_if = "is_default")]
    held: Keys,
    #[serde(skip_serializing_if = "is_default")]
    pressed: Keys,
    #[serde(skip_serializing_if = "is_default")]
    released: Keys,
    #[serde(skip_serializing_if = "is_default")]
    tilts: BTreeMap<Key, f32>,
    #[serde(skip_serializing_if = "is_default")]
    actions: BTreeMap<String, f32>,
    #[serde(skip_serializing_if = "is_default")]
    mouse_motion: Vec2,
    #[serde(skip_serializing_if = "is_default")]
    scroll: f32,
    #[serde(skip_serializing_if = "is_default")]
    pointed: Option<(EntityId, f32)>,
    #[serde(skip_serializing_if = "is_default")]
    submitted: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    answer: Option<Value>,
    #[serde(skip_serializing_if = "is_default")]
    clock: Option<WallTime>,
    #[serde(skip_serializing_if = "is_default")]
    labels: Option<Labels>,
}

/// A moment in the player's own day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WallTime {
    /// The seconds since 1970, in UTC.
    pub unix: i64,
    /// The seconds by which local time is ahead of UTC.
    pub utc_offset: i32,
}

/// Keeps an amount from 0 to 1, leaving out 0 so that equal inputs compare equal.
fn keep<K: Ord>(amounts: &mut BTreeMap<K, f32>, key: K, amount: f32) {
    match amount > 0.0 {
        true => amounts.insert(key, amount.min(1.0)),
        false => amounts.remove(&key),
    };
}

impl Input {
    /// Records that a key went down or up. Repeats are ignored.
    pub fn set(&mut self, key: Key, down: bool) {
        if down {
            self.pressed.0 |= key.bit() & !self.held.0;
            self.held.0 |= key.bit();
        } else {
            self.released.0 |= key.bit() & self.held.0;
            self.held.0 &= !key.bit();
        }
    }

    /// Records how far a trigger, or a stick in one direction, has gone, from 0 to 1.
    pub fn tilt(&mut self, key: Key, amount: f32) {
        keep(&mut self.tilts, key, amount);
        self.set(key, amount > HELD_PAST);
    }

    /// Holds an action, from 0 to 1, whatever it is bound to.
    pub fn set_action(&mut self, action: &str, amount: f32) {
        keep(&mut self.actions, action.to_owned(), amount);
    }

    /// Lets go of everything, as when the window loses focus.
    pub fn release_all(&mut self) {
        self.released.0 |= std::mem::take(&mut self.held.0);
        self.tilts.clear();
        self.actions.clear();
    }

    /// Leaves of what the player does only some keys, as while a cutscene plays.
    pub fn keep_only(&mut self, keys: &[Key]) {
        let kept = Keys::from(keys.to_vec());
        for bits in [&mut self.held, &mut self.pressed, &mut self.released] {
            bits.0 &= kept.0;
        }
        self.tilts.clear();
        self.actions.clear();
        (self.mouse_motion, self.scroll) = (Vec2::ZERO, 0.0);
    }

    /// Adds mouse motion, in pixels to the right and down.
    pub fn move_mouse(&mut self, pixels: Vec2) {
        self.mouse_motion += pixels;
    }

    /// Adds wheel motion, in notches away from the user.
    pub fn scroll_by(&mut self, notches: f32) {
        self.scroll += notches;
    }

    /// Records the widget under the cursor, and how far across it the cursor is, from 0 to 1.
    /// Naming the widget, not the pixel, makes a replay hold at any size of window.
    pub fn point_at(&mut self, widget: Option<(EntityId, f32)>) {
        self.pointed = widget;
    }

    /// The widget under the cursor, and how far across it the cursor is.
    pub fn pointed(&self) -> Option<&(EntityId, f32)> {
        self.pointed.as_ref()
    }

    /// Records text that the player has typed into the focused field, and confirmed.
    pub fn submit(&mut self, text: String) {
        self.submitted = Some(text);
    }

    /// The text that has been confirmed since the last tick.
    pub fn submitted(&self) -> Option<&str> {
        self.submitted.as_deref()
    }

    /// Records what has come of the request that a talk waits for.
    pub fn set_answer(&mut self, answer: &impl Serialize) {
        self.answer = serde_json::to_value(answer).ok().filter(|it| !it.is_null());
    }

    /// What has come of that request.
    pub fn answer(&self) -> Option<&Value> {
        self.answer.as_ref()
    }

    /// Tells the game what time it is. Until it is told again, it counts on by its ticks.
    pub fn set_clock(&mut self, now: WallTime) {
        self.clock = Some(now);
    }

    /// The time, if the game is told it in this tick.
    pub fn clock(&self) -> Option<WallTime> {
        self.clock
    }

    /// Tells the game what the player's keys and buttons are called, until it is told again.
    pub fn set_labels(&mut self, labels: Labels) {
        self.labels = Some(labels);
    }

    pub(crate) fn labels(&self) -> Option<&Labels> {
        self.labels.as_ref()
    }

    /// Whether the key is down. A tap between two ticks counts for one tick.
    pub fn is_down(&self, key: Key) -> bool {
        (self.held.0 | self.pressed.0) & key.bit() != 0
    }

    /// Whether the key went down since the last tick.
    pub fn was_pressed(&self, key: Key) -> bool {
        self.pressed.0 & key.bit() != 0
    }

    /// Whether the key went up since the last tick.
    pub fn was_released(&self, key: Key) -> bool {
        self.released.0 & key.bit() != 0
    }

    /// A key that went down since the last tick.
    pub fn any_pressed(&self) -> Option<Key> {
        Key::all().find(|&key| self.was_pressed(key))
    }

    /// How far the key is down, from 0 to 1.
    pub(crate) fn amount(&self, key: Key) -> f32 {
        self.tilts.get(&key).map_or(f32::from(self.is_down(key)), |tilt| tilt.clamp(0.0, 1.0))
    }

    pub(crate) fn action(&self, action: &str) -> f32 {
        self.actions.get(action).map_or(0.0, |amount| amount.clamp(0.0, 1.0))
    }

    /// Mouse motion since the last tick, in pixels to the right and down.
    pub fn mouse_motion(&self) -> Vec2 {
        self.mouse_motion.clamp_length_max(1e6)
    }

    /// Wheel motion since the last tick, in notches away from the user.
    pub fn scroll(&self) -> f32 {
        self.scroll
    }

    /// Forgets all but what is held, once a tick has seen it.
    pub fn end_tick(&mut self) {
        (self.pressed, self.released, self.mouse_motion, self.scroll) = Default::default();
        (self.submitted, self.answer, self.clock, self.labels) = (None, None, None, None);
    }
}
