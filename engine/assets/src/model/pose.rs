use glam::{Affine3A, Vec3};
use riposte_world::Bounds;
use wide::f32x4;

use super::{Model, Part, Primitive, Skin, Topology};

/// Where every node of a model is, and how far each morph target applies.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// A transform for each of [`Model::nodes`], with all of its ancestors' applied.
    pub nodes: Vec<Affine3A>,
    /// The morph weights of all nodes, one after another.
    pub weights: Vec<f32>,
}

/// Three axes and an origin. glam's own arithmetic is scalar, and these give the same bits faster.
type Columns = [f32x4; 4];

#[inline]
fn turned([x, y, z, _]: &Columns, by: Vec3) -> f32x4 {
    *x * by.x + *y * by.y + *z * by.z
}

#[inline]
fn product(above: &Affine3A, below: &Affine3A) -> Affine3A {
    let above: Columns = bytemuck::cast(*above);
    let column = |of: glam::Vec3A| turned(&above, of.into());
    bytemuck::cast([
        column(below.x_axis),
        column(below.y_axis),
        column(below.z_axis),
        column(below.translation) + above[3],
    ])
}

impl Pose {
    /// Becomes a copy of another pose, moved as a whole, without allocating again.
    pub fn set_placed(&mut self, source: &Self, place: &Affine3A) {
        self.nodes.clear();
        self.nodes.extend(source.nodes.iter().map(|node| *place * *node));
        self.weights.clone_from(&source.weights);
    }
}

impl Skin {
    /// For each joint, the transform from the mesh's space to the pose's.
    #[inline]
    pub fn matrices<'a>(&'a self, pose: &'a Pose) -> impl Iterator<Item = Affine3A> + 'a {
        self.joints
            .iter()
            .zip(&self.inverse_binds)
            .map(|(&node, bind)| product(&pose.nodes[node], bind))
    }
}

impl Primitive {
    /// A box that holds the primitive in a pose, found without visiting its vertices.
    /// `joints` has the skin's [matrices](Skin::matrices), or one matrix if it is not skinned.
    pub fn loose_bounds(&self, joints: &[Affine3A], skinned: bool, weights: &[f32]) -> Bounds {
        let (mut low, mut high) = (Vec3::ZERO, Vec3::ZERO);
        for (reach, &weight) in self.morph_bounds.iter().zip(weights) {
            let ends = (reach.min * weight, reach.max * weight);
            (low, high) = (low + ends.0.min(ends.1), high + ends.0.max(ends.1));
        }
        if !skinned {
            let morphed = self.bounds.map(|it| Bounds { min: it.min + low, max: it.max + high });
            return morphed.map_or(Bounds::EMPTY, |it| it.transformed(&joints[0]));
        }
        // A skinned vertex is a weighted mean of points that lie in these boxes.
        let (shift, growth) = ((low + high) * 0.5, (high - low) * 0.5);
        let [mut min, mut max] = [f32::INFINITY, f32::NEG_INFINITY].map(f32x4::splat);
        for &(joint, [middle, half]) in &self.joint_bounds {
            let columns @ [x, y, z, origin]: Columns = bytemuck::cast(joints[joint]);
            let middle = turned(&columns, middle + shift) + origin;
            let reach = turned(&[x.abs(), y.abs(), z.abs(), origin], half + growth);
            (min, max) = (min.fast_min(middle - reach), max.fast_max(middle + reach));
        }
        Bounds { min: Vec3::from_slice(min.as_array()), max: Vec3::from_slice(max.as_array()) }
    }

    fn morphed(&self, vertex: usize, weights: &[f32]) -> Vec3 {
        let moves = self.morph_targets.iter().zip(weights);
        let moves =
            moves.filter_map(|(target, &weight)| Some(*target.positions.get(vertex)? * weight));
        self.positions[vertex] + moves.sum::<Vec3>()
    }
}

impl Model {
    /// Calls `visit` for each copy of each primitive of a part, with its vertices morphed and
    /// skinned on the CPU.
    pub fn deform(&self, part: &Part, pose: &Pose, mut visit: impl FnMut(&Primitive, &[Vec3])) {
        let weights = &pose.weights[self.nodes[part.node].weights.clone()];
        let joints: Option<Vec<_>> =
            part.skin.map(|skin| self.skins[skin].matrices(pose).collect());
        let mut positions = Vec::new();
        for copy in &part.copies {
            let rigid = pose.nodes[part.node] * *copy;
            for primitive in &self.primitives[part.primitives.clone()] {
                positions.clear();
                positions.extend((0..primitive.positions.len()).map(|vertex| {
                    let point = primitive.morphed(vertex, weights);
                    let Some(joints) = &joints else {
                        return rigid.transform_point3(point);
                    };
                    let pulls = primitive.influences_on(vertex);
                    pulls
                        .map(|(joint, weight)| joints[joint].transform_point3(point) * weight)
                        .sum()
                }));
                visit(primitive, &positions);
            }
        }
    }

    /// The exact box around the vertices of some parts in a pose.
    pub fn bounds<'a>(&self, parts: impl IntoIterator<Item = &'a Part>, pose: &Pose) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for part in parts {
            self.deform(part, pose, |_, positions| {
                bounds = bounds.union(Bounds::around(positions.iter().copied()));
            });
        }
        bounds
    }

    /// The triangles of some parts in a pose: their vertices, and three indices for each.
    pub fn triangles<'a>(
        &self,
        parts: impl IntoIterator<Item = &'a Part>,
        pose: &Pose,
    ) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for part in parts {
            self.deform(part, pose, |primitive, positions| {
                if primitive.topology == Topology::Triangles {
                    let first = vertices.len() as u32;
                    let corners = primitive.indices.as_chunks::<3>().0;
                    triangles.extend(corners.iter().map(|corners| corners.map(|i| first + i)));
                    vertices.extend_from_slice(positions);
                }
            });
        }
        (vertices, triangles)
    }
}
