//! Turns what egui has gathered from the keyboard and the mouse into a game's input.

use egui::{Event, InputState, MouseWheelUnit, PointerButton, Rect};
use riposte_world::{Input, Key};

use crate::Playing;

const POINTS_PER_NOTCH: f32 = 40.0;

impl Playing {
    /// Whether a text field of the game's own has the keyboard.
    pub fn is_typed_in(&self, context: &egui::Context) -> bool {
        self.hud.typing.has_keyboard(context)
    }
}

/// Presses count only if the game `has_keyboard` or, for the mouse, inside its `area`.
/// Releases always count, so that nothing sticks. One of its fields lets the keys through that leave it.
pub(crate) fn gather(
    state: &InputState,
    area: Rect,
    [has_keyboard, is_in_field]: [bool; 2],
    is_captured: bool,
    input: &mut Input,
) {
    let mut set = |name: &str, down: bool, allowed: bool| {
        if let Some(key) = Key::named(name).filter(|_| allowed || !down) {
            input.set(key, down);
        }
    };
    for event in &state.events {
        match *event {
            Event::Key { key, physical_key, pressed, .. } => {
                let leaves =
                    matches!(key, egui::Key::ArrowUp | egui::Key::ArrowDown | egui::Key::Escape);
                set(
                    physical_key.unwrap_or(key).name(),
                    pressed,
                    has_keyboard || (is_in_field && leaves),
                )
            }
            Event::PointerButton { pos, button, pressed, .. } => {
                set(button_name(button), pressed, is_captured || area.contains(pos))
            }
            _ => {}
        }
    }
    for (name, down) in [
        ("shift", state.modifiers.shift),
        ("control", state.modifiers.ctrl),
        ("alt", state.modifiers.alt),
    ] {
        set(name, down, has_keyboard);
    }

    let moved = state.pointer.delta() * state.pixels_per_point;
    if !is_captured {
        input.move_mouse([moved.x, moved.y].into());
    }
    let is_over =
        is_captured || state.pointer.hover_pos().is_some_and(|pointer| area.contains(pointer));
    for event in &state.events {
        match *event {
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } if is_over => {
                input.scroll_by(delta.y / POINTS_PER_NOTCH)
            }
            Event::MouseWheel { delta, .. } if is_over => input.scroll_by(delta.y),
            // A captured cursor stops at the window's edge, and the mouse itself does not.
            Event::MouseMoved(moved) if is_captured => input.move_mouse([moved.x, moved.y].into()),
            Event::WindowFocused(false) => input.release_all(),
            _ => {}
        }
    }
}

fn button_name(button: PointerButton) -> &'static str {
    match button {
        PointerButton::Primary => "mouse_left",
        PointerButton::Secondary => "mouse_right",
        PointerButton::Middle => "mouse_middle",
        PointerButton::Extra1 => "mouse_4",
        PointerButton::Extra2 => "mouse_5",
    }
}
