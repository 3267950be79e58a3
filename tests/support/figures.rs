//! Skinned humanoids of any proportions, made of boxes.

use glam::{Mat4, Vec3};
use riposte_art::Gltf;
use serde_json::json;

/// Lengths in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    pub(crate) thigh: f32,
    pub(crate) shin: f32,
    pub(crate) trunk: f32,
    pub(crate) arm: f32,
    pub(crate) head: f32,
    pub(crate) width: f32,
}

pub(crate) const PLAIN: Figure =
    Figure { thigh: 0.43, shin: 0.42, trunk: 0.5, arm: 0.55, head: 0.25, width: 0.36 };

pub(crate) const BUILDS: [(&str, Figure); 8] = [
    ("plain", PLAIN),
    (
        "bobblehead",
        Figure { thigh: 0.13, shin: 0.13, trunk: 0.4, arm: 0.4, head: 1.0, width: 0.45 },
    ),
    ("stilts", Figure { thigh: 0.9, shin: 1.1, trunk: 0.35, arm: 0.4, head: 0.2, width: 0.25 }),
    ("ape", Figure { thigh: 0.25, shin: 0.2, trunk: 0.8, arm: 1.3, head: 0.3, width: 0.8 }),
    ("barrel", Figure { thigh: 0.3, shin: 0.3, trunk: 0.9, arm: 0.5, head: 0.25, width: 1.3 }),
    ("heron", Figure { thigh: 0.3, shin: 0.8, ..PLAIN }),
    ("giant", Figure { thigh: 1.7, shin: 1.7, trunk: 2.0, arm: 2.2, head: 1.0, width: 1.5 }),
    ("imp", Figure { thigh: 0.14, shin: 0.14, trunk: 0.17, arm: 0.18, head: 0.1, width: 0.12 }),
];

impl Figure {
    /// Each joint's name, its parent's, its place, and the far end and the thickness of its box.
    fn joints(self) -> Vec<(String, String, Vec3, Vec3, f32)> {
        let Self { thigh, shin, trunk, arm, head, width } = self;
        let (ankle, limb) = (0.08 * (thigh + shin), 0.25 * width.min(thigh + shin).min(arm));
        let hips = ankle + shin + thigh;
        let up = |share: f32| Vec3::Y * (hips + trunk * share);
        let mut joints = Vec::new();
        let mut add = |name: &str, parent: &str, from: Vec3, to: Vec3, thickness: f32| {
            joints.push((name.to_owned(), parent.to_owned(), from, to, thickness));
        };
        add("Hips", "", up(0.05), up(0.3), width);
        add("Spine", "Hips", up(0.3), up(0.6), width);
        add("Chest", "Spine", up(0.6), up(1.0), width);
        add("Head", "Chest", up(1.05), up(1.05) + Vec3::Y * head, head);
        for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
            let leg = |y: f32, z: f32| Vec3::new(sign * width / 4.0, y, z);
            let reach = |share: f32| up(0.92) + Vec3::X * sign * (width / 2.0 + arm * share);
            let mut chain = |first_parent: &str, bones: &[(&str, Vec3, Vec3, f32)]| {
                let mut parent = first_parent.to_owned();
                for &(name, from, to, thickness) in bones {
                    add(&format!("{side}{name}"), &parent, from, to, thickness);
                    parent = format!("{side}{name}");
                }
            };
            let (ball, tip) = (leg(ankle / 2.0, ankle * 1.8), leg(ankle / 2.0, ankle * 2.6));
            chain(
                "Hips",
                &[
                    ("UpLeg", leg(hips, 0.0), leg(ankle + shin, 0.0), limb),
                    ("Leg", leg(ankle + shin, 0.0), leg(ankle, 0.0), limb),
                    ("Foot", leg(ankle, 0.0), ball.with_y(ankle), ankle * 2.0),
                    ("ToeBase", ball, tip, ankle),
                ],
            );
            chain(
                "Chest",
                &[
                    ("Arm", reach(0.0), reach(0.5), limb),
                    ("ForeArm", reach(0.5), reach(1.0), limb),
                    ("Hand", reach(1.0), reach(1.15), limb),
                ],
            );
        }
        joints
    }

    /// In a T-pose, with Mixamo's names. Node 0 is the hips.
    pub(crate) fn to_gltf(self) -> Gltf {
        let (mut gltf, joints) = (Gltf::default(), self.joints());
        let (mut positions, mut indices, mut binds) = (Vec::new(), Vec::new(), Vec::new());
        for (name, parent, from, to, thickness) in &joints {
            let parent = joints.iter().position(|it| it.0 == *parent);
            let offset = *from - parent.map_or(Vec3::ZERO, |it| joints[it].2);
            gltf.node(
                parent,
                json!({ "name": format!("mixamorig:{name}"), "translation": offset }),
            );
            binds.extend(Mat4::from_translation(-*from).to_cols_array());
            let half = (Vec3::ONE - (*to - *from).normalize().abs()) * *thickness / 2.0;
            let (low, high) = (from.min(*to) - half, from.max(*to) + half);
            let first = positions.len() as u16;
            positions.extend(
                (0..8).map(|n| Vec3::select([1, 2, 4].map(|bit| n & bit > 0).into(), high, low)),
            );
            let faces = [
                [0, 2, 3, 1],
                [4, 5, 7, 6],
                [0, 1, 5, 4],
                [2, 6, 7, 3],
                [0, 4, 6, 2],
                [1, 3, 7, 5],
            ];
            indices.extend(
                faces.iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).map(|it| first + it),
            );
        }
        let owners = (0..positions.len() as u16).flat_map(|vertex| [vertex / 8, 0, 0, 0]);
        let attributes = json!({
            "POSITION": gltf.floats(3, bytemuck::cast_slice(&positions)),
            "JOINTS_0": gltf.shorts(4, &Vec::from_iter(owners)),
            "WEIGHTS_0": gltf.floats(4, &[1.0, 0.0, 0.0, 0.0].repeat(positions.len())),
        });
        let (indices, binds) = (gltf.shorts(1, &indices), gltf.floats(16, &binds));
        let material =
            gltf.add("materials", json!({ "pbrMetallicRoughness": { "metallicFactor": 0 } }));
        gltf.add("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices, "material": material }] }));
        gltf.add(
            "skins",
            json!({ "joints": Vec::from_iter(0..joints.len()), "inverseBindMatrices": binds }),
        );
        gltf.node(None, json!({ "name": "Body", "mesh": 0, "skin": 0 }));
        gltf
    }
}

/// The node of a figure's joint.
pub(crate) fn node(gltf: &Gltf, name: &str) -> usize {
    let mut nodes = gltf.json["nodes"].as_array().unwrap().iter();
    nodes.position(|node| node["name"] == format!("mixamorig:{name}")).unwrap()
}
