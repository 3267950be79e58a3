//! Turns a glTF 2.0 file into a [`Model`], checking everything that later code relies on.

mod accessor;
mod clips;
mod container;
mod detail;
mod draco;
mod images;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod relink;
mod schema;
mod source;
mod surface;

use std::sync::{
    LazyLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;
use riposte_world::{Error, Result, fail};

use crate::{DiskCache, Model, Primitive};
pub(crate) use images::decode as decode_image;
pub use relink::relink_model;
pub(crate) use source::Source;
pub(crate) use surface::add_flat_normals;

const SUPPORTED_EXTENSIONS: [&str; 14] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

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

    fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }
}

/// The memory that one model may still take. Sizes in a file are charged before they are trusted.
#[derive(Debug, Default)]
pub(crate) struct Budget {
    spent: AtomicUsize,
}

impl Budget {
    const BYTES: usize = 2 << 30;

    fn charge(&self, count: usize, bytes_each: usize) -> Result<()> {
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

/// Looks up something that the file refers to by index.
fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| match index {
        schema::MISSING => Error::new(format!("names no {what}")),
        _ => Error::new(format!("{what} {index} does not exist; there are {}", items.len())),
    })
}

/// Converts each item of a list, naming the one at fault.
fn convert_each<'a, T, U>(
    items: &'a [T],
    what: &str,
    mut convert: impl FnMut(usize, &'a T) -> Result<U>,
) -> Result<Vec<U>> {
    let convert = |(index, item)| {
        convert(index, item).map_err(|error| error.within(format_args!("{what} {index}")))
    };
    items.iter().enumerate().map(convert).collect()
}

fn check_finite(numbers: &[f32]) -> Result<()> {
    if !numbers.iter().all(|number| number.is_finite()) {
        fail!("holds a number that is not finite");
    }
    Ok(())
}

fn unknown_extensions(listed: &[String]) -> Vec<&str> {
    let names = listed.iter().map(String::as_str);
    let mut unknown: Vec<_> = names.filter(|name| !SUPPORTED_EXTENSIONS.contains(name)).collect();
    unknown.sort_unstable();
    unknown.dedup();
    unknown
}

impl Source {
    pub(crate) fn decode(&self, progress: &Progress) -> Result<Model> {
        self.decode_unnamed(progress).map_err(|error| error.in_file(self.path()))
    }

    fn decode_unnamed(&self, progress: &Progress) -> Result<Model> {
        let document = &self.document;
        let steps = document.meshes.len() + document.animations.len() + document.images.len();
        progress.steps.store(steps, Relaxed);

        let mut model = Model::default();
        for name in unknown_extensions(&document.extensions_used) {
            model.warnings.push(format!("the extension {name} is not supported and was ignored"));
        }
        // Cheap checks come first and images last, so that a damaged file is refused quickly.
        let order = nodes::Order::of(document)?;
        let reader = accessor::Reader::new(self)?;
        let uv_sets = materials::read(document, &mut model)?;
        let meshes = meshes::read(&reader, &uv_sets, &mut model, progress)?;
        nodes::read(&reader, &order, &meshes, &mut model)?;
        model.clips = clips::read(&reader, &order, &model.nodes, progress)?;
        model.images = images::read(&reader, &model.materials, progress)?;
        model.primitives.par_iter_mut().for_each(|it| it.detail_levels = detail::levels(it));
        Ok(model)
    }
}
