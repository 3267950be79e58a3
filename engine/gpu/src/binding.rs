//! Writes descriptor sets: for one frame, or once for many.

use std::rc::Rc;

use ash::vk;

use crate::{
    Binding, BindingKind, Buffer, Device, Image, Layout, Result, Sampler, barrier::Usage,
    descriptors::descriptor_pool, device::Owned, error::unsupported,
};

const BLOCK: usize = 256;

/// Checks and describes what shaders are given.
pub(crate) struct Binder<'a> {
    pub(crate) device: &'a Device,
    /// For errors.
    pub(crate) name: &'a str,
    /// The render targets that may be sampled.
    pub(crate) reads: &'a [&'a Image],
}

impl Binder<'_> {
    pub(crate) fn sampled(&self, image: &Image) -> Result<vk::DescriptorImageInfo> {
        let declared = !image.is_target || self.reads.iter().any(|read| read.raw == image.raw);
        if !declared || image.usages[0].get() != Usage::Sampled {
            return Err(unsupported(format!(
                "the {} pass samples an image that it did not declare",
                self.name
            )));
        }
        Ok(vk::DescriptorImageInfo::default()
            .image_view(image.view)
            .image_layout(Usage::Sampled.layout()))
    }

    fn buffer(&self, buffer: &Buffer, kind: BindingKind) -> Result<vk::DescriptorBufferInfo> {
        let limits = self.device.limits();
        let limit = if kind == BindingKind::Uniform {
            limits.max_uniform_buffer_range
        } else {
            limits.max_storage_buffer_range
        };
        if buffer.length > limit as usize {
            let (name, length) = (self.name, buffer.length);
            return Err(unsupported(format!(
                "the {name} pass needs a buffer of {length} bytes; this GPU allows {limit}"
            )));
        }
        Ok(vk::DescriptorBufferInfo::default().buffer(buffer.bind()).range(buffer.length as u64))
    }

    pub(crate) fn mismatch(&self, group: usize) -> crate::Error {
        unsupported(format!("group {group} of the {} pass does not match its layout", self.name))
    }

    /// The set must have been written for such a group.
    pub(crate) fn bind_set(
        &self,
        (commands, point): (vk::CommandBuffer, vk::PipelineBindPoint),
        (layout, group): (&Layout, usize),
        set: vk::DescriptorSet,
    ) {
        let (device, layout) = (self.device.raw(), layout.raw.raw);
        // SAFETY: The commands are being recorded, and the set has been checked against the group.
        unsafe {
            device.cmd_bind_descriptor_sets(commands, point, layout, group as u32, &[set], &[])
        };
    }

    pub(crate) fn bind_group(
        &self,
        to: (vk::CommandBuffer, vk::PipelineBindPoint),
        (layout, group): (&Layout, usize),
        bindings: &BindGroup,
    ) -> Result<()> {
        if layout.groups.get(group).is_none_or(|(kinds, _)| *kinds != bindings.kinds) {
            return Err(self.mismatch(group));
        }
        self.bind_set(to, (layout, group), bindings.set);
        Ok(())
    }

    /// `allocate` gives a new set of a layout.
    pub(crate) fn write(
        &self,
        (layout, group): (&Layout, usize),
        bindings: &[Binding],
        allocate: impl FnOnce(vk::DescriptorSetLayout) -> Result<vk::DescriptorSet>,
    ) -> Result<vk::DescriptorSet> {
        let (kinds, set_layout) = layout
            .groups
            .get(group)
            .filter(|(kinds, _)| kinds.len() == bindings.len())
            .ok_or_else(|| self.mismatch(group))?;
        let describe = |(&kind, &binding)| match (kind, binding) {
            (BindingKind::Uniform | BindingKind::Storage, Binding::Buffer(buffer)) => {
                Ok((Some(self.buffer(buffer, kind)?), None))
            }
            (BindingKind::Uniform, Binding::Block(buffer, index))
                if index < buffer.length / BLOCK =>
            {
                let block = vk::DescriptorBufferInfo::default().buffer(buffer.bind());
                Ok((Some(block.offset((index * BLOCK) as u64).range(BLOCK as u64)), None))
            }
            (BindingKind::Texture, Binding::Texture(image)) => {
                Ok((None, Some(self.sampled(image)?)))
            }
            (BindingKind::Sampler, Binding::Sampler(sampler)) => {
                Ok((None, Some(vk::DescriptorImageInfo::default().sampler(sampler.0.raw))))
            }
            _ => Err(self.mismatch(group)),
        };
        let infos = kinds.iter().zip(bindings).map(describe).collect::<Result<Vec<_>>>()?;
        let set = allocate(set_layout.raw)?;
        let writes: Vec<_> = (0..)
            .zip(kinds)
            .zip(&infos)
            .map(|((number, kind), (buffer, image))| {
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .dst_binding(number)
                    .descriptor_type(kind.raw());
                if buffer.is_some() {
                    write.buffer_info(buffer.as_slice())
                } else {
                    write.image_info(image.as_slice())
                }
            })
            .collect();
        self.device.0.counters.borrow_mut().descriptor_sets += 1;
        // SAFETY: The set is new, and each write was checked against its layout.
        unsafe { self.device.raw().update_descriptor_sets(&writes, &[]) };
        Ok(set)
    }
}

/// What a [`BindGroup`] holds at one binding.
#[non_exhaustive]
pub enum Resource {
    /// A uniform or a storage buffer, as the layout says.
    Buffer(Rc<Buffer>),
    /// An image that has been uploaded.
    Texture(Rc<Image>),
    /// A sampler.
    Sampler(Rc<Sampler>),
}

impl Resource {
    fn binding(&self) -> Binding<'_> {
        match self {
            Self::Buffer(buffer) => Binding::Buffer(buffer),
            Self::Texture(image) => Binding::Texture(image),
            Self::Sampler(sampler) => Binding::Sampler(sampler),
        }
    }
}

/// A group of bindings that is written once. It fits any layout with such a group.
pub struct BindGroup {
    pub(crate) set: vk::DescriptorSet,
    pub(crate) kinds: Vec<BindingKind>,
    _owners: (Owned<vk::DescriptorPool>, Vec<Resource>),
}

impl BindGroup {
    /// The resources are in the order of one of a layout's groups.
    pub fn new(
        device: &Device,
        layout: &Layout,
        group: usize,
        resources: Vec<Resource>,
    ) -> Result<Self> {
        let binder = Binder { device, name: "uploading", reads: &[] };
        let (kinds, _) = layout.groups.get(group).ok_or_else(|| binder.mismatch(group))?;
        let size =
            |kind: &BindingKind| vk::DescriptorPoolSize { ty: kind.raw(), descriptor_count: 1 };
        let pool = descriptor_pool(device, 1, &Vec::from_iter(kinds.iter().map(size)))?;
        let bindings = Vec::from_iter(resources.iter().map(Resource::binding));
        let set =
            binder.write((layout, group), &bindings, |layout| pool.allocate(device, layout))?;
        Ok(Self { set, kinds: kinds.clone(), _owners: (pool, resources) })
    }
}
