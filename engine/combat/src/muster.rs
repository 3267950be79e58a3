//! Where all fighters are at one moment, so that finding the near ones does not visit the rest.

use std::sync::Arc;

use glam::{IVec2, Vec3, Vec3Swizzles};
use riposte_world::{Entity, World};

use crate::{Fighter, blades::Body, fighting::Kept};

/// The side of a square of ground, in metres.
const SQUARE: f32 = 4.0;

struct Entry {
    /// The row and the column.
    square: [i32; 2],
    /// Its place in the scene's order.
    order: usize,
    entity: Entity,
    position: Vec3,
    /// None once it is dead.
    team: Option<Arc<str>>,
}

/// The fighters of a world, by where they stand. It does not follow that world's changes.
pub struct Muster {
    /// In the order of their squares.
    entries: Vec<Entry>,
    /// The farthest that any one's body has reached from where it now stands, in the latest tick.
    bulk: f32,
}

fn square_of(point: Vec3) -> [i32; 2] {
    IVec2::to_array(&(point.zx() / SQUARE).floor().as_ivec2())
}

impl Muster {
    /// Visits every fighter once.
    pub fn of(world: &World) -> Self {
        let (fighters, mut bulk) = (world.ecs.view::<(&Fighter, Option<&Kept>)>(), 0.0_f32);
        let entry = |(order, entity)| {
            let ((settings, kept), body) = (fighters.get(entity)?, Body::of(world, entity));
            bulk = bulk.max(body.girth + body.before.distance(body.now));
            let team = Kept::is_alive(kept).then(|| settings.team.clone());
            Some(Entry { square: square_of(body.now), order, entity, position: body.now, team })
        };
        let all = world.in_order::<&Fighter>().into_iter().enumerate();
        let mut entries = Vec::from_iter(all.filter_map(entry));
        entries.sort_unstable_by_key(|it| it.square);
        Self { entries, bulk }
    }

    /// All who stand within a distance along X and Z, and some others.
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
        rows.flatten()
    }

    /// The living who are within a distance and not of a team, nearest first, and then in the scene's order.
    pub fn foes(&self, team: &str, middle: Vec3, distance: f32) -> Vec<Entity> {
        let is_foe =
            |it: &&Entry| it.team.as_ref().is_some_and(|it| it.is_empty() || **it != *team);
        let near = self.around(middle, distance).map(|it| ((it.position - middle).length(), it));
        let mut foes = Vec::from_iter(near.filter(|it| it.0 <= distance && is_foe(&it.1)));
        foes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.order.cmp(&b.1.order)));
        foes.into_iter().map(|it| it.1.entity).collect()
    }

    /// All whose bodies can have come within a distance in the latest tick, in the scene's order.
    pub(crate) fn within_reach(&self, middle: Vec3, distance: f32) -> Vec<Entity> {
        let distance = distance + self.bulk;
        let mut near =
            Vec::from_iter(self.around(middle, distance).map(|it| (it.order, it.entity)));
        near.sort_unstable();
        near.into_iter().map(|it| it.1).collect()
    }
}
