//! Compresses large textures for GPUs, in the background, and keeps the result for later runs.

use std::sync::{Arc, LazyLock};

use block_compression::{BC7Settings, CompressionVariant, encode::compress_rgba8};
use rayon::{ThreadPool, ThreadPoolBuilder};
use riposte_world::Color;

use crate::{DiskCache, Model};

/// Smaller images are quick to decode, and may be palettes or pixel art, which must stay exact.
const FEWEST_PIXELS: u32 = 1024 * 1024;

static CACHE: LazyLock<DiskCache> = LazyLock::new(|| DiskCache::new("textures", 8 << 30));

/// It leaves most cores to the game.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ThreadPoolBuilder::new().num_threads((cores / 4).max(1)).build().ok()
});

/// The file of an image that is worth compressing.
#[derive(Clone, Debug)]
pub(crate) struct Original {
    pub(crate) bytes: Vec<u8>,
    is_srgb: bool,
    key: u128,
}

fn sizes(size: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..=size[0].max(size[1]).ilog2()).map(move |level| size.map(|side| (side >> level).max(1)))
}

impl Original {
    pub(crate) fn of(bytes: &[u8], size: [u32; 2], is_srgb: bool) -> Option<Self> {
        (size[0] * size[1] >= FEWEST_PIXELS).then(|| Self {
            bytes: bytes.into(),
            is_srgb,
            key: DiskCache::key(&[b"bc7", &[is_srgb.into()], bytes]),
        })
    }

    /// The blocks of each level, if an earlier run has made them.
    pub(crate) fn blocks(&self, size: [u32; 2]) -> Option<Vec<Vec<u8>>> {
        let all = CACHE.get::<u8>(self.key)?;
        let mut rest = &all[..];
        let level = |size: [u32; 2]| {
            let [across, down] = size.map(|side| side.div_ceil(4) as usize);
            Some(rest.split_off(..across * down * 16)?.to_vec())
        };
        sizes(size).map(level).collect()
    }
}

/// The next mipmap level. Colours are averaged as light.
fn halve(pixels: &[[u8; 4]], from: [u32; 2], to: [u32; 2], is_srgb: bool) -> Vec<[u8; 4]> {
    let share = |byte: usize| byte as f32 / 255.0;
    let lights: [f32; 256] = std::array::from_fn(|it| Color([share(it); 3]).to_linear().x);
    let span = |at: u32, axis: usize| {
        at * from[axis] / to[axis]..((at + 1) * from[axis]).div_ceil(to[axis])
    };
    let pixel = |at: u32| {
        let (columns, rows) = (span(at % to[0], 0), span(at / to[0], 1));
        let count = (columns.len() * rows.len()) as f32;
        std::array::from_fn(|channel| {
            let places = rows.clone().flat_map(|y| columns.clone().map(move |x| y * from[0] + x));
            let bytes = places.map(|it| usize::from(pixels[it as usize][channel]));
            if is_srgb && channel < 3 {
                let mean = bytes.map(|it| lights[it]).sum::<f32>() / count;
                let above = lights.partition_point(|it| *it < mean).clamp(1, 255);
                (above - usize::from(mean - lights[above - 1] < lights[above] - mean)) as u8
            } else {
                (bytes.sum::<usize>() as f32 / count).round() as u8
            }
        })
    };
    (0..to[0] * to[1]).map(pixel).collect()
}

/// The BC7 blocks of every level, one after another.
fn compress(rgba: &[u8], size: [u32; 2], is_srgb: bool) -> Vec<u8> {
    let (mut pixels, mut above, mut blocks) = (rgba.as_chunks::<4>().0.to_vec(), size, Vec::new());
    let is_opaque = pixels.iter().all(|it| it[3] == u8::MAX);
    let variant = CompressionVariant::BC7(match is_opaque {
        true => BC7Settings::opaque_very_fast(),
        false => BC7Settings::alpha_very_fast(),
    });
    for size in sizes(size) {
        if above != size {
            (pixels, above) = (halve(&pixels, above, size, is_srgb), size);
        }
        // Blocks that reach past the edge repeat it.
        let [width, height] = size.map(|side| side.next_multiple_of(4));
        let at = |index: u32| {
            (index / width).min(size[1] - 1) * size[0] + (index % width).min(size[0] - 1)
        };
        let padded = Vec::from_iter((0..width * height).map(|index| pixels[at(index) as usize]));
        let start = blocks.len();
        blocks.resize(start + variant.blocks_byte_size(width, height), 0);
        compress_rgba8(
            variant,
            padded.as_flattened(),
            &mut blocks[start..],
            width,
            height,
            4 * width,
        );
    }
    blocks
}

/// Starts on those of a model's large images that no run has compressed. The model itself stays as it is.
pub fn compress_textures(model: &Arc<Model>) {
    for (index, image) in model.images.iter().enumerate() {
        if let Some(&Original { is_srgb, key, .. }) =
            image.original.as_ref().filter(|_| image.blocks.is_empty())
            && let Some(pool) = &*POOL
        {
            let model = Arc::downgrade(model);
            pool.spawn_fifo(move || {
                if let Some(model) = model.upgrade().filter(|_| CACHE.get::<u8>(key).is_none()) {
                    let image = &model.images[index];
                    CACHE.put(key, &compress(image.rgba(), image.size, is_srgb));
                }
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use block_compression::decode::decompress_blocks_as_rgba8;

    use super::*;

    #[test]
    fn colours_are_averaged_as_light_and_data_as_numbers() {
        let halved = |is_srgb| halve(&[[0; 4], [255; 4]], [2, 1], [1, 1], is_srgb);
        assert_eq!([halved(true), halved(false)], [[[188, 188, 188, 128]], [[128; 4]]]);
    }

    #[test]
    fn an_image_of_any_size_gets_every_level_and_keeps_its_pixels() {
        let pixel = |x: u32, y: u32| [(x * 5) as u8, (y * 9) as u8, 77, 255];
        let rgba = Vec::from_iter((0..22 * 11).flat_map(|it| pixel(it % 22, it / 22)));
        let blocks = compress(&rgba, [22, 11], true);
        assert_eq!(blocks.len(), 16 * (6 * 3 + 3 * 2 + 2 + 1 + 1));
        let (mut back, variant) =
            (vec![0; 24 * 12 * 4], CompressionVariant::BC7(BC7Settings::opaque_fast()));
        decompress_blocks_as_rgba8(variant, 24, 12, &blocks[..16 * 18], &mut back);
        for (x, y) in (0..22).flat_map(|x| (0..11).map(move |y| (x, y))) {
            let found = back.as_chunks::<4>().0[(y * 24 + x) as usize];
            assert!(
                found.iter().zip(pixel(x, y)).all(|(a, b)| a.abs_diff(b) <= 8),
                "{x} {y} {found:?}"
            );
        }
    }
}
