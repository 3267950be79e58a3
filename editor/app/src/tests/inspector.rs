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

/// Selects two entities that differ in a field of each kind.
fn with_mixed_fields() -> Driver {
    let sandbox = Sandbox::new();
    let script = "return { properties = { damage = 5, label = '', words = { type = 'strings' },
        tint = { type = 'color' }, victim = { type = 'entity' }, spot = { type = 'vec3' },
        turn = { type = 'quat' } } }";
    let entity = |name: &str, number: f32, turn: [f32; 4]| {
        let properties = json!({
            "damage": number, "label": name, "words": [name], "tint": [number, 0.3, 0.7],
            "victim": { "entity": name }, "spot": [number, 0.00004, 0], "turn": turn,
        });
        let script = json!({ "path": "scripts/trap.lua", "properties": properties });
        json!({ "id": name, "name": name, "components": { "script": script } })
    };
    let mut scene = sandbox.json(SCENE);
    scene["entities"].as_array_mut().unwrap().extend([
        entity("Left", 0.5, [0.0, 0.0, 0.0, 1.0]),
        entity("Right", 0.12345, [0.0, 0.6, 0.0, 0.8]),
    ]);
    let mut driver =
        sandbox.write("scripts/trap.lua", script).write(SCENE, scene.to_string()).open();
    driver.click("Left").holding(CTRL).click("Right");
    driver
}

fn properties(driver: &Driver, name: &str) -> [Value; 2] {
    ["Left", "Right"].map(|it| driver.components(it)["script"]["properties"][name].clone())
}

#[test]
fn what_is_no_value_changes_nothing_in_a_mixed_field() {
    let mut driver = with_mixed_fields();
    for field in ["Damage", "Spot X", "Turn Y"] {
        for text in ["abc", "1.2.3", "nan", "1e99", " "] {
            assert!(driver.fill(field, text).is_saved(), "{text} in {field}");
        }
    }
    for (field, text) in [("Label", " "), ("Words", ",")] {
        driver.click(field).press(PLAIN, Key::Backspace).type_line(text);
        assert!(driver.is_saved(), "{field}");
    }
}

#[test]
fn a_field_that_is_only_entered_and_left_changes_nothing() {
    let mut driver = with_mixed_fields();
    for selection in ["both", "one"] {
        for field in ["Damage", "Spot X", "Spot Y", "Turn Y", "Label", "Words", "Tint", "Victim"] {
            for key in [Key::Enter, Key::Tab] {
                driver.click(field).press(PLAIN, key).click("Inspector pane");
                assert!(driver.is_saved(), "{key:?} in {field} of {selection}");
            }
        }
        driver.click("Right");
    }
}

#[test]
fn a_typed_value_goes_to_all_even_if_it_is_one_s_own_or_the_one_shown() {
    let mut driver = with_mixed_fields();
    driver.click("Damage").send(Event::Text("0.12345".into())).press(PLAIN, Key::Tab);
    assert_eq!(properties(&driver, "damage"), [0.12345, 0.12345]);
    assert_eq!(properties(driver.fill("Damage", "0.123"), "damage"), [0.123, 0.123]);
    assert_eq!(properties(driver.fill("Label", "Trap"), "label"), ["Trap", "Trap"]);
}

#[test]
fn one_morph_or_node_is_set_on_several_entities_and_the_others_stay_their_own() {
    let sandbox = Sandbox::new();
    let entity = |name: &str, weight: f32| {
        let model =
            json!({ "path": "assets/models/adventurer.glb", "hidden_nodes": [name, "hat"] });
        let animator = json!({ "morphs": { "smile": weight, "blink": weight } });
        json!({ "id": name, "name": name, "components": { "model": model, "animator": animator } })
    };
    let mut scene = sandbox.json(SCENE);
    scene["entities"].as_array_mut().unwrap().extend([entity("Left", 0.25), entity("Right", 0.5)]);
    let mut driver = sandbox.write(SCENE, scene.to_string()).open();
    assert!(driver.click("Left").holding(CTRL).click("Right").fill("Morphs smile", "x").is_saved());
    driver.fill("Morphs smile", "1").click("Hidden nodes").click("hat");
    let left = driver.components("Left");
    assert_eq!(left["animator"]["morphs"], json!({ "smile": 1.0, "blink": 0.25 }));
    assert_eq!(left["model"]["hidden_nodes"], json!(["Left"]));
}

#[test]
fn one_clip_of_a_shared_graph_is_overridden_for_one_character() {
    let mut driver = Sandbox::new().open();
    for (prefab, x) in [("hero.prefab.json", 2.0), ("foe.prefab.json", -2.0)] {
        driver.fill("Search files", prefab);
        driver.drag(driver.at(prefab), driver.on_screen([x, 0.0, 1.0]));
    }
    driver.click("Hero").click("Clips").click("Backslash").type_line("Wave");
    assert_eq!(driver.components("Hero")["animator"]["clips"], json!({ "Backslash": "Wave" }));
    assert!(driver.components("Foe")["animator"]["clips"].is_null());
    assert_eq!(driver.sees("Clips (1 overridden)").errors(), "");
}

#[test]
fn a_resistance_is_added_set_and_taken_away() {
    let mut driver = Driver::new();
    driver.click("Crate").click("Add component").type_line("breakable");
    driver.fill("Add a type, such as fire", "fire").fill("Resistances fire", "-1");
    assert_eq!(driver.components("Crate")["breakable"]["resistances"], json!({ "fire": -1.0 }));
    assert_eq!(driver.click("fire").components("Crate")["breakable"]["resistances"], json!({}));
}
