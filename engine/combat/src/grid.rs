//! Where the fighters stand, so that finding the near ones does not visit the rest.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{IVec2, Vec3, Vec3Swizzles};
use riposte_world::{Anchor, ChangeCursor, Entity, Parent, Transform, World};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{Fighter, roster::Roster};

/// The side of a cell, in metres.
const CELL: f32 = 4.0;
/// Farther cells count as this one, which leaves room to add to a cell's number.
const LAST_CELL: f32 = (1 << 28) as f32;

#[derive(Clone, Copy)]
pub(crate) struct GridEntry {
    pub(crate) entity: Entity,
    pub(crate) age: u64,
    pub(crate) position: Vec3,
}

/// Fighters by square cells of ground. It is a cache, and no answer depends on its history.
#[derive(Default)]
pub(crate) struct SpatialGrid {
    /// None is empty.
    cells: FxHashMap<IVec2, SmallVec<[GridEntry; 2]>>,
    cell_of: FxHashMap<Entity, IVec2>,
    /// All that have a fighter below them, and some that once had.
    carriers: FxHashSet<Entity>,
    cursor: ChangeCursor,
}

fn cell_at(point: Vec3) -> IVec2 {
    (point.xz() / CELL).floor().map(|it| it.clamp(-LAST_CELL, LAST_CELL)).as_ivec2()
}

/// The cells that are a number of steps from the middle one, along X or Z.
fn ring(middle: IVec2, steps: i32) -> impl Iterator<Item = IVec2> {
    let side = (-steps..steps).map(move |along| IVec2::new(along, steps));
    let sides = side.flat_map(|it| [it, it.perp(), -it, -it.perp()]);
    sides.chain((steps == 0).then_some(IVec2::ZERO)).map(move |offset| middle + offset)
}

impl SpatialGrid {
    /// Takes in what has moved since the last call.
    pub(crate) fn follow(&mut self, world: &World, roster: &Roster) {
        type Placement<'a> = (&'a Transform, &'a Anchor, &'a Parent, &'a Fighter);
        let mut moved = world.ecs.changed_in_any_order::<Placement>(&mut self.cursor);
        let moved = moved.get_or_insert_with(|| {
            *self = Self { cursor: self.cursor, ..Self::default() };
            roster.entities().collect()
        });
        let mut carried = Vec::from_iter(moved.extract_if(.., |it| self.carriers.contains(it)));
        if !carried.is_empty() {
            world.add_descendants(&mut carried);
        }
        let places = world.places_for(moved.len() + carried.len());
        for &entity in moved.iter().chain(&carried) {
            let Some(fighter) = roster.get(entity) else {
                self.remove(entity);
                continue;
            };
            let position = places.of(entity).translation.into();
            self.put(GridEntry { entity, age: fighter.age, position });
            self.carriers
                .extend(std::iter::successors(places.parent(entity), |&it| places.parent(it)));
        }
    }

    fn put(&mut self, entry: GridEntry) {
        let cell = cell_at(entry.position);
        let mut neighbours = self.cells.get_mut(&cell).into_iter().flatten();
        if let Some(old) = neighbours.find(|it| it.entity == entry.entity) {
            *old = entry;
            return;
        }
        self.remove(entry.entity);
        self.cell_of.insert(entry.entity, cell);
        self.cells.entry(cell).or_default().push(entry);
    }

    fn remove(&mut self, entity: Entity) {
        if let Some(cell) = self.cell_of.remove(&entity)
            && let Some(entries) = self.cells.get_mut(&cell)
        {
            entries.retain(|it| it.entity != entity);
            if entries.is_empty() {
                self.cells.remove(&cell);
            }
        }
    }

    /// Offers `accept` those who are within a level distance, by rising cost and then by age, until
    /// it takes one. A cost is at least the level distance, and with none a fighter is passed over.
    pub(crate) fn find(
        &self,
        middle: Vec3,
        range: f32,
        cost: impl Fn(&GridEntry) -> Option<f32>,
        mut accept: impl FnMut(Entity) -> bool,
    ) -> Option<Entity> {
        let rank = |entry: &GridEntry| {
            let is_in_range = (entry.position - middle).xz().length() <= range;
            // The bits of lengths are in the order of those lengths.
            let cost = is_in_range.then(|| cost(entry))??.to_bits();
            Some(Reverse((cost, entry.age, entry.entity)))
        };
        let (centre, mut waiting) = (cell_at(middle), BinaryHeap::new());
        let within_cell = middle.xz() - centre.as_vec2() * CELL;
        let to_edge = within_cell.min(CELL - within_cell).min_element();
        let rounding = 0.01 + 1e-5 * middle.abs().max_element();
        for steps in 0_i32.. {
            // All who are nearer than this have been ranked.
            let mut searched = steps as f32 * CELL + to_edge - rounding;
            if 4 * (steps as usize + 1).pow(2) > self.cells.len() {
                // Going through the remaining cells is less work than looking each one up.
                let rest =
                    self.cells.iter().filter(|it| it.0.chebyshev_distance(centre) >= steps as u32);
                waiting.extend(rest.flat_map(|it| it.1).filter_map(rank));
                searched = f32::INFINITY;
            } else {
                let cells = ring(centre, steps).filter_map(|cell| self.cells.get(&cell));
                waiting.extend(cells.flatten().filter_map(rank));
            }
            let is_last = searched >= range;
            while let Some(&Reverse((cost, _, entity))) = waiting.peek()
                && (is_last || f32::from_bits(cost) < searched)
            {
                if accept(entity) {
                    return Some(entity);
                }
                waiting.pop();
            }
            if is_last || searched == f32::INFINITY {
                break;
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_search_in_a_large_crowd_rates_only_the_nearest() {
        let (mut world, mut grid) = (World::default(), SpatialGrid::default());
        for age in 0..10_000_u16 {
            let position = Vec3::new((age % 100).into(), 0.0, (age / 100).into());
            let entity = world.spawn(&age.to_string(), Transform::at(position));
            grid.put(GridEntry { entity, age: age.into(), position });
        }
        let (middle, rated) = (Vec3::new(48.0, 0.0, 48.5), Cell::new(0));
        let cost = |entry: &GridEntry| {
            rated.set(rated.get() + 1);
            Some(entry.position.distance(middle))
        };
        // Two are as near, and the older comes first.
        assert_eq!(grid.find(middle, 1000.0, cost, |_| true), world.find("4848"));
        assert!(rated.get() <= 9 * 16, "{} were rated", rated.get());
    }
}
