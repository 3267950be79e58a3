//! A model as the engine holds it: checked, decoded and ready to draw.

mod clip;
mod material;
mod pose;
mod primitive;

use std::{ops::Range, path::Path};

use glam::{Affine3A, Vec3};
use riposte_world::{Error, Result, Transform};

use crate::{
    ImportSettings,
    decoding::{Progress, Source},
    has_extension,
};
pub use clip::{Clip, Interpolation, Property, Track};
pub use material::{
    AlphaMode, Clearcoat, Filter, Image, Material, Sampler, Styling, Texture, Transmission, Wrap,
};
pub use pose::Pose;
pub use primitive::{DetailLevel, Influences, MorphTarget, Primitive, Topology};

/// The content of a model's file. Every index in it is in range, and every number is finite.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Model {
    /// Every node of the file, each after its parent.
    pub nodes: Vec<Node>,
    /// What the default scene draws.
    pub parts: Vec<Part>,
    /// The geometry that parts refer to.
    pub primitives: Vec<Primitive>,
    /// The skins that parts refer to.
    pub skins: Vec<Skin>,
    /// The materials that primitives refer to.
    pub materials: Vec<Material>,
    /// The images that materials refer to.
    pub images: Vec<Image>,
    /// The animations, in the file's order.
    pub clips: Vec<Clip>,
    /// The default scene's cameras.
    pub cameras: Vec<NodeCamera>,
    /// The default scene's lights.
    pub lights: Vec<NodeLight>,
    /// The name of each morph weight in a [`Pose`]: its target's name, or else its number.
    pub morph_names: Vec<String>,
    /// The pose that the file stores.
    pub rest_pose: Pose,
    /// What has been done to it since its file was read.
    pub settings: ImportSettings,
    /// What the file has that was left out.
    pub warnings: Vec<String>,
}

/// A joint, a mesh's place, or any other node of a model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// The name in the file, which may be empty.
    pub name: String,
    /// The index in the file.
    pub index_in_file: usize,
    /// The parent, which comes earlier in [`Model::nodes`].
    pub parent: Option<usize>,
    /// The transform relative to the parent when nothing plays.
    pub rest: Transform,
    /// This node's morph weights, within [`Pose::weights`].
    pub weights: Range<usize>,
}

/// A mesh at a node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// The node that places it, unless it is skinned, and that holds its morph weights.
    pub node: usize,
    /// Its geometry, within [`Model::primitives`].
    pub primitives: Range<usize>,
    /// The skin that moves it.
    pub skin: Option<usize>,
    /// The transform of each copy, relative to the node. Most parts have only the identity.
    pub copies: Vec<Affine3A>,
}

/// The joints that move a mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skin {
    /// The node of each joint.
    pub joints: Vec<usize>,
    /// For each joint, the transform from the mesh's space to the joint's.
    pub inverse_binds: Vec<Affine3A>,
}

/// A camera at a node, looking along its -Z.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NodeCamera {
    /// The node.
    pub node: usize,
    /// The vertical field of view in radians, or none if it is orthographic.
    pub field_of_view: Option<f32>,
    /// If it is orthographic, half of the height that it sees, in metres.
    pub half_height: f32,
    /// The distance to the nearest thing drawn, in metres.
    pub near: f32,
    /// The distance to the farthest thing drawn, in metres; it may be infinite.
    pub far: f32,
}

/// A light at a node, shining along its -Z.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NodeLight {
    /// The node.
    pub node: usize,
    /// How it spreads.
    pub kind: LightKind,
    /// Linear colour times intensity: lux if it is directional, otherwise candela.
    pub intensity: Vec3,
    /// Where it has faded to nothing, in metres; it may be infinite.
    pub range: f32,
}

/// How a light spreads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Parallel rays.
    Directional,
    /// In all directions.
    Point,
    /// In a cone.
    Spot {
        /// The angle from the axis at which it starts to fade, in radians.
        inner: f32,
        /// The angle from the axis at which it is gone, in radians.
        outer: f32,
    },
}

impl Model {
    /// What the names of models' files end in.
    pub const EXTENSIONS: [&str; 4] = ["glb", "gltf", "fbx", "obj"];
    /// The same for the files that lie beside a model under its name, and go where it goes.
    pub const SIDECARS: [&str; 2] = ["anim.json", ImportSettings::EXTENSION];

    /// Whether a path has one of the [`EXTENSIONS`](Self::EXTENSIONS).
    pub fn is_file(path: &str) -> bool {
        Self::EXTENSIONS.iter().any(|extension| has_extension(path, extension))
    }

    /// Reads a model's file from anywhere, with no cache.
    pub fn load(path: &Path) -> Result<Self> {
        Source::open(path, None)?.decode(&Progress::default())
    }

    /// One with a single node. The indices in its parts must be in range.
    pub fn of_meshes(
        mut primitives: Vec<Primitive>,
        materials: Vec<Material>,
        images: Vec<Image>,
    ) -> Self {
        primitives.iter_mut().for_each(Primitive::measure);
        let node = Node {
            name: String::new(),
            index_in_file: 0,
            parent: None,
            rest: Transform::default(),
            weights: 0..0,
        };
        let part = Part {
            node: 0,
            primitives: 0..primitives.len(),
            skin: None,
            copies: vec![Affine3A::IDENTITY],
        };
        let mut model = Self {
            nodes: vec![node],
            parts: vec![part],
            primitives,
            materials,
            images,
            ..Self::default()
        };
        model.rest_pose.nodes.push(Affine3A::IDENTITY);
        model
    }

    /// Its triangles as they are at rest, with a single node and no joints.
    #[must_use]
    pub fn flattened(&self) -> Self {
        let mut primitives = Vec::new();
        for part in &self.parts {
            let mut copies =
                part.copies.iter().flat_map(|copy| part.primitives.clone().map(move |_| copy));
            self.deform(part, &self.rest_pose, |primitive, positions| {
                let place =
                    self.rest_pose.nodes[part.node] * *copies.next().unwrap_or(&Affine3A::IDENTITY);
                if primitive.topology == Topology::Triangles {
                    primitives.push(primitive.placed(positions, place.matrix3.into()));
                }
            });
        }
        Self::of_meshes(primitives, self.materials.clone(), self.images.clone())
    }

    /// The first node with a name.
    pub fn node_named(&self, name: &str) -> Result<usize> {
        position_of("node", name, self.nodes.iter().map(|node| node.name.as_str()))
    }

    /// For each node, whether it or one above it has one of some names.
    pub(crate) fn at_or_below(&self, names: &[String]) -> Vec<bool> {
        let mut found = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let is_below = node.parent.is_some_and(|parent| found[parent]);
            found.push(is_below || names.contains(&node.name));
        }
        found
    }

    pub(crate) fn material_named(&self, name: &str) -> Result<usize> {
        position_of("material", name, self.materials.iter().map(|material| material.name.as_str()))
    }

    /// The clip with a name.
    pub fn clip_named(&self, name: &str) -> Result<usize> {
        position_of("clip", name, self.clips.iter().map(|clip| clip.name.as_str()))
    }
}

fn position_of<'a>(
    what: &str,
    name: &str,
    names: impl ExactSizeIterator<Item = &'a str> + Clone,
) -> Result<usize> {
    const MOST_LISTED: usize = 12;
    names.clone().position(|known| known == name).ok_or_else(|| {
        // Those that start alike come first, since a long list is cut.
        let likeness = |known: &str| {
            known.chars().zip(name.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
        };
        let mut known: Vec<&str> = names.clone().collect();
        known.sort_by_key(|known| std::cmp::Reverse(likeness(known)));
        known.truncate(MOST_LISTED);
        let list = match names.len() {
            0 => "none".to_owned(),
            1..=MOST_LISTED => known.join(", "),
            all => format!("{} and {} more", known.join(", "), all - MOST_LISTED),
        };
        Error::new(format!("the model has no {what} `{name}`; it has {list}"))
    })
}
