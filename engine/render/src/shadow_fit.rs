//! Chooses the part of the world that the shadow map covers.

use glam::{Affine3A, Mat4, Vec2, Vec3, camera::rh::proj::vulkan};
use riposte_world::{Bounds, Transform};

use crate::View;

pub(crate) const SHADOW_MAP_SIZE: u32 = 2048;
/// The covered width changes only by this factor, so that shadows hold still between the steps.
const WIDTH_STEP: f32 = 1.25;
/// Room for the filter and for snapping, in texels.
const MARGIN: f32 = 8.0;

pub(crate) struct ShadowFit {
    pub(crate) world_to_clip: Mat4,
    /// The width of a texel, in metres.
    pub(crate) texel: f32,
}

impl ShadowFit {
    /// Covers what both casts a shadow and can shade something within `distance` of the eye.
    pub(crate) fn new(
        to_sun: Vec3,
        distance: f32,
        view: &View,
        aspect: f32,
        casters: impl Iterator<Item = Bounds>,
    ) -> Option<Self> {
        let to_light =
            Affine3A::from_quat(Transform::default().looking_along(-to_sun).rotation.inverse());
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
        let slice = [view.near, distance]
            .into_iter()
            .flat_map(|ahead| corners.map(|corner| view.point_at(corner, ahead, aspect)));
        let seen = Bounds::around(slice.map(|point| to_light.transform_point3(point)));
        // Casters count however far towards the sun, which is +z, they are.
        let lit = Bounds { max: seen.max.with_z(f32::INFINITY), ..seen };
        let clipped = casters
            .map(|caster| caster.transformed(&to_light))
            .map(|it| Bounds { min: it.min.max(lit.min), max: it.max.min(lit.max) });
        let covered = clipped.filter(|part| !part.is_empty()).reduce(Bounds::union)?;

        let size = SHADOW_MAP_SIZE as f32;
        let needed = covered.size().truncate().max_element().max(1e-4) * size / (size - MARGIN);
        let width = WIDTH_STEP.powf(needed.log(WIDTH_STEP).ceil());
        let texel = width / size;
        let (middle, half) = ((covered.center().truncate() / texel).round() * texel, width / 2.0);
        let (near, far) = (-covered.max.z - width * 0.01, -covered.min.z + width * 0.01);
        // glam's Vulkan projection flips y's scale but not its offset, so it is given a centred box.
        let projection = vulkan::orthographic(-half, half, -half, half, near, far);
        let centered = Affine3A::from_translation(-middle.extend(0.0)) * to_light;
        Some(Self { world_to_clip: projection * Mat4::from(centered), texel })
    }
}
