//! Orbiting, panning and flying the editor's camera.

use egui::{Key, PointerButton, Response, Ui};
use glam::{Quat, Vec3};
use riposte_documents::EditorCamera;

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

fn turn(camera: &mut EditorCamera, drag: egui::Vec2) {
    camera.is_flat &= drag == egui::Vec2::ZERO;
    let elevation = (camera.rotation * Vec3::NEG_Z).y.clamp(-1.0, 1.0).asin();
    let pitch = (elevation - drag.y * RADIANS_PER_POINT).clamp(-STEEPEST, STEEPEST) - elevation;
    camera.rotation = (Quat::from_rotation_y(-drag.x * RADIANS_PER_POINT)
        * camera.rotation
        * Quat::from_rotation_x(pitch))
    .normalize();
}

pub(super) fn steer(camera: &mut EditorCamera, ui: &Ui, response: &Response) {
    let (drag, egui::Modifiers { shift, alt, .. }) =
        (response.drag_delta(), ui.input(|input| input.modifiers));
    let places = held_places(ui.ctx());
    let orbits = response.dragged_by(PointerButton::Middle)
        || (response.dragged_by(PointerButton::Primary) && alt);
    if (orbits && shift) || (camera.is_flat && response.dragged_by(PointerButton::Secondary)) {
        camera.pivot += camera.rotation * Vec3::new(-drag.x, drag.y, 0.0) * camera.distance
            / response.rect.height();
    } else if orbits {
        turn(camera, drag);
    } else if response.is_pointer_button_down_on()
        && ui.input(|input| input.pointer.secondary_down())
    {
        let eye = camera.eye();
        turn(camera, drag);
        let held = FLYING_KEYS.iter().filter(|(key, _)| places.contains(key));
        let heading = camera.rotation * held.map(|(_, direction)| *direction).sum::<Vec3>();
        // From further off, as over a terrain, it is quicker.
        let step = FLYING_SPEED.max(camera.distance / 2.0)
            * ui.input(|input| input.stable_dt.min(0.25))
            * if shift { 4.0 } else { 1.0 };
        camera.pivot += eye - camera.eye() + heading * step;
        ui.ctx().request_repaint();
    }
    if response.contains_pointer() {
        let scrolled = ui.input(|input| input.smooth_scroll_delta.y);
        camera.distance = (camera.distance * (-scrolled * 0.003).exp()).clamp(0.05, 1e5);
    }
}
