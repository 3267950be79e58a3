//! Reads the world's lights and environment.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec4};
use riposte_assets::{LightKind, Pose};
use riposte_terrain::Landscape;
use riposte_world::{
    Bounds, DayCycle, Displayed, Entity, Environment, PointLight, SpotLight, Sun, World,
    hecs::Component,
};

use crate::{Aids, culling::Frustum, placing::pose_of, scene::Drawable};

/// Of those in view, the nearest shine.
const MOST_LIGHTS: usize = 1024;

/// Matches `Light` in `shaders/lighting.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Light {
    pub(crate) position: Vec4,
    intensity: Vec3,
    inverse_range_squared: f32,
    pub(crate) axis: Vec3,
    cone_scale: f32,
    cone_offset: f32,
    pub(crate) first_tile: u32,
    pub(crate) half_width: f32,
    padding: f32,
}

impl Light {
    fn new(kind: LightKind, place: &Affine3A, intensity: Vec3, range: f32, shadows: bool) -> Self {
        let point = Self {
            position: place.translation.extend(1.0),
            intensity,
            inverse_range_squared: range.powi(-2),
            cone_offset: 1.0,
            half_width: shadows.into(),
            ..Self::zeroed()
        };
        match kind {
            LightKind::Point => point,
            LightKind::Directional => {
                Self { position: backwards(place).extend(0.0), inverse_range_squared: 0.0, ..point }
            }
            LightKind::Spot { inner, outer } => {
                let cone_scale = (inner.cos() - outer.cos()).max(0.001).recip();
                let (axis, cone_offset) = (-backwards(place), -outer.cos() * cone_scale);
                let half_width = if shadows { outer.tan() } else { 0.0 };
                Self { axis, cone_scale, cone_offset, half_width, ..point }
            }
        }
    }

    /// The way from a point to it, how far that is, and the illuminance that arrives, as `arriving` in `shaders/lighting.wesl` has it.
    pub(crate) fn arriving(&self, position: Vec3) -> (Vec3, f32, Vec3) {
        let (to_light, distance) =
            (self.position.truncate() - position * self.position.w).normalize_and_length();
        let far = distance * distance * self.inverse_range_squared;
        let cone = (self.cone_offset - self.axis.dot(to_light) * self.cone_scale).clamp(0.0, 1.0);
        let share = (1.0 - far * far).max(0.0) / (distance * distance).max(1e-4) * cone * cone;
        (to_light, distance / self.position.w, self.intensity * share)
    }

    /// It may be infinite.
    pub(crate) fn range(&self) -> f32 {
        self.inverse_range_squared.sqrt().recip()
    }

    fn reaches(&self, frustum: &Frustum) -> bool {
        let (center, range) = (self.position.truncate(), self.range());
        let bounds = Bounds { min: center - range, max: center + range };
        self.intensity != Vec3::ZERO
            && center.is_finite()
            && (range.is_infinite() || frustum.touches(bounds))
    }
}

pub(crate) struct Lighting {
    pub(crate) environment: Environment,
    pub(crate) to_sun: Vec3,
    pub(crate) sunlight: Vec3,
    /// Whether the sky follows the time of day.
    pub(crate) has_day: bool,
    /// What that adds to it: around a low sun, and for each star.
    pub(crate) glow: Vec3,
    pub(crate) stars: f32,
    /// None if the sun casts no shadows.
    pub(crate) shadow_distance: Option<f32>,
    /// Those that shine on what is in view, the nearest first.
    pub(crate) lights: Vec<Light>,
    /// These go by the whole scene, so that looking around never calls for another shader.
    pub(crate) has_lamps: bool,
    pub(crate) has_lamp_shadows: bool,
}

fn first<T: Component + Clone>(world: &World, aids: &Aids) -> Option<(T, Affine3A)> {
    let entity = world.in_order::<&T>().into_iter().find(|it| !aids.hidden.contains(it))?;
    Some((T::clone(&*world.ecs.get::<&T>(entity).ok()?), world.displayed(entity)))
}

fn backwards(place: &Affine3A) -> Vec3 {
    Vec3::from(place.z_axis).normalize_or(Vec3::Y)
}

pub(crate) fn lamps(world: &World, loose: &[Drawable], aids: &Aids) -> Vec<Light> {
    let (mut lights, is_shown) = (Vec::new(), |entity| !aids.hidden.contains(&entity));
    let mut points = world.ecs.query::<(Entity, &PointLight, &Displayed)>();
    lights.extend(points.iter().filter(|it| is_shown(it.0)).map(|(_, it, place)| {
        let intensity = it.color.to_linear() * it.intensity;
        Light::new(LightKind::Point, &place.0, intensity, it.range, it.shadows)
    }));
    let mut spots = world.ecs.query::<(Entity, &SpotLight, &Displayed)>();
    lights.extend(spots.iter().filter(|it| is_shown(it.0)).map(|(_, it, place)| {
        let outer = it.angle.to_radians();
        let kind = LightKind::Spot { inner: outer * (1.0 - it.softness), outer };
        Light::new(kind, &place.0, it.color.to_linear() * it.intensity, it.range, it.shadows)
    }));
    let mut spare = Pose::default();
    for &(_, visual, place, own, file) in loose {
        if let Some(file) = file.filter(|_| !visual.model().lights.is_empty()) {
            let pose = pose_of(visual, place, own, &mut spare);
            lights.extend(visual.model().lights.iter().filter(|it| visual.shows(it.node)).map(
                |it| {
                    let intensity = it.intensity * file.light_factor;
                    Light::new(it.kind, &pose.nodes[it.node], intensity, it.range, false)
                },
            ));
        }
    }
    lights
}

impl Lighting {
    /// `loose` must have every shown entity whose model has lights.
    pub(crate) fn read(
        (world, loose): (&World, &[Drawable]),
        eye: Vec3,
        frustum: &Frustum,
        aids: &Aids,
    ) -> Self {
        let (sun, mut lights) = (first::<Sun>(world, aids), lamps(world, loose, aids));
        let (has_lamps, has_lamp_shadows) =
            (!lights.is_empty(), lights.iter().any(|it| it.half_width > 0.0));
        lights.retain(|it| it.reaches(frustum));
        let distance = |it: &Light| it.position.truncate().distance_squared(eye) * it.position.w;
        lights.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        lights.truncate(MOST_LIGHTS);
        let mut lighting = Self {
            has_day: false,
            glow: Vec3::ZERO,
            stars: 0.0,
            environment: first(world, aids).map(|(environment, _)| environment).unwrap_or_default(),
            to_sun: sun.as_ref().map_or(Vec3::Y, |(_, place)| backwards(place)),
            sunlight: sun
                .as_ref()
                .map_or(Vec3::ZERO, |(sun, _)| sun.color.to_linear() * sun.illuminance),
            shadow_distance: sun.filter(|(sun, _)| sun.shadows).map(|(sun, _)| sun.shadow_distance),
            lights,
            has_lamps,
            has_lamp_shadows,
        };
        if let Some((cycle, _)) = first::<DayCycle>(world, aids) {
            crate::daylight::apply(&cycle, &mut lighting);
        }
        if let Some((pool, _)) = Landscape::of(world)
            .and_then(|it| it.water_at(eye))
            .filter(|it| !aids.hidden.contains(&it.0.entity))
        {
            // Seen from within, water is a thick fog.
            let murk = &mut lighting.environment;
            (murk.fog, murk.fog_color) = (0.25 / pool.settings.clarity, pool.settings.color);
            (murk.fog_height, murk.fog_falloff) = (eye.y, 1e4);
        }
        lighting
    }
}
