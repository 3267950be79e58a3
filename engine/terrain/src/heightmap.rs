use std::{any::Any, io::Cursor, sync::Arc};

use glam::{IVec2, Vec2};
use image::{DynamicImage, ImageDecoder, codecs::png::PngDecoder};
use riposte_assets::{Assets, BinaryFile, has_extension};
use riposte_world::{Error, Result, fail};
use xxhash_rust::xxh3::xxh3_64;

use crate::grid::bilinear;

/// Heights from black to white, top row first.
pub struct Heightmap {
    pub(crate) size: IVec2,
    values: Vec<u16>,
    pub(crate) digest: u64,
}

struct Png(Arc<Heightmap>);

struct Raw(Arc<Heightmap>);

/// A PNG's size and its greys. `admit` sees the size before any room is taken.
pub(crate) fn decode_png(
    bytes: &[u8],
    admit: impl Fn([u32; 2]) -> Result<()>,
) -> Result<([u32; 2], Vec<u16>)> {
    let damaged = |error| Error::new(format!("is not a readable PNG image: {error}"));
    let decoder = PngDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let size = decoder.dimensions().into();
    admit(size)?;
    let picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let is_coloured =
        |it: &image::Rgb<u16>| it[0].abs_diff(it[1]).max(it[1].abs_diff(it[2])) > 0x400;
    if picture.color().has_color() && picture.to_rgb16().pixels().any(is_coloured) {
        fail!("has colours, and only greys can be heights");
    }
    Ok((size, picture.into_luma16().into_raw()))
}

fn admit([width, height]: [u32; 2]) -> Result<()> {
    let most = Heightmap::LONGEST_SIDE;
    if width.min(height) < 2 || width.max(height) > most {
        fail!("is {width}×{height} pixels; each side of a heightmap must be from 2 to {most}");
    }
    Ok(())
}

impl BinaryFile for Png {
    fn parse(bytes: Vec<u8>) -> Result<Self> {
        let (size, values) = decode_png(&bytes, admit)?;
        Ok(Self(Heightmap::new(size, values)))
    }
}

impl BinaryFile for Raw {
    const MOST_BYTES: u64 = 2 * (Heightmap::LONGEST_SIDE as u64).pow(2);

    fn parse(bytes: Vec<u8>) -> Result<Self> {
        let side = (bytes.len() / 2).isqrt();
        if 2 * side * side != bytes.len() {
            fail!(
                "has {} bytes, which is no square of 16-bit heights; for another shape, use a PNG",
                bytes.len()
            );
        }
        admit([side as u32; 2])?;
        let values = bytes.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect();
        Ok(Self(Heightmap::new([side as u32; 2], values)))
    }
}

impl Heightmap {
    /// What the names of their files end in.
    pub const EXTENSIONS: [&str; 3] = ["png", "r16", "raw"];
    /// In pixels.
    pub const LONGEST_SIDE: u32 = 8193;

    fn new(size: [u32; 2], values: Vec<u16>) -> Arc<Self> {
        let digest = xxh3_64(bytemuck::cast_slice(&values)) ^ u64::from(size[0]);
        Arc::new(Self { size: glam::UVec2::from(size).as_ivec2(), values, digest })
    }

    /// That at a path in the project, and its file, which stays cached for as long as that is held.
    pub fn load(assets: &Assets, path: &str) -> Result<(Arc<Self>, Arc<dyn Any + Send + Sync>)> {
        if has_extension(path, "png") {
            assets.binary::<Png>(path).map(|file| (file.0.clone(), file as _))
        } else if Self::EXTENSIONS.iter().any(|it| has_extension(path, it)) {
            assets.binary::<Raw>(path).map(|file| (file.0.clone(), file as _))
        } else {
            Err(Error::new("is no heightmap, whose name ends in .png, .r16 or .raw").in_file(path))
        }
    }

    /// From 0 to 1, at a point of a grid that it is spread over.
    #[inline]
    pub(crate) fn at(&self, point: IVec2, cells: IVec2) -> f32 {
        let value =
            if cells == self.size - 1 { self.pixel(point) } else { self.between(point, cells) };
        value / f32::from(u16::MAX)
    }

    #[inline]
    fn pixel(&self, at: IVec2) -> f32 {
        f32::from(self.values[(at.y * self.size.x + at.x) as usize])
    }

    fn between(&self, point: IVec2, cells: IVec2) -> f32 {
        let scaled = point * (self.size - 1);
        let share: Vec2 = (scaled % cells).as_vec2() / cells.as_vec2();
        bilinear(scaled / cells, share, |it| self.pixel(it))
    }
}
