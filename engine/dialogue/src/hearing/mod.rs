//! From free text to tags, by kernel ridge regression over the examples.
//!
//! Unlike the nearest example, that weighs what sets similar examples apart, such as a negation.

mod examples;
mod lexical;

use indexmap::{IndexMap, IndexSet};
use nalgebra::{Cholesky, DMatrix, DVector, Dyn};
use riposte_world::{Result, fail};
use serde::{Deserialize, Serialize};

use crate::{Character, Tags, card::Card, name::Name, rules::Act};
use examples::{Label, examples};
use lexical::Lexicon;

/// Preparing takes time with the cube of their number.
const MOST_EXAMPLES: usize = 3000;
/// A label needs this score, and an intent also this lead over the next.
const SURE: f32 = 0.3;
const LEAD: f32 = 0.05;
/// Words alone mislead more often, so they need a greater one.
const LEXICAL_LEAD: f32 = 0.2;
/// The share of meaning, as against wording, in how alike two texts are.
const MEANING: f32 = 0.85;
const SHARPNESS: f32 = 1.5;
const RIDGE: f32 = 0.15;

pub(crate) fn check_size(card: &Card) -> Result<()> {
    match examples(card).len() {
        count if count > MOST_EXAMPLES => {
            fail!(
                "has {count} examples and choices, with the built-in ones; the limit is {MOST_EXAMPLES}"
            )
        }
        _ => Ok(()),
    }
}

/// All that free text can be taken for, besides exchanges. A text's topic is read apart from its
/// intent and its risk, so any topic goes with any of those.
pub(crate) fn possible_acts(card: &Card) -> Vec<Act> {
    let examples = examples(card);
    let topics = examples.values().filter_map(|it| it.topic.as_deref());
    let topics = IndexSet::<&str>::from_iter(topics.chain(["daily"]));
    let labels = examples.values().filter(|it| &*it.class != "unclear");
    let labels = IndexSet::<_>::from_iter(labels.map(|it| (&it.class, it.risk, &it.taboo)));
    let mut acts = Vec::new();
    for (class, risk, taboo) in labels {
        let intent = if taboo.is_some() { "challenge" } else { &**class };
        for topic in &topics {
            acts.push(Act {
                tags: Tags::new(intent, topic, risk),
                exchange: None,
                taboo: taboo.clone(),
            });
        }
    }
    acts
}

/// What free text has been taken for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reading {
    pub(crate) tags: Tags,
    /// The story beats whose words it is, the likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) exchanges: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) taboo: Option<String>,
}

/// A classifier for what is said to one character.
pub struct Hearing {
    examples: IndexMap<String, Label>,
    lexicon: Lexicon,
    /// One of length 1 for each example, or none at all.
    vectors: Vec<Vec<f32>>,
    solver: Option<Cholesky<f32, Dyn>>,
}

/// The sum of the weights for each key, the highest first.
fn ranked<K: std::hash::Hash + Eq>(votes: impl Iterator<Item = (K, f32)>) -> Vec<(K, f32)> {
    let mut sums = IndexMap::<K, f32>::new();
    votes.for_each(|(key, weight)| *sums.entry(key).or_default() += weight);
    sums.sorted_by(|_, a, _, b| b.total_cmp(a)).collect()
}

impl Hearing {
    /// One that goes by words alone.
    pub fn lexical(character: &Character) -> Self {
        Self::new(examples(&character.card), Vec::new())
    }

    /// One that also goes by meaning. `embed` is to give a vector of length 1 for each sentence.
    pub fn with_meaning(
        character: &Character,
        embed: impl FnOnce(&[&str]) -> Result<Vec<Vec<f32>>>,
    ) -> Result<Self> {
        let examples = examples(&character.card);
        let vectors = embed(&Vec::from_iter(examples.keys().map(String::as_str)))?;
        if vectors.len() != examples.len() {
            fail!("there are {} vectors for {} sentences", vectors.len(), examples.len());
        }
        Ok(Self::new(examples, vectors))
    }

    fn new(examples: IndexMap<String, Label>, vectors: Vec<Vec<f32>>) -> Self {
        let lexicon = Lexicon::new(&Vec::from_iter(examples.keys().map(String::as_str)));
        let mut hearing = Self { examples, lexicon, vectors, solver: None };
        let columns = Vec::from_iter(hearing.examples.keys().enumerate().map(|(index, text)| {
            let mut column =
                hearing.likeness(text, hearing.vectors.get(index).map_or(&[], |it| it));
            column[index] += RIDGE;
            column
        }));
        hearing.solver = DMatrix::from_columns(&columns).cholesky();
        hearing
    }

    /// Whether it was made from the examples that a character has.
    pub fn fits(&self, character: &Character) -> bool {
        self.examples == examples(&character.card)
    }

    fn likeness(&self, text: &str, vector: &[f32]) -> DVector<f32> {
        let mut all = self.lexicon.likeness(text);
        for (likeness, theirs) in all.iter_mut().zip(&self.vectors) {
            let cosine: f32 = vector.iter().zip(theirs).map(|(a, b)| a * b).sum();
            *likeness =
                MEANING * libm::expf(SHARPNESS * (cosine - 1.0)) + (1.0 - MEANING) * *likeness;
        }
        all.into()
    }

    /// None if the text is unclear. `vector` is the text's own, and empty if the hearing is lexical.
    pub fn read(&self, text: &str, vector: &[f32]) -> Option<Reading> {
        let weights = self.solver.as_ref()?.solve(&self.likeness(text, vector));
        let votes = || self.examples.values().zip(weights.iter().copied());
        let classes = ranked(votes().map(|(it, weight)| (&it.class, weight)));
        let ((class, score), (_, second)) = (*classes.first()?, classes.get(1)?);
        let lead = if self.vectors.is_empty() { LEXICAL_LEAD } else { LEAD };
        if &**class == "unclear" || !(score >= SURE && score - second >= lead) {
            return None;
        }
        let own = || votes().filter(|(it, _)| it.class == *class);
        let topics = ranked(votes().filter_map(|(it, weight)| Some((it.topic.as_ref()?, weight))));
        let topic = topics.first().filter(|it| it.1 >= SURE / 2.0).map_or("daily", |it| it.0);
        let risk = ranked(own().map(|(it, weight)| (it.risk, weight))).first()?.0;
        let taboos = ranked(own().filter_map(|(it, weight)| Some((it.taboo.as_ref()?, weight))));
        let taboo = taboos.first().map(|it| it.0.to_string());

        // A beat must have more of the score than all that is no beat.
        let beats =
            own().flat_map(|(it, weight)| it.exchanges.iter().map(move |name| (name, weight)));
        let beats: Vec<(&Name, f32)> = ranked(beats);
        let plain: f32 = own().filter(|(it, _)| it.exchanges.is_empty()).map(|it| it.1).sum();
        let least = beats.first().map_or(0.0, |best| best.1 * 0.6).max(plain).max(SURE / 2.0);
        let exchanges =
            beats.iter().filter(|it| it.1 >= least).map(|it| it.0.to_string()).collect();
        let tags = if taboo.is_some() {
            Tags::new("challenge", topic, 0)
        } else {
            Tags::new(class, topic, risk)
        };
        Some(Reading { tags, exchanges, taboo })
    }
}
