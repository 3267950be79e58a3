use glam::{Affine3A, Mat4, Vec2, Vec3, camera::rh::proj::vulkan};
use riposte_world::{Camera, Transform, World};

/// How the world is flattened onto the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Far things are smaller, and nothing is too far to draw.
    Perspective {
        /// The vertical field of view, in radians.
        field_of_view: f32,
    },
    /// Far things are as large as near ones.
    Orthographic {
        /// Half of the height that is seen, in metres.
        half_height: f32,
        /// The distance to the farthest thing drawn, in metres.
        far: f32,
    },
}

/// A point of view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Where the eye is. It looks along -Z, and its scale is ignored.
    pub eye: Transform,
    /// How the world is flattened.
    pub projection: Projection,
    /// The distance to the nearest thing drawn, in metres.
    pub near: f32,
    /// How far an orthographic view's eye lies behind the place that detail is chosen for, in metres.
    pub set_back: f32,
    /// Whether to leave the background at alpha 0.
    pub transparent: bool,
    /// The width of its lens, and the distance that is sharp, in metres. With no width, all is.
    pub focus: [f32; 2],
}

impl View {
    /// Through a camera.
    pub fn new(eye: Transform, camera: &Camera) -> Self {
        let projection =
            Projection::Perspective { field_of_view: camera.field_of_view.to_radians() };
        Self {
            eye,
            projection,
            set_back: 0.0,
            near: camera.near,
            transparent: false,
            focus: [camera.aperture, camera.focus],
        }
    }

    /// Through the world's active camera or, if it has none, looking at the origin.
    pub fn of(world: &World) -> Self {
        Camera::displayed_view(world).map(|(eye, lens)| Self::new(eye, &lens)).unwrap_or_else(
            || {
                let position = Vec3::new(0.0, 4.0, 10.0);
                Self::new(Transform::at(position).looking_along(-position), &Camera::default())
            },
        )
    }

    /// From the eye's space to the world's.
    pub fn eye_to_world(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.eye.rotation, self.eye.position)
    }

    /// From the world to Vulkan's clip space, in which y points down. Depth runs from 1 at the near
    /// plane towards 0, which spreads a float's precision evenly.
    pub fn world_to_clip(&self, aspect: f32) -> Mat4 {
        self.eye_to_clip(aspect) * Mat4::from(self.eye_to_world().inverse())
    }

    pub(crate) fn eye_to_clip(&self, aspect: f32) -> Mat4 {
        match self.projection {
            Projection::Perspective { field_of_view } => {
                vulkan::perspective_infinite_reverse(field_of_view, aspect, self.near)
            }
            Projection::Orthographic { half_height: up, far } => {
                vulkan::orthographic(-up * aspect, up * aspect, -up, up, far, self.near)
            }
        }
    }

    /// The point at a distance ahead of the eye that lands on a place in the picture, from (0, 0) at
    /// its top left to (1, 1).
    pub fn point_at(&self, place: Vec2, distance: f32, aspect: f32) -> Vec3 {
        let across =
            (place * 2.0 - 1.0) * Vec2::new(1.0, -1.0) * self.half_extent(distance, aspect);
        self.eye_to_world().transform_point3(across.extend(-distance))
    }

    /// Half of the width and of the height that are seen at a distance.
    pub(crate) fn half_extent(&self, distance: f32, aspect: f32) -> Vec2 {
        let half_height = match self.projection {
            Projection::Perspective { field_of_view } => (field_of_view / 2.0).tan() * distance,
            Projection::Orthographic { half_height, .. } => half_height,
        };
        Vec2::new(aspect, 1.0) * half_height
    }

    pub(crate) fn forward(&self) -> Vec3 {
        self.eye.rotation * Vec3::NEG_Z
    }

    /// The place whose distance decides the detail of things.
    pub(crate) fn vantage(&self) -> Vec3 {
        self.eye.position + self.forward() * self.set_back
    }
}
