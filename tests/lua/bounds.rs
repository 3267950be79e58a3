//! No script can hang or crash the engine.

use super::{play, scripted};
use crate::support::{Sandbox, assert_contains};

const TOO_LONG: &str = "ran too long";

#[track_caller]
fn assert_stopped(statement: &str, cause: &str) {
    let mut play = play(&format!("function M:update()\n{statement}\nend"));
    let errors = play.run_with_errors(3);
    assert_eq!(errors.len(), 1, "{statement}: {errors:?}");
    assert!(
        errors[0].starts_with("error: a.lua")
            && errors[0].split("\n    ").next().unwrap().ends_with("(in entity `A`)")
            && errors[0].contains(cause),
        "{statement}: {}",
        errors[0]
    );
    assert_eq!(play.position("B").x, 3.0, "{statement}");
}

#[test]
fn an_endless_loop_is_stopped_however_it_is_guarded() {
    for statement in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "local function spin() while true do end end while true do xpcall(spin, spin) end",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "coroutine.wrap(function() while true do end end)()",
        "while true do task.spawn(function() while true do end end) end",
        "local x <close> = setmetatable({}, { __close = function() while true do end end }) while true do end",
        "table.sort({ 1, 2, 3 }, function() while true do end end)",
        "local function f() return f() end f()",
    ] {
        assert_stopped(statement, TOO_LONG);
    }
}

#[test]
fn the_library_s_own_loops_are_stopped() {
    for statement in [
        "local at = ('a'):rep(20000):find('.-.-.-.-b')",
        "for _ in ('a'):rep(20000):gmatch('(.*)(.*)(.*)b') do end",
        "while true do pcall(string.gsub, ('a'):rep(20000), '.-.-.-.-b', '') end",
        "table.move({}, 1, 1 << 60, 2)",
        "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 1)",
        "while true do collectgarbage() end",
        "while true do world.find('B'):get('transform') end",
    ] {
        assert_stopped(statement, TOO_LONG);
    }
}

#[test]
fn endless_recursion_is_stopped() {
    for statement in [
        "local function f() return 1 + f() end f()",
        "local function f() coroutine.wrap(f)() end f()",
        "local function f() task.spawn(f) end f()",
        "local t = setmetatable({}, { __tostring = function(t) print(t) end }) print(t)",
        "local function f() string.gsub('a', 'a', f) end f()",
    ] {
        assert_stopped(statement, "stack overflow");
    }
}

#[test]
fn memory_is_bounded_and_the_others_get_it_back() {
    for (statement, cause) in [
        ("local s = ('x'):rep(1 << 40)", "limited to 32 MiB"),
        ("local s = 'x' while true do s = s .. s end", "limited to 32 MiB"),
        ("local s = ('x'):rep(1 << 24) for i = 1, 100 do self[i] = s .. i end", "512 MiB"),
        ("while true do timer.after(9, print) end", "which is the limit"),
        ("while true do events.send('x') end", "limited to 200000 events"),
    ] {
        assert_stopped(statement, cause);
    }
}

#[test]
fn an_event_that_sends_itself_is_stopped() {
    let mut play = play("function M:on_echo() self.entity:send('echo') end M.start = M.on_echo");
    let errors = play.run_with_errors(3);
    assert!(errors.len() == 1 && errors[0].starts_with("error: a.lua"), "{errors:?}");
    assert_eq!(play.position("B").x, 3.0);
}

#[test]
fn a_file_that_never_finishes_loading_keeps_the_game_from_starting() {
    let project = Sandbox::new();
    project.script("a.lua", "while true do end").add(&[scripted("A", "a.lua")]);
    assert_contains(project.try_play().err().unwrap(), "a.lua:2: ran too long");
}

#[test]
fn there_is_no_way_out() {
    let body = "print(io, os, package, debug, load, loadfile, dofile, string.dump, test)";
    assert_eq!(play(body).run(1).printed(), [["nil"; 9].join("\t")]);
}
