//! Small generated models whose poses can be worked out on paper.

use std::io::Cursor;

use glam::{Mat4, Quat, Vec3};
use riposte_art::Gltf;
use serde_json::{Value, json};

pub(crate) const ADVENTURER: &[u8] = include_bytes!("../../assets/models/adventurer.glb");

pub(crate) const SQUARE: [f32; 12] =
    [-1.0, 0.0, -1.0, -1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, -1.0];

/// Node 0: a square two metres across that faces up. Its texture's top left lies at (-1, 0, -1).
pub(crate) fn square(material: Value) -> Gltf {
    let mut gltf = Gltf::default();
    let attributes = json!({
        "POSITION": gltf.floats(3, &SQUARE),
        "TEXCOORD_0": gltf.floats(2, &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0]),
    });
    let (indices, material) =
        (gltf.shorts(1, &[0, 1, 2, 0, 2, 3]), gltf.add("materials", material));
    let mesh = gltf.add("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices, "material": material }] }));
    gltf.node(None, json!({ "name": "square", "mesh": mesh }));
    gltf
}

pub(crate) fn primitive(gltf: &mut Gltf) -> &mut Value {
    &mut gltf.json["meshes"][0]["primitives"][0]
}

pub(crate) fn encode_image(
    side: u32,
    format: image::ImageFormat,
    pixel: impl Fn(u32, u32) -> [u8; 4],
) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbaImage::from_fn(side, side, |x, y| pixel(x, y).into())
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}

/// Adds a square texture.
pub(crate) fn add_texture(gltf: &mut Gltf, side: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) {
    let view = gltf.view(&encode_image(side, image::ImageFormat::Png, pixel));
    let image = gltf.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
    gltf.add("textures", json!({ "source": image }));
}

/// A ribbon that faces up and runs two metres along +X, over a chain of joints called `j0`, `j1`...
/// Node 0 holds the chain and node 1 the mesh. Each vertex is shared evenly by `influences` joints,
/// with weights that sum to `total`. Over one second, `curl` bends it by a quarter turn towards -Z.
pub(crate) fn ribbon(joints: usize, influences: usize, total: f32) -> Gltf {
    let (mut gltf, step) = (Gltf::default(), 2.0 / joints as f32);
    let mut parent = gltf.node(None, json!({ "name": "armature" }));
    gltf.node(None, json!({ "name": "ribbon", "mesh": 0, "skin": 0, "translation": [50, 50, 50] }));
    let bend =
        [Quat::IDENTITY, Quat::from_rotation_y(std::f32::consts::FRAC_PI_2 / (joints - 1) as f32)];
    for joint in 0..joints {
        let offset = if joint == 0 { 0.0 } else { step };
        parent = gltf.node(
            Some(parent),
            json!({ "name": format!("j{joint}"), "translation": [offset, 0, 0] }),
        );
        if joint > 0 {
            gltf.track(
                "curl",
                parent,
                "rotation",
                "LINEAR",
                &[0.0, 1.0],
                bytemuck::cast_slice(&bend),
            );
        }
    }
    let unbind = |joint| Mat4::from_translation(Vec3::NEG_X * step * joint as f32).to_cols_array();
    let matrices = gltf.floats(16, &(0..joints).flat_map(unbind).collect::<Vec<_>>());
    gltf.add(
        "skins",
        json!({ "joints": Vec::from_iter(2..joints + 2), "inverseBindMatrices": matrices }),
    );

    // Each joint has a rectangle of its own, so that bending folds no triangle over.
    let corners =
        |joint: usize| {
            SQUARE.as_chunks::<3>().0.iter().flat_map(move |&[x, _, z]| {
                [(joint as f32 + (x + 1.0) / 2.0) * step, 0.0, z * 0.15]
            })
        };
    let mut attributes =
        json!({ "POSITION": gltf.floats(3, &(0..joints).flat_map(corners).collect::<Vec<_>>()) });
    for set in 0..influences.div_ceil(4) {
        let slots = || {
            (0..joints * 4)
                .flat_map(|vertex| (set * 4..set * 4 + 4).map(move |slot| (vertex / 4, slot)))
        };
        let numbers: Vec<u16> =
            slots().map(|(joint, slot)| joint.saturating_sub(slot) as u16).collect();
        let weights: Vec<f32> = slots()
            .map(|(_, slot)| f32::from(slot < influences) * total / influences as f32)
            .collect();
        attributes[format!("JOINTS_{set}")] = gltf.shorts(4, &numbers).into();
        attributes[format!("WEIGHTS_{set}")] = gltf.floats(4, &weights).into();
    }
    let indices: Vec<u16> = (0..joints as u16)
        .flat_map(|joint| [0, 1, 2, 0, 2, 3].map(|corner| joint * 4 + corner))
        .collect();
    let indices = gltf.shorts(1, &indices);
    gltf.add("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices }] }));
    gltf
}

/// Two nodes, `a` and `b`, and no mesh. `at0`, `at1` and `at2` hold both at that x. `slide` moves both
/// from 0 to 1 along X in a second, and `slow` does so in two. `lift` moves only `b`, from y 5 to 6.
pub(crate) fn sliders() -> Gltf {
    let mut gltf = Gltf::default();
    for name in ["a", "b"] {
        let node = gltf.node(None, json!({ "name": name }));
        for (clip, seconds, from, to) in [
            ("at0", 1.0, 0.0, 0.0),
            ("at1", 1.0, 1.0, 1.0),
            ("at2", 1.0, 2.0, 2.0),
            ("slide", 1.0, 0.0, 1.0),
            ("slow", 2.0, 0.0, 1.0),
        ] {
            gltf.track(
                clip,
                node,
                "translation",
                "LINEAR",
                &[0.0, seconds],
                &[from, 0.0, 0.0, to, 0.0, 0.0],
            );
        }
    }
    gltf.track("lift", 1, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 5.0, 0.0, 0.0, 6.0, 0.0]);
    gltf
}

/// A static box.
pub(crate) fn block(name: &str, position: [f32; 3], size: [f32; 3]) -> Value {
    super::entity(
        name,
        position,
        json!({ "transform": { "scale": size }, "shape": {}, "collider": {} }),
    )
}

/// A floor whose top is at height 0.
pub(crate) fn floor() -> Value {
    block("Floor", [0.0, -0.5, 0.0], [60.0, 1.0, 60.0])
}

/// Writes a chest of unit cubes: a base, a lid on a hinge at its back edge, and a latch on the lid.
/// A new export may have them in another order, and the hinge elsewhere.
pub(crate) fn write_chest(sandbox: &super::Sandbox, hinge_height: f32, is_reordered: bool) {
    let corners =
        riposte_world::Bounds { min: [-0.5, 0.0, 0.0].into(), max: [0.5, 1.0, 1.0].into() }
            .corners();
    let faces =
        [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
    let points = faces
        .map(|[a, b, c, d]| [a, b, c, a, c, d].map(|corner: usize| corners[corner].to_array()));
    sandbox.write("assets/chest.bin", bytemuck::cast_slice(&points));
    let (base, lid) = if is_reordered { (1, 0) } else { (0, 1) };
    let mut nodes = [
        json!(null),
        json!(null),
        json!({ "name": "Latch", "mesh": 0, "translation": [0, 0, 1], "scale": [0.1, 1, 0.1] }),
    ];
    nodes[base] = json!({ "name": "Base", "mesh": 0, "translation": [0, 0, -0.5] });
    nodes[lid] = json!({ "name": "Lid", "mesh": 0, "translation": [0, hinge_height, -0.5], "scale": [1, 0.2, 1], "children": [2] });
    let file = json!({
    "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0, 1] }], "nodes": nodes,
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
    "materials": [{ "name": "Wood", "extensions": { "KHR_materials_unlit": {} } }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3", "min": [-0.5, 0, 0], "max": [0.5, 1, 1] }],
    "bufferViews": [{ "buffer": 0, "byteLength": 432 }], "buffers": [{ "uri": "chest.bin", "byteLength": 432 }],
    });
    sandbox.write("assets/chest.gltf", file.to_string());
}
