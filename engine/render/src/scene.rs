//! Reads the world into a flat list of things to draw.

use glam::Affine3A;
use riposte_assets::{ModelFile, Part, Pose, Visual};
use riposte_world::{Bounds, Displayed, Entity};

use crate::{
    gpu_material::GpuMaterial,
    gpu_model::{GpuModels, GpuPrimitive},
    plan::Request,
    vertex::{Instance, Rows, rows},
};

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

impl Item<'_> {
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
    pub(crate) joints: Vec<Rows>,
    pub(crate) morph_weights: Vec<f32>,
    /// The skin whose matrices were added last for the entity being read, and those matrices.
    skin: Option<usize>,
    matrices: Vec<Affine3A>,
}

/// An entity's pose in the picture: its own if it is animated, or else its model's, put in `spare`.
pub(crate) fn pose_of<'a>(
    visual: &Visual,
    place: &Displayed,
    own: Option<&'a Pose>,
    spare: &'a mut Pose,
) -> &'a Pose {
    let rest = &visual.model().rest_pose;
    own.filter(|own| (own.nodes.len(), own.weights.len()) == (rest.nodes.len(), rest.weights.len()))
        .unwrap_or_else(|| {
            spare.set_placed(rest, &place.0);
            spare
        })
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
        let (mut scene, mut spare) = (Self::default(), Pose::default());
        for (entity, visual, place, own, file) in
            &mut world
                .ecs
                .query::<(Entity, &Visual, &Displayed, Option<&Pose>, Option<&ModelFile>)>()
        {
            let Some(primitives) =
                models.primitives(visual.model()).filter(|_| !aids.hidden.contains(&entity))
            else {
                continue;
            };
            let pose = pose_of(visual, place, own, &mut spare);
            scene.skin = None;
            let first = scene.items.len();
            visual.parts().for_each(|part| scene.add_part(visual, part, pose, primitives, models));
            if file.is_some_and(|it| it.levels_of_detail) {
                for item in &mut scene.items[first..] {
                    // Its box tells how large it has been made, however it is skinned or scaled.
                    let share = allowed_error(item.bounds) / item.bounds.size().length();
                    item.level = item.primitive.levels[1..].partition_point(|it| it.1 < share);
                }
            }
            if aids.outlined.contains(&entity) {
                scene.outlined.extend(first..scene.items.len());
            }
            scene.morph_weights.extend_from_slice(&pose.weights);
        }
        scene
    }

    fn add_part(
        &mut self,
        visual: &Visual,
        part: &Part,
        pose: &Pose,
        uploaded: &'a [GpuPrimitive],
        models: &'a GpuModels,
    ) {
        let model = visual.model();
        if let Some(skin) = part.skin.filter(|_| part.skin != self.skin) {
            self.skin = part.skin;
            self.matrices.clear();
            self.matrices.extend(model.skins[skin].matrices(pose));
            self.joints.extend(self.matrices.iter().map(rows));
        }
        let (weights, skinned) = (model.nodes[part.node].weights.clone(), part.skin.is_some());
        let first_joint = (self.joints.len() - self.matrices.len()) as u32;
        let first_weight = (self.morph_weights.len() + weights.start) as u32;
        for copy in &part.copies {
            let rigid = [pose.nodes[part.node] * *copy];
            let matrices = if skinned { &self.matrices[..] } else { &rigid };
            for (primitive, uploaded) in model.primitives[part.primitives.clone()]
                .iter()
                .zip(&uploaded[part.primitives.clone()])
            {
                let material =
                    models.repainted(visual, primitive.material).unwrap_or(&uploaded.material);
                let Bounds { min, max } =
                    primitive.loose_bounds(matrices, skinned, &pose.weights[weights.clone()]);
                let margin = f32::from(material.displaces());
                let bounds = Bounds { min: min - margin, max: max + margin };
                if primitive.indices.is_empty() || bounds.is_empty() || !bounds.size().is_finite() {
                    continue;
                }
                // A skinned mesh ignores its own node, so one of the joints that move it decides.
                let deciding = primitive
                    .influences
                    .first()
                    .filter(|_| skinned)
                    .map_or(0, |set| set[0].joints[0].into());
                self.items.push(Item {
                    primitive: uploaded,
                    material,
                    level: 0,
                    instance: Instance { rows: rows(&rigid[0]), first_joint, first_weight },
                    bounds,
                    skinned,
                    mirrored: matrices[deciding].matrix3.determinant() < 0.0,
                    casts_shadow: visual.casts_shadows(),
                });
            }
        }
    }
}
