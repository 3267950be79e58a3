use glam::Vec2;

/// A key or mouse button. Keys are named by their place on a US keyboard, whatever the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u8);

impl Key {
    /// The name of every key.
    #[rustfmt::skip]
    pub const NAMES: &[&str] = &[
        "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
        "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
        "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
        "up", "down", "left", "right",
        "space", "enter", "tab", "backspace", "escape", "shift", "control", "alt",
        "mouse_left", "mouse_right", "mouse_middle",
    ];

    /// The key with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let index = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name))?;
        Some(Self(index as u8))
    }

    fn bit(self) -> u128 {
        1 << self.0
    }
}

/// What the player does during one tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    held: u128,
    pressed: u128,
    released: u128,
    mouse_motion: Vec2,
    scroll: f32,
}

impl Input {
    /// Records that a key went down or up. Repeats are ignored.
    pub fn set(&mut self, key: Key, down: bool) {
        if down {
            self.pressed |= key.bit() & !self.held;
            self.held |= key.bit();
        } else {
            self.released |= key.bit() & self.held;
            self.held &= !key.bit();
        }
    }

    /// Lets go of every key, as when the window loses focus.
    pub fn release_all(&mut self) {
        self.released |= std::mem::take(&mut self.held);
    }

    /// Adds mouse motion, in pixels to the right and down.
    pub fn move_mouse(&mut self, pixels: Vec2) {
        self.mouse_motion += pixels;
    }

    /// Adds wheel motion, in notches away from the user.
    pub fn scroll_by(&mut self, notches: f32) {
        self.scroll += notches;
    }

    /// Whether the key is down. A tap between two ticks counts for one tick.
    pub fn is_down(&self, key: Key) -> bool {
        (self.held | self.pressed) & key.bit() != 0
    }

    /// Whether the key went down since the last tick.
    pub fn was_pressed(&self, key: Key) -> bool {
        self.pressed & key.bit() != 0
    }

    /// Whether the key went up since the last tick.
    pub fn was_released(&self, key: Key) -> bool {
        self.released & key.bit() != 0
    }

    /// Mouse motion since the last tick, in pixels to the right and down.
    pub fn mouse_motion(&self) -> Vec2 {
        self.mouse_motion
    }

    /// Wheel motion since the last tick, in notches away from the user.
    pub fn scroll(&self) -> f32 {
        self.scroll
    }

    /// Forgets all but the held keys, once a tick has seen it.
    pub fn end_tick(&mut self) {
        *self = Self { held: self.held, ..Self::default() };
    }
}
