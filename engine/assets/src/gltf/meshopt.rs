//! KHR_ and EXT_meshopt_compression. The decoder's C code asserts on bad sizes, so they are checked first.

use std::f32::consts::FRAC_1_SQRT_2;

use bytemuck::{cast_slice, cast_slice_mut};
use riposte_world::{Error, Result, fail};

use super::extensions::Meshopt;

pub(super) fn decode(view: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.count, view.byte_stride);
    let damaged = |_| Error::new("has damaged meshopt data");
    let indices = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            let mut words = decode_vertices(bytes, count, stride / 4).map_err(damaged)?;
            unfilter(&mut words, view.filter.as_deref().unwrap_or("NONE"), stride)?;
            return Ok(cast_slice(&words).to_vec());
        }
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => meshopt::decode_index_buffer::<u32>(bytes, count),
        ("INDICES", 2 | 4) => meshopt::decode_index_sequence::<u32>(bytes, count),
        (mode, _) => fail!("meshopt mode `{mode}` cannot hold {count} elements of {stride} bytes"),
    };
    let indices = indices.map_err(damaged)?.into_iter();
    Ok(indices.flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

fn unfilter(words: &mut [u32], filter: &str, stride: usize) -> Result<()> {
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => cast_slice_mut(words).iter_mut().for_each(unpack_rotation),
        ("COLOR", 4) => meshopt::decode_filter_color::<i8>(cast_slice_mut(words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<i16>(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        _ => fail!("meshopt filter `{filter}` cannot apply to elements of {stride} bytes"),
    }
    Ok(())
}

/// Three components, and then their scale with the place of the fourth. The library's decoder fuses
/// its multiplications on Arm alone, and clips must be the same everywhere.
fn unpack_rotation(packed: &mut [i16; 4]) {
    let [x, y, z, last] = *packed;
    let scale = FRAC_1_SQRT_2 / f32::from(last | 3);
    let [x, y, z] = [x, y, z].map(|component| f32::from(component) * scale);
    let largest = (1.0 - x * x - y * y - z * z).max(0.0).sqrt();
    *packed = [largest, x, y, z].map(|component| (component * 32767.0).round() as i16);
    packed.rotate_right((last & 3) as usize);
}

#[derive(Clone)]
#[repr(transparent)]
struct Vertex<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Vertex<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

/// The safe decoder takes the stride from a type, so each of the 64 strides needs one.
fn decode_vertices(bytes: &[u8], count: usize, words: usize) -> meshopt::Result<Vec<u32>> {
    fn sized<const WORDS: usize>(bytes: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
        let vertices = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(bytes, count)?;
        Ok(vertices.into_iter().flat_map(|vertex| vertex.0).collect())
    }
    macro_rules! by_eights {
        ($($base:literal)*) => { [$([
            sized::<{ $base + 1 }>, sized::<{ $base + 2 }>, sized::<{ $base + 3 }>,
            sized::<{ $base + 4 }>, sized::<{ $base + 5 }>, sized::<{ $base + 6 }>,
            sized::<{ $base + 7 }>, sized::<{ $base + 8 }>,
        ],)*] };
    }
    by_eights!(0 8 16 24 32 40 48 56).as_flattened()[words - 1](bytes, count)
}

#[cfg(test)]
mod tests {
    #[test]
    fn rotations_unpack_as_in_the_library_but_for_rounding() {
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..1000 {
            let most = (1 << random.u32(3..15)) - 1;
            let [x, y, z] = [(); 3].map(|()| random.i16(-most / 2..=most / 2));
            let mut own = [x, y, z, most & !3 | random.i16(0..4)];
            let mut theirs = [own];
            super::unpack_rotation(&mut own);
            meshopt::decode_filter_quat(bytemuck::cast_slice_mut(&mut theirs));
            let is_near = own.iter().zip(theirs[0]).all(|(own, theirs)| own.abs_diff(theirs) <= 1);
            assert!(is_near, "{own:?} against {theirs:?}");
        }
    }
}
