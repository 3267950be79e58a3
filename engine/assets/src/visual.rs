use std::{collections::BTreeMap, sync::Arc};

use riposte_world::{ChangeCursor, Component, Entity, Error, Result, World, hecs::Or};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AlphaMode, Assets, Loading, Material, Model, Part, Repaint, Shader, Shape};

/// Draws a model. Copies share their meshes, textures and clips.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ModelFile {
    /// The model's file. To show a scene other than its default, add `#` and a name or index.
    #[schemars(extend("extensions" = Model::EXTENSIONS))]
    pub path: Arc<str>,
    /// Nodes that are not drawn, nor anything below them: spare weapons, say.
    #[schemars(extend("kind" = "nodes"))]
    pub hidden_nodes: Vec<String>,
    /// Whether it casts a shadow.
    pub cast_shadows: bool,
    /// Whether simpler meshes stand in for its own where it is too far away to tell.
    pub levels_of_detail: bool,
    /// A factor on the lights in the file. 0 turns them off.
    #[schemars(range(min = 0.0))]
    pub light_factor: f32,
    /// Changes to the file's materials, by their names: `color`, `roughness`, `metallic` and `glow`.
    #[schemars(extend("kind" = "materials"))]
    pub materials: BTreeMap<String, Repaint>,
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
        Self {
            path: path.into(),
            hidden_nodes: Vec::new(),
            cast_shadows: true,
            levels_of_detail: true,
            light_factor: 1.0,
            materials: BTreeMap::new(),
        }
    }
}

/// The loaded model of an entity that has a [`ModelFile`] or a [`Shape`].
#[derive(Clone, Debug)]
pub struct Visual {
    model: Arc<Model>,
    /// For each node, whether it is hidden; empty if none is.
    hidden: Vec<bool>,
    repainted: Vec<(usize, Material)>,
    cast_shadows: bool,
}

/// Equal visuals have the same geometry. Paint is left out, so that a new colour rebuilds no collider.
impl PartialEq for Visual {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            // Not `==`, which calls the C library even for the usual two empty lists.
            && self.hidden.iter().eq(&other.hidden)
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

    /// The materials that this entity has changed, each with its index in [`Model::materials`].
    pub fn repainted(&self) -> &[(usize, Material)] {
        &self.repainted
    }

    /// A name that the model does not have is a problem, and the rest is still shown.
    fn of_file(file: &ModelFile, model: Arc<Model>, problem: &mut Option<Error>) -> Self {
        let (mut hidden, mut repainted) = (Vec::new(), Vec::new());
        *problem = file
            .hidden_nodes
            .iter()
            .find_map(|name| Some(model.node_named(name).err()?.within("model.hidden_nodes")));
        if !file.hidden_nodes.is_empty() {
            hidden = model.at_or_below(&file.hidden_nodes);
        }
        for (name, repaint) in &file.materials {
            let outcome = model.material_named(name).and_then(|_| {
                for (index, material) in
                    model.materials.iter().enumerate().filter(|(_, it)| it.name == *name)
                {
                    repainted.push((
                        index,
                        repaint.apply(material).map_err(|error| error.within(name))?,
                    ));
                }
                Ok(())
            });
            *problem =
                problem.take().or(outcome.err().map(|error| error.within("model.materials")));
        }
        Self { model, hidden, repainted, cast_shadows: file.cast_shadows }
    }

    fn add_shader(&mut self, shader: &Shader, assets: &Assets) -> Result<()> {
        let code = assets.required(&shader.path)?;
        if !shader.material.is_empty() {
            self.model
                .material_named(&shader.material)
                .map_err(|it| it.within("shader.material"))?;
        }
        for (index, plain) in self.model.materials.iter().enumerate() {
            if shader.material.is_empty() || plain.name == shader.material {
                let repainted = self.repainted.extract_if(.., |it| it.0 == index).last();
                let mut material = repainted.map_or_else(|| plain.clone(), |it| it.1);
                material.shader = Some((Arc::clone(&code), shader.clone()));
                if shader.transparent && !matches!(material.alpha, AlphaMode::Mask(_)) {
                    material.alpha = AlphaMode::Blend;
                }
                self.repainted.push((index, material));
            }
        }
        Ok(())
    }
}

/// What an entity's [`Visual`], or its lack of one, was last made from.
#[derive(Clone)]
struct Resolved {
    file: Option<ModelFile>,
    shape: Option<Shape>,
    // These are rare, and every entity that is drawn has room for them.
    shader: Option<Box<Shader>>,
    problem: Option<Box<Error>>,
    /// Those of its model's file and of its shader's.
    versions: [u64; 2],
}

/// A resource: how far [`attach_visuals`] has come.
#[derive(Clone, Default)]
struct Followed {
    changes: ChangeCursor,
    generation: u64,
    /// Those whose models are loading in the background.
    waiting: Vec<Entity>,
}

type Wanted<'a> = (Option<&'a ModelFile>, Option<&'a Shape>, Option<&'a Shader>);

/// The entities whose components or files differ from what they were resolved from, oldest first.
fn outdated(world: &mut World, assets: &Assets) -> Vec<(Entity, Resolved)> {
    let (followed, generation) =
        (world.resources.get_or_insert_with(Followed::default), assets.generation());
    let changed = world.ecs.changed_in_any_order::<Wanted>(&mut followed.changes);
    let is_edited = std::mem::replace(&mut followed.generation, generation) != generation;
    let mut suspects = std::mem::take(&mut followed.waiting);
    match changed.filter(|_| !is_edited) {
        Some(changed) => suspects.extend(changed),
        None => suspects = world.in_order::<Or<Or<&ModelFile, &Shape>, &Resolved>>(),
    }
    world.ecs.sort_by_age(&mut suspects);

    let mut outdated = Vec::new();
    for entity in suspects {
        let parts = world.ecs.query_one_mut::<(Wanted, Option<&Resolved>)>(entity);
        let Ok(((file, shape, shader), known)) = parts else { continue };
        let paths = [file.map(|it| &it.path), shader.map(|it| &it.path)];
        let versions = paths.map(|path| path.map_or(0, |path| assets.version(path)));
        let is_current = known.map_or(file.is_none() && shape.is_none(), |known| {
            (known.file.as_ref(), known.shape.as_ref(), known.shader.as_deref(), known.versions)
                == (file, shape, shader, versions)
        });
        if !is_current {
            let resolved = Resolved {
                file: file.cloned(),
                shape: shape.cloned(),
                shader: shader.cloned().map(Box::new),
                problem: known.and_then(|known| known.problem.clone()),
                versions,
            };
            outdated.push((entity, resolved));
        }
    }
    outdated
}

/// Gives each entity the [`Visual`] that its components ask for. Each problem is returned once.
pub fn attach_visuals(world: &mut World, assets: &Assets, loading: Loading) -> Vec<Error> {
    // A renderer reads skies and decals' images through it.
    world.resources.get_or_insert_with(|| assets.clone());
    let mut problems = Vec::new();
    for (entity, mut resolved) in outdated(world, assets) {
        let mut flaw = None;
        let mut visual =
            match (resolved.file.as_ref().filter(|file| !file.path.is_empty()), &resolved.shape) {
                (Some(file), _) => match assets.request_model(&file.path, loading) {
                    Some(model) => model.map(|model| Some(Visual::of_file(file, model, &mut flaw))),
                    None => {
                        world.resources.get_or_insert_with(Followed::default).waiting.push(entity);
                        continue;
                    }
                },
                (None, shape) => Ok(shape.as_ref().map(|shape| Visual {
                    model: assets.shape(shape),
                    hidden: Vec::new(),
                    repainted: Vec::new(),
                    cast_shadows: shape.cast_shadows,
                })),
            };
        let shader = resolved.shader.as_ref().filter(|it| !it.path.is_empty());
        if let (Ok(Some(visual)), Some(shader)) = (&mut visual, shader) {
            flaw = flaw.or(visual.add_shader(shader, assets).err());
        }
        let problem =
            visual.as_ref().err().cloned().or(flaw).map(|error| world.blame(entity, error).into());
        if problem != resolved.problem {
            problems.extend(problem.as_deref().cloned());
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
