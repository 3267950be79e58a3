//! Orders the items of a pass, and joins neighbours into instanced draws.

use std::{ops::Range, sync::Arc};

use glam::Vec3;
use riposte_gpu::Buffer;
use riposte_world::Bounds;

use crate::{
    gpu_material::GpuMaterial, gpu_primitive::GpuPrimitive, scene::Item, variants::Deform,
    vertex::Instance,
};

/// One draw call.
#[derive(Clone)]
pub(crate) struct Batch<'a> {
    pub(crate) primitive: &'a GpuPrimitive,
    pub(crate) material: &'a GpuMaterial,
    pub(crate) level: usize,
    pub(crate) deform: Deform,
    pub(crate) mirrored: bool,
    /// The buffer that has its instances, unless that is this picture's own.
    pub(crate) kept: Option<&'a Buffer>,
    pub(crate) instances: Range<u32>,
    /// Of its first item, along the direction of view.
    pub(crate) depth: f32,
}

impl Batch<'_> {
    pub(crate) fn indices(&self) -> Range<u32> {
        self.primitive.levels[self.level].0.clone()
    }
}

/// Going by the far side puts the ground after what stands on it.
pub(crate) fn far_side(bounds: Bounds, forward: Vec3) -> f32 {
    bounds.center().dot(forward) + bounds.size().dot(forward.abs()) / 2.0
}

/// So that as few pipelines and materials are bound as can be. Those with no holes come first.
pub(crate) fn sort_by_state(batches: &mut [Batch]) {
    batches.sort_by_key(|Batch { primitive, material, deform, mirrored, .. }| {
        let (mesh, paint) = (primitive.traits, &material.traits);
        let pipeline = (paint.shader.as_ref().map(Arc::as_ptr), *deform, mesh.finish, mesh.extra);
        (!paint.is_opaque(), pipeline, paint.double_sided, *mirrored, material.serial)
    });
}

/// So that hidden pixels are not shaded, where no prepass sees to that.
pub(crate) fn sort_by_depth(batches: &mut [Batch]) {
    batches.sort_by(|a, b| a.depth.total_cmp(&b.depth));
}

/// Equal for items that one call can draw.
fn kind(item: &Item) -> u128 {
    let state = u32::from_le_bytes([item.level, item.deform as u8, item.mirrored.into(), 0]);
    [item.primitive.serial, item.material.serial, state]
        .into_iter()
        .fold(0, |all, it| all << 32 | u128::from(it))
}

/// Bits that are in the order of the numbers.
fn ordered(number: f32) -> u32 {
    if number.is_sign_negative() { !number.to_bits() } else { number.to_bits() | 1 << 31 }
}

/// The instances of one picture, in the order in which they are drawn.
#[derive(Default)]
pub(crate) struct Instances(pub(crate) Vec<Instance>);

impl Instances {
    fn join<'i, 'a: 'i>(
        &mut self,
        first: &Item<'a>,
        all: impl Iterator<Item = &'i Item<'a>>,
        depth: f32,
    ) -> Batch<'a> {
        let start = self.0.len() as u32;
        self.0.extend(all.map(|item| item.instance));
        let Item { primitive, material, level, deform, mirrored, .. } = *first;
        let instances = start..self.0.len() as u32;
        Batch {
            primitive,
            material,
            level: level.into(),
            deform,
            mirrored,
            kept: None,
            instances,
            depth,
        }
    }

    /// As few draws as can be, each from near to far. `forward` is the direction of view.
    pub(crate) fn grouped<'i, 'a: 'i>(
        &mut self,
        items: impl Iterator<Item = &'i Item<'a>>,
        forward: Vec3,
    ) -> Vec<Batch<'a>> {
        let key = |it: &Item| kind(it) << 32 | u128::from(ordered(far_side(it.bounds, forward)));
        let mut items = Vec::from_iter(items.map(|item| (key(item), item)));
        items.sort_unstable_by_key(|it| it.0);
        let runs = items.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32);
        runs.map(|run| {
            self.join(run[0].1, run.iter().map(|it| it.1), far_side(run[0].1.bounds, forward))
        })
        .collect()
    }

    /// Far to near, as blending needs. No draw spans any of the `cuts`, which are depths in that order too.
    pub(crate) fn back_to_front<'i, 'a: 'i>(
        &mut self,
        items: impl Iterator<Item = &'i Item<'a>>,
        forward: Vec3,
        cuts: &[f32],
    ) -> Vec<Batch<'a>> {
        let mut items = Vec::from_iter(items.map(|item| (item.bounds.center().dot(forward), item)));
        items.sort_by(|a, b| b.0.total_cmp(&a.0));
        let stretch = |depth: f32| cuts.partition_point(|it| *it > depth);
        let runs = items.chunk_by(|a, b| kind(a.1) == kind(b.1) && stretch(a.0) == stretch(b.0));
        runs.map(|run| self.join(run[0].1, run.iter().map(|it| it.1), run[0].0)).collect()
    }
}
