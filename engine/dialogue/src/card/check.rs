//! Finds what a card names that is not there, and numbers that make no sense.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use riposte_assets::toml_text;
use riposte_world::{Error, Result, fail};

use super::{Bases, Card, Effects, ROLES, Texts};
use crate::{
    condition::{Condition, Variable},
    name::{Name, one_of},
    rules::MOODS,
};

const MOST_AXES: usize = 32;
const MOST_ENTRIES: usize = 1000;
const LONGEST_TEXT: usize = 2000;
/// What lines answer, besides intents.
const CUES: [&str; 4] = ["greeting", "unclear", "caught", "other"];
const COUNTERS: [&str; 3] = ["risk", "turn", "talks"];
const EFFORTS: [&str; 7] = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];
const KINDS: &str = "fact, quest, item, told, broke, had, said, intent, topic and mood";

fn keys<T>(map: &IndexMap<Name, T>) -> impl Iterator<Item = &str> {
    map.keys().map(|it| &**it)
}

fn within(number: f64, range: RangeInclusive<f64>) -> Result<()> {
    match range.contains(&number) {
        true => Ok(()),
        false => fail!("must be from {} to {}, not {number}", range.start(), range.end()),
    }
}

fn factors(list: &[f64]) -> Result<()> {
    if !(1..=30).contains(&list.len()) {
        fail!("must have from 1 to 30 factors");
    }
    list.iter().try_for_each(|it| within(*it, 0.0..=100.0))
}

fn filled(texts: &Texts) -> Result<()> {
    if texts.0.is_empty() { fail!("is empty") } else { brief(&texts.0) }
}

fn brief<'a>(texts: impl IntoIterator<Item = &'a String>) -> Result<()> {
    match texts.into_iter().any(|it| it.chars().count() > LONGEST_TEXT) {
        true => fail!("a text is limited to {LONGEST_TEXT} letters"),
        false => Ok(()),
    }
}

impl Card {
    pub(crate) fn check_intent(&self, intent: &str) -> Result<()> {
        one_of("intent", intent, keys(&self.intents))
    }

    pub(crate) fn check_topic(&self, topic: &str) -> Result<()> {
        one_of("topic", topic, self.topics.iter().map(|it| &**it))
    }

    pub(crate) fn check_risk(&self, risk: i64) -> Result<()> {
        let count = self.risks.as_ref().map_or(1, Vec::len) as i64;
        if (0..count).contains(&risk) {
            Ok(())
        } else {
            fail!("a risk is from 0 to {}, not {risk}", count - 1)
        }
    }

    pub(crate) fn check_axis(&self, axis: &str) -> Result<()> {
        one_of("axis", axis, keys(&self.axes))
    }

    fn check_bases(&self, bases: &Bases) -> Result<()> {
        bases
            .iter()
            .try_for_each(|(axis, base)| self.check_axis(axis).and(within(*base, -1e4..=1e4)))
    }

    fn sets(&self, variable: &Variable) -> bool {
        let is_set_by = |effects: &Effects| match variable.parts() {
            ("fact", name) => effects.fact.contains_key(name),
            ("quest", name) => effects.quest.contains_key(name),
            (_, name) => effects.item.contains_key(name),
        };
        self.from_game.contains(variable)
            || self.exchanges.values().any(|it| is_set_by(&it.then))
            || self.secrets.values().any(|it| is_set_by(&it.then))
            || self.taboos.values().any(|it| is_set_by(&it.then))
    }

    fn check_condition(&self, condition: &Condition) -> Result<()> {
        condition.variables().into_iter().try_for_each(|variable| match variable.parts() {
            ("", name) => one_of("axis", name, keys(&self.axes).chain(COUNTERS)),
            ("fact" | "quest" | "item", _) if self.sets(variable) => Ok(()),
            (kind @ ("fact" | "quest" | "item"), name) => fail!(
                "nothing here sets `{kind}.{name}`; if a script or another card does, list it in `from_game`"
            ),
            ("told", name) => one_of("secret", name, keys(&self.secrets)),
            ("broke", name) => one_of("taboo", name, keys(&self.taboos)),
            ("had", name) => one_of("exchange", name, keys(&self.exchanges)),
            ("said" | "intent", name) => self.check_intent(name),
            ("topic", name) => self.check_topic(name),
            ("mood", name) => one_of("mood", name, MOODS.map(|it| it.0)),
            (kind, name) => fail!("`{kind}.{name}` means nothing; before the dot there can be {KINDS}"),
        })
    }
}

/// Looks at one file's own entries, with the names that all the files together give.
struct Checker<'a> {
    own: &'a Card,
    whole: &'a Card,
}

impl Checker<'_> {
    fn at(&self, keys: &[&str], outcome: Result<()>) -> Result<()> {
        outcome.map_err(|error| toml_text::blame(&self.own.source, keys, error))
    }

    fn fields<const N: usize>(&self, place: [&str; 2], all: [(&str, Result<()>); N]) -> Result<()> {
        all.into_iter().try_for_each(|(key, outcome)| self.at(&[place[0], place[1], key], outcome))
    }

    fn tags(&self, place: [&str; 2], intent: &str, topic: &str, risk: u8) -> Result<()> {
        let whole = self.whole;
        let (intent, topic) = (whole.check_intent(intent), whole.check_topic(topic));
        self.fields(
            place,
            [("intent", intent), ("topic", topic), ("risk", whole.check_risk(risk.into()))],
        )
    }

    fn settings(&self) -> Result<()> {
        let Self { own, whole } = self;
        for (key, count, most) in [
            ("axes", own.axes.len(), MOST_AXES),
            ("intents", own.intents.len(), MOST_AXES),
            ("topics", own.topics.len(), MOST_ENTRIES),
            ("from_game", own.from_game.len(), MOST_ENTRIES),
            ("secrets", own.secrets.len(), MOST_ENTRIES),
            ("exchanges", own.exchanges.len(), MOST_ENTRIES),
            ("choices", own.choices.len(), MOST_ENTRIES),
        ] {
            self.at(
                &[key],
                if count > most { Err(Error::new(format!("there can be {most}"))) } else { Ok(()) },
            )?;
        }
        for (key, text) in [("name", &own.name), ("goal", &own.goal), ("speech", &own.speech)] {
            self.at(&[key], brief(text))?;
        }
        self.at(
            &["knowledge"],
            brief(own.knowledge.public.0.iter().chain(&own.knowledge.private.0)),
        )?;
        self.at(&["risks"], own.risks.as_deref().map_or(Ok(()), factors))?;
        self.at(&["repeats"], own.repeats.as_deref().map_or(Ok(()), factors))?;
        self.at(&["choice_count"], within(own.choice_count.unwrap_or(3) as f64, 3.0..=4.0))?;
        self.at(&["caught_if"], own.caught_if.iter().try_for_each(|it| whole.check_condition(it)))?;
        self.at(&["voice", "timeout"], within(own.voice.timeout.unwrap_or(1.0), 0.1..=600.0))?;
        self.at(&["voice", "retries"], within(own.voice.retries.unwrap_or(0).into(), 0.0..=5.0))?;
        if let Some(limit) = own.voice.max_tokens {
            self.at(&["voice", "max_tokens"], within(limit.into(), 16.0..=128_000.0))?;
        }
        if let Some(effort) = &own.voice.reasoning_effort {
            let is_known = one_of("effort", &effort.to_lowercase(), EFFORTS);
            self.at(&["voice", "reasoning_effort"], is_known)?;
        }
        for variable in &own.from_game {
            self.at(&["from_game"], one_of("kind", variable.parts().0, ["fact", "quest", "item"]))?;
        }
        Ok(())
    }

    fn relationship(&self) -> Result<()> {
        let Self { own, whole } = self;
        let free = |name: &str, taken: &[&str]| match taken.contains(&name) {
            true => fail!("that name is taken by the engine"),
            false => Ok(()),
        };
        for (name, intent) in &own.intents {
            self.at(&["intents", name], free(name, &CUES).and(free(name, &["taboo"])))?;
            self.fields(["intents", name], [("role", one_of("role", &intent.role, ROLES))])?;
        }
        for name in keys(&own.axes) {
            let axis = whole.axes[name];
            self.at(&["axes", name], free(name, &COUNTERS))?;
            let (max, start) = (f64::from(axis.max()), f64::from(axis.start()));
            self.fields(
                ["axes", name],
                [("max", within(max, 1.0..=1e4)), ("start", within(start, 0.0..=max))],
            )?;
        }
        for (name, bases) in &own.reactions {
            let is_known = one_of("intent", name, keys(&whole.intents).chain(["caught"]));
            self.at(&["reactions", name], is_known.and(whole.check_bases(bases)))?;
        }
        for (it, number) in own.quest_multipliers.iter().zip(1..) {
            self.fields(
                ["quest_multipliers", &number.to_string()],
                [
                    ("when", whole.check_condition(&it.when)),
                    ("factor", within(it.factor, 0.0..=100.0)),
                ],
            )?;
        }
        for (name, value) in &own.values {
            self.at(&["values", name], brief([&value.text]))?;
            for (side, it) in value.verdicts() {
                self.at(
                    &["values", name, side],
                    whole.check_condition(&it.when).and(whole.check_bases(&it.change)),
                )?;
            }
        }
        Ok(())
    }

    fn beats(&self) -> Result<()> {
        let Self { own, whole } = self;
        for (name, it) in &own.taboos {
            self.fields(
                ["taboos", name],
                [
                    ("text", brief([&it.text])),
                    ("line", filled(&it.line)),
                    ("change", whole.check_bases(&it.change)),
                ],
            )?;
        }
        for (name, it) in &own.secrets {
            self.fields(
                ["secrets", name],
                [
                    ("text", brief([&it.text])),
                    ("unlock", whole.check_condition(&it.unlock)),
                    ("line", filled(&it.line)),
                ],
            )?;
        }
        for (name, it) in &own.exchanges {
            self.tags(["exchanges", name], &it.intent, &it.topic, it.risk)?;
            self.fields(
                ["exchanges", name],
                [
                    ("when", whole.check_condition(&it.when)),
                    ("true_if", it.true_if.iter().try_for_each(|it| whole.check_condition(it))),
                    ("change", it.change.iter().try_for_each(|it| whole.check_bases(it))),
                    (
                        "breaks",
                        it.breaks
                            .iter()
                            .try_for_each(|it| one_of("taboo", it, keys(&whole.taboos))),
                    ),
                    (
                        "choice",
                        if it.examples.0.is_empty() {
                            filled(&it.choice)
                        } else {
                            brief(&it.choice.0)
                        },
                    ),
                    ("line", brief(&it.line.0)),
                ],
            )?;
        }
        Ok(())
    }

    fn wording(&self) -> Result<()> {
        let Self { own, whole } = self;
        for (it, number) in own.choices.iter().zip(1..) {
            let place = ["choices", &number.to_string()];
            self.tags(place, &it.intent, &it.topic, it.risk)?;
            self.fields(
                place,
                [("when", whole.check_condition(&it.when)), ("text", filled(&it.text))],
            )?;
        }
        for (it, number) in own.lines.iter().zip(1..) {
            let to = one_of("intent or cue", &it.to, keys(&whole.intents).chain(CUES));
            self.fields(
                ["lines", &number.to_string()],
                [("to", to), ("when", whole.check_condition(&it.when)), ("text", filled(&it.text))],
            )?;
        }
        for (it, number) in own.examples.iter().zip(1..) {
            let place = ["examples", &number.to_string()];
            if &*it.intent != "unclear" {
                self.tags(place, &it.intent, it.topic.as_deref().unwrap_or("daily"), it.risk)?;
            }
            self.fields(place, [("text", filled(&it.text))])?;
        }
        Ok(())
    }
}

/// The first fault of one of the cards that make up a whole.
pub(crate) fn check(own: &Card, whole: &Card) -> Result<()> {
    let checker = Checker { own, whole };
    checker.settings()?;
    checker.relationship()?;
    checker.beats()?;
    checker.wording()
}
