//! Reads the world into a flat list of things to draw.

use rayon::prelude::*;
use riposte_assets::{ModelFile, Pose, Visual};
use riposte_world::{Bounds, Displayed, Entity};

use crate::{
    gpu_material::GpuMaterial,
    gpu_model::{GpuModels, GpuPrimitive},
    placing::{Placed, Placing},
    plan::Request,
    vertex::{Instance, Rows},
};

/// Few enough for their joints to stay in a core's cache.
const ENTITIES_PER_TASK: usize = 128;

/// One primitive in one place.
pub(crate) struct Item<'a> {
    pub(crate) primitive: &'a GpuPrimitive,
    pub(crate) material: &'a GpuMaterial,
    pub(crate) instance: Instance,
    pub(crate) bounds: Bounds,
    /// Of detail, from 0 for all of it.
    pub(crate) level: usize,
    pub(crate) skinned: bool,
    /// Whether its transform turns its triangles inside out.
    pub(crate) mirrored: bool,
    pub(crate) casts_shadow: bool,
}

impl<'a> Item<'a> {
    fn new(
        placed: &Placed,
        visual: &Visual,
        uploaded: &'a [GpuPrimitive],
        models: &'a GpuModels,
    ) -> Self {
        let Placed { primitive, instance, bounds: Bounds { min, max }, skinned, mirrored } =
            *placed;
        let own = models.repainted(visual, visual.model().primitives[primitive].material);
        let (primitive, casts_shadow) = (&uploaded[primitive], visual.casts_shadows());
        let material = own.unwrap_or(&primitive.material);
        let margin = f32::from(material.displaces());
        let bounds = Bounds { min: min - margin, max: max + margin };
        Self { primitive, material, instance, bounds, level: 0, skinned, mirrored, casts_shadow }
    }

    /// On a surface that moves by itself, a decal would swim.
    pub(crate) fn takes_decals(&self) -> bool {
        !(self.skinned || self.material.displaces())
    }
}

#[derive(Default)]
pub(crate) struct Scene<'a> {
    pub(crate) items: Vec<Item<'a>>,
    /// Indices into `items`.
    pub(crate) outlined: Vec<usize>,
    /// One list, in the pieces that it was made in.
    pub(crate) joints: Vec<Vec<Rows>>,
    pub(crate) morph_weights: Vec<f32>,
}

impl<'a> Scene<'a> {
    /// `error` is how far a coarser mesh may stray, in pixels.
    pub(crate) fn read(request: Request, models: &'a GpuModels, error: f32) -> Self {
        let Request { world, view, size, aids, .. } = request;
        let allowed_error = |bounds: Bounds| {
            let distance =
                view.eye.position.distance(view.eye.position.clamp(bounds.min, bounds.max));
            2.0 * view.half_extent(distance, 1.0).y / size[1] as f32 * error
        };
        let mut query =
            world.ecs.query::<((&Visual, &Displayed, Option<&Pose>), Entity, Option<&ModelFile>)>();
        let shown = Vec::from_iter(query.iter().filter(|it| !aids.hidden.contains(&it.1)));
        let tasks = shown.par_chunks(ENTITIES_PER_TASK);
        let placings: Vec<_> = tasks.map(|some| Placing::of(some.iter().map(|it| it.0))).collect();

        let (mut scene, mut first_joint) = (Self::default(), 0);
        scene.items.reserve(placings.iter().map(|it| it.primitives.len()).sum());
        for (some, placing) in shown.chunks(ENTITIES_PER_TASK).zip(placings) {
            let (mut rest, first_weight) =
                (&placing.primitives[..], scene.morph_weights.len() as u32);
            for (&((visual, ..), entity, file), &count) in some.iter().zip(&placing.counts) {
                let (own, first) = (rest.split_off(..count).unwrap_or_default(), scene.items.len());
                let Some(uploaded) = models.primitives(visual.model()) else { continue };
                for placed in own {
                    let mut item = Item::new(placed, visual, uploaded, models);
                    item.instance.first_joint += first_joint;
                    item.instance.first_weight += first_weight;
                    if file.is_some_and(|it| it.levels_of_detail) {
                        // Its box tells how large it has been made, however it is skinned or scaled.
                        let share = allowed_error(item.bounds) / item.bounds.size().length();
                        item.level = item.primitive.levels[1..].partition_point(|it| it.1 < share);
                    }
                    scene.items.push(item);
                }
                if aids.outlined.contains(&entity) {
                    scene.outlined.extend(first..scene.items.len());
                }
            }
            first_joint += placing.joints.len() as u32;
            scene.joints.push(placing.joints);
            scene.morph_weights.extend(placing.morph_weights);
        }
        scene
    }
}
