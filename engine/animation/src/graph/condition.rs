use std::{cmp::Ordering, ops::Range, sync::Arc};

use riposte_world::{Result, fail};

use super::{Parameter, Parameters};

/// Each operator with the orderings that satisfy it. Longer ones come first, as they contain others.
const OPERATORS: [(&str, &[Ordering]); 7] = {
    use Ordering::{Equal, Greater, Less};
    [
        (">=", &[Greater, Equal]),
        ("<=", &[Less, Equal]),
        ("==", &[Equal]),
        ("~=", &[Less, Greater]),
        ("!=", &[Less, Greater]),
        (">", &[Greater]),
        ("<", &[Less]),
    ]
};

/// One of the things that must all hold for a transition.
#[derive(Clone, Debug)]
pub(crate) enum Condition {
    /// `speed > 2`, `grounded` or `not grounded`.
    Compare { parameter: usize, allowed: &'static [Ordering], value: f32 },
    /// The name of a trigger.
    Trigger(usize),
    /// `can_attack()` or `not can_attack()`: a function of the entity's script.
    Script { function: Arc<str>, wanted: bool },
}

/// Where the name of the parameter or the function is in the text of a condition.
pub fn condition_subject(text: &str) -> Range<usize> {
    let before = OPERATORS
        .iter()
        .find_map(|(operator, _)| text.split_once(operator))
        .map_or(text, |it| it.0)
        .trim_end();
    let name = before.trim_start();
    let name = name
        .strip_prefix("not ")
        .filter(|_| before == text.trim_end())
        .unwrap_or(name)
        .trim_start();
    before.len() - name.len()..before.len()
}

impl Condition {
    pub(super) fn parse(text: &str, parameters: &Parameters) -> Result<Self> {
        let subject = condition_subject(text);
        let (name, wanted) = (&text[subject.clone()], text[..subject.start].trim().is_empty());
        for (operator, allowed) in OPERATORS {
            if let Some((_, value)) = text.split_once(operator) {
                let Ok(value) = value.trim().parse() else {
                    fail!(
                        "`{text}`: what follows {operator} must be one number; list several conditions apart"
                    );
                };
                return Ok(Self::Compare { parameter: parameters.number(name)?, allowed, value });
            }
        }
        let text = text.trim();

        if let Some(function) = name.strip_suffix("()") {
            return Ok(Self::Script { function: function.into(), wanted });
        }
        match parameters.find(name)? {
            (index, Parameter::Trigger) if wanted => Ok(Self::Trigger(index)),
            (parameter, Parameter::Flag(_)) => Ok(Self::Compare {
                parameter,
                allowed: &[Ordering::Equal],
                value: f32::from(wanted),
            }),
            (_, Parameter::Trigger) => fail!("`{text}`: a trigger cannot be negated"),
            (_, Parameter::Number(_)) => {
                fail!("`{name}` is a number; compare it, as in `{name} > 0`")
            }
        }
    }

    /// `script` gives a function's answer, or none if it has not been asked.
    pub(crate) fn holds(&self, values: &[f32], script: &dyn Fn(&str) -> Option<bool>) -> bool {
        match self {
            Self::Compare { parameter, allowed, value } => {
                values[*parameter].partial_cmp(value).is_some_and(|order| allowed.contains(&order))
            }
            Self::Trigger(parameter) => values[*parameter] > 0.0,
            Self::Script { function, wanted } => script(function) == Some(*wanted),
        }
    }
}
