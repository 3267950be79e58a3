//! The node hierarchy, and what hangs on it: meshes, skins, cameras and lights.

use std::ops::Range;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use riposte_world::{Result, Transform, fail, json};
use serde_json::Value;

use super::{
    MISSING,
    accessor::Reader,
    convert_each,
    extensions::{self, Instancing},
    item, known,
    schema::{self, extensions::scene::khr_lights_punctual as punctual},
    size,
};
use crate::{
    LightKind, Model, NodeCamera, NodeLight, Part, Skin,
    decoding::{check_finite, push_node},
};

/// The file's nodes, sorted so that each comes after its parent.
pub(super) struct Order {
    /// For each place in the order, the node's index in the file and its parent's place.
    sorted: Vec<(usize, Option<usize>)>,
    /// For each index in the file, the node's place.
    places: Vec<usize>,
}

fn children(node: &schema::Node) -> impl Iterator<Item = usize> {
    node.children.iter().flatten().map(|child| child.value())
}

impl Order {
    pub(super) fn of(document: &schema::Root) -> Result<Self> {
        let nodes = &document.nodes;
        let mut has_parent = vec![false; nodes.len()];
        convert_each(nodes, "node", |_, node| {
            for child in children(node) {
                item(nodes, child, "node")?;
                if std::mem::replace(&mut has_parent[child], true) {
                    fail!("its child, node {child}, has two parents or lies on a cycle");
                }
            }
            Ok(())
        })?;
        let roots = (0..nodes.len()).filter(|&index| !has_parent[index]);
        let mut sorted: Vec<_> = roots.map(|index| (index, None)).collect();
        let mut places = vec![MISSING; nodes.len()];
        let mut place = 0;
        while let Some(&(index, _)) = sorted.get(place) {
            places[index] = place;
            sorted.extend(children(&nodes[index]).map(|child| (child, Some(place))));
            place += 1;
        }
        if let Some(index) = places.iter().position(|&place| place == MISSING) {
            fail!("node {index}: its parents form a cycle");
        }
        Ok(Self { sorted, places })
    }

    pub(super) fn place(&self, index_in_file: usize) -> Result<usize> {
        item(&self.places, index_in_file, "node").copied()
    }

    /// For each place, whether the node is in a scene. A file with no scenes shows every node.
    fn in_scene(&self, scene: Option<&schema::Scene>) -> Result<Vec<bool>> {
        let mut shown = vec![scene.is_none(); self.sorted.len()];
        for &root in scene.iter().flat_map(|scene| &scene.nodes) {
            shown[self.place(root.value())?] = true;
        }
        for (place, &(_, parent)) in self.sorted.iter().enumerate() {
            shown[place] |= parent.is_some_and(|parent| shown[parent]);
        }
        Ok(shown)
    }
}

pub(super) fn read(
    reader: &Reader,
    order: &Order,
    scene: Option<&str>,
    meshes: &[Range<usize>],
    model: &mut Model,
) -> Result<()> {
    let document = reader.document;
    model.skins = convert_each(&document.skins, "skin", |_, skin| read_skin(reader, order, skin))?;
    let scene = match (scene, document.scene.map(|it| it.value())) {
        (Some(wanted), _) => Some(find_scene(document, wanted)?),
        (None, Some(index)) => Some(item(&document.scenes, index, "scene")?),
        (None, None) => document.scenes.first(),
    };
    let shown = order.in_scene(scene)?;
    for (&(index, parent), shown) in order.sorted.iter().zip(shown) {
        let raw = &document.nodes[index];
        let mut read_one = || {
            add_node(reader, raw, index, parent, model)?;
            if shown { add_contents(reader, raw, meshes, model) } else { Ok(()) }
        };
        read_one().map_err(|error| error.within(format_args!("node {index}")))?;
    }
    Ok(())
}

fn find_scene<'a>(document: &'a schema::Root, wanted: &str) -> Result<&'a schema::Scene> {
    match (
        document.scenes.iter().find(|scene| scene.name.as_deref().unwrap_or_default() == wanted),
        wanted.parse(),
    ) {
        (Some(scene), _) => Ok(scene),
        (None, Ok(index)) => item(&document.scenes, index, "scene"),
        (None, Err(_)) => fail!("has no scene `{wanted}`"),
    }
}

fn unit_rotation(raw: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(raw).normalize_or(Vec4::W))
}

fn add_node(
    reader: &Reader,
    raw: &schema::Node,
    index: usize,
    parent: Option<usize>,
    model: &mut Model,
) -> Result<()> {
    let rest = match raw.matrix {
        Some(matrix) => {
            Transform::from_matrix(&Affine3A::from_mat4(Mat4::from_cols_array(&matrix)))
        }
        None => Transform {
            position: raw.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: unit_rotation(raw.rotation.unwrap_or_default().0),
            scale: raw.scale.map_or(Vec3::ONE, Vec3::from),
        },
    };
    let mut morphs = Vec::new();
    if let Some(mesh) = raw.mesh {
        let mesh = item(&reader.document.meshes, mesh.value(), "mesh")?;
        let targets = mesh.primitives.iter().flat_map(|it| &it.targets).map(Vec::len).max();
        reader.budget.charge(targets.unwrap_or(0), 64)?;
        let weights = raw.weights.as_ref().filter(|it| !it.is_empty()).or(mesh.weights.as_ref());
        let extras = targets.and(mesh.extras.as_ref()).map(|it| json::parse(it.get()));
        let extras: Value = extras.transpose()?.unwrap_or_default();
        for target in 0..targets.unwrap_or(0) {
            let name = extras["targetNames"][target].as_str();
            let weight = weights.and_then(|all| all.get(target)).copied().unwrap_or(0.0);
            morphs.push((name.map_or_else(|| target.to_string(), str::to_owned), weight));
        }
    }
    push_node(model, raw.name.as_deref().unwrap_or_default(), index, parent, rest, morphs)
}

/// Adds what hangs on the latest node.
fn add_contents(
    reader: &Reader,
    raw: &schema::Node,
    meshes: &[Range<usize>],
    model: &mut Model,
) -> Result<()> {
    let (document, node) = (reader.document, model.nodes.len() - 1);
    if let Some(mesh) = raw.mesh {
        let primitives = meshes[mesh.value()].clone();
        let skin = usable_skin(raw.skin.map(|it| it.value()), &primitives, model)?;
        let copies = match skin {
            Some(_) => vec![Affine3A::IDENTITY],
            None => read_copies(reader, raw)?,
        };
        model.parts.push(Part { node, primitives, skin, copies });
    }
    if let Some(camera) = raw.camera {
        let camera = item(&document.cameras, camera.value(), "camera")?;
        model.cameras.push(read_camera(node, camera)?);
    }
    if let Some(light) = raw.extensions.as_ref().and_then(|it| it.khr_lights_punctual.as_ref()) {
        let all = document.extensions.as_ref().and_then(|it| it.khr_lights_punctual.as_ref());
        let light = item(all.map_or(&[], |it| &it.lights), light.light.value(), "light")?;
        model.lights.push(read_light(node, light)?);
    }
    Ok(())
}

fn read_camera(node: usize, raw: &schema::Camera) -> Result<NodeCamera> {
    let (field_of_view, half_height, near, far) = match (&raw.perspective, &raw.orthographic) {
        (Some(lens), _) => (Some(lens.yfov), 0.0, lens.znear, lens.zfar.unwrap_or(f32::INFINITY)),
        (None, Some(lens)) => (None, lens.ymag, lens.znear, lens.zfar),
        (None, None) => fail!("its camera is neither perspective nor orthographic"),
    };
    check_finite(&[field_of_view.unwrap_or(0.0), half_height, near])?;
    Ok(NodeCamera { node, field_of_view, half_height, near, far })
}

fn read_light(node: usize, light: &punctual::Light) -> Result<NodeLight> {
    let cone = light.spot.as_ref().map(|spot| (spot.inner_cone_angle, spot.outer_cone_angle));
    let (inner, outer) = cone.unwrap_or((0.0, std::f32::consts::FRAC_PI_4));
    let kind = match known(light.type_, "type of light")? {
        punctual::Type::Directional => LightKind::Directional,
        punctual::Type::Point => LightKind::Point,
        punctual::Type::Spot => LightKind::Spot { inner, outer },
    };
    let intensity = Vec3::from(light.color) * light.intensity;
    check_finite(&[intensity.element_sum(), inner, outer])?;
    Ok(NodeLight {
        node,
        kind,
        intensity,
        range: light.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY),
    })
}

/// The node's skin, checked against the mesh; none if the mesh has no joints for it to move.
fn usable_skin(
    skin: Option<usize>,
    primitives: &Range<usize>,
    model: &Model,
) -> Result<Option<usize>> {
    let Some(index) = skin else {
        return Ok(None);
    };
    let joints = item(&model.skins, index, "skin")?.joints.len();
    let primitives = &model.primitives[primitives.clone()];
    let used = primitives.iter().filter_map(|primitive| Some(primitive.joint_bounds.last()?.0));
    match used.max() {
        None => Ok(None),
        Some(joint) if joint >= joints => {
            fail!("its mesh names joint {joint}, which is out of range: skin {index} has {joints}")
        }
        _ if primitives.iter().any(|it| it.influences.is_empty() && !it.positions.is_empty()) => {
            fail!("it is skinned, but one of its primitives has no JOINTS_0")
        }
        _ => Ok(skin),
    }
}

fn read_skin(reader: &Reader, order: &Order, raw: &schema::Skin) -> Result<Skin> {
    let joints = convert_each(&raw.joints, "joint", |_, node| order.place(node.value()))?;
    let Some(accessor) = raw.inverse_bind_matrices else {
        return Ok(Skin { inverse_binds: vec![Affine3A::IDENTITY; joints.len()], joints });
    };
    let numbers = reader.floats(accessor.value(), 16)?;
    let Some(matrices) = numbers.as_chunks::<16>().0.get(..joints.len()) else {
        fail!("has {} inverse bind matrices for {} joints", numbers.len() / 16, joints.len());
    };
    let affine = |matrix| Affine3A::from_mat4(Mat4::from_cols_array(matrix));
    Ok(Skin { joints, inverse_binds: matrices.iter().map(affine).collect() })
}

/// EXT_mesh_gpu_instancing.
fn read_copies(reader: &Reader, raw: &schema::Node) -> Result<Vec<Affine3A>> {
    let others = raw.extensions.as_ref().map(|it| &it.others);
    let Instancing { attributes } =
        extensions::find(others, &["EXT_mesh_gpu_instancing"])?.unwrap_or_default();
    let count = attributes
        .values()
        .next()
        .map_or(Ok(1), |&any| reader.accessor(any).map(|it| size(it.count)))?;
    let read = |name: &str, width: usize| -> Result<Vec<f32>> {
        let numbers = attributes.get(name).map(|&index| reader.floats(index, width)).transpose()?;
        if numbers.as_ref().is_some_and(|numbers| numbers.len() / width != count) {
            fail!("its instances' attributes differ in length");
        }
        Ok(numbers.unwrap_or_default())
    };
    let (positions, rotations, scales) =
        (read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?);
    reader.budget.charge(count, size_of::<Affine3A>())?;
    let copy = |index: usize| {
        Affine3A::from_scale_rotation_translation(
            scales.as_chunks().0.get(index).map_or(Vec3::ONE, |&scale| Vec3::from_array(scale)),
            rotations.as_chunks().0.get(index).map_or(Quat::IDENTITY, |&turn| unit_rotation(turn)),
            positions.as_chunks().0.get(index).map_or(Vec3::ZERO, |&place| Vec3::from_array(place)),
        )
    };
    Ok((0..count).map(copy).collect())
}
