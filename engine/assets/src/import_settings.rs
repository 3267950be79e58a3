//! `NAME.import.json`: what is done to a model as it is read, kept beside it so that a re-export loses nothing.

use std::{
    f32::consts::{FRAC_PI_2, PI},
    path::Path,
};

use glam::{Quat, Vec3};
use riposte_world::{Field, FieldKind, Result, Transform, files, json};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{DataFile, Model, Node, Project, decoding::check_finite};

const VERSION: u64 = 1;

/// The way that a model faces in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Facing {
    /// As the engine expects.
    #[default]
    #[serde(rename = "+z")]
    PositiveZ,
    /// Backwards.
    #[serde(rename = "-z")]
    NegativeZ,
    /// To the left of that which the engine expects.
    #[serde(rename = "+x")]
    PositiveX,
    /// To the right.
    #[serde(rename = "-x")]
    NegativeX,
}

/// How a collider follows a model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColliderFit {
    /// There is no collider.
    #[default]
    None,
    /// The box around it.
    Bounds,
    /// Its convex hull.
    Convex,
    /// Its very triangles.
    Mesh,
}

/// What holds for every copy of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ImportSettings {
    version: u64,
    /// A factor on its size.
    pub scale: f32,
    /// It is turned from this to +Z.
    pub facing: Facing,
    /// For each copy that has no `collider` or `character`.
    pub collider: ColliderFit,
    /// Nodes that are not drawn, nor anything below them.
    pub hidden_nodes: Vec<String>,
}

impl Default for ImportSettings {
    fn default() -> Self {
        Self {
            version: VERSION,
            scale: 1.0,
            facing: Facing::default(),
            collider: ColliderFit::None,
            hidden_nodes: Vec::new(),
        }
    }
}

impl DataFile for ImportSettings {
    fn parse(text: &str) -> Result<Self> {
        let mut values: Map<String, Value> = json::parse_versioned(text, VERSION)?;
        for Field { name, kind, .. } in Self::fields() {
            if let Some(value) = values.get_mut(&name) {
                *value = kind.accept(value).map_err(|error| error.within(&name))?;
            }
        }
        json::from_value(values.into())
    }
}

impl ImportSettings {
    /// What its file's name ends in, after the model's.
    pub const EXTENSION: &str = "import.json";

    /// Its fields, as a component's are described.
    pub fn fields() -> [Field; 4] {
        let choice = |names: [&str; 4]| FieldKind::Choice(names.map(String::from).into());
        [
            Field::new("scale", "A factor on its size.", FieldKind::Number(1e-6..=1e6)),
            Field::new(
                "facing",
                "The way that it faces in its file. It is turned to face +Z.",
                choice(["+z", "-z", "+x", "-x"]),
            ),
            Field::new(
                "collider",
                "For each copy that has no `collider` or `character`.",
                choice(["none", "bounds", "convex", "mesh"]),
            ),
            Field::new("hidden_nodes", "Not drawn, nor anything below them.", FieldKind::Nodes),
        ]
    }

    pub(crate) fn beside(model: &Path, within: Option<&Project>) -> Result<Self> {
        let path = model.with_extension(Self::EXTENSION);
        if !path.exists() {
            return Ok(Self::default());
        }
        let read = || {
            within.map(|project| project.confine(&path)).transpose()?;
            Self::parse(&files::read_text(&path)?)
        };
        read().map_err(|error| error.in_file(&path))
    }

    pub(crate) fn apply(&self, model: &mut Model) -> Result<()> {
        model.settings = self.clone();
        self.hide_nodes(model);
        let turn = match self.facing {
            Facing::PositiveZ => 0.0,
            Facing::NegativeZ => PI,
            Facing::PositiveX => -FRAC_PI_2,
            Facing::NegativeX => FRAC_PI_2,
        };
        if turn == 0.0 && self.scale == 1.0 {
            return Ok(());
        }
        let (rotation, scale) = (Quat::from_rotation_y(turn), Vec3::splat(self.scale));
        add_root(model, Transform { position: Vec3::ZERO, rotation, scale })
    }

    fn hide_nodes(&self, model: &mut Model) {
        for name in &self.hidden_nodes {
            if let Err(error) = model.node_named(name) {
                model.warnings.push(format!("`hidden_nodes` in its import settings: {error}"));
            }
        }
        let hidden = model.at_or_below(&self.hidden_nodes);
        model.parts.retain(|part| !hidden[part.node]);
        model.lights.retain(|light| !hidden[light.node]);
    }
}

/// A node above all others leaves their own spaces as they were, so clips from other files still fit.
fn add_root(model: &mut Model, rest: Transform) -> Result<()> {
    for node in &mut model.nodes {
        node.parent = Some(node.parent.map_or(0, |parent| parent + 1));
    }
    let tracks = model.clips.iter_mut().flat_map(|clip| &mut clip.tracks);
    let references = (tracks.map(|track| &mut track.node))
        .chain(model.skins.iter_mut().flat_map(|skin| &mut skin.joints))
        .chain(model.parts.iter_mut().map(|part| &mut part.node))
        .chain(model.cameras.iter_mut().map(|camera| &mut camera.node))
        .chain(model.lights.iter_mut().map(|light| &mut light.node));
    for node in references {
        *node += 1;
    }
    let index_in_file = model.nodes.len();
    let root = Node { name: String::new(), index_in_file, parent: None, rest, weights: 0..0 };
    model.nodes.insert(0, root);
    for placed in &mut model.rest_pose.nodes {
        *placed = rest.to_matrix() * *placed;
        check_finite(&placed.to_cols_array())?;
    }
    model.rest_pose.nodes.insert(0, rest.to_matrix());
    Ok(())
}
