//! Chooses the parts of the world that the sun's shadow maps cover.
//!
//! Each covers a ball round a stretch of the view, and moves by whole texels. So however the eye moves
//! or turns, a shadow's edge falls on the same texels. It moves many at a time, so that most pictures
//! can keep what it holds.

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4, camera::rh::proj::vulkan};
use riposte_world::{Bounds, Transform};

use crate::{View, quality::Budget, shadow_tiles::Tile};

/// A cascade ends at its share of their number, to this power.
const SPLIT_CURVE: f32 = 1.8;
/// The share of a cascade's depth over which it gives way to the next, as in `shaders/shadows.wesl`.
const OVERLAP: f32 = 0.1;
/// Room for the filter and for snapping, in texels.
const MARGIN: f32 = 12.0;
/// How many moves take a cascade across its own width.
const STRIDES: f32 = 32.0;

pub(crate) struct Cascade {
    pub(crate) tile: Tile,
    /// The depth at which it ends, its texels a metre, and the texel on which the origin falls.
    pub(crate) placing: Vec4,
}

#[derive(Default)]
pub(crate) struct Cascades {
    /// To metres across and down the maps, and to the depth that they all share.
    pub(crate) world_to_sun: Affine3A,
    pub(crate) all: Vec<Cascade>,
}

impl Cascades {
    /// `casters` is the box around all that casts a shadow.
    pub(crate) fn new(
        (to_sun, distance): (Vec3, f32),
        (view, aspect): (&View, f32),
        casters: Bounds,
        budget: &Budget,
    ) -> Self {
        let to_light =
            Affine3A::from_quat(Transform::default().looking_along(-to_sun).rotation.inverse());
        let eye = to_light.transform_point3(view.eye.position);
        let width_at = |depth: f32| view.half_extent(depth, aspect).length();
        let reach = distance.hypot(width_at(distance));
        // Casters count however far towards the sun, which is +z, they are.
        let highest = if casters.is_empty() { eye.z } else { casters.transformed(&to_light).max.z };
        let outwards = |depth: f32| (depth / reach * 4.0).ceil() * reach / 4.0;
        let (near, far) =
            (-outwards(highest.max(eye.z) + reach * 0.01), outwards(reach * 1.01 - eye.z));

        let side = budget.cascade_side as f32;
        let stride = side / STRIDES;
        let end_of = |count| distance * (count as f32 / budget.cascades as f32).powf(SPLIT_CURVE);
        let cascade = |index: usize| {
            let (start, end) = (end_of(index) * (1.0 - OVERLAP), end_of(index + 1));
            let flare = (width_at(end).powi(2) - width_at(start).powi(2)) / (end - start);
            let depth = ((start + end + flare) / 2.0).min(end);
            let scale = (side - MARGIN - stride) / 2.0 / (end - depth).hypot(width_at(end));
            let middle = to_light.transform_point3(view.point_at(Vec2::splat(0.5), depth, aspect));
            let (texel, half) =
                ((middle.truncate() * scale / stride).round() * stride, side / scale / 2.0);
            // glam's Vulkan projection flips y's scale but not its offset, so it is given a centred box.
            let centered = Affine3A::from_translation(-(texel / scale).extend(0.0)) * to_light;
            let corner = [index % 2, index / 2].map(|it| it as u32 * budget.cascade_side);
            let [x, y] = corner.map(|it| it as f32 + side / 2.0);
            let world_to_clip =
                vulkan::orthographic(-half, half, -half, half, near, far) * Mat4::from(centered);
            Cascade {
                tile: Tile { world_to_clip, corner },
                placing: Vec4::new(end, scale, x - texel.x, y + texel.y),
            }
        };
        let to_depth = Affine3A::from_scale(Vec3::new(1.0, -1.0, -1.0 / (far - near)))
            * Affine3A::from_translation(Vec3::Z * near);
        Self { world_to_sun: to_depth * to_light, all: (0..budget.cascades).map(cascade).collect() }
    }
}
