use std::{
    collections::{HashMap, hash_map::Entry},
    rc::Rc,
    sync::Arc,
};

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec3, Vec4};
use riposte_assets::{self as assets, AlphaMode, Material, Model, ShaderCode, Texture};
use riposte_gpu::{
    BindGroup, BindingKind, Buffer, Device, Filter, Format, Frame, Image, Layout, Resource, Result,
    Sampler, SamplerInfo, Wrap,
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
    has_coat_normal_map: f32,
    coat: f32,
    coat_roughness: f32,
    coat_normal_scale: f32,
    refraction: f32,
    absorption: Vec3,
    transmission: f32,
    /// The shader's numbers, and last the thickness.
    own: [Vec4; 2],
    uv_rows: [[Vec4; 2]; MAPS],
}

/// As [`Material::all_maps`] gives them.
const MAPS: usize = 10;
const COLOR_MAPS: [usize; 2] = [0, 4];

/// Samplers, and the white texture that stands in for a missing map. Every model shares them.
pub(crate) struct SharedMaps {
    /// With a material's group, and that of a mesh's extra data.
    layout: Layout,
    white: Option<Rc<Image>>,
    samplers: HashMap<SamplerInfo, Rc<Sampler>>,
    anisotropy: u8,
    keeps_blocks: bool,
}

impl SharedMaps {
    pub(crate) fn new(device: &Device, anisotropy: u8, keeps_blocks: bool) -> Result<Self> {
        let layout = Layout::new(device, &[&GpuMaterial::layout(), &[BindingKind::Storage]])?;
        Ok(Self { layout, white: None, samplers: HashMap::new(), anisotropy, keeps_blocks })
    }

    pub(crate) fn bind_extra(&self, device: &Device, data: Buffer) -> Result<BindGroup> {
        BindGroup::new(device, &self.layout, 1, vec![Resource::Buffer(data)])
    }

    fn upload(&self, frame: &mut Frame, image: &assets::Image, is_srgb: bool) -> Result<Image> {
        let name = "a model's texture";
        if self.keeps_blocks && !image.blocks.is_empty() {
            return frame.upload_blocks(name, image.size, is_srgb, &image.blocks);
        }
        let format = if is_srgb { Format::SRGB } else { Format::LINEAR };
        frame.upload_texture(name, image.size, format, &image.rgba)
    }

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
            // A file that asks for hard texels means it.
            if [info.magnify, info.minify] == [Filter::Linear; 2] && info.mipmaps.is_some() {
                info.anisotropy = self.anisotropy;
            }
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
    pub(crate) bindings: BindGroup,
    maps: Vec<(Rc<Image>, Rc<Sampler>)>,
    /// The cheapest shader that can show it.
    pub(crate) finish: Finish,
    pub(crate) blends: bool,
    pub(crate) masked: bool,
    pub(crate) transmits: bool,
    pub(crate) double_sided: bool,
    pub(crate) shader: Option<Arc<ShaderCode>>,
}

impl GpuMaterial {
    pub(crate) fn layout() -> Vec<BindingKind> {
        let maps = (0..MAPS).flat_map(|_| [BindingKind::Texture, BindingKind::Sampler]);
        [BindingKind::Uniform].into_iter().chain(maps).collect()
    }

    fn new(
        frame: &mut Frame,
        material: &Material,
        maps: Vec<(Rc<Image>, Rc<Sampler>)>,
        shared: &SharedMaps,
    ) -> Result<Self> {
        let mut resources =
            vec![Resource::Buffer(frame.upload_buffer("material", &[uniform(material)])?)];
        for (image, sampler) in maps.iter().cloned() {
            resources.extend([Resource::Texture(image), Resource::Sampler(sampler)]);
        }
        Ok(Self {
            bindings: BindGroup::new(frame.device(), &shared.layout, 0, resources)?,
            maps,
            finish: finish(material),
            blends: material.alpha == AlphaMode::Blend,
            masked: matches!(material.alpha, AlphaMode::Mask(_)),
            transmits: material.transmission.amount > 0.0,
            double_sided: material.double_sided,
            shader: material.shader.as_ref().map(|it| it.0.clone()),
        })
    }

    /// The same maps, with other numbers.
    pub(crate) fn repainted(
        &self,
        frame: &mut Frame,
        material: &Material,
        shared: &SharedMaps,
    ) -> Result<Self> {
        Self::new(frame, material, self.maps.clone(), shared)
    }

    pub(crate) fn displaces(&self) -> bool {
        self.shader.as_ref().is_some_and(|it| it.displaces())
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
            for (slot, map) in material.all_maps().enumerate() {
                let image =
                    match map.map(|map| images.entry((map.image, COLOR_MAPS.contains(&slot)))) {
                        None => shared.white(frame)?,
                        Some(Entry::Occupied(known)) => known.get().clone(),
                        Some(Entry::Vacant(new)) => {
                            let (image, is_srgb) = *new.key();
                            new.insert(shared.upload(frame, &model.images[image], is_srgb)?.into())
                                .clone()
                        }
                    };
                maps.push((image, shared.sampler(frame, map.map(|map| map.sampler))?));
            }
            materials.push(Rc::new(Self::new(frame, material, maps, shared)?));
        }
        Ok(materials)
    }
}

fn finish(material: &Material) -> Finish {
    match (material.alpha, material.maps()) {
        _ if material.clearcoat.amount + material.transmission.amount > 0.0 => Finish::Layered,
        (AlphaMode::Mask(_), _) => Finish::Full,
        (_, [None, None, None, None, None]) => Finish::Plain,
        (_, [Some(map), None, None, None, None]) if map.transform == Affine2::IDENTITY => {
            Finish::Textured
        }
        _ => Finish::Full,
    }
}

/// What the project's own shader is given.
pub(crate) fn shader_numbers(material: &Material) -> [Vec4; 2] {
    material.shader.as_ref().map_or_else(Default::default, |(_, it)| {
        [it.color.to_linear().extend(it.amount), it.values.extend(0.0)]
    })
}

fn uniform(material: &Material) -> Uniform {
    let uv_rows = |map: Option<Texture>| {
        let (Affine2 { matrix2, translation }, set) =
            map.map_or((Affine2::IDENTITY, 0), |map| (map.transform, map.uv_set));
        [0, 1].map(|row| matrix2.row(row).extend(translation[row]).extend(set as f32))
    };
    let (coat, glass, [first, second]) =
        (material.clearcoat, material.transmission, shader_numbers(material));
    let mut maps = material.all_maps();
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
        has_coat_normal_map: coat.normal_map.is_some().into(),
        coat: coat.amount,
        coat_roughness: coat.roughness,
        coat_normal_scale: coat.normal_scale,
        refraction: material.refraction,
        absorption: glass.absorption,
        transmission: glass.amount,
        own: [first, second.with_w(glass.thickness)],
        uv_rows: std::array::from_fn(|_| uv_rows(maps.next().flatten())),
    }
}
