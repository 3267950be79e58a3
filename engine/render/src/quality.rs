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
    /// How far a coarser mesh may stray, in pixels.
    pub(crate) mesh_error: f32,
}

impl Quality {
    /// From lowest to highest, with their names.
    pub const ALL: &[(Self, &str)] =
        &[(Self::Low, "low"), (Self::Medium, "medium"), (Self::High, "high")];

    /// What suits a window on a device.
    pub fn usual_for(device: &Device) -> Self {
        if device.is_software() { Self::Low } else { Self::High }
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
            mesh_error: [1.5, 1.0, 0.5][at],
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
