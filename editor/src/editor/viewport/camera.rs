use egui::{Key, PointerButton, Response, Ui};
use glam::{Quat, Vec3};
use riposte_render::View;
use riposte_world::{Bounds, Camera, Transform};

const RADIANS_PER_POINT: f32 = 0.006;
const STEEPEST: f32 = 1.55;
const FLYING_SPEED: f32 = 7.0;
const FLYING_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::E, Vec3::Y),
    (Key::Q, Vec3::NEG_Y),
];

/// Looks at a pivot from a distance. Orbiting keeps the pivot still; flying keeps the eye still.
pub(super) struct EditorCamera {
    pivot: Vec3,
    distance: f32,
    rotation: Quat,
}

impl Default for EditorCamera {
    fn default() -> Self {
        Self {
            pivot: Vec3::ZERO,
            distance: 13.0,
            rotation: Quat::from_rotation_y(0.45) * Quat::from_rotation_x(-0.45),
        }
    }
}

impl EditorCamera {
    fn eye(&self) -> Vec3 {
        self.pivot + self.rotation * Vec3::Z * self.distance
    }

    pub(super) fn view(&self) -> View {
        let mut camera = Camera::default();
        camera.near = (self.distance / 100.0).min(camera.near);
        View::new(Transform { rotation: self.rotation, ..Transform::at(self.eye()) }, &camera)
    }

    pub(super) fn frame(&mut self, bounds: Bounds) {
        if bounds.size().is_finite() {
            (self.pivot, self.distance) =
                (bounds.center(), (bounds.size().length() * 1.6).max(2.0));
        }
    }

    fn turn(&mut self, drag: egui::Vec2) {
        let elevation = (self.rotation * Vec3::NEG_Z).y.clamp(-1.0, 1.0).asin();
        let pitch = (elevation - drag.y * RADIANS_PER_POINT).clamp(-STEEPEST, STEEPEST) - elevation;
        self.rotation = (Quat::from_rotation_y(-drag.x * RADIANS_PER_POINT)
            * self.rotation
            * Quat::from_rotation_x(pitch))
        .normalize();
    }

    /// `may_orbit` is false while the left button belongs to a gizmo.
    pub(super) fn steer(&mut self, ui: &Ui, response: &Response, may_orbit: bool) {
        let (drag, shift) = (response.drag_delta(), ui.input(|input| input.modifiers.shift));
        let left = response.dragged_by(PointerButton::Primary) && may_orbit;
        if response.dragged_by(PointerButton::Middle) || (left && shift) {
            self.pivot += self.rotation * Vec3::new(-drag.x, drag.y, 0.0) * self.distance
                / response.rect.height();
        } else if left {
            self.turn(drag);
        } else if response.is_pointer_button_down_on()
            && ui.input(|input| input.pointer.secondary_down())
        {
            let eye = self.eye();
            self.turn(drag);
            let held = FLYING_KEYS.iter().filter(|(key, _)| ui.input(|input| input.key_down(*key)));
            let heading = self.rotation * held.map(|(_, direction)| *direction).sum::<Vec3>();
            let step = FLYING_SPEED
                * ui.input(|input| input.stable_dt.min(0.25))
                * if shift { 4.0 } else { 1.0 };
            self.pivot += eye - self.eye() + heading * step;
            ui.ctx().request_repaint();
        }
        if response.hovered() {
            let scrolled = ui.input(|input| input.smooth_scroll_delta.y);
            self.distance = (self.distance * (-scrolled * 0.003).exp()).clamp(0.05, 1e5);
        }
    }
}
