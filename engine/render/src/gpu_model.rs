//! Models on the GPU. Each is uploaded once, however many entities show it, and a large one in steps.

use std::{
    collections::hash_map::Entry,
    rc::Rc,
    sync::{Arc, Weak},
};

use riposte_assets::{Image, Material, Model, ShaderCode, Styling, Visual, compress_textures};
use riposte_gpu::{Device, Frame, Result};
use rustc_hash::FxHashMap;

use crate::{
    gpu_material::{Blocks, GpuMaterial, SharedMaps, Textures, shader_numbers, texture_keys},
    gpu_primitive::GpuPrimitive,
};

/// A model with no more vertices and texels than this never waits, so that a shape that changes in
/// every frame is always there.
const SMALL: usize = 4096;

/// A model's address, one of its materials, and all that an entity can change about that.
type Paint =
    (*const Model, usize, [[u32; 4]; 4], Option<(*const ShaderCode, bool)>, Option<*const Styling>);

fn paint(visual: &Visual, (index, it): &(usize, Material)) -> Paint {
    let [first, second] = shader_numbers(it);
    let numbers =
        [it.base_color.with_w(it.roughness), it.emissive.extend(it.metallic), first, second];
    let shader =
        it.shader.as_ref().map(|(code, settings)| (Arc::as_ptr(code), settings.transparent));
    (
        Arc::as_ptr(visual.model()),
        *index,
        bytemuck::cast(numbers),
        shader,
        it.styling.as_ref().map(Arc::as_ptr),
    )
}

/// As much of a model as has been uploaded.
#[derive(Default)]
struct GpuModel {
    source: Weak<Model>,
    textures: Textures,
    materials: Vec<Rc<GpuMaterial>>,
    primitives: Vec<Rc<GpuPrimitive>>,
    is_small: bool,
    is_whole: bool,
    /// Whether it waits for its pipelines.
    is_held: bool,
}

impl GpuModel {
    /// Uploads its next texture, material or primitive, and returns about how many bytes that has taken.
    fn step(&mut self, frame: &mut Frame, model: &Model, shared: &mut SharedMaps) -> Result<usize> {
        if let Some(material) = model.materials.get(self.materials.len()) {
            if let Some(key @ (image, is_srgb)) =
                texture_keys(material).flatten().find(|it| !self.textures.contains_key(it))
            {
                let (texture, bytes) = shared.upload(frame, &model.images[image], is_srgb)?;
                self.textures.insert(key, texture.into());
                return Ok(bytes);
            }
            self.materials.push(GpuMaterial::new(frame, material, &self.textures, shared)?.into());
        } else if let Some(primitive) = model.primitives.get(self.primitives.len()) {
            let material = self.materials[primitive.material].clone();
            let primitive = GpuPrimitive::upload(frame, primitive, material, shared)?;
            return Ok(self.primitives.push_mut(primitive.into()).bytes());
        } else {
            self.is_whole = true;
        }
        Ok(0)
    }
}

/// By address, which the `Weak` keeps from being reused, and by whether it is read as colour.
#[derive(Default)]
struct Pictures(FxHashMap<(*const Image, bool), Picture>);

type Picture = (Weak<Image>, Rc<riposte_gpu::Image>);

impl Pictures {
    /// None for a material whose textures are its model's.
    fn of(
        &mut self,
        frame: &mut Frame,
        material: &Material,
        shared: &SharedMaps,
    ) -> Result<Option<Textures>> {
        let (Some(styling), mut textures) =
            (material.styling.as_ref().filter(|it| !it.is_overlay), Textures::new())
        else {
            return Ok(None);
        };
        for key @ (index, is_srgb) in texture_keys(material).flatten() {
            let image = &styling.images[index];
            let known = match self.0.entry((Arc::as_ptr(image), is_srgb)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert((
                    Arc::downgrade(image),
                    shared.upload(frame, image, is_srgb)?.0.into(),
                )),
            };
            textures.insert(key, known.1.clone());
        }
        Ok(Some(textures))
    }
}

pub(crate) struct GpuModels {
    /// By address, which the `Weak` keeps from being reused.
    by_model: FxHashMap<*const Model, GpuModel>,
    /// Each with whether the latest picture used it.
    repainted: FxHashMap<Paint, (Rc<GpuMaterial>, bool)>,
    /// Those of materials' own files.
    pictures: Pictures,
    pub(crate) shared: SharedMaps,
}

impl GpuModels {
    pub(crate) fn new(device: &Device, anisotropy: u8, blocks: Blocks) -> Result<Self> {
        let shared = SharedMaps::new(device, anisotropy, blocks)?;
        Ok(Self {
            by_model: FxHashMap::default(),
            repainted: FxHashMap::default(),
            pictures: Pictures::default(),
            shared,
        })
    }

    /// Lets go of the models that nothing holds any more.
    pub(crate) fn prune(&mut self) {
        self.by_model.retain(|_, model| model.source.strong_count() > 0);
        self.pictures.0.retain(|_, (image, _)| image.strong_count() > 0);
        self.repainted.retain(|paint, (material, is_used)| {
            (std::mem::take(is_used) || Rc::strong_count(material) > 1)
                && self.by_model.contains_key(&paint.0)
        });
    }

    pub(crate) fn count(&self) -> usize {
        self.by_model.len()
    }

    /// Keeps a model that has just arrived out of pictures, unless it is small.
    pub(crate) fn hold(&mut self, model: &Arc<Model>) {
        if let Some(uploaded) = self.by_model.get_mut(&Arc::as_ptr(model)) {
            uploaded.is_held = !uploaded.is_small;
        }
    }

    pub(crate) fn release_all(&mut self) {
        self.by_model.values_mut().for_each(|model| model.is_held = false);
    }

    pub(crate) fn knows(&self, model: &Arc<Model>) -> bool {
        self.by_model.contains_key(&Arc::as_ptr(model))
    }

    /// How many textures and primitives one of the models still lacks.
    pub(crate) fn steps_left(&self, model: &Arc<Model>) -> usize {
        let known = self.by_model.get(&Arc::as_ptr(model));
        let done = known.map_or(0, |it| it.textures.len() + it.primitives.len());
        (model.images.len() + model.primitives.len()).saturating_sub(done).max(1)
    }

    /// Goes on uploading while some of an allowance of bytes is left. Returns whether its model or one
    /// of its materials is new.
    pub(crate) fn ensure(
        &mut self,
        frame: &mut Frame,
        visual: &Visual,
        allowance: &mut usize,
    ) -> Result<bool> {
        let (model, mut is_new) = (visual.model(), false);
        let uploaded = self.by_model.entry(Arc::as_ptr(model)).or_insert_with(|| {
            is_new = true;
            if self.shared.blocks == Blocks::All {
                compress_textures(model);
            }
            let vertices = model.primitives.iter().map(|it| it.positions.len());
            let texels = model.images.iter().map(|it| it.size[0] as usize * it.size[1] as usize);
            let is_small = vertices.chain(texels).sum::<usize>() <= SMALL;
            GpuModel { source: Arc::downgrade(model), is_small, ..GpuModel::default() }
        });
        while !uploaded.is_whole && (*allowance > 0 || uploaded.is_small) {
            *allowance = allowance.saturating_sub(uploaded.step(frame, model, &mut self.shared)?);
        }
        for change in visual.repainted().iter().filter(|_| uploaded.is_whole) {
            let key = paint(visual, change);
            if let Some((_, is_used)) = self.repainted.get_mut(&key) {
                *is_used = true;
            } else {
                let own = self.pictures.of(frame, &change.1, &self.shared)?;
                let material = GpuMaterial::new(
                    frame,
                    &change.1,
                    own.as_ref().unwrap_or(&uploaded.textures),
                    &mut self.shared,
                )?;
                self.repainted.insert(key, (material.into(), true));
                is_new = true;
            }
        }
        Ok(is_new)
    }

    /// Uploads all of a model that no entity has, and keeps nothing of it.
    pub(crate) fn upload_apart(
        &mut self,
        frame: &mut Frame,
        model: &Model,
    ) -> Result<Vec<Rc<GpuPrimitive>>> {
        let mut uploaded = GpuModel::default();
        while !uploaded.is_whole {
            uploaded.step(frame, model, &mut self.shared)?;
        }
        Ok(uploaded.primitives)
    }

    /// An entity's own version of one of its model's materials, if it has one.
    pub(crate) fn repainted(&self, visual: &Visual, material: usize) -> Option<&Rc<GpuMaterial>> {
        let change = visual.repainted().iter().find(|(index, _)| *index == material)?;
        self.repainted.get(&paint(visual, change)).map(|(material, _)| material)
    }

    /// In the order of [`Model::primitives`]; none until all of the model has been uploaded.
    pub(crate) fn primitives(&self, model: &Arc<Model>) -> Option<&[Rc<GpuPrimitive>]> {
        self.by_model
            .get(&Arc::as_ptr(model))
            .filter(|it| it.is_whole && !it.is_held)
            .map(|it| &it.primitives[..])
    }
}
