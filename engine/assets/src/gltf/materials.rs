use glam::{Affine2, Vec3};
use riposte_world::Result;
use serde_json::{Map, Value};

use super::{
    MISSING, convert_each,
    extensions::{self, TextureSource, TextureTransform},
    item, known,
    schema::{
        self,
        material::NormalTexture,
        texture::{MagFilter, MinFilter, WrappingMode},
    },
};
use crate::{
    AlphaMode, Clearcoat, Filter, Material, Model, Sampler, Texture, Transmission, Wrap,
    decoding::check_finite,
};

/// The numbers of the `TEXCOORD_n` attributes that a material uses, at most two.
pub(super) type UvSets = Vec<u32>;

/// Reads the materials, and adds the default one after them.
pub(super) fn read(document: &schema::Root, model: &mut Model) -> Result<Vec<UvSets>> {
    let read = convert_each(&document.materials, "material", |index, material| {
        let mut sets = UvSets::new();
        let mut material = read_material(document, material, &mut sets)?;
        if material.name.is_empty() {
            material.name = format!("#{index}");
        }
        if sets.len() > 2 {
            let note = "uses more than two UV sets; maps on the others use the first";
            model.warnings.push(format!("material {index} {note}"));
        }
        Ok((material, sets))
    })?;
    let (materials, sets) = read.into_iter().chain([Default::default()]).unzip();
    model.materials = materials;
    Ok(sets)
}

/// What the crate's three kinds of reference to a texture have in common.
struct Reference<'a> {
    texture: usize,
    uv_set: u32,
    extensions: Option<&'a Map<String, Value>>,
}

macro_rules! reference {
    ($info:expr) => {
        $info.as_ref().map(|info| Reference {
            texture: info.index.value(),
            uv_set: info.tex_coord,
            extensions: info.extensions.as_ref().map(|it| &it.others),
        })
    };
}

/// Of a specular-glossiness material, it takes the diffuse colour and both maps as they are, for
/// [`convert_all`](super::specular::convert_all).
fn read_material(
    document: &schema::Root,
    raw: &schema::Material,
    sets: &mut UvSets,
) -> Result<Material> {
    let (pbr, more) = (&raw.pbr_metallic_roughness, raw.extensions.clone().unwrap_or_default());
    let coat: extensions::Clearcoat =
        extensions::find(Some(&more.others), &["KHR_materials_clearcoat"])?.unwrap_or_default();
    let (transmission, volume) =
        (more.transmission.unwrap_or_default(), more.volume.unwrap_or_default());
    let (color, color_map, surface_map) = match &more.pbr_specular_glossiness {
        Some(it) => (it.diffuse_factor.0, &it.diffuse_texture, &it.specular_glossiness_texture),
        None => (pbr.base_color_factor.0, &pbr.base_color_texture, &pbr.metallic_roughness_texture),
    };
    let strength = more.emissive_strength.map_or(1.0, |it| it.emissive_strength.0);
    let refraction = more.ior.map_or(1.5, |it| it.ior.0);
    let scale = |map: &Option<NormalTexture>| map.as_ref().map_or(1.0, |it| it.scale);
    let mut map = |reference: Option<Reference>| match reference {
        Some(reference) => read_texture(document, &reference, sets),
        None => Ok(None),
    };
    let material = Material {
        name: raw.name.clone().unwrap_or_default(),
        base_color: color.into(),
        metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
        roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
        emissive: Vec3::from(raw.emissive_factor.0) * strength,
        normal_scale: scale(&raw.normal_texture),
        occlusion_strength: raw
            .occlusion_texture
            .as_ref()
            .map_or(1.0, |info| info.strength.0.clamp(0.0, 1.0)),
        alpha: match known(raw.alpha_mode, "alpha mode")? {
            schema::material::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::material::AlphaMode::Mask => {
                AlphaMode::Mask(raw.alpha_cutoff.unwrap_or_default().0.clamp(0.0, 2.0))
            }
            schema::material::AlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: raw.double_sided,
        unlit: more.unlit.is_some(),
        base_color_map: map(reference!(color_map))?,
        normal_map: map(reference!(raw.normal_texture))?,
        metallic_roughness_map: map(reference!(surface_map))?,
        emissive_map: map(reference!(raw.emissive_texture))?,
        occlusion_map: map(reference!(raw.occlusion_texture))?,
        // The extension has 0 stand for an infinite index.
        refraction: if refraction == 0.0 { 1e4 } else { refraction.clamp(1.0, 1e4) },
        clearcoat: Clearcoat {
            amount: coat.clearcoat_factor.clamp(0.0, 1.0),
            roughness: coat.clearcoat_roughness_factor.clamp(0.0, 1.0),
            normal_scale: scale(&coat.clearcoat_normal_texture),
            map: map(reference!(coat.clearcoat_texture))?,
            roughness_map: map(reference!(coat.clearcoat_roughness_texture))?,
            normal_map: map(reference!(coat.clearcoat_normal_texture))?,
        },
        transmission: Transmission {
            amount: transmission.transmission_factor.0.clamp(0.0, 1.0),
            thickness: volume.thickness_factor.0.max(0.0),
            absorption: Vec3::from(volume.attenuation_color.0).map(|it| {
                -libm::log2f(it.clamp(1e-6, 1.0)) / volume.attenuation_distance.0.max(1e-6)
            }),
            map: map(reference!(transmission.transmission_texture))?,
            thickness_map: map(reference!(volume.thickness_texture))?,
        },
        shader: None,
        styling: None,
    };
    check_finite(&material.base_color.to_array())?;
    check_finite(&material.emissive.extend(material.normal_scale).to_array())?;
    check_finite(&[material.clearcoat.normal_scale, material.transmission.thickness])?;
    Ok(material)
}

fn read_texture(
    document: &schema::Root,
    reference: &Reference,
    sets: &mut UvSets,
) -> Result<Option<Texture>> {
    let texture = item(&document.textures, reference.texture, "texture")?;
    let others = texture.extensions.as_ref().map(|it| &it.others);
    let preferred: Option<TextureSource> =
        extensions::find(others, &["KHR_texture_basisu", "EXT_texture_webp"])?;
    let image = preferred.and_then(|it| it.source).unwrap_or(texture.source.value());
    if image == MISSING {
        return Ok(None);
    }
    item(&document.images, image, "image")?;
    let sampler = match texture.sampler {
        Some(index) => read_sampler(item(&document.samplers, index.value(), "sampler")?)?,
        None => Sampler::default(),
    };

    let moved: TextureTransform =
        extensions::find(reference.extensions, &["KHR_texture_transform"])?.unwrap_or_default();
    let set = moved.tex_coord.unwrap_or(reference.uv_set);
    if !sets.contains(&set) {
        sets.push(set);
    }
    // The extension turns anticlockwise as seen with v pointing down.
    let transform = Affine2::from_scale_angle_translation(
        moved.scale.unwrap_or([1.0; 2]).into(),
        -moved.rotation,
        moved.offset.into(),
    );
    check_finite(&transform.to_cols_array())?;
    let uv_set = usize::from(sets.get(1) == Some(&set));
    Ok(Some(Texture { image, sampler, uv_set, transform }))
}

fn read_sampler(raw: &schema::texture::Sampler) -> Result<Sampler> {
    use Filter::{Linear, Nearest};
    // Some exporters put a filter between mipmaps here too, where the crate knows none.
    let magnify = match raw.mag_filter {
        Some(super::Checked::Valid(MagFilter::Nearest)) => Nearest,
        _ => Linear,
    };
    let (minify, mipmaps) = match raw.min_filter.map(|it| known(it, "filter")).transpose()? {
        Some(MinFilter::Nearest) => (Nearest, None),
        Some(MinFilter::Linear) => (Linear, None),
        Some(MinFilter::NearestMipmapNearest) => (Nearest, Some(Nearest)),
        Some(MinFilter::LinearMipmapNearest) => (Linear, Some(Nearest)),
        Some(MinFilter::NearestMipmapLinear) => (Nearest, Some(Linear)),
        Some(MinFilter::LinearMipmapLinear) | None => (Linear, Some(Linear)),
    };
    let wrap = |mode| {
        known(mode, "wrapping mode").map(|mode| match mode {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        })
    };
    Ok(Sampler { magnify, minify, mipmaps, wrap: [wrap(raw.wrap_s)?, wrap(raw.wrap_t)?] })
}
