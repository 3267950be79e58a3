use glam::{Quat, Vec3};
use riposte_world::Bounds;
use serde::{Deserialize, Serialize};

/// Looks at a pivot from a distance. Orbiting keeps the pivot still; flying keeps the eye still.
#[derive(Clone, Serialize, Deserialize)]
pub struct EditorCamera {
    pub pivot: Vec3,
    pub distance: f32,
    pub rotation: Quat,
    pub is_flat: bool,
}

impl Default for EditorCamera {
    fn default() -> Self {
        Self {
            pivot: Vec3::ZERO,
            distance: 13.0,
            is_flat: false,
            rotation: Quat::from_rotation_y(0.45) * Quat::from_rotation_x(-0.45),
        }
    }
}

impl EditorCamera {
    pub fn eye(&self) -> Vec3 {
        self.pivot + self.rotation * Vec3::Z * self.distance
    }

    pub fn frame(&mut self, bounds: Bounds) {
        if bounds.size().is_finite() {
            (self.pivot, self.distance) =
                (bounds.center(), (bounds.size().length() * 1.6).max(2.0));
        }
    }
}
