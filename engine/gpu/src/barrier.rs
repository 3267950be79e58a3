//! The one place that records barriers. Everything else only says how it is about to use something.

use ash::vk::{self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};

use crate::{Frame, Image};

/// One way to use one level of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    Undefined,
    /// Just taken from a swapchain. The frame's submission waits for it at this usage's stage.
    Acquired,
    ColorTarget,
    DepthTarget,
    Sampled,
    CopySource,
    CopyTarget,
    Presented,
}

impl Usage {
    pub(crate) fn stage(self) -> Stage {
        match self {
            Self::Undefined => Stage::NONE,
            Self::Acquired | Self::ColorTarget | Self::Presented => Stage::COLOR_ATTACHMENT_OUTPUT,
            Self::DepthTarget => Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
            Self::Sampled => Stage::FRAGMENT_SHADER,
            Self::CopySource | Self::CopyTarget => Stage::ALL_TRANSFER,
        }
    }

    fn reads(self) -> Access {
        match self {
            Self::ColorTarget => Access::COLOR_ATTACHMENT_READ,
            Self::DepthTarget => Access::DEPTH_STENCIL_ATTACHMENT_READ,
            Self::Sampled => Access::SHADER_READ,
            Self::CopySource => Access::TRANSFER_READ,
            _ => Access::NONE,
        }
    }

    fn writes(self) -> Access {
        match self {
            Self::ColorTarget => Access::COLOR_ATTACHMENT_WRITE,
            Self::DepthTarget => Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
            Self::CopyTarget => Access::TRANSFER_WRITE,
            _ => Access::NONE,
        }
    }

    pub(crate) fn layout(self) -> Layout {
        match self {
            Self::Undefined | Self::Acquired => Layout::UNDEFINED,
            Self::ColorTarget => Layout::COLOR_ATTACHMENT_OPTIMAL,
            Self::DepthTarget => Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            Self::Sampled => Layout::SHADER_READ_ONLY_OPTIMAL,
            Self::CopySource => Layout::TRANSFER_SRC_OPTIMAL,
            Self::CopyTarget => Layout::TRANSFER_DST_OPTIMAL,
            Self::Presented => Layout::PRESENT_SRC_KHR,
        }
    }
}

/// Who reads a buffer after a copy has written it.
#[derive(Clone, Copy)]
pub(crate) enum Reader {
    Shaders,
    Host,
}

impl Frame<'_> {
    /// Makes each level ready for its next usage. Only a read after the same read needs nothing.
    pub(crate) fn prepare<'a>(&mut self, uses: impl IntoIterator<Item = (&'a Image, u32, Usage)>) {
        let derive = |(image, level, next): (&Image, u32, Usage)| {
            let last = image.usages[level as usize].replace(next);
            (last != next || !next.writes().is_empty()).then(|| {
                vk::ImageMemoryBarrier2::default()
                    .image(image.raw)
                    .subresource_range(image.range(level))
                    .src_stage_mask(last.stage())
                    .src_access_mask(last.writes())
                    .old_layout(last.layout())
                    .dst_stage_mask(next.stage())
                    .dst_access_mask(next.reads() | next.writes())
                    .new_layout(next.layout())
            })
        };
        let barriers: Vec<_> = uses.into_iter().filter_map(derive).collect();
        if !barriers.is_empty() {
            self.record_barrier(&vk::DependencyInfo::default().image_memory_barriers(&barriers));
        }
    }

    /// Makes what has been copied into buffers visible.
    pub(crate) fn publish_copies(&mut self, reader: Reader) {
        let reading = match reader {
            Reader::Shaders => (Stage::ALL_GRAPHICS | Stage::COMPUTE_SHADER, Access::MEMORY_READ),
            Reader::Host => (Stage::HOST, Access::HOST_READ),
        };
        self.order((Stage::ALL_TRANSFER, Access::TRANSFER_WRITE), reading);
    }

    /// Has what the second stages do from now on wait for what the first have done so far.
    pub(crate) fn order(&mut self, before: (Stage, Access), after: (Stage, Access)) {
        let barrier = vk::MemoryBarrier2::default()
            .src_stage_mask(before.0)
            .src_access_mask(before.1)
            .dst_stage_mask(after.0)
            .dst_access_mask(after.1);
        self.record_barrier(&vk::DependencyInfo::default().memory_barriers(&[barrier]));
    }

    fn record_barrier(&mut self, info: &vk::DependencyInfo) {
        // SAFETY: A frame's commands are being recorded, and `&mut self` shows that no pass is open.
        unsafe { self.device().raw().cmd_pipeline_barrier2(self.commands(), info) };
    }
}

#[cfg(test)]
mod tests {
    use std::{env, process::Command};

    use super::Usage;
    use crate::{Error, Format, Gpu, Image, Options};

    const CHILD: &str = "RIPOSTE_PROVOKE_HAZARD";

    /// Shows that a silent validation layer means something. A message taints its whole process, so
    /// the hazard is provoked in another.
    #[test]
    fn validation_notices_a_barrier_that_waits_for_the_wrong_thing() {
        if env::var_os(CHILD).is_none() {
            let name = std::thread::current().name().unwrap().to_owned();
            let child = Command::new(env::current_exe().unwrap())
                .args(["--exact", &name])
                .env(CHILD, "1")
                .output()
                .unwrap();
            let printed = String::from_utf8_lossy(&child.stdout);
            return assert!(child.status.success() && printed.contains("1 passed"), "{printed}");
        }
        let mut gpu = Gpu::headless(&Options { validation: true, ..Options::from_env() }).unwrap();
        let target =
            |samples| Image::target(gpu.device(), "target", [4, 4], Format::SRGB, samples).unwrap();
        let (multisampled, image) = (target(4), target(1));
        let mut frame = gpu.begin_frame().unwrap();
        frame.resolve(&multisampled, &image).unwrap();
        image.usages[0].set(Usage::Undefined);
        let outcome = frame.submit_and_read(&image);
        assert!(
            matches!(&outcome, Err(Error::Validation(message)) if message.contains("WRITE_AFTER_WRITE")),
            "{outcome:?}"
        );
        assert!(crate::validation_failed());
    }
}
