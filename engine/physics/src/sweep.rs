//! The geometric questions that the character controller asks, about an upright capsule.

use glam::Vec3;
use rapier3d::prelude::{Collider, ColliderHandle, PhysicsWorld, QueryFilter, Ray};

use crate::{
    casts::Touch,
    character::Walker,
    owners::is_character,
    shapes,
    upright::{Overlap, Upright},
};

/// The gap that a character keeps from everything, in metres, so that sliding along a surface does
/// not count as hitting it. It is taken out of the capsule, so soles still meet the ground.
pub(crate) const SKIN: f32 = 0.02;

/// How many surfaces one move can slide along.
const MOST_SLIDES: usize = 4;

/// What stopped a move.
#[derive(Clone, Copy)]
pub(crate) struct Bump {
    pub(crate) collider: ColliderHandle,
    /// How far the capsule could go. Negative if it is already nearer than the gap.
    pub(crate) distance: f32,
    pub(crate) point: Vec3,
    pub(crate) normal: Vec3,
}

/// Positions are those of the character's soles.
pub(crate) struct Sweep<'a> {
    pub(crate) rapier: &'a PhysicsWorld,
    upright: Upright<'a>,

    pub(crate) capsule: ColliderHandle,
    pub(crate) middle: Vec3,
    radius: f32,
    pub(crate) skin: f32,
}

impl<'a> Sweep<'a> {
    pub(crate) fn new(
        rapier: &'a PhysicsWorld,
        walker: &Walker,
        others: QueryFilter<'a>,
        (from, wish): (Vec3, Vec3),
    ) -> Self {
        let settings = &walker.settings;
        let skin = SKIN.min(settings.radius / 4.0);
        let (shape, middle) = shapes::of_character(settings, -skin);
        let mut upright = Upright::new(rapier, others, shape);
        // A cast looks a little past its end, and a step is tried up and down.
        upright.survey(from + middle, wish, Vec3::Y * settings.step_height + 5.0 * skin);
        Self { rapier, upright, capsule: walker.capsule, middle, radius: settings.radius, skin }
    }

    /// The first thing in the way of a move.
    pub(crate) fn cast(&self, from: Vec3, offset: Vec3) -> Option<Bump> {
        self.first_bump(from, offset, |_, _| true)
    }

    pub(crate) fn cast_among(
        &self,
        from: Vec3,
        offset: Vec3,
        counts: impl Fn(&Collider) -> bool,
    ) -> Option<Bump> {
        self.first_bump(from, offset, |other, _| counts(other))
    }

    /// Passes through characters, and through the solids that it starts in. A mesh may be a whole
    /// room, so it can only be left by the side that it was entered from.
    pub(crate) fn cast_out(&self, from: Vec3, offset: Vec3) -> Option<Bump> {
        self.first_bump(from, offset, |other, hit| {
            !is_character(other) && (hit.distance > 0.0 || other.shape().as_trimesh().is_some())
        })
    }

    /// How far it can go along a direction before it touches one collider.
    pub(crate) fn distance_to(
        &self,
        other: &Collider,
        from: Vec3,
        direction: Vec3,
        most: f32,
    ) -> Option<f32> {
        self.upright.hit_on(other, from + self.middle, direction, most).map(|hit| hit.distance)
    }

    pub(crate) fn overlaps(&self, place: Vec3) -> Vec<Overlap> {
        self.upright.overlaps(place + self.middle)
    }

    pub(crate) fn vicinity(&self) -> impl Iterator<Item = &'a Collider> {
        self.upright.vicinity()
    }

    fn first_bump(
        &self,
        from: Vec3,
        offset: Vec3,
        counts: impl Fn(&Collider, &Touch) -> bool,
    ) -> Option<Bump> {
        let (direction, length) = (offset.try_normalize()?, offset.length());
        let (start, reach) = (from + self.middle, length + 4.0 * self.skin);
        let (collider, hit) = self.upright.first_hit(start, direction, reach, counts)?;
        let distance = hit.distance - self.skin / (-direction.dot(hit.normal)).max(0.25);
        let rough = Bump { collider, distance, point: hit.point, normal: hit.normal };
        Some(self.against_face(from, direction, rough).unwrap_or(rough))
            .filter(|bump| bump.distance < length)
    }

    /// A cast against a large hull is off by millimetres, which would make a character shiver.
    /// A ray is exact, so where the capsule meets a flat face, that face's plane decides.
    fn against_face(&self, from: Vec3, direction: Vec3, rough: Bump) -> Option<Bump> {
        let nearest_end =
            if rough.normal.y < -0.05 { 2.0 * self.middle.y - self.radius } else { self.radius };
        let center = from + Vec3::Y * nearest_end;
        let (collider, ray) = (
            &self.rapier.colliders[rough.collider],
            Ray::new(center + direction * rough.distance, -rough.normal),
        );
        collider.shape().as_convex_polyhedron()?;
        let face = collider.shape().cast_ray_and_get_normal(
            collider.position(),
            &ray,
            self.radius + self.skin,
            true,
        )?;
        let (normal, approach) = (face.normal, -direction.dot(face.normal));
        let distance =
            ((center - ray.point_at(face.time_of_impact)).dot(normal) - self.radius) / approach;
        let point = center + direction * distance - normal * self.radius;
        (normal.dot(rough.normal) > 0.995 && approach > 0.25).then_some(Bump {
            distance,
            point,
            normal,
            ..rough
        })
    }

    /// The normal of the surface that a bump lies on. At the edge of a step, that is the top's.
    pub(crate) fn surface_normal(&self, bump: &Bump) -> Vec3 {
        let inwards = -bump.normal.with_y(0.0).normalize_or_zero();
        let ray = Ray::new(bump.point + (inwards + Vec3::Y * 2.0) * self.skin, Vec3::NEG_Y);
        let top =
            self.rapier.cast_ray_and_get_normal(&ray, 4.0 * self.skin, true, self.upright.others);
        let top = top
            .map(|(_, hit)| hit)
            .filter(|hit| hit.time_of_impact > 0.0 && hit.normal.y > bump.normal.y);
        top.map_or(bump.normal, |hit| hit.normal)
    }
}

pub(crate) fn along_surface(rest: Vec3, normal: Vec3) -> Vec3 {
    rest.reject_from_normalized(normal)
}

/// Moves as far as it can, turning the rest of the move at each surface. Lists those in `met`.
pub(crate) fn slide(
    cast: impl Fn(Vec3, Vec3) -> Option<Bump>,
    mut place: Vec3,
    offset: Vec3,
    met: &mut Vec<Bump>,
    deflect: impl Fn(Vec3, Vec3) -> Vec3,
) -> Vec3 {
    let mut rest = offset;
    for _ in 0..MOST_SLIDES {
        let Some(bump) = cast(place, rest) else {
            return place + rest;
        };
        let free = rest.normalize() * bump.distance.max(0.0);
        (place, rest) = (place + free, deflect(rest - free, bump.normal));
        met.push(bump);
        // In a corner, going on would turn back and forth for ever.
        if rest.dot(offset) <= 1e-4 * offset.length_squared() {
            break;
        }
    }
    place
}
