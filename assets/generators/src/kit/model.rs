//! Gathers painted solids into one mesh, with a primitive for each finish.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec3;
use serde_json::{Value, json};

use super::{
    Solid,
    palette::{Finish, Paint},
    tidy,
};
use crate::Gltf;

/// The cosine of the sharpest angle that is smoothed over.
const CREASE: f32 = 0.6;
/// What the bottom of each solid is multiplied by. The gradient stands in for textures.
const SHADE: Vec3 = Vec3::new(0.66, 0.58, 0.62);

/// Two joints, and the second's share.
pub(crate) type Weights = ([u16; 2], f32);

#[derive(Default)]
struct Surface {
    positions: Vec<f32>,
    normals: Vec<f32>,
    colors: Vec<u16>,
    joints: Vec<u16>,
    weights: Vec<f32>,
    indices: Vec<u16>,
}

impl Surface {
    fn vertex(&mut self, position: Vec3, normal: Vec3, color: Vec3, skin: Option<Weights>) -> u16 {
        self.positions.extend(tidy(position.to_array()));
        self.normals.extend(tidy(normal.to_array()));
        self.colors
            .extend(color.extend(1.0).to_array().map(|it| (it.min(1.0) * 2047.0) as u16 * 32));
        if let Some(([first, second], share)) = skin {
            let share = (share * 256.0).round() / 256.0;
            // A slot with no weight must name joint 0.
            self.joints.extend([
                first * u16::from(share < 1.0),
                second * u16::from(share > 0.0),
                0,
                0,
            ]);
            self.weights.extend([1.0 - share, share, 0.0, 0.0]);
        }
        u16::try_from(self.positions.len() / 3 - 1).expect("a finish has under 65,536 vertices")
    }

    /// Adds a vertex halfway between two, which is like the first in all else.
    fn between(&mut self, [first, second]: [u16; 2]) -> u16 {
        let [a, b] = [first, second].map(usize::from);
        for list in [&mut self.positions, &mut self.normals] {
            let middle = [0, 1, 2].map(|axis| list[3 * a + axis].midpoint(list[3 * b + axis]));
            list.extend(middle);
        }
        let last = self.normals.len() - 3;
        Vec3::from_slice(&self.normals[last..])
            .normalize()
            .write_to_slice(&mut self.normals[last..]);
        self.colors.extend_from_within(4 * a..4 * a + 4);
        self.joints.extend_from_within(4 * a..4 * a + 4);
        self.weights.extend_from_within(4 * a..4 * a + 4);
        u16::try_from(last / 3).expect("a finish has under 65,536 vertices")
    }

    /// Cuts a skinned surface's triangles in four, the oldest first, until it has some number of vertices.
    fn subdivide(&mut self, vertices: usize) {
        let mut triangles = VecDeque::from(self.indices.as_chunks().0.to_vec());
        let mut middles = BTreeMap::new();
        while self.positions.len() / 3 < vertices
            && let Some([a, b, c]) = triangles.pop_front()
        {
            let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|[from, to]| {
                let side = [from.min(to), from.max(to)];
                *middles.entry(side).or_insert_with(|| self.between(side))
            });
            triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
        }
        self.indices = triangles.into_iter().flatten().collect();
    }

    fn write(&self, gltf: &mut Gltf, paint: Paint) -> Value {
        let colors = gltf.shorts(4, &self.colors);
        gltf.json["accessors"][colors]["normalized"] = true.into();
        let mut attributes = json!({
            "POSITION": gltf.floats(3, &self.positions),
            "NORMAL": gltf.floats(3, &self.normals),
            "COLOR_0": colors,
        });
        if !self.joints.is_empty() {
            attributes["JOINTS_0"] = gltf.shorts(4, &self.joints).into();
            attributes["WEIGHTS_0"] = gltf.floats(4, &self.weights).into();
        }
        let (material, indices) =
            (gltf.add("materials", material(paint)), gltf.shorts(1, &self.indices));
        json!({ "material": material, "indices": indices, "attributes": attributes })
    }
}

fn material(paint: Paint) -> Value {
    let (name, base, glow, metallic, roughness) = match paint.finish {
        Finish::Matt => ("matt", Vec3::ONE, Vec3::ZERO, 0.0, 0.7),
        Finish::Metal => ("metal", Vec3::ONE, Vec3::ZERO, 0.5, 0.4),
        Finish::Glowing => ("lamplight", Vec3::ONE, paint.linear(), 0.0, 0.4),
        Finish::Named(name) => (name, paint.linear(), Vec3::ZERO, 0.0, 0.7),
    };
    json!({
        "name": name,
        "emissiveFactor": tidy(glow.to_array()),
        "pbrMetallicRoughness": {
            "baseColorFactor": tidy(base.extend(1.0).to_array()),
            "metallicFactor": metallic,
            "roughnessFactor": roughness,
        },
    })
}

#[derive(Default)]
pub(crate) struct Model(Vec<(Paint, Surface)>);

impl Model {
    fn surface(&mut self, paint: Paint) -> &mut Surface {
        let index =
            self.0.iter().position(|(it, _)| it.finish == paint.finish).unwrap_or_else(|| {
                self.0.push((paint, Surface::default()));
                self.0.len() - 1
            });
        &mut self.0[index].1
    }

    pub(crate) fn add(&mut self, paint: Paint, solid: Solid) {
        self.add_skinned(paint, solid, |_| None);
    }

    /// Adds a solid, and its mirror image in x.
    pub(crate) fn pair(&mut self, paint: Paint, solid: Solid) {
        self.add(paint, solid.clone().mirrored());
        self.add(paint, solid);
    }

    pub(crate) fn add_skinned(
        &mut self,
        paint: Paint,
        mut solid: Solid,
        skin: impl Fn(Vec3) -> Option<Weights>,
    ) {
        if solid.volume() < 0.0 {
            solid.faces.iter_mut().for_each(|face| face.reverse());
        }
        let Solid { points, mut faces, is_smooth } = solid;
        let area = |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]);
        faces.retain(|&face| area(face).length() > 1e-8);
        let (low, high) = points
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it.y), high.max(it.y)));
        let color =
            if matches!(paint.finish, Finish::Named(_)) { Vec3::ONE } else { paint.linear() };
        let (surface, mut known) = (self.surface(paint), BTreeMap::new());
        for (&face, corner) in faces.iter().flat_map(|face| face.map(|corner| (face, corner))) {
            let own = area(face).normalize();
            let around =
                faces.iter().filter(|it| is_smooth && it.contains(&corner)).map(|&it| area(it));
            let normal = around
                .filter(|it| it.normalize().dot(own) > CREASE)
                .sum::<Vec3>()
                .normalize_or(own);
            let key = (corner, (normal * 64.0).round().to_array().map(|it| it as i32));
            let point = points[corner];
            let shade = SHADE.lerp(Vec3::ONE, ((point.y - low) / (high - low)).sqrt());
            let index = *known
                .entry(key)
                .or_insert_with(|| surface.vertex(point, normal, color * shade, skin(point)));
            surface.indices.push(index);
        }
    }

    /// Gives a skinned model at least some number of vertices, and keeps its shape.
    pub(crate) fn subdivide(&mut self, vertices: usize) {
        let total: usize = self.0.iter().map(|(_, it)| it.positions.len() / 3).sum();
        for (_, surface) in &mut self.0 {
            surface.subdivide((surface.positions.len() / 3 * vertices).div_ceil(total));
        }
    }

    /// Returns the mesh's index.
    pub(crate) fn add_to(&self, gltf: &mut Gltf) -> usize {
        let primitives = Vec::from_iter(self.0.iter().map(|(paint, it)| it.write(gltf, *paint)));
        gltf.add("meshes", json!({ "primitives": primitives }))
    }

    /// A file with one node.
    pub(crate) fn to_glb(&self, name: &str) -> Vec<u8> {
        let mut gltf = Gltf::default();
        let mesh = self.add_to(&mut gltf);
        gltf.node(None, json!({ "name": name, "mesh": mesh }));
        gltf.to_glb()
    }
}
