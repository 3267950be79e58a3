//! The node hierarchy, and what hangs on it: meshes, skins, cameras and lights.

use std::ops::Range;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use riposte_world::{Result, Transform, fail};

use super::{accessor::Reader, check_finite, convert_each, item, schema};
use crate::{LightKind, Model, Node, NodeCamera, NodeLight, Part, Skin};

const MOST_DRAWN_VERTICES: usize = 500_000_000;
/// What a draw counts as, however few vertices it has.
const LEAST_PER_DRAW: usize = 24;

/// The file's nodes, sorted so that each comes after its parent.
pub(super) struct Order {
    /// For each place in the order, the node's index in the file and its parent's place.
    sorted: Vec<(usize, Option<usize>)>,
    /// For each index in the file, the node's place.
    places: Vec<usize>,
}

impl Order {
    pub(super) fn of(document: &schema::Document) -> Result<Self> {
        let nodes = &document.nodes;
        let mut has_parent = vec![false; nodes.len()];
        convert_each(nodes, "node", |_, node| {
            for &child in &node.children {
                item(nodes, child, "node")?;
                if std::mem::replace(&mut has_parent[child], true) {
                    fail!("its child, node {child}, has two parents or lies on a cycle");
                }
            }
            Ok(())
        })?;
        let roots = (0..nodes.len()).filter(|&index| !has_parent[index]);
        let mut sorted: Vec<_> = roots.map(|index| (index, None)).collect();
        let mut places = vec![schema::MISSING; nodes.len()];
        let mut place = 0;
        while let Some(&(index, _)) = sorted.get(place) {
            places[index] = place;
            sorted.extend(nodes[index].children.iter().map(|&child| (child, Some(place))));
            place += 1;
        }
        if let Some(index) = places.iter().position(|&place| place == schema::MISSING) {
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
            shown[self.place(root)?] = true;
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
    meshes: &[Range<usize>],
    model: &mut Model,
) -> Result<()> {
    let document = reader.document;
    model.skins = convert_each(&document.skins, "skin", |_, skin| read_skin(reader, order, skin))?;
    let scene = match (reader.source.scene.as_deref(), document.scene) {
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
    check_drawn_size(model)
}

/// A small file can ask for a large mesh a great many times.
fn check_drawn_size(model: &Model) -> Result<()> {
    let mut drawn = 0_usize;
    for part in &model.parts {
        for primitive in &model.primitives[part.primitives.clone()] {
            drawn = drawn
                .saturating_add(part.copies.len() * primitive.positions.len().max(LEAST_PER_DRAW));
            if drawn > MOST_DRAWN_VERTICES {
                fail!("its scene draws more than the limit of {MOST_DRAWN_VERTICES} vertices");
            }
        }
    }
    Ok(())
}

fn find_scene<'a>(document: &'a schema::Document, wanted: &str) -> Result<&'a schema::Scene> {
    match (document.scenes.iter().find(|scene| scene.name == wanted), wanted.parse()) {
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
            position: raw.translation.into(),
            rotation: unit_rotation(raw.rotation),
            scale: raw.scale.into(),
        },
    };
    let above = parent.map_or(Affine3A::IDENTITY, |parent| model.rest_pose.nodes[parent]);
    let placed = above * rest.to_matrix();
    check_finite(&placed.to_cols_array())?;
    model.rest_pose.nodes.push(placed);

    let first_weight = model.rest_pose.weights.len();
    if let Some(mesh) = raw.mesh {
        let mesh = item(&reader.document.meshes, mesh, "mesh")?;
        let targets =
            mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
        reader.budget.charge(targets, 64)?;
        let weights = if raw.weights.is_empty() { &mesh.weights } else { &raw.weights };
        check_finite(weights)?;
        for target in 0..targets {
            model.rest_pose.weights.push(weights.get(target).copied().unwrap_or(0.0));
            let name = mesh.extras["targetNames"][target].as_str();
            model.morph_names.push(name.map_or_else(|| target.to_string(), str::to_owned));
        }
    }
    let weights = first_weight..model.rest_pose.weights.len();
    model.nodes.push(Node { name: raw.name.clone(), index_in_file: index, parent, rest, weights });
    Ok(())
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
        let primitives = meshes[mesh].clone();
        let skin = usable_skin(raw.skin, &primitives, model)?;
        let copies = match skin {
            Some(_) => vec![Affine3A::IDENTITY],
            None => read_copies(reader, &raw.extensions.instancing.attributes)?,
        };
        model.parts.push(Part { node, primitives, skin, copies });
    }
    if let Some(camera) = raw.camera {
        let camera = item(&document.cameras, camera, "camera")?;
        let Some(lens) = camera.perspective.as_ref().or(camera.orthographic.as_ref()) else {
            fail!("its camera is neither perspective nor orthographic");
        };
        check_finite(&[lens.yfov, lens.ymag, lens.znear])?;
        let field_of_view = camera.perspective.as_ref().map(|lens| lens.yfov);
        model.cameras.push(NodeCamera {
            node,
            field_of_view,
            half_height: lens.ymag,
            near: lens.znear,
            far: lens.zfar,
        });
    }
    if let Some(light) = &raw.extensions.light {
        model.lights.push(read_light(
            node,
            item(&document.extensions.lights.lights, light.light, "light")?,
        )?);
    }
    Ok(())
}

fn read_light(node: usize, light: &schema::Light) -> Result<NodeLight> {
    let (inner, outer) = (light.spot.inner_cone_angle, light.spot.outer_cone_angle);
    let kind = match light.r#type.as_str() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot { inner, outer },
        other => fail!("its light has the unknown type `{other}`"),
    };
    let intensity = Vec3::from(light.color) * light.intensity;
    check_finite(&[intensity.element_sum(), inner, outer])?;
    Ok(NodeLight {
        node,
        kind,
        intensity,
        range: if light.range > 0.0 { light.range } else { f32::INFINITY },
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
    let joints = convert_each(&raw.joints, "joint", |_, &node| order.place(node))?;
    let Some(accessor) = raw.inverse_bind_matrices else {
        return Ok(Skin { inverse_binds: vec![Affine3A::IDENTITY; joints.len()], joints });
    };
    let numbers = reader.floats(accessor, 16)?;
    let Some(matrices) = numbers.as_chunks::<16>().0.get(..joints.len()) else {
        fail!("has {} inverse bind matrices for {} joints", numbers.len() / 16, joints.len());
    };
    let affine = |matrix| Affine3A::from_mat4(Mat4::from_cols_array(matrix));
    Ok(Skin { joints, inverse_binds: matrices.iter().map(affine).collect() })
}

/// EXT_mesh_gpu_instancing.
fn read_copies(reader: &Reader, attributes: &schema::Attributes) -> Result<Vec<Affine3A>> {
    let count =
        attributes.values().next().map_or(Ok(1), |&any| reader.accessor(any).map(|it| it.count))?;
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
