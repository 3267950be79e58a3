//! A beam search. It keeps states that lead on some axis or come near a secret, at each point of the story.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use super::state::{Move, State};
use crate::{Character, name::Name, rules::Act};

/// How many states go on from each turn, and how many are tried for each at most.
const BEAM: usize = 250;
const MOST_TRIES: usize = 6000;
/// How many states of each turn are kept as typical situations.
const SAMPLES_PER_TURN: usize = 6;

pub(super) struct Search<'a> {
    /// The first state in which each secret is told.
    pub(super) routes: HashMap<Name, State<'a>>,
    /// Each thing that can be said, with the first state in which it can.
    pub(super) origins: Vec<(Move, State<'a>)>,
    pub(super) samples: Vec<State<'a>>,
    pub(super) best: State<'a>,
    pub(super) count: usize,
}

impl<'a> Search<'a> {
    pub(super) fn run(character: &'a Character, typed: &'a [Act], turns: usize) -> Self {
        let start = State::start(character, typed);
        let (routes, origins, samples) = Default::default();
        let mut search = Self { routes, origins, samples, best: start.clone(), count: 0 };
        let (mut seen, mut beam) = (HashSet::from([start.identity()]), vec![start]);
        for _ in 0..turns {
            let stride = beam.len().div_ceil(SAMPLES_PER_TURN).max(1);
            search.samples.extend(beam.iter().step_by(stride).cloned());
            let mut next = Vec::new();
            for state in &beam {
                if next.len() < MOST_TRIES {
                    let steps = state.moves().into_iter().map(|step| search.try_move(state, step));
                    next.extend(steps.filter(|it| seen.insert(it.identity())));
                }
            }
            beam = search.narrow(next);
        }
        Self { count: seen.len(), ..search }
    }

    /// Adds what another search has found. The samples stay, since they are for judging the choices.
    pub(super) fn join(&mut self, other: Self) {
        for (secret, state) in other.routes {
            self.routes.entry(secret).or_insert(state);
        }
        for (step, origin) in other.origins {
            if self.is_new(&step) {
                self.origins.push((step, origin));
            }
        }
        if other.best.favour() > self.best.favour() {
            self.best = other.best;
        }
        self.count += other.count;
    }

    fn is_new(&self, step: &Move) -> bool {
        match step {
            Move::Say(_) => self.origins.iter().all(|it| it.0 != *step),
            // One for each intent, or its topics and risks would fill the report with one loop.
            Move::Type(typed) => !self.origins.iter().any(|(known, _)| {
                matches!(known, Move::Say(act) | Move::Type(act) if act.exchange.is_none()
                    && act.tags.intent == typed.tags.intent && act.taboo == typed.taboo)
            }),
            Move::Game(_) => false,
        }
    }

    fn try_move(&mut self, state: &State<'a>, step: Move) -> State<'a> {
        let next = state.after(&step);
        for secret in &next.story.bond(next.character).marks.told {
            self.routes.entry(secret.clone()).or_insert_with(|| next.clone());
        }
        if next.favour() > self.best.favour() {
            self.best = next.clone();
        }
        if self.is_new(&step) {
            self.origins.push((step, state.clone()));
        }
        next
    }

    /// Less is better in each.
    fn measures(&self, state: &State) -> Vec<i64> {
        let (now, secrets) = (state.situation(), state.character.card.secrets.iter());
        let sought = secrets.filter(|(name, _)| !self.routes.contains_key(*name));
        let nearness = sought.map(|(_, it)| it.unlock.shortfall(true, &|it| now.read(it)));
        let favours = [state.favour()].into_iter().chain(state.favours());
        nearness.chain(favours.map(|it| -i64::from(it))).collect()
    }

    /// Half are the leaders of all, and half those of each chapter, so that the story is explored too.
    fn narrow(&self, states: Vec<State<'a>>) -> Vec<State<'a>> {
        let measures = Vec::from_iter(states.iter().map(|it| self.measures(it)));
        let orders = Vec::from_iter((0..measures.first().map_or(0, Vec::len)).map(|by| {
            let mut order = Vec::from_iter(0..states.len());
            order.sort_by_key(|&it| (measures[it][by], &measures[it]));
            order
        }));
        let by_merit = (0..states.len()).flat_map(|rank| orders.iter().map(move |it| it[rank]));
        let by_merit = indexmap::IndexSet::<usize>::from_iter(by_merit);
        let mut chapters = IndexMap::<u64, Vec<usize>>::new();
        by_merit.iter().for_each(|&it| chapters.entry(states[it].chapter()).or_default().push(it));
        let by_chapter =
            (0..BEAM).flat_map(|rank| chapters.values().filter_map(move |it| it.get(rank)));
        let kept =
            BTreeSet::from_iter(by_merit.iter().take(BEAM / 2).chain(by_chapter.take(BEAM / 2)));
        states.into_iter().enumerate().filter(|it| kept.contains(&it.0)).map(|it| it.1).collect()
    }
}
