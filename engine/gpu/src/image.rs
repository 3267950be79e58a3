use std::cell::Cell;

use ash::vk::{self, ImageUsageFlags as Flags};
use gpu_allocator::{MemoryLocation, vulkan::Allocation};

use crate::{Device, Result, barrier::Usage, device::Owned, error::unsupported};

/// What an image's pixels hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format(pub(crate) vk::Format);

impl Format {
    /// Four bytes of colour, encoded as sRGB.
    pub const SRGB: Self = Self(vk::Format::R8G8B8A8_SRGB);
    /// Four bytes of plain data.
    pub const LINEAR: Self = Self(vk::Format::R8G8B8A8_UNORM);
    /// Four half floats.
    pub const HDR: Self = Self(vk::Format::R16G16B16A16_SFLOAT);
    /// One float of depth.
    pub const DEPTH: Self = Self(vk::Format::D32_SFLOAT);

    pub(crate) fn aspect(self) -> vk::ImageAspectFlags {
        if self == Self::DEPTH { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }
}

/// A texture or a render target. It remembers how it was last used, so that barriers can be derived.
pub struct Image {
    pub(crate) raw: vk::Image,
    pub(crate) view: vk::ImageView,
    size: [u32; 2],
    format: Format,
    samples: u32,
    /// How many pictures it has, if it is an array of them.
    pub(crate) layer_count: Option<u32>,
    /// For each mipmap level.
    pub(crate) usages: Vec<Cell<Usage>>,
    /// Whether passes can draw to it. One that they cannot needs no declaring.
    pub(crate) is_target: bool,
    /// None for a swapchain's image, which is not ours to destroy.
    allocation: Option<Allocation>,
    device: Device,
}

impl Image {
    /// An image for passes to draw to and read from, with 1 or 4 samples a pixel.
    pub fn target(
        device: &Device,
        name: &str,
        size: [u32; 2],
        format: Format,
        samples: u32,
    ) -> Result<Self> {
        let attachment = match format {
            Format::DEPTH => Flags::DEPTH_STENCIL_ATTACHMENT,
            _ => Flags::COLOR_ATTACHMENT | Flags::TRANSFER_SRC | Flags::TRANSFER_DST,
        };
        Self::new(device, name, size, format, attachment | Flags::SAMPLED, 1, samples)
    }

    /// An image with every mipmap level, to be filled by copying.
    pub fn mipmapped(device: &Device, name: &str, size: [u32; 2], format: Format) -> Result<Self> {
        Self::mipmapped_layers(device, name, size, format, None)
    }

    pub(crate) fn mipmapped_layers(
        device: &Device,
        name: &str,
        size: [u32; 2],
        format: Format,
        layer_count: Option<u32>,
    ) -> Result<Self> {
        let usage = Flags::SAMPLED | Flags::TRANSFER_SRC | Flags::TRANSFER_DST;
        Self::create(
            device,
            name,
            size,
            format,
            usage,
            (size[0].max(size[1]).max(1).ilog2() + 1, layer_count),
            1,
        )
    }

    pub(crate) fn new(
        device: &Device,
        name: &str,
        size: [u32; 2],
        format: Format,
        usage: Flags,
        levels: u32,
        samples: u32,
    ) -> Result<Self> {
        Self::create(device, name, size, format, usage, (levels, None), samples)
    }

    fn create(
        device: &Device,
        name: &str,
        size: [u32; 2],
        format: Format,
        usage: Flags,
        (levels, layer_count): (u32, Option<u32>),
        samples: u32,
    ) -> Result<Self> {
        if layer_count
            .is_some_and(|count| !(1..=device.limits().max_image_array_layers).contains(&count))
        {
            return Err(unsupported(format!("{name} has too few or too many layers for this GPU")));
        }
        let ([width, height], longest) = (size, device.limits().max_image_dimension2_d);
        if width.min(height) == 0 || width.max(height) > longest {
            return Err(unsupported(format!(
                "{name} is {width}×{height}; this GPU needs each side from 1 to {longest}"
            )));
        }
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format.0)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(levels)
            .array_layers(layer_count.unwrap_or(1))
            .samples(sample_count(samples)?)
            .usage(usage);
        // SAFETY: The size was checked, and Vulkan 1.3 devices support these formats for these uses.
        let raw = unsafe { device.raw().create_image(&info, None) }?;
        // SAFETY: The image is new. If it gets no memory, it is destroyed before any use.
        let allocation = unsafe {
            let requirements = device.raw().get_image_memory_requirements(raw);
            let allocation = device.allocate(name, requirements, MemoryLocation::GpuOnly, false);
            allocation.inspect_err(|_| device.raw().destroy_image(raw, None))?
        };
        let mut image = Self::borrowed(device, raw, size, format);
        image.layer_count = layer_count;
        image.usages = vec![Cell::new(Usage::Undefined); levels as usize];
        (image.samples, image.is_target) =
            (samples, usage.intersects(Flags::COLOR_ATTACHMENT | Flags::DEPTH_STENCIL_ATTACHMENT));
        let allocation = image.allocation.insert(allocation);
        // SAFETY: The memory was allocated to this image's requirements.
        unsafe { device.raw().bind_image_memory(raw, allocation.memory(), allocation.offset()) }?;
        image.with_view()
    }

    /// Wraps an image that something else owns. It has no view yet.
    pub(crate) fn borrowed(
        device: &Device,
        raw: vk::Image,
        size: [u32; 2],
        format: Format,
    ) -> Self {
        let (view, usages) = (vk::ImageView::null(), vec![Cell::new(Usage::Undefined)]);
        Self {
            raw,
            view,
            size,
            format,
            samples: 1,
            layer_count: None,
            usages,
            is_target: true,
            allocation: None,
            device: device.clone(),
        }
    }

    pub(crate) fn with_view(mut self) -> Result<Self> {
        let all = self.range(0).level_count(self.usages.len() as u32);
        let info = vk::ImageViewCreateInfo::default().image(self.raw).view_type(
            if self.layer_count.is_some() {
                vk::ImageViewType::TYPE_2D_ARRAY
            } else {
                vk::ImageViewType::TYPE_2D
            },
        );
        // SAFETY: The image has memory, and the view has its format and levels.
        self.view = unsafe {
            self.device
                .raw()
                .create_image_view(&info.format(self.format.0).subresource_range(all), None)
        }?;
        Ok(self)
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// What its pixels hold.
    pub fn format(&self) -> Format {
        self.format
    }

    /// How many samples each pixel has.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    pub(crate) fn extent(&self) -> vk::Extent2D {
        vk::Extent2D { width: self.size[0], height: self.size[1] }
    }

    pub(crate) fn size_at(&self, level: u32) -> [u32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    pub(crate) fn range(&self, level: u32) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(self.format.aspect())
            .base_mip_level(level)
            .level_count(1)
            .layer_count(self.layer_count.unwrap_or(1))
    }

    pub(crate) fn layers(&self, level: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(self.format.aspect())
            .mip_level(level)
            .layer_count(self.layer_count.unwrap_or(1))
    }
}

/// Every device supports these two counts for attachments.
pub(crate) fn sample_count(samples: u32) -> Result<vk::SampleCountFlags> {
    match samples {
        1 => Ok(vk::SampleCountFlags::TYPE_1),
        4 => Ok(vk::SampleCountFlags::TYPE_4),
        other => Err(unsupported(format!("a pixel can have 1 or 4 samples, not {other}"))),
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        let (raw, view, allocation) = (self.raw, self.view, self.allocation.take());
        self.device.defer(move |shared| {
            // SAFETY: This was the only owner, and deferring outlasts the GPU's use.
            unsafe {
                shared.raw.destroy_image_view(view, None);
                if allocation.is_some() {
                    shared.raw.destroy_image(raw, None);
                }
            }
            shared.free(allocation);
        });
    }
}

/// How neighbouring texels mix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// They do not.
    Nearest,
    /// In proportion.
    #[default]
    Linear,
}

/// What lies outside an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image again, mirrored each time.
    Mirror,
    /// Its edge.
    #[default]
    Clamp,
}

/// How a shader reads an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SamplerInfo {
    /// When texels are larger than pixels.
    pub magnify: Filter,
    /// When texels are smaller than pixels.
    pub minify: Filter,
    /// Between mipmaps; none to use only the full image.
    pub mipmaps: Option<Filter>,
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Whether it gives the share of texels that are no nearer than a depth.
    pub compares: bool,
    /// How many samples it may take along a slope, where the device can. Under 2, it takes one.
    pub anisotropy: u8,
}

/// A Vulkan sampler.
pub struct Sampler(pub(crate) Owned<vk::Sampler>);

impl Sampler {
    /// Creates a sampler.
    pub fn new(device: &Device, info: SamplerInfo) -> Result<Self> {
        let filter = |filter| {
            if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST }
        };
        let [across, down] = info.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        });
        let (mode, coarsest) = match info.mipmaps {
            Some(Filter::Linear) => (vk::SamplerMipmapMode::LINEAR, vk::LOD_CLAMP_NONE),
            Some(Filter::Nearest) => (vk::SamplerMipmapMode::NEAREST, vk::LOD_CLAMP_NONE),
            // The specification's way to keep the minifying filter but use level 0 alone.
            None => (
                vk::SamplerMipmapMode::NEAREST,
                if info.minify == info.magnify { 0.0 } else { 0.25 },
            ),
        };
        let anisotropy = f32::from(info.anisotropy).min(device.limits().max_sampler_anisotropy);
        let has_anisotropy = device.0.adapter.features.sampler_anisotropy == vk::TRUE;
        let raw = vk::SamplerCreateInfo::default()
            .anisotropy_enable(has_anisotropy && anisotropy > 1.0)
            .max_anisotropy(anisotropy.max(1.0))
            .mag_filter(filter(info.magnify))
            .min_filter(filter(info.minify))
            .mipmap_mode(mode)
            .max_lod(coarsest)
            .address_mode_u(across)
            .address_mode_v(down)
            .compare_enable(info.compares)
            .compare_op(vk::CompareOp::LESS_OR_EQUAL);
        // SAFETY: Anisotropy, the one optional feature, is kept to what the device has.
        let raw = unsafe { device.raw().create_sampler(&raw, None) }?;
        Ok(Self(Owned::new(device, raw, ash::Device::destroy_sampler)))
    }
}
