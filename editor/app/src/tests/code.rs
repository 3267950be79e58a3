use super::*;

#[test]
fn a_script_is_written_with_its_error_shown_in_place_until_it_is_mended() {
    let mut driver = Driver::new();
    driver
        .click("Crate")
        .click("Add component")
        .type_line("script")
        .click("Create a new script")
        .press(PLAIN, Key::Enter)
        .sees("local Crate = {}");
    driver
        .click("Code")
        .press(CTRL, Key::A)
        .type_line("return {")
        .type_line("start = function()")
        .type_line("print('안녕')")
        .type_line("end,");
    driver.sees("scripts/crate.lua:5: ").send(Event::Text("}".into()));
    assert!(!driver.words().contains("crate.lua:5"));
    assert_eq!(driver.press(PLAIN, Key::F5).console(), "Saved crate.lua\n안녕\n");
    assert_eq!(
        driver.sandbox.read("scripts/crate.lua"),
        "return {\n  start = function()\n    print('안녕')\n  end,\n  }"
    );
}

#[test]
fn text_is_found_replaced_undone_and_keeps_its_line_ends() {
    let sandbox = Sandbox::new();
    let mut driver =
        sandbox.write("scripts/a.lua", "local 속도 = Speed\r\nreturn speed\r\n").open();
    driver
        .double_click("a.lua")
        .press(CTRL, Key::F)
        .type_line("speed")
        .sees("2 of 2")
        .fill("Replace with", "pace")
        .click("Replace all")
        .save();
    assert_eq!(sandbox.read("scripts/a.lua"), "local 속도 = pace\r\nreturn pace\r\n");
    driver
        .fill("Find", "pace")
        .press(PLAIN, Key::Escape)
        .send(Event::Text("0".into()))
        .sees("return 0");
    driver.undo().undo().save();
    assert_eq!(sandbox.read("scripts/a.lua"), "local 속도 = Speed\r\nreturn speed\r\n");
}

#[test]
fn a_script_s_error_reaches_the_console_and_a_click_goes_to_its_line() {
    let mut driver = Driver::new();
    for (source, plays) in
        [("\nif then", false), ("return {\nupdate = function() error('oops') end }", true)]
    {
        driver.sandbox.write("scripts/player.lua", source);
        assert!(
            driver.click("Play").console().starts_with("error: scripts/player.lua:2: "),
            "{}",
            driver.console()
        );
        assert_eq!(driver.workspace().is_editing(), !plays);
    }
    driver.click("Console pane");
    let error = driver
        .ui
        .query_all_by_label_contains("error: scripts/player.lua:2: oops")
        .map(|it| it.rect())
        .min_by(|a, b| a.top().total_cmp(&b.top()));
    driver.click_at(error.unwrap().center()).sees("Tab player.lua").sees("Line 2");
}

#[test]
fn the_prompt_runs_on_a_copy_while_editing() {
    let mut driver = Driver::new();
    driver
        .click("Console pane")
        .fill("Lua, on a copy of the scene", "world.find('Crate').position = vec3(9, 9, 9)")
        .type_line("1 + 1");
    assert!(
        driver.console().ends_with("> 1 + 1\n2\n") && driver.is_saved(),
        "{}",
        driver.console()
    );
    assert_near(driver.place_of("Crate").position, [0.0, 0.45, 0.0], 0.0);
}

#[test]
fn the_project_s_tests_run_in_their_pane() {
    let sandbox = Sandbox::new();
    let mut driver = sandbox
        .write("scripts/bad_test.lua", "test('sums', function()\n assert(1 == 2, 'wrong')\nend)")
        .open();
    driver.command("new test").type_line("first").press(CTRL, Key::T);
    while driver.settle().words().contains("running") {}
    driver.sees("1 passed, 1 failed").sees("scripts/bad_test.lua:2: wrong");
}

#[cfg(unix)]
#[test]
fn the_outside_editor_gets_the_path_as_one_word_that_no_shell_sees() {
    let sandbox = Sandbox::new();
    let mut driver = sandbox.write("scripts/a $(b); c.lua", "return {}").open();
    driver
        .command("preferences")
        .fill("code --goto {file}:{line}", "cp {file} {file}.{line}")
        .click("Done");
    driver.double_click("a $(b); c.lua").click("Open in an outside editor");
    assert_eq!(driver.errors(), "");
    while std::fs::read(sandbox.file("scripts/a $(b); c.lua.1")).unwrap_or_default() != b"return {}"
    {
        driver.settle();
    }
}
