//! Reads entities into a flat list of things to draw.

use std::rc::Rc;

use rayon::prelude::*;
use riposte_assets::{ModelFile, Pose, Visual};
use riposte_world::{Bounds, Displayed, Entity};

use crate::{
    gpu_material::GpuMaterial,
    gpu_model::GpuModels,
    gpu_primitive::GpuPrimitive,
    placing::{Placing, joint_count},
    variants::Deform,
    vertex::{Instance, Rows},
};

/// Few enough for their joints to stay in a core's cache.
const ENTITIES_PER_TASK: usize = 128;

/// All that decides how an entity is drawn.
pub(crate) type Drawable<'a> =
    (Entity, &'a Visual, &'a Displayed, Option<&'a Pose>, Option<&'a ModelFile>);

/// One primitive in one place.
pub(crate) struct Item<'a> {
    pub(crate) entity: Entity,
    pub(crate) primitive: &'a Rc<GpuPrimitive>,
    pub(crate) material: &'a Rc<GpuMaterial>,
    pub(crate) instance: Instance,
    pub(crate) bounds: Bounds,
    /// Whether coarser meshes may stand in for it.
    pub(crate) has_levels: bool,
    /// Of detail, from 0 for all of it.
    pub(crate) level: u8,
    pub(crate) deform: Deform,
    /// Whether its transform turns its triangles inside out.
    pub(crate) mirrored: bool,
    pub(crate) casts_shadow: bool,
}

impl Item<'_> {
    /// On a surface that moves by itself, a decal would swim.
    pub(crate) fn takes_decals(&self) -> bool {
        let material = &self.material.traits;
        self.deform == Deform::Rigid
            && self.primitive.traits.has_faces()
            && material.is_solid()
            && !material.displaces()
            && !material.is_hull
    }
}

/// Entities, in the runs that threads take.
pub(crate) struct Runs<'a, 'w>(Vec<(&'a [Drawable<'w>], usize)>);

#[derive(Default)]
pub(crate) struct Scene<'a> {
    pub(crate) items: Vec<Item<'a>>,
    pub(crate) morph_weights: Vec<f32>,
}

impl<'a, 'w> Runs<'a, 'w> {
    pub(crate) fn of(entities: &'a [Drawable<'w>]) -> Self {
        let runs = entities.par_chunks(ENTITIES_PER_TASK);
        Self(runs.map(|run| (run, run.iter().map(|it| joint_count(it.1)).sum())).collect())
    }

    pub(crate) fn joint_count(&self) -> usize {
        self.0.iter().map(|it| it.1).sum()
    }

    /// Writes the joints' matrices too. Entities whose models are not uploaded are left out.
    pub(crate) fn read<'m>(&self, models: &'m GpuModels, mut joints: &mut [Rows]) -> Scene<'m> {
        let rooms = Vec::from_iter(
            self.0.iter().map(|it| joints.split_off_mut(..it.1).unwrap_or_default()),
        );
        let place = |((run, _), room): (&(&[Drawable], _), _)| {
            Placing::of(run.iter().map(|it| (it.1, it.2, it.3)), room)
        };
        let placings: Vec<_> = self.0.par_iter().zip(rooms).map(place).collect();

        let (mut scene, mut first_joint) = (Scene::default(), 0);
        scene.items.reserve(placings.iter().map(|it| it.primitives.len()).sum());
        for (&(run, joint_count), placing) in self.0.iter().zip(placings) {
            let (mut rest, first_weight) =
                (&placing.primitives[..], scene.morph_weights.len() as u32);
            for (&(entity, visual, _, _, file), &count) in run.iter().zip(&placing.counts) {
                let own = rest.split_off(..count).unwrap_or_default();
                let Some(uploaded) = models.primitives(visual.model()) else { continue };
                for placed in own {
                    let primitive = &uploaded[placed.primitive];
                    let repainted = models
                        .repainted(visual, visual.model().primitives[placed.primitive].material);
                    let material = repainted.unwrap_or(&primitive.material);
                    let mut instance = placed.instance;
                    instance.first_joint = if placed.skinned {
                        instance.first_joint + first_joint
                    } else {
                        visual.is_carried.into()
                    };
                    instance.first_weight += first_weight;
                    let hull = material.hull.as_ref().filter(|_| primitive.traits.has_faces());
                    for material in [material].into_iter().chain(hull) {
                        let (traits, margin) = (&material.traits, material.traits.margin());
                        scene.items.push(Item {
                            entity,
                            primitive,
                            material,
                            instance,
                            bounds: Bounds {
                                min: placed.bounds.min - margin,
                                max: placed.bounds.max + margin,
                            },
                            has_levels: primitive.levels.len() > 1
                                && file.is_some_and(|it| it.levels_of_detail),
                            level: 0,
                            deform: if placed.skinned { Deform::Skinned } else { Deform::Rigid },
                            mirrored: placed.mirrored != traits.is_hull,
                            casts_shadow: visual.casts_shadows()
                                && primitive.traits.has_faces()
                                && traits.is_solid()
                                && !traits.is_hull,
                        });
                    }
                }
            }
            first_joint += joint_count as u32;
            scene.morph_weights.extend(placing.morph_weights);
        }
        scene
    }
}
