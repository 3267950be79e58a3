use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
};

use glam::{Vec2, Vec3};
use riposte_world::{Bounds, Color, Component};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Material, MaterialFile, Model, Primitive, decoding::add_flat_normals};

/// Which solid a [`Shape`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShapeKind {
    /// A cube.
    Box,
    /// A ball.
    Sphere,
    /// A cylinder around Y.
    Cylinder,
    /// A square that faces up.
    Plane,
    /// A wedge that rises towards -Z.
    Ramp,
    /// Eight steps that rise towards -Z.
    Stairs,
    /// A wall with an opening along Z, half as wide and three quarters as high as itself.
    Doorway,
}

/// A plain solid, one metre across and centred on the entity. Size it with the transform's scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Shape {
    /// Which solid.
    pub kind: ShapeKind,
    /// A material's file. With one, `color`, `roughness`, `metallic` and `glow` are not used.
    #[schemars(extend("extensions" = [MaterialFile::EXTENSION]))]
    pub material: Arc<str>,
    /// The colour of its surface.
    #[schemars(extend("when" = {"material": [""]}))]
    pub color: Color,
    /// From 0, a mirror, to 1, matt.
    #[schemars(range(min = 0.0, max = 1.0), extend("when" = {"material": [""]}))]
    pub roughness: f32,
    /// 1 for bare metal, otherwise 0.
    #[schemars(range(min = 0.0, max = 1.0), extend("when" = {"material": [""]}))]
    pub metallic: f32,
    /// How brightly it glows in its own colour. The glow lights other things only through a baked `light_volume` or `probe`.
    #[schemars(range(min = 0.0), extend("when" = {"material": [""]}))]
    pub glow: f32,
    /// Whether it casts a shadow.
    pub cast_shadows: bool,
}

impl Component for Shape {
    const NAME: &str = "shape";
}

impl Default for Shape {
    fn default() -> Self {
        let color = Color([0.75; 3]);
        Self {
            kind: ShapeKind::Box,
            material: Arc::default(),
            color,
            roughness: 0.8,
            metallic: 0.0,
            glow: 0.0,
            cast_shadows: true,
        }
    }
}

impl Shape {
    pub(crate) fn to_model(&self) -> Model {
        let primitive = match self.kind {
            ShapeKind::Box => flat(&BOX, [block([-0.5; 3], [0.5; 3])]),
            ShapeKind::Plane => flat(&[&[2, 6, 7, 3]], [block([-0.5, 0.0, -0.5], [0.5, 0.0, 0.5])]),
            ShapeKind::Ramp => flat(&RAMP, [block([-0.5; 3], [0.5; 3])]),
            ShapeKind::Stairs => flat(
                &BOX,
                (0..STEPS).map(|step| {
                    let [low, high] = [step, step + 1].map(|it| f32::from(it) / f32::from(STEPS));
                    block([-0.5, low - 0.5, -0.5], [0.5, high - 0.5, 0.5 - low])
                }),
            ),
            ShapeKind::Doorway => flat(
                &BOX,
                [
                    block([-0.5; 3], [-0.25, 0.5, 0.5]),
                    block([0.25, -0.5, -0.5], [0.5; 3]),
                    block([-0.25, 0.25, -0.5], [0.25, 0.5, 0.5]),
                ],
            ),
            ShapeKind::Sphere => lathe(
                false,
                (0..=RINGS).map(|ring| {
                    let (across, up) = libm::sincosf(ring as f32 / RINGS as f32 * PI);
                    ([across * 0.5, up * 0.5], [across, up])
                }),
            ),
            ShapeKind::Cylinder => {
                let (up, out, down) = ([0.0, 1.0], [1.0, 0.0], [0.0, -1.0]);
                let (top, bottom) = ([0.5, 0.5], [0.5, -0.5]);
                lathe(
                    true,
                    [
                        ([0.0, 0.5], up),
                        (top, up),
                        (top, out),
                        (bottom, out),
                        (bottom, down),
                        ([0.0, -0.5], down),
                    ],
                )
            }
        };
        let color = self.color.to_linear();
        let material = Material {
            base_color: color.extend(1.0),
            roughness: self.roughness,
            metallic: self.metallic,
            emissive: color * self.glow,
            ..Material::default()
        };
        Model::of_meshes(vec![primitive], vec![material], Vec::new())
    }
}

const RINGS: u32 = 16;
const SEGMENTS: u32 = 32;

const STEPS: u8 = 8;
/// Faces, each as some corners of a box.
const BOX: [&[u32]; 6] =
    [&[1, 3, 7, 5], &[0, 4, 6, 2], &[2, 6, 7, 3], &[0, 1, 5, 4], &[4, 5, 7, 6], &[0, 2, 3, 1]];
const RAMP: [&[u32]; 5] = [&[1, 3, 5], &[0, 4, 2], &[2, 4, 5, 3], &[0, 1, 5, 4], &[0, 2, 3, 1]];

fn block(min: [f32; 3], max: [f32; 3]) -> Bounds {
    Bounds { min: min.into(), max: max.into() }
}

/// The same faces of each of some boxes.
fn flat(faces: &[&[u32]], boxes: impl IntoIterator<Item = Bounds>) -> Primitive {
    let mut primitive = Primitive::default();
    for bounds in boxes {
        let first = primitive.positions.len() as u32;
        primitive.positions.extend(bounds.corners());
        let triangles = faces
            .iter()
            .flat_map(|face| face[1..].windows(2).flat_map(|edge| [face[0], edge[0], edge[1]]));
        primitive.indices.extend(triangles.map(|corner| first + corner));
    }
    add_flat_normals(&mut primitive);
    let uv = |(position, normal): (&Vec3, &Vec3)| {
        // Upright on the sides, with -Z at the top on what faces up.
        let right = Vec3::Y.cross(*normal).normalize_or(Vec3::X);
        let down = if normal.y.abs() > 0.5 { Vec3::Z * normal.y.signum() } else { Vec3::NEG_Y };
        Vec2::new(position.dot(right), position.dot(down)) + 0.5
    };
    primitive.uvs[0] = primitive.positions.iter().zip(&primitive.normals).map(uv).collect();
    primitive
}

/// Spins an outline around Y. Each point is a radius and a height, with a normal in the same form.
fn lathe(has_caps: bool, outline: impl IntoIterator<Item = ([f32; 2], [f32; 2])>) -> Primitive {
    let mut primitive = Primitive::default();
    for (ring, (point, normal)) in (0..).zip(outline) {
        // The first point comes again at the end, where a picture has its seam.
        for segment in 0..=SEGMENTS {
            let (sin, cos) = libm::sincosf((segment % SEGMENTS) as f32 / SEGMENTS as f32 * TAU);
            let spin = |[radius, height]: [f32; 2]| Vec3::new(radius * sin, height, radius * cos);
            primitive.positions.push(spin(point));
            primitive.normals.push(spin(normal));
            let around = segment as f32 / SEGMENTS as f32;
            primitive.uvs[0].push(match has_caps {
                true if normal[0] == 0.0 => Vec2::new(sin, cos * normal[1]) * point[0] + 0.5,
                true => Vec2::new(around, 0.5 - point[1]),
                false => Vec2::new(around, ring as f32 / RINGS as f32),
            });
            if ring > 0 && segment < SEGMENTS {
                let here = ring * (SEGMENTS + 1) + segment;
                let (next, above) = (here + 1, here - SEGMENTS - 1);
                primitive.indices.extend([above, here, next, above, next, above + 1]);
            }
        }
    }
    primitive
}
