//! Finds one or two things that pay however often they are said.

use super::{
    Curve, Finding,
    state::{Move, State},
};
use crate::rules::Act;

/// Pairs are tried among this many moves, the earliest to come up.
const MOST_PAIRED: usize = 40;
const MOST_LOOPS: usize = 12;

/// None if a step cannot be taken when it is due.
fn round<'a>(state: &State<'a>, cycle: &[&Move]) -> Option<State<'a>> {
    cycle.iter().try_fold(state.clone(), |state, step| {
        state.moves().contains(step).then(|| state.after(step))
    })
}

/// What a round still yields when all that wears out has.
fn lasting_pay(origin: &State, cycle: &[&Move]) -> Option<String> {
    let (character, mut worn) = (origin.character, origin.clone());
    for _ in 0..character.card.repeats.as_ref().map_or(0, Vec::len) + 3 {
        worn = round(&worn, cycle)?;
        // An axis that the loop has filled would hide that it still pays.
        worn.story.bond_mut(character).axes.clone_from(&origin.story.bond(character).axes);
    }
    let after = round(&worn, cycle)?;
    let axes = character.card.axes.iter().filter_map(|(name, axis)| {
        let change = after.story.level(character, name) - worn.story.level(character, name);
        (change * axis.favour() > 0).then(|| format!("{name} {change:+}"))
    });
    let items = after.story.plot.items.iter().filter_map(|(name, count)| {
        let gain = count.saturating_sub(worn.story.plot.read("item", name));
        (gain > 0).then(|| format!("item.{name} {gain:+}"))
    });
    Some(Vec::from_iter(axes.chain(items)).join(", ")).filter(|it| !it.is_empty())
}

fn name_of(cycle: &[&Move]) -> String {
    Vec::from_iter(cycle.iter().map(ToString::to_string)).join(", then ")
}

fn curve(origin: &State, cycle: &[&Move], turns: usize) -> Curve {
    let mut steps = cycle.iter().cycle();
    let states = std::iter::successors(Some(origin.clone()), |it| round(it, &[steps.next()?]));
    let values = states.take(turns + 1).map(|it| it.favour() - origin.favour()).collect();
    Curve { name: name_of(cycle), values }
}

/// The loops, and a curve for each of them and for one choice of each intent.
pub(super) fn find(origins: &[(Move, State)], turns: usize) -> (Vec<Finding>, Vec<Curve>) {
    let (mut findings, mut curves) = (Vec::new(), Vec::new());
    let mut pays = |origin: &State, cycle: &[&Move]| {
        let pay = lasting_pay(origin, cycle);
        if let Some(pay) = pay.as_ref().filter(|_| findings.len() < MOST_LOOPS) {
            let text = format!("repeating {} keeps paying {pay} a round", name_of(cycle));
            let moves = origin.steps().into_iter().chain(cycle.iter().map(ToString::to_string));
            findings.push(Finding { kind: "loop", text, moves: moves.collect() });
            curves.push(curve(origin, cycle, turns));
        }
        pay.is_some()
    };
    let mut idle = Vec::from_iter(origins.iter().filter(|(step, origin)| !pays(origin, &[step])));
    idle.truncate(MOST_PAIRED);
    for (index, (first, origin)) in idle.iter().enumerate() {
        for (second, later) in &idle[index + 1..] {
            if !pays(origin, &[first, second]) {
                pays(later, &[second, first]);
            }
        }
    }
    let mut intents = std::collections::HashSet::new();
    for (step, origin) in idle {
        if let Move::Say(Act { tags, exchange: None, .. }) = step
            && intents.insert(&tags.intent)
        {
            curves.push(curve(origin, &[step], turns));
        }
    }
    (findings, curves)
}
