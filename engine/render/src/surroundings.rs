//! Reads what lights a scene from all sides: its sky, and its probes.

use std::{collections::HashMap, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};
use riposte_assets::{Assets, Panorama};
use riposte_world::{Entity, Environment, Probe, Transform, World};

use crate::{
    Aids,
    vertex::{Rows, rows},
};

/// The nearest count. It matches `shaders/view.wesl`.
pub(crate) const MOST_PROBES: usize = 16;

/// What a row of the atlas is made from.
#[derive(Clone)]
pub(crate) enum Source {
    /// The zenith, the horizon and the ground.
    Colors([Vec3; 3]),
    /// With how far it is turned about Y, in radians.
    Picture(Arc<Panorama>, f32),
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Colors(a), Self::Colors(b)) => a == b,
            (Self::Picture(a, turn), Self::Picture(b, other)) => Arc::ptr_eq(a, b) && turn == other,
            _ => false,
        }
    }
}

/// Matches `Probe` in `shaders/view.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ProbeUniform {
    world_to_box: Rows,
    half_size: Vec3,
    fade: f32,
    pub(crate) row: f32,
    intensity: f32,
    padding: [f32; 2],
}

/// What probes have seen so far in a bake. It takes the place of their files.
pub(crate) type Baked = HashMap<Entity, Arc<Panorama>>;

/// The probes, smallest first, and then the sky, as a box that holds everything.
pub(crate) struct Surroundings(pub(crate) Vec<(ProbeUniform, Source)>);

impl Surroundings {
    pub(crate) fn read(
        world: &World,
        (environment, eye): (&Environment, Vec3),
        aids: &Aids,
        baked: Option<&Baked>,
    ) -> Self {
        let picture = |path: &str| world.resources.get::<Assets>()?.for_show::<Panorama>(path);
        let boxed = |place: Affine3A, size: Vec3, fade, intensity| ProbeUniform {
            world_to_box: rows(&place.inverse()),
            half_size: size.abs().max(Vec3::splat(0.01)) / 2.0,
            fade,
            intensity,
            ..Zeroable::zeroed()
        };
        let probe = |entity: Entity| {
            let probe = world.ecs.get::<&Probe>(entity).ok()?;
            let seen = baked.map_or_else(|| picture(&probe.file), |it| it.get(&entity).cloned())?;
            let Transform { position, rotation, scale } =
                Transform::from_matrix(&world.displayed(entity));
            let place = Affine3A::from_rotation_translation(rotation, position);
            let uniform = boxed(place, probe.size * scale, probe.fade, probe.intensity);
            let gap = position.distance(eye) - uniform.half_size.length();
            Some((gap, (uniform, Source::Picture(seen, 0.0))))
        };
        let shown = world.in_order::<&Probe>().into_iter().filter(|it| !aids.hidden.contains(it));
        let mut probes = Vec::from_iter(shown.filter_map(probe));
        if probes.len() > MOST_PROBES {
            probes.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let mut all = Vec::from_iter(probes.into_iter().take(MOST_PROBES).map(|it| it.1));
        let volume = |it: &ProbeUniform| it.half_size.element_product();
        all.sort_by(|a, b| volume(&a.0).total_cmp(&volume(&b.0)));

        let Environment { zenith, horizon, ground, ambient, sky_brightness, .. } = *environment;
        let sky = match picture(&environment.sky_file) {
            Some(picture) => Source::Picture(picture, environment.sky_rotation.to_radians()),
            None => Source::Colors([zenith, horizon, ground].map(|it| it.to_linear())),
        };
        let everything = boxed(Affine3A::IDENTITY, Vec3::splat(1e9), 1.0, ambient * sky_brightness);
        all.push((everything, sky));
        Self(all)
    }

    pub(crate) fn sky_picture(&self) -> Option<&Arc<Panorama>> {
        match self.0.last()? {
            (_, Source::Picture(picture, _)) => Some(picture),
            _ => None,
        }
    }
}
