use egui::vec2;
use glam::Quat;
use serde_json::json;

use super::*;

#[test]
fn a_click_selects_the_nearest_triangle_of_a_posed_mesh() {
    let mut driver = Driver::new();
    for (point, expected) in [
        ([0.0, 1.6, 3.0], "Player"),
        ([0.36, 0.3, 3.0], "Ground"),
        ([0.0, 0.6, 0.0], "Crate"),
        ([3.0, 5.0, -3.0], "Sun"),
    ] {
        let place = driver.on_screen(point);
        assert_eq!(driver.press(PLAIN, Key::Escape).click_at(place).selected(), [expected]);
    }
}

#[test]
fn a_box_selects_what_it_encloses_and_shift_adds() {
    let mut driver = Driver::new();
    let around = egui::Rect::from_points(
        &[[0.0, 1.9, 3.0], [0.0, 0.0, 3.0], [0.0, 1.0, 0.0]].map(|it| driver.on_screen(it)),
    )
    .expand(62.0);
    assert_eq!(driver.drag(around.min, around.max).selected(), ["Player", "Crate"]);
    let wall = driver.on_screen([-2.0, 1.0, -6.7]);
    assert_eq!(
        driver.holding(Modifiers::SHIFT).click_at(wall).selected(),
        ["Player", "Crate", "North wall"]
    );
}

#[test]
fn what_is_hidden_or_locked_is_clicked_through_and_the_scene_does_not_change() {
    let mut driver = Driver::new();
    let place = driver.on_screen([0.0, 0.6, 0.0]);
    assert_eq!(driver.click("Hide Crate").click_at(place).selected(), ["Ground"]);
    assert!(
        driver.press(PLAIN, Key::Escape).click("Lock Ground").click_at(place).selected().is_empty()
    );
    assert_eq!(driver.press(Modifiers::SHIFT, Key::H).click_at(place).selected(), ["Crate"]);
    assert!(driver.is_saved());
}

#[test]
fn each_gizmo_drag_changes_one_thing_and_is_one_undo_step() {
    let mut driver = Driver::new();
    let (before, text) = (driver.click("Crate").place_of("Crate"), driver.text());
    let (middle, up) = (driver.on_screen(before.position), vec2(0.0, -1.0));
    let moved = driver
        .drag(middle + up * 55.0, driver.on_screen(before.position + Vec3::Y) + up * 55.0)
        .place_of("Crate");
    assert_near(moved.position, before.position + Vec3::Y, 0.1);
    assert_eq!((moved.position.with_y(0.0), driver.undo().text()), (Vec3::ZERO, text.clone()));

    let scaled =
        driver.click("Scale").drag(middle + up * 45.0, middle + up * 90.0).place_of("Crate");
    assert_near(scaled.scale, before.scale * Vec3::new(1.0, 2.0, 1.0), 0.05);
    assert_eq!(driver.undo().text(), text);

    // The ring about Y passes in front of the middle, and so below it on the screen.
    let turned = driver
        .press(PLAIN, Key::E)
        .holding(CTRL)
        .drag(middle + vec2(15.0, 33.0), middle + vec2(60.0, 25.0))
        .place_of("Crate");
    let degrees = turned.rotation.angle_between(Quat::IDENTITY).to_degrees();
    assert!(
        degrees > 20.0 && (degrees / 15.0 - (degrees / 15.0).round()).abs() < 0.01,
        "{degrees}"
    );
    assert_near(turned.rotation * Vec3::Y, Vec3::Y, 1e-4);
    assert_eq!(driver.undo().text(), text);
    assert!(driver.is_saved());
    assert_eq!(driver.press(CTRL, Key::Y).place_of("Crate"), turned);
}

#[test]
fn several_move_together_and_snap_to_the_grid_in_a_top_view() {
    let mut driver = Driver::new();
    driver.click("Crate").holding(CTRL).click("Plate").press(PLAIN, Key::Num7).press(PLAIN, Key::G);
    let handle = driver.on_screen([0.0, 0.0, -1.5]) + vec2(55.0, 0.0);
    driver
        .drag(handle, handle + (driver.on_screen([2.06, 0.0, 0.0]) - driver.on_screen(Vec3::ZERO)));
    assert_eq!(driver.components("Crate")["transform"]["position"], json!([2.0, 0.45, 0.0]));
    assert_eq!(driver.components("Plate")["transform"]["position"], json!([2.0, 0.03, -3.0]));
}

#[test]
fn local_axes_follow_the_entity() {
    let mut driver = Driver::new();
    driver.click("Crate").fill("Rotation Y", "45").click("Local axes").press(PLAIN, Key::Num7);
    let (middle, way) = (driver.on_screen(Vec3::ZERO), vec2(1.0, -1.0).normalized());
    let moved = driver
        .drag(middle + way * 55.0, middle + way * 55.0 + vec2(150.0, 0.0))
        .place_of("Crate")
        .position;
    assert!(moved.x > 0.5 && (moved.x + moved.z).abs() < 1e-3, "{moved}");
}

#[test]
fn the_camera_s_buttons_do_not_drag_a_dot() {
    let mut driver = Driver::new();
    let landing = driver.click("Crate").on_screen([-5.0, 0.8, -5.0]);
    for button in [egui::PointerButton::Middle, egui::PointerButton::Secondary] {
        assert!(driver.drag_with(button, driver.at("Slide over surfaces"), landing).is_saved());
    }
}

#[test]
fn the_middle_dot_slides_things_onto_surfaces_and_end_drops_them() {
    let mut driver = Driver::new();
    let landing = driver.click("Crate").on_screen([-5.0, 0.8, -5.0]);
    assert_near(
        driver.drag(driver.at("Slide over surfaces"), landing).place_of("Crate").position,
        [-5.0, 1.25, -5.0],
        0.03,
    );
    driver.fill("Position X", "4").click("Crate").press(PLAIN, Key::End);
    assert_near(driver.place_of("Crate").position, [4.0, 0.45, -5.0], 0.03);
}

#[test]
fn a_face_is_dragged_and_the_opposite_one_stays() {
    let mut driver = Driver::new();
    driver.click("Crate").press(PLAIN, Key::T).press(PLAIN, Key::G);
    driver.drag(driver.at("+X face"), driver.on_screen([3.04, 0.45, 0.0]));
    let Transform { position, scale, .. } = driver.place_of("Crate");
    assert_near(position + scale / 2.0, [3.0, 0.9, 0.45], 1e-4);
    assert_near(position - scale / 2.0, [-0.45, 0.0, -0.45], 1e-4);
    assert!(driver.undo().is_saved());
}

#[test]
fn lights_cameras_and_colliders_have_handles() {
    let mut driver = Driver::new();
    let light =
        driver.command("add point light").fill("Range", "2").place_of("Point light").position;
    driver.drag(driver.at("Light range"), driver.on_screen(light + Vec3::X * 3.0));
    assert_eq!(driver.components("Point light")["point_light"]["range"], 3.0);

    let trigger =
        driver.command("add trigger").click("Resize by faces").place_of("Trigger").position;
    driver.drag(driver.at("Collider +Y face"), driver.on_screen(trigger + Vec3::Y * 2.0));
    let collider = &driver.components("Trigger")["collider"];
    assert_eq!(
        (&collider["size"], &collider["offset"]),
        (&json!([2.0, 3.0, 2.0]), &json!([0.0, 0.5, 0.0]))
    );

    let knob = driver.command("add camera").at("Field of view");
    let widened =
        driver.drag(knob, knob - vec2(0.0, 40.0)).components("Camera 2")["camera"]["field_of_view"]
            .as_f64();
    assert!(widened > Some(60.0), "{widened:?}");
}

#[test]
fn the_camera_orbits_flies_and_focuses() {
    let mut driver = Driver::new();
    let (pivot, corner) = (driver.on_screen(Vec3::ZERO), driver.on_screen(Vec3::X * 3.0));
    driver.drag_with(PointerButton::Middle, pivot, pivot + vec2(120.0, 0.0));
    assert!(
        driver.on_screen(Vec3::ZERO).distance(pivot) < 0.1
            && driver.on_screen(Vec3::X * 3.0).distance(corner) > 20.0
    );
    driver.ui.key_down(Key::D);
    driver.drag_with(PointerButton::Secondary, pivot, pivot + vec2(0.0, 8.0));
    assert!(driver.on_screen(Vec3::ZERO).x < pivot.x - 20.0);
    driver.ui.key_up(Key::D);
    // On a French keyboard, the key at the place of A types Q.
    let (before, physical_key) = (driver.on_screen(Vec3::ZERO), Some(Key::A));
    let key = |pressed| egui::Event::Key {
        key: Key::Q,
        physical_key,
        pressed,
        repeat: false,
        modifiers: PLAIN,
    };
    driver.send(key(true)).drag_with(PointerButton::Secondary, pivot, pivot + vec2(0.0, -8.0));
    assert!(driver.send(key(false)).on_screen(Vec3::ZERO).x > before.x + 20.0);
    assert!(
        driver.click("Crate").press(PLAIN, Key::F).on_screen([0.0, 0.45, 0.0]).distance(pivot)
            < 0.5
    );
}
