use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A key, a mouse or gamepad button, or one direction of a stick. Keys are named by their place on a
/// US keyboard, whatever the layout, and a gamepad's face buttons by the compass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Key(u8);

const _: () = assert!(Key::NAMES.len() <= u128::BITS as usize);

impl Key {
    /// The name of every key.
    #[rustfmt::skip]
    pub const NAMES: &[&str] = &[
        "mouse_left", "mouse_right", "mouse_middle",
        "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
        "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
        "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
        "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
        "up", "down", "left", "right", "home", "end", "page_up", "page_down", "insert", "delete",
        "space", "enter", "tab", "backspace", "escape", "shift", "control", "alt",
        "minus", "equals", "comma", "period", "slash", "backslash", "semicolon", "quote",
        "backtick", "open_bracket", "close_bracket",
        "pad_south", "pad_east", "pad_west", "pad_north", "pad_start", "pad_select",
        "pad_up", "pad_down", "pad_left", "pad_right",
        "pad_left_bumper", "pad_right_bumper", "pad_left_trigger", "pad_right_trigger",
        "pad_left_stick", "pad_right_stick",
        "pad_left_stick_up", "pad_left_stick_down", "pad_left_stick_left", "pad_left_stick_right",
        "pad_right_stick_up", "pad_right_stick_down", "pad_right_stick_left", "pad_right_stick_right",
        "mouse_4", "mouse_5",
    ];

    /// The left mouse button.
    pub const MOUSE_LEFT: Self = Self(0);
    /// The right mouse button.
    pub const MOUSE_RIGHT: Self = Self(1);

    /// The key with this name, in any letter case, with or without spaces and underscores.
    pub fn named(name: &str) -> Option<Self> {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|it| !b"_ -".contains(it)).map(|it| it.to_ascii_lowercase())
        }
        Self::all().find(|key| letters(key.name()).eq(letters(name)))
    }

    /// Its name in files and in Lua.
    pub fn name(self) -> &'static str {
        Self::NAMES[usize::from(self.0)]
    }

    /// Whether it is on a gamepad.
    pub fn is_on_pad(self) -> bool {
        self.name().starts_with("pad_")
    }

    /// What to show a player, with the letters that most gamepads have on them.
    pub fn label(self) -> String {
        let name = match self.name() {
            "pad_south" => "a",
            "pad_east" => "b",
            "pad_west" => "x",
            "pad_north" => "y",
            "pad_up" | "pad_down" | "pad_left" | "pad_right" => self.name(),
            other => other.trim_start_matches("pad_"),
        };
        name[..1].to_uppercase() + &name[1..].replace('_', " ")
    }

    /// Every key and button.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::NAMES.len() as u8).map(Self)
    }

    pub(crate) fn bit(self) -> u128 {
        1 << self.0
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = || Self::NAMES.join(" ");
        Self::named(name)
            .ok_or_else(|| Error::new(format!("no key is called `{name}`; there are {}", known())))
    }
}

impl TryFrom<String> for Key {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.name().into()
    }
}
