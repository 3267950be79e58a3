//! Turns a glTF 2.0 file into a [`Model`], checking everything that later code relies on.

mod accessor;
mod clips;
mod container;
mod draco;
mod extensions;
mod file;
mod images;
mod materials;
mod mending;
mod meshes;
mod meshopt;
mod nodes;
mod relink;
mod specular;

use ::gltf::json::{self as schema, validation::Checked};
use riposte_world::{Error, Result, fail};

use crate::{Model, decoding::Progress};
pub(crate) use file::File;
pub use relink::relink_gltf;

/// Stands for a required index that the file left out, and is in range of nothing.
const MISSING: usize = u32::MAX as usize;

const SUPPORTED_EXTENSIONS: [&str; 16] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Looks up something that the file refers to by index.
fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| match index {
        MISSING => Error::new(format!("names no {what}")),
        _ => Error::new(format!("{what} {index} does not exist; there are {}", items.len())),
    })
}

/// The value of a field that has a fixed set of them.
fn known<T: Copy>(value: Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => fail!("has an unknown {what}"),
    }
}

/// A count or an offset. One that this machine cannot hold is too large for any buffer.
fn size(number: schema::validation::USize64) -> usize {
    usize::try_from(number.0).unwrap_or(usize::MAX)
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

fn unknown_extensions(listed: &[String]) -> Vec<&str> {
    let names = listed.iter().map(String::as_str);
    let mut unknown: Vec<_> = names.filter(|name| !SUPPORTED_EXTENSIONS.contains(name)).collect();
    unknown.sort_unstable();
    unknown.dedup();
    unknown
}

impl File {
    /// `scene` is the name or index of one other than the default.
    pub(crate) fn decode(&self, scene: Option<&str>, progress: &Progress) -> Result<Model> {
        let document = &self.document;
        progress.expect(document.meshes.len() + document.animations.len() + document.images.len());

        let mut model = Model::default();
        for name in unknown_extensions(&document.extensions_used) {
            model.warnings.push(format!("the extension {name} is not supported and was ignored"));
        }
        // Cheap checks come first and images last, so that a damaged file is refused quickly.
        let order = nodes::Order::of(document)?;
        let reader = accessor::Reader::new(self)?;
        let uv_sets = materials::read(document, &mut model)?;
        let meshes = meshes::read(&reader, &uv_sets, &mut model, progress)?;
        nodes::read(&reader, &order, scene, &meshes, &mut model)?;
        model.clips = clips::read(&reader, &order, &model.nodes, progress)?;
        model.images = images::read(&reader, &model.materials, progress)?;
        specular::convert_all(&reader, &mut model)?;
        Ok(model)
    }
}
