use egui::vec2;
use serde_json::json;

use super::*;

const GRAPH: &str = "assets/graphs/player.graph.json";

#[test]
fn a_locomotion_graph_is_built_and_shows_its_live_values() {
    let mut driver = Driver::new();
    driver
        .click("Player")
        .click("Create a new graph")
        .press(PLAIN, Key::Enter)
        .click("Add blend")
        .sees("its blend has no clips");
    driver
        .fill("State name", "move")
        .click("Add a clip")
        .click("Walk")
        .click("Add a clip")
        .click("Run");
    driver.drag(
        driver.at("Point Run"),
        driver.at("Point Run") + (driver.at("Point Walk") - driver.at("Point Run")) / 2.0,
    );
    driver.drag_onto("Join idle", "State move").fill("speed > 2, not grounded", "pace > 0.1");
    driver
        .drag_onto("Join move", "State idle")
        .fill("speed > 2, not grounded", "pace <= 0.1")
        .fill("Fade", "0.3");
    driver.drag(driver.at("State move"), driver.at("State move") + vec2(0.0, 100.0)).save();
    let graph = driver.sandbox.json(GRAPH);
    assert_eq!(
        graph["states"]["move"]["blend"],
        json!({ "x": "pace", "clips": [{ "clip": "Walk", "x": 0.0 }, { "clip": "Run", "x": 0.5 }] })
    );
    assert_eq!(
        graph["transitions"],
        json!([{ "from": "idle", "to": "move", "when": "pace > 0.1" }, { "from": "move", "to": "idle", "when": "pace <= 0.1", "fade": 0.3 }])
    );
    assert!(graph["states"]["move"]["position"][1].as_i64() >= Some(100));

    driver.press(PLAIN, Key::F5).sees("State idle, playing").ui.key_down(Key::D);
    driver.ui.run_steps(60);
    assert_eq!(driver.sees("State move, playing").sees("1.70").errors(), "");
}

#[test]
fn a_blend_over_a_plane_does_not_widen_its_panel() {
    let mut driver = Driver::new();
    let before = driver.command("fighter.graph").click("State roll").at("State name");
    driver.click("State move").ui.run_steps(100);
    assert!((driver.at("State name").x - before.x).abs() < 2.0);
}

#[test]
fn renaming_and_deleting_mend_every_name_in_a_graph() {
    let sandbox = Sandbox::new();
    let graph = |ground: &str, speed: &str| {
        json!({
            "version": 1, "parameters": { speed: 0, "speedy": false }, "start": ground,
            "states": {
                ground: { "start": "run", "states": { "run": { "speed_parameter": speed } }, "transitions": [{ "from": "run", "to": "air", "when": "not speedy" }] },
                "air": {},
            },
            "transitions": [{ "from": ["air", format!("{ground}/run")], "to": ground, "when": format!("{speed} > 1") }],
        })
    };
    let mut driver = sandbox.write(GRAPH, graph("ground", "speed").to_string()).open();
    driver
        .double_click("player.graph.json")
        .click("State ground")
        .fill("State name", "floor")
        .fill("Name of speed", "pace")
        .save();
    assert_eq!(sandbox.json(GRAPH), graph("floor", "pace"));

    driver.click("State air").press(PLAIN, Key::Delete).save();
    assert_eq!(sandbox.json(GRAPH)["transitions"][0]["from"], "floor/run");
    assert_eq!(sandbox.json(GRAPH)["states"]["floor"]["transitions"], json!([]));
    driver.undo().undo().undo().save().double_click("State ground").sees("State run");
    assert_eq!(sandbox.json(GRAPH), graph("ground", "speed"));
}

#[test]
fn the_timeline_poses_the_model_and_saves_marks_but_never_the_pose() {
    let mut driver = Driver::new();
    let pose = |driver: &Driver| {
        driver.workspace().with_world(|world| {
            world
                .ecs
                .get::<&riposte_assets::Pose>(world.find("Player").unwrap())
                .unwrap()
                .nodes
                .clone()
        })
    };
    let (scene, resting) = (driver.sandbox.read(SCENE), pose(&driver));
    let at_start =
        pose(driver.click("Player").click("Timeline pane").click("Previewed clip").click("Run"));
    assert_ne!(pose(driver.click("Scrub")), at_start);
    assert!(driver.is_saved());

    driver.click("Add marker").fill("Its name", "step").click("Add window");
    driver.drag(driver.at("window start"), driver.control("Scrub").rect().left_center()).save();
    let marks = &driver.sandbox.json("assets/models/adventurer.anim.json")["clips"]["Run"];
    let added = marks["markers"].as_array().unwrap().iter().find(|it| it["name"] == "step");
    let time = added.unwrap()["time"].as_f64().unwrap();
    assert!(time > 0.1 && marks["windows"][0]["start"] == 0.0, "{marks}");
    assert_eq!((driver.sandbox.read(SCENE), pose(driver.click("Assets pane"))), (scene, resting));
}
