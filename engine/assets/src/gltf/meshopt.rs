//! EXT_meshopt_compression. The decoder's C code asserts on bad sizes, so they are checked first.

use bytemuck::{cast_slice, cast_slice_mut};
use riposte_world::{Error, Result, fail};

use super::schema::Meshopt;

pub(super) fn decode(view: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.count, view.byte_stride);
    let damaged = |_| Error::new("has damaged meshopt data");
    let indices = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            let mut words = decode_vertices(bytes, count, stride / 4).map_err(damaged)?;
            unfilter(&mut words, &view.filter, stride)?;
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
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        _ => fail!("meshopt filter `{filter}` cannot apply to elements of {stride} bytes"),
    }
    Ok(())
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
