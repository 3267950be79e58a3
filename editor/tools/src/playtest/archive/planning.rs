//! The choice of where to explore next.

use std::sync::Arc;

use fastrand::Rng;
use glam::Vec3;

use super::{Archive, Entry, State, Visit};
use crate::playtest::{
    choice::weighted,
    moves::{Jumps, Move},
    senses::{Thing, ThingId, ThingKind, having_reached, having_tried},
    task::{Node, Task},
};

/// How long a bot does as it likes, in ticks.
const FREE_TICKS: u32 = 360;
const BLIND_TICKS: u32 = 3600;
const TRIES_AT_A_GLIMPSE: u32 = 3;
/// In metres. A longer step between two places is a fall or a teleport, which may not happen again.
const LONGEST_WALK: f32 = 6.0;
/// How many of the places around a thing it is approached from, since the nearest may be behind a wall.
const APPROACHES: usize = 10;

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

/// The moves that go straight to a thing and use it.
fn using(goal: Vec3, kind: ThingKind) -> Vec<Move> {
    match kind {
        ThingKind::Interactable => vec![Move::towards(goal, 1.0), Move::Use],
        ThingKind::Ladder(top) => vec![Move::towards(goal, 0.3), Move::Climb(top)],
        ThingKind::Trigger | ThingKind::Scripted => vec![Move::towards(goal, 0.3), Move::Use],
    }
}

impl Archive {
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
    pub(in crate::playtest) fn plan_escapes(&self, count: usize, random: &mut Rng) -> Vec<Task> {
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

    pub(in crate::playtest) fn plan(
        &mut self,
        count: usize,
        is_blind: bool,
        random: &mut Rng,
    ) -> Vec<Task> {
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
        if let Some(climb) = self.up_a_ladder(5, random) {
            return Some(climb);
        }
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

    /// The visits to the places of a scene, with how far each is from a point.
    fn visits_around(&self, scene: &str, point: Vec3) -> impl Iterator<Item = (f32, &Visit)> {
        self.visits.iter().filter_map(move |(place, visit)| {
            let footing = &self.map.places[*place].footing;
            (*footing.cell.scene == *scene).then(|| (footing.position.distance(point), visit))
        })
    }

    /// A state in one of the places that are nearest to a point.
    fn state_near(&self, scene: &str, point: Vec3, random: &mut Rng) -> Option<State> {
        let mut visits = Vec::from_iter(self.visits_around(scene, point));
        visits.sort_by(|a, b| a.0.total_cmp(&b.0));
        visits.truncate(APPROACHES);
        let (_, visit) = random.choice(visits)?;
        Some(if random.bool() { &visit.first } else { &visit.best.state }.clone())
    }

    /// With some chance in a hundred, climbs a ladder that a bot has come near and none has stood above.
    fn up_a_ladder(&self, chance: u32, random: &mut Rng) -> Option<(State, Vec<Move>)> {
        let ladders = self.things.iter().filter_map(|((scene, _), thing)| {
            let ThingKind::Ladder(top) = thing.kind else { return None };
            let is_known = |point, within| self.visits_around(scene, point).any(|it| it.0 < within);
            (is_known(thing.position, LONGEST_WALK) && !is_known(top, 1.5)).then_some((
                scene,
                thing.position,
                top,
            ))
        });
        let (scene, foot, top) =
            random.choice(Vec::from_iter(ladders)).filter(|_| random.u32(..100) < chance)?;
        Some((self.state_near(scene, foot, random)?, using(foot, ThingKind::Ladder(top))))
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
                    ThingKind::Ladder(_) => 0.5,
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
            let (way, end) = self.way_to_use(from, goal, kind, f32::INFINITY);
            moves.extend(way);
            // Some faults show only when a thing is used again.
            for _ in 0..random.u32(..8).saturating_sub(4) {
                moves.extend([Move::wait(20), Move::Use]);
            }
            from = end;
        }
        moves
    }

    /// Tries for each thing that is still unreached.
    pub(in crate::playtest) fn plan_last_tries(&self, count: usize, random: &mut Rng) -> Vec<Task> {
        let mut missed = Vec::from_iter(self.missed());
        random.shuffle(&mut missed);
        let task = |&(id, thing): &(&ThingId, &Thing)| {
            let (state, route) =
                self.up_a_ladder(20, random).or_else(|| self.approach(id, thing, random))?;
            Some(Task { free_ticks: FREE_TICKS / 6, ..self.task(state, route, false, random) })
        };
        missed.iter().cycle().take(count).filter_map(task).collect()
    }

    /// A way to a thing from beside it, or from any turn of the story, which may be what it waits for.
    fn approach(
        &self,
        id: &ThingId,
        thing: &Thing,
        random: &mut Rng,
    ) -> Option<(State, Vec<Move>)> {
        let goal = *random.choice(&self.sightings[id])?;
        if random.bool() {
            return Some((self.state_near(&id.0, goal, random)?, using(goal, thing.kind)));
        }
        let turns = self.turns.iter().map(|it| &it.state).filter(|it| !it.is_spoilt);
        let here = turns
            .filter_map(|state| Some((state, state.place?)))
            .filter(|(_, place)| self.map.places[*place].footing.cell.scene == id.0);
        let (state, from) = random.choice(Vec::from_iter(here))?;
        Some((state.clone(), self.way_to_use(from, goal, thing.kind, LONGEST_WALK).0))
    }

    /// The moves that go to a thing and use it, and the known place that is nearest to it.
    fn way_to_use(
        &self,
        from: usize,
        goal: Vec3,
        kind: ThingKind,
        longest_step: f32,
    ) -> (Vec<Move>, usize) {
        let (points, end) = self.map.route(from, goal, longest_step);
        let mut moves = Vec::from_iter(points.into_iter().map(|point| Move::towards(point, 0.8)));
        moves.extend(using(goal, kind));
        (moves, end)
    }
}
