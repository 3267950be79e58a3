use glam::{Affine2, Vec3};
use riposte_world::{Result, fail};

use super::{check_finite, convert_each, item, schema};
use crate::{AlphaMode, Clearcoat, Filter, Material, Model, Sampler, Texture, Transmission, Wrap};

/// The numbers of the `TEXCOORD_n` attributes that a material uses, at most two.
pub(super) type UvSets = Vec<usize>;

/// Reads the materials, and adds the default one after them.
pub(super) fn read(document: &schema::Document, model: &mut Model) -> Result<Vec<UvSets>> {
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

fn read_material(
    document: &schema::Document,
    raw: &schema::Material,
    sets: &mut UvSets,
) -> Result<Material> {
    let pbr = &raw.pbr_metallic_roughness;
    let schema::MaterialExtensions { refraction, clearcoat, transmission, volume, .. } =
        &raw.extensions;
    let mut map = |info: &Option<schema::TextureInfo>| match info {
        Some(info) => read_texture(document, info, sets),
        None => Ok(None),
    };
    let material = Material {
        name: raw.name.clone(),
        base_color: pbr.base_color_factor.into(),
        metallic: pbr.metallic_factor.clamp(0.0, 1.0),
        roughness: pbr.roughness_factor.clamp(0.0, 1.0),
        emissive: Vec3::from(raw.emissive_factor) * raw.extensions.emissive.emissive_strength,
        normal_scale: raw.normal_texture.as_ref().map_or(1.0, |info| info.scale),
        occlusion_strength: raw
            .occlusion_texture
            .as_ref()
            .map_or(1.0, |info| info.strength.clamp(0.0, 1.0)),
        alpha: match raw.alpha_mode.as_str() {
            "OPAQUE" => AlphaMode::Opaque,
            "MASK" => AlphaMode::Mask(raw.alpha_cutoff.clamp(0.0, 2.0)),
            "BLEND" => AlphaMode::Blend,
            other => fail!("has the unknown alpha mode `{other}`"),
        },
        double_sided: raw.double_sided,
        unlit: raw.extensions.unlit.is_some(),
        base_color_map: map(&pbr.base_color_texture)?,
        normal_map: map(&raw.normal_texture)?,
        metallic_roughness_map: map(&pbr.metallic_roughness_texture)?,
        emissive_map: map(&raw.emissive_texture)?,
        occlusion_map: map(&raw.occlusion_texture)?,
        // The extension has 0 stand for an infinite index.
        refraction: if refraction.ior == 0.0 { 1e4 } else { refraction.ior.clamp(1.0, 1e4) },
        clearcoat: Clearcoat {
            amount: clearcoat.clearcoat_factor.clamp(0.0, 1.0),
            roughness: clearcoat.clearcoat_roughness_factor.clamp(0.0, 1.0),
            normal_scale: clearcoat.clearcoat_normal_texture.as_ref().map_or(1.0, |it| it.scale),
            map: map(&clearcoat.clearcoat_texture)?,
            roughness_map: map(&clearcoat.clearcoat_roughness_texture)?,
            normal_map: map(&clearcoat.clearcoat_normal_texture)?,
        },
        transmission: Transmission {
            amount: transmission.transmission_factor.clamp(0.0, 1.0),
            thickness: volume.thickness_factor.max(0.0),
            absorption: Vec3::from(volume.attenuation_color).map(|it| {
                -libm::log2f(it.clamp(1e-6, 1.0)) / volume.attenuation_distance.max(1e-6)
            }),
            map: map(&transmission.transmission_texture)?,
            thickness_map: map(&volume.thickness_texture)?,
        },
        shader: None,
    };
    check_finite(&material.base_color.to_array())?;
    check_finite(&material.emissive.extend(material.normal_scale).to_array())?;
    check_finite(&[material.clearcoat.normal_scale, material.transmission.thickness])?;
    Ok(material)
}

fn read_texture(
    document: &schema::Document,
    info: &schema::TextureInfo,
    sets: &mut UvSets,
) -> Result<Option<Texture>> {
    let texture = item(&document.textures, info.index, "texture")?;
    let Some(image) =
        texture.extensions.basisu.source.or(texture.extensions.webp.source).or(texture.source)
    else {
        return Ok(None);
    };
    item(&document.images, image, "image")?;
    let sampler = match texture.sampler {
        Some(index) => read_sampler(item(&document.samplers, index, "sampler")?)?,
        None => read_sampler(&schema::Sampler::default())?,
    };

    let moved = &info.extensions.transform;
    let set = moved.tex_coord.unwrap_or(info.tex_coord);
    if !sets.contains(&set) {
        sets.push(set);
    }
    // The extension turns anticlockwise as seen with v pointing down.
    let transform = Affine2::from_scale_angle_translation(
        moved.scale.into(),
        -moved.rotation,
        moved.offset.into(),
    );
    check_finite(&transform.to_cols_array())?;
    let uv_set = usize::from(sets.get(1) == Some(&set));
    Ok(Some(Texture { image, sampler, uv_set, transform }))
}

fn read_sampler(raw: &schema::Sampler) -> Result<Sampler> {
    use Filter::{Linear, Nearest};
    let filter = |code| match code {
        9728 => Ok((Nearest, None)),
        9729 => Ok((Linear, None)),
        9984 => Ok((Nearest, Some(Nearest))),
        9985 => Ok((Linear, Some(Nearest))),
        9986 => Ok((Nearest, Some(Linear))),
        9987 => Ok((Linear, Some(Linear))),
        other => Result::Err(riposte_world::Error::new(format!("has the unknown filter {other}"))),
    };
    let wrap = |code| -> Result<Wrap> {
        match code {
            10497 => Ok(Wrap::Repeat),
            33648 => Ok(Wrap::Mirror),
            33071 => Ok(Wrap::Clamp),
            other => fail!("has the unknown wrapping mode {other}"),
        }
    };
    let (minify, mipmaps) = filter(raw.min_filter)?;
    Ok(Sampler {
        magnify: filter(raw.mag_filter)?.0,
        minify,
        mipmaps,
        wrap: [wrap(raw.wrap_s)?, wrap(raw.wrap_t)?],
    })
}
