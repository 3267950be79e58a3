//! The vertex buffers' formats. Locations match `shaders/deform.wesl`, and offsets `shaders/skinning.wesl`.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};
use riposte_gpu::{Attribute, VertexStream};
use wide::f32x4;

use crate::variants::{Deform, Finish, Variant};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    pub(crate) joints: [u16; 4],
    pub(crate) weights: [f32; 4],
    pub(crate) normal: Vec3,
    pub(crate) uv: Vec2,
}

/// What only a full material needs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Detail {
    pub(crate) tangent: [f32; 4],
    pub(crate) second_uv: Vec2,
    pub(crate) color: [f32; 4],
}

/// An affine transform's three rows.
pub(crate) type Rows = [[f32; 4]; 3];

#[inline]
pub(crate) fn rows(matrix: &Affine3A) -> Rows {
    let [x, y, z, _] = f32x4::transpose(bytemuck::cast(*matrix));
    [x.into(), y.into(), z.into()]
}

pub(crate) fn from_rows(rows: &Rows) -> Affine3A {
    Affine3A::from_cols_array_2d(&[0, 1, 2, 3].map(|column| rows.map(|row| row[column])))
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub(crate) rows: Rows,
    /// Or, once it has been posed, its first vertex among those that have. With no joints, it is 1
    /// if the instance carries its world-mapped pictures along.
    pub(crate) first_joint: u32,
    pub(crate) first_weight: u32,
    /// Only blended draws read it.
    pub(crate) opacity: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TerrainVertex {
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
    /// Where it lies in the next coarser grid.
    pub(crate) coarse: Vec3,
    /// The distances between which it slides there.
    pub(crate) slide: Vec2,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TerrainInstance {
    pub(crate) rows: Rows,
    /// In the terrain's own space. Its Y is how far above all of that it is.
    pub(crate) eye: Vec3,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PlantInstance {
    pub(crate) rows: Rows,
    /// How far it bends, how quickly, and from how far it is seen.
    pub(crate) habit: Vec3,
    /// Half of the factor on its colour.
    pub(crate) tint: [u8; 4],
}

/// The vertex, detail and instance streams, with just the attributes that a variant reads.
pub(crate) fn streams(variant: Variant) -> Vec<VertexStream> {
    let Variant { deform, extra, has_normals: shaded, finish, shader, blends, is_styled, .. } =
        variant;
    let (is_full, skinned, rigid) =
        (finish >= Finish::Full && !is_styled, deform == Deform::Skinned, deform == Deform::Rigid);
    let stream = |stride, per_instance, all: &[(bool, u32, Attribute, usize)]| {
        let read = all.iter().filter(|(is_read, ..)| *is_read);
        VertexStream {
            stride,
            per_instance,
            attributes: read.map(|&(_, location, kind, at)| (location, kind, at)).collect(),
        }
    };
    let row = |index: usize| offset_of!(Instance, rows) + index * size_of::<[f32; 4]>();
    let vertex = [
        (true, 0, Attribute::VEC3, offset_of!(Vertex, position)),
        (shaded, 1, Attribute::VEC3, offset_of!(Vertex, normal)),
        (
            finish != Finish::Plain || shader.is_some() || is_styled,
            2,
            Attribute::VEC2,
            offset_of!(Vertex, uv),
        ),
        (skinned, 3, Attribute::U16X4, offset_of!(Vertex, joints)),
        (skinned, 4, Attribute::VEC4, offset_of!(Vertex, weights)),
    ];
    let detail = [
        (is_full && shaded, 5, Attribute::VEC4, offset_of!(Detail, tangent)),
        (is_full, 6, Attribute::VEC2, offset_of!(Detail, second_uv)),
        (is_full, 7, Attribute::VEC4, offset_of!(Detail, color)),
    ];
    let instance = [
        (rigid, 8, Attribute::VEC4, row(0)),
        (rigid, 9, Attribute::VEC4, row(1)),
        (rigid, 10, Attribute::VEC4, row(2)),
        (!rigid || variant.is_world_mapped, 11, Attribute::U32, offset_of!(Instance, first_joint)),
        (extra, 12, Attribute::U32, offset_of!(Instance, first_weight)),
        (blends, 13, Attribute::F32, offset_of!(Instance, opacity)),
    ];
    let mut all = vec![
        stream(size_of::<Vertex>(), false, &vertex),
        stream(size_of::<Detail>(), false, &detail),
        stream(size_of::<Instance>(), true, &instance),
    ];
    // Every kind of instance begins with its rows.
    let [x, y, z] = [0, 1, 2].map(|index| (true, 8 + index as u32, Attribute::VEC4, row(index)));
    if deform == Deform::Terrain {
        let vertex = [
            (true, 0, Attribute::VEC3, offset_of!(TerrainVertex, position)),
            (shaded, 1, Attribute::VEC3, offset_of!(TerrainVertex, normal)),
            (true, 14, Attribute::VEC3, offset_of!(TerrainVertex, coarse)),
            (true, 15, Attribute::VEC2, offset_of!(TerrainVertex, slide)),
        ];
        let eye = (true, 12, Attribute::VEC3, offset_of!(TerrainInstance, eye));
        all[0] = stream(size_of::<TerrainVertex>(), false, &vertex);
        all[2] = stream(size_of::<TerrainInstance>(), true, &[x, y, z, eye]);
    } else if deform.is_plant() {
        let habit = (true, 14, Attribute::VEC3, offset_of!(PlantInstance, habit));
        let tint = (true, 15, Attribute::U32, offset_of!(PlantInstance, tint));
        all[2] = stream(size_of::<PlantInstance>(), true, &[x, y, z, habit, tint]);
    }
    all
}
