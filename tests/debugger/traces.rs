use super::*;

const UTIL: &str = "local util = {}
function util.divide(a, b)
  return a / b
end
function util.halve(a)
  local half = util.divide(a, 2)
  return half
end
return util";

/// The lines of the first error, with `util.halve(nil)` or the like in a script's body.
fn trace_of(body: &str) -> Vec<String> {
    let sandbox =
        scripted(&format!("local util, M = require('util'), {{}}\n{body}\nreturn M"), &["Crate"]);
    let errors = sandbox.write("scripts/util.lua", UTIL).play().run_with_errors(20);
    errors[0].lines().map(|line| line.trim().replace("scripts/", "")).collect()
}

#[test]
fn an_error_names_its_callers_through_modules() {
    let lines = trace_of("function M:update()\n util.halve(nil)\n end");
    assert_contains(&lines[0], "error: util.lua:3: attempt to perform arithmetic on a nil value");
    assert_eq!(
        lines[1..],
        ["util.lua:3: in util.divide", "util.lua:6: in util.halve", "a.lua:3: in M:update"]
    );
}

#[test]
fn it_names_the_timer_the_task_the_tween_and_the_event_that_led_to_it() {
    let cases: [(&str, &[&str]); 6] = [
        (
            "timer.after(0.1, function()\n wait()\n util.halve()\n end)",
            &["a.lua:5: in the function on line 3", "a.lua:3: set the timer"],
        ),
        (
            "local function job()\n wait(0.1)\n util.halve()\n end\n task.spawn(job)",
            &["a.lua:5: in job", "a.lua:7: spawned the task"],
        ),
        (
            "local function job()\n util.halve()\n end\n task.spawn(job)",
            &["a.lua:4: in job", "a.lua:6: in M:start"],
        ),
        (
            "tween.run(1, function()\n util.halve()\n end)",
            &["a.lua:4: in the function on line 3", "a.lua:3: started the tween"],
        ),
        (
            "events.on('bell', function()\n util.halve()\n end)\n events.send('bell')",
            &[
                "a.lua:4: in the function on line 3",
                "a.lua:6: sent the event `bell`",
                "a.lua:3: subscribed to it",
            ],
        ),
        (
            "self.entity:send('kick') end\n function M:on_kick()\n util.halve()",
            &["a.lua:5: in M:on_kick", "a.lua:3: sent the event `kick`"],
        ),
    ];
    for (body, expected) in cases {
        assert_eq!(trace_of(&format!("function M:start()\n{body}\nend"))[3..], *expected, "{body}");
    }
}

#[test]
fn it_goes_through_a_script_s_own_coroutines() {
    let expected = [
        "util.lua:3: in util.divide",
        "util.lua:6: in util.halve",
        "a.lua:3: in inner",
        "a.lua:6: in M:update",
    ];
    for call in ["coroutine.wrap(inner)()", "assert(coroutine.resume(coroutine.create(inner)))"] {
        let lines = trace_of(&format!(
            "local function inner()\n util.halve()\n end\n function M:update()\n {call}\n end"
        ));
        assert_contains(&lines[0], "util.lua:3: attempt");
        assert_eq!(lines[1..], expected, "{call}");
    }
    let lines = trace_of(
        "local function inner()\n util.halve()\n end\n function M:update()\n error('no door: ' .. select(2, coroutine.resume(coroutine.create(inner))))\n end",
    );
    assert_contains(&lines[0], "a.lua:6: no door: util.lua:3: attempt");
    assert_eq!(lines[1..], expected);
}

#[test]
fn so_do_the_errors_of_the_engine_and_of_its_limits() {
    for (fault, cause) in [
        ("world.find(4, {}):set('nothing')", "a.lua:3"),
        ("while true do end", "ran too long"),
        ("local text = 'x' while true do text = text .. text end", "32 MiB"),
    ] {
        let lines = trace_of(&format!(
            "local function fail()\n {fault}\n end\n function M:update()\n fail()\n end"
        ));
        assert_contains(&lines[0], cause);
        assert_eq!(lines[1..], ["a.lua:3: in fail", "a.lua:6: in M:update"], "{fault}");
    }
}

#[test]
fn a_stack_overflow_keeps_both_ends() {
    let lines = trace_of(
        "local function deep()\n return 1 + deep()\n end\n function M:update()\n deep()\n end",
    );
    assert_contains(&lines[0], "stack overflow");
    assert!(lines.len() < 100 && lines.contains(&"(more calls)".into()), "{lines:?}");
    assert_eq!(lines.last().unwrap(), "a.lua:6: in M:update");
}

#[test]
fn runs_and_tests_print_it() {
    let sandbox = scripted("local util = require('util')\nutil.halve()\nreturn {}", &["Crate"]);
    sandbox
        .write("scripts/util.lua", UTIL)
        .write("scripts/a_test.lua", "test('t', function()\n require('util').halve()\nend)");
    sandbox
        .command(&["run", "--headless"])
        .assert_refused(&["util.lua:6: in util.halve\n", "a.lua:2: in the top level"]);
    let outcome = sandbox.command(&["test", "--json"]);
    outcome.assert_refused(&[
        "util.lua:6: in util.halve\n",
        "a_test.lua:2: in the function on line 1",
    ]);
    let frame = json!({ "file": "scripts/util.lua", "line": 6, "name": "util.halve" });
    assert_eq!(parsed(&outcome.stdout)["tests"][0]["failure"]["trace"][1], frame);
}
