//! Works out all that a picture holds, before any of it is recorded.

use glam::{Affine3A, Mat4, Vec3};
use riposte_effects::{Decal, Effects, Sprites};
use riposte_gpu::Topology;
use riposte_world::{Bounds, World};

use crate::{
    Aids, DebugView, Statistics, View,
    batches::{Batch, Order, batch},
    cascades::Cascades,
    clusters::Clusters,
    gpu_model::GpuModels,
    lamp_shadows,
    lighting::Lighting,
    quality::Budget,
    scene::{Item, Scene},
    shaders::{Features, features},
    surroundings::{Baked, Surroundings},
    uniform::block,
    vertex::{Instance, Rows},
    view::Frustum,
};

/// Of those in view, the latest are drawn.
const MOST_DECALS: usize = 256;
/// These are among a plan's lenses.
pub(crate) const EYE_LENS: usize = 0;
pub(crate) const OUTLINE_LENS: usize = 1;

/// What is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) world: &'a World,
    pub(crate) view: &'a View,
    pub(crate) size: [u32; 2],
    pub(crate) aids: &'a Aids,
    /// In a bake, which leaves out what moves.
    pub(crate) baked: Option<&'a Baked>,
}

/// One tile of a shadow map.
pub(crate) struct ShadowTile<'a> {
    pub(crate) lens: usize,
    pub(crate) corner: [u32; 2],
    pub(crate) casters: Vec<Batch<'a>>,
}

pub(crate) struct PlacedDecal<'a> {
    pub(crate) decal: Decal,
    /// From a box from -1 to 1.
    pub(crate) box_to_world: Affine3A,
    pub(crate) receivers: Vec<Batch<'a>>,
}

pub(crate) struct Plan<'a> {
    pub(crate) view: View,
    pub(crate) size: [u32; 2],
    pub(crate) world_to_clip: Mat4,
    pub(crate) time: f32,
    pub(crate) budget: Budget,
    pub(crate) debug: Option<DebugView>,
    pub(crate) lighting: Lighting,
    pub(crate) cascades: Cascades,
    pub(crate) clusters: Clusters,
    pub(crate) surroundings: Surroundings,
    pub(crate) joints: Vec<Vec<Rows>>,
    pub(crate) morph_weights: Vec<f32>,
    pub(crate) instances: Vec<Instance>,
    /// Each matches `Lens` in `shaders/varyings.wesl`.
    pub(crate) lenses: Vec<[f32; 64]>,
    pub(crate) sun_tiles: Vec<ShadowTile<'a>>,
    pub(crate) lamp_tiles: Vec<ShadowTile<'a>>,
    pub(crate) solid: Vec<Batch<'a>>,
    pub(crate) decals: Vec<PlacedDecal<'a>>,
    pub(crate) transmitting: Vec<Batch<'a>>,
    pub(crate) blended: Vec<Batch<'a>>,
    /// The farthest first.
    pub(crate) sprites: Vec<Sprites>,
    pub(crate) outlined: Vec<Batch<'a>>,
}

fn has_faces(item: &&Item) -> bool {
    item.primitive.topology == Topology::Triangles
}

fn is_solid(item: &&Item) -> bool {
    !item.material.blends && !item.material.transmits
}

impl<'a> Plan<'a> {
    pub(crate) fn new(request: Request, models: &'a GpuModels, budget: Budget) -> Self {
        let Request { world, view, size, aids, baked } = request;
        let aspect = size[0] as f32 / size[1] as f32;
        let (world_to_clip, forward, eye) =
            (view.world_to_clip(aspect), view.forward(), view.eye.position);
        let (frustum, time) = (Frustum::of(&world_to_clip), Effects::shown_time(world) as f32);
        let scene = Scene::read(request, models, budget.mesh_error);
        let mut lighting = Lighting::read(world, eye, &frustum, aids);

        let casters =
            scene.items.iter().filter(|it| it.casts_shadow && has_faces(it) && is_solid(it));
        let cascades = lighting.shadow_distance.map_or_else(Cascades::default, |distance| {
            let all = casters.clone().fold(Bounds::EMPTY, |all, it| all.union(it.bounds));
            Cascades::new((lighting.to_sun, distance), (view, aspect), all, &budget)
        });
        let lens = |world_to_clip: Mat4| block(&[&world_to_clip.to_cols_array(), &[time]]);
        // The outlines' depth is halved, so that a shadow's bias never takes it to 1.
        let halved = Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5)) * world_to_clip;
        let (mut lenses, mut instances) = (vec![lens(world_to_clip), lens(halved)], Vec::new());
        let mut tile = |world_to_clip: Mat4, corner| {
            let (covered, ahead) = (Frustum::of(&world_to_clip), world_to_clip.row(2).truncate());
            let within = casters.clone().filter(|it| covered.touches(it.bounds));
            lenses.push(lens(world_to_clip));
            let casters = batch(within, Order::Grouped, ahead, &mut instances);
            ShadowTile { lens: lenses.len() - 1, corner, casters }
        };
        let sun_tiles = cascades.all.iter().map(|it| tile(it.world_to_clip, it.corner)).collect();
        let lamp_tiles = lamp_shadows::assign(&mut lighting.lights, &budget);
        let lamp_tiles = lamp_tiles.iter().map(|it| tile(it.world_to_clip, it.corner)).collect();

        let visible = Vec::from_iter(scene.items.iter().filter(|it| frustum.touches(it.bounds)));
        let those = |wanted: fn(&&Item) -> bool| visible.iter().copied().filter(wanted);
        let is_shown = |entity| !aids.hidden.contains(&entity);
        let place_decal = |(decal, place): (Decal, Affine3A)| {
            let box_to_world = place * Affine3A::from_scale(decal.size / 2.0);
            let bounds = Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }.transformed(&box_to_world);
            (frustum.touches(bounds) && box_to_world.inverse().is_finite()).then(|| {
                let meets = |it: &&Item| {
                    it.bounds.min.max(bounds.min).cmple(it.bounds.max.min(bounds.max)).all()
                };
                let fit = those(|it| is_solid(it) && has_faces(it) && it.takes_decals());
                let receivers = batch(fit.filter(meets), Order::Grouped, forward, &mut instances);
                PlacedDecal { decal, box_to_world, receivers }
            })
        };
        let latest = Effects::decals(world, is_shown).into_iter().rev().filter_map(place_decal);
        let mut decals = Vec::from_iter(latest.take(MOST_DECALS));
        decals.reverse();
        let mut sprites = Effects::sprites(world, &view.eye, |it| is_shown(it) && baked.is_none());
        sprites.sort_by(|a, b| b.position.dot(forward).total_cmp(&a.position.dot(forward)));

        let cuts = Vec::from_iter(sprites.iter().map(|it| it.position.dot(forward)));
        let mut batches = |wanted, order| batch(those(wanted), order, forward, &mut instances);
        let solid = batches(is_solid, Order::Grouped);
        let transmitting = batches(|it| !is_solid(it) && !it.material.blends, Order::Grouped);
        let blended = batches(|it| it.material.blends, Order::BackToFront(&cuts));
        let outlined = scene.outlined.iter().map(|&index| &scene.items[index]).filter(has_faces);
        let outlined = batch(outlined, Order::Grouped, forward, &mut instances);
        Self {
            view: *view,
            size,
            world_to_clip,
            time,
            budget,
            debug: aids.debug,
            clusters: Clusters::new(&lighting.lights, view, aspect, aids.without_clusters),
            surroundings: Surroundings::read(world, (&lighting.environment, eye), aids, baked),
            lighting,
            cascades,
            joints: scene.joints,
            morph_weights: scene.morph_weights,
            instances,
            lenses,
            sun_tiles,
            lamp_tiles,
            solid,
            decals,
            transmitting,
            blended,
            sprites,
            outlined,
        }
    }

    pub(crate) fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }

    /// None with no ambient occlusion.
    pub(crate) fn occlusion_step(&self) -> Option<u32> {
        self.budget.occlusion_step.filter(|_| self.lighting.environment.occlusion > 0.0)
    }

    pub(crate) fn has_fog(&self) -> bool {
        self.budget.is_steady || self.lighting.environment.fog > 0.0
    }

    /// What the lit passes' shaders must allow for.
    pub(crate) fn features(&self) -> Features {
        let (lighting, is_steady) = (&self.lighting, self.budget.is_steady);
        features(&[
            ("SUN_SHADOWS", !self.sun_tiles.is_empty()),
            ("SOFT", self.budget.cascades > 1),
            ("LAMPS", is_steady || lighting.has_lamps),
            (
                "LAMP_SHADOWS",
                (is_steady || lighting.has_lamp_shadows) && self.budget.lamp_tiles > 0,
            ),
            ("OCCLUDED", self.occlusion_step().is_some()),
            ("PROBES", self.surroundings.0.len() > 1),
            ("FOG", self.has_fog()),
            ("MULTISAMPLED", self.budget.samples > 1),
            // It leaves the picture's alpha as it was, which a transparent background cannot have.
            ("COVERAGE", self.budget.samples > 1 && !self.view.transparent),
            ("DEBUG", self.debug.is_some()),
        ])
    }

    pub(crate) fn statistics(&self, models: usize) -> Statistics {
        let all = || self.solid.iter().chain(&self.transmitting).chain(&self.blended);
        Statistics {
            models,
            visible: all().map(|it| it.instances.len()).sum(),
            draws: all().count(),
            triangles: all().map(|it| it.instances.len() * it.indices().len() / 3).sum(),
            lights: self.lighting.lights.len(),
        }
    }
}
