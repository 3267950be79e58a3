//! Conditions such as `trust >= 50 and not fact.lied`.

use std::{iter::Peekable, vec};

use riposte_world::{Error, Result, fail};
use serde::Deserialize;

use crate::name::Name;

/// These also bound how deep a condition nests.
const MOST_WORDS: usize = 200;
const LONGEST: usize = 4000;

/// What a condition reads: `fact.lied`, or with no `kind`, `trust`. True counts as 1.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Variable {
    pub(crate) kind: Option<Name>,
    pub(crate) name: Name,
}

impl Variable {
    pub(crate) fn parts(&self) -> (&str, &str) {
        (self.kind.as_deref().unwrap_or_default(), &self.name)
    }
}

impl TryFrom<String> for Variable {
    type Error = Error;

    fn try_from(word: String) -> Result<Self> {
        Ok(match word.split_once('.') {
            Some((kind, name)) => Self { kind: Some(Name::new(kind)?), name: Name::new(name)? },
            None => Self { kind: None, name: Name::new(&word)? },
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Operand {
    Number(i32),
    Variable(Variable),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Condition {
    AtLeast(Operand, Operand),
    Not(Box<Self>),
    All(Vec<Self>),
}

impl Default for Condition {
    fn default() -> Self {
        Self::All(Vec::new())
    }
}

impl Condition {
    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }

    pub(crate) fn holds(&self, read: &dyn Fn(&Variable) -> i64) -> bool {
        self.shortfall(true, read) == 0
    }

    /// How many points it is from being as `wanted`, which guides a search towards it.
    pub(crate) fn shortfall(&self, wanted: bool, read: &dyn Fn(&Variable) -> i64) -> i64 {
        let value = |operand: &Operand| match operand {
            Operand::Number(number) => i64::from(*number),
            Operand::Variable(variable) => read(variable),
        };
        match self {
            Self::AtLeast(a, b) if wanted => (value(b) - value(a)).max(0),
            Self::AtLeast(a, b) => (value(a) - value(b) + 1).max(0),
            Self::Not(inner) => inner.shortfall(!wanted, read),
            Self::All(parts) if wanted => parts.iter().map(|it| it.shortfall(true, read)).sum(),
            Self::All(parts) => parts.iter().map(|it| it.shortfall(false, read)).min().unwrap_or(1),
        }
    }

    pub(crate) fn variables(&self) -> Vec<&Variable> {
        match self {
            Self::AtLeast(a, b) => Vec::from_iter([a, b].into_iter().filter_map(|it| match it {
                Operand::Variable(variable) => Some(variable),
                Operand::Number(_) => None,
            })),
            Self::Not(inner) => inner.variables(),
            Self::All(parts) => parts.iter().flat_map(Self::variables).collect(),
        }
    }
}

fn words(text: &str) -> Vec<String> {
    let is_sign = |letter: char| "<>=!~".contains(letter);
    let (mut spaced, mut before) = (String::new(), ' ');
    for letter in text.to_lowercase().chars() {
        let is_apart =
            "()".contains(letter) || "()".contains(before) || is_sign(letter) != is_sign(before);
        spaced.extend(is_apart.then_some(' ').into_iter().chain([letter]));
        before = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

struct Parser(Peekable<vec::IntoIter<String>>);

impl Parser {
    fn takes(&mut self, word: &str) -> bool {
        self.0.next_if(|it| it == word).is_some()
    }

    fn any(&mut self) -> Result<Condition> {
        let mut refusals = vec![self.all()?.not()];
        while self.takes("or") {
            refusals.push(self.all()?.not());
        }
        Ok(Condition::All(refusals).not())
    }

    fn all(&mut self) -> Result<Condition> {
        let mut parts = vec![self.one()?];
        while self.takes("and") {
            parts.push(self.one()?);
        }
        Ok(Condition::All(parts))
    }

    fn one(&mut self) -> Result<Condition> {
        use Condition::{All, AtLeast};
        if self.takes("not") {
            return Ok(self.one()?.not());
        } else if self.takes("(") {
            let inner = self.any()?;
            return if self.takes(")") { Ok(inner) } else { fail!("a `(` is not closed") };
        }
        let a = self.operand()?;
        let Some(sign) = self.0.next_if(|it| it.starts_with(['<', '>', '=', '!', '~'])) else {
            return Ok(AtLeast(a, Operand::Number(1)));
        };
        let b = self.operand()?;
        let (at_least, at_most) = (AtLeast(a.clone(), b.clone()), AtLeast(b, a));
        Ok(match sign.as_str() {
            ">=" => at_least,
            "<=" => at_most,
            ">" => at_most.not(),
            "<" => at_least.not(),
            "==" | "=" => All(vec![at_least, at_most]),
            "!=" | "~=" => All(vec![at_least, at_most]).not(),
            _ => fail!("`{sign}` is no comparison; there are <, <=, ==, !=, >= and >"),
        })
    }

    fn operand(&mut self) -> Result<Operand> {
        let Some(word) = self.0.next() else { fail!("it ends where a name or a number is due") };
        Ok(match word.as_str() {
            "true" | "false" => Operand::Number((word == "true").into()),
            "and" | "or" | "not" | ")" => fail!("`{word}` stands where a name or a number is due"),
            _ if word.starts_with(|it: char| it.is_ascii_digit() || it == '-') => {
                let number = word.parse();
                Operand::Number(
                    number.map_err(|_| Error::new(format!("`{word}` is no whole number")))?,
                )
            }
            _ => Operand::Variable(word.try_into()?),
        })
    }
}

impl TryFrom<String> for Condition {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        if text.len() > LONGEST || words(&text).len() > MOST_WORDS {
            fail!("a condition is limited to {MOST_WORDS} words and {LONGEST} bytes");
        }
        let mut parser = Parser(words(&text).into_iter().peekable());
        let whole = parser.any().and_then(|whole| match parser.0.next() {
            Some(word) => fail!("`{word}` stands where `and` or `or` is due"),
            None => Ok(whole),
        });
        whole.map_err(|error| error.within(format_args!("in the condition \"{text}\"")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_follow_the_usual_precedence_in_any_letter_case() {
        let read = |it: &Variable| if &*it.name == "trust" { 50 } else { 0 };
        for (text, expected) in [
            ("trust>=50", true),
            ("trust > 50", false),
            ("Trust == 50 AND NOT fact.lied", true),
            ("trust ~= 50 or trust < 50", false),
            ("true or false and false", true),
            ("(true or false) and false", false),
            ("not (trust <= fear)", true),
        ] {
            assert_eq!(
                Condition::try_from(text.to_owned()).unwrap().holds(&read),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn faulty_conditions_say_what_is_due() {
        for (text, cause) in [
            ("trust >", "ends where"),
            ("trust 50", "`and` or `or`"),
            ("(trust", "not closed"),
            ("trust => 5", "no comparison"),
            ("trust > 0.5", "no whole number"),
            (&"(".repeat(3000), "limited"),
        ] {
            let error = Condition::try_from(text.to_owned()).unwrap_err();
            assert!(error.cause().contains(cause), "{error}");
        }
    }
}
