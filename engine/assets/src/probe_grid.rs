//! The file of a baked `light_volume`: a header, each probe along X, then Y, then Z, and a checksum.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec3};
use riposte_world::{Result, fail, files};
use xxhash_rust::xxh3::xxh3_64;

use crate::BinaryFile;

const MAGIC: [u8; 8] = *b"RIPPROBE";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    counts: UVec3,
}

/// What one probe has seen.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct BakedProbe {
    /// What a white surface would send back if it faced along +X, -X, +Y, -Y, +Z and -Z of the box.
    pub light: [Vec3; 6],
    /// How far it sees each way, as an octahedral map, from 0 to [`ProbeGrid::REACH`]. All are 0 for one inside a solid.
    pub sight: [u8; ProbeGrid::SIDE * ProbeGrid::SIDE],
}

/// Probes in the middles of the cells of a box.
pub struct ProbeGrid {
    /// How many lie along each side.
    pub counts: UVec3,
    /// Along X, then Y, then Z.
    pub probes: Vec<BakedProbe>,
}

impl ProbeGrid {
    /// What the name of its file ends in.
    pub const EXTENSION: &str = "probes";
    /// How many it can have.
    pub const MOST_PROBES: usize = 16_384;
    /// Of a probe's map of distances, in texels.
    pub const SIDE: usize = 16;
    /// The farthest that a probe's sight is kept for, in diagonals of a cell.
    pub const REACH: f32 = 1.5;

    /// Those of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header { magic: MAGIC, version: VERSION, counts: self.counts };
        let mut bytes = [bytemuck::bytes_of(&header), bytemuck::cast_slice(&self.probes)].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }
}

impl BinaryFile for ProbeGrid {
    const MOST_BYTES: u64 = 8 << 20;

    fn parse(bytes: Vec<u8>) -> Result<Self> {
        let parts = bytes
            .split_last_chunk()
            .and_then(|(all, sum)| Some((all, all.split_at_checked(size_of::<Header>())?, sum)));
        let Some((all, (header, probes), sum)) = parts.filter(|_| bytes.starts_with(&MAGIC)) else {
            fail!("is no baked light volume");
        };
        let Header { version, counts, .. } = bytemuck::pod_read_unaligned(header);
        files::check_version(Some(version.into()), VERSION.into())?;
        let count = counts.as_vec3().element_product() as usize;
        let is_whole = (1..=Self::MOST_PROBES).contains(&count)
            && probes.len() == count * size_of::<BakedProbe>();
        if !is_whole || *sum != xxh3_64(all).to_le_bytes() {
            fail!("is damaged; bake it again");
        }
        Ok(Self {
            counts,
            probes: probes
                .chunks(size_of::<BakedProbe>())
                .map(bytemuck::pod_read_unaligned)
                .collect(),
        })
    }
}
