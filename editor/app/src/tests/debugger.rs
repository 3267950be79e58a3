use riposte_game::{BugReport, Replay, Slots};
use riposte_world::Input;

use super::*;
use crate::workspace::Pane;

const SHIFT: Modifiers = Modifiers::SHIFT;
const FUSE: &str = "local M = {}
local function check(fuel)
  assert(fuel > 0, 'out of fuel')
end
function M:update()
  self.n, self.fuel = (self.n or 0) + 1, self.fuel or 5

  if self.n == 20 then self.fuel = -1 end
  if self.n == 90 then check(self.fuel) end
end
return M
";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::bare().with_boxes(&[("Lamp", [0.0, 0.5, 0.0], [1.0; 3])]);
    let mut scene = sandbox.json(SCENE);
    scene["entities"][1]["components"]["script"] = json!({ "path": "scripts/fuse.lua" });
    sandbox.write(SCENE, scene.to_string()).write("scripts/fuse.lua", FUSE);
    sandbox
}

impl Driver {
    /// The tick and the line.
    #[track_caller]
    fn stopped_at(&mut self) -> (u64, usize) {
        for _ in 0..200 {
            if let Some(stop) = self.workspace().stop_of_game() {
                return (stop.tick, stop.frames[0].place.as_ref().unwrap().1);
            }
            self.settle();
        }
        panic!("it has not stopped: {}", self.console());
    }
}

#[test]
fn an_error_is_traced_back_to_its_cause() {
    let mut driver = sandbox().open();
    assert_eq!(driver.press(PLAIN, Key::F5).stopped_at(), (90, 3));
    assert_eq!(driver.sees("Tick 90: out of fuel").workspace().focus, Pane::CODE);
    assert!(driver.send(Event::Text("www".into())).is_saved());
    driver.fill("Lua, in this frame", "fuel * 2").sees("fuel * 2 → -2");
    driver.click("M:update    fuse.lua:9").fill("Add a watch", "self.n + 1000").sees("1090");
    assert_eq!(
        driver
            .fill("Add a watch", "self.fuel")
            .right_click("Variable self.fuel")
            .click("Who changed this?")
            .stopped_at(),
        (20, 8)
    );
    driver.sees("This line changes `self.fuel` from 5 to -1.").sees("1020");
    assert_eq!(driver.press(SHIFT, Key::F10).stopped_at(), (20, 6));
    assert_eq!(driver.press(PLAIN, Key::F10).stopped_at(), (20, 8));
    assert_eq!(driver.press(PLAIN, Key::F4).stopped_at(), (90, 3));

    driver.click("Console pane").click("    scripts/fuse.lua:9: in M:update").sees("Line 9");
    driver.click("Lamp");
    assert_eq!(driver.right_click("fuel").click("Who changed this?").stopped_at(), (20, 8));
}

#[test]
fn a_breakpoint_is_set_in_the_margin_follows_its_line_and_is_remembered() {
    let sandbox = sandbox();
    let mut driver = sandbox.open();
    driver
        .command("fuse.lua")
        .right_click("Breakpoint on line 7")
        .fill("Only if this Lua is true", "self.n % 10 == 0");
    driver
        .press(PLAIN, Key::Escape)
        .click("Code")
        .press(CTRL, Key::ArrowUp)
        .press(PLAIN, Key::Enter);
    assert_eq!(driver.press(PLAIN, Key::F5).stopped_at(), (10, 9));
    assert_eq!(driver.click("Run on to a breakpoint").stopped_at(), (20, 9));
    assert_eq!(driver.click("Run back to a breakpoint").stopped_at(), (10, 9));
    driver.press(PLAIN, Key::F5).poll();

    let mut driver = sandbox.open();
    assert_eq!(driver.press(PLAIN, Key::F5).stopped_at(), (10, 9));
    assert_eq!(driver.click("Breakpoint on line 9").press(PLAIN, Key::F6).stopped_at(), (90, 4));
}

#[test]
fn a_bug_report_and_a_failed_test_open_at_their_failures() {
    let (sandbox, mut replay) = (sandbox(), Replay::new(SCENE, 3, &Slots::default()));
    (0..90).for_each(|_| replay.record_input(&Input::default()));
    replay.report =
        Some(BugReport { reason: "out of fuel".into(), log: vec!["a line of its log".into()] });
    replay.save(&sandbox.file("bug.replay.json")).unwrap();
    let mut driver = sandbox
        .write(
            "scripts/fuse_test.lua",
            "test('burns', function()\n test.step(7)\n test.equal(1, 2)\nend)",
        )
        .open();
    assert_eq!(driver.command("open a replay").type_line("bug.replay.json").stopped_at(), (90, 3));
    assert!(driver.console().contains("a line of its log"));

    driver.press(CTRL, Key::T).awaits("1 failed");
    assert_eq!(driver.click("Go to the failure").stopped_at(), (7, 3));
    assert_eq!(driver.click("Breakpoint on line 2").click("Debug burns").stopped_at(), (0, 2));
}

#[test]
fn the_profiler_lists_functions_and_saves_a_trace() {
    let mut driver = sandbox().open();
    driver
        .click("Profiler pane")
        .click("Time each Lua function")
        .press(PLAIN, Key::F5)
        .stopped_at();
    driver.sees("scripts/fuse.lua").sees("    M:update").click("Save trace…").type_line("fuse");
    assert!(
        driver.sandbox.json("exports/fuse.trace.json")["traceEvents"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["name"] == "check")
    );
}
