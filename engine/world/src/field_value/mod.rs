//! A component's fields as typed values. serde's derives take a struct apart and put it together.

mod reading;
mod writing;

use std::borrow::Cow;

use serde_json::Value;

pub(crate) use reading::values_of;
pub(crate) use writing::build;

/// The value of one of a component's fields.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldValue {
    /// True or false.
    Flag(bool),
    /// An `f64`.
    Number(f64),
    /// An `f32`.
    Float(f32),
    /// A vector, a rotation or a colour: so many of four numbers.
    Floats([f32; 4], usize),
    /// A text, or the name of a choice.
    Text(Cow<'static, str>),
    /// Anything else, in its file form.
    Other(Value),
}

/// A component's fields, each with its name.
pub type FieldValues = Vec<(Cow<'static, str>, FieldValue)>;

/// The number that an `f32` is written as: 0.1, not 0.10000000149011612.
pub fn widen(number: f32) -> f64 {
    // Below 1000, no two numbers of four decimals share an `f32`.
    let scaled = f64::from(number) * 1e4;
    let short = (scaled + 0.5_f64.copysign(scaled)) as i64 as f64 / 1e4;
    if number.abs() < 1000.0 && number != 0.0 && short as f32 == number {
        return short;
    }
    number.to_string().parse().unwrap_or(f64::NAN)
}

impl FieldValue {
    /// In the form that files hold.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Flag(flag) => (*flag).into(),
            Self::Number(number) => (*number).into(),
            Self::Float(number) => widen(*number).into(),
            Self::Floats(numbers, count) => numbers[..*count].iter().map(|it| widen(*it)).collect(),
            Self::Text(text) => text.as_ref().into(),
            Self::Other(value) => value.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_float_widens_to_what_it_is_written_as() {
        let decimals = (-200_000..200_000).map(|it| it as f32 / 200.0);
        let any_bits = (0..u32::MAX).step_by(40_009).map(f32::from_bits);
        for number in decimals.chain(any_bits).filter(|it| !it.is_nan()) {
            let written: f64 = number.to_string().parse().unwrap();
            assert_eq!(super::widen(number).to_bits(), written.to_bits());
        }
    }
}
