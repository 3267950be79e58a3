use std::{
    collections::{HashMap, hash_map::Entry},
    rc::Rc,
};

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec3, Vec4};
use riposte_assets::{self as assets, AlphaMode, Material, Model, Texture};
use riposte_gpu::{
    Binding, BindingKind, Buffer, Filter, Format, Frame, Image, Result, Sampler, SamplerInfo, Wrap,
};

use crate::mesh_pipelines::Finish;

/// Matches `Material` in `shaders/material.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    base_color: Vec4,
    emissive: Vec3,
    normal_scale: f32,
    metallic: f32,
    roughness: f32,
    occlusion_strength: f32,
    alpha_cutoff: f32,
    unlit: f32,
    blends: f32,
    has_normal_map: f32,
    padding: f32,
    uv_rows: [[Vec4; 2]; 5],
}

/// In the order of [`Material::maps`].
const MAP_FORMATS: [Format; 5] =
    [Format::SRGB, Format::LINEAR, Format::LINEAR, Format::LINEAR, Format::SRGB];

/// Samplers, and the white texture that stands in for a missing map. Every model shares them.
#[derive(Default)]
pub(crate) struct SharedMaps {
    white: Option<Rc<Image>>,
    samplers: HashMap<SamplerInfo, Rc<Sampler>>,
}

impl SharedMaps {
    fn white(&mut self, frame: &mut Frame) -> Result<Rc<Image>> {
        Ok(match &self.white {
            Some(white) => white.clone(),
            None => self
                .white
                .insert(Rc::new(frame.upload_texture(
                    "white",
                    [1, 1],
                    Format::LINEAR,
                    &[255; 4],
                )?))
                .clone(),
        })
    }

    fn sampler(&mut self, frame: &Frame, wanted: Option<assets::Sampler>) -> Result<Rc<Sampler>> {
        let filter = |filter| {
            if filter == assets::Filter::Linear { Filter::Linear } else { Filter::Nearest }
        };
        let mut info = SamplerInfo::default();
        if let Some(wanted) = wanted {
            (info.magnify, info.minify, info.mipmaps) =
                (filter(wanted.magnify), filter(wanted.minify), wanted.mipmaps.map(filter));
            info.wrap = wanted.wrap.map(|wrap| match wrap {
                assets::Wrap::Repeat => Wrap::Repeat,
                assets::Wrap::Mirror => Wrap::Mirror,
                assets::Wrap::Clamp => Wrap::Clamp,
            });
        }
        Ok(match self.samplers.entry(info) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(Rc::new(Sampler::new(frame.device(), info)?)).clone(),
        })
    }
}

pub(crate) struct GpuMaterial {
    uniform: Buffer,
    maps: Vec<(Rc<Image>, Rc<Sampler>)>,
    /// The cheapest shader that can show it.
    pub(crate) finish: Finish,
    pub(crate) blends: bool,
    pub(crate) double_sided: bool,
}

impl GpuMaterial {
    pub(crate) fn layout() -> Vec<BindingKind> {
        let maps = MAP_FORMATS.iter().flat_map(|_| [BindingKind::Texture, BindingKind::Sampler]);
        [BindingKind::Uniform].into_iter().chain(maps).collect()
    }

    pub(crate) fn bindings(&self) -> Vec<Binding<'_>> {
        let maps = self
            .maps
            .iter()
            .flat_map(|(image, sampler)| [Binding::Texture(image), Binding::Sampler(sampler)]);
        [Binding::Buffer(&self.uniform)].into_iter().chain(maps).collect()
    }

    /// The same maps, with other numbers.
    pub(crate) fn repainted(&self, frame: &mut Frame, material: &Material) -> Result<Self> {
        Ok(Self {
            uniform: frame.upload_buffer("material", &[uniform(material)])?,
            maps: self.maps.clone(),
            ..*self
        })
    }

    /// Uploads all of a model's materials, and each image once for each way in which it is read.
    pub(crate) fn upload_all(
        frame: &mut Frame,
        model: &Model,
        shared: &mut SharedMaps,
    ) -> Result<Vec<Rc<Self>>> {
        let mut images: HashMap<_, Rc<Image>> = HashMap::new();
        let mut materials = Vec::new();
        for material in &model.materials {
            let mut maps = Vec::new();
            for (map, format) in material.maps().into_iter().zip(MAP_FORMATS) {
                let image = match map.map(|map| images.entry((map.image, format))) {
                    None => shared.white(frame)?,
                    Some(Entry::Occupied(known)) => known.get().clone(),
                    Some(Entry::Vacant(new)) => {
                        let pixels = &model.images[new.key().0];
                        new.insert(Rc::new(frame.upload_texture(
                            "a model's texture",
                            pixels.size,
                            format,
                            &pixels.rgba,
                        )?))
                        .clone()
                    }
                };
                maps.push((image, shared.sampler(frame, map.map(|map| map.sampler))?));
            }
            let uniform = frame.upload_buffer("material", &[uniform(material)])?;
            let (blends, double_sided) =
                (material.alpha == AlphaMode::Blend, material.double_sided);
            materials.push(Rc::new(Self {
                uniform,
                maps,
                finish: finish(material),
                blends,
                double_sided,
            }));
        }
        Ok(materials)
    }
}

fn finish(material: &Material) -> Finish {
    match (material.alpha, material.maps()) {
        (AlphaMode::Mask(_), _) => Finish::Masked,
        (_, [None, None, None, None, None]) => Finish::Plain,
        (_, [Some(map), None, None, None, None]) if map.transform == Affine2::IDENTITY => {
            Finish::Textured
        }
        _ => Finish::Full,
    }
}

fn uniform(material: &Material) -> Uniform {
    let uv_rows = |map: Option<Texture>| {
        let (Affine2 { matrix2, translation }, set) =
            map.map_or((Affine2::IDENTITY, 0), |map| (map.transform, map.uv_set));
        [0, 1].map(|row| matrix2.row(row).extend(translation[row]).extend(set as f32))
    };
    Uniform {
        base_color: material.base_color,
        emissive: material.emissive,
        normal_scale: material.normal_scale,
        metallic: material.metallic,
        roughness: material.roughness,
        occlusion_strength: material.occlusion_strength,
        alpha_cutoff: if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
        unlit: material.unlit.into(),
        blends: (material.alpha == AlphaMode::Blend).into(),
        has_normal_map: material.normal_map.is_some().into(),
        padding: 0.0,
        uv_rows: material.maps().map(uv_rows),
    }
}
