//! Searches the choices of a card for ways to get too much, and for what cannot be got at all.

mod loops;
mod search;
mod state;

use serde::Serialize;

use crate::{Character, hearing};
use search::Search;
use state::{Move, State};

/// An intent that is best in this share of the situations leaves nothing to decide.
const DOMINANT_SHARE: f64 = 0.9;

/// A fault in a card's design, or the way to a secret.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// `dominant`, `loop`, `unreachable` or, which is no fault, `route`.
    pub kind: &'static str,
    /// What was found, in a sentence.
    pub text: String,
    /// The steps that show it.
    pub moves: Vec<String>,
}

/// A line of a plot.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Curve {
    /// What it shows.
    pub name: String,
    /// At the start, and after each turn.
    pub values: Vec<i32>,
}

/// What the farming finder reports.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Farming {
    /// Dominant choices, loops that keep paying, and secrets that were not reached.
    pub problems: Vec<Finding>,
    /// The shortest way that was found to each of the other secrets.
    pub routes: Vec<Finding>,
    /// What repeating one thing yields: the points won on all axes, less those lost.
    pub repeating: Vec<Curve>,
    /// Each axis along the sequence that yielded most.
    pub best: Vec<Curve>,
    /// How many different states were looked at.
    pub states: usize,
}

impl Farming {
    /// How many turns a search goes unless it is told otherwise.
    pub const USUAL_TURNS: usize = 30;
    /// The title of the plot of [`repeating`](Self::repeating), and that of [`best`](Self::best).
    pub const TITLES: [&str; 2] =
        ["Points won by repeating one thing", "Axes along the best sequence"];

    /// Searches sequences of up to some turns. It tries all that any seed could offer or a player
    /// could type, and lets the game set each of the card's `from_game` at any time.
    pub fn find(character: &Character, turns: usize) -> Self {
        let typed = hearing::possible_acts(&character.card);
        // The many things that can be typed would crowd the choices out of a single beam.
        let mut search = Search::run(character, &[], turns);
        search.join(Search::run(character, &typed, turns));
        let (mut problems, mut routes) = (dominant(&search.samples), Vec::new());
        let (loops, repeating) = loops::find(&search.origins, turns);
        problems.extend(loops);
        for name in character.card.secrets.keys() {
            match search.routes.get(name).map(State::steps) {
                Some(moves) => {
                    let text = format!("the secret {name} can be reached in {} moves", moves.len());
                    routes.push(Finding { kind: "route", text, moves });
                }
                None => {
                    let text = format!(
                        "no sequence of {turns} moves was found that reaches the secret {name}"
                    );
                    problems.push(Finding { kind: "unreachable", text, moves: Vec::new() });
                }
            }
        }
        Self { problems, routes, repeating, best: search.best.history(), states: search.count }
    }
}

/// The intent that does at least as well as every other on each axis, and better on one, if any does.
fn best_intent(state: &State) -> Option<String> {
    let fresh = state.refreshed();
    let outcome = |step: Move| match &step {
        Move::Say(act) if act.exchange.is_none() => {
            Some((act.tags.intent.clone(), fresh.after(&step).favours()))
        }
        _ => None,
    };
    let all = Vec::from_iter(fresh.moves().into_iter().filter_map(outcome));
    let beats =
        |ours: &Vec<i32>, theirs| ours != theirs && ours.iter().zip(theirs).all(|(a, b)| a >= b);
    let best = all
        .iter()
        .find(|(intent, ours)| all.iter().all(|it| it.0 == *intent || beats(ours, &it.1)));
    best.map(|it| it.0.clone())
}

fn dominant(samples: &[State]) -> Vec<Finding> {
    let mut wins = indexmap::IndexMap::<String, usize>::new();
    samples.iter().filter_map(best_intent).for_each(|it| *wins.entry(it).or_default() += 1);
    wins.retain(|_, count| *count as f64 >= DOMINANT_SHARE * samples.len() as f64);
    let describe = |(intent, count)| Finding {
        kind: "dominant",
        text: format!(
            "until it wears out, {intent} is the best choice on every axis in {count} of {} situations",
            samples.len()
        ),
        moves: Vec::new(),
    };
    wins.into_iter().map(describe).collect()
}
