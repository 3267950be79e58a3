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
}
