use std::{collections::BTreeMap, ops::Range};

use glam::{Vec2, Vec3, Vec4};
use riposte_world::{Result, fail};

use super::{
    Checked,
    accessor::{Reader, width_of},
    convert_each,
    draco::Draco,
    extensions, item, known,
    materials::UvSets,
    schema::{
        self,
        mesh::{Mode, Semantic},
    },
    size,
};
use crate::{
    Influences, Model, MorphTarget, Primitive, Topology,
    decoding::{Progress, complete_surface, set_influences},
};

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
            if raw.attributes.contains_key(&Checked::Valid(Semantic::Positions)) {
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
    /// Accessors, by their attributes' names.
    attributes: BTreeMap<String, usize>,
    draco: Option<&'a Draco>,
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
        check_count(size(accessor.count))?;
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
        let (mut sets, mut pulls) = (Vec::new(), Vec::new());
        for vertex in (0..count).take_while(|_| !raw.is_empty()) {
            let index = |joint: f32| -> Result<u16> {
                if !(0.0..=f32::from(u16::MAX)).contains(&joint) {
                    fail!("vertex {vertex} names joint {joint}, which is out of range");
                }
                Ok(joint as u16)
            };
            pulls.clear();
            for (joints, weights) in &raw {
                for (joint, weight) in joints[vertex].into_iter().zip(weights[vertex]) {
                    if weight > 0.0 {
                        pulls.push((index(joint)?, weight));
                    }
                }
            }
            if pulls.is_empty() {
                pulls.push((index(raw[0].0[vertex][0])?, 1.0));
            }
            set_influences(&mut sets, vertex, count, &mut pulls);
        }
        Ok(sets)
    }
}

fn read_primitive(
    reader: &Reader,
    raw: &schema::mesh::Primitive,
    uv_sets: &[UvSets],
    model: &Model,
) -> Result<Primitive> {
    let material = match raw.material.map(|it| it.value()) {
        Some(index) => item(&reader.document.materials, index, "material").map(|_| index)?,
        None => reader.document.materials.len(),
    };
    let others = raw.extensions.as_ref().map(|it| &it.others);
    let draco = extensions::find(others, &["KHR_draco_mesh_compression"])?;
    let draco = draco.map(|data| Draco::decode(reader, data)).transpose()?;
    let attributes =
        raw.attributes.iter().map(|(name, it)| (name.to_string(), it.value())).collect();
    let mut vertices = Vertices { reader, attributes, draco: draco.as_ref(), count: None };
    let positions = vertices.read::<Vec3, 3>("POSITION")?;
    let count = positions.len();
    vertices.count = Some(count);

    let (topology, indices) = match (&draco, raw.indices) {
        (Some(draco), _) => (Topology::Triangles, draco.indices()),
        (None, Some(accessor)) => {
            unroll(known(raw.mode, "mode")?, reader.indices(accessor.value())?)
        }
        (None, None) => unroll(known(raw.mode, "mode")?, (0..count as u32).collect()),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        fail!("has the index {index}, past its {count} vertices");
    }
    let uvs = |slot: usize| match uv_sets[material].get(slot) {
        Some(set) => vertices.read::<Vec2, 2>(&format!("TEXCOORD_{set}")),
        // A material's own file may come to need them. Damage to those must not refuse the model.
        None if slot == 0 => Ok(vertices.read::<Vec2, 2>("TEXCOORD_0").unwrap_or_default()),
        None => Ok(Vec::new()),
    };
    let targets = raw.targets.as_deref().unwrap_or_default();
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
        morph_targets: convert_each(targets, "morph target", |_, raw| {
            let named =
                [("POSITION", raw.positions), ("NORMAL", raw.normals), ("TANGENT", raw.tangents)];
            let given = named.into_iter().filter_map(|(name, it)| Some((name.into(), it?.value())));
            let attributes = given.collect();
            let target = Vertices { attributes, draco: None, ..vertices };
            Ok(MorphTarget {
                positions: target.read::<Vec3, 3>("POSITION")?,
                normals: target.read::<Vec3, 3>("NORMAL")?,
                tangents: target.read::<Vec3, 3>("TANGENT")?,
            })
        })?,
        ..Primitive::default()
    };
    complete_surface(&mut primitive, &model.materials[material], &reader.budget)?;
    primitive.measure();
    Ok(primitive)
}

/// Turns any of glTF's seven modes into a plain list.
fn unroll(mode: Mode, mut indices: Vec<u32>) -> (Topology, Vec<u32>) {
    let whole = |mut indices: Vec<u32>, size: usize| {
        indices.truncate(indices.len() / size * size);
        indices
    };
    if mode == Mode::LineLoop {
        indices.extend(indices.first().copied());
    }
    match mode {
        Mode::Points => (Topology::Points, indices),
        Mode::Lines => (Topology::Lines, whole(indices, 2)),
        Mode::LineLoop | Mode::LineStrip => {
            (Topology::Lines, indices.windows(2).flatten().copied().collect())
        }
        Mode::Triangles => (Topology::Triangles, whole(indices, 3)),
        Mode::TriangleStrip => {
            let wound = |(i, w): (usize, &[u32])| [w[0], w[1 + i % 2], w[2 - i % 2]];
            (Topology::Triangles, indices.windows(3).enumerate().flat_map(wound).collect())
        }
        Mode::TriangleFan => {
            let blades = indices.windows(2).skip(1).flat_map(|w| [w[0], w[1], indices[0]]);
            (Topology::Triangles, blades.collect())
        }
    }
}
