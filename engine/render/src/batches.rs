//! Orders the items of a pass, and joins neighbours into instanced draws.

use std::ops::Range;

use glam::Vec3;

use crate::{gpu_material::GpuMaterial, gpu_model::GpuPrimitive, scene::Item, vertex::Instance};

/// One draw call.
pub(crate) struct Batch<'a> {
    pub(crate) primitive: &'a GpuPrimitive,
    pub(crate) material: &'a GpuMaterial,
    pub(crate) level: usize,
    pub(crate) skinned: bool,
    pub(crate) mirrored: bool,
    pub(crate) instances: Range<u32>,
    /// Of its first item, along the direction of view.
    pub(crate) depth: f32,
}

impl Batch<'_> {
    pub(crate) fn indices(&self) -> Range<u32> {
        self.primitive.levels[self.level].0.clone()
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Order<'a> {
    /// As few draws as can be, and near to far so that hidden pixels are not shaded.
    Grouped,
    /// Far to near, as blending needs. No draw spans any of these depths, which are in that order too.
    BackToFront(&'a [f32]),
}

/// `forward` is the direction of view. Each item's instance is added to `instances`.
pub(crate) fn batch<'a, 'b: 'a>(
    items: impl Iterator<Item = &'a Item<'b>>,
    order: Order,
    forward: Vec3,
    instances: &mut Vec<Instance>,
) -> Vec<Batch<'b>> {
    let kind = |it: &Item| {
        (it.primitive.serial, std::ptr::from_ref(it.material), it.level, it.skinned, it.mirrored)
    };
    // Going by the far side puts the ground after what stands on it.
    let lean = if let Order::Grouped = order { forward.abs() / 2.0 } else { Vec3::ZERO };
    let depth = |it: &Item| it.bounds.center().dot(forward) + it.bounds.size().dot(lean);
    let mut items: Vec<_> = items.map(|item| (item, depth(item), kind(item))).collect();
    match order {
        Order::Grouped => {
            items.sort_by_key(|it| it.2);
            let kinds = items.chunk_by_mut(|a, b| a.2 == b.2);
            kinds.for_each(|alike| alike.sort_by(|a, b| a.1.total_cmp(&b.1)));
        }
        Order::BackToFront(_) => items.sort_by(|a, b| b.1.total_cmp(&a.1)),
    }
    let join = |run: &[(&Item<'b>, f32, _)]| {
        let ((first, depth, _), start) = (run[0], instances.len() as u32);
        instances.extend(run.iter().map(|(item, ..)| item.instance));
        let Item { primitive, material, level, skinned, mirrored, .. } = *first;
        let instances = start..instances.len() as u32;
        Batch { primitive, material, level, skinned, mirrored, instances, depth }
    };
    let stretch = |depth: f32| match order {
        Order::Grouped => 0,
        Order::BackToFront(cuts) => cuts.partition_point(|it| *it > depth),
    };
    let runs = items.chunk_by(|a, b| a.2 == b.2 && stretch(a.1) == stretch(b.1));
    let mut batches = Vec::from_iter(runs.map(join));
    if let Order::Grouped = order {
        batches.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    }
    batches
}
