//! A number that is dragged or typed.

use std::{cell::Cell, ops::RangeInclusive};

use egui::{DragValue, Event, Response, Ui, Widget, emath::Numeric, response::Flags};

use super::MIXED;

/// It changes only for a drag, an arrow key, or a number that the user has typed.
pub(crate) struct Number<'a> {
    value: &'a mut f32,
    step: f64,
    range: RangeInclusive<f64>,
    suffix: String,
    clamps_existing: bool,
    is_mixed: bool,
}

/// A number, or a sum such as `3 * (1,5 + 2)`.
fn evaluate(text: &str) -> Option<f64> {
    // The parser recurses for each bracket.
    const LONGEST: usize = 200;
    let text = text.trim().replace(',', ".");
    text.parse().ok().or_else(|| {
        exmex::eval_str(Some(&text).filter(|it| it.len() <= LONGEST && it.is_ascii())?).ok()
    })
}

pub(crate) fn number(value: &mut f32, step: f64) -> Number<'_> {
    let range = f64::from(f32::MIN)..=f64::from(f32::MAX);
    Number { value, step, range, suffix: String::new(), clamps_existing: false, is_mixed: false }
}

impl Number<'_> {
    pub(crate) fn range<T: Numeric>(self, range: RangeInclusive<T>) -> Self {
        Self { range: range.start().to_f64()..=range.end().to_f64(), ..self }
    }

    pub(crate) fn suffix(self, suffix: &str) -> Self {
        Self { suffix: suffix.into(), ..self }
    }

    pub(crate) fn clamp_existing_to_range(self, clamps_existing: bool) -> Self {
        Self { clamps_existing, ..self }
    }

    /// The value stands for several that differ, so typing that very one is a change too.
    pub(crate) fn mixed(self, is_mixed: bool) -> Self {
        Self { is_mixed, ..self }
    }
}

impl Widget for Number<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let (id, is_mixed) = (ui.next_auto_id(), self.is_mixed);
        let typed_id = id.with("is typed");
        let is_text = |it: &Event| matches!(it, Event::Text(_) | Event::Paste(_) | Event::Ime(_));
        let is_typed = ui.data(|data| data.get_temp(typed_id)) == Some(true)
            || (ui.memory(|memory| memory.has_focus(id))
                && ui.input(|input| input.events.iter().any(is_text)));

        let show = |number: f64| match is_mixed {
            true => MIXED.to_owned(),
            false => format!("{}", (number * 1e3).round() / 1e3 + 0.0),
        };
        let before = *self.value;
        let (shown, is_entered) = (show(f64::from(before)), Cell::new(false));
        let read = |text: &str| {
            // What is shown is rounded, and must not replace the value when the field is only left.
            if text == shown && !is_typed {
                return None;
            }
            let number = evaluate(text).filter(|it: &f64| (*it as f32).is_finite());
            is_entered.set(is_typed && number.is_some());
            number
        };
        let mut response = DragValue::new(self.value)
            .speed(self.step)
            .range(self.range)
            .suffix(self.suffix)
            .max_decimals(3)
            .custom_formatter(|number, _| show(number))
            .custom_parser(read)
            .clamp_existing_to_range(self.clamps_existing)
            .update_while_editing(false)
            .ui(ui);
        // egui reports each key that is typed as a change.
        let has_changed = *self.value != before || (is_mixed && is_entered.get());
        response.flags.set(Flags::CHANGED, has_changed);
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        ui.data_mut(|data| data.insert_temp(typed_id, is_typed && has_focus));
        response
    }
}
