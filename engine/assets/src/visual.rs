use std::sync::Arc;

use riposte_world::{Component, Entity, Error, Result, World, hecs::Or};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Assets, Loading, Model, Part, Shape};

/// Draws a glTF model. Copies share their meshes, textures and clips.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ModelFile {
    /// The model's file. To show a scene other than its default, add `#` and a name or index.
    #[schemars(extend("extensions" = ["glb", "gltf"]))]
    pub path: Arc<str>,
    /// Nodes that are not drawn, nor anything below them: spare weapons, say.
    #[schemars(extend("kind" = "nodes"))]
    pub hidden_nodes: Vec<String>,
    /// Whether it casts a shadow.
    pub cast_shadows: bool,
    /// A factor on the lights in the file. 0 turns them off.
    #[schemars(range(min = 0.0))]
    pub light_factor: f32,
}

impl Component for ModelFile {
    const NAME: &str = "model";
}

impl Default for ModelFile {
    fn default() -> Self {
        Self::new("")
    }
}

impl ModelFile {
    /// Draws all of the model at a path in the project.
    pub fn new(path: &str) -> Self {
        Self { path: path.into(), hidden_nodes: Vec::new(), cast_shadows: true, light_factor: 1.0 }
    }
}

/// The loaded model of an entity that has a [`ModelFile`] or a [`Shape`].
#[derive(Clone, Debug)]
pub struct Visual {
    model: Arc<Model>,
    /// For each node, whether it is hidden; empty if none is.
    hidden: Vec<bool>,
    cast_shadows: bool,
}

impl PartialEq for Visual {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            && self.hidden == other.hidden
            && self.cast_shadows == other.cast_shadows
    }
}

impl Visual {
    /// The shared model.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Whether a node is drawn.
    pub fn shows(&self, node: usize) -> bool {
        self.hidden.get(node) != Some(&true)
    }

    /// The parts that are drawn.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.model.parts.iter().filter(|part| self.shows(part.node))
    }

    /// Whether it casts a shadow.
    pub fn casts_shadows(&self) -> bool {
        self.cast_shadows
    }

    fn of_file(file: &ModelFile, model: Arc<Model>) -> Result<Self> {
        let mut hidden = Vec::new();
        for name in &file.hidden_nodes {
            model.node_named(name).map_err(|error| error.within("model.hidden_nodes"))?;
        }
        if !file.hidden_nodes.is_empty() {
            for node in &model.nodes {
                let below_hidden = node.parent.is_some_and(|parent| hidden[parent]);
                hidden.push(below_hidden || file.hidden_nodes.contains(&node.name));
            }
        }
        Ok(Self { model, hidden, cast_shadows: file.cast_shadows })
    }
}

/// What an entity's [`Visual`], or its lack of one, was last made from.
struct Resolved {
    file: Option<ModelFile>,
    shape: Option<Shape>,
    generation: u64,
    problem: Option<Error>,
}

/// Gives each entity the [`Visual`] that its components ask for. Each problem is returned once.
pub fn attach_visuals(world: &mut World, assets: &Assets, loading: Loading) -> Vec<Error> {
    type Wanted<'a> = (Option<&'a ModelFile>, Option<&'a Shape>);
    let generation = assets.generation();
    let mut changed = Vec::new();
    let query = world.ecs.query_mut::<(Entity, Wanted, Option<&Resolved>)>();
    for (entity, (file, shape), resolved) in query.with::<Or<Or<&ModelFile, &Shape>, &Resolved>>() {
        let is_current = |known: &Resolved| {
            (known.file.as_ref(), known.shape.as_ref(), known.generation)
                == (file, shape, generation)
        };
        if !resolved.is_some_and(is_current) {
            let problem = resolved.and_then(|known| known.problem.clone());
            changed.push((
                entity,
                Resolved { file: file.cloned(), shape: shape.cloned(), generation, problem },
            ));
        }
    }

    let mut problems = Vec::new();
    for (entity, mut resolved) in changed {
        let visual =
            match (resolved.file.as_ref().filter(|file| !file.path.is_empty()), &resolved.shape) {
                (Some(file), _) => match assets.request_model(&file.path, loading) {
                    Some(model) => model.and_then(|model| Visual::of_file(file, model)).map(Some),
                    None => continue,
                },
                (None, shape) => Ok(shape.as_ref().map(|shape| Visual {
                    model: assets.shape(shape),
                    hidden: Vec::new(),
                    cast_shadows: shape.cast_shadows,
                })),
            };
        let problem = visual.as_ref().err().map(|error| world.blame(entity, error.clone()));
        if problem != resolved.problem {
            problems.extend(problem.clone());
        }
        resolved.problem = problem;
        match visual {
            Ok(Some(visual)) => world.insert(entity, visual),
            _ => drop(world.ecs.remove_one::<Visual>(entity)),
        }
        world.insert(entity, resolved);
    }
    problems
}
