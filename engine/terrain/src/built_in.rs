//! Plain plants and a rock, so that a project with no models can have a wood.

use std::{
    f32::consts::{PI, TAU},
    sync::{Arc, LazyLock},
};

use fastrand::Rng;
use glam::{Quat, Vec3};
use riposte_assets::{Material, Model, Primitive};
use riposte_world::Color;

/// The names that `foliage.model` takes in place of a file.
pub const BUILT_IN_PLANTS: [&str; 6] = ["grass", "flowers", "bush", "rock", "tree", "pine"];

pub(crate) fn model(name: &str) -> Option<Arc<Model>> {
    static ALL: LazyLock<[Arc<Model>; 6]> = LazyLock::new(|| {
        [grass, flowers, bush, rock, tree, pine].map(|make| {
            let mut mesh = Mesh { primitive: Primitive::default(), random: Rng::with_seed(3) };
            make(&mut mesh);
            let mut material = Material::default();
            (material.metallic, material.refraction) = (0.0, 1.15);
            Model::of_meshes(vec![mesh.primitive], vec![material], Vec::new()).into()
        })
    });
    Some(ALL[BUILT_IN_PLANTS.iter().position(|it| *it == name)?].clone())
}

fn linear(color: [f32; 3]) -> Vec3 {
    Color(color).to_linear()
}

fn around(angle: f32) -> Vec3 {
    Quat::from_rotation_y(angle) * Vec3::X
}

struct Mesh {
    primitive: Primitive,
    random: Rng,
}

impl Mesh {
    fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.random.f32()
    }

    /// `shade` gives a corner's normal and colour, from its place and the face's own normal.
    fn face(&mut self, corners: [Vec3; 3], shade: impl Fn(Vec3, Vec3) -> (Vec3, Vec3)) {
        let Some(own) = (corners[1] - corners[0]).cross(corners[2] - corners[0]).try_normalize()
        else {
            return;
        };
        for corner in corners {
            let ((normal, color), mesh) = (shade(corner, own), &mut self.primitive);
            mesh.indices.push(mesh.positions.len() as u32);
            mesh.positions.push(corner);
            mesh.normals.push(normal.normalize());
            mesh.colors.push(color.extend(1.0));
        }
    }

    /// Seen from both sides, and lit as the ground is.
    fn leaf(&mut self, [a, b, c]: [Vec3; 3], color: impl Fn(Vec3) -> Vec3) {
        for corners in [[a, b, c], [a, c, b]] {
            self.face(corners, |corner, _| (Vec3::Y, color(corner)));
        }
    }

    /// Joins rings of equally many points, from the lowest up.
    fn skin(&mut self, rings: &[Vec<Vec3>], shade: impl Fn(Vec3, Vec3) -> (Vec3, Vec3)) {
        for [low, high] in rings.array_windows() {
            for side in 0..low.len() {
                let next = (side + 1) % low.len();
                self.face([low[side], low[next], high[next]], &shade);
                self.face([low[side], high[next], high[side]], &shade);
            }
        }
    }

    /// `rough` is how far its points stray, as a share of its radius.
    fn ring(&mut self, middle: Vec3, radius: f32, sides: u8, turn: f32, rough: f32) -> Vec<Vec3> {
        let point = |side| {
            let way = around(turn + TAU * f32::from(side) / f32::from(sides));
            middle
                + (way * self.between(1.0 - rough, 1.0 + rough)
                    + Vec3::Y * self.between(-rough, rough))
                    * radius
        };
        (0..sides).map(point).collect()
    }

    /// A lumpy ball. `softness` turns its faces' normals towards the ball's own.
    fn lump(&mut self, middle: Vec3, size: Vec3, color: Vec3, softness: f32) {
        const BANDS: u8 = 4;
        let mut rings = Vec::new();
        for band in 0..=BANDS {
            let (across, up) = libm::sincosf(PI * f32::from(band) / f32::from(BANDS));
            let ring =
                self.ring(Vec3::NEG_Y * up, across.max(0.0), 7, 0.45 * f32::from(band), 0.16);
            rings.push(Vec::from_iter(ring.into_iter().map(|it| middle + it * size)));
        }
        let color = color * self.between(0.85, 1.15);
        self.skin(&rings, |corner, own| {
            let outward = ((corner - middle) / size).normalize();
            (own.lerp(outward, softness), color * (0.8 + 0.3 * outward.y))
        });
    }

    fn limb(&mut self, [from, to]: [Vec3; 2], [thick, thin]: [f32; 2]) {
        let rings = [self.ring(from, thick, 6, 0.0, 0.0), self.ring(to, thin, 6, 0.0, 0.0)];
        self.skin(&rings, |_, own| (own, linear([0.4, 0.29, 0.2])));
    }

    /// Returns its tip.
    fn blade(&mut self, spread: f32, height: f32, width: f32) -> Vec3 {
        let foot = around(self.between(0.0, TAU)) * self.between(0.0, 1.0).sqrt() * spread
            - Vec3::Y * 0.03;
        let tip = foot
            + around(self.between(0.0, TAU)) * self.between(0.0, 0.4) * height
            + Vec3::Y * height;
        let (side, light) = (around(self.between(0.0, TAU)) * width, self.between(0.85, 1.2));
        let [root, top] = [[0.31, 0.43, 0.18], [0.53, 0.64, 0.29]].map(linear);
        self.leaf([foot - side, foot + side, tip], |it| {
            root.lerp(top * light, it.y.max(0.0) / height)
        });
        tip
    }
}

fn grass(mesh: &mut Mesh) {
    for _ in 0..14 {
        let height = mesh.between(0.16, 0.38);
        mesh.blade(0.33, height, 0.02);
    }
}

fn flowers(mesh: &mut Mesh) {
    for color in [[0.96, 0.94, 0.86], [0.97, 0.8, 0.22], [0.96, 0.94, 0.86], [0.66, 0.5, 0.88]] {
        let height = mesh.between(0.3, 0.48);
        let tip = mesh.blade(0.3, height, 0.012);
        let petals = mesh.ring(tip + Vec3::Y * 0.025, 0.045, 4, height * 40.0, 0.1);
        for side in 0..petals.len() {
            mesh.leaf([tip, petals[side], petals[(side + 1) % petals.len()]], |_| linear(color));
        }
    }
}

fn bush(mesh: &mut Mesh) {
    for (angle, out, radius) in [(0.0, 0.0, 0.62), (0.5, 0.55, 0.45), (2.9, 0.5, 0.42)] {
        let middle = around(angle) * out + Vec3::Y * radius * 0.6;
        mesh.lump(middle, Vec3::splat(radius), linear([0.29, 0.45, 0.2]), 0.55);
    }
}

fn rock(mesh: &mut Mesh) {
    mesh.lump(Vec3::Y * 0.18, Vec3::new(0.75, 0.55, 0.62), linear([0.56, 0.55, 0.52]), 0.0);
}

fn tree(mesh: &mut Mesh) {
    let (fork, leaves) = (Vec3::new(0.1, 2.6, 0.0), linear([0.38, 0.54, 0.2]));
    mesh.limb([Vec3::NEG_Y * 0.3, fork], [0.32, 0.2]);
    mesh.limb([fork, Vec3::Y * 5.5], [0.2, 0.08]);
    mesh.lump(Vec3::Y * 6.0, Vec3::new(1.8, 1.5, 1.8), leaves, 0.55);
    for bough in 0..5_u8 {
        let end = around(f32::from(bough) * 1.3) * mesh.between(1.3, 1.8)
            + Vec3::Y * mesh.between(3.9, 5.1);
        mesh.limb([fork - Vec3::Y * 0.3, end], [0.13, 0.05]);
        let radius = mesh.between(1.15, 1.5);
        mesh.lump(end, Vec3::new(radius, 0.82 * radius, radius), leaves, 0.55);
    }
}

fn pine(mesh: &mut Mesh) {
    mesh.limb([Vec3::NEG_Y * 0.3, Vec3::Y * 3.5], [0.27, 0.17]);
    for tier in 0..6_u8 {
        let (foot, radius) = (2.2 + 1.15 * f32::from(tier), 2.15 - 0.3 * f32::from(tier));
        let rim = mesh.ring(Vec3::Y * foot, radius, 9, f32::from(tier), 0.13);
        let [under, tip] = [0.5, 2.3].map(|rise| vec![Vec3::Y * (foot + rise); rim.len()]);
        let needles = linear([0.2, 0.39, 0.23]) * (0.85 + 0.08 * f32::from(tier));
        mesh.skin(&[under, rim, tip], |corner, own| {
            let out = corner.with_y(0.0).length() / radius;
            (own + Vec3::Y * 0.25, needles * (0.65 + 0.5 * out))
        });
    }
}
