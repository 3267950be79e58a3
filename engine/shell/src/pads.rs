//! Turns gamepads into a game's input. All that are plugged in act as one.

use gilrs::{
    Axis, Button, EventType, Filter, GamepadId, Gilrs, GilrsBuilder,
    ev::filter::axis_dpad_to_button,
    ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder},
};
use glam::Vec2;
use riposte_world::{Input, Key};

/// Worn sticks and triggers rest this far from where they should.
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

/// The buttons that makers name differently. The usual labels are those of Microsoft and of Valve.
#[rustfmt::skip]
const NAMED: [&str; 12] = [
    "pad_south", "pad_east", "pad_west", "pad_north", "pad_start", "pad_select",
    "pad_left_bumper", "pad_right_bumper", "pad_left_trigger", "pad_right_trigger",
    "pad_left_stick", "pad_right_stick",
];
/// By their USB vendor ids: Sony's, and Nintendo's.
#[rustfmt::skip]
const MAKERS: [(u16, [&str; NAMED.len()]); 2] = [
    (0x054c, ["Cross", "Circle", "Square", "Triangle", "Options", "Share", "L1", "R1", "L2", "R2", "L3", "R3"]),
    (0x057e, ["B", "A", "Y", "X", "Plus", "Minus", "L", "R", "ZL", "ZR", "Left stick", "Right stick"]),
];

/// The pad that has been touched last.
struct InUse {
    id: GamepadId,
    /// Its heavy motor and its light one, if it has any.
    motors: Option<[Effect; 2]>,
    strengths: [f32; 2],
}

impl InUse {
    fn new(devices: &mut Gilrs, id: GamepadId) -> Self {
        let magnitude = u16::MAX;
        let [heavy, light] =
            [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }].map(
                |kind| {
                    let effect = BaseEffect { kind, ..BaseEffect::default() };
                    EffectBuilder::new().add_effect(effect).gamepads(&[id]).finish(devices).ok()
                },
            );
        Self { id, motors: heavy.zip(light).map(Into::into), strengths: [0.0; 2] }
    }
}

#[derive(Default)]
pub(crate) struct Pads {
    in_use: Option<InUse>,
    /// The maker of that one.
    vendor: Option<u16>,
    /// None where the system gives no access to gamepads.
    devices: Option<Gilrs>,
    /// In the order of [`AXES`].
    axes: [f32; 4],
}

fn tilt(input: &mut Input, name: &str, amount: f32) {
    Key::named(name).into_iter().for_each(|key| input.tilt(key, amount));
}

fn outside_dead_zone(amount: f32) -> f32 {
    ((amount - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}

fn press(input: &mut Input, button: Button, amount: f32) {
    if let Some((_, name)) = BUTTONS.iter().find(|it| it.0 == button) {
        tilt(input, name, outside_dead_zone(amount));
    }
}

impl Pads {
    /// gilrs's own filters have a dead zone too, which would add to this one.
    pub(crate) fn open() -> Self {
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        Self { devices: builder.build().ok(), ..Self::default() }
    }

    fn next_event(&mut self) -> Option<EventType> {
        let devices = self.devices.as_mut()?;
        let event = devices.next_event().filter_ev(&axis_dpad_to_button, devices)?;
        devices.update(&event);
        let is_touched = match event.event {
            EventType::ButtonPressed(..) => true,
            EventType::AxisChanged(_, value, _) => value.abs() > 0.5,
            _ => false,
        };
        let is_in_use = self.in_use.as_ref().is_some_and(|it| it.id == event.id);
        if is_touched && !is_in_use {
            self.vendor = devices.gamepad(event.id).vendor_id();
            self.in_use = Some(InUse::new(devices, event.id));
        } else if is_in_use && event.event == EventType::Disconnected {
            self.in_use = None;
        }
        Some(event.event)
    }

    /// Runs the motors of the pad that is in use, until it is told otherwise.
    pub(crate) fn rumble(&mut self, wanted: [f32; 2]) {
        let Some(InUse { motors: Some(motors), strengths, .. }) = &mut self.in_use else { return };
        for ((motor, strength), wanted) in motors.iter().zip(strengths).zip(wanted) {
            if std::mem::replace(strength, wanted) != wanted {
                // A pad that has gone is about to say so.
                motor
                    .set_gain(wanted)
                    .and_then(|()| if wanted > 0.0 { motor.play() } else { motor.stop() })
                    .ok();
            }
        }
    }

    /// What is written on the pad that is in use, where that is not the usual.
    pub(crate) fn labels(&self) -> impl Iterator<Item = (Key, String)> {
        let maker = MAKERS.iter().filter(|it| Some(it.0) == self.vendor);
        let named = maker.flat_map(|(_, labels)| NAMED.iter().zip(labels));
        named.filter_map(|(name, &label)| Some((Key::named(name)?, label.into())))
    }

    /// Pads reach every program, so one without the focus must ignore them.
    pub(crate) fn gather(&mut self, input: &mut Input, is_focused: bool) {
        while let Some(event) = self.next_event() {
            match event {
                EventType::ButtonChanged(button, amount, _) if is_focused => {
                    press(input, button, amount)
                }
                EventType::AxisChanged(axis, value, _) => {
                    if let Some(index) = AXES.iter().position(|it| it.0 == axis) {
                        self.axes[index] = value;
                    }
                }
                EventType::Disconnected => {
                    BUTTONS.iter().for_each(|&(button, _)| press(input, button, 0.0));
                    self.axes = [0.0; 4];
                }
                _ => {}
            }
        }
        // A round dead zone keeps a stick's direction. One for each axis would snap it to them.
        for (stick, axes) in self.axes.chunks(2).zip(AXES.chunks(2)) {
            let (direction, length) = Vec2::from_slice(stick).normalize_and_length();
            let stick = direction * if is_focused { outside_dead_zone(length) } else { 0.0 };
            for ((_, [negative, positive]), value) in axes.iter().zip(stick.to_array()) {
                tilt(input, negative, -value);
                tilt(input, positive, value);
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
    fn a_stick_keeps_its_direction_outside_a_round_dead_zone_and_needs_the_focus() {
        let moved = |x, y, is_focused| {
            let (mut input, mut actions) = (Input::default(), Actions::new(&Bindings::new()));
            Pads { axes: [x, y, 0.0, 0.0], ..Pads::default() }.gather(&mut input, is_focused);
            actions.update(&input, false);
            actions.direction(["move_left", "move_right", "move_back", "move_forward"])
        };
        assert_eq!([moved(0.1, -0.1, true), moved(0.0, 1.0, false)], [Vec2::ZERO; 2]);
        assert!(moved(0.1, 0.995, true).distance(Vec2::new(0.1, 0.995)) < 0.001);
        assert!(moved(-0.345, -0.46, true).distance(Vec2::new(-0.3, -0.4)) < 0.001);
    }

    #[test]
    fn buttons_drive_actions() {
        let (mut input, mut actions) = (Input::default(), Actions::new(&Bindings::new()));
        press(&mut input, Button::South, 1.0);
        actions.update(&input, false);
        assert!(actions.get("jump").unwrap().was_pressed());
        assert_eq!(actions.label("interact").unwrap(), "X");
        for (vendor, label) in [(0x054c, "Square"), (0x057e, "Y"), (0x28de, "X")] {
            input.set_labels(Pads { vendor: Some(vendor), ..Pads::default() }.labels().collect());
            actions.update(&input, false);
            assert_eq!(actions.label("interact").unwrap(), label);
        }
    }
}
