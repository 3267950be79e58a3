//! What is written on the player's keys. They are bound by their place, whatever the layout.

use std::collections::BTreeMap;

use egui::{Event, InputState};
use riposte_world::Key;

/// Rows of a US keyboard, each from the scan code of its first key. Linux and Windows agree on those.
/// Digits are left out, since every layout has them written on the same keys.
const ROWS: [(u8, &str); 4] =
    [(0x0c, "-="), (0x10, "qwertyuiop[]"), (0x1e, "asdfghjkl;'`"), (0x2b, "\\zxcvbnm,./")];

/// Each key that layouts differ on, with its scan code and its character on a US keyboard.
fn places() -> impl Iterator<Item = (Key, u8, char)> {
    let all = ROWS.into_iter().flat_map(|(first, row)| (first..).zip(row.chars()));
    all.filter_map(|(code, usual)| {
        Some((Key::named(egui::Key::from_name(&usual.to_string())?.name())?, code, usual))
    })
}

#[cfg(target_os = "linux")]
fn characters() -> Option<impl Fn(u8) -> Option<char>> {
    use x11rb::protocol::xproto::ConnectionExt;
    /// X11's codes are this much above the kernel's.
    const OFFSET: u8 = 8;
    // Under Wayland, Xwayland has the same layout.
    let (server, _) = x11rb::connect(None).ok()?;
    let mapping = server.get_keyboard_mapping(OFFSET, 64).ok()?.reply().ok()?;
    Some(move |code| {
        let symbol =
            mapping.keysyms.get(usize::from(code) * usize::from(mapping.keysyms_per_keycode))?;
        xkeysym::Keysym::new(*symbol).key_char()
    })
}

#[cfg(windows)]
fn characters() -> Option<impl Fn(u8) -> Option<char>> {
    Some(crate::win32::character_at)
}

#[cfg(not(any(target_os = "linux", windows)))]
fn characters() -> Option<fn(u8) -> Option<char>> {
    None
}

/// The characters of the keys that have another than on a US keyboard.
#[derive(Default)]
pub(crate) struct Keyboard(BTreeMap<Key, char>);

impl Keyboard {
    /// As far as the system tells.
    pub(crate) fn query() -> Self {
        let (mut keyboard, character_at) = (Self::default(), characters());
        for (key, code, _) in places() {
            if let Some(character) = character_at.as_ref().and_then(|at| at(code)) {
                keyboard.note(key, character);
            }
        }
        keyboard
    }

    fn note(&mut self, key: Key, character: char) {
        let Some((.., usual)) = places().find(|it| it.0 == key) else { return };
        if usual.eq_ignore_ascii_case(&character) {
            self.0.remove(&key);
        } else if !character.is_control() && !character.is_whitespace() {
            self.0.insert(key, character);
        }
    }

    /// Follows what keys type, which also shows a change of layout.
    pub(crate) fn learn(&mut self, state: &InputState) {
        for pair in state.events.windows(2) {
            if let [
                Event::Key { physical_key: Some(place), pressed: true, modifiers, .. },
                Event::Text(text),
            ] = pair
                && modifiers.is_none()
                && let Some((key, character)) = Key::named(place.name()).zip(text.parse().ok())
            {
                self.note(key, character);
            }
        }
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = (Key, String)> {
        // The capital of ß is two letters, and is on no key.
        let capital = |it: char| {
            if it.to_uppercase().len() == 1 { it.to_uppercase().collect() } else { it.into() }
        };
        self.0.iter().map(move |(key, character)| (*key, capital(*character)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_is_a_key_and_what_it_types_becomes_its_label() {
        assert_eq!(places().count(), ROWS.iter().map(|it| it.1.len()).sum::<usize>());
        let mut keyboard = Keyboard::default();
        let mut typed = |place, text: &str, modifiers| {
            let key = Event::Key {
                key: place,
                physical_key: Some(place),
                pressed: true,
                repeat: false,
                modifiers,
            };
            let mut state = InputState::default();
            state.events = vec![key, Event::Text(text.into())];
            keyboard.learn(&state);
            String::from_iter(
                keyboard.labels().map(|(key, label)| format!("{}={label} ", key.name())),
            )
        };
        assert_eq!(typed(egui::Key::W, "z", egui::Modifiers::NONE), "w=Z ");
        assert_eq!(typed(egui::Key::Comma, "<", egui::Modifiers::SHIFT), "w=Z ");
        assert_eq!(typed(egui::Key::Minus, "ß", egui::Modifiers::NONE), "w=Z minus=ß ");
        assert_eq!(typed(egui::Key::W, "W", egui::Modifiers::NONE), "minus=ß ");
    }
}
