//! Takes a character out of what it overlaps, at a bounded speed and never through anything else.

use glam::Vec3;
use rapier3d::prelude::Collider;
use riposte_world::TICK_SECONDS;

use crate::{
    owners::is_character,
    piles::golden_direction,
    sweep::{Sweep, along_surface, slide},
    upright::Overlap,
};

/// The most that other characters and loose bodies move it in a tick, in metres.
const JOSTLE: f32 = 4.0 * TICK_SECONDS;
/// The most that it moves in a tick to leave a solid.
const EMERGE: f32 = 8.0 * TICK_SECONDS;
/// How far it looks for a way out of a solid, in metres.
const FARTHEST_EXIT: f32 = 30.0;

impl Sweep<'_> {
    /// Where it gets to in this tick, and whether it is still inside a solid there.
    pub(crate) fn separate(&self, mut place: Vec3) -> (Vec3, bool) {
        const ROUNDS: usize = 4;
        let (mut overlaps, mut allowance) = (self.overlaps(place), EMERGE);
        for _ in 0..ROUNDS {
            let firm = overlaps.iter().filter(|it| self.share(it).is_none());
            let Some(deepest) = firm.max_by(|a, b| a.depth.total_cmp(&b.depth)) else { break };
            let Some(way) = self.way_out(place, deepest) else { break };
            if way.length() > allowance {
                let cast = |from, offset| self.cast_out(from, offset);
                let way = way.clamp_length_max(allowance);
                return (slide(cast, place, way, &mut Vec::new(), along_surface), true);
            }
            (place, allowance) = (place + way, allowance - way.length());
            overlaps = self.overlaps(place);
        }
        let pushes = overlaps.iter().filter_map(|it| Some(self.push(it) * self.share(it)?));
        let push = pushes.sum::<Vec3>().clamp_length_max(JOSTLE);
        let cast = |from, offset| self.cast_among(from, offset, |it| self.mass_of(it).is_none());
        let along_wall = |rest: Vec3, normal: Vec3| along_surface(rest, normal).with_y(0.0);
        (slide(cast, place, push, &mut Vec::new(), along_wall), false)
    }

    /// Of another character, or of a dynamic body.
    fn mass_of(&self, other: &Collider) -> Option<f32> {
        let body = &self.rapier.bodies[other.parent()?];
        (body.is_dynamic() || is_character(other)).then(|| body.mass())
    }

    /// How much of an overlap it is to undo itself; none if the other does not give way.
    fn share(&self, overlap: &Overlap) -> Option<f32> {
        let other = &self.rapier.colliders[overlap.collider];
        let is_underfoot = !is_character(other) && overlap.normal.y > 0.7;
        let theirs = self.mass_of(other).filter(|_| !is_underfoot)?;
        Some(theirs / (theirs + self.mass_of(&self.rapier.colliders[self.capsule])?))
    }

    /// Level, so that no one ends on another's head.
    fn push(&self, overlap: &Overlap) -> Vec3 {
        // Two on one spot go opposite ways, and many go all ways.
        let tie_break = || {
            let own_way = |slot: u32| golden_direction(slot) * (1 + slot % 7) as f32;
            let [own, other] = [self.capsule, overlap.collider].map(|it| it.into_raw_parts().0);
            (own_way(own) - own_way(other)).normalize_or(Vec3::X)
        };
        let level = Some(overlap.normal.with_y(0.0)).filter(|it| it.length() > 1e-3);
        level.map_or_else(tie_break, Vec3::normalize) * (overlap.depth + self.skin)
    }

    /// The shortest way, unless that leads into something else. Then it is to a side, or at last up.
    fn way_out(&self, place: Vec3, overlap: &Overlap) -> Option<Vec3> {
        let shortest = overlap.normal * (overlap.depth + self.skin);
        let cast = |from, offset| self.cast_out(from, offset);
        let slid = slide(cast, place, shortest, &mut Vec::new(), along_surface) - place;
        if slid.dot(overlap.normal) > 0.5 * overlap.depth {
            return Some(slid);
        }
        let solid = &self.rapier.colliders[overlap.collider];
        let exit = |direction: Vec3| {
            let far =
                solid.compute_aabb().extents().length().min(FARTHEST_EXIT) + 2.0 * self.middle.y;
            let back = self.distance_to(solid, place + direction * far, -direction, far)?;
            let way = direction * (far - back + self.skin);
            (back > 0.0 && self.cast_out(place, way).is_none()).then_some(way)
        };
        let level = overlap.normal.with_y(0.0).normalize_or(Vec3::X);
        let aside = level.cross(Vec3::Y);
        let sides = [level, aside, (level + aside).normalize(), (level - aside).normalize()];
        let exits = sides
            .into_iter()
            .chain([-aside])
            .chain([-level].into_iter().filter(|_| overlap.normal.y.abs() > 0.7));
        exits
            .filter_map(exit)
            .min_by(|a, b| a.length().total_cmp(&b.length()))
            .or_else(|| exit(Vec3::Y))
    }
}
