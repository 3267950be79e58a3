//! Reads the world's lights and environment into what the shaders take.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use riposte_assets::{LightKind, ModelFile, Pose, Visual};
use riposte_world::{
    Bounds, Displayed, Entity, Environment, PointLight, Sun, World, hecs::Component,
};

use crate::{Aids, Projection, View, scene::pose_of, shadow_fit::ShadowFit, view::Frustum};

/// Matches `View` in `shaders/view.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewUniform {
    world_to_clip: Mat4,
    clip_to_world: Mat4,
    world_to_shadow: Mat4,
    eye: Vec4,
    to_sun: Vec3,
    shadow_texel: f32,
    sunlight: Vec3,
    shadow_distance: f32,
    zenith: Vec3,
    ambient: f32,
    horizon: Vec3,
    exposure: f32,
    ground: Vec3,
    light_count: u32,
    forward: Vec3,
    eye_depth: f32,
}

impl ViewUniform {
    /// Makes the shadow shader draw what the eye sees. Depth is halved, so that its bias never reaches 1.
    pub(crate) fn seen_as_shadow(self) -> Self {
        let halved = Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5));
        Self { world_to_shadow: halved * self.world_to_clip, ..self }
    }
}

/// Matches `Light` in `shaders/lighting.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Light {
    position: Vec4,
    intensity: Vec3,
    inverse_range_squared: f32,
    cone_axis: Vec3,
    cone_offset: f32,
}

pub(crate) struct Lighting {
    pub(crate) environment: Environment,
    pub(crate) to_sun: Vec3,
    sunlight: Vec3,
    /// None if the sun casts no shadows.
    pub(crate) shadow_distance: Option<f32>,
    pub(crate) lights: Vec<Light>,
}

fn first<T: Component + Clone>(world: &World, aids: &Aids) -> Option<(T, Affine3A)> {
    let entity = world.in_order::<&T>().into_iter().find(|it| !aids.hidden.contains(it))?;
    Some((T::clone(&*world.ecs.get::<&T>(entity).ok()?), world.displayed(entity)))
}

fn backwards(place: &Affine3A) -> Vec3 {
    Vec3::from(place.z_axis).normalize_or(Vec3::Y)
}

impl Lighting {
    pub(crate) fn read(world: &World, frustum: &Frustum, aids: &Aids) -> Self {
        let sun = first::<Sun>(world, aids);
        let mut lighting = Self {
            environment: first(world, aids).map(|(environment, _)| environment).unwrap_or_default(),
            to_sun: sun.as_ref().map_or(Vec3::Y, |(_, place)| backwards(place)),
            sunlight: sun
                .as_ref()
                .map_or(Vec3::ZERO, |(sun, _)| sun.color.to_linear() * sun.illuminance),
            shadow_distance: sun.filter(|(sun, _)| sun.shadows).map(|(sun, _)| sun.shadow_distance),
            lights: Vec::new(),
        };
        let mut points = world.ecs.query::<(Entity, &PointLight, &Displayed)>();
        for (_, light, place) in points.iter().filter(|it| !aids.hidden.contains(&it.0)) {
            lighting.add(
                LightKind::Point,
                &place.0,
                light.color.to_linear() * light.intensity,
                light.range,
                frustum,
            );
        }
        let mut spare = Pose::default();
        for (entity, visual, file, place, own) in
            &mut world.ecs.query::<(Entity, &Visual, &ModelFile, &Displayed, Option<&Pose>)>()
        {
            if !visual.model().lights.is_empty() && !aids.hidden.contains(&entity) {
                let pose = pose_of(visual, place, own, &mut spare);
                for light in visual.model().lights.iter().filter(|light| visual.shows(light.node)) {
                    lighting.add(
                        light.kind,
                        &pose.nodes[light.node],
                        light.intensity * file.light_factor,
                        light.range,
                        frustum,
                    );
                }
            }
        }
        lighting
    }

    fn add(
        &mut self,
        kind: LightKind,
        place: &Affine3A,
        intensity: Vec3,
        range: f32,
        frustum: &Frustum,
    ) {
        let center = Vec3::from(place.translation);
        let inverse_range_squared = range.powi(-2);
        let mut light = Light {
            position: center.extend(1.0),
            intensity,
            inverse_range_squared,
            cone_axis: Vec3::ZERO,
            cone_offset: 1.0,
        };
        match kind {
            LightKind::Directional => {
                (light.position, light.inverse_range_squared) = (backwards(place).extend(0.0), 0.0)
            }
            _ if range.is_finite()
                && !frustum.touches(Bounds { min: center - range, max: center + range }) =>
            {
                return;
            }
            LightKind::Spot { inner, outer } => {
                let steepness = (inner.cos() - outer.cos()).max(0.001).recip();
                (light.cone_axis, light.cone_offset) =
                    (-backwards(place) * steepness, -outer.cos() * steepness);
            }
            LightKind::Point => {}
        }
        if intensity != Vec3::ZERO && center.is_finite() {
            self.lights.push(light);
        }
    }

    pub(crate) fn uniform(
        &self,
        view: &View,
        world_to_clip: Mat4,
        shadow: Option<&ShadowFit>,
    ) -> ViewUniform {
        let (sky, forward) = (&self.environment, view.eye.rotation * Vec3::NEG_Z);
        ViewUniform {
            world_to_clip,
            clip_to_world: world_to_clip.inverse(),
            world_to_shadow: shadow.map_or(Mat4::IDENTITY, |fit| fit.world_to_clip),
            eye: match view.projection {
                Projection::Perspective { .. } => view.eye.position.extend(1.0),
                Projection::Orthographic { .. } => (-forward).extend(0.0),
            },
            to_sun: self.to_sun,
            shadow_texel: shadow.map_or(0.0, |fit| fit.texel),
            sunlight: self.sunlight,
            shadow_distance: self.shadow_distance.unwrap_or(1.0),
            zenith: sky.zenith.to_linear(),
            ambient: sky.ambient,
            horizon: sky.horizon.to_linear(),
            exposure: sky.exposure.exp2(),
            ground: sky.ground.to_linear(),
            light_count: self.lights.len() as u32,
            forward,
            eye_depth: view.eye.position.dot(forward),
        }
    }
}
