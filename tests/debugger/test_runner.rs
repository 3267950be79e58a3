use super::*;

const DOOR: &str = "local M = {}

function M.open(is_locked)
  if is_locked then
    return 'locked'
  end
  return 'open'
end

function M.kick()
  print('never')
end

return M";

fn project() -> Sandbox {
    let (sandbox, tests) = (
        Sandbox::new(),
        r#"local door = require('door')
test('opens', function() print('creak') test.equal(door.open(false), 'open') end)
test('a <b> & "c"', function()
  print('\27[1m]]>')
  world.spawn('Lever')
  test.step(30)
  test.equal(world.find('Lever').name, 'Handle')
end)
test('opens', function() test.step(2) error('the second') end)"#,
    );
    sandbox.write("scripts/door.lua", DOOR).write("scripts/door_test.lua", tests);
    sandbox
}

#[test]
fn prints_are_shown_when_asked_and_results_keep_their_order_on_any_number_of_cores() {
    let sandbox = project();
    let outcome = sandbox.command(&["test", "--jobs", "1"]);
    assert!(!outcome.stdout.contains("creak") && outcome.stdout.contains("1 passed, 2 failed"));
    assert_eq!(sandbox.command(&["test", "--jobs", "3"]).stdout, outcome.stdout);
    assert_contains(
        &sandbox.command(&["test", "--show-output"]).stdout,
        "opens\n        | creak\n",
    );
}

#[test]
fn each_failure_leaves_a_replay_that_fails_alike_until_it_is_mended() {
    let sandbox = project();
    let tests = parsed(&sandbox.command(&["test", "--json"]).stdout)["tests"].clone();
    assert_eq!(tests[0]["replay"], Value::Null);
    for (test, cause) in [(&tests[1], "expected \"Handle\""), (&tests[2], "the second")] {
        let again = sandbox.command(&[
            "run",
            "--headless",
            "--json",
            "--replay",
            test["replay"].as_str().unwrap(),
        ]);
        again.assert_refused(&[cause]);
        assert_eq!(
            (&parsed(&again.stdout)["ticks"], &parsed(&again.stdout)["diverged_at"]),
            (&test["ticks"], &Value::Null)
        );
    }
    sandbox.write(
        "scripts/door_test.lua",
        "test('opens', function() end) test('opens', function() end)",
    );
    sandbox.command(&["test", "--json"]).json();
    assert!(!std::path::Path::new(tests[2]["replay"].as_str().unwrap()).exists());
}

#[test]
fn junit_keeps_any_text_as_text() {
    let sandbox = project();
    sandbox.command(&["test", "--junit", "out/junit.xml"]).assert_refused(&[]);
    let text = std::fs::read_to_string(sandbox.root.join("out/junit.xml")).unwrap();
    for part in [
        r#"<testsuite name="scripts/door_test.lua" tests="3" failures="2" errors="0""#,
        r#"<testcase name="a &lt;b&gt; &amp; &quot;c&quot;" classname="scripts/door_test.lua""#,
        "<system-out>\u{fffd}[1m]]&gt;</system-out>",
        r#"<failure message="scripts/door_test.lua:9: the second">"#,
    ] {
        assert_contains(&text, part);
    }
}

#[test]
fn coverage_names_the_lines_that_no_test_runs() {
    let sandbox = project();
    let outcome = sandbox.write("scripts/unused.lua", "return 1").command(&[
        "test",
        "--lcov",
        "lcov.info",
        "--json",
    ]);
    let files = json!([
        { "file": "scripts/door.lua", "covered": 8, "lines": 10, "missed": [5, 11] },
        { "file": "scripts/unused.lua", "covered": 0, "lines": 1, "missed": [1] },
    ]);
    assert_eq!(parsed(&outcome.stdout)["coverage"]["files"], files);
    assert_contains(&outcome.stderr, "80%  5, 11");
    let lcov = std::fs::read_to_string(sandbox.root.join("lcov.info")).unwrap();
    assert_contains(&lcov, "SF:scripts/door.lua\nDA:1,3\nDA:3,3\nDA:4,1\nDA:5,0\n");
}
