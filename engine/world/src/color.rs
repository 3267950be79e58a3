use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Red, green and blue from 0 to 1, in sRGB as a colour picker shows them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("kind" = "color"))]
pub struct Color(pub [f32; 3]);

impl Color {
    /// The nearest colour to some linear light.
    pub fn from_linear(light: glam::Vec3) -> Self {
        let encode = |it: f32| {
            if it <= 0.003_130_8 { it * 12.92 } else { 1.055 * libm::powf(it, 1.0 / 2.4) - 0.055 }
        };
        Self(light.to_array().map(|channel| encode(channel).clamp(0.0, 1.0)))
    }

    /// Reads `#ff8800` or `#f80`, with or without the `#`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = text.trim().trim_start_matches('#').chars().map(|digit| digit.to_digit(16));
        let bytes = match digits.collect::<Option<Vec<_>>>()?[..] {
            [red, green, blue] => [red, green, blue].map(|digit| digit * 17),
            [a, b, c, d, e, f] => [a * 16 + b, c * 16 + d, e * 16 + f],
            _ => return None,
        };
        Some(Self::from_bytes(bytes.map(|byte| byte as u8)))
    }

    /// Each channel has three decimals, which is enough to give its byte back.
    pub fn from_bytes(bytes: [u8; 3]) -> Self {
        Self(bytes.map(|byte| (f32::from(byte) / 0.255).round() / 1000.0))
    }

    /// Full red, green and blue.
    pub const WHITE: Self = Self([1.0; 3]);

    /// The colour in proportion to light, as shading needs it.
    pub fn to_linear(self) -> Vec3 {
        Vec3::from(self.0).map(|encoded| match encoded {
            ..=0.04045 => encoded / 12.92,
            _ => libm::powf((encoded + 0.055) / 1.055, 2.4),
        })
    }
}
