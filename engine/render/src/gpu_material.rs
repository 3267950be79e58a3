use std::{
    collections::{HashMap, hash_map::Entry},
    rc::Rc,
};

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec3, Vec4};
use riposte_assets::{self as assets, AlphaMode, Material, ShaderCode, Texture};
use riposte_gpu::{
    BindGroup, BindingKind, Buffer, Device, Filter, Format, Frame, Image, Layout, Resource, Result,
    Sampler, SamplerInfo, Wrap,
};

use crate::variants::MaterialTraits;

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
    tiling: Vec4,
    /// The toon steps, and the width of a hull.
    style: Vec4,
    parameters: [Vec4; ShaderCode::MOST_PARAMETERS],
}

/// As [`Material::all_maps`] gives them.
const MAPS: usize = 10;

/// A model's images, each once for each way in which it is read: by its index, and whether as colour.
pub(crate) type Textures = HashMap<(usize, bool), Rc<Image>>;

/// Which compressed textures stay so.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blocks {
    None,
    /// Those that their files hold, so that a picture never depends on an earlier run.
    Authored,
    All,
}

/// Samplers, and the white texture that stands in for a missing map. Every model shares them.
pub(crate) struct SharedMaps {
    /// With a material's group, that of a mesh's extra data, and that of its vertices.
    layout: Layout,
    white: Option<Rc<Image>>,
    samplers: HashMap<SamplerInfo, Rc<Sampler>>,
    anisotropy: u8,
    pub(crate) blocks: Blocks,
    serial: u32,
}

impl SharedMaps {
    pub(crate) fn new(device: &Device, anisotropy: u8, blocks: Blocks) -> Result<Self> {
        use BindingKind::Storage;
        let layout = Layout::new(device, &[&GpuMaterial::layout(), &[Storage], &[Storage; 2]])?;
        Ok(Self { layout, white: None, samplers: HashMap::new(), anisotropy, blocks, serial: 0 })
    }

    /// A number to sort by, in the order of upload.
    pub(crate) fn serial(&mut self) -> u32 {
        self.serial = self.serial.wrapping_add(1);
        self.serial
    }

    /// A group of one storage buffer, or of two.
    pub(crate) fn bind_buffers(
        &self,
        device: &Device,
        buffers: &[&Rc<Buffer>],
    ) -> Result<BindGroup> {
        let resources = buffers.iter().map(|it| Resource::Buffer(Rc::clone(it))).collect();
        BindGroup::new(device, &self.layout, buffers.len(), resources)
    }

    /// Also returns how many bytes it has taken.
    pub(crate) fn upload(
        &self,
        frame: &mut Frame,
        image: &assets::Image,
        is_srgb: bool,
    ) -> Result<(Image, usize)> {
        let name = "a model's texture";
        let is_allowed = self.blocks == Blocks::All
            || (self.blocks == Blocks::Authored && !image.has_lossy_blocks());
        if is_allowed && !image.blocks.is_empty() {
            let bytes = image.blocks.iter().map(Vec::len).sum();
            return Ok((frame.upload_blocks(name, image.size, is_srgb, &image.blocks)?, bytes));
        }
        let format = if is_srgb { Format::SRGB } else { Format::LINEAR };
        Ok((frame.upload_texture(name, image.size, format, image.rgba())?, image.rgba().len()))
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
    pub(crate) serial: u32,
    pub(crate) bindings: BindGroup,
    pub(crate) traits: MaterialTraits,
    /// What its outline is drawn with.
    pub(crate) hull: Option<Rc<GpuMaterial>>,
}

/// The keys among [`Textures`] of each of a material's maps, and then of its shader's textures.
pub(crate) fn texture_keys(material: &Material) -> impl Iterator<Item = Option<(usize, bool)>> {
    let maps = material
        .all_maps()
        .enumerate()
        .map(|(place, map)| Some((map?.image, Material::is_color_map(place))));
    let of_shader = (0..ShaderCode::MOST_TEXTURES).map(|place| {
        let name = material.shader.as_ref()?.0.textures().get(place)?;
        Some((material.styling.as_ref()?.textures.get(name)?.image, !name.ends_with("data")))
    });
    maps.chain(of_shader)
}

impl GpuMaterial {
    pub(crate) fn layout() -> Vec<BindingKind> {
        let maps = (0..MAPS).flat_map(|_| [BindingKind::Texture, BindingKind::Sampler]);
        let of_shader = [BindingKind::Texture; ShaderCode::MOST_TEXTURES];
        [BindingKind::Uniform]
            .into_iter()
            .chain(maps)
            .chain(of_shader)
            .chain([BindingKind::Sampler])
            .collect()
    }

    /// `textures` must have its maps.
    pub(crate) fn new(
        frame: &mut Frame,
        material: &Material,
        textures: &Textures,
        shared: &mut SharedMaps,
    ) -> Result<Self> {
        let mut own =
            Self::bind(frame, (material, MaterialTraits::of(material)), textures, shared)?;
        if let Some(hull) = MaterialTraits::hull_of(material) {
            own.hull = Some(Self::bind(frame, (&hull.0, hull.1), textures, shared)?.into());
        }
        Ok(own)
    }

    /// One whose shader has its own uniform, and its own use for the first maps.
    pub(crate) fn of_maps(
        frame: &mut Frame,
        uniform: Buffer,
        maps: &[(Rc<Image>, assets::Sampler)],
        traits: MaterialTraits,
        shared: &mut SharedMaps,
    ) -> Result<Self> {
        let (mut resources, white) = (vec![Resource::Buffer(uniform.into())], shared.white(frame)?);
        // Lavapipe takes seconds a frame over anisotropic samples in a loop.
        let anisotropy = shared.anisotropy;
        if frame.device().is_software() {
            shared.anisotropy = 1;
        }
        for place in 0..MAPS {
            resources.push(Resource::Texture(maps.get(place).map_or(&white, |it| &it.0).clone()));
            resources
                .push(Resource::Sampler(shared.sampler(frame, maps.get(place).map(|it| it.1))?));
        }
        shared.anisotropy = anisotropy;
        resources.extend((0..ShaderCode::MOST_TEXTURES).map(|_| Resource::Texture(white.clone())));
        resources.push(Resource::Sampler(shared.sampler(frame, None)?));
        let bindings = BindGroup::new(frame.device(), &shared.layout, 0, resources)?;
        Ok(Self { serial: shared.serial(), bindings, traits, hull: None })
    }

    fn bind(
        frame: &mut Frame,
        (material, traits): (&Material, MaterialTraits),
        textures: &Textures,
        shared: &mut SharedMaps,
    ) -> Result<Self> {
        let mut resources =
            vec![Resource::Buffer(frame.upload_buffer("material", &[uniform(material)])?.into())];
        let mut maps = material.all_maps();
        for key in texture_keys(material) {
            let image =
                key.map_or_else(|| shared.white(frame), |key| Ok(textures[&key].clone()))?;
            resources.push(Resource::Texture(image));
            if let Some(map) = maps.next() {
                resources
                    .push(Resource::Sampler(shared.sampler(frame, map.map(|map| map.sampler))?));
            }
        }
        let of_shader = material.styling.as_ref().map(|it| it.sampler);
        resources.push(Resource::Sampler(shared.sampler(frame, of_shader)?));
        let bindings = BindGroup::new(frame.device(), &shared.layout, 0, resources)?;
        Ok(Self { serial: shared.serial(), bindings, traits, hull: None })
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
    let (mut maps, styling) = (material.all_maps(), material.styling.as_deref());
    let parameter = |place: usize| {
        let declared = material.shader.as_ref()?.0.parameters().get(place)?;
        Some(
            styling
                .and_then(|it| it.parameters.get(&declared.name))
                .unwrap_or(&declared.default)
                .extend(0.0),
        )
    };
    Uniform {
        tiling: styling.map_or(Vec4::ZERO, |it| (it.tiling, it.offset).into()),
        style: styling
            .map_or(Vec4::ZERO, |it| Vec4::new(it.toon_steps, it.outline_width, 0.0, 0.0)),
        parameters: std::array::from_fn(|place| parameter(place).unwrap_or_default()),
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
