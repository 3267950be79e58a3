//! Turns Lambert, Phong and each program's own physical materials into metallic-roughness.

use glam::{Vec3, Vec4};
use riposte_world::Result;
use ufbx::{MaterialMap, ShaderType};

use super::{File, real, textures::Textures};
use crate::{
    AlphaMode, Image, Material, Model, Texture,
    decoding::{Budget, Progress, check_finite, images},
};

/// For a mesh with no material, and for one that says nothing of shine.
const MATT: f32 = 0.8;

fn number(map: &MaterialMap) -> Option<f32> {
    map.has_value.then(|| real(map.value_vec4.x))
}

fn color(map: &MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    map.has_value.then(|| Vec3::from([x, y, z].map(real)).max(Vec3::ZERO))
}

fn pixels(image: &Image) -> &[[u8; 4]] {
    image.rgba().as_chunks().0
}

fn has_holes(image: &Image) -> bool {
    pixels(image).iter().any(|pixel| pixel[3] < 128)
}

/// Both formats put maps of heights where they put maps of normals. Those are grey, and these blue.
fn holds_normals(image: &Image) -> bool {
    let bluish = pixels(image).iter().filter(|[red, _, blue, _]| blue > red);
    bluish.count() * 2 > pixels(image).len()
}

/// Reads the materials, and adds the default one after them.
pub(super) fn read(
    file: &File,
    budget: &Budget,
    model: &mut Model,
    progress: &Progress,
) -> Result<()> {
    let mut reader = Reader { textures: Textures::new(file, budget), budget, model };
    for (index, raw) in file.scene.materials.iter().enumerate() {
        let mut material = reader
            .material(raw)
            .map_err(|error| error.within(format_args!("material `{}`", raw.element.name)))?;
        if material.name.is_empty() {
            material.name = format!("#{index}");
        }
        reader.model.materials.push(material);
        progress.advance();
    }
    model.materials.push(Material { metallic: 0.0, roughness: MATT, ..Material::default() });
    Ok(())
}

/// Programs disagree on which property holds it. A factor of 0 or 1 is only ever their default.
fn opacity_of(raw: &ufbx::Material) -> f32 {
    let named = || ufbx::find_prop(&raw.element.props, "Opacity").map(|it| real(it.value_vec4.x));
    let factor = number(&raw.fbx.transparency_factor).unwrap_or(0.0);
    let opacity = match number(&raw.pbr.opacity) {
        Some(opacity) => opacity,
        None if factor > 0.0 && factor < 1.0 => 1.0 - factor,
        None => named()
            .unwrap_or(1.0 - factor * color(&raw.fbx.transparency_color).map_or(0.0, |it| it.x)),
    };
    // No one means a mesh to be invisible.
    if opacity > 0.0 { opacity.min(1.0) } else { 1.0 }
}

struct Reader<'a> {
    textures: Textures<'a>,
    budget: &'a Budget,
    model: &'a mut Model,
}

impl Reader<'_> {
    fn map(&mut self, map: &MaterialMap, is_color: bool) -> Option<Texture> {
        self.textures.read(map, is_color, self.model)
    }

    fn combine(
        &mut self,
        maps: [Option<Texture>; 2],
        mix: impl Fn([Vec4; 2]) -> Vec4 + Sync,
    ) -> Result<Option<Texture>> {
        let Some(like) = maps[0].or(maps[1]) else { return Ok(None) };
        let sources = maps.map(|map| map.map(|it| it.image));
        let image = images::combine(&mut self.model.images, sources, self.budget, mix)?;
        Ok(Some(Texture { image, ..like }))
    }

    /// In these formats a map takes the place of a value, and does not multiply it.
    fn material(&mut self, raw: &ufbx::Material) -> Result<Material> {
        let pbr = &raw.pbr;
        let (base_color_map, emissive_map) =
            (self.map(&pbr.base_color, true), self.map(&pbr.emission_color, true));
        let base = match base_color_map {
            Some(_) => Vec3::ONE,
            None => {
                color(&pbr.base_color).unwrap_or(Vec3::splat(0.8))
                    * number(&pbr.base_factor).unwrap_or(1.0)
            }
        };
        let glow =
            if emissive_map.is_some() { Some(Vec3::ONE) } else { color(&pbr.emission_color) };
        let normal_map =
            self.map(&pbr.normal_map, false).or_else(|| self.map(&raw.fbx.bump, false));
        let mut material = Material {
            name: raw.element.name.to_string(),
            base_color: base.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0),
            emissive: glow.unwrap_or_default()
                * number(&pbr.emission_factor).unwrap_or(1.0).max(0.0),
            double_sided: raw.features.double_sided.enabled,
            base_color_map,
            emissive_map,
            normal_map: normal_map.filter(|map| holds_normals(&self.model.images[map.image])),
            occlusion_map: self.map(&pbr.ambient_occlusion, false),
            ..Material::default()
        };
        self.add_shine(raw, &mut material)?;
        self.add_opacity(raw, &mut material)?;
        check_finite(&material.base_color.to_array())?;
        check_finite(&material.emissive.extend(material.roughness + material.metallic).to_array())?;
        Ok(material)
    }

    fn add_shine(&mut self, raw: &ufbx::Material, material: &mut Material) -> Result<()> {
        let pbr = &raw.pbr;
        let (rough, glossy) = (self.map(&pbr.roughness, false), self.map(&pbr.glossiness, false));
        let maps = [rough.or(glossy), self.map(&pbr.metalness, false)];
        let is_gloss = rough.is_none() || raw.shader_type == ShaderType::FbxPhong;
        material.metallic_roughness_map = self.combine(maps, |[shine, metal]| {
            let is_inverted = is_gloss && maps[0].is_some();
            Vec4::new(1.0, if is_inverted { 1.0 - shine.x } else { shine.x }, metal.x, 1.0)
        })?;
        // A Phong material keeps its exponent when its highlights are turned off.
        let highlight = color(&pbr.specular_color).unwrap_or(Vec3::ONE).max_element()
            * number(&pbr.specular_factor).unwrap_or(1.0);
        let roughness = number(&pbr.roughness).filter(|_| highlight > 0.0).unwrap_or(MATT);
        material.roughness = if maps[0].is_some() { 1.0 } else { roughness.clamp(0.0, 1.0) };
        let metallic = number(&pbr.metalness).unwrap_or(0.0);
        material.metallic = if maps[1].is_some() { 1.0 } else { metallic.clamp(0.0, 1.0) };
        Ok(())
    }

    /// A map cuts holes, as for hair and leaves, which need no sorting. A plain value blends.
    fn add_opacity(&mut self, raw: &ufbx::Material, material: &mut Material) -> Result<()> {
        let places = [&raw.pbr.opacity, &raw.fbx.transparency_color, &raw.fbx.transparency_factor];
        let Some(mask) = places.into_iter().find_map(|map| self.map(map, true)) else {
            if places.iter().all(|map| map.texture.is_none()) && opacity_of(raw) < 1.0 {
                (material.alpha, material.base_color.w) = (AlphaMode::Blend, opacity_of(raw));
            }
            return Ok(());
        };
        let is_in_alpha = has_holes(&self.model.images[mask.image]);
        if material.base_color_map.is_none_or(|map| map.image != mask.image) {
            material.base_color_map = self
                .combine([material.base_color_map, Some(mask)], |[color, mask]| {
                    color.with_w(if is_in_alpha { mask.w } else { mask.x })
                })?;
        } else if !is_in_alpha {
            return Ok(());
        }
        (material.alpha, material.double_sided) = (AlphaMode::Mask(0.5), true);
        Ok(())
    }
}
