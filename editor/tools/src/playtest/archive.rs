//! The states that are worth going back to, and the choice of where to explore next.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use fastrand::Rng;
use glam::Vec3;

use super::{
    Progress,
    choice::weighted,
    findings::{Faults, Suspect},
    map::{Cell, Map, Square},
    memory::Step,
    moves::{Jumps, Move},
    senses::{Milestone, Thing, ThingId, ThingKind, having_reached, having_tried},
    task::{Node, Task},
};

/// How long a bot does as it likes, in ticks.
const FREE_TICKS: u32 = 360;
const BLIND_TICKS: u32 = 3600;
const TRIES_AT_A_GLIMPSE: u32 = 3;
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
    reached: BTreeSet<ThingId>,
    glimpses: BTreeMap<(Arc<str>, Square), Glimpse>,
    faults: Faults,
    pub(super) ticks: u64,
}

/// Picks mostly those that have been tried least, and counts the try.
fn least_tried<'a>(
    entries: impl Iterator<Item = &'a mut Entry>,
    random: &mut Rng,
) -> Option<State> {
    let weigh = |entry: &'a mut Entry| {
        let (tries, progress) =
            (f64::from(entry.tries + 1), (entry.state.milestones.len() + 1) as f64);
        let weight = progress / (tries * tries) * if entry.state.is_spoilt { 0.3 } else { 1.0 };
        (entry, weight)
    };
    let entry = weighted(entries.map(weigh), random)?;
    entry.tries += 1;
    Some(entry.state.clone())
}

impl Archive {
    pub(super) fn progress(&self) -> Progress {
        Progress { ticks: self.ticks, places: self.map.places.len(), faults: self.faults.count() }
    }

    fn has_been_tried_enough(&self, dead_end: &BTreeSet<usize>) -> bool {
        let ticks: u64 = dead_end.iter().map(|place| self.map.places[*place].ticks).sum();
        ticks >= TICKS_TO_ESCAPE[0] + TICKS_TO_ESCAPE[1] * dead_end.len() as u64
    }

    /// The places in dead ends that may yet have a way out.
    fn doubtful(&self) -> Vec<usize> {
        let dead_ends =
            self.map.dead_ends().into_iter().filter(|it| !self.has_been_tried_enough(it));
        dead_ends
            .flatten()
            .filter(|place| self.visits.get(place).is_some_and(|it| !it.best.state.is_spoilt))
            .collect()
    }

    fn task(&self, state: State, route: Vec<Move>, is_blind: bool, random: &mut Rng) -> Task {
        let free_ticks = if is_blind { BLIND_TICKS } else { FREE_TICKS };
        let known = state.place.map(|it| self.map.known_around(it)).unwrap_or_default();
        Task { from: state.node, route, free_ticks, known, seed: random.u64(..), is_blind }
    }

    /// Tries to get out of each dead end that is still in doubt.
    pub(super) fn plan_escapes(&self, count: usize, random: &mut Rng) -> Vec<Task> {
        let doubtful = self.doubtful();
        let task = |_| {
            Some(self.task(
                self.visits[random.choice(&doubtful)?].best.state.clone(),
                Vec::new(),
                false,
                random,
            ))
        };
        (0..count).filter_map(task).collect()
    }

    pub(super) fn plan(&mut self, count: usize, is_blind: bool, random: &mut Rng) -> Vec<Task> {
        if self.states.is_empty() {
            let node = Arc::new(Node { id: 0, parent: None, moves: Vec::new() });
            self.states.push(State {
                node,
                place: None,
                milestones: Arc::default(),
                is_spoilt: false,
                ticks: 0,
            });
        }
        self.glimpses.retain(|square, _| !self.map.knows(square));
        let doubtful = self.doubtful();
        let task = |_| {
            let (state, route) = if is_blind { None } else { self.choose(&doubtful, random) }
                .unwrap_or_else(|| (self.states[0].clone(), vec![Move::wait(10)]));
            self.task(state, route, is_blind, random)
        };
        (0..count).map(task).collect()
    }

    fn choose(&mut self, doubtful: &[usize], random: &mut Rng) -> Option<(State, Vec<Move>)> {
        if let Some(probe) =
            (random.u32(..100) < 40).then(|| self.towards_a_glimpse(random)).flatten()
        {
            return Some(probe);
        }
        let roll = random.u32(..100);
        if let Some(probe) = (roll >= 92).then(|| self.beside_a_fall(random)).flatten() {
            return Some(probe);
        }
        let chosen = match roll {
            0..22 => {
                if let Some(state) = least_tried(self.turns.iter_mut(), random) {
                    let route = self.errand(&state, random);
                    return Some((state, route));
                }
                None
            }
            22..32 => least_tried(self.screens[0].values_mut(), random),
            32..37 => {
                return Some((least_tried(self.turns.iter_mut(), random)?, vec![Move::Pause]));
            }
            37..42 => least_tried(self.screens[1].values_mut(), random),
            42..60 => random.choice(doubtful).map(|place| self.visits[place].best.state.clone()),
            _ => None,
        };
        let by_place = |archive: &mut Self, random: &mut Rng| {
            let best =
                least_tried(archive.visits.values_mut().map(|visit| &mut visit.best), random)?;
            // The furthest in the story may be at a dead end of it.
            Some(
                best.place
                    .filter(|_| random.u32(..5) == 0)
                    .map_or(best, |place| archive.visits[&place].first.clone()),
            )
        };
        let state = chosen
            .or_else(|| by_place(self, random))
            .or_else(|| least_tried(self.screens[1].values_mut(), random))?;
        Some((state, Vec::new()))
    }

    fn towards_a_glimpse(&mut self, random: &mut Rng) -> Option<(State, Vec<Move>)> {
        let open = self.glimpses.values_mut().filter(|it| it.tries < TRIES_AT_A_GLIMPSE);
        let weighed = open.map(|glimpse| {
            let weight = 1.0 / f64::from(1 + 4 * glimpse.tries);
            (glimpse, weight)
        });
        let glimpse = weighted(weighed, random)?;
        glimpse.tries += 1;
        let jumps = if glimpse.tries == 2 { Jumps::OverGaps } else { Jumps::WhenBlocked };
        let moves = glimpse.way.map(|to| Move::Go { to, within: 0.3, runs: true, jumps });
        Some((self.visits.get(&glimpse.place)?.best.state.clone(), moves.into()))
    }

    /// Runs at the edge a little beyond a known fall, so that the falls along one edge join up.
    fn beside_a_fall(&self, random: &mut Rng) -> Option<(State, Vec<Move>)> {
        let (scene, edge) = self.faults.end_of_an_edge(random)?;
        let aside =
            Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5).normalize_or(Vec3::X) * 4.0;
        let footings = self.visits.keys().map(|place| (place, &self.map.places[*place].footing));
        let near = Vec::from_iter(
            footings.filter(|(_, it)| it.cell.scene == scene && it.position.distance(edge) < 6.0),
        );
        let inland = near
            .iter()
            .map(|(_, it)| it.position - edge)
            .sum::<Vec3>()
            .with_y(0.0)
            .normalize_or_zero();
        let (place, footing) = near
            .iter()
            .min_by_key(|(_, it)| it.position.distance(edge + aside + inland).to_bits())?;
        let beyond = footing.position + aside * 0.5 - inland * 8.0;
        Some((self.visits[place].best.state.clone(), vec![Move::towards(beyond, 0.5)]))
    }

    /// A way to one or two things, with those first that this state or any has yet to reach.
    fn errand(&self, state: &State, random: &mut Rng) -> Vec<Move> {
        let (mut moves, Some(mut from)) = (Vec::new(), state.place) else { return Vec::new() };
        let scene = &self.map.places[from].footing.cell.scene;
        for _ in 0..random.u32(1..=2) {
            let weigh = |(id, thing): (&ThingId, &Thing)| {
                let weight = match thing.kind {
                    ThingKind::Scripted => {
                        0.5 + 3.0 * f64::from(!state.milestones.contains(&having_tried(id)))
                    }
                    _ => {
                        let is_new_here = !state.milestones.contains(&having_reached(id));
                        1.0 + 4.0 * f64::from(is_new_here)
                            + 4.0 * f64::from(!self.reached.contains(id))
                    }
                };
                ((thing.position, thing.kind), weight)
            };
            let anywhere = (
                self.map.places[random.usize(..self.map.places.len())].footing.position,
                ThingKind::Trigger,
            );
            let here = self.things.iter().filter(|(id, _)| id.0 == *scene).map(weigh);
            let Some((goal, kind)) = weighted(here.chain([(anywhere, 3.0)]), random) else {
                break;
            };
            let (points, end) = self.map.route(from, goal);
            moves.extend(points.into_iter().map(|point| Move::towards(point, 0.8)));
            moves
                .push(Move::towards(goal, if kind == ThingKind::Interactable { 1.0 } else { 0.3 }));
            moves.push(Move::Use);
            // Some faults show only when a thing is used again.
            for _ in 0..random.u32(..8).saturating_sub(4) {
                moves.extend([Move::wait(20), Move::Use]);
            }
            from = end;
        }
        moves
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
            self.things.extend(step.seen.drain(..));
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

    /// All that is to be reported.
    pub(super) fn suspects(&self) -> Vec<Suspect> {
        let traps = self.map.dead_ends().into_iter().filter_map(|it| self.trap(&it));
        // A scene that the player never stands in, as behind a title, is only for show.
        let played = BTreeSet::from_iter(self.map.places.iter().map(|it| &it.footing.cell.scene));
        let missed = self.things.iter().filter(|(id, thing)| {
            played.contains(&id.0) && !self.reached.contains(id) && !thing.may_be_unreached
        });
        self.faults
            .suspects()
            .into_iter()
            .chain(traps)
            .chain(missed.map(|(id, thing)| self.unreached(id, thing)))
            .collect()
    }
}
