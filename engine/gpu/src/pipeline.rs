use ash::vk;

use crate::{Format, Result, image::sample_count};

/// The type of a vertex attribute.
#[derive(Clone, Copy, Debug)]
pub struct Attribute(vk::Format);

impl Attribute {
    /// One float.
    pub const F32: Self = Self(vk::Format::R32_SFLOAT);
    /// `vec2f`.
    pub const VEC2: Self = Self(vk::Format::R32G32_SFLOAT);
    /// `vec3f`.
    pub const VEC3: Self = Self(vk::Format::R32G32B32_SFLOAT);
    /// `vec4f`.
    pub const VEC4: Self = Self(vk::Format::R32G32B32A32_SFLOAT);
    /// `u32`.
    pub const U32: Self = Self(vk::Format::R32_UINT);
    /// `vec4u`, from four 16-bit numbers.
    pub const U16X4: Self = Self(vk::Format::R16G16B16A16_UINT);
}

/// One vertex buffer's layout.
#[derive(Clone, Debug, Default)]
pub struct VertexStream {
    /// The size of an element, in bytes.
    pub stride: usize,
    /// Whether it has an element for each instance, not for each vertex.
    pub per_instance: bool,
    /// Each attribute's location, type and offset.
    pub attributes: Vec<(u32, Attribute, usize)>,
}

/// What vertices make up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// A list of triangles.
    #[default]
    Triangles,
    /// A list of lines.
    Lines,
    /// A list of points.
    Points,
}

/// How a pipeline uses a depth attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// Greater is nearer. Tests and writes.
    Write,
    /// Greater is nearer. Only tests.
    Test,
    /// Less is nearer, and sloping surfaces are pushed away, as a shadow map needs.
    Shadow,
}

/// All that a pipeline is made from, besides its layout and its shaders. Culling is chosen when drawing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PipelineInfo {
    /// Whether it is a compute shader alone. All else is then ignored.
    pub computes: bool,
    /// Whether to leave out the fragment shader.
    pub vertex_only: bool,
    /// The vertex buffers, in the order in which they are bound.
    pub streams: Vec<VertexStream>,
    /// What the vertices make up.
    pub topology: Topology,
    /// The colour attachment's format, if there is one.
    pub color: Option<Format>,
    /// Whether the colour, premultiplied by alpha, goes over what is there.
    pub blends: bool,
    /// How the depth attachment is used, if there is one.
    pub depth: Option<Depth>,
    /// Whether the attachments have 4 samples a pixel, not 1.
    pub multisampled: bool,
    /// Whether alpha decides how many of a pixel's samples are written, and is not written itself.
    pub alpha_to_coverage: bool,
}

/// What a thread needs to compile a pipeline. Whoever makes one keeps its handles alive.
pub(crate) struct Compiler {
    pub(crate) device: ash::Device,
    pub(crate) cache: vk::PipelineCache,
    pub(crate) layout: vk::PipelineLayout,
}

impl Compiler {
    pub(crate) fn compile(&self, info: &PipelineInfo, spirv: &[u32]) -> Result<vk::Pipeline> {
        let code = vk::ShaderModuleCreateInfo::default().code(spirv);
        // SAFETY: Shaders are trusted to be valid SPIR-V; the renderer validates all of its own.
        let module = unsafe { self.device.create_shader_module(&code, None) }?;
        let pipeline =
            if info.computes { self.link_compute(module) } else { self.link(info, module) };
        // SAFETY: A pipeline does not need its module once it has been created.
        unsafe { self.device.destroy_shader_module(module, None) };
        pipeline
    }

    fn link_compute(&self, module: vk::ShaderModule) -> Result<vk::Pipeline> {
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(c"compute");
        let create = vk::ComputePipelineCreateInfo::default()
            .flags(vk::PipelineCreateFlags::DISPATCH_BASE)
            .stage(stage)
            .layout(self.layout);
        // SAFETY: The module and the layout are alive, and the shader is trusted to match the layout.
        // The driver synchronises the cache.
        let created = unsafe { self.device.create_compute_pipelines(self.cache, &[create], None) };
        Ok(created.map_err(|(_, code)| code)?[0])
    }

    fn link(&self, info: &PipelineInfo, module: vk::ShaderModule) -> Result<vk::Pipeline> {
        let stages = [
            (vk::ShaderStageFlags::VERTEX, c"vertex"),
            (vk::ShaderStageFlags::FRAGMENT, c"fragment"),
        ]
        .map(|(stage, name)| {
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name)
        });

        let (buffers, attributes) = describe_streams(&info.streams);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(match info.topology {
                Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
                Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
                Topology::Points => vk::PrimitiveTopology::POINT_LIST,
            });
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let is_shadow = info.depth == Some(Depth::Shadow);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .line_width(1.0)
            .depth_bias_enable(is_shadow)
            .depth_bias_slope_factor(2.0);
        let samples = sample_count(if info.multisampled { 4 } else { 1 })?;
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(samples)
            .alpha_to_coverage_enable(info.alpha_to_coverage);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(info.depth.is_some())
            .depth_write_enable(matches!(info.depth, Some(Depth::Write | Depth::Shadow)))
            .depth_compare_op(if is_shadow {
                vk::CompareOp::LESS_OR_EQUAL
            } else {
                vk::CompareOp::GREATER_OR_EQUAL
            });
        let blends: Vec<_> = info.color.iter().map(|_| describe_blend(info)).collect();
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = [
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::CULL_MODE,
            vk::DynamicState::FRONT_FACE,
        ];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let colors: Vec<_> = info.color.iter().map(|format| format.0).collect();
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colors)
            .depth_attachment_format(info.depth.map_or(vk::Format::UNDEFINED, |_| Format::DEPTH.0));

        let create = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages[..if info.vertex_only { 1 } else { 2 }])
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.layout)
            .push_next(&mut rendering);
        // SAFETY: All that `create` points to is alive, and the shaders are trusted to match it.
        // The driver synchronises the cache.
        let created = unsafe { self.device.create_graphics_pipelines(self.cache, &[create], None) };
        Ok(created.map_err(|(_, code)| code)?[0])
    }
}

fn describe_streams(
    streams: &[VertexStream],
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
    for (binding, stream) in (0..).zip(streams).filter(|(_, stream)| !stream.attributes.is_empty())
    {
        let input_rate = if stream.per_instance {
            vk::VertexInputRate::INSTANCE
        } else {
            vk::VertexInputRate::VERTEX
        };
        buffers.push(vk::VertexInputBindingDescription {
            binding,
            stride: stream.stride as u32,
            input_rate,
        });
        attributes.extend(stream.attributes.iter().map(
            |&(location, Attribute(format), offset)| vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset: offset as u32,
            },
        ));
    }
    (buffers, attributes)
}

fn describe_blend(info: &PipelineInfo) -> vk::PipelineColorBlendAttachmentState {
    use vk::ColorComponentFlags as Channels;
    let unwritten = if info.alpha_to_coverage { Channels::A } else { Channels::empty() };
    vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(Channels::RGBA & !unwritten)
        .blend_enable(info.blends)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
}
