//! Orders the items of a pass, and joins neighbours into instanced draws.

use std::ops::Range;

use glam::Vec3;

use crate::{gpu_material::GpuMaterial, gpu_model::GpuPrimitive, scene::Item, vertex::Instance};

/// One draw call.
pub(crate) struct Batch<'a> {
    pub(crate) primitive: &'a GpuPrimitive,
    pub(crate) material: &'a GpuMaterial,
    pub(crate) skinned: bool,
    pub(crate) mirrored: bool,
    pub(crate) instances: Range<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    /// As few draws as can be, and near to far within each so that hidden pixels are not shaded.
    Grouped,
    /// Far to near, as blending needs.
    BackToFront,
}

/// `forward` is the direction of view. Each item's instance is added to `instances`.
pub(crate) fn batch<'a, 'b: 'a>(
    items: impl Iterator<Item = &'a Item<'b>>,
    order: Order,
    forward: Vec3,
    instances: &mut Vec<Instance>,
) -> Vec<Batch<'b>> {
    let kind = |item: &Item| {
        (item.primitive.serial, std::ptr::from_ref(item.material), item.skinned, item.mirrored)
    };
    let mut items: Vec<_> = items.map(|item| (item, item.bounds.center().dot(forward))).collect();
    items.sort_by(|(a, a_depth), (b, b_depth)| match order {
        Order::Grouped => kind(a).cmp(&kind(b)).then(a_depth.total_cmp(b_depth)),
        Order::BackToFront => b_depth.total_cmp(a_depth),
    });
    let join = |run: &[(&Item<'b>, f32)]| {
        let (first, start) = (run[0].0, instances.len() as u32);
        instances.extend(run.iter().map(|(item, _)| item.instance));
        Batch {
            primitive: first.primitive,
            material: first.material,
            skinned: first.skinned,
            mirrored: first.mirrored,
            instances: start..instances.len() as u32,
        }
    };
    items.chunk_by(|a, b| kind(a.0) == kind(b.0)).map(join).collect()
}
