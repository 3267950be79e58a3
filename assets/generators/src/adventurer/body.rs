//! The mesh: tubes of eight sides, each through a list of rings. It has no normals, so it is faceted.

use std::f32::consts::TAU;

use glam::Vec3;
use serde_json::json;

use super::{SIDES, Skeleton, tidy};
use crate::Gltf;

const CORNERS: u16 = 8;

/// Names and linear colours.
const PALETTE: [(&str, [f32; 3]); 7] = [
    ("skin", [0.8, 0.45, 0.28]),
    ("tunic", [0.03, 0.22, 0.3]),
    ("trousers", [0.3, 0.24, 0.16]),
    ("leather", [0.13, 0.055, 0.025]),
    ("scarf", [0.62, 0.06, 0.04]),
    ("hair", [0.035, 0.02, 0.015]),
    ("brass", [0.85, 0.55, 0.12]),
];

/// A ring's centre, its half width and half depth, and the joints that share it evenly.
type Ring = ([f32; 3], [f32; 2], &'static str);

/// Each tube's colour and its rings, from the bottom up. One that is off-centre has a mirrored twin.
#[rustfmt::skip]
const TUBES: &[(&str, &[Ring])] = &[
    ("tunic", &[
        ([0.0, 0.74, 0.0], [0.24, 0.18], "hips"), ([0.0, 0.96, 0.0], [0.185, 0.135], "hips"),
        ([0.0, 1.1, 0.0], [0.19, 0.14], "spine"), ([0.0, 1.28, 0.01], [0.235, 0.16], "chest"),
        ([0.0, 1.39, 0.0], [0.2, 0.12], "chest"),
    ]),
    ("leather", &[([0.0, 0.93, 0.0], [0.205, 0.155], "hips"), ([0.0, 1.0, 0.0], [0.197, 0.147], "hips")]),
    ("brass", &[([0.0, 0.925, 0.14], [0.045, 0.015], "hips"), ([0.0, 1.005, 0.135], [0.045, 0.015], "hips")]),
    ("leather", &[
        ([0.0, 1.06, -0.19], [0.12, 0.06], "chest"), ([0.0, 1.12, -0.2], [0.15, 0.085], "chest"),
        ([0.0, 1.3, -0.19], [0.14, 0.075], "chest"), ([0.0, 1.33, -0.17], [0.1, 0.04], "chest"),
    ]),
    ("scarf", &[
        ([0.0, 1.34, 0.02], [0.13, 0.15], "chest"), ([0.0, 1.41, 0.01], [0.165, 0.15], "chest neck"),
        ([0.0, 1.47, 0.0], [0.11, 0.11], "neck"),
    ]),
    ("skin", &[
        ([0.0, 1.45, 0.035], [0.075, 0.08], "head"), ([0.0, 1.53, 0.015], [0.145, 0.145], "head"),
        ([0.0, 1.7, 0.01], [0.155, 0.15], "head"),
    ]),
    ("hair", &[([0.0, 1.52, -0.06], [0.125, 0.1], "head"), ([0.0, 1.69, -0.04], [0.172, 0.14], "head")]),
    ("hair", &[
        ([0.0, 1.68, 0.0], [0.175, 0.18], "head"), ([0.0, 1.76, 0.005], [0.155, 0.165], "head"),
        ([0.0, 1.8, 0.0], [0.085, 0.095], "head"),
    ]),
    ("hair", &[([0.055, 1.595, 0.145], [0.016, 0.01], "head"), ([0.055, 1.64, 0.146], [0.016, 0.01], "head")]),
    ("skin", &[([0.0, 1.555, 0.155], [0.026, 0.026], "head"), ([0.0, 1.61, 0.145], [0.012, 0.01], "head")]),
    ("tunic", &[
        ([0.275, 1.13, -0.005], [0.072, 0.076], "upper_arm.L"), ([0.255, 1.33, 0.0], [0.08, 0.088], "upper_arm.L"),
        ([0.215, 1.395, 0.0], [0.05, 0.065], "upper_arm.L chest"),
    ]),
    ("skin", &[
        ([0.287, 0.95, 0.0], [0.048, 0.05], "forearm.L"), ([0.28, 1.08, -0.01], [0.054, 0.056], "forearm.L upper_arm.L"),
        ([0.275, 1.15, -0.005], [0.056, 0.058], "upper_arm.L"),
    ]),
    ("leather", &[([0.29, 0.86, 0.0], [0.05, 0.054], "forearm.L"), ([0.286, 0.99, 0.0], [0.066, 0.068], "forearm.L")]),
    ("skin", &[
        ([0.285, 0.74, 0.005], [0.034, 0.045], "hand.L"), ([0.29, 0.79, 0.005], [0.05, 0.064], "hand.L"),
        ([0.29, 0.87, 0.0], [0.038, 0.042], "hand.L"),
    ]),
    ("trousers", &[
        ([0.1, 0.34, 0.0], [0.066, 0.07], "shin.L"), ([0.1, 0.48, 0.005], [0.078, 0.084], "shin.L thigh.L"),
        ([0.1, 0.62, 0.0], [0.088, 0.096], "thigh.L"), ([0.095, 0.86, 0.0], [0.09, 0.1], "thigh.L hips"),
    ]),
    ("leather", &[
        ([0.1, 0.0, 0.045], [0.08, 0.15], "foot.L"), ([0.1, 0.06, 0.04], [0.078, 0.14], "foot.L"),
        ([0.1, 0.13, 0.0], [0.064, 0.074], "foot.L shin.L"), ([0.1, 0.31, 0.0], [0.076, 0.082], "shin.L"),
        ([0.1, 0.315, 0.0], [0.09, 0.096], "shin.L"), ([0.1, 0.38, 0.0], [0.092, 0.098], "shin.L"),
    ]),
];

#[derive(Default)]
struct Surface {
    positions: Vec<f32>,
    joints: Vec<u16>,
    weights: Vec<f32>,
    indices: Vec<u16>,
}

impl Surface {
    fn add_tube(&mut self, rings: &[Ring], (suffix, sign): (&str, f32), skeleton: &Skeleton) {
        let first = (self.positions.len() / 3) as u16;
        for &([x, y, z], [width, depth], joints) in rings {
            let joints: Vec<usize> = joints
                .split(' ')
                .filter_map(|name| skeleton.find(&name.replace(".L", suffix)))
                .collect();
            for corner in 0..CORNERS {
                // Half a step round, so that a face and not an edge is in front.
                let (across, ahead) =
                    ((f32::from(corner) + 0.5) / f32::from(CORNERS) * TAU).sin_cos();
                self.positions
                    .extend(Vec3::new(x * sign + across * width, y, z + ahead * depth).to_array());
                self.joints
                    .extend((0..4).map(|slot| joints.get(slot).map_or(0, |&joint| joint as u16)));
                self.weights.extend(
                    (0..4).map(|slot| f32::from(slot < joints.len()) / joints.len() as f32),
                );
            }
        }
        let (at, top) = (
            |ring: u16, corner: u16| first + ring * CORNERS + corner % CORNERS,
            rings.len() as u16 - 1,
        );
        for (ring, corner) in
            (0..top).flat_map(|ring| (0..CORNERS).map(move |corner| (ring, corner)))
        {
            let [a, b, c, d] = [
                at(ring, corner),
                at(ring, corner + 1),
                at(ring + 1, corner + 1),
                at(ring + 1, corner),
            ];
            self.indices.extend([a, b, c, a, c, d]);
        }
        for corner in 1..CORNERS - 1 {
            self.indices.extend([
                at(0, 0),
                at(0, corner + 1),
                at(0, corner),
                at(top, 0),
                at(top, corner),
                at(top, corner + 1),
            ]);
        }
    }
}

pub(super) fn add_mesh(gltf: &mut Gltf, skeleton: &Skeleton) -> usize {
    let primitives = PALETTE.map(|(name, [red, green, blue])| {
        let mut surface = Surface::default();
        for (_, rings) in TUBES.iter().filter(|(color, _)| *color == name) {
            let sides = if rings[0].0[0] == 0.0 { 1 } else { 2 };
            SIDES.into_iter().take(sides).for_each(|side| surface.add_tube(rings, side, skeleton));
        }
        let finish = json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.75 });
        json!({
            "material": gltf.add("materials", json!({ "name": name, "pbrMetallicRoughness": finish })),
            "indices": gltf.shorts(1, &surface.indices),
            "attributes": {
                "POSITION": gltf.floats(3, &tidy(surface.positions)),
                "JOINTS_0": gltf.shorts(4, &surface.joints),
                "WEIGHTS_0": gltf.floats(4, &surface.weights),
            },
        })
    });
    gltf.add("meshes", json!({ "primitives": primitives }))
}
