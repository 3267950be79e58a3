use glam::Quat;
use serde_json::json;

use super::*;

#[test]
fn a_typed_angle_becomes_a_quaternion_and_reset_takes_it_out() {
    let mut driver = Driver::new();
    let turned = driver.click("Crate").fill("Rotation Y", "90").place_of("Crate").rotation;
    assert!(turned.abs_diff_eq(Quat::from_rotation_y(90_f32.to_radians()), 1e-5));
    assert_eq!(
        driver.click("Reset Rotation").components("Crate")["transform"].get("rotation"),
        None
    );
    driver.sees("20 kg");
}

#[test]
fn one_axis_is_set_on_several_entities_and_the_others_stay_their_own() {
    let mut driver = Driver::new();
    driver.click("Crate").holding(CTRL).click("Plate").sees("2 entities").sees("—");
    assert!(!driver.words().contains("Rigid body"));
    driver.fill("Position X", "1,5");
    assert_eq!(
        [driver.place_of("Crate").position, driver.place_of("Plate").position],
        [[1.5, 0.45, 0.0].into(), [1.5, 0.03, -3.0].into()]
    );
    assert!(driver.undo().is_saved());
}

#[test]
fn dragging_a_number_is_one_step() {
    let mut driver = Driver::new();
    let field = driver.click("Crate").at("Mass");
    assert!(
        driver.drag(field, field + egui::vec2(60.0, 0.0)).components("Crate")["rigid_body"]["mass"]
            .as_f64()
            > Some(25.0)
    );
    assert!(driver.undo().is_saved());
}

#[test]
fn entities_and_files_are_picked_from_lists_or_dropped_on_fields() {
    let mut driver = Driver::new();
    let target = |driver: &Driver| driver.components("Camera")["follow_camera"]["target"].clone();
    assert_eq!(target(driver.click("Camera").click("Target").type_line("north")), "north-wall");
    assert_eq!(target(driver.drag_onto("Crate", "Target")), "crate");
    driver.click("Add component").type_line("script").click("Path").click("scripts/player.lua");
    assert_eq!(driver.components("Camera")["script"], json!({ "path": "scripts/player.lua" }));
    assert_eq!(
        driver.drag_onto("pressure_plate.lua", "Path").components("Camera")["script"]["path"],
        "scripts/pressure_plate.lua"
    );
}

#[test]
fn script_properties_and_materials_are_edited() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "scripts/trap.lua",
        "return { properties = { damage = 5, victim = { type = 'entity' } } }",
    );
    let mut driver = sandbox.open();
    driver.drag_onto("trap.lua", "Crate").fill("Damage", "12").drag_onto("Player", "Victim");
    assert_eq!(
        driver.components("Crate")["script"]["properties"],
        json!({ "damage": 12.0, "victim": { "entity": "player" } })
    );

    let material = driver
        .workspace()
        .model_of(&"player".into())
        .map(|it| it.materials[it.primitives[0].material].name.clone())
        .unwrap();
    driver.click("Player").click(&format!("Material {material}")).fill("Glow", "3");
    assert_eq!(
        driver.components("Player")["model"]["materials"],
        json!({ material: { "glow": 3.0 } })
    );
    assert_eq!(driver.errors(), "");
}

#[test]
fn a_number_counts_only_once_it_is_entered() {
    let mut driver = Driver::new();
    driver
        .click("Crate")
        .holding(CTRL)
        .click("Plate")
        .click("Position Z")
        .send(Event::Text("7".into()));
    assert!(driver.press(PLAIN, Key::Escape).is_saved());
    assert_eq!(driver.fill("Position Z", "-3").place_of("Crate").position.z, -3.0);
    assert!(driver.undo().click("Crate").fill("Friction", "0.7").undo().is_saved());
}
