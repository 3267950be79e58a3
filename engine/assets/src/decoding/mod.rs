//! What the readers of all model formats share.

mod detail;
pub(crate) mod images;
mod influences;
mod linked;
mod source;
mod surface;

use std::{
    collections::HashSet,
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use glam::Affine3A;
use riposte_world::{Result, Transform, fail};

use crate::{Clip, DiskCache, Model, Node, Primitive};
pub(crate) use influences::set_influences;
pub(crate) use linked::{Bytes, LinkedFiles};
pub(crate) use source::Source;
pub use source::linked_files;
pub(crate) use surface::{add_flat_normals, complete_surface};

const MOST_DRAWN_VERTICES: usize = 500_000_000;
/// What a draw counts as, however few vertices it has.
const LEAST_PER_DRAW: usize = 24;

/// How far an import has come. Another thread may watch it.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    done: AtomicUsize,
    steps: AtomicUsize,
}

impl Progress {
    pub(crate) fn fraction(&self) -> f32 {
        self.done.load(Relaxed) as f32 / self.steps.load(Relaxed).max(1) as f32
    }

    pub(crate) fn expect(&self, steps: usize) {
        self.steps.store(steps, Relaxed);
    }

    pub(crate) fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }
}

/// The memory that one model may still take. Sizes in a file are charged before they are trusted.
#[derive(Debug, Default)]
pub(crate) struct Budget {
    spent: AtomicUsize,
}

impl Budget {
    pub(crate) const BYTES: usize = 2 << 30;

    pub(crate) fn charge(&self, count: usize, bytes_each: usize) -> Result<()> {
        let bytes = count.saturating_mul(bytes_each);
        if bytes > Self::BYTES || self.spent.fetch_add(bytes, Relaxed) + bytes > Self::BYTES {
            fail!("the model would take more than the limit of 2 GiB once decoded");
        }
        Ok(())
    }
}

/// Works something out from a primitive's triangles, their normals and one set of their coordinates.
/// For a large one, that is kept on disk under `name`, which must change when the method does.
fn derive<T: bytemuck::Pod>(
    name: &str,
    primitive: &Primitive,
    uv_set: usize,
    make: impl FnOnce() -> Vec<T>,
) -> Vec<T> {
    use bytemuck::cast_slice as bytes;
    const FEWEST_TRIANGLES: usize = 5000;
    static CACHE: LazyLock<DiskCache> = LazyLock::new(|| DiskCache::new("meshes", 4 << 30));
    let Primitive { indices, positions, normals, uvs, .. } = primitive;
    if indices.len() < 3 * FEWEST_TRIANGLES {
        return make();
    }
    let inputs =
        [name.as_bytes(), bytes(indices), bytes(positions), bytes(normals), bytes(&uvs[uv_set])];
    CACHE.get_or_make(&inputs, make)
}

pub(crate) fn check_finite(numbers: &[f32]) -> Result<()> {
    if !numbers.iter().all(|number| number.is_finite()) {
        fail!("holds a number that is not finite");
    }
    Ok(())
}

/// A small file can ask for a large mesh a great many times.
fn check_drawn_size(model: &Model) -> Result<()> {
    let mut drawn = 0_usize;
    for part in &model.parts {
        for primitive in &model.primitives[part.primitives.clone()] {
            drawn = drawn
                .saturating_add(part.copies.len() * primitive.positions.len().max(LEAST_PER_DRAW));
            if drawn > MOST_DRAWN_VERTICES {
                fail!("its scene draws more than the limit of {MOST_DRAWN_VERTICES} vertices");
            }
        }
    }
    Ok(())
}

/// Adds a node whose parent is in the model already, with the name and the weight of each morph target.
pub(crate) fn push_node(
    model: &mut Model,
    name: &str,
    index_in_file: usize,
    parent: Option<usize>,
    rest: Transform,
    morphs: impl IntoIterator<Item = (String, f32)>,
) -> Result<()> {
    let above = parent.map_or(Affine3A::IDENTITY, |parent| model.rest_pose.nodes[parent]);
    let placed = above * rest.to_matrix();
    check_finite(&placed.to_cols_array())?;
    model.rest_pose.nodes.push(placed);

    let first_weight = model.rest_pose.weights.len();
    for (name, weight) in morphs {
        check_finite(&[weight])?;
        model.morph_names.push(name);
        model.rest_pose.weights.push(weight);
    }
    let weights = first_weight..model.rest_pose.weights.len();
    model.nodes.push(Node { name: name.into(), index_in_file, parent, rest, weights });
    Ok(())
}

fn name_clips(clips: &mut [Clip]) {
    let mut names = HashSet::new();
    for (index, clip) in clips.iter_mut().enumerate() {
        if clip.name.is_empty() {
            clip.name = format!("Animation {index}");
        }
        while !names.insert(clip.name.clone()) {
            clip.name = format!("{} {index}", clip.name);
        }
    }
}
