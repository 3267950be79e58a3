use super::*;

const SLIDER: &str = "local M = { properties = { speed = 1 } }
function M:update(dt)
  self.entity.position = self.entity.position + vec3(self.speed * dt * 1, 0, 0)
end
return M
";

fn playing() -> Driver {
    let sandbox = Sandbox::bare()
        .with_boxes(&[("Sled", [0.0, 0.5, 0.0], [1.0; 3]), ("Post", [0.0, 0.5, 3.0], [1.0; 3])]);
    let mut scene = sandbox.json(SCENE);
    scene["entities"][1]["components"]["script"] = json!({ "path": "scripts/sled.lua" });
    let mut driver =
        sandbox.write(SCENE, scene.to_string()).write("scripts/sled.lua", SLIDER).open();
    driver.press(PLAIN, Key::F5).hold(Key::W, 130).pause();
    driver
}

impl Driver {
    fn sled_at(&mut self, tick: u64) -> f32 {
        self.go_to(tick);
        (self.place_of("Sled").position.x * 100.0).round() / 100.0
    }
}

#[test]
fn edits_reach_the_game_as_inputs_and_chosen_ones_are_kept_in_one_step() {
    let mut driver = playing();
    let text = driver.text();
    driver.go_to(60);
    driver.click("Sled").fill("Speed", "3");
    assert_eq!([120, 30, 120].map(|tick| driver.sled_at(tick)), [4.0, 0.5, 4.0]);
    driver
        .click("Look through the editor's camera")
        .click("Post")
        .drag_in_world([0.0, 1.2, 3.0], [0.0, 2.2, 3.0]);
    assert!(driver.place_of("Post").position.y > 1.2 && driver.text() == text);
    driver.click("Sled").fill("Scale Y", "2").click("Sled: Scale = [1.0,2.0,1.0]");

    driver.click("Step").click("Save replay…").type_line("tuned");
    let commands = driver.sandbox.json("replays/tuned.replay.json")["commands"].clone();
    assert_eq!(
        commands[0],
        json!([60, { "entity": "Sled", "component": "script", "field": "properties", "value": { "speed": 3.0 } }])
    );

    driver.click("Keep").click("Stop");
    assert_eq!(driver.components("Sled")["script"]["properties"]["speed"], 3.0);
    assert!(driver.place_of("Post").position.y > 1.2 && driver.place_of("Sled").scale.y == 1.0);
    assert_eq!(driver.click("Post").undo().text(), text);
}

#[test]
fn a_loop_plays_again_with_new_numbers_and_new_code() {
    let mut driver = playing();
    driver.go_to(60);
    driver.click("Loop").fill("To", "120");
    let mut ticks = Vec::new();
    for _ in 0..200 {
        driver.ui.step();
        ticks.push(driver.game().ticks());
    }
    assert!(
        ticks.iter().all(|tick| (60..=120).contains(tick))
            && ticks.windows(2).filter(|it| it[1] < it[0]).count() >= 3
    );
    assert_eq!(driver.sled_at(120), 2.0);
    assert_eq!(driver.click("Sled").fill("Speed", "2").place_of("Sled").position.x.round(), 3.0);
    driver.sandbox.write("scripts/sled.lua", SLIDER.replace("dt * 1", "dt * 4.0"));
    assert_eq!(
        (driver.poll().place_of("Sled").position.x.round(), driver.game().ticks()),
        (9.0, 120)
    );
    driver.press(PLAIN, Key::F6).ui.run_steps(100);
    assert_eq!([90, 60].map(|tick| driver.sled_at(tick)), [5.0, 1.0]);
    assert!(
        driver.workspace().play.as_ref().unwrap().looping.is_some() && driver.errors().is_empty()
    );
}

#[test]
fn a_save_in_a_loop_keeps_its_last_letters_and_stops_at_the_first_error_without_moving_the_caret() {
    let mut driver = playing();
    driver.go_to(60);
    driver.click("Loop").fill("To", "120").ui.run_steps(30);
    driver.ui.state_mut().editor.as_mut().unwrap().workspace.open_line("scripts/sled.lua", 1);
    driver.ui.run_steps(3);
    let text = "do return { update = function() error({ code = 3 }) end } end ";
    let save = egui::Event::Key {
        key: Key::S,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: egui::Modifiers::COMMAND,
    };
    driver.ui.input_mut().events.extend([egui::Event::Text(text.into()), save]);
    driver.ui.run_steps(20);
    assert!(driver.is_saved() && driver.sandbox.read("scripts/sled.lua").starts_with(text));
    assert_eq!(driver.workspace().stop_of_game().map(|stop| stop.tick), Some(61));
    assert!(driver.errors().contains("threw a table { code = 3 }"));
    driver.ui.input_mut().events.push(egui::Event::Text("--".into()));
    driver.ui.run_steps(2);
    assert!(driver.save().sandbox.read("scripts/sled.lua").starts_with(&format!("{text}--")));
}
