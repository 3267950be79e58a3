//! What an upright capsule meets. Rapier's tree is searched once for a whole walk, and exact tests that
//! cannot hit are left out.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::{
    parry::{
        bounding_volume::{Aabb, BoundingVolume},
        query::{self, Contact, ShapeCastHit, ShapeCastOptions, details},
        shape::Capsule,
    },
    prelude::{Collider, ColliderHandle, PhysicsWorld, Pose, QueryFilter},
};
use rayon::iter::Either;

/// No rounding makes shapes meet that are this far apart, in metres.
const APART: f32 = 0.005;

/// The latest cast down that met something. A character that stands still asks it again on every tick.
#[derive(Clone, Copy)]
pub(crate) struct Landing {
    /// The collider, its pose, the start of the cast and its length.
    question: (ColliderHandle, Pose, Vec3, f32),
    answer: ShapeCastHit,
}

/// A collider that the filter lets through, with its box.
type Obstacle<'a> = (ColliderHandle, &'a Collider, Aabb);

/// Positions are those of the capsule's middle.
pub(crate) struct Upright<'a> {
    pub(crate) rapier: &'a PhysicsWorld,
    pub(crate) others: QueryFilter<'a>,
    shape: Capsule,
    /// A box, and all in it.
    vicinity: Option<(Aabb, Vec<Obstacle<'a>>)>,
}

impl<'a> Upright<'a> {
    pub(crate) fn new(rapier: &'a PhysicsWorld, others: QueryFilter<'a>, shape: Capsule) -> Self {
        Self { rapier, others, shape, vicinity: None }
    }

    /// Searches the tree once for all questions about the way of a move, give or take `slack`.
    pub(crate) fn survey(&mut self, from: Vec3, offset: Vec3, slack: Vec3) {
        let bounds = self.swept(from, offset).add_half_extents(slack);
        self.vicinity = Some((bounds, self.search(bounds).collect()));
    }

    fn search(&self, bounds: Aabb) -> impl Iterator<Item = Obstacle<'a>> {
        let found = self.rapier.intersect_aabb_conservative(bounds, self.others);
        found.map(|(handle, other)| (handle, other, other.compute_aabb()))
    }

    /// All that a move may meet.
    fn near(
        &self,
        from: Vec3,
        offset: Vec3,
    ) -> impl Iterator<Item = (ColliderHandle, &'a Collider)> {
        let swept = self.swept(from, offset);
        let all = match &self.vicinity {
            Some((bounds, all)) if bounds.contains(&swept) => Either::Left(all.iter().copied()),
            _ => Either::Right(self.search(swept)),
        };
        all.filter(move |(_, other, bounds)| {
            bounds.intersects(&swept) && self.may_meet(other, from, offset)
        })
        .map(|(handle, other, _)| (handle, other))
    }

    /// The box around a move, with room for rounding.
    fn swept(&self, from: Vec3, offset: Vec3) -> Aabb {
        let own = self.shape.aabb(&Pose::from_translation(from));
        own.merged(&own.translated(offset)).loosened(APART)
    }

    fn may_meet(&self, other: &Collider, from: Vec3, offset: Vec3) -> bool {
        let Some(capsule) = other.shape().as_capsule() else { return true };
        // Seen from above, a neighbour in a crowd is a disc, which leaves the corners of its box free.
        let [a, b] = [capsule.segment.a, capsule.segment.b].map(|it| (other.position() * it).xz());
        let (way, step) = (a.midpoint(b) - from.xz(), offset.xz());
        let share = if step == Vec2::ZERO { 0.0 } else { way.dot(step) / step.length_squared() };
        let room = self.shape.radius + capsule.radius + a.distance(b) / 2.0;
        way.distance(step * share.clamp(0.0, 1.0)) <= room + APART + 1e-6 * from.abs().max_element()
    }

    pub(crate) fn overlaps(&self, at: Vec3) -> Vec<ColliderHandle> {
        let (pose, any) = (Pose::from_translation(at), self.rapier.narrow_phase.query_dispatcher());
        let overlaps = |other: &Collider| {
            any.intersection_test(&pose.inv_mul(other.position()), &self.shape, other.shape())
                .is_ok_and(|it| it.intersecting)
        };
        self.near(at, Vec3::ZERO).filter(|it| overlaps(it.1)).map(|it| it.0).collect()
    }

    pub(crate) fn deepest_contact(&self, at: Vec3) -> Option<Contact> {
        let pose = Pose::from_translation(at);
        let contacts = self.near(at, Vec3::ZERO).filter_map(|(_, other)| {
            query::contact(&pose, &self.shape, other.position(), other.shape(), 0.0).ok()?
        });
        contacts.filter(|it| it.normal1.is_finite()).min_by(|a, b| a.dist.total_cmp(&b.dist))
    }

    /// `direction` is of length 1. Of two that are as near, that in the lower slot is met.
    pub(crate) fn first_hit(
        &self,
        from: Vec3,
        direction: Vec3,
        length: f32,
        landing: &Cell<Option<Landing>>,
    ) -> Option<(ColliderHandle, ShapeCastHit)> {
        let (start, is_down) = (Pose::from_translation(from), direction == Vec3::NEG_Y);
        let test = |(handle, other): (ColliderHandle, &Collider)| {
            let question = (handle, *other.position(), from, length);
            let answer = match landing.get().filter(|it| is_down && it.question == question) {
                Some(known) => known.answer,
                None => self.hit_on(other, &start, direction, length)?,
            };
            if is_down {
                landing.set(Some(Landing { question, answer }));
            }
            Some((handle, answer))
        };
        let slot = |handle: ColliderHandle| handle.into_raw_parts().0;
        self.near(from, direction * length).filter_map(test).min_by(|a, b| {
            a.1.time_of_impact.total_cmp(&b.1.time_of_impact).then(slot(a.0).cmp(&slot(b.0)))
        })
    }

    fn hit_on(
        &self,
        other: &Collider,
        start: &Pose,
        direction: Vec3,
        length: f32,
    ) -> Option<ShapeCastHit> {
        use details::cast_shapes_support_map_support_map as cast;

        let (pose, own, options) = (other.position(), &self.shape, cast_options(length));
        let (from, along) = (pose.inv_mul(start), pose.rotation.inverse() * direction);
        // With both types known, the search runs without a virtual call at each step.
        let hit = if let Some(cuboid) = other.shape().as_cuboid() {
            cast(&from, along, cuboid, own, options)
        } else if let Some(capsule) = other.shape().as_capsule() {
            cast(&from, along, capsule, own, options)
        } else {
            let any = self.rapier.narrow_phase.query_dispatcher();
            any.cast_shapes(&from, along, other.shape(), own, options).ok()?
        };
        Some(hit?.transform1_by(pose))
    }
}

/// A cast that starts inside something may leave it.
pub(crate) fn cast_options(length: f32) -> ShapeCastOptions {
    ShapeCastOptions {
        stop_at_penetration: false,
        ..ShapeCastOptions::with_max_time_of_impact(length)
    }
}

#[cfg(test)]
mod tests {
    use rapier3d::prelude::ColliderBuilder;

    use super::*;

    #[test]
    fn it_meets_what_rapier_s_own_queries_meet() {
        let (mut rapier, mut random) = (PhysicsWorld::new(), fastrand::Rng::with_seed(0));
        let mut point = |size: f32| Vec3::from([(); 3].map(|()| (random.f32() - 0.5) * size));
        for index in 0..100_u8 {
            let tile = Vec3::new((index % 10).into(), 0.0, (index / 10).into()) * 2.0 - 9.0;
            let thing = match index % 4 {
                0 => ColliderBuilder::cuboid(0.3, 0.6, 0.9).rotation(point(6.0)),
                1 => ColliderBuilder::ball(0.5),
                2 => ColliderBuilder::capsule_y(0.5, 0.4).rotation(point(6.0)),
                _ => ColliderBuilder::capsule_y(0.5, 0.4),
            };
            rapier.insert_collider(thing.translation(point(20.0).with_y(0.9)), None);
            let floor = ColliderBuilder::cuboid(1.0, 0.5, 1.0).translation(tile.with_y(-0.5));
            rapier.insert_collider(floor, None);
        }
        rapier.step();
        let (others, shape) = (QueryFilter::new(), Capsule::new_y(0.5, 0.38));
        let (mut upright, landing) = (Upright::new(&rapier, others, shape), Cell::new(None));
        let (mut hits, mut overlaps) = (0, 0);
        for round in 0..5000 {
            let (from, aside) = (point(18.0).with_y(0.9), point(1.0));
            // Every other place lies outside the last survey.
            if round % 2 == 0 {
                upright.survey(from, aside, Vec3::splat(0.8));
            }
            let start = Pose::from_translation(from);
            for way in [Vec3::NEG_Y, Vec3::NEG_Y, aside, aside.with_y(0.0)].map(Vec3::normalize) {
                let [found, expected] = [
                    upright.first_hit(from, way, 0.8, &landing),
                    rapier.cast_shape(&start, way, &shape, cast_options(0.8), others),
                ]
                .map(|hit| hit.map(|(_, hit)| hit.time_of_impact));
                assert_eq!(found, expected, "from {from} along {way}");
                hits += usize::from(found.is_some());
            }
            let expected =
                Vec::from_iter(rapier.intersect_shape(start, &shape, others).map(|it| it.0));
            assert_eq!(upright.overlaps(from), expected, "at {from}");
            overlaps += expected.len();
        }
        assert!((12_000..18_000).contains(&hits) && overlaps > 1000, "{hits} and {overlaps}");
    }
}
