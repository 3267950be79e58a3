use std::collections::BTreeMap;

use glam::{Mat3, Vec2, Vec3, Vec4};
use riposte_world::Bounds;

/// What a primitive's indices describe. Strips, fans and loops are unrolled on import.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Topology {
    /// Three indices each, anticlockwise from the front.
    #[default]
    Triangles,
    /// Two indices each.
    Lines,
    /// One index each.
    Points,
}

/// Four of the joints that move a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influences {
    /// Indices into the skin's joints.
    pub joints: [u16; 4],
    /// Over all of a vertex's sets, these sum to 1.
    pub weights: [f32; 4],
}

/// How far each vertex moves at a morph weight of 1. A list is empty if nothing in it changes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Added to positions.
    pub positions: Vec<Vec3>,
    /// Added to normals.
    pub normals: Vec<Vec3>,
    /// Added to tangents.
    pub tangents: Vec<Vec3>,
}

/// Fewer triangles in much the same shape.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DetailLevel {
    /// Of the primitive's own vertices.
    pub indices: Vec<u32>,
    /// About how far it strays from the full mesh, in the mesh's units.
    pub error: f32,
}

/// Geometry with one material. Each list of vertex data is empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Primitive {
    /// What the indices describe.
    pub topology: Topology,
    /// Indices of vertices.
    pub indices: Vec<u32>,
    /// The index in [`Model::materials`](crate::Model::materials).
    pub material: usize,
    /// In the mesh's space.
    pub positions: Vec<Vec3>,
    /// Empty only for points and lines that have none, which are drawn unlit.
    pub normals: Vec<Vec3>,
    /// With the bitangent's sign in w. Triangles with a normal map always have them.
    pub tangents: Vec<Vec4>,
    /// The sets of texture coordinates that the material uses.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear colour and alpha.
    pub colors: Vec<Vec4>,
    /// A list for each set of four influences, the heaviest set first.
    pub influences: Vec<Vec<Influences>>,
    /// The shapes that it can blend towards.
    pub morph_targets: Vec<MorphTarget>,
    /// Ever coarser stand-ins for `indices`.
    pub detail_levels: Vec<DetailLevel>,
    /// The box around the positions.
    pub(crate) bounds: Option<Bounds>,
    /// For each joint in use, the middle and the half size of the box around the positions that it moves.
    pub(crate) joint_bounds: Vec<(usize, [Vec3; 2])>,
    /// For each morph target, the box around its displacements.
    pub(crate) morph_bounds: Vec<Bounds>,
}

impl Primitive {
    /// The joints that move a vertex, with their weights, heaviest first.
    pub fn influences_on(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> + '_ {
        let sets = self.influences.iter().map(move |set| set[vertex]);
        let all = sets.flat_map(|set| set.joints.map(usize::from).into_iter().zip(set.weights));
        all.filter(|&(_, weight)| weight > 0.0)
    }

    /// A rigid copy at other positions, which have been turned and scaled by a matrix.
    pub(crate) fn placed(&self, positions: &[Vec3], turn: Mat3) -> Self {
        let (for_normals, side) = (turn.inverse().transpose(), turn.determinant().signum());
        let mut placed = Self {
            positions: positions.into(),
            normals: self
                .normals
                .iter()
                .map(|it| (for_normals * *it).normalize_or(Vec3::Y))
                .collect(),
            tangents: self
                .tangents
                .iter()
                .map(|it| (turn * it.truncate()).normalize_or_zero().extend(it.w * side))
                .collect(),
            influences: Vec::new(),
            morph_targets: Vec::new(),
            ..self.clone()
        };
        placed.detail_levels.iter_mut().for_each(|level| level.error *= turn.x_axis.length());
        if side < 0.0 {
            placed.indices.reverse();
            placed.detail_levels.iter_mut().for_each(|level| level.indices.reverse());
        }
        placed
    }

    /// Works out the boxes that culling needs, once the vertices are final.
    pub(crate) fn measure(&mut self) {
        let mut by_joint = BTreeMap::new();
        for (vertex, &position) in self.positions.iter().enumerate() {
            for (joint, _) in self.influences_on(vertex) {
                let bounds = by_joint.entry(joint).or_insert(Bounds::EMPTY);
                *bounds = bounds.including(position);
            }
        }
        self.joint_bounds = by_joint
            .into_iter()
            .map(|(joint, it)| (joint, [it.center(), it.size() / 2.0]))
            .collect();
        self.bounds = Some(Bounds::around(self.positions.iter().copied()));
        let reach = |target: &MorphTarget| {
            Bounds::around(target.positions.iter().copied()).including(Vec3::ZERO)
        };
        self.morph_bounds = self.morph_targets.iter().map(reach).collect();
    }
}
