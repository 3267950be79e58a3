//! Where all fighters are at one moment, so that finding the near ones does not visit the rest.

use glam::{Vec3, Vec3Swizzles};
use riposte_world::{Entity, World};

use crate::Fighter;

/// The side of a square of ground, in metres.
const SQUARE: f32 = 4.0;

struct Entry {
    /// The row and the column.
    square: [i32; 2],
    /// Its place in the scene's order.
    order: u32,
    entity: Entity,
    position: Vec3,
}

/// The fighters of a world, by where they stand. It does not follow that world's changes.
pub struct Muster {
    /// In the order of their squares.
    entries: Vec<Entry>,
}

fn square_of(point: Vec3) -> [i32; 2] {
    (point.zx() / SQUARE).as_ivec2().to_array()
}

impl Muster {
    /// Visits every fighter once.
    pub fn of(world: &World) -> Self {
        let places = world.places();
        let all = world.in_order::<&Fighter>().into_iter();
        Self::at(all.map(|it| (it, places.of(it).translation.into())))
    }

    /// Of fighters and their positions, in the scene's order.
    pub(crate) fn at(all: impl Iterator<Item = (Entity, Vec3)>) -> Self {
        let entry = |((entity, position), order)| Entry {
            square: square_of(position),
            order,
            entity,
            position,
        };
        let mut entries = Vec::from_iter(all.zip(0..).map(entry));
        entries.sort_unstable_by_key(|it| it.square);
        Self { entries }
    }

    /// All who stand within a distance along X and Z.
    fn around(&self, middle: Vec3, distance: f32) -> impl Iterator<Item = &Entry> {
        // With room for rounding, however far from the origin.
        let distance = distance + 0.01 + 1e-5 * middle.abs().max_element();
        let ([first_row, left], [last_row, right]) =
            (square_of(middle - distance), square_of(middle + distance));
        let mut rest = &self.entries[self.entries.partition_point(|it| it.square[0] < first_row)..];
        let rows = std::iter::from_fn(move || {
            let number = rest.first().map(|it| it.square[0]).filter(|it| *it <= last_row)?;
            let row = rest.split_off(..rest.partition_point(|it| it.square[0] == number))?;
            let from_left = &row[row.partition_point(|it| it.square[1] < left)..];
            Some(from_left.iter().take_while(move |it| it.square[1] <= right))
        });
        rows.flatten().filter(move |it| (it.position - middle).xz().abs().max_element() <= distance)
    }

    /// All who are within a distance, nearest first, and then in the scene's order.
    pub fn nearest(&self, middle: Vec3, distance: f32) -> impl Iterator<Item = Entity> + use<> {
        // The bits of lengths are in the order of those lengths.
        let key = |it: &Entry| ((it.position - middle).length().to_bits(), it.order, it.entity);
        let near =
            self.around(middle, distance).map(key).filter(|it| f32::from_bits(it.0) <= distance);
        // Most searches end at one of the first few.
        let mut heap = std::collections::BinaryHeap::from_iter(near.map(std::cmp::Reverse));
        std::iter::from_fn(move || Some(heap.pop()?.0.2))
    }

    /// The places in the scene's order of those who are [around](Self::around) a place, sorted.
    pub(crate) fn within(&self, middle: Vec3, distance: f32) -> Vec<usize> {
        let mut near = Vec::from_iter(self.around(middle, distance).map(|it| it.order as usize));
        near.sort_unstable();
        near
    }
}
