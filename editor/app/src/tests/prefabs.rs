use serde_json::json;

use super::*;

const PLATE: &str = "assets/prefabs/plate.prefab.json";

fn with_prefab() -> Driver {
    let mut driver = Driver::new();
    driver.click("Plate").command("make prefab").press(PLAIN, Key::Enter);
    driver
}

fn intensities(driver: &Driver) -> Vec<f32> {
    driver.workspace().with_world(|world| {
        world
            .named("Plate light")
            .map(|it| world.ecs.get::<&riposte_world::PointLight>(it).unwrap().intensity)
            .collect()
    })
}

#[test]
fn an_override_is_shown_survives_reparenting_and_is_reverted_or_applied() {
    let mut driver = with_prefab();
    assert_near(driver.place_of("Plate light").position, [0.0, 1.71, -3.0], 1e-4);
    driver.drag(driver.at("plate.prefab.json"), driver.on_screen([3.0, 0.0, 1.0]));
    driver
        .click("Fold Plate")
        .click("Plate light")
        .fill("Intensity", "9")
        .drag_onto("Plate", "Walls");
    assert_eq!(intensities(driver.sees("Plate light: Point light intensity")), [9.0, 0.0]);
    assert_eq!(intensities(driver.click("Revert Plate light: Point light intensity")), [0.0, 0.0]);
    assert_eq!(
        intensities(driver.undo().click("Apply Plate light: Point light intensity")),
        [9.0, 9.0]
    );
    assert_eq!(intensities(driver.undo()), [9.0, 0.0]);

    driver.press(CTRL, Key::Y).save();
    assert_eq!(
        driver.sandbox.json(PLATE)["entities"][1]["components"]["point_light"]["intensity"],
        9.0
    );
    assert!(!driver.sandbox.read(SCENE).contains("overrides"));
    assert_eq!(driver.errors(), "");
}

#[test]
fn prefabs_nest_follow_their_tabs_and_unpack() {
    let mut driver = with_prefab();
    driver.holding(CTRL).click("Crate").command("make prefab").fill("File name", "puzzle");
    assert!(driver.sandbox.read("assets/prefabs/puzzle.prefab.json").contains(PLATE));
    driver.double_click("plate.prefab.json").click("Plate light").fill("Intensity", "4");
    driver.drag(driver.at("puzzle.prefab.json"), driver.at("Plate"));
    assert!(driver.errors().contains("would contain itself"));

    assert_eq!(intensities(driver.click("Tab main.scene.json")), [4.0]);
    assert_eq!(driver.click_at(driver.on_screen([0.0, 0.6, 0.2])).selected(), ["puzzle"]);
    assert!(!driver.click("Unpack").text().contains("prefab"));
    assert_near(driver.place_of("Plate light").position, [0.0, 1.71, -3.0], 1e-4);
}

#[test]
fn overrides_survive_a_re_export_that_reorders_the_model() {
    let model = |names: [&str; 2]| {
        let part = |material| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": material }] });
        json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0, 1] }], "meshes": [part(0), part(1)],
            "nodes": [{ "name": names[0], "mesh": 0 }, { "name": names[1], "mesh": 1 }], "materials": names.map(|name| json!({ "name": name })),
            "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "door.bin", "byteLength": 36 }],
        }).to_string()
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "assets/door.bin",
        bytemuck::cast_slice(&[0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
    );
    let mut driver = sandbox.write("assets/door.gltf", model(["Wood", "Iron"])).open();
    driver.double_click("door.gltf").command("make prefab").press(PLAIN, Key::Enter);
    driver
        .click("Material Iron")
        .fill("Glow", "2")
        .click("Hidden nodes")
        .click("Wood")
        .press(PLAIN, Key::Escape);

    let look = |driver: &Driver| {
        driver.workspace().with_world(|world| {
            let visual =
                world.ecs.get::<&riposte_assets::Visual>(world.find("door").unwrap()).unwrap();
            let shown: Vec<_> =
                visual.parts().map(|it| visual.model().nodes[it.node].name.clone()).collect();
            (shown, visual.repainted()[0].1.name.clone(), visual.repainted()[0].0)
        })
    };
    let (shown, glowing, index) = look(&driver);
    assert_eq!((&shown[..], glowing.as_str()), (&["Iron".to_owned()][..], "Iron"));
    sandbox.write("assets/door.gltf", model(["Iron", "Wood"]) + "\n");
    while look(driver.poll()).2 == index {}
    assert_eq!(look(&driver), (shown, glowing, index - 1));
}
