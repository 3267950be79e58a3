//! Turns gamepads into a game's input. All that are plugged in act as one.

use gilrs::{Axis, Button, EventType, Gilrs};
use riposte_world::{Input, Key};

/// Worn sticks rest this far from the middle.
const DEAD_ZONE: f32 = 0.15;

#[rustfmt::skip]
const BUTTONS: &[(Button, &str)] = &[
    (Button::South, "pad_south"), (Button::East, "pad_east"),
    (Button::West, "pad_west"), (Button::North, "pad_north"),
    (Button::Start, "pad_start"), (Button::Select, "pad_select"),
    (Button::DPadUp, "pad_up"), (Button::DPadDown, "pad_down"),
    (Button::DPadLeft, "pad_left"), (Button::DPadRight, "pad_right"),
    (Button::LeftTrigger, "pad_left_bumper"), (Button::RightTrigger, "pad_right_bumper"),
    (Button::LeftTrigger2, "pad_left_trigger"), (Button::RightTrigger2, "pad_right_trigger"),
    (Button::LeftThumb, "pad_left_stick"), (Button::RightThumb, "pad_right_stick"),
];

/// The keys for an axis's negative and positive side.
const AXES: &[(Axis, [&str; 2])] = &[
    (Axis::LeftStickX, ["pad_left_stick_left", "pad_left_stick_right"]),
    (Axis::LeftStickY, ["pad_left_stick_down", "pad_left_stick_up"]),
    (Axis::RightStickX, ["pad_right_stick_left", "pad_right_stick_right"]),
    (Axis::RightStickY, ["pad_right_stick_down", "pad_right_stick_up"]),
];

/// None where the system gives no access to gamepads.
pub(crate) struct Pads(Option<Gilrs>);

fn tilt(input: &mut Input, name: &str, amount: f32) {
    Key::named(name).into_iter().for_each(|key| input.tilt(key, amount));
}

fn press(input: &mut Input, button: Button, amount: f32) {
    BUTTONS.iter().filter(|it| it.0 == button).for_each(|(_, name)| tilt(input, name, amount));
}

fn push(input: &mut Input, axis: Axis, value: f32) {
    for (_, sides) in AXES.iter().filter(|it| it.0 == axis) {
        for (name, amount) in sides.iter().zip([-value, value]) {
            tilt(input, name, (amount - DEAD_ZONE) / (1.0 - DEAD_ZONE));
        }
    }
}

impl Pads {
    pub(crate) fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    pub(crate) fn gather(&mut self, input: &mut Input) {
        while let Some(event) = self.0.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                EventType::ButtonChanged(button, amount, _) => press(input, button, amount),
                EventType::AxisChanged(axis, value, _) => push(input, axis, value),
                EventType::Disconnected => {
                    BUTTONS.iter().for_each(|&(button, _)| press(input, button, 0.0));
                    AXES.iter().for_each(|&(axis, _)| push(input, axis, 0.0));
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use riposte_world::{Actions, Bindings};

    use super::*;

    #[test]
    fn every_pad_key_has_one_source() {
        let sides = AXES.iter().flat_map(|(_, sides)| *sides);
        let mut mapped: Vec<_> = BUTTONS.iter().map(|it| it.1).chain(sides).collect();
        let mut keys: Vec<_> =
            Key::NAMES.iter().copied().filter(|it| it.starts_with("pad_")).collect();
        mapped.sort_unstable();
        keys.sort_unstable();
        assert_eq!(mapped, keys);
    }

    #[test]
    fn sticks_and_buttons_drive_actions_outside_the_dead_zone() {
        let (mut input, mut actions) = (Input::default(), Actions::new(&Bindings::new()));
        push(&mut input, Axis::LeftStickX, 0.1);
        push(&mut input, Axis::LeftStickY, 1.0);
        press(&mut input, Button::South, 1.0);
        actions.update(&input, false);
        let direction = actions.direction(["move_left", "move_right", "move_back", "move_forward"]);
        assert_eq!(direction.to_array(), [0.0, 1.0]);
        assert!(actions.get("jump").unwrap().was_pressed());
        assert_eq!(actions.label("interact").unwrap(), "X");
    }
}
