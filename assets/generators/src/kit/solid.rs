//! Closed shapes, and ways to move them. Lengths are in metres, and angles in radians.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};

use super::chance;

#[derive(Clone)]
pub(crate) struct Solid {
    pub(super) points: Vec<Vec3>,
    pub(super) faces: Vec<[usize; 3]>,
    /// Whether faces that meet at a gentle angle share their normals.
    pub(super) is_smooth: bool,
}

impl Solid {
    pub(crate) fn bent(mut self, bend: impl Fn(Vec3) -> Vec3) -> Self {
        self.points.iter_mut().for_each(|point| *point = bend(*point));
        self
    }

    pub(crate) fn at(self, place: impl Into<Vec3>) -> Self {
        let place = place.into();
        self.bent(|it| it + place)
    }

    pub(crate) fn scaled(self, factors: [f32; 3]) -> Self {
        self.bent(|it| it * Vec3::from(factors))
    }

    fn turned(self, turn: Quat) -> Self {
        self.bent(|it| turn * it)
    }

    pub(crate) fn pitch(self, angle: f32) -> Self {
        self.turned(Quat::from_rotation_x(angle))
    }

    pub(crate) fn yaw(self, angle: f32) -> Self {
        self.turned(Quat::from_rotation_y(angle))
    }

    pub(crate) fn roll(self, angle: f32) -> Self {
        self.turned(Quat::from_rotation_z(angle))
    }

    pub(crate) fn mirrored(self) -> Self {
        self.scaled([-1.0, 1.0, 1.0])
    }

    pub(crate) fn faceted(self) -> Self {
        Self { is_smooth: false, ..self }
    }

    /// Negative if its faces point inwards.
    pub(super) fn volume(&self) -> f32 {
        let corners = |face: &[usize; 3]| face.map(|it| self.points[it] - self.points[0]);
        self.faces.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }
}

/// A skin over rings of equally many points. Its ends are capped, unless they are the same ring.
pub(crate) fn loft(rings: impl IntoIterator<Item = Vec<Vec3>>) -> Solid {
    let rings = Vec::from_iter(rings);
    let (sides, last, mut points) = (rings[0].len(), rings.len() - 1, rings.concat());
    let at = |ring: usize, side: usize| ring * sides + side % sides;
    let mut faces = Vec::new();
    for (ring, side) in (0..last).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        faces.push([at(ring, side), at(ring, side + 1), at(ring + 1, side + 1)]);
        faces.push([at(ring, side), at(ring + 1, side + 1), at(ring + 1, side)]);
    }
    if rings[0] != rings[last] {
        for (ring, [first, second]) in [(0, [1, 0]), (last, [0, 1])] {
            let face = |side| [points.len(), at(ring, side + first), at(ring, side + second)];
            faces.extend((0..sides).map(face));
            points.push(rings[ring].iter().sum::<Vec3>() / sides as f32);
        }
    }
    Solid { points, faces, is_smooth: true }
}

/// Level points round the origin, 1 away. A `fullness` above 0 pushes them towards a square.
pub(crate) fn circle(sides: usize, fullness: f32) -> impl Iterator<Item = Vec3> {
    super::spread(sides, 0.0, TAU).map(move |(_, angle)| {
        let (x, z) = angle.sin_cos();
        Vec3::new(x, 0.0, z) * (1.0 + fullness * (2.0 * x * z).powi(2))
    })
}

/// Turned about Y, from pairs of a radius and a height.
pub(crate) fn lathe(sides: usize, profile: &[[f32; 2]]) -> Solid {
    let ring =
        |&[radius, y]: &[f32; 2]| circle(sides, 0.0).map(|it| it * radius + Vec3::Y * y).collect();
    loft(profile.iter().map(ring))
}

/// An upright, squarish trunk or limb. Each section has a half width, a half depth, a y and a z.
pub(crate) fn column(sections: &[[f32; 4]]) -> Solid {
    let ring = |&[width, depth, y, z]: &[f32; 4]| {
        circle(14, 0.07).map(|it| Vec3::new(it.x * width, y, it.z * depth + z)).collect()
    };
    loft(sections.iter().map(ring))
}

pub(crate) fn ball(radii: [f32; 3]) -> Solid {
    let sides = if Vec3::from(radii).max_element() < 0.05 { 8 } else { 12 };
    let profile = super::spread(sides / 2, 0.0, PI).map(|(_, it)| [it.sin(), -it.cos()]);
    lathe(sides, &Vec::from_iter(profile)).scaled(radii)
}

/// A level ring with a round section.
pub(crate) fn hoop(radius: f32, thickness: f32) -> Solid {
    let section =
        Vec::from_iter(circle(8, 0.0).map(|it| [radius + it.z * thickness, it.x * thickness]));
    lathe(14, &[&section[..], &section[..1]].concat())
}

/// A box with softened edges, round the origin.
pub(crate) fn block(size: [f32; 3]) -> Solid {
    let half = Vec3::from(size) / 2.0;
    let bevel = (half.min_element() * 0.4).min(0.05);
    let ring = |(y, inset): (f32, f32)| {
        let (outer, inner) = (half - inset * 0.8, half - bevel);
        let quarter =
            [[inner.x, outer.z], [outer.x, inner.z], [outer.x, -inner.z], [inner.x, -outer.z]];
        let side = |sign: f32| quarter.map(|[x, z]| Vec3::new(x * sign, y, z * sign));
        [side(1.0), side(-1.0)].concat()
    };
    loft(
        [(-half.y, bevel), (bevel - half.y, 0.0), (half.y - bevel, 0.0), (half.y, bevel)].map(ring),
    )
}

/// A box with sharp edges, for what comes by the hundred.
pub(crate) fn plank([x, y, z]: [f32; 3]) -> Solid {
    let corners = [[x, y], [-x, y], [-x, -y], [x, -y]];
    slab(&corners.map(|it| it.map(|it| it / 2.0)), z)
}

/// An outline in x and y, given a thickness in z. All of it must be in sight of its middle.
pub(crate) fn slab(outline: &[[f32; 2]], thickness: f32) -> Solid {
    let face = |z: f32| outline.iter().map(|&it| Vec2::from(it).extend(z * thickness)).collect();
    loft([-0.5, 0.5].map(face)).faceted()
}

/// A square timber between two points.
pub(crate) fn beam(from: [f32; 3], to: [f32; 3], thickness: f32) -> Solid {
    let (middle, way) = (Vec3::from(from).midpoint(to.into()), Vec3::from(to) - Vec3::from(from));
    let turn = Quat::from_rotation_arc(Vec3::Y, way.normalize());
    plank([thickness, way.length(), thickness]).turned(turn).at(middle)
}

/// A rope, a branch or a lock of hair. Each point has an x, a y, a z and a radius.
pub(crate) fn tube(path: &[[f32; 4]]) -> Solid {
    let point = |index: usize| Vec3::from_slice(&path[index.min(path.len() - 1)]);
    let mut turn = Quat::IDENTITY;
    loft((0..path.len()).map(|index| {
        let way = (point(index + 1) - point(index.saturating_sub(1))).normalize();
        turn = Quat::from_rotation_arc(turn * Vec3::Y, way) * turn;
        circle(8, 0.0).map(|it| point(index) + turn * it * path[index][3]).collect()
    }))
}

/// A faceted lump, for stones and foliage.
pub(crate) fn lump(seed: usize, radii: [f32; 3]) -> Solid {
    let mut solid = lathe(7, &[[0.55, -0.9], [0.98, -0.35], [0.95, 0.35], [0.55, 0.9]]);
    for (index, point) in solid.points.iter_mut().enumerate() {
        let twist = Quat::from_rotation_y((index / 7) as f32 * 0.4);
        *point = twist * *point * (1.0 + 0.14 * chance(seed, index));
    }
    solid.scaled(radii).faceted()
}
