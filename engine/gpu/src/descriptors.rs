use ash::vk::{self, DescriptorType as Type};

use crate::{Buffer, Device, Image, Result, Sampler, device::Owned};

/// What a shader expects at one binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindingKind {
    /// A uniform buffer.
    Uniform,
    /// A storage buffer, which only a compute shader may write.
    Storage,
    /// An image, for the fragment shader.
    Texture,
    /// A sampler, for the fragment shader.
    Sampler,
}

impl BindingKind {
    pub(crate) fn raw(self) -> Type {
        match self {
            Self::Uniform => Type::UNIFORM_BUFFER,
            Self::Storage => Type::STORAGE_BUFFER,
            Self::Texture => Type::SAMPLED_IMAGE,
            Self::Sampler => Type::SAMPLER,
        }
    }
}

/// What is given to a shader at one binding.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Binding<'a> {
    /// A uniform or a storage buffer, as the layout says.
    Buffer(&'a Buffer),
    /// One of a buffer's blocks of 256 bytes, which is an alignment that every device accepts.
    Block(&'a Buffer, usize),
    /// An image. If it is a render target, the pass must declare that it reads it.
    Texture(&'a Image),
    /// A sampler.
    Sampler(&'a Sampler),
}

/// The groups of bindings that some pipelines share. Groups and bindings are numbered from 0.
pub struct Layout {
    pub(crate) raw: Owned<vk::PipelineLayout>,
    pub(crate) groups: Vec<(Vec<BindingKind>, Owned<vk::DescriptorSetLayout>)>,
}

impl Layout {
    /// Creates a layout.
    pub fn new(device: &Device, groups: &[&[BindingKind]]) -> Result<Self> {
        let create_group = |kinds: &&[BindingKind]| -> Result<_> {
            let describe = |(number, kind): (u32, &BindingKind)| {
                let stages = match kind {
                    BindingKind::Uniform | BindingKind::Storage => {
                        vk::ShaderStageFlags::VERTEX
                            | vk::ShaderStageFlags::FRAGMENT
                            | vk::ShaderStageFlags::COMPUTE
                    }
                    _ => vk::ShaderStageFlags::FRAGMENT,
                };
                vk::DescriptorSetLayoutBinding::default()
                    .binding(number)
                    .descriptor_type(kind.raw())
                    .descriptor_count(1)
                    .stage_flags(stages)
            };
            let bindings: Vec<_> = (0..).zip(*kinds).map(describe).collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: The bindings' numbers are distinct.
            let raw = unsafe { device.raw().create_descriptor_set_layout(&info, None) }?;
            Ok((
                kinds.to_vec(),
                Owned::new(device, raw, ash::Device::destroy_descriptor_set_layout),
            ))
        };
        let groups = groups.iter().map(create_group).collect::<Result<Vec<_>>>()?;
        let sets: Vec<_> = groups.iter().map(|(_, set)| set.raw).collect();
        // SAFETY: The set layouts were just created on this device.
        let raw = unsafe {
            device.raw().create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&sets),
                None,
            )
        }?;
        Ok(Self { raw: Owned::new(device, raw, ash::Device::destroy_pipeline_layout), groups })
    }
}

pub(crate) fn descriptor_pool(
    device: &Device,
    sets: u32,
    sizes: &[vk::DescriptorPoolSize],
) -> Result<Owned<vk::DescriptorPool>> {
    let info = vk::DescriptorPoolCreateInfo::default().max_sets(sets).pool_sizes(sizes);
    // SAFETY: No count is zero.
    let raw = unsafe { device.raw().create_descriptor_pool(&info, None) }?;
    Ok(Owned::new(device, raw, ash::Device::destroy_descriptor_pool))
}

impl Owned<vk::DescriptorPool> {
    pub(crate) fn allocate(
        &self,
        device: &Device,
        layout: vk::DescriptorSetLayout,
    ) -> Result<vk::DescriptorSet> {
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.raw)
            .set_layouts(&layouts);
        // SAFETY: The pool and the layout are alive, and used from this thread alone.
        Ok(unsafe { device.raw().allocate_descriptor_sets(&info) }?[0])
    }
}

/// Descriptor sets that last for one frame.
#[derive(Default)]
pub(crate) struct DescriptorArena {
    pools: Vec<Owned<vk::DescriptorPool>>,
    allocated: usize,
}

impl DescriptorArena {
    const SETS_PER_POOL: usize = 256;
    const MOST_OF_A_KIND_PER_SET: usize = 16;

    /// The frame that used the sets must have finished.
    pub(crate) fn reset(&mut self, device: &Device) -> Result<()> {
        for pool in &self.pools {
            // SAFETY: The caller has waited for the only frame that used this pool's sets.
            unsafe { device.raw().reset_descriptor_pool(pool.raw, Default::default()) }?;
        }
        self.allocated = 0;
        Ok(())
    }

    pub(crate) fn allocate(
        &mut self,
        device: &Device,
        layout: vk::DescriptorSetLayout,
    ) -> Result<vk::DescriptorSet> {
        let pool = self.allocated / Self::SETS_PER_POOL;
        if pool == self.pools.len() {
            let kinds = [
                Type::UNIFORM_BUFFER,
                Type::STORAGE_BUFFER,
                Type::SAMPLED_IMAGE,
                Type::SAMPLER,
                Type::COMBINED_IMAGE_SAMPLER,
            ];
            let descriptor_count = (Self::SETS_PER_POOL * Self::MOST_OF_A_KIND_PER_SET) as u32;
            let sizes = kinds.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count });
            self.pools.push(descriptor_pool(device, Self::SETS_PER_POOL as u32, &sizes)?);
        }
        self.allocated += 1;
        self.pools[pool].allocate(device, layout)
    }
}
