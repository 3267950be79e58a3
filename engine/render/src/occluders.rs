//! Leaves out what lies wholly behind one large, flat face, such as a wall's.
//!
//! The faces are a mesh's own triangles, and the test is exact. So nothing that can be seen is ever
//! lost, however narrow the gap that it is seen through.

use glam::{Affine3A, Vec3, Vec4};
use riposte_assets::{Primitive, Topology};
use riposte_world::Bounds;

use crate::{
    Projection, View,
    culling::{Frustum, Overlap},
};

/// Of a mesh, and in a picture.
const MOST_FACES: usize = 32;
const MOST_OCCLUDERS: usize = 24;
/// Of the square of a mesh's diagonal.
const LEAST_SHARE: f32 = 0.002;
/// In steradians.
const LEAST_ANGLE: f32 = 0.01;
/// How far behind a face something must be, in metres. Nearer, the depth test may show it.
const BEHIND: f32 = 0.02;

/// Convex and flat, and anticlockwise from the front. A triangle has its last corner twice.
pub(crate) type Face = [Vec3; 4];

/// Its normal, as long as its area.
fn area([a, b, c, d]: &Face) -> Vec3 {
    (c - a).cross(d - b) / 2.0
}

/// The two triangles as one face, if they make one.
fn joined(first: &Face, second: &Face) -> Option<Face> {
    let normal = area(first).normalize();
    let pairs = (0..3).flat_map(|own| (0..3).map(move |other| (own, other)));
    let mut shared =
        pairs.filter(|&(a, b)| first[a] == second[(b + 1) % 3] && first[(a + 1) % 3] == second[b]);
    let (own, other) = shared.next()?;
    let face = [first[own], second[(other + 2) % 3], first[(own + 1) % 3], first[(own + 2) % 3]];
    let side = |index: usize| face[(index + 1) % 4] - face[index % 4];
    let is_convex = (0..4).all(|index| side(index).cross(side(index + 1)).dot(normal) >= 0.0);
    (is_convex && area(second).normalize().abs_diff_eq(normal, 1e-4)).then_some(face)
}

/// Those of a primitive's faces that are large enough to hide something.
pub(crate) fn large_faces(primitive: &Primitive, diagonal: f32) -> Vec<Face> {
    if primitive.topology != Topology::Triangles {
        return Vec::new();
    }
    let triangle = |&[a, b, c]: &[u32; 3]| [a, b, c, c].map(|it| primitive.positions[it as usize]);
    let triangles = primitive.indices.as_chunks().0.iter().map(triangle);
    let mut large = Vec::from_iter(
        triangles.filter(|it| area(it).length() > LEAST_SHARE * diagonal * diagonal),
    );
    large.sort_by(|a, b| area(a).length().total_cmp(&area(b).length()));
    let mut faces = Vec::new();
    while let Some(first) = large.pop().filter(|_| faces.len() < MOST_FACES) {
        let mut others = large.iter().enumerate().rev().take(2 * MOST_FACES);
        match others.find_map(|(index, second)| Some((index, joined(&first, second)?))) {
            Some((index, face)) => {
                large.remove(index);
                faces.push(face);
            }
            None => faces.push(first),
        }
    }
    faces
}

/// What an eye can see.
pub(crate) struct Sight {
    pub(crate) frustum: Frustum,
    pub(crate) eye: Vec3,
    /// Any nearer, a face may be cut by the near plane. None in a view with no perspective.
    clearance: Option<f32>,
    /// The space behind each face, with how large that face looks. The largest is first.
    hidden: Vec<(f32, Frustum)>,
}

impl Sight {
    pub(crate) fn new(view: &View, aspect: f32) -> Self {
        let has_perspective = matches!(view.projection, Projection::Perspective { .. });
        Self {
            frustum: Frustum::of(&view.world_to_clip(aspect)),
            eye: view.eye.position,
            clearance: has_perspective
                .then(|| view.half_extent(view.near, aspect).extend(view.near).length()),
            hidden: Vec::new(),
        }
    }

    /// `has_backs` is whether the faces are also drawn from behind.
    pub(crate) fn add_occluders(&mut self, faces: &[Face], place: &Affine3A, has_backs: bool) {
        let (Some(clearance), is_mirrored) = (self.clearance, place.matrix3.determinant() < 0.0)
        else {
            return;
        };
        for face in faces {
            let corners = face.map(|it| place.transform_point3(it));
            let (rays, (normal, size)) =
                (corners.map(|it| it - self.eye), area(&corners).normalize_and_length());
            let height = -normal.dot(rays[0]);
            let distance = (rays.iter().sum::<Vec3>() / 4.0).length();
            let angle = size * height.abs() / distance.powi(3);
            let rank = self.hidden.partition_point(|it| it.0 >= angle);
            if (has_backs || (height > 0.0) != is_mirrored)
                && height.abs() > clearance
                && angle > LEAST_ANGLE
                && rank < MOST_OCCLUDERS
                && self.frustum.touches(Bounds::around(corners))
            {
                let through_eye = |normal: Vec3| normal.extend(-normal.dot(self.eye));
                let [a, b, c, d] = [0, 1, 2, 3]
                    .map(|it| through_eye(rays[(it + 1) % 4].cross(rays[it]) * height.signum()));
                let beyond =
                    through_eye(-normal * height.signum()) - Vec4::W * (height.abs() + BEHIND);
                self.hidden.insert(rank, (angle, Frustum::within(&[beyond, a, b, c, d])));
                self.hidden.truncate(MOST_OCCLUDERS);
            }
        }
    }

    /// How much of a box can be seen.
    #[inline]
    pub(crate) fn overlap(&self, bounds: Bounds) -> Overlap {
        let mut seen = self.frustum.overlap(bounds);
        for (_, hidden) in &self.hidden {
            match (seen, hidden.overlap(bounds)) {
                (Overlap::Nothing, _) | (_, Overlap::Whole) => return Overlap::Nothing,
                (_, Overlap::Part) => seen = Overlap::Part,
                (_, Overlap::Nothing) => {}
            }
        }
        seen
    }
}
