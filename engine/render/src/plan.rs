//! Works out all that a picture holds, before any of it is recorded.

use glam::{Affine3A, Mat4, Vec3};
use riposte_effects::{Decal, Effects, Sprites};
use riposte_terrain::{Landscape, Pool};
use riposte_world::{Bounds, Fades, World};

use crate::{
    Aids, DebugView, Projection, Statistics, View,
    batches::{Batch, Instances, sort_by_depth, sort_by_state},
    cascades::Cascades,
    clusters::Clusters,
    culling::{Acuity, Overlap, distance_to},
    lamp_shadows,
    lighting::Lighting,
    occluders::Sight,
    outdoors::Outdoors,
    passes::{shadow::KeptMaps, skinning::Jobs},
    quality::Budget,
    scene::{Drawable, Item, Scene},
    shaders::{Features, features},
    shadow_tiles::{Casters, ShadowMap},
    stills::Stills,
    surroundings::{Baked, Surroundings},
    uniform::Lens,
    volumes::Volumes,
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
    pub(crate) skinning: Jobs<'a>,
    pub(crate) morph_weights: Vec<f32>,
    pub(crate) instances: Instances,
    pub(crate) volumes: Volumes,
    /// Those in view.
    pub(crate) pools: Vec<Pool>,
    pub(crate) lens: Lens,
    /// Each is a [`Lens`].
    pub(crate) lenses: Vec<[f32; 64]>,
    pub(crate) sun_map: ShadowMap<'a>,
    pub(crate) lamp_map: ShadowMap<'a>,
    /// With a prepass, those with no holes come first.
    pub(crate) solid: Vec<Batch<'a>>,
    pub(crate) decals: Vec<PlacedDecal<'a>>,
    pub(crate) transmitting: Vec<Batch<'a>>,
    pub(crate) blended: Vec<Batch<'a>>,
    /// Those that a camera sees through.
    pub(crate) faded: Vec<Batch<'a>>,
    /// The farthest first.
    pub(crate) sprites: Vec<Sprites>,
    pub(crate) outlined: Vec<Batch<'a>>,
}

/// Those in view, in the order in which they are painted.
fn place_decals<'a>(
    Request { world, view, aids, .. }: Request,
    (visible, stills, outdoors): (&[&Item<'a>], &'a Stills, &'a Outdoors),
    (sight, acuity): (&Sight, &Acuity),
    instances: &mut Instances,
) -> Vec<PlacedDecal<'a>> {
    let place = |(decal, place): (Decal, Affine3A)| {
        let box_to_world = place * Affine3A::from_scale(decal.size / 2.0);
        let bounds = Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }.transformed(&box_to_world);
        (sight.overlap(bounds) != Overlap::Nothing && box_to_world.inverse().is_finite()).then(
            || {
                let meets = |it: Bounds| it.min.max(bounds.min).cmple(it.max.min(bounds.max)).all();
                let loose =
                    visible.iter().copied().filter(|it| meets(it.bounds) && it.takes_decals());
                let mut receivers = instances.grouped(loose, view.forward());
                let region = |it| if meets(it) { Overlap::Part } else { Overlap::Nothing };
                stills.add_batches(
                    (|it| it.primitive.traits.has_faces(), region),
                    (acuity, view.forward()),
                    &mut receivers,
                );
                outdoors.add_ground(&region, view.forward(), &mut receivers);
                PlacedDecal { decal, box_to_world, receivers }
            },
        )
    };
    let latest =
        Effects::decals(world, |it| !aids.hidden.contains(&it)).into_iter().rev().filter_map(place);
    let mut decals = Vec::from_iter(latest.take(MOST_DECALS));
    decals.reverse();
    decals
}

/// None with no ambient occlusion.
fn occlusion_step(lighting: &Lighting, budget: &Budget) -> Option<u32> {
    budget.occlusion_step.filter(|_| lighting.environment.occlusion > 0.0)
}

/// What the lit passes' shaders must allow for.
pub(crate) fn lit_features(
    lighting: &Lighting,
    (surroundings, volumes): (&Surroundings, &Volumes),
    budget: &Budget,
    (view, debug): (&View, Option<DebugView>),
) -> Features {
    let is_steady = budget.is_steady;
    features(&[
        ("SUN_SHADOWS", lighting.shadow_distance.is_some()),
        ("SOFT", budget.cascades > 1),
        ("LAMPS", is_steady || lighting.has_lamps),
        ("LAMP_SHADOWS", (is_steady || lighting.has_lamp_shadows) && budget.lamp_tiles > 0),
        ("OCCLUDED", occlusion_step(lighting, budget).is_some()),
        ("PROBES", is_steady || surroundings.0.len() > 1),
        ("VOLUMES", is_steady || !volumes.0.is_empty()),
        ("FOG", is_steady || lighting.environment.fog > 0.0),
        ("MULTISAMPLED", budget.samples > 1),
        // It leaves the picture's alpha as it was, which a transparent background cannot have.
        ("COVERAGE", budget.samples > 1 && !view.transparent),
        ("DEBUG", debug.is_some()),
    ])
}

impl<'a> Plan<'a> {
    /// `scene` has been read from the `loose` entities, which are those that are not among the `stills`.
    pub(crate) fn new(
        request: Request,
        (loose, mut scene): (&[Drawable], Scene<'a>),
        (stills, outdoors): (&'a Stills, &'a Outdoors),
        kept: &KeptMaps,
        budget: Budget,
    ) -> Self {
        let Request { world, view, size, aids, baked } = request;
        let aspect = size[0] as f32 / size[1] as f32;
        let (world_to_clip, forward, eye) =
            (view.world_to_clip(aspect), view.forward(), view.eye.position);
        let (mut sight, time) = (Sight::new(view, aspect), Effects::shown_time(world) as f32);
        if aids.debug != Some(DebugView::Overdraw) {
            stills.add_occluders(&mut sight);
        }
        let acuity = Acuity::new(view, size[1], budget.mesh_error);
        let (mut seen, mut all_casters) = (Vec::new(), stills.casters().union(outdoors.bounds()));
        let fades = world.resources.get::<Fades>().filter(|it| !it.0.is_empty() && baked.is_none());
        for (index, item) in scene.items.iter_mut().enumerate() {
            if let Some(&opacity) = fades.and_then(|fades| fades.0.get(&item.entity)) {
                item.instance.opacity = opacity;
            }
            if item.has_levels {
                let distance = distance_to(item.bounds, acuity.eye);
                item.level =
                    acuity.level(item.primitive, distance, item.bounds.size().length()) as u8;
            }
            if item.casts_shadow {
                all_casters = all_casters.union(item.bounds);
            }
            if item.instance.opacity > 0.0 && sight.overlap(item.bounds) != Overlap::Nothing {
                seen.push(index);
            }
        }
        let skins_ahead = budget.skins_ahead && !aids.without_shortcuts;
        let skinning =
            if skins_ahead { Jobs::take(&mut scene.items, &seen) } else { Jobs::default() };
        let mut visible = Vec::from_iter(seen.into_iter().map(|index| &scene.items[index]));
        let is_faded = |it: &mut &Item| it.instance.opacity < 1.0 && it.material.traits.is_solid();
        let faded = Vec::from_iter(visible.extract_if(.., is_faded));

        let mut lighting = Lighting::read((world, loose), eye, &sight.frustum, aids);
        let cascades = lighting.shadow_distance.map_or_else(Cascades::default, |distance| {
            Cascades::new((lighting.to_sun, distance), (view, aspect), all_casters, &budget)
        });
        let lens = Lens::of_eye(view, aspect, time, lighting.environment.wind);
        // The outlines' depth is halved, so that a shadow's bias never takes it to 1.
        let mut halved = lens;
        halved.offset_to_clip = Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5)) * lens.offset_to_clip;
        let (mut lenses, mut instances) =
            (vec![lens.block(), halved.block()], Instances::default());
        let casters = Casters {
            loose: scene.items.iter().filter(|it| it.casts_shadow).collect(),
            stills,
            outdoors,
            acuity,
        };
        let [sun_map, lamp_map] = [
            (cascades.all.iter().map(|it| it.tile).collect(), budget.cascade_side, &kept[0]),
            (lamp_shadows::assign(&mut lighting.lights, &budget), budget.lamp_side, &kept[1]),
        ]
        .map(|(tiles, side, before)| {
            let map = casters.plan(&tiles, (side, lenses.len()), before, &mut instances);
            lenses.extend(
                tiles.iter().map(|it| Lens::of_light(it.world_to_clip, acuity.eye, time).block()),
            );
            map
        });

        let decals =
            place_decals(request, (&visible, stills, outdoors), (&sight, &acuity), &mut instances);
        let mut sprites =
            Effects::sprites(world, &view.eye, |it| !aids.hidden.contains(&it) && baked.is_none());
        sprites.sort_by(|a, b| b.position.dot(forward).total_cmp(&a.position.dot(forward)));
        let cuts = Vec::from_iter(sprites.iter().map(|it| it.position.dot(forward)));

        let (solid, rest): (Vec<&Item>, Vec<_>) =
            visible.iter().partition(|it| it.material.traits.is_solid());
        let mut solid = instances.grouped(solid.into_iter(), forward);
        stills.add_batches((|_| true, |it| sight.overlap(it)), (&acuity, forward), &mut solid);
        let region = |it| sight.overlap(it);
        outdoors.add_ground(&region, forward, &mut solid);
        outdoors.add_plants((false, &region), (&acuity, forward), &mut solid);
        sort_by_depth(&mut solid);
        if occlusion_step(&lighting, &budget).is_some() {
            sort_by_state(&mut solid);
        }
        let those = |blends: bool| {
            rest.iter().copied().filter(move |it| it.material.traits.blends == blends)
        };
        let mut transmitting = instances.grouped(those(false), forward);
        sort_by_depth(&mut transmitting);
        let blended = instances.back_to_front(those(true), forward, &cuts);
        let mut faded = instances.grouped(faded.into_iter(), forward);
        sort_by_state(&mut faded);
        let outlined = scene.items.iter().take_while(|_| !aids.outlined.is_empty());
        let outlined = outlined
            .filter(|it| aids.outlined.contains(&it.entity) && it.primitive.traits.has_faces());
        let outlined = instances.grouped(outlined, forward);
        let pools = Landscape::of(world).into_iter().flat_map(|it| &it.pools);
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
            skinning,
            morph_weights: scene.morph_weights,
            instances,
            volumes: if baked.is_some() {
                Volumes::default()
            } else {
                Volumes::read(world, eye, aids)
            },
            pools: Vec::from_iter(
                pools
                    .filter(|it| {
                        sight.frustum.touches(it.bounds) && !aids.hidden.contains(&it.entity)
                    })
                    .cloned(),
            ),
            lens,
            lenses,
            sun_map,
            lamp_map,
            solid,
            decals,
            transmitting,
            blended,
            faded,
            sprites,
            outlined,
        }
    }

    pub(crate) fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }

    pub(crate) fn occlusion_step(&self) -> Option<u32> {
        occlusion_step(&self.lighting, &self.budget)
    }

    pub(crate) fn has_shafts(&self) -> bool {
        let sky = &self.lighting.environment;
        let is_perspective = matches!(self.view.projection, Projection::Perspective { .. });
        sky.light_shafts > 0.0 && sky.fog > 0.0 && is_perspective && self.debug.is_none()
    }

    pub(crate) fn features(&self) -> Features {
        lit_features(
            &self.lighting,
            (&self.surroundings, &self.volumes),
            &self.budget,
            (&self.view, self.debug),
        )
    }

    pub(crate) fn statistics(&self) -> Statistics {
        let all =
            || self.solid.iter().chain(&self.transmitting).chain(&self.blended).chain(&self.faded);
        let patches = self.sun_map.patches.iter().chain(&self.lamp_map.patches);
        Statistics {
            visible: all().map(|it| it.instances.len()).sum(),
            draws: all().count(),
            triangles: all().map(|it| it.instances.len() * it.indices().len() / 3).sum(),
            lights: self.lighting.lights.len(),
            shadow_casters: patches.flat_map(|it| &it.casters).map(|it| it.instances.len()).sum(),
            skinned_ahead: self.skinning.vertex_count as usize,
            ..Statistics::default()
        }
    }
}
