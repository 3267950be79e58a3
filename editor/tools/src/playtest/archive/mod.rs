//! The states that are worth going back to.

mod planning;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Vec3;

use super::{
    Progress,
    findings::{Faults, Suspect},
    map::{Cell, Map, Square},
    memory::Step,
    moves::Move,
    senses::{Milestone, Thing, ThingId},
    task::{Node, Task},
};

/// In metres. Sightings of a thing that are nearer together count as one.
const SAME_PLACE: f32 = 4.0;
/// A dead end is a trap once the player has spent this many ticks in it, and some more for each of its cells.
const TICKS_TO_ESCAPE: [u64; 2] = [5000, 300];

#[derive(Clone)]
struct State {
    node: Arc<Node>,
    place: Option<usize>,
    milestones: Arc<BTreeSet<Milestone>>,
    is_spoilt: bool,
    /// Since the game began.
    ticks: u64,
}

impl State {
    /// Higher is better.
    fn rank(&self) -> (bool, usize) {
        (!self.is_spoilt, self.milestones.len())
    }
}

/// A state, and how often it has been explored from.
struct Entry {
    state: State,
    tries: u32,
}

/// What a cell keeps: the state that is furthest in the story, and the first that came there.
struct Visit {
    best: Entry,
    first: State,
}

/// The latest sight of a square where no bot had stood.
#[derive(Default)]
struct Glimpse {
    place: usize,
    /// From where it was seen, to a point in it.
    way: [Vec3; 2],
    tries: u32,
}

#[derive(Default)]
pub(super) struct Archive {
    pub(super) map: Map,
    /// By their nodes' ids.
    states: Vec<State>,
    visits: BTreeMap<usize, Visit>,
    /// Where the story has come to something new.
    turns: Vec<Entry>,
    /// Each milestone, with the most that have held beside it, in a game that is not spoilt and in any.
    milestones: BTreeMap<(Milestone, bool), usize>,
    /// Open talks, and other menus, by what they say.
    screens: [BTreeMap<u64, Entry>; 2],
    things: BTreeMap<ThingId, Thing>,
    /// Where each has been seen, since a story may move one.
    sightings: BTreeMap<ThingId, Vec<Vec3>>,
    reached: BTreeSet<ThingId>,
    glimpses: BTreeMap<(Arc<str>, Square), Glimpse>,
    faults: Faults,
    pub(super) ticks: u64,
}

impl Archive {
    pub(super) fn progress(&self) -> Progress {
        Progress { ticks: self.ticks, places: self.map.places.len(), faults: self.faults.count() }
    }

    fn has_been_tried_enough(&self, dead_end: &BTreeSet<usize>) -> bool {
        let ticks: u64 = dead_end.iter().map(|place| self.map.places[*place].ticks).sum();
        ticks >= TICKS_TO_ESCAPE[0] + TICKS_TO_ESCAPE[1] * dead_end.len() as u64
    }

    pub(super) fn take_in(&mut self, task: &Task, steps: Vec<(Move, Step)>) {
        let mut last = self.states[task.from.id].clone();
        let (mut place, mut ticks, mut moves) = (last.place, last.ticks, Vec::new());
        for (made, mut step) in steps {
            moves.push(made);
            (self.ticks, ticks) =
                (self.ticks + u64::from(step.ticks), ticks + u64::from(step.ticks));
            // A game that is spoilt says nothing of the level's ways.
            place = if step.is_spoilt {
                step.footing.as_ref().map(|it| self.map.number_of(it))
            } else {
                self.map.follow(place, &step.trail)
            };
            for (id, thing) in step.seen.drain(..) {
                let places = self.sightings.entry(id.clone()).or_default();
                if places.iter().all(|it| it.distance(thing.position) > SAME_PLACE) {
                    places.push(thing.position);
                }
                self.things.insert(id, thing);
            }
            self.reached.extend(step.reached.drain(..));
            self.faults.take_in(&step, ticks, || [last.node.path(), moves.clone()].concat());
            if step.is_final || task.is_blind {
                continue;
            }
            let node = Node {
                id: self.states.len(),
                parent: Some(last.node.clone()),
                moves: moves.clone(),
            };
            let (milestones, place) = (
                Arc::new(std::mem::take(&mut step.milestones)),
                place.filter(|_| step.footing.is_some()),
            );
            let state =
                State { node: node.into(), place, milestones, is_spoilt: step.is_spoilt, ticks };
            for point in step.glimpsed.iter().filter(|_| step.menu.is_none()) {
                let Some(place) = place else { break };
                let glimpse =
                    self.glimpses.entry((step.scene.clone(), Cell::square(*point))).or_default();
                (glimpse.place, glimpse.way) = (place, [step.position, *point]);
            }
            if self.keep(&state, step.menu) {
                self.states.push(state.clone());
                (last, moves) = (state, Vec::new());
            }
        }
    }

    /// Says whether the state is new in any way.
    fn keep(&mut self, state: &State, menu: Option<(u64, bool)>) -> bool {
        let entry = |tries| Entry { state: state.clone(), tries };
        let improve = |known: &mut Entry| {
            let is_further = state.rank() > known.state.rank();
            let is_quicker =
                state.rank() == known.state.rank() && 2 * state.ticks < known.state.ticks;
            if is_further || is_quicker {
                *known = entry(if is_further { known.tries / 2 } else { known.tries });
            }
            is_further || is_quicker
        };
        if let Some((words, is_a_talk)) = menu {
            let screens = &mut self.screens[usize::from(!is_a_talk)];
            return screens
                .get_mut(&words)
                .map(improve)
                .unwrap_or_else(|| screens.insert(words, entry(0)).is_none());
        }
        let Some(place) = state.place else { return false };
        let mut is_a_turn = self.turns.is_empty();
        for milestone in state.milestones.iter() {
            for counts_spoilt in [state.is_spoilt, true] {
                let most = self.milestones.entry((*milestone, counts_spoilt)).or_default();
                is_a_turn |= *most < state.milestones.len();
                *most = state.milestones.len().max(*most);
            }
        }
        self.turns.extend(is_a_turn.then(|| entry(0)));
        let is_better_here = self.visits.get_mut(&place).map(|visit| improve(&mut visit.best));
        is_better_here.unwrap_or_else(|| {
            self.visits.insert(place, Visit { best: entry(0), first: state.clone() }).is_none()
        }) || is_a_turn
    }

    fn trap(&self, dead_end: &BTreeSet<usize>) -> Option<Suspect> {
        let footings =
            Vec::from_iter(dead_end.iter().map(|place| &self.map.places[*place].footing));
        let is_within = |(id, thing): (&ThingId, &Thing)| {
            self.reached.contains(id)
                && footings
                    .iter()
                    .any(|it| it.cell.scene == id.0 && it.position.distance(thing.position) < 2.5)
        };
        // A room that shuts behind the player, with something to do in it, is most likely the level's last.
        let has_a_purpose = self.things.iter().any(is_within) && !self.map.is_a_pit(dead_end);
        if has_a_purpose
            || footings.iter().any(|it| it.may_be_a_trap)
            || !self.has_been_tried_enough(dead_end)
        {
            return None;
        }
        let visits = dead_end.iter().filter_map(|place| self.visits.get(place));
        let states =
            visits.flat_map(|visit| [&visit.first, &visit.best.state]).filter(|it| !it.is_spoilt);
        Some(Suspect::stuck(&footings, states.min_by_key(|it| it.ticks)?.node.path()))
    }

    fn unreached(&self, id: &ThingId, thing: &Thing) -> Suspect {
        let footing = |place: usize| &self.map.places[place].footing;
        let here = self.visits.iter().filter(|(place, _)| footing(**place).cell.scene == id.0);
        let nearest = here.min_by_key(|(place, _)| {
            footing(**place).position.distance_squared(thing.position).to_bits()
        });
        Suspect::unreached(
            id,
            thing,
            nearest.map(|(place, visit)| (footing(*place).cell.clone(), visit.first.node.path())),
        )
    }

    /// The things that no bot has reached, though one should.
    fn missed(&self) -> impl Iterator<Item = (&ThingId, &Thing)> {
        // A scene that the player never stands in, as behind a title, is only for show.
        let played = BTreeSet::from_iter(self.map.places.iter().map(|it| &it.footing.cell.scene));
        self.things.iter().filter(move |(id, thing)| {
            played.contains(&id.0) && !self.reached.contains(*id) && !thing.may_be_unreached
        })
    }

    /// All that is to be reported.
    pub(super) fn suspects(&self) -> Vec<Suspect> {
        let traps = self.map.dead_ends().into_iter().filter_map(|it| self.trap(&it));
        self.faults
            .suspects()
            .into_iter()
            .chain(traps)
            .chain(self.missed().map(|(id, thing)| self.unreached(id, thing)))
            .collect()
    }
}
