//! Compute shaders, which write buffers for later passes' vertex shaders.

use std::ops::Range;

use ash::vk::{self, AccessFlags2 as Access, PipelineStageFlags2 as Stage};

use crate::{
    BindGroup, Binding, Device, Frame, Layout, Pipeline, Result, binding::Binder,
    descriptors::DescriptorArena, error::unsupported,
};

const POINT: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;

/// Records the dispatches of one pass. No two of them may touch the same part of a buffer that they write.
pub struct Dispatcher<'a> {
    device: &'a Device,
    commands: vk::CommandBuffer,
    descriptors: &'a mut DescriptorArena,
    name: &'a str,
}

impl Frame<'_> {
    /// Records a pass of compute shaders.
    pub fn compute(
        &mut self,
        name: &str,
        record: impl FnOnce(&mut Dispatcher) -> Result<()>,
    ) -> Result<()> {
        let writing = (Stage::COMPUTE_SHADER, Access::SHADER_WRITE);
        // An earlier frame may still be writing or reading the same buffers.
        self.order((Stage::VERTEX_SHADER | writing.0, writing.1), writing);
        let (device, commands) = (self.device(), self.commands());
        let outcome = record(&mut Dispatcher {
            device,
            commands,
            descriptors: &mut self.slot.descriptors,
            name,
        });
        self.order(writing, (Stage::VERTEX_SHADER, Access::SHADER_READ));
        self.stamp(name);
        outcome
    }
}

impl<'a> Dispatcher<'a> {
    /// The most workgroups along either axis that every device allows.
    pub const MOST_GROUPS: u32 = 65_535;

    fn binder(&self) -> Binder<'a> {
        Binder { device: self.device, name: self.name, reads: &[] }
    }

    /// As [`Encoder::bind`](crate::Encoder::bind).
    pub fn bind(&mut self, layout: &Layout, group: usize, bindings: &[Binding]) -> Result<()> {
        let binder = self.binder();
        let allocate = |layout| self.descriptors.allocate(binder.device, layout);
        let set = binder.write((layout, group), bindings, allocate)?;
        binder.bind_set((self.commands, POINT), (layout, group), set);
        Ok(())
    }

    /// As [`Encoder::bind_group`](crate::Encoder::bind_group).
    pub fn bind_group(
        &mut self,
        layout: &Layout,
        group: usize,
        bindings: &BindGroup,
    ) -> Result<()> {
        self.binder().bind_group((self.commands, POINT), (layout, group), bindings)
    }

    /// Runs some rows of workgroups.
    pub fn dispatch(&mut self, pipeline: &Pipeline, columns: u32, rows: Range<u32>) -> Result<()> {
        if columns.max(rows.end).max(rows.start + 1) > Self::MOST_GROUPS {
            return Err(unsupported(format!("the {} pass has too many workgroups", self.name)));
        }
        let (raw, device) = (pipeline.raw(POINT)?, self.device.raw());
        // SAFETY: No render pass is open, the counts were checked, and the pipeline allows a base.
        unsafe {
            device.cmd_bind_pipeline(self.commands, POINT, raw);
            device.cmd_dispatch_base(
                self.commands,
                0,
                rows.start,
                0,
                columns,
                rows.len() as u32,
                1,
            );
        }
        Ok(())
    }
}
