//! KHR_draco_mesh_compression.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use riposte_world::{Error, Result, fail};

use super::{
    accessor::{Reader, normalize, scalar_of},
    extensions, schema,
};
use crate::decoding::check_finite;

/// The decoder sizes its tables from counts in the stream, so those are held to a multiple of the
/// stream's length that real meshes, at a few bits a triangle, stay far below.
const MOST_ELEMENTS_PER_BYTE: u64 = 512;
const MOST_ELEMENTS: u64 = 50_000_000;

pub(super) struct Draco {
    mesh: Mesh,
    extension: extensions::Draco,
}

impl Draco {
    pub(super) fn decode(reader: &Reader, extension: extensions::Draco) -> Result<Self> {
        let bytes = reader.view(extension.buffer_view)?;
        let mut limits = DecodeLimits::default();
        limits.max_faces = (bytes.len() as u64 * MOST_ELEMENTS_PER_BYTE).min(MOST_ELEMENTS);
        limits.max_points = limits.max_faces;
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
            .map_err(|error| Error::new(format!("has damaged Draco data: {error}")))?;
        reader.budget.charge(mesh.num_faces(), size_of::<[u32; 3]>())?;
        Ok(Self { mesh, extension })
    }

    pub(super) fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|corner| corner.0).collect()
    }

    /// An attribute's numbers, or none if it is stored outside the Draco data.
    pub(super) fn floats(
        &self,
        reader: &Reader,
        name: &str,
        accessor: &schema::Accessor,
        width: usize,
    ) -> Result<Option<Vec<f32>>> {
        let Some(&id) = self.extension.attributes.get(name) else {
            return Ok(None);
        };
        let Some(attribute) = self.mesh.attribute_by_unique_id(id) else {
            fail!("the Draco data has no attribute {id}");
        };
        reader.budget.charge(self.mesh.num_points(), width * size_of::<f32>())?;
        let mut numbers = attribute.read_f32s(self.mesh.num_points(), width);
        if accessor.normalized {
            let scalar = scalar_of(accessor)?;
            numbers.iter_mut().for_each(|number| *number = normalize(scalar, *number));
        }
        check_finite(&numbers)?;
        Ok(Some(numbers))
    }
}
