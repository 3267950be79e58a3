use std::{f32::consts::PI, io::Cursor};

use glam::Vec3;
use image::{
    DynamicImage, ImageDecoder, Rgb,
    codecs::hdr::{HdrDecoder, HdrEncoder},
};
use riposte_world::{Error, Result, fail};

use crate::BinaryFile;

const WIDEST: u32 = 8192;

/// The light from every direction, as an equirectangular picture. Its middle is -Z and its top is +Y.
#[derive(Clone, Debug)]
pub struct Panorama {
    size: [u32; 2],
    light: Vec<[f32; 3]>,
}

impl BinaryFile for Panorama {
    fn parse(bytes: Vec<u8>) -> Result<Self> {
        let damaged = |error| Error::new(format!("is not a readable Radiance HDR image: {error}"));
        let decoder = HdrDecoder::new_nonstrict(Cursor::new(bytes)).map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        if width > WIDEST || height == 0 || width / 2 != height {
            fail!(
                "is {width}×{height} pixels; a sky is twice as wide as high, and at most {WIDEST} wide"
            );
        }
        let pixels = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgb32f();
        Ok(Self { size: [width, height], light: pixels.pixels().map(|it| it.0).collect() })
    }
}

impl Panorama {
    /// What the name of its file ends in.
    pub const EXTENSION: &str = ".hdr";

    /// Asks for the light in the direction of each pixel.
    pub fn from_fn(height: u32, mut light: impl FnMut(Vec3) -> Vec3) -> Self {
        let height = height.clamp(1, WIDEST / 2);
        let sin_cos = |pixel: u32| libm::sincosf((pixel as f32 + 0.5) / height as f32 * PI);
        let pixel = |index: u32| {
            let ((across, up), (sin, cos)) =
                (sin_cos(index / (2 * height)), sin_cos(index % (2 * height)));
            light(Vec3::new(-sin * across, up, cos * across)).into()
        };
        Self { size: [2 * height, height], light: (0..2 * height * height).map(pixel).collect() }
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Linear red, green and blue, top row first.
    pub fn light(&self) -> &[[f32; 3]] {
        &self.light
    }

    /// As a Radiance file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (mut bytes, [width, height]) = (Vec::new(), self.size.map(|it| it as usize));
        let pixels = Vec::from_iter(self.light.iter().copied().map(Rgb));
        HdrEncoder::new(&mut bytes).encode(&pixels, width, height).map_err(Error::new)?;
        Ok(bytes)
    }
}
