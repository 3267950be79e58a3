//! Editing scripts while the game runs.

use super::{play, project};
use crate::support::{Play, assert_contains};

fn edit<'a>(play: &'a mut Play, path: &str, body: &str) -> &'a mut Play {
    play.sandbox.script(path, body);
    play.assets.reload_changed();
    play
}

fn counter(word: &str) -> String {
    format!(
        r#"local calls = 0
        function M:start() self.n = 0 print("start") end
        function M:update() self.n, calls = self.n + 1, calls + 1 print("{word} " .. self.n .. " " .. calls) end"#
    )
}

#[test]
fn an_edit_keeps_state_and_a_broken_one_keeps_the_old_code() {
    let mut play = play(&counter("old"));
    assert_eq!(play.run(1).printed(), ["start", "old 1 1"]);
    assert_eq!(edit(&mut play, "a.lua", &counter("newer")).run(1).printed(), ["newer 2 2"]);
    for (broken, expected) in
        [("\nif then", "a.lua:3: unexpected symbol"), ("error('x')", "a.lua:2: x")]
    {
        assert_contains(edit(&mut play, "a.lua", broken).run_with_errors(1).concat(), expected);
    }
    assert_eq!(play.run(1).printed(), ["newer 3 3", "newer 4 4", "newer 5 5"]);
}

#[test]
fn an_edit_reaches_modules_and_functions_that_were_taken_from_them() {
    let project = project(
        r#"local rules = require("rules") local damage = rules.damage
        function M:update() rules.hits = rules.hits + 1 print(damage(), rules.hits, rules.reach) end"#,
    );
    let rules = |damage, reach| {
        format!("M.hits, M.reach = 0, {reach} function M.damage() return {damage} end")
    };
    let mut play = project.script("scripts/rules.lua", &rules(5, 1)).play();
    assert_eq!(play.run(1).printed(), ["5\t1\t1"]);
    assert_eq!(edit(&mut play, "scripts/rules.lua", &rules(50, 2)).run(1).printed(), ["50\t2\t2"]);
}

#[test]
fn a_stopped_script_goes_on_once_it_is_mended() {
    let body = |last| format!("function M:update() self.n = (self.n or 0) + 1 {last} end");
    let mut play = play(&body("error('x')"));
    assert_eq!(play.run_with_errors(5).len(), 1);
    assert_eq!(edit(&mut play, "a.lua", &body("print(self.n)")).run(1).printed(), ["2"]);
}

#[test]
fn a_file_s_own_subscriptions_are_not_doubled() {
    let body = |word| {
        format!(
            "events.on('ping', function() print('{word}') end) function M:update() events.send('ping') end"
        )
    };
    let mut play = play(&body("old"));
    assert_eq!(edit(play.run(1), "a.lua", &body("newer")).run(1).printed(), ["old", "newer"]);
}
