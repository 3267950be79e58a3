use std::str::FromStr;

use riposte_gpu::Device;

/// How much a picture may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// Light enough for a software driver: one cascade, and no lamps' shadows, antialiasing, occlusion or bloom.
    Low,
    /// Everything, with smaller shadow maps and occlusion at half size.
    Medium,
    /// Everything.
    High,
}

/// What a quality comes to.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) samples: u32,
    pub(crate) anisotropy: u8,
    pub(crate) cascades: usize,
    /// The side of a cascade, and of a lamp's tile, in texels.
    pub(crate) cascade_side: u32,
    pub(crate) lamp_side: u32,
    pub(crate) lamp_tiles: u32,
    /// How many pixels lie along a texel of ambient occlusion.
    pub(crate) occlusion_step: Option<u32>,
    pub(crate) has_bloom: bool,
    /// Whether a character is drawn in enough views for skinning it once to pay.
    pub(crate) skins_ahead: bool,
    /// How far a coarser mesh may stray, in pixels.
    pub(crate) mesh_error: f32,
    /// Terrain gets finer within so many widths of a node.
    pub(crate) terrain_detail: f32,
    /// A plant that is fewer pixels high is drawn as a card.
    pub(crate) stand_in_pixels: f32,
    /// Whether shaders allow for lamps, fog and grading that the scene lacks, since play may bring them.
    pub(crate) is_steady: bool,
}

impl Quality {
    /// From lowest to highest, with their names.
    pub const ALL: &[(Self, &str)] =
        &[(Self::Low, "low"), (Self::Medium, "medium"), (Self::High, "high")];

    /// What suits a window on a device, with a display of a size in pixels.
    pub fn usual_for(device: &Device, display: [u32; 2]) -> Self {
        if device.is_software() { Self::Low } else { Self::for_gpu(device.own_memory(), display) }
    }

    fn for_gpu(own_memory: Option<u64>, [width, height]: [u32; 2]) -> Self {
        let is_large = u64::from(width) * u64::from(height) > 2560 * 1600;
        // A card reports a little less than it is sold with.
        match (own_memory.map(|bytes| bytes >> 30), is_large) {
            (Some(5..), _) | (Some(3..), false) => Self::High,
            (Some(3..), true) | (_, false) => Self::Medium,
            (_, true) => Self::Low,
        }
    }

    pub(crate) fn budget(self) -> Budget {
        let at = self as usize;
        Budget {
            samples: [1, 4, 4][at],
            anisotropy: [1, 4, 16][at],
            cascades: [1, 4, 4][at],
            cascade_side: [2048, 1024, 2048][at],
            lamp_side: 512,
            lamp_tiles: [0, 24, 48][at],
            occlusion_step: [None, Some(2), Some(1)][at],
            has_bloom: [false, true, true][at],
            skins_ahead: [false, true, true][at],
            mesh_error: [1.5, 1.0, 0.5][at],
            terrain_detail: [2.0, 2.5, 3.0][at],
            stand_in_pixels: [112.0, 88.0, 64.0][at],
            is_steady: false,
        }
    }
}

impl FromStr for Quality {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = Self::ALL.iter().find(|it| it.1.eq_ignore_ascii_case(text.trim()));
        known.map(|it| it.0).ok_or_else(|| format!("expected low, medium or high, not `{text}`"))
    }
}

#[cfg(test)]
mod tests {
    use super::Quality::{self, High, Low, Medium};

    #[test]
    fn the_usual_quality_falls_with_memory_and_with_more_pixels() {
        let at = |display| {
            [None, Some(2), Some(4), Some(8)].map(|size: Option<u64>| {
                Quality::for_gpu(size.map(|it| (it << 30) - (200 << 20)), display)
            })
        };
        assert_eq!(at([1280, 800]), [Medium, Medium, High, High]);
        assert_eq!(at([3840, 2160]), [Low, Low, Medium, High]);
    }
}
