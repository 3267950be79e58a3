//! The vertex buffers' formats. Locations match `shaders/deform.wesl`.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec2, Vec3};
use riposte_gpu::{Attribute, VertexStream};

use crate::mesh_pipelines::{Finish, Variant};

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

pub(crate) fn rows(matrix: &Affine3A) -> Rows {
    let transposed = Mat4::from(*matrix).transpose();
    [transposed.x_axis.into(), transposed.y_axis.into(), transposed.z_axis.into()]
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    pub(crate) rows: Rows,
    pub(crate) first_joint: u32,
    pub(crate) first_weight: u32,
}

/// The vertex, detail and instance streams, with just the attributes that a variant reads.
pub(crate) fn streams(variant: Variant) -> Vec<VertexStream> {
    let Variant { skinned, extra, has_normals: shaded, finish, shader, .. } = variant;
    let is_full = finish >= Finish::Full;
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
        (finish != Finish::Plain || shader.is_some(), 2, Attribute::VEC2, offset_of!(Vertex, uv)),
        (skinned, 3, Attribute::U16X4, offset_of!(Vertex, joints)),
        (skinned, 4, Attribute::VEC4, offset_of!(Vertex, weights)),
    ];
    let detail = [
        (is_full && shaded, 5, Attribute::VEC4, offset_of!(Detail, tangent)),
        (is_full, 6, Attribute::VEC2, offset_of!(Detail, second_uv)),
        (is_full, 7, Attribute::VEC4, offset_of!(Detail, color)),
    ];
    let instance = [
        (!skinned, 8, Attribute::VEC4, row(0)),
        (!skinned, 9, Attribute::VEC4, row(1)),
        (!skinned, 10, Attribute::VEC4, row(2)),
        (skinned, 11, Attribute::U32, offset_of!(Instance, first_joint)),
        (extra, 12, Attribute::U32, offset_of!(Instance, first_weight)),
    ];
    vec![
        stream(size_of::<Vertex>(), false, &vertex),
        stream(size_of::<Detail>(), false, &detail),
        stream(size_of::<Instance>(), true, &instance),
    ]
}
