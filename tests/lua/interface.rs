//! Actions, menus and the picture of the interface.

use std::fs;

use riposte_world::Key;
use serde_json::json;

use super::{play, project};
use crate::support::{Sandbox, models};

#[test]
fn a_project_s_actions_come_from_keys_buttons_and_sticks() {
    let project = project(
        "function M:update() print(input.pressed('roll'), input.down('roll'), input.amount('roll')) end",
    );
    let settings = fs::read_to_string(project.root.join("riposte.toml")).unwrap();
    let actions = r#"roll = ["Q", "Mouse Right", "pad_right_trigger"]"#;
    let mut play = project.write("riposte.toml", format!("{settings}[actions]\n{actions}")).play();
    play.hold(&["q"]).run(2).hold(&[]).run(1).hold(&["mouse_right"]).run(1).hold(&[]).run(1);
    play.input.tilt(Key::named("pad_right_trigger").unwrap(), 0.75);
    let (began, idle) = ("true\ttrue\t1.0", "false\tfalse\t0.0");
    assert_eq!(
        play.run(1).printed(),
        [began, "false\ttrue\t1.0", idle, began, idle, "true\ttrue\t0.75"]
    );
}

#[test]
fn a_rebound_key_works_at_once_and_in_the_next_run() {
    let body = r#"function M:start() print(input.label("jump")) input.bind("jump", { "j" }) end
        function M:update() if input.pressed("jump") then print("jumped") end end"#;
    let mut play = play(body);
    assert_eq!(
        play.run(1).hold(&["space"]).run(1).hold(&["j"]).run(1).printed(),
        ["Space", "jumped"]
    );
    let run =
        || play.sandbox.command(&["run", "--headless", "--ticks", "1", "--saves", "mine"]).stderr;
    assert_eq!([run(), run()], ["Space\n", "J\n"]);
}

#[test]
fn a_gamepad_works_a_menu_and_its_buttons_do_not_reach_the_game() {
    let mut play = play(
        r#"function M:start()
            local menu = ui.add({ kind = "menu" })
            for _, item in ipairs({ { "button", "One" }, { "button", "Off" }, { "slider", "Loud" }, { "button", "Two" } }) do
                ui.add({ kind = item[1], text = item[2], enabled = item[2] ~= "Off" }, menu)
            end
            events.on("changed", function(event) print(("%.2f"):format(event.value)) end)
            events.on("clicked", function(event) print(event.entity:get("widget").text) menu:despawn() end)
        end
        function M:update() if input.down("jump") then print("jump") end end"#,
    );
    for key in ["pad_down", "pad_left", "pad_left_stick_down", "pad_south"] {
        play.run(1).hold(&[key]).run(3).hold(&[]);
    }
    assert_eq!(play.run(1).hold(&["pad_south"]).run(1).printed(), ["0.95", "Two", "jump"]);
}

fn picture(project: &Sandbox, size: &str) -> image::RgbImage {
    project
        .command(&[
            "run",
            "--headless",
            "--ticks",
            "1",
            "--size",
            size,
            "--screenshot",
            "s.png",
            "--json",
        ])
        .json();
    image::open(project.root.join("s.png")).unwrap().into_rgb8()
}

#[test]
fn bars_and_images_scale_with_the_window() {
    let project = project(
        r#"function M:start()
            ui.add({ kind = "bar", anchor = "top_left", width = 640, height = 100, value = 0.5, color = { 1, 0, 0 } })
            ui.add({ kind = "image", anchor = "bottom_right", width = 160, image = "green.png" })
        end"#,
    );
    project.write(
        "green.png",
        models::encode_image(4, image::ImageFormat::Png, |_, _| [0, 255, 0, 255]),
    );
    for (size, scale) in [("320x180", 1), ("640x360", 2)] {
        let picture = picture(&project, size);
        let at = |x: u32, y: u32| picture[(x * scale, y * scale)].0;
        assert_eq!([at(76, 12), at(284, 144)], [[255, 0, 0], [0, 255, 0]]);
        assert!(at(84, 12)[0] < 100 && at(276, 144) != [0, 255, 0], "{:?}", at(84, 12));
    }
}

#[test]
fn hangul_has_glyphs_of_its_own() {
    let written = |text: &str| {
        let widget = json!({ "widget": { "text": text, "text_size": 200 } });
        picture(Sandbox::new().add(&[crate::support::entity("Text", [0.0; 3], widget)]), "320x180")
    };
    // Without a font, both would be the same box.
    assert!(written("문") != written("열"));
}
