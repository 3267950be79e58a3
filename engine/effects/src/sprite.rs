use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

/// A corner of a see-through triangle.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Corner {
    /// In the world.
    pub position: Vec3,
    /// From −1 to 1 across a particle.
    pub uv: Vec2,
    /// Linear, and multiplied by how much there is of it. The last number is how much it hides.
    pub color: Vec4,
    /// Sets its ragged pattern apart from others.
    pub seed: f32,
    /// From 0 to 1.
    pub ragged: f32,
}

/// Triangles that are drawn together: one emitter's particles, or a trail.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sprites {
    /// Where they are sorted among other see-through things.
    pub position: Vec3,
    /// Three for each triangle, the farthest first.
    pub corners: Vec<Corner>,
    /// A path in the project, or empty.
    pub image: Arc<str>,
    /// Whether their colour is that of a surface, and not of light.
    pub is_lit: bool,
}

impl Sprites {
    /// The corners go round.
    pub(crate) fn add_quad(&mut self, corners: [Corner; 4]) {
        self.corners.extend([0, 1, 2, 0, 2, 3].map(|it| corners[it]));
    }
}
