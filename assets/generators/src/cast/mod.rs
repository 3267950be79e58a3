//! The characters, on one skeleton. They are 2 m tall and face +Z, with the left hand towards +X.

mod clips;
mod feats;
mod figure;
mod frame;
mod gaits;
mod head;
mod moves;
mod people;

use glam::{Mat4, Vec3};
use serde_json::json;

use self::figure::Figure;
use crate::{
    Gltf, Recipe,
    kit::{Model, palette::*},
};

const HIP: Vec3 = Vec3::new(0.1, 0.86, 0.0);
const KNEE: Vec3 = Vec3::new(0.1, 0.48, 0.0);
const ANKLE: Vec3 = Vec3::new(0.1, 0.1, 0.0);

/// Each joint's name, its parent's, and its place at rest. One ending in `.L` has a twin in `.R`.
const JOINTS: [(&str, &str, Vec3); 12] = [
    ("root", "", Vec3::ZERO),
    ("hips", "root", Vec3::new(0.0, 0.92, 0.0)),
    ("spine", "hips", Vec3::new(0.0, 1.04, 0.0)),
    ("chest", "spine", Vec3::new(0.0, 1.2, 0.0)),
    ("neck", "chest", Vec3::new(0.0, 1.4, 0.0)),
    ("head", "neck", Vec3::new(0.0, 1.47, 0.0)),
    ("upper_arm.L", "chest", Vec3::new(0.25, 1.34, 0.0)),
    ("forearm.L", "upper_arm.L", Vec3::new(0.28, 1.08, -0.01)),
    ("hand.L", "forearm.L", Vec3::new(0.29, 0.85, 0.0)),
    ("thigh.L", "hips", HIP),
    ("shin.L", "thigh.L", KNEE),
    ("foot.L", "shin.L", ANKLE),
];

/// A side's suffix, and the sign of x there.
const SIDES: [(&str, f32); 2] = [(".L", 1.0), (".R", -1.0)];

/// The joints' names and places at rest, in the order of their nodes.
struct Skeleton(Vec<(String, Vec3)>);

impl Skeleton {
    fn find(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|(known, _)| known == name)
    }

    fn joint(&self, name: &str) -> u16 {
        self.find(name).expect("the skeleton has every joint that a figure names") as u16
    }

    fn add_to(gltf: &mut Gltf) -> Self {
        let mut skeleton = Self(Vec::new());
        for (name, parent, place) in JOINTS {
            for (suffix, sign) in SIDES.into_iter().take(if name.ends_with(".L") { 2 } else { 1 }) {
                let (name, place) = (name.replace(".L", suffix), place.with_x(place.x * sign));
                let parent = skeleton.find(&parent.replace(".L", suffix));
                let offset = place - parent.map_or(Vec3::ZERO, |parent| skeleton.0[parent].1);
                gltf.node(parent, json!({ "name": name, "translation": offset }));
                skeleton.0.push((name, place));
            }
        }
        skeleton
    }
}

/// The adventurer's file has the clips. The others borrow them, as an animator's `library`.
fn model(name: &str, skin: Paint, girth: f32, dress: fn(&mut Figure)) -> Vec<u8> {
    let mut gltf = Gltf::default();
    let skeleton = Skeleton::add_to(&mut gltf);
    let unbind = |(_, place): &(String, Vec3)| Mat4::from_translation(-*place).to_cols_array();
    let matrices = gltf.floats(16, &skeleton.0.iter().flat_map(unbind).collect::<Vec<_>>());
    let binding = gltf.add(
        "skins",
        json!({ "joints": Vec::from_iter(0..skeleton.0.len()), "inverseBindMatrices": matrices }),
    );
    let mut figure = Figure { model: Model::default(), skeleton: &skeleton, skin, girth };
    dress(&mut figure);
    let mesh = figure.model.add_to(&mut gltf);
    gltf.node(None, json!({ "name": name, "mesh": mesh, "skin": binding }));
    if name == "Adventurer" {
        clips::add_all(&mut gltf, &skeleton);
    }
    gltf.to_glb()
}

/// The adventurer's file with 30,000 vertices, as a detailed character has.
pub fn dense_adventurer() -> Vec<u8> {
    model("Adventurer", FAIR, 1.0, |figure| {
        people::adventurer(figure);
        figure.model.subdivide(30_000);
    })
}

pub(crate) const FILES: &[Recipe] = &[
    ("assets/models/adventurer.glb", || model("Adventurer", FAIR, 1.0, people::adventurer)),
    ("assets/models/harbourmaster.glb", || {
        model("Harbourmaster", UMBER, 0.95, people::harbourmaster)
    }),
    ("assets/models/brother.glb", || model("Brother", UMBER, 0.92, people::brother)),
    ("assets/models/keeper.glb", || model("Pedlar", TAN, 1.55, people::keeper)),
    ("assets/models/pedlar.glb", || model("Pedlar", TAN, 1.55, people::pedlar)),
    ("assets/models/sergeant.glb", || model("Sergeant", FAIR, 1.15, people::sergeant)),
    ("assets/models/smuggler.glb", || model("Smuggler", TAN, 0.95, people::smuggler)),
    ("assets/models/brute.glb", || model("Brute", FAIR, 1.35, people::brute)),
    ("assets/models/captain.glb", || model("Captain", TAN, 1.15, people::captain)),
];
