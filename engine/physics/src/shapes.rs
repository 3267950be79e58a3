//! Builds Rapier's shapes. It cannot scale them, so scale and shear are baked in.

use glam::{Mat3, Vec3};
use rapier3d::{parry::shape::Capsule, prelude::SharedShape};
use riposte_assets::Visual;
use riposte_world::Bounds;

use crate::{Character, Collider, ColliderShape, fitting};

/// Half the thickness that a flat shape is given, in metres.
pub(crate) const THINNEST: f32 = 0.005;
/// How many sides a round shape gets when it is stretched out of round.
const SIDES: u32 = 24;

/// A collider's shape.
#[derive(Clone)]
pub(crate) struct Form {
    pub(crate) shape: SharedShape,
    /// Where the shape's origin lies, relative to the entity.
    pub(crate) middle: Vec3,
    /// How many of a mesh's triangles, from the first, belong to parts that have no hole.
    pub(crate) sealed: u32,
}

impl From<SharedShape> for Form {
    fn from(shape: SharedShape) -> Self {
        Self { shape, middle: Vec3::ZERO, sealed: 0 }
    }
}

/// The factors along the axes, if there is no shear.
fn plain_scale(stretch: &Mat3) -> Option<Vec3> {
    let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
    let is_plain = |axis: usize| {
        stretch.col(axis).abs_diff_eq(Vec3::AXES[axis] * scale, 1e-4 * scale[axis].abs())
    };
    (0..3).all(is_plain).then_some(scale.abs())
}

fn is_even(a: f32, b: f32) -> bool {
    (a - b).abs() <= 0.01 * a.max(b)
}

pub(crate) fn of_collider(
    settings: &Collider,
    visual: Option<&Visual>,
    stretch: &Mat3,
    is_dynamic: bool,
) -> Form {
    let Collider { size, radius, height, .. } = *settings;
    let stretched = |height: f32| {
        let (points, _) = bare_capsule(radius, height).to_trimesh(SIDES, SIDES / 2);
        hull(&Vec::from_iter(points.into_iter().map(|point| *stretch * point)))
    };
    let mut form = match (settings.shape, plain_scale(stretch)) {
        (ColliderShape::Box, _) => block(Bounds { min: -size / 2.0, max: size / 2.0 }, stretch),
        (ColliderShape::Sphere, Some(it)) if is_even(it.min_element(), it.max_element()) => {
            ball(radius * it.max_element()).into()
        }
        (ColliderShape::Sphere, _) => stretched(0.0),
        (ColliderShape::Capsule, Some(it)) if is_even(it.x, it.z) => {
            capsule(radius * it.x.max(it.z), height * it.y).into()
        }
        (ColliderShape::Capsule, _) => stretched(height),
        (ColliderShape::Mesh, _) if is_dynamic => {
            fitting::fit(ColliderShape::Convex, visual, stretch)
        }
        (fitted, _) => fitting::fit(fitted, visual, stretch),
    };
    form.middle += *stretch * settings.offset;
    form
}

/// A box, which shear makes a hull.
pub(crate) fn block(bounds: Bounds, stretch: &Mat3) -> Form {
    if let Some(scale) = plain_scale(stretch) {
        let shape = cuboid(bounds.size().abs() * scale);
        return Form { middle: *stretch * bounds.center(), ..shape.into() };
    }
    hull(&bounds.corners().map(|corner| *stretch * corner))
}

/// The convex hull of some points.
pub(crate) fn hull(points: &[Vec3]) -> Form {
    const TRIES: u8 = 6;
    let mut points = Vec::from_iter(points.iter().map(|point| point.clamp_length_max(1e7)));
    let key = |point: &Vec3| (*point + Vec3::ZERO).to_array().map(f32::to_bits);
    points.sort_unstable_by_key(key);
    points.dedup_by_key(|point| key(point));
    let bounds = Bounds::around(points.iter().copied());
    let size = bounds.size().max_element();
    // Parry's method fails on some points that share a plane. A slight shake parts those, and
    // gives something flat a thickness.
    let mut random = fastrand::Rng::with_seed(0);
    let mut shaken = |by: f32| {
        let mut nudge = || by * Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0));
        let pairs = points.iter().flat_map(|point| {
            let nudge = nudge();
            [*point + nudge, *point - nudge]
        });
        SharedShape::convex_hull(&Vec::from_iter(pairs))
    };
    let is_sound = |shape: &SharedShape| {
        let Some(hull) = shape.as_convex_polyhedron() else { return false };
        hull.faces().len() >= 4
            && hull.faces().iter().all(|face| {
                let corner = hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
                let level = hull.points()[corner as usize].dot(face.normal) + 0.03 * size;
                points.iter().step_by(1 + points.len() / 256).all(|it| it.dot(face.normal) <= level)
            })
    };
    let tries = (0..TRIES).map(|round| match round {
        0 => SharedShape::convex_hull(&points),
        _ => shaken(size * 2e-5 * f32::from(1_u16 << (2 * round - 2))),
    });
    let found = tries.take_while(|_| size > THINNEST).flatten().find(is_sound);
    found.map_or_else(
        || Form { middle: bounds.center(), ..cuboid(bounds.size()).into() },
        Form::from,
    )
}

/// A character's capsule, and where its middle lies relative to the entity.
pub(crate) fn of_character(settings: &Character, margin: f32) -> (Capsule, Vec3) {
    let shape = bare_capsule(settings.radius + margin, settings.height + 2.0 * margin);
    (shape, Vec3::Y * (settings.height / 2.0).max(settings.radius))
}

pub(crate) fn ball(radius: f32) -> SharedShape {
    SharedShape::ball(radius.max(THINNEST))
}

pub(crate) fn cuboid(size: Vec3) -> SharedShape {
    let half = (size / 2.0).max(Vec3::splat(THINNEST));
    SharedShape::cuboid(half.x, half.y, half.z)
}

pub(crate) fn capsule(radius: f32, height: f32) -> SharedShape {
    SharedShape::new(bare_capsule(radius, height))
}

fn bare_capsule(radius: f32, height: f32) -> Capsule {
    Capsule::new_y((height / 2.0 - radius).max(0.0), radius.max(THINNEST))
}
