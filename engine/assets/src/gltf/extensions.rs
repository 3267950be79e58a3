//! The supported extensions that the `gltf` crate leaves as untyped JSON.

use std::collections::BTreeMap;

use riposte_world::{Result, json};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::schema;

/// The first of some extensions that an object has.
pub(super) fn find<T: DeserializeOwned>(
    all: Option<&Map<String, Value>>,
    names: &[&str],
) -> Result<Option<T>> {
    let found = names.iter().find_map(|&name| Some((name, all?.get(name)?)));
    let parse = |(name, value): (&str, &Value)| {
        json::from_value(value.clone()).map_err(|error| error.within(name))
    };
    found.filter(|(_, value)| !value.is_null()).map(parse).transpose()
}

/// The later one adds a filter and a version of the codec, and is otherwise the same.
pub(super) const MESHOPT: &[&str] = &["KHR_meshopt_compression", "EXT_meshopt_compression"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub(super) buffer: usize,
    #[serde(default)]
    pub(super) byte_offset: usize,
    pub(super) byte_length: usize,
    pub(super) byte_stride: usize,
    pub(super) count: usize,
    pub(super) mode: String,
    pub(super) filter: Option<String>,
}

impl Meshopt {
    pub(super) fn of(view: &schema::buffer::View) -> Result<Option<Self>> {
        find(view.extensions.as_ref().map(|it| &it.others), MESHOPT)
    }
}

#[derive(Deserialize)]
pub(super) struct MeshoptBuffer {
    #[serde(default)]
    pub(super) fallback: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub(super) buffer_view: usize,
    #[serde(default)]
    pub(super) attributes: BTreeMap<String, u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Instancing {
    pub(super) attributes: BTreeMap<String, usize>,
}

#[derive(Deserialize)]
pub(super) struct TextureSource {
    pub(super) source: Option<usize>,
}

/// The crate types this for two of a material's five maps only.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct TextureTransform {
    pub(super) offset: [f32; 2],
    pub(super) rotation: f32,
    pub(super) scale: Option<[f32; 2]>,
    pub(super) tex_coord: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Clearcoat {
    pub(super) clearcoat_factor: f32,
    pub(super) clearcoat_texture: Option<schema::texture::Info>,
    pub(super) clearcoat_roughness_factor: f32,
    pub(super) clearcoat_roughness_texture: Option<schema::texture::Info>,
    pub(super) clearcoat_normal_texture: Option<schema::material::NormalTexture>,
}
