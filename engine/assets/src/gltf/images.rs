//! Decodes PNG, JPEG, WebP and KTX2 images, in parallel.

use std::{collections::HashSet, io::Cursor, sync::OnceLock};

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{ImageDecoder, ImageReader};
use rayon::prelude::*;
use riposte_world::{Error, Result, fail};

use super::{Budget, Progress, accessor::Reader};
use crate::{Image, Material, compressing::Original};

const LONGEST_SIDE: u32 = 16_384;
const KTX2_MAGIC: &[u8] = b"\xABKTX 20\xBB";

/// An image that no material uses, such as a fallback in another format, stays empty.
pub(super) fn read(
    reader: &Reader,
    materials: &[Material],
    progress: &Progress,
) -> Result<Vec<Image>> {
    let maps = materials.iter().flat_map(|material| material.all_maps().enumerate());
    let uses: HashSet<_> =
        maps.filter_map(|(place, map)| Some((map?.image, Material::is_color_map(place)))).collect();
    let read_one = |(index, image): (usize, &super::schema::Image)| {
        let [as_color, as_data] = [true, false].map(|is_color| uses.contains(&(index, is_color)));
        let decode =
            |bytes| decode(&reader.budget, bytes, (as_color != as_data).then_some(as_color));
        let decoded = match &reader.source.images[index] {
            _ if !as_color && !as_data => Ok(Image::default()),
            Some(bytes) => decode(bytes),
            None => reader.view(image.buffer_view).and_then(decode),
        };
        progress.advance();
        decoded.map_err(|error| {
            match image.uri.as_deref().filter(|uri| !uri.starts_with("data:")) {
                Some(uri) => error.within(format_args!("image `{uri}`")),
                None => error.within(format_args!("image {index}")),
            }
        })
    };
    reader.document.images.par_iter().enumerate().map(read_one).collect()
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
    let damaged = |error| Error::new(format!("is not a readable PNG, JPEG or WebP image: {error}"));
    let format = image::guess_format(bytes).map_err(damaged)?;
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
