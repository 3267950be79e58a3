//! The editor's own camera, and the places that it points at.

use std::collections::HashSet;

use glam::{Quat, Vec3};
use riposte_documents::{
    EditorCamera,
    scene::{
        picking::{self, Ray, nearest_surface},
        tidy,
    },
};
use riposte_render::{Projection, View};
use riposte_world::{Camera, Entity, EntityId, Transform};

use super::Workspace;

/// How far behind its pivot an orthographic view still draws, in metres.
const FLAT_DEPTH: f32 = 200.0;
/// How far ahead something is put when the pointer is over the sky, in metres.
const ARM_LENGTH: f32 = 10.0;

#[derive(Clone, Copy)]
pub(crate) enum Side {
    Top,
    Front,
    Right,
}

fn view_of(own: &EditorCamera) -> View {
    let mut camera = Camera::default();
    camera.near = (own.distance / 100.0).min(camera.near);
    let mut view =
        View::new(Transform { rotation: own.rotation, ..Transform::at(own.eye()) }, &camera);
    if own.is_flat {
        let half_height = own.distance * (camera.field_of_view.to_radians() / 2.0).tan();
        view.eye.position += own.rotation * Vec3::Z * FLAT_DEPTH;
        view.set_back = FLAT_DEPTH + 0.75 * own.distance;
        view.projection =
            Projection::Orthographic { half_height, far: 4.0 * (own.distance + FLAT_DEPTH) };
    }
    view
}

impl Workspace {
    /// Whether the pointer is the editor's, and not the game's.
    pub(crate) fn is_inspectable(&self) -> bool {
        self.play.as_ref().is_none_or(|it| it.is_paused || it.looping.is_some())
    }

    pub(crate) fn has_own_camera(&self) -> bool {
        self.play.as_ref().is_none_or(|it| it.has_free_camera)
    }

    pub(crate) fn shown_view(&self) -> View {
        if self.has_own_camera() { view_of(&self.view.camera) } else { self.with_world(View::of) }
    }

    /// From the same side twice, it looks from the opposite one.
    pub(crate) fn look_from(&mut self, side: Side) {
        let (camera, quarter) = (&mut self.view.camera, std::f32::consts::FRAC_PI_2);
        let [near, far] = match side {
            Side::Top => [-quarter, quarter].map(Quat::from_rotation_x),
            Side::Front => [0.0, 2.0 * quarter].map(Quat::from_rotation_y),
            Side::Right => [quarter, -quarter].map(Quat::from_rotation_y),
        };
        (camera.rotation, camera.is_flat) =
            (if camera.is_flat && camera.rotation == near { far } else { near }, true);
    }

    pub(crate) fn view_name(&self) -> &'static str {
        let camera = &self.view.camera;
        if !camera.is_flat {
            return "Perspective";
        }
        let sides = [
            (Vec3::Y, "From above"),
            (Vec3::NEG_Y, "From below"),
            (Vec3::Z, "From the front"),
            (Vec3::NEG_Z, "From behind"),
            (Vec3::X, "From the right"),
            (Vec3::NEG_X, "From the left"),
        ];
        let side = sides.iter().find(|it| it.0.abs_diff_eq(camera.rotation * Vec3::Z, 1e-3));
        side.map_or("Orthographic", |it| it.1)
    }

    pub(crate) fn focus_on_selection(&mut self) {
        let selected = Vec::from_iter(self.selection.ids().cloned());
        let bounds = self.with_world(|world| picking::extent(world, &selected));
        self.view.camera.frame(bounds);
        self.play.iter_mut().for_each(|session| session.has_free_camera = true);
    }

    /// Where something new goes: on whatever is in the middle of the view.
    pub(crate) fn middle(&self) -> Vec3 {
        let eye = view_of(&self.view.camera).eye;
        self.drop_point((eye.position, eye.rotation * Vec3::NEG_Z))
    }

    /// Uses a file as if it had been dropped in the middle of the view.
    pub(crate) fn use_file_in_view(&mut self, path: &str, target: Option<&EntityId>) {
        let middle = self.middle();
        self.use_file(path, middle, target);
    }

    /// Puts the selection where the editor's camera is, looking the same way.
    pub(crate) fn move_to_view(&mut self) {
        let (camera, roots): (_, Vec<EntityId>) = (&self.view.camera, self.selected_roots());
        let eye = Transform { rotation: camera.rotation, ..Transform::at(camera.eye()) };
        self.edit("Move to the view", None, |draft, workspace| {
            let world = &workspace.preview.sim.world;
            for (id, entity) in roots.iter().filter_map(|id| Some((id, world.entity(id)?))) {
                let old = world.transform(entity);
                draft.transform(
                    id,
                    old,
                    Transform { scale: old.scale, ..world.local_for(entity, eye) },
                );
            }
        });
    }

    /// The surface that a ray meets, or else the ground plane, and its normal. Along the surface, the
    /// point is on the grid if `snaps`, and otherwise on whole centimetres.
    pub(crate) fn surface(&self, ray: Ray, ignored: &HashSet<Entity>, snaps: bool) -> (Vec3, Vec3) {
        let ((origin, direction), hidden) = (ray, self.hidden_entities());
        let hit = nearest_surface(&self.preview.sim.world, ray, |it| {
            !hidden.contains(&it) && !ignored.contains(&it)
        });
        let to_ground =
            Some(-origin.y / direction.y).filter(|distance| (0.0..1000.0).contains(distance));
        let ahead = if self.view.camera.is_flat { -origin.dot(direction) } else { ARM_LENGTH };
        let (point, normal) = hit
            .map_or((origin + direction * to_ground.unwrap_or(ahead), Vec3::Y), |hit| {
                (hit.point, hit.normal)
            });
        let step = if snaps { self.preferences.grid_step } else { 0.01 };
        let rounded = (point / step).round() * step;
        let upon = rounded - normal * (rounded - point).dot(normal);
        (tidy((upon * 1e3).round() / 1e3), normal)
    }

    pub(crate) fn drop_point(&self, ray: Ray) -> Vec3 {
        self.surface(ray, &HashSet::new(), self.preferences.snaps).0
    }
}
