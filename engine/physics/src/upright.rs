//! What an upright capsule meets. Rapier's tree is searched once for a whole walk, and exact tests that
//! cannot hit are left out.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::{
    parry::{
        bounding_volume::{Aabb, BoundingVolume},
        query,
        shape::Capsule,
    },
    prelude::{Collider, ColliderHandle, PhysicsWorld, Pose, QueryFilter},
};
use rayon::iter::Either;

use crate::{
    casts::{self, Pill, Touch},
    owners::is_character,
};

/// No rounding makes shapes meet that are this far apart, in metres.
const APART: f32 = 0.005;

/// Something that the capsule reaches into.
pub(crate) struct Overlap {
    pub(crate) collider: ColliderHandle,
    /// The shortest way out. It is zero for a character on the very same spot.
    pub(crate) normal: Vec3,
    pub(crate) depth: f32,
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

    /// All that the survey has found, and what is about to move there.
    pub(crate) fn vicinity(&self) -> impl Iterator<Item = &'a Collider> {
        self.vicinity.iter().flat_map(|it| &it.1).map(|it| it.1)
    }

    /// Another character with this capsule added to it, so that this one is a point.
    fn grown(&self, other: &Collider) -> Option<Pill> {
        let capsule = other.shape().as_capsule().filter(|_| is_character(other))?;
        let half_height = capsule.half_height() + self.shape.half_height();
        Some(Pill {
            middle: other.translation(),
            half_height,
            radius: capsule.radius + self.shape.radius,
        })
    }

    pub(crate) fn touched(&self, at: Vec3) -> Vec<ColliderHandle> {
        let (pose, any) = (Pose::from_translation(at), self.rapier.narrow_phase.query_dispatcher());
        let overlaps = |other: &Collider| match self.grown(other) {
            Some(pill) => pill.offset(at).length() <= pill.radius,
            None => any
                .intersection_test(&pose.inv_mul(other.position()), &self.shape, other.shape())
                .is_ok_and(|it| it.intersecting),
        };
        self.near(at, Vec3::ZERO).filter(|it| overlaps(it.1)).map(|it| it.0).collect()
    }

    pub(crate) fn overlaps(&self, at: Vec3) -> Vec<Overlap> {
        let pose = Pose::from_translation(at);
        let overlap = |(collider, other): (ColliderHandle, &Collider)| {
            let (normal, depth) = if let Some(pill) = self.grown(other) {
                let offset = pill.offset(at);
                (offset.normalize_or_zero(), pill.radius - offset.length())
            } else if other.shape().is_convex()
                && other.shape().contains_point(other.position(), at)
            {
                // A general contact may not be found at all when it is this deep.
                let surface = other.shape().project_point(other.position(), at, false).point;
                let (normal, depth) = (surface - at).normalize_and_length();
                (normal, depth + self.shape.radius + self.shape.half_height() * normal.y.abs())
            } else {
                let contact =
                    query::contact(&pose, &self.shape, other.position(), other.shape(), 0.0)
                        .ok()??;
                (-contact.normal1, -contact.dist)
            };
            (depth >= 0.0 && normal.is_finite()).then_some(Overlap { collider, normal, depth })
        };
        self.near(at, Vec3::ZERO).filter_map(overlap).collect()
    }

    /// `direction` is of length 1. Of two that are as near, that in the lower slot is met.
    pub(crate) fn first_hit(
        &self,
        from: Vec3,
        direction: Vec3,
        length: f32,
        counts: impl Fn(&Collider, &Touch) -> bool,
    ) -> Option<(ColliderHandle, Touch)> {
        let test = |(handle, other): (ColliderHandle, &Collider)| {
            let touch = self.hit_on(other, from, direction, length)?;
            counts(other, &touch).then_some((handle, touch))
        };
        let slot = |handle: ColliderHandle| handle.into_raw_parts().0;
        self.near(from, direction * length)
            .filter_map(test)
            .min_by(|a, b| a.1.distance.total_cmp(&b.1.distance).then(slot(a.0).cmp(&slot(b.0))))
    }

    pub(crate) fn hit_on(
        &self,
        other: &Collider,
        from: Vec3,
        direction: Vec3,
        length: f32,
    ) -> Option<Touch> {
        let Some(pill) = self.grown(other) else {
            return casts::cast(&self.shape, from, direction, length, other);
        };
        let (distance, normal) = pill.cast(from, direction).filter(|it| it.0 <= length)?;
        let end =
            from + direction * distance - Vec3::Y * self.shape.half_height().copysign(normal.y);
        Some(Touch { distance, point: end - normal * self.shape.radius, normal })
    }
}

#[cfg(test)]
mod tests {
    use rapier3d::prelude::{ColliderBuilder, Cuboid};

    use super::*;

    #[test]
    fn it_meets_what_rapier_s_own_queries_meet() {
        let (mut rapier, mut random) = (PhysicsWorld::new(), fastrand::Rng::with_seed(0));
        let mut point = |size: f32| Vec3::from([(); 3].map(|()| (random.f32() - 0.5) * size));
        for index in 0..100_u8 {
            let tile = Vec3::new((index % 10).into(), 0.0, (index / 10).into()) * 2.0 - 9.0;
            let thing = match index % 4 {
                0 if index % 8 == 0 => ColliderBuilder::cuboid(0.3, 0.6, 0.9).rotation(point(6.0)),
                0 => {
                    let (points, faces) = Cuboid::new(Vec3::new(0.3, 0.6, 0.9)).to_trimesh();
                    ColliderBuilder::trimesh(points, faces).unwrap().rotation(point(6.0))
                }
                1 => ColliderBuilder::ball(0.5),
                2 => ColliderBuilder::capsule_y(0.5, 0.4).rotation(point(6.0)),
                _ => ColliderBuilder::capsule_y(0.5, 0.4),
            };
            // The upright capsules are characters.
            let thing = thing.user_data(u128::from(index % 4 < 3) << 64);
            rapier.insert_collider(thing.translation(point(20.0).with_y(0.6 + point(1.0).y)), None);
            let floor = ColliderBuilder::cuboid(1.0, 0.5, 1.0).translation(tile.with_y(-0.5));
            rapier.insert_collider(floor, None);
        }
        rapier.step();
        let (others, shape) = (QueryFilter::new(), Capsule::new_y(0.5, 0.38));
        let mut upright = Upright::new(&rapier, others, shape);
        let (mut hits, mut overlaps) = (0, 0);
        for round in 0..5000 {
            let (from, aside) = (point(18.0).with_y(0.9), point(1.0));
            // Every other place lies outside the last survey.
            if round % 2 == 0 {
                upright.survey(from, aside, Vec3::splat(0.8));
            }
            let start = Pose::from_translation(from);
            let is_free = upright.touched(from).is_empty();
            for way in [Vec3::NEG_Y, Vec3::Y, aside, aside.with_y(0.0)].map(Vec3::normalize) {
                let found =
                    upright.first_hit(from, way, 0.8, |_, _| true).map_or(0.8, |it| it.1.distance);
                // Rapier's own cast is off by over a centimetre, so its test of overlaps is the judge.
                let meets = |distance: f32, margin: f32| {
                    let pose = Pose::from_translation(from + way * distance);
                    let shape = Capsule::new_y(0.5, 0.38 + margin);
                    rapier.intersect_shape(pose, &shape, others).next().is_some()
                };
                let is_clear = (1..=8_u8).all(|it| !meets(found * f32::from(it) / 8.0, -0.002));
                assert!(
                    !is_free || (is_clear && (found == 0.8 || meets(found, 0.002))),
                    "{found}, from {from} along {way}"
                );
                hits += usize::from(is_free && found < 0.8);
            }
            let expected =
                Vec::from_iter(rapier.intersect_shape(start, &shape, others).map(|it| it.0));
            assert_eq!(upright.touched(from), expected, "at {from}");
            overlaps += expected.len();
        }
        assert!((4000..14_000).contains(&hits) && overlaps > 1000, "{hits} and {overlaps}");
    }
}
