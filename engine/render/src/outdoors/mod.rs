//! Keeps on the GPU the terrain and the foliage that lie around the eye.

mod ahead;
mod grain;
mod nodes;
mod pages;
mod plants;
mod stand_in;

use std::sync::Arc;

use glam::Vec3;
use riposte_gpu::{Frame, Result};
use riposte_terrain::{Ground, Landscape};
use riposte_world::{Bounds, Entity};

use crate::{
    batches::Batch,
    culling::{Acuity, Overlap},
    gpu_model::GpuModels,
    plan::Request,
    quality::Budget,
};
use nodes::Nodes;
pub(crate) use pages::ground_traits;
pub(crate) use plants::as_solid;
use plants::{Kinds, Plantation};

/// Tells how much of a box is wanted.
type Region<'a> = &'a dyn Fn(Bounds) -> Overlap;

struct GpuGround {
    ground: Arc<Ground>,
    nodes: Nodes,
    plantations: Vec<Plantation>,
}

#[derive(Default)]
pub(crate) struct Outdoors {
    grounds: Vec<GpuGround>,
    kinds: Kinds,
    /// The terrains and the foliage that were last drawn.
    shown: Vec<Entity>,
}

impl GpuGround {
    /// Drops what a new ground has outdated.
    fn renew(&mut self, new: &Arc<Ground>) {
        let old = std::mem::replace(&mut self.ground, new.clone());
        let Some(changes) = new.changes_since(&old) else {
            self.nodes.clear();
            return self.plantations.clear();
        };
        // A point's normal and its layers depend on those around it.
        for area in changes.into_iter().filter(|it| !it.is_empty()).map(|it| it.grown(2)) {
            self.nodes.outdate(area);
            self.plantations.iter_mut().for_each(|it| it.outdate(new, area));
        }
    }
}

impl Outdoors {
    /// Returns whether anything has changed that the eye's place does not account for.
    pub(crate) fn follow(
        &mut self,
        frame: &mut Frame,
        models: &mut GpuModels,
        request: Request,
        budget: &Budget,
    ) -> Result<bool> {
        let Request { world, view, size, aids, .. } = request;
        if aids.without_shortcuts {
            self.grounds.clear();
        }
        let (eye, mut known) =
            (Acuity::new(view, size[1], budget.mesh_error).eye, std::mem::take(&mut self.grounds));
        let (is_shown, mut shown, mut has_changed) =
            (|it: Entity| !aids.hidden.contains(&it), Vec::new(), false);
        for ground in Landscape::of(world)
            .into_iter()
            .flat_map(|it| &it.grounds)
            .filter(|it| is_shown(it.entity))
        {
            let mut own = known
                .extract_if(.., |it| it.ground.entity == ground.entity)
                .next()
                .unwrap_or_else(|| GpuGround {
                    ground: ground.clone(),
                    nodes: Nodes::default(),
                    plantations: Vec::new(),
                });
            if !Arc::ptr_eq(&own.ground, ground) {
                own.renew(ground);
                has_changed = true;
            }
            let eye = ground.grid.from_world(eye);
            own.nodes.follow(frame, &mut models.shared, ground, (eye, budget.terrain_detail))?;
            let mut before = std::mem::take(&mut own.plantations);
            for (index, planting) in
                ground.plantings.iter().enumerate().filter(|it| is_shown(it.1.entity))
            {
                let Some(model) = &planting.model else { continue };
                let mut plantation =
                    match before.extract_if(.., |it| it.grows(index, planting)).next() {
                        Some(known) => known,
                        None => Plantation::new(
                            index,
                            planting,
                            self.kinds.get(frame, models, model)?,
                            budget,
                        ),
                    };
                plantation.follow(frame, ground, eye)?;
                own.plantations.push(plantation);
                shown.push(planting.entity);
            }
            shown.push(ground.entity);
            self.grounds.push(own);
        }
        self.kinds.prune();
        Ok(std::mem::replace(&mut self.shown, shown) != self.shown || has_changed)
    }

    /// A box around all of it.
    pub(crate) fn bounds(&self) -> Bounds {
        let of_ground = |it: &GpuGround| {
            let tallest = it
                .ground
                .plantings
                .iter()
                .map(|it| it.bounds.max.y * it.largest())
                .fold(0.0, f32::max);
            it.ground.bounds().transformed(&it.ground.grid.place()).grown(tallest)
        };
        self.grounds.iter().map(of_ground).fold(Bounds::EMPTY, Bounds::union)
    }

    /// Adds draws of the terrain in a region. `forward` is the direction of view.
    pub(crate) fn add_ground<'a>(
        &'a self,
        region: Region,
        forward: Vec3,
        batches: &mut Vec<Batch<'a>>,
    ) {
        self.grounds.iter().for_each(|it| it.nodes.add_batches(region, forward, batches));
    }

    /// The same for foliage, or only for that which casts shadows.
    pub(crate) fn add_plants<'a>(
        &'a self,
        (is_for_shadows, region): (bool, Region),
        sight: (&Acuity, Vec3),
        batches: &mut Vec<Batch<'a>>,
    ) {
        for own in &self.grounds {
            for plantation in
                own.plantations.iter().filter(|it| !is_for_shadows || it.casts_shadows())
            {
                plantation.add_batches(&own.ground, region, sight, batches);
            }
        }
    }
}
