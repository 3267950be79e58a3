//! Shares the tiles of one shadow map out among the lamps that are nearest to the eye.

use glam::{Affine3A, Mat3, Mat4, Vec3, camera::rh::proj::vulkan};

use crate::{lighting::Light, quality::Budget, shadow_tiles::Tile};

/// These two match `shaders/shadows.wesl`.
pub(crate) const NEAR: f32 = 0.08;
pub(crate) const COLUMNS: u32 = 6;
/// A tile covers this much more than it must, which leaves room for the filter.
const MARGIN: f32 = 1.05;
const FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

/// `lights` are nearest first. One that wants a shadow has a `half_width`, and loses it if it gets no tiles.
pub(crate) fn assign(lights: &mut [Light], budget: &Budget) -> Vec<Tile> {
    let mut tiles = Vec::new();
    for light in lights.iter_mut().filter(|it| it.half_width > 0.0) {
        let faces = if light.axis == Vec3::ZERO { &FACES[..] } else { &[light.axis] };
        if tiles.len() + faces.len() > budget.lamp_tiles as usize || light.range() < 2.0 * NEAR {
            light.half_width = 0.0;
            continue;
        }
        (light.first_tile, light.half_width) = (tiles.len() as u32, light.half_width * MARGIN);
        let lens = vulkan::perspective(2.0 * light.half_width.atan(), 1.0, NEAR, light.range());
        for &ahead in faces {
            let right =
                ahead.cross(if ahead.y.abs() > 0.99 { Vec3::X } else { Vec3::Y }).normalize();
            let turn = Mat3::from_cols(right, right.cross(ahead), -ahead);
            let eye = Affine3A::from_mat3_translation(turn, light.position.truncate());
            let index = tiles.len() as u32;
            let corner = [index % COLUMNS, index / COLUMNS].map(|it| it * budget.lamp_side);
            tiles.push(Tile { world_to_clip: lens * Mat4::from(eye.inverse()), corner });
        }
    }
    tiles
}
