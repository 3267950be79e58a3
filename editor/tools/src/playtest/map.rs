//! Where the player has stood, and which steps between those places have been seen.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use glam::Vec3;
use riposte_game::Simulation;
use riposte_sim::Intended;
use serde::{Deserialize, Serialize};

use super::senses::clearance;

/// In metres. A cell is half as high.
pub const CELL_SIZE: f32 = 2.0;
/// A larger part of a level that has no way back is taken to be its next part.
const LARGEST_TRAP: usize = 60;
/// How far around a bot is told where others have been, in metres.
const SURROUNDINGS: Vec3 = Vec3::new(30.0, 4.0, 30.0);

pub(super) type Square = [i32; 2];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Cell {
    index: [i32; 3],
    /// A wall through a cell parts it: 0 is in sight of its middle, and 1 to 4 are hidden quarters.
    part: u8,
    pub(super) scene: Arc<str>,
}

impl Cell {
    pub(super) fn at(scene: &Arc<str>, position: Vec3) -> Self {
        // Floors tend to lie at whole and half metres, so the layers part elsewhere.
        let scaled = Vec3::new(position.x / CELL_SIZE, position.y + 0.27, position.z / CELL_SIZE);
        Self { index: scaled.floor().as_ivec3().into(), part: 0, scene: scene.clone() }
    }

    pub(super) fn stood_in(sim: &Simulation, scene: &Arc<str>, position: Vec3) -> Self {
        let cell = Self::at(scene, position);
        let way = cell.middle(position.y) - position;
        let is_hidden = clearance(sim, position, way, way.length()) < way.length();
        Self {
            part: if is_hidden { 1 + u8::from(way.x > 0.0) + 2 * u8::from(way.z > 0.0) } else { 0 },
            ..cell
        }
    }

    /// Seen from above.
    pub(super) fn square(position: Vec3) -> Square {
        [position.x, position.z].map(|it| (it / CELL_SIZE).floor() as i32)
    }

    fn middle(&self, height: f32) -> Vec3 {
        let [x, _, z] = self.index.map(|it| (it as f32 + 0.5) * CELL_SIZE);
        Vec3::new(x, height, z)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Footing {
    pub(super) cell: Cell,
    pub(super) position: Vec3,
    pub(super) may_be_a_trap: bool,
}

impl Footing {
    pub(super) fn new(sim: &Simulation, cell: Cell, position: Vec3) -> Self {
        Self {
            cell,
            position,
            may_be_a_trap: Intended::holds(&sim.world, position + Vec3::Y * 0.1, |it| it.traps),
        }
    }
}

/// A part of the player's way.
#[derive(Serialize, Deserialize)]
pub(super) enum Mark {
    /// For some ticks.
    Stood(Footing, u32),
    /// The next footing is the first in a scene.
    Began,
    /// By a death, a fall or another scene.
    Left,
    /// A menu or a load may have moved the player, which says nothing of the level's ways.
    Broke,
}

pub(super) struct Place {
    pub(super) footing: Footing,
    next: BTreeSet<usize>,
    /// Whether the player has begun a scene here, or has left from here by a death, a fall or another scene.
    is_a_way_out: bool,
    pub(super) ticks: u64,
}

#[derive(Default)]
pub(super) struct Map {
    pub(super) places: Vec<Place>,
    numbers: BTreeMap<Cell, usize>,
    squares: BTreeSet<(Arc<str>, Square)>,
}

impl Map {
    pub(super) fn number_of(&mut self, footing: &Footing) -> usize {
        let number = *self.numbers.entry(footing.cell.clone()).or_insert(self.places.len());
        self.squares.insert((footing.cell.scene.clone(), Cell::square(footing.position)));
        match self.places.get_mut(number) {
            None => self.places.push(Place {
                footing: footing.clone(),
                next: BTreeSet::new(),
                is_a_way_out: false,
                ticks: 0,
            }),
            // Routes lead through these points, so one that is clear of the walls is best.
            Some(Place { footing: known, .. }) => {
                let off_middle = |it: &Footing| it.position.distance(it.cell.middle(it.position.y));
                known.may_be_a_trap |= footing.may_be_a_trap;
                if off_middle(footing) < off_middle(known) {
                    known.position = footing.position;
                }
            }
        }
        number
    }

    /// Follows a trail on from a place, and returns the place where it ends.
    pub(super) fn follow(&mut self, mut last: Option<usize>, trail: &[Mark]) -> Option<usize> {
        let mut has_begun = false;
        for mark in trail {
            match (mark, last.take()) {
                (Mark::Stood(footing, ticks), before) => {
                    let now = self.number_of(footing);
                    if let Some(before) = before {
                        self.places[before].next.insert(now);
                    }
                    self.places[now].is_a_way_out |= std::mem::take(&mut has_begun);
                    self.places[now].ticks += u64::from(*ticks);
                    last = Some(now);
                }
                (Mark::Began, _) => has_begun = true,
                (Mark::Left, Some(before)) => self.places[before].is_a_way_out = true,
                (Mark::Left | Mark::Broke, _) => {}
            }
        }
        last
    }

    /// The points on the shortest known way from a place to the one that it leads to which is nearest a goal.
    pub(super) fn route(&self, from: usize, goal: Vec3, longest_step: f32) -> (Vec<Vec3>, usize) {
        let position = |place: usize| self.places[place].footing.position;
        let (mut before, mut queue) = (BTreeMap::from([(from, from)]), VecDeque::from([from]));
        while let Some(place) = queue.pop_front() {
            let is_near =
                |next: &&usize| position(**next).distance(position(place)) <= longest_step;
            for next in self.places[place].next.iter().filter(is_near) {
                before.entry(*next).or_insert_with(|| {
                    queue.push_back(*next);
                    place
                });
            }
        }
        let distance = |place: &&usize| position(**place).distance_squared(goal).to_bits();
        let end = *before.keys().min_by_key(distance).unwrap_or(&from);
        let back = std::iter::successors(Some(end), |place| Some(before[place]))
            .take_while(|place| *place != from);
        (Vec::from_iter(back).into_iter().rev().map(position).collect(), end)
    }

    pub(super) fn knows(&self, square: &(Arc<str>, Square)) -> bool {
        self.squares.contains(square)
    }

    /// Where the player has stood, near a place.
    pub(super) fn known_around(&self, place: usize) -> BTreeSet<Square> {
        let middle = &self.places[place].footing;
        let is_near = |it: &&Footing| {
            (it.position - middle.position).abs().cmplt(SURROUNDINGS).all()
                && it.cell.scene == middle.cell.scene
        };
        self.places
            .iter()
            .map(|it| &it.footing)
            .filter(is_near)
            .map(|it| Cell::square(it.position))
            .collect()
    }

    /// All that a place leads to, unless that is much, or has a way out.
    fn enclosure(&self, from: usize) -> Option<BTreeSet<usize>> {
        let (mut all, mut pending) = (BTreeSet::from([from]), vec![from]);
        while let Some(place) = pending.pop().map(|it| &self.places[it]) {
            if place.is_a_way_out || all.len() > LARGEST_TRAP {
                return None;
            }
            pending.extend(place.next.iter().filter(|next| all.insert(**next)));
        }
        Some(all)
    }

    /// The small sets of places that lead to each other, and to nowhere else so far.
    pub(super) fn dead_ends(&self) -> Vec<BTreeSet<usize>> {
        let all = Vec::from_iter((0..self.places.len()).map(|place| self.enclosure(place)));
        let is_innermost = |(place, own): &(usize, &BTreeSet<usize>)| {
            own.first() == Some(place)
                && own
                    .iter()
                    .all(|other| all[*other].as_ref().is_some_and(|it| it.len() == own.len()))
        };
        let enclosed =
            all.iter().enumerate().filter_map(|(place, own)| Some((place, own.as_ref()?)));
        enclosed.filter(is_innermost).map(|(_, own)| own.clone()).collect()
    }

    /// Whether every step into some places is a drop.
    pub(super) fn is_a_pit(&self, inside: &BTreeSet<usize>) -> bool {
        let height = |place: &usize| self.places[*place].footing.position.y;
        let outside = (0..self.places.len()).filter(|place| !inside.contains(place));
        outside.into_iter().all(|from| {
            self.places[from].next.intersection(inside).all(|to| height(to) < height(&from) - 1.0)
        })
    }

    pub(super) fn visited(&self) -> BTreeMap<Arc<str>, Vec<Vec3>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        let mut seen = BTreeSet::new();
        for Footing { cell, position, .. } in self.places.iter().map(|it| &it.footing) {
            if seen.insert((cell.index, &cell.scene)) {
                all.entry(cell.scene.clone()).or_default().push(cell.middle(position.y));
            }
        }
        all
    }
}
