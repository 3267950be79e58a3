use std::ops::Range;

use ash::vk;

use crate::{
    BindGroup, Binding, Buffer, Device, Format, Frame, Image, Layout, Pipeline, Result,
    barrier::Usage, binding::Binder, descriptors::DescriptorArena, error::unsupported,
};

/// An image that a pass draws to, and what it starts as.
#[derive(Clone, Copy)]
pub enum Attachment<'a> {
    /// As earlier passes left it, or zeros if it is new.
    Keep(&'a Image),
    /// Filled with a colour or, in the first number, a depth.
    Clear(&'a Image, [f32; 4]),
    /// Anything: the pass covers every pixel.
    Overwrite(&'a Image),
}

impl<'a> Attachment<'a> {
    /// What is drawn to.
    pub fn image(self) -> &'a Image {
        let (Self::Keep(image) | Self::Clear(image, _) | Self::Overwrite(image)) = self;
        image
    }

    fn usage(self) -> Usage {
        if self.image().format() == Format::DEPTH { Usage::DepthTarget } else { Usage::ColorTarget }
    }

    fn describe(self) -> vk::RenderingAttachmentInfo<'static> {
        let info = vk::RenderingAttachmentInfo::default()
            .image_view(self.image().view)
            .image_layout(self.usage().layout());
        let is_new = self.image().usages[0].get() == Usage::Undefined;
        match (self, self.usage()) {
            // Fresh memory may hold NaNs, which a filter spreads even at a weight of 0.
            (Self::Keep(image), _) if is_new => Self::Clear(image, [0.0; 4]).describe(),
            (Self::Keep(_), _) => info.load_op(vk::AttachmentLoadOp::LOAD),
            (Self::Overwrite(_), _) => info.load_op(vk::AttachmentLoadOp::DONT_CARE),
            (Self::Clear(_, [depth, ..]), Usage::DepthTarget) => {
                let depth_stencil = vk::ClearDepthStencilValue { depth, stencil: 0 };
                info.load_op(vk::AttachmentLoadOp::CLEAR)
                    .clear_value(vk::ClearValue { depth_stencil })
            }
            (Self::Clear(_, float32), _) => info
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32 } }),
        }
    }
}

/// What a pass writes and reads. Its barriers are derived from this.
pub struct Pass<'a> {
    /// For errors and timers.
    pub name: &'a str,
    /// At most one colour image and one depth image, of one size.
    pub writes: &'a [Attachment<'a>],
    /// The render targets that its shaders sample. Uploaded textures need not be listed.
    pub reads: &'a [&'a Image],
}

/// Which triangles are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cull {
    /// None.
    Nothing,
    /// Those that face away.
    Backs,
}

/// Records the draws of one pass.
pub struct Encoder<'a> {
    pub(crate) device: &'a Device,
    pub(crate) commands: vk::CommandBuffer,
    pub(crate) descriptors: &'a mut DescriptorArena,
    pass: &'a Pass<'a>,
    /// What [`set_pipeline`](Self::set_pipeline) has set last.
    state: Option<(vk::Pipeline, Cull, bool)>,
    /// The vertex buffers and the index buffer that are bound.
    streams: [vk::Buffer; 4],
    indices: vk::Buffer,
    /// 0 in a dry run, and otherwise 1.
    copies: u32,
}

impl Frame<'_> {
    /// Records a pass.
    pub fn pass(
        &mut self,
        pass: &Pass,
        record: impl FnOnce(&mut Encoder) -> Result<()>,
    ) -> Result<()> {
        let of_kind = |usage| {
            pass.writes.iter().filter(move |it| it.usage() == usage).map(|it| it.describe())
        };
        let (colors, depths): (Vec<_>, Vec<_>) =
            (of_kind(Usage::ColorTarget).collect(), of_kind(Usage::DepthTarget).collect());
        let extent = pass.writes.first().map(|first| first.image().extent());
        let fits = |it: &Attachment| it.image().is_target && Some(it.image().extent()) == extent;
        let Some(extent) = extent
            .filter(|_| colors.len() <= 1 && depths.len() <= 1 && pass.writes.iter().all(fits))
        else {
            return Err(unsupported(format!(
                "the attachments of the {} pass do not go together",
                pass.name
            )));
        };
        let reads = pass.reads.iter().map(|&image| (image, 0, Usage::Sampled));
        self.prepare(reads.chain(pass.writes.iter().map(|it| (it.image(), 0, it.usage()))));

        let extent = if self.is_dry { vk::Extent2D { width: 1, height: 1 } } else { extent };
        let mut info = vk::RenderingInfo::default()
            .render_area(extent.into())
            .layer_count(1)
            .color_attachments(&colors);
        if let Some(depth) = depths.first() {
            info = info.depth_attachment(depth);
        }
        let (device, commands) = (self.device(), self.commands());
        // SAFETY: The attachments were checked, and are in the layouts named. No other pass is open.
        unsafe { device.raw().cmd_begin_rendering(commands, &info) };
        let mut encoder = Encoder {
            device,
            commands,
            descriptors: &mut self.slot.descriptors,
            pass,
            state: None,
            streams: Default::default(),
            indices: vk::Buffer::null(),
            copies: u32::from(!self.is_dry),
        };
        encoder.set_viewport([0; 2], [extent.width, extent.height]);
        let outcome = record(&mut encoder);
        // SAFETY: This ends the rendering that was begun above.
        unsafe { device.raw().cmd_end_rendering(commands) };
        self.stamp(pass.name);
        outcome
    }
}

impl<'a> Encoder<'a> {
    /// As much of a rectangle as lies in the attachments, and at least a pixel.
    fn within(&self, corner: [u32; 2], size: [u32; 2]) -> vk::Rect2D {
        let whole = self.pass.writes[0].image().size();
        let corner = [0, 1].map(|it| corner[it].min(whole[it] - 1));
        let [width, height] = [0, 1].map(|it| size[it].clamp(1, whole[it] - corner[it]));
        let offset = vk::Offset2D { x: corner[0] as i32, y: corner[1] as i32 };
        vk::Rect2D { offset, extent: vk::Extent2D { width, height } }
    }

    /// Fits what is drawn from now on into a rectangle of pixels.
    pub fn set_viewport(&mut self, corner: [u32; 2], size: [u32; 2]) {
        let vk::Rect2D { offset, extent } = self.within(corner, size);
        let viewport = vk::Viewport::default().x(offset.x as f32).y(offset.y as f32);
        let viewport = viewport.width(extent.width as f32).height(extent.height as f32);
        // SAFETY: A pass is being recorded, and the rectangle is within it and not empty.
        unsafe { self.device.raw().cmd_set_viewport(self.commands, 0, &[viewport.max_depth(1.0)]) };
        self.set_scissor(corner, size);
    }

    /// Drops what is drawn from now on outside a rectangle of pixels.
    pub fn set_scissor(&mut self, corner: [u32; 2], size: [u32; 2]) {
        // SAFETY: A pass is being recorded, and the rectangle is within it.
        unsafe {
            self.device.raw().cmd_set_scissor(self.commands, 0, &[self.within(corner, size)])
        };
    }

    /// Fills a rectangle of the pass's depth image, if it has one.
    pub fn clear_depth(&mut self, corner: [u32; 2], size: [u32; 2], depth: f32) {
        let depth_stencil = vk::ClearDepthStencilValue { depth, stencil: 0 };
        let clear = vk::ClearAttachment::default()
            .aspect_mask(vk::ImageAspectFlags::DEPTH)
            .clear_value(vk::ClearValue { depth_stencil });
        let area = vk::ClearRect::default().rect(self.within(corner, size)).layer_count(1);
        // SAFETY: A pass is being recorded, and the rectangle is within it and not empty.
        unsafe { self.device.raw().cmd_clear_attachments(self.commands, &[clear], &[area]) };
    }

    /// Chooses the pipeline and the culling. A front is anticlockwise unless `mirrored`.
    pub fn set_pipeline(&mut self, pipeline: &Pipeline, cull: Cull, mirrored: bool) -> Result<()> {
        let raw = pipeline.raw(vk::PipelineBindPoint::GRAPHICS)?;
        if self.state.replace((raw, cull, mirrored)) == self.state {
            return Ok(());
        }
        let cull =
            if cull == Cull::Backs { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
        let front =
            if mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
        // SAFETY: A pass is being recorded, and the pipeline's destruction is deferred past it.
        unsafe {
            self.device.raw().cmd_bind_pipeline(
                self.commands,
                vk::PipelineBindPoint::GRAPHICS,
                raw,
            );
            self.device.raw().cmd_set_cull_mode(self.commands, cull);
            self.device.raw().cmd_set_front_face(self.commands, front);
        }
        Ok(())
    }

    pub(crate) fn binder(&self) -> Binder<'a> {
        Binder { device: self.device, name: self.pass.name, reads: self.pass.reads }
    }

    /// Gives the shaders one group of bindings, in the layout's order.
    pub fn bind(&mut self, layout: &Layout, group: usize, bindings: &[Binding]) -> Result<()> {
        let binder = self.binder();
        let allocate = |layout| self.descriptors.allocate(binder.device, layout);
        let set = binder.write((layout, group), bindings, allocate)?;
        binder.bind_set((self.commands, vk::PipelineBindPoint::GRAPHICS), (layout, group), set);
        Ok(())
    }

    /// The same with a group that has been written before.
    pub fn bind_group(
        &mut self,
        layout: &Layout,
        group: usize,
        bindings: &BindGroup,
    ) -> Result<()> {
        let point = vk::PipelineBindPoint::GRAPHICS;
        self.binder().bind_group((self.commands, point), (layout, group), bindings)
    }

    /// Draws all of some `u32` indices, once for each instance.
    pub fn draw_indexed<const N: usize>(
        &mut self,
        streams: [&Buffer; N],
        indices: &Buffer,
        index_count: u32,
        instances: Range<u32>,
    ) {
        self.draw_range(streams, indices, 0..index_count, instances);
    }

    /// As [`draw_indexed`](Self::draw_indexed), for a stretch of the indices.
    pub fn draw_range<const N: usize>(
        &mut self,
        streams: [&Buffer; N],
        indices: &Buffer,
        range: Range<u32>,
        instances: Range<u32>,
    ) {
        let (device, end) =
            (self.device.raw(), range.end.min((indices.length / size_of::<u32>()) as u32));
        let first = range.start.min(end);
        let (streams, indices) = (streams.map(Buffer::bind), indices.bind());
        let bound = streams.iter().zip(&self.streams).take_while(|(new, old)| new == old).count();
        self.streams.iter_mut().zip(streams).for_each(|(old, new)| *old = new);
        // SAFETY: The range is held within the index buffer, and vertex reads are robust.
        unsafe {
            if bound < N {
                device.cmd_bind_vertex_buffers(
                    self.commands,
                    bound as u32,
                    &streams[bound..],
                    &[0; N][bound..],
                );
            }
            if std::mem::replace(&mut self.indices, indices) != indices {
                device.cmd_bind_index_buffer(self.commands, indices, 0, vk::IndexType::UINT32);
            }
            device.cmd_draw_indexed(
                self.commands,
                end - first,
                instances.len() as u32 * self.copies,
                first,
                0,
                instances.start,
            );
        }
    }

    /// Draws some vertices, in their order.
    pub fn draw(&mut self, vertices: &Buffer, range: Range<u32>) {
        self.streams = Default::default();
        // SAFETY: A pass is being recorded, and vertex reads are robust.
        unsafe {
            self.device.raw().cmd_bind_vertex_buffers(self.commands, 0, &[vertices.bind()], &[0]);
            self.device.raw().cmd_draw(
                self.commands,
                range.len() as u32,
                self.copies,
                range.start,
                0,
            );
        }
    }

    /// Draws one triangle with no vertex buffer, for a shader that spreads it over the target.
    pub fn draw_triangle(&mut self) {
        // SAFETY: A pass is being recorded, and no buffer is read.
        unsafe { self.device.raw().cmd_draw(self.commands, 3, self.copies, 0, 0) };
    }
}
