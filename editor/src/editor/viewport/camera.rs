use egui::{Key, PointerButton, Response, Ui};
use glam::{Quat, Vec3};
use riposte_render::{Projection, View};
use riposte_world::{Bounds, Camera, EntityId, Transform};
use serde::{Deserialize, Serialize};

use super::picking;
use crate::editor::workspace::Workspace;

const RADIANS_PER_POINT: f32 = 0.006;
const STEEPEST: f32 = 1.55;
const FLYING_SPEED: f32 = 7.0;
/// By their places on a US keyboard.
const FLYING_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::E, Vec3::Y),
    (Key::Q, Vec3::NEG_Y),
];

/// How far behind its pivot an orthographic view still draws, in metres.
const FLAT_DEPTH: f32 = 200.0;

/// The places of the keys that are down. egui itself only keeps what they type.
fn held_places(context: &egui::Context) -> Vec<Key> {
    let id = egui::Id::new("held places");
    let mut held: Vec<(Key, Key)> = context.data_mut(|data| data.get_temp(id)).unwrap_or_default();
    context.input(|input| {
        for event in &input.events {
            if let egui::Event::Key { key, physical_key, pressed, .. } = *event {
                let place = physical_key.unwrap_or(key);
                held.retain(|it| it.0 != place);
                held.extend(pressed.then_some((place, key)));
            }
        }
        // A release may have gone to another pane, or to another window.
        held.retain(|(_, key)| input.key_down(*key));
    });
    let places = held.iter().map(|it| it.0).collect();
    context.data_mut(|data| data.insert_temp(id, held));
    places
}

#[derive(Clone, Copy)]
pub(crate) enum Side {
    Top,
    Front,
    Right,
}

/// Looks at a pivot from a distance. Orbiting keeps the pivot still; flying keeps the eye still.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct EditorCamera {
    pivot: Vec3,
    distance: f32,
    rotation: Quat,
    is_flat: bool,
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
    fn eye(&self) -> Vec3 {
        self.pivot + self.rotation * Vec3::Z * self.distance
    }

    pub(crate) fn view(&self) -> View {
        let mut camera = Camera::default();
        camera.near = (self.distance / 100.0).min(camera.near);
        let mut view =
            View::new(Transform { rotation: self.rotation, ..Transform::at(self.eye()) }, &camera);
        if self.is_flat {
            let half_height = self.distance * (camera.field_of_view.to_radians() / 2.0).tan();
            view.eye.position += self.rotation * Vec3::Z * FLAT_DEPTH;
            view.projection =
                Projection::Orthographic { half_height, far: 4.0 * (self.distance + FLAT_DEPTH) };
        }
        view
    }

    pub(super) fn is_flat(&self) -> bool {
        self.is_flat
    }

    pub(crate) fn toggle_projection(&mut self) {
        self.is_flat ^= true;
    }

    fn frame(&mut self, bounds: Bounds) {
        if bounds.size().is_finite() {
            (self.pivot, self.distance) =
                (bounds.center(), (bounds.size().length() * 1.6).max(2.0));
        }
    }

    fn turn(&mut self, drag: egui::Vec2) {
        self.is_flat &= drag == egui::Vec2::ZERO;
        let elevation = (self.rotation * Vec3::NEG_Z).y.clamp(-1.0, 1.0).asin();
        let pitch = (elevation - drag.y * RADIANS_PER_POINT).clamp(-STEEPEST, STEEPEST) - elevation;
        self.rotation = (Quat::from_rotation_y(-drag.x * RADIANS_PER_POINT)
            * self.rotation
            * Quat::from_rotation_x(pitch))
        .normalize();
    }

    pub(super) fn steer(&mut self, ui: &Ui, response: &Response) {
        let (drag, egui::Modifiers { shift, alt, .. }) =
            (response.drag_delta(), ui.input(|input| input.modifiers));
        let places = held_places(ui.ctx());
        let orbits = response.dragged_by(PointerButton::Middle)
            || (response.dragged_by(PointerButton::Primary) && alt);
        if (orbits && shift) || (self.is_flat && response.dragged_by(PointerButton::Secondary)) {
            self.pivot += self.rotation * Vec3::new(-drag.x, drag.y, 0.0) * self.distance
                / response.rect.height();
        } else if orbits {
            self.turn(drag);
        } else if response.is_pointer_button_down_on()
            && ui.input(|input| input.pointer.secondary_down())
        {
            let eye = self.eye();
            self.turn(drag);
            let held = FLYING_KEYS.iter().filter(|(key, _)| places.contains(key));
            let heading = self.rotation * held.map(|(_, direction)| *direction).sum::<Vec3>();
            let step = FLYING_SPEED
                * ui.input(|input| input.stable_dt.min(0.25))
                * if shift { 4.0 } else { 1.0 };
            self.pivot += eye - self.eye() + heading * step;
            ui.ctx().request_repaint();
        }
        if response.contains_pointer() {
            let scrolled = ui.input(|input| input.smooth_scroll_delta.y);
            self.distance = (self.distance * (-scrolled * 0.003).exp()).clamp(0.05, 1e5);
        }
    }
}

impl Workspace {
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

    pub(crate) fn focus_on_selection(&mut self) {
        let selected = Vec::from_iter(self.selection.ids().cloned());
        self.view.camera.frame(self.with_world(|world| picking::extent(world, &selected)));
        self.play.iter_mut().for_each(|session| session.has_free_camera = true);
    }

    /// A prefab is framed and unfolded, since it may be of any size.
    pub(crate) fn frame_new_scene(&mut self) {
        if let Some(root) = self.top_level() {
            self.view
                .camera
                .frame(picking::extent(&self.preview.sim.world, std::slice::from_ref(&root)));
            self.view.expanded.insert(root);
        }
    }

    /// Where something new goes: on whatever is in the middle of the view.
    pub(crate) fn middle(&self) -> Vec3 {
        let eye = self.view.camera.view().eye;
        self.drop_point((eye.position, eye.rotation * Vec3::NEG_Z))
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
}
