//! How long the GPU takes over each pass.

use ash::vk;

use crate::{Device, Frame, Result, device::Owned};

const MOST_STAMPS: usize = 128;

/// The timestamps of one frame in flight.
#[derive(Default)]
pub(crate) struct Timers {
    pool: Option<Owned<vk::QueryPool>>,
    /// What has ended at each stamp. Empty unless the frame is timed.
    names: Vec<String>,
}

impl Timers {
    /// Milliseconds by name, if the frame was timed. It must have finished.
    pub(crate) fn take(&mut self, device: &Device) -> Result<Option<Vec<(String, f32)>>> {
        let names = std::mem::take(&mut self.names);
        let Some(pool) = self.pool.as_ref().filter(|_| !names.is_empty()) else { return Ok(None) };
        let mut stamps = vec![0_u64; names.len()];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: The finished frame wrote this many stamps.
        unsafe { device.raw().get_query_pool_results(pool.raw, 0, &mut stamps, flags) }?;
        let (mut times, mask) = (Vec::new(), u64::MAX >> (64 - device.0.adapter.timestamp_bits));
        for (name, pair) in names.into_iter().skip(1).zip(stamps.windows(2)) {
            let ticks = pair[1].wrapping_sub(pair[0]) & mask;
            let time = ticks as f32 * device.limits().timestamp_period / 1e6;
            match times.iter_mut().find(|(known, _)| *known == name) {
                Some((_, sum)) => *sum += time,
                None => times.push((name, time)),
            }
        }
        Ok(Some(times))
    }
}

impl Frame<'_> {
    /// Times the passes from here on, for [`Gpu::pass_times`](crate::Gpu::pass_times).
    pub fn time_passes(&mut self) -> Result<()> {
        let (device, commands, timers) = (self.device(), self.commands(), &mut self.slot.timers);
        if device.0.adapter.timestamp_bits == 0 || !timers.names.is_empty() {
            return Ok(());
        }
        let pool = match &mut timers.pool {
            Some(pool) => pool,
            none => {
                let info = vk::QueryPoolCreateInfo::default()
                    .query_type(vk::QueryType::TIMESTAMP)
                    .query_count(MOST_STAMPS as u32);
                // SAFETY: The count is not zero.
                let raw = unsafe { device.raw().create_query_pool(&info, None) }?;
                none.insert(Owned::new(device, raw, ash::Device::destroy_query_pool))
            }
        };
        // SAFETY: No pass is open, and the pool's last frame has finished.
        unsafe { device.raw().cmd_reset_query_pool(commands, pool.raw, 0, MOST_STAMPS as u32) };
        self.stamp("");
        Ok(())
    }

    /// Notes that some work has ended. A name that is empty starts the timing.
    pub(crate) fn stamp(&mut self, name: &str) {
        let (device, commands, timers) = (self.device(), self.commands(), &mut self.slot.timers);
        let index = timers.names.len();
        let is_wanted = (index == 0) == name.is_empty() && index < MOST_STAMPS;
        if let Some(pool) = timers.pool.as_ref().filter(|_| is_wanted) {
            let stage = vk::PipelineStageFlags2::BOTTOM_OF_PIPE;
            // SAFETY: The query was reset in this frame, and is written once.
            unsafe { device.raw().cmd_write_timestamp2(commands, stage, pool.raw, index as u32) };
            timers.names.push(name.into());
        }
    }
}
