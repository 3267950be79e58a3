use riposte_shell::Placement;

use super::*;

const FILE: &str = "assets/sequences/intro.sequence.json";

fn with_sequence() -> Driver {
    let mut driver = Sandbox::new().open();
    driver.command("new sequence").type_line("intro").click("Add it to the scene").save();
    driver
}

#[test]
fn recorded_keys_scrub_and_leave_the_scene_as_it_is() {
    let mut driver = with_sequence();
    let scene = driver.text();
    driver
        .click("Crate")
        .click("Record")
        .fill("Playhead", "2")
        .fill("Position X", "4")
        .click("Record");
    assert_near(driver.fill("Playhead", "1").place_of("Crate").position, [2.0, 0.45, 0.0], 1e-4);
    // A keyed field takes keys without recording, and any other is the scene's.
    driver.fill("Position Y", "3").click("Crate: position key 1").click("Curve").click("Step");
    assert_eq!(
        (driver.fill("Playhead", "0.9").place_of("Crate").position.x, driver.text()),
        (0.0, scene.clone())
    );
    assert_ne!(driver.fill("Mass", "5").text(), scene);
    driver.undo();
    driver
        .drag(
            driver.at("Crate: position key 2"),
            driver.at("Crate: position key 3") + egui::vec2(90.0, 0.0),
        )
        .save();
    let keys = driver.sandbox.json(FILE)["tracks"][0]["keys"].clone();
    assert_eq!(
        (&keys[0]["curve"], &keys[1]["value"], driver.sandbox.read(SCENE).contains("4.0, 0.45")),
        (&json!("step"), &json!([2.0, 3.0, 0.0]), false)
    );
    assert!(keys[1]["time"].as_f64() > Some(2.0));
    assert_eq!(driver.click("Assets pane").place_of("Crate").position, Vec3::new(0.0, 0.45, 0.0));
}

#[test]
fn a_cutscene_is_put_together_previewed_and_played() {
    let mut driver = with_sequence();
    driver
        .command("add camera")
        .click("Add track")
        .click("Camera cuts")
        .click("Add track")
        .click("Subtitles")
        .fill("Value", "Halt!")
        .click("Cutscene");
    driver.click("Player").click("Add track").click("Clips").click("Value").type_line("Run");
    let foot = |driver: &Driver| {
        driver.workspace().with_world(|world| {
            riposte_animation::Animation::joint(world, world.find("Player").unwrap(), "left_foot")
                .unwrap()
                .translation
        })
    };
    let at_rest = foot(&driver);
    assert!(foot(driver.fill("Playhead", "0.3")).distance(at_rest) > 0.05);
    let mut placements = Vec::new();
    for _ in 0..3 {
        driver.ui.step();
        driver.ui.state_mut().picture(&mut |picture| placements.push(picture.placement()));
    }
    assert!(
        matches!(placements[..], [Placement::Texture(_), Placement::Inset(_)]),
        "{placements:?}"
    );
    driver.click("intro").click("Playing").press(PLAIN, Key::F5);
    assert_eq!(
        driver
            .workspace()
            .with_world(|world| world.name(riposte_world::Camera::active(world)?))
            .unwrap(),
        "Camera 2"
    );
    assert_eq!(driver.errors(), "");
}
