use std::{collections::BTreeMap, sync::Arc};

use riposte_world::{ChangeCursor, Component, Entity, Error, Result, World, hecs::Or};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    AlphaMode, Assets, Loading, Material, MaterialFile, Model, Part, Pose, Repaint, Shader, Shape,
    model_nodes::{self, Share},
};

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
    /// A material's file to use in place of all of the model's own.
    #[schemars(extend("extensions" = [MaterialFile::EXTENSION]))]
    pub material: Arc<str>,
    /// Changes to the file's materials, by their names: `material`, `color`, `roughness`, `metallic` and `glow`.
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
            material: Arc::default(),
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
    /// Whether it can move, so that pictures which lie along the world's axes keep to its own.
    pub is_carried: bool,
    /// Set if entities with a [`ModelNode`](crate::ModelNode) share the model out.
    pub(crate) share: Option<Arc<Share>>,
}

/// Equal visuals have the same geometry. Paint is left out, so that a new colour rebuilds no collider.
impl PartialEq for Visual {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model)
            // Not `==`, which calls the C library even for the usual two empty lists.
            && self.hidden.iter().eq(&other.hidden)
            && self.cast_shadows == other.cast_shadows && self.share == other.share
    }
}

impl Visual {
    /// The shared model.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// Whether a node is drawn, by this entity or by another.
    pub fn shows(&self, node: usize) -> bool {
        self.hidden.get(node) != Some(&true)
    }

    /// The parts that this entity draws.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.model.parts.iter().filter(|part| {
            self.shows(part.node) && self.share.as_ref().is_none_or(|share| share.draws[part.node])
        })
    }

    /// Whether it draws all of its model, in the model's own space.
    pub fn is_whole(&self) -> bool {
        self.hidden.is_empty() && self.share.is_none()
    }

    /// The node that this entity stands for, if it does not stand for the model.
    pub fn origin(&self) -> Option<usize> {
        Some(self.share.as_ref()?.origin.as_ref()?.0)
    }

    /// The model's pose when nothing plays, in this entity's space.
    pub fn rest_pose(&self) -> &Pose {
        let origin = self.share.as_ref().and_then(|share| share.origin.as_ref());
        origin.map_or(&self.model.rest_pose, |(_, pose)| pose)
    }

    /// Whether it casts a shadow.
    pub fn casts_shadows(&self) -> bool {
        self.cast_shadows
    }

    /// The materials that this entity has changed, each with its index in [`Model::materials`].
    pub fn repainted(&self) -> &[(usize, Material)] {
        &self.repainted
    }

    /// Whether any of its materials lays pictures along the world's axes.
    pub fn is_world_mapped(&self) -> bool {
        self.repainted.iter().any(|it| it.1.styling.as_ref().is_some_and(|it| it.is_world_mapped))
    }

    /// A name that the model does not have is a problem, and the rest is still shown.
    fn of_file(
        file: &ModelFile,
        model: Arc<Model>,
        assets: &Assets,
        problem: &mut Option<Error>,
    ) -> Self {
        let (mut hidden, mut repainted) = (Vec::new(), Vec::new());
        *problem = file
            .hidden_nodes
            .iter()
            .find_map(|name| Some(model.node_named(name).err()?.within("model.hidden_nodes")));
        if !file.hidden_nodes.is_empty() {
            hidden = model.at_or_below(&file.hidden_nodes);
        }
        let for_all = material_at(assets, &file.material)
            .map_err(|error| *problem = Some(error))
            .ok()
            .flatten();
        if let Some(material) = &for_all {
            let others = model
                .materials
                .iter()
                .enumerate()
                .filter(|(_, it)| !file.materials.contains_key(&it.name));
            repainted.extend(others.map(|(index, own)| (index, laid_over(material, own))));
        }
        for (name, repaint) in &file.materials {
            let outcome = model.material_named(name).and_then(|_| {
                let replacement = material_at(assets, &repaint.material)?.or(for_all.clone());
                for (index, material) in
                    model.materials.iter().enumerate().filter(|(_, it)| it.name == *name)
                {
                    repainted.push((
                        index,
                        repaint
                            .apply(
                                &replacement
                                    .as_ref()
                                    .map_or_else(|| material.clone(), |it| laid_over(it, material)),
                            )
                            .map_err(|error| error.within(name))?,
                    ));
                }
                Ok(())
            });
            *problem =
                problem.take().or(outcome.err().map(|error| error.within("model.materials")));
        }
        Self {
            model,
            hidden,
            repainted,
            cast_shadows: file.cast_shadows,
            is_carried: false,
            share: None,
        }
    }

    fn of_shape(shape: &Shape, assets: &Assets, problem: &mut Option<Error>) -> Self {
        let material = material_at(assets, &shape.material).map_err(|error| *problem = Some(error));
        let model = assets.shape(shape);
        let repainted = Vec::from_iter(
            material.ok().flatten().map(|it| (0, laid_over(&it, &model.materials[0]))),
        );
        Self {
            model,
            hidden: Vec::new(),
            repainted,
            cast_shadows: shape.cast_shadows,
            is_carried: false,
            share: None,
        }
    }

    fn add_shader(&mut self, shader: &Shader, assets: &Assets) -> Result<()> {
        let code = Some(&shader.path)
            .filter(|path| !path.is_empty())
            .map(|path| assets.required(path))
            .transpose()?;
        if !shader.material.is_empty() {
            self.model
                .material_named(&shader.material)
                .map_err(|it| it.within("shader.material"))?;
        }
        for (index, plain) in self.model.materials.iter().enumerate() {
            let of_file = self
                .repainted
                .iter()
                .find(|it| it.0 == index)
                .and_then(|it| Some(it.1.shader.as_ref()?.0.clone()));
            if let Some(code) = code.clone().or(of_file)
                && (shader.material.is_empty() || plain.name == shader.material)
            {
                let repainted = self.repainted.extract_if(.., |it| it.0 == index).last();
                let mut material = repainted.map_or_else(|| plain.clone(), |it| it.1);
                material.shader = Some((code, shader.clone()));
                if shader.transparent && !matches!(material.alpha, AlphaMode::Mask(_)) {
                    material.alpha = AlphaMode::Blend;
                }
                self.repainted.push((index, material));
            }
        }
        Ok(())
    }
}

/// What a material's file makes of a model's own material.
fn laid_over(file: &Material, own: &Material) -> Material {
    match &file.styling {
        Some(styling) if styling.is_overlay => {
            Material { styling: Some(styling.clone()), ..own.clone() }
        }
        _ => file.clone(),
    }
}

fn material_at(assets: &Assets, path: &str) -> Result<Option<Arc<Material>>> {
    Some(path).filter(|path| !path.is_empty()).map(|path| assets.material(path)).transpose()
}

/// What an entity's [`Visual`], or its lack of one, was last made from.
#[derive(Clone)]
pub(crate) struct Resolved {
    file: Option<ModelFile>,
    shape: Option<Shape>,
    // These are rare, and every entity that is drawn has room for them.
    shader: Option<Box<Shader>>,
    problem: Option<Box<Error>>,
    /// Those of its model's file, of its shader's and, if it names a material, of all files.
    versions: [u64; 3],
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
        let [of_model, of_shader] = paths.map(|path| path.map_or(0, |path| assets.version(path)));
        let names_material = shape.is_some_and(|it| !it.material.is_empty())
            || file.is_some_and(|it| {
                !it.material.is_empty() || it.materials.values().any(|it| !it.material.is_empty())
            });
        let versions = [of_model, of_shader, if names_material { generation } else { 0 }];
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
    let (mut problems, mut renewed) = (Vec::new(), Vec::new());
    for (entity, mut resolved) in outdated(world, assets) {
        let mut flaw = None;
        let mut visual =
            match (resolved.file.as_ref().filter(|file| !file.path.is_empty()), &resolved.shape) {
                (Some(file), _) => match assets.request_model(&file.path, loading) {
                    Some(model) => {
                        model.map(|model| Some(Visual::of_file(file, model, assets, &mut flaw)))
                    }
                    None => {
                        world.resources.get_or_insert_with(Followed::default).waiting.push(entity);
                        continue;
                    }
                },
                (None, shape) => {
                    Ok(shape.as_ref().map(|shape| Visual::of_shape(shape, assets, &mut flaw)))
                }
            };

        if let (Ok(Some(visual)), Some(shader)) = (&mut visual, &resolved.shader) {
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
        renewed.push(entity);
    }
    problems.extend(model_nodes::share_out(world, &renewed));
    problems
}
