use std::collections::HashSet;

use riposte_world::Entity;

/// What an editor adds to a picture, and leaves out of it. The world knows nothing of them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Aids {
    /// Entities that are not drawn, and give no light.
    pub hidden: HashSet<Entity>,
    /// Entities whose silhouette is drawn, also through walls.
    pub outlined: HashSet<Entity>,
    /// The spacing of a grid, in metres. It lies on the ground or, in a level orthographic view, faces the eye.
    pub grid: Option<f32>,
    /// What is shown in place of the light.
    pub debug: Option<DebugView>,
    /// Whether every pixel visits every light. The picture is the same, and slower.
    pub without_clusters: bool,
    /// Whether nothing is kept from the last picture, skinned ahead, or left out for being hidden.
    /// The picture is the same, and slower.
    pub without_shortcuts: bool,
}

/// A picture of how the picture is made. Their order matches `debug_color` in `shaders/lighting.wesl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugView {
    /// In the world, from 0 at −1 to 1 at +1.
    Normals,
    /// From black, a mirror, to white, matt.
    Roughness,
    /// Black where no light comes from the surroundings.
    Occlusion,
    /// The sun's shadow maps, from the nearest: red, green, blue and yellow.
    Cascades,
    /// The lights that a pixel visits: blue is 1, green 4 and red 16 or more.
    LightCounts,
    /// Each surface behind a pixel adds an eighth of full red, and a little of the rest.
    Overdraw,
}

impl DebugView {
    /// Each, with its name.
    pub const ALL: &[(Self, &str)] = &[
        (Self::Normals, "Normals"),
        (Self::Roughness, "Roughness"),
        (Self::Occlusion, "Occlusion"),
        (Self::Cascades, "Cascades"),
        (Self::LightCounts, "Light counts"),
        (Self::Overdraw, "Overdraw"),
    ];
}
