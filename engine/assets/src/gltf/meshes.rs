use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};
use riposte_world::{Result, fail};

use super::{
    Progress,
    accessor::{Reader, width_of},
    convert_each,
    draco::Draco,
    item,
    materials::UvSets,
    schema, surface,
};
use crate::{Influences, Model, MorphTarget, Primitive, Topology};

/// Reads every mesh's primitives into the model, and returns where each mesh's lie.
pub(super) fn read(
    reader: &Reader,
    uv_sets: &[UvSets],
    model: &mut Model,
    progress: &Progress,
) -> Result<Vec<Range<usize>>> {
    convert_each(&reader.document.meshes, "mesh", |_, mesh| {
        let first = model.primitives.len();
        convert_each(&mesh.primitives, "primitive", |_, raw| {
            // The specification lets a reader skip a primitive that has no positions.
            if raw.attributes.contains_key("POSITION") {
                let primitive = read_primitive(reader, raw, uv_sets, model)?;
                model.primitives.push(primitive);
            }
            Ok(())
        })?;
        progress.advance();
        Ok(first..model.primitives.len())
    })
}

/// The vertex data of one primitive or morph target, wherever it is stored.
struct Vertices<'a> {
    reader: &'a Reader<'a>,
    attributes: &'a schema::Attributes,
    draco: Option<&'a Draco<'a>>,
    count: Option<usize>,
}

impl Vertices<'_> {
    /// An attribute's values; empty if there is no such attribute.
    fn read<T: From<[f32; N]>, const N: usize>(&self, name: &str) -> Result<Vec<T>> {
        let Some(&index) = self.attributes.get(name) else {
            return Ok(Vec::new());
        };
        let numbers = self.numbers(name, index, N).map_err(|error| error.within(name))?;
        Ok(numbers.as_chunks::<N>().0.iter().map(|&value| value.into()).collect())
    }

    fn numbers(&self, name: &str, index: usize, width: usize) -> Result<Vec<f32>> {
        let accessor = self.reader.accessor(index)?;
        let check_count = |found: usize| -> Result<()> {
            match self.count {
                Some(count) if count != found => fail!("has {found} values for {count} vertices"),
                _ => Ok(()),
            }
        };
        if let Some(draco) = self.draco
            && let Some(numbers) = draco.floats(self.reader, name, accessor, width)?
        {
            check_count(numbers.len() / width)?;
            return Ok(numbers);
        }
        check_count(accessor.count)?;
        self.reader.floats(index, width)
    }

    fn colors(&self) -> Result<Vec<Vec4>> {
        const NAME: &str = "COLOR_0";
        match self.attributes.get(NAME) {
            Some(&index) if width_of(self.reader.accessor(index)?)? == 3 => {
                Ok(self.read::<Vec3, 3>(NAME)?.iter().map(|color| color.extend(1.0)).collect())
            }
            _ => self.read::<Vec4, 4>(NAME),
        }
    }

    /// Each vertex's influences, heaviest first and rescaled to sum to 1, in as few sets as hold them.
    fn influences(&self, count: usize) -> Result<Vec<Vec<Influences>>> {
        let mut raw = Vec::new();
        while self.attributes.contains_key(&format!("JOINTS_{}", raw.len())) {
            let joints = self.read::<[f32; 4], 4>(&format!("JOINTS_{}", raw.len()))?;
            let weights = self.read::<[f32; 4], 4>(&format!("WEIGHTS_{}", raw.len()))?;
            if weights.len() != joints.len() {
                fail!("has JOINTS_{0} but no WEIGHTS_{0}", raw.len());
            }
            raw.push((joints, weights));
        }
        let mut sets: Vec<Vec<Influences>> = Vec::new();
        let mut pulls: Vec<(f32, f32)> = Vec::new();
        for vertex in (0..count).take_while(|_| !raw.is_empty()) {
            pulls.clear();
            pulls.extend(
                raw.iter()
                    .flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex])),
            );
            pulls.retain(|&(_, weight)| weight > 0.0);
            pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
            if pulls.is_empty() {
                pulls.push((raw[0].0[vertex][0], 1.0));
            }
            let total: f64 = pulls.iter().map(|pull| f64::from(pull.1)).sum();
            for (place, &(joint, weight)) in pulls.iter().enumerate() {
                if !(0.0..=f32::from(u16::MAX)).contains(&joint) {
                    fail!("vertex {vertex} names joint {joint}, which is out of range");
                }
                if sets.len() <= place / 4 {
                    sets.push(vec![Influences::default(); count]);
                }
                let set = &mut sets[place / 4][vertex];
                set.joints[place % 4] = joint as u16;
                set.weights[place % 4] = (f64::from(weight) / total) as f32;
            }
        }
        Ok(sets)
    }
}

fn read_primitive(
    reader: &Reader,
    raw: &schema::Primitive,
    uv_sets: &[UvSets],
    model: &Model,
) -> Result<Primitive> {
    let material = match raw.material {
        Some(index) => item(&reader.document.materials, index, "material").map(|_| index)?,
        None => reader.document.materials.len(),
    };
    let draco =
        raw.extensions.draco.as_ref().map(|data| Draco::decode(reader, data)).transpose()?;
    let mut vertices =
        Vertices { reader, attributes: &raw.attributes, draco: draco.as_ref(), count: None };
    let positions = vertices.read::<Vec3, 3>("POSITION")?;
    let count = positions.len();
    vertices.count = Some(count);

    let (topology, indices) = match (&draco, raw.indices) {
        (Some(draco), _) => (Topology::Triangles, draco.indices()),
        (None, Some(accessor)) => unroll(raw.mode, reader.indices(accessor)?)?,
        (None, None) => unroll(raw.mode, (0..count as u32).collect())?,
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        fail!("has the index {index}, past its {count} vertices");
    }
    let uvs = |slot: usize| match uv_sets[material].get(slot) {
        Some(set) => vertices.read::<Vec2, 2>(&format!("TEXCOORD_{set}")),
        None => Ok(Vec::new()),
    };
    let mut primitive = Primitive {
        topology,
        indices,
        material,
        positions,
        normals: vertices.read::<Vec3, 3>("NORMAL")?,
        tangents: vertices.read::<Vec4, 4>("TANGENT")?,
        uvs: [uvs(0)?, uvs(1)?],
        colors: vertices.colors()?,
        influences: vertices.influences(count)?,
        morph_targets: convert_each(&raw.targets, "morph target", |_, attributes| {
            let target = Vertices { attributes, draco: None, ..vertices };
            Ok(MorphTarget {
                positions: target.read::<Vec3, 3>("POSITION")?,
                normals: target.read::<Vec3, 3>("NORMAL")?,
                tangents: target.read::<Vec3, 3>("TANGENT")?,
            })
        })?,
        ..Primitive::default()
    };
    surface::complete(&mut primitive, &model.materials[material], &reader.budget)?;
    primitive.measure();
    Ok(primitive)
}

/// Turns any of glTF's seven modes into a plain list.
fn unroll(mode: u32, mut indices: Vec<u32>) -> Result<(Topology, Vec<u32>)> {
    let whole = |mut indices: Vec<u32>, size: usize| {
        indices.truncate(indices.len() / size * size);
        indices
    };
    if mode == 2 {
        indices.extend(indices.first().copied());
    }
    Ok(match mode {
        0 => (Topology::Points, indices),
        1 => (Topology::Lines, whole(indices, 2)),
        2 | 3 => (Topology::Lines, indices.windows(2).flatten().copied().collect()),
        4 => (Topology::Triangles, whole(indices, 3)),
        5 => {
            let wound = |(i, w): (usize, &[u32])| [w[0], w[1 + i % 2], w[2 - i % 2]];
            (Topology::Triangles, indices.windows(3).enumerate().flat_map(wound).collect())
        }
        6 => {
            let blades = indices.windows(2).skip(1).flat_map(|w| [w[0], w[1], indices[0]]);
            (Topology::Triangles, blades.collect())
        }
        other => fail!("has the unknown mode {other}"),
    })
}
