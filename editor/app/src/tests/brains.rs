use egui::Key;
use serde_json::json;

use super::{Driver, PLAIN};

const TREE: &str = "assets/brains/boss.tree.json";

fn with_a_new_tree() -> Driver {
    let mut editor = Driver::new();
    editor.command("New behaviour tree").type_line("boss");
    editor
}

#[test]
fn a_tree_is_built_by_adding_wrapping_dragging_and_deleting() {
    let mut editor = with_a_new_tree();
    editor.click("Node selector").click("Add a child").type_line("hold");
    editor.click("Wrap in").click("timed").fill("Seconds", "0.5").fill("Node name", "Cover");
    editor.drag_onto("Node Cover", "Node chase").click("Earlier");
    editor.click("Node search").press(PLAIN, Key::Delete).save();
    let saved = editor.sandbox.json(TREE)["root"]["children"][1]["children"].clone();
    let cover = json!({ "type": "timed", "name": "Cover", "seconds": 0.5, "spread": 0, "children": [{ "type": "hold", "action": "guard" }] });
    assert_eq!((&saved[0], &saved[2]["type"], saved.get(3)), (&cover, &json!("chase"), None));

    editor.drag_onto("Node Cover", "Node Attack").click("Node hold guard").fill("Action", "roll");
    editor.sees("/root/children/1/children/0/children/2/children/0: `roll` is done once");
    editor.undo().undo();
    assert!(editor.is_saved());
}

#[test]
fn an_episode_is_watched_to_its_end_with_the_running_branch_on_show() {
    let mut editor = with_a_new_tree();
    editor
        .click("Duel pane")
        .click("Brain A")
        .click("boss")
        .fill("Episodes", "2")
        .click("Save and fight");
    editor
        .awaits("boss against defensive: ")
        .click("Watch seed 1")
        .click("Navmesh and sight")
        .click("Tree pane");
    editor.sees("Node selector, running").sees("sees_target: 1.00");
    while !editor.workspace().play.as_ref().unwrap().is_paused {
        editor.ui.step();
    }
    let arena = riposte_game::Arena::of(&editor.workspace().assets).unwrap();
    assert_eq!(
        editor.workspace().play.as_ref().unwrap().tick(),
        arena.play([TREE, "defensive"], 1).unwrap().ticks
    );
    assert_eq!(editor.errors(), "");
}
