//! How files are found, and that each runs once.

use serde_json::json;

use super::scripted;
use crate::support::{Sandbox, entity};

#[test]
fn a_file_runs_once_however_its_path_is_spelt() {
    let project = Sandbox::new();
    project.script("scripts/count.lua", "local count = 0 function M:start() count = count + 1 print(count, require('count') == require('scripts.count')) end");
    let paths = [
        "scripts/count.lua",
        "./scripts/count.lua",
        "scripts\\count.lua",
        "assets/../scripts//count.lua",
    ];
    let mut play = project.add(&paths.map(|path| scripted(path, path))).play();
    assert_eq!(play.run(1).printed(), ["1\ttrue", "2\ttrue", "3\ttrue", "4\ttrue"]);
}

#[test]
fn a_folder_is_required_by_its_name_unless_a_file_has_that() {
    let project = Sandbox::new();
    project
        .write("scripts/bag/init.lua", "return { 'folder' }")
        .write("scripts/box/init.lua", "return 1");
    project.write("scripts/box.lua", "return 'file'").script(
        "scripts/a.lua",
        "print(require('bag')[1], require('bag') == require('bag.init'), require('box.init'), require('box'))",
    );
    assert_eq!(
        project.add(&[scripted("A", "scripts/a.lua")]).play().run(1).printed(),
        ["folder\ttrue\t1\tfile"]
    );
    project.command(&["check", "--json"]).json();
}

#[test]
fn check_finds_a_missing_module_that_a_property_names() {
    let project = Sandbox::new();
    let script = |default: &str| {
        format!(
            "M.properties = {{ title = 'x', goal = {{ default = '{default}' }} }}\nfunction M:update() require(self.goal) end"
        )
    };
    let user = |goal: &str| json!({ "script": { "path": "scripts/a.lua", "properties": { "goal": goal } } });
    project.write("scripts/house/goal.lua", "").script("scripts/a.lua", &script("house.goal"));
    project
        .add(&[entity("Sound", [0.0; 3], user("house.goal"))])
        .command(&["check", "--json"])
        .json();
    project
        .add(&[entity("Broken", [0.0; 3], user("yard.goal"))])
        .script("scripts/a.lua", &script("cove"));
    project.command(&["check"]).assert_refused(&[
        "entity `Broken`: script.properties.goal: scripts/yard/goal.lua: no such file",
        "scripts/a.lua:2: scripts/cove.lua: no such file",
    ]);
}
