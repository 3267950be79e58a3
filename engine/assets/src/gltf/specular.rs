//! Turns KHR_materials_pbrSpecularGlossiness into metallic-roughness, by the extension's own method.

use glam::{Vec3, Vec4};
use riposte_world::{Color, Result};

use super::accessor::Reader;
use crate::{Model, Texture, decoding::images};

/// What a non-metal reflects head-on.
const DIELECTRIC: f32 = 0.04;

fn brightness(color: Vec3) -> f32 {
    (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt()
}

/// The base colour and the metalness that give about the same diffuse and specular light.
fn to_metallic(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    let (scattered, shine) = (diffuse * (1.0 - specular.max_element()), brightness(specular));
    let metallic = if shine <= DIELECTRIC {
        0.0
    } else {
        let linear = brightness(scattered) / (1.0 - DIELECTRIC) + shine - 2.0 * DIELECTRIC;
        let root = (linear * linear + 4.0 * DIELECTRIC * (shine - DIELECTRIC)).sqrt();
        ((root - linear) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0)
    };
    let as_paint = scattered / (1.0 - DIELECTRIC) / (1.0 - metallic).max(1e-4);
    let as_metal = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
    (as_paint.lerp(as_metal, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE), metallic)
}

/// Finishes the materials that have the extension, once their images are decoded.
pub(super) fn convert_all(reader: &Reader, model: &mut Model) -> Result<()> {
    let light_of: [f32; 256] =
        std::array::from_fn(|byte| Color([byte as f32 / 255.0; 3]).to_linear().x);
    let linear = |texel: Vec4| texel.truncate().map(|it| light_of[(it * 255.0 + 0.5) as usize]);
    for (raw, material) in reader.document.materials.iter().zip(&mut model.materials) {
        let Some(given) =
            raw.extensions.as_ref().and_then(|it| it.pbr_specular_glossiness.as_ref())
        else {
            continue;
        };
        let specular = Vec3::from(given.specular_factor.0).clamp(Vec3::ZERO, Vec3::ONE);
        let (glossiness, diffuse) =
            (given.glossiness_factor.0.clamp(0.0, 1.0), material.base_color);
        let (color_map, surface_map) = (material.base_color_map, material.metallic_roughness_map);
        let is_even = color_map.is_none() || brightness(specular) <= DIELECTRIC;
        if surface_map.is_none() && is_even {
            let (color, metallic) = to_metallic(diffuse.truncate(), specular);
            material.base_color = color.extend(diffuse.w);
            (material.metallic, material.roughness) = (metallic, 1.0 - glossiness);
            continue;
        }

        let mut add =
            |like: Option<Texture>, from: [Option<Texture>; 2], mix: &(dyn Fn(_) -> _ + Sync)| {
                let sources = from.map(|map| map.map(|it| it.image));
                let image = images::combine(&mut model.images, sources, &reader.budget, mix)?;
                Result::<_>::Ok(like.map(|like| Texture { image, ..like }))
            };
        let surface =
            |texel: Vec4, metallic| Vec4::new(1.0, 1.0 - glossiness * texel.w, metallic, 1.0);
        let layout = |map: Texture| (map.uv_set, map.transform);
        (material.metallic, material.roughness) = (1.0, 1.0);
        // Maps that lie differently on the mesh cannot be mixed, so then it counts as a non-metal.
        if color_map.zip(surface_map).is_some_and(|(a, b)| layout(a) != layout(b)) {
            material.metallic_roughness_map =
                add(surface_map, [None, surface_map], &|[_, shine]: [Vec4; 2]| {
                    surface(shine, 0.0)
                })?;
            continue;
        }
        let convert = |[color, shine]: [Vec4; 2]| {
            to_metallic(diffuse.truncate() * linear(color), specular * linear(shine))
        };
        let (like, both) = (color_map.or(surface_map), [color_map, surface_map]);
        material.base_color = Vec3::ONE.extend(diffuse.w);
        material.base_color_map = add(like, both, &|texels: [Vec4; 2]| {
            Vec3::from(Color::from_linear(convert(texels).0).0).extend(texels[0].w)
        })?;
        material.metallic_roughness_map =
            add(like, both, &|texels: [Vec4; 2]| surface(texels[1], convert(texels).1))?;
    }
    images::drop_unused(model);
    Ok(())
}
