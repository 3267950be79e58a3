//! Decodes images, and makes new maps out of those of other workflows.

use std::{collections::HashSet, io::Cursor, sync::OnceLock};

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::Vec4;
use image::{ImageDecoder, ImageFormat, ImageReader};
use rayon::prelude::*;
use riposte_world::{Error, Result, fail};

use super::Budget;
use crate::{Image, Material, Model, compressing::Original};

const LONGEST_SIDE: u32 = 16_384;
const KTX2_MAGIC: &[u8] = b"\xABKTX 20\xBB";

/// The format that a file's signature names. TGA has none.
pub fn image_format(bytes: &[u8]) -> ImageFormat {
    image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).unwrap_or(ImageFormat::Tga)
}

fn admit(budget: &Budget, (width, height): (u32, u32)) -> Result<[u32; 2]> {
    if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
        fail!("is {width}×{height} pixels; each side must be from 1 to {LONGEST_SIDE}");
    }
    budget.charge(width as usize * height as usize, 4)?;
    Ok([width, height])
}

/// `is_srgb` is none for one that is not to be compressed, since its mipmaps depend on it.
pub(crate) fn decode(budget: &Budget, bytes: &[u8], is_srgb: Option<bool>) -> Result<Image> {
    if bytes.starts_with(KTX2_MAGIC) {
        let damaged = |error| Error::new(format!("is not a readable Basis KTX2 image: {error:?}"));
        let texture = Transcoder::new(bytes).map_err(damaged)?;
        let size = admit(budget, texture.base_dimensions())?;
        let rgba =
            texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?;
        let levels = 0..texture.level_count().min(size[0].max(size[1]).ilog2() + 1);
        let transcode = |level| texture.transcode(level, TargetFormat::Bc7Rgba, DecodeFlags::NONE);
        let blocks = levels.map(transcode).collect::<Result<Vec<_>, _>>().map_err(damaged)?;
        let fits = |(level, blocks): (usize, &Vec<u8>)| {
            let [across, down] = size.map(|side| (side >> level).max(1).div_ceil(4) as usize);
            blocks.len() == across * down * 16
        };
        if rgba.len() != size[0] as usize * size[1] as usize * 4
            || !blocks.iter().enumerate().all(fits)
        {
            fail!("is not a readable Basis KTX2 image: its sizes disagree");
        }
        return Ok(Image { size, blocks, pixels: rgba.into(), original: None });
    }
    let damaged =
        |error| Error::new(format!("is not a readable PNG, JPEG, WebP, TGA or BMP image: {error}"));
    let format = image_format(bytes);
    let decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let size = admit(budget, decoder.dimensions())?;
    let original = is_srgb.and_then(|is_srgb| Original::of(bytes, size, is_srgb));
    if let Some(blocks) = original.as_ref().and_then(|it| it.blocks(size)) {
        return Ok(Image { size, blocks, pixels: OnceLock::new(), original });
    }
    let pixels = image::DynamicImage::from_decoder(decoder).map_err(damaged)?;
    Ok(Image { size, blocks: Vec::new(), pixels: pixels.into_rgba8().into_raw().into(), original })
}

/// Adds an image as large as the larger of two. `mix` makes each pixel from theirs, with channels
/// from 0 to 1. One that is not there counts as white.
pub(crate) fn combine(
    images: &mut Vec<Image>,
    sources: [Option<usize>; 2],
    budget: &Budget,
    mix: impl Fn([Vec4; 2]) -> Vec4 + Sync,
) -> Result<usize> {
    let sources = sources.map(|index| index.map(|it| (images[it].size, images[it].rgba())));
    let side = |axis: usize| sources.iter().flatten().map(|it| it.0[axis]).max().unwrap_or(1);
    let size = admit(budget, (side(0), side(1)))?;
    let pixel = |index: u32| {
        let place = [index % size[0], index / size[0]];
        let texels = sources.map(|source| {
            let texel = source.and_then(|(own, pixels)| {
                let [x, y] = [0, 1].map(|axis| place[axis] * own[axis] / size[axis]);
                pixels.as_chunks::<4>().0.get((y * own[0] + x) as usize)
            });
            texel.map_or(Vec4::ONE, |it| Vec4::from(it.map(f32::from)) / 255.0)
        });
        (mix(texels) * 255.0 + 0.5).to_array().map(|channel| channel as u8)
    };
    let pixels: Vec<[u8; 4]> = (0..size[0] * size[1]).into_par_iter().map(pixel).collect();
    images.push(Image { size, pixels: pixels.into_flattened().into(), ..Image::default() });
    Ok(images.len() - 1)
}

/// Empties the images that no material uses any more.
pub(crate) fn drop_unused(model: &mut Model) {
    let maps = model.materials.iter().flat_map(Material::all_maps).flatten();
    let used: HashSet<usize> = maps.map(|map| map.image).collect();
    for (index, image) in model.images.iter_mut().enumerate() {
        if !used.contains(&index) {
            *image = Image::default();
        }
    }
}
