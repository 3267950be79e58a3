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

#[test]
fn a_playtest_s_finding_opens_in_the_debugger_at_its_line() {
    let mut editor = Driver::new();
    editor
        .sandbox
        .write("scripts/playtest.lua", "return { early = function() return game.time() < 1 end }");
    editor.click("Playtest pane").fill("Ticks", "1000").click("Save and playtest");
    editor.awaits("Click one to open it").click("Finding 1");
    while editor.errors().is_empty() {
        editor.ui.step();
    }
    assert!(editor.errors().contains("a rule is broken: early"), "{}", editor.errors());
}

#[test]
fn the_training_pane_plots_a_run_that_has_gone_back_to_a_checkpoint() {
    let mut editor = Driver::new();
    let lines = [(10, 0.1), (30, 0.9), (20, 0.4)].map(|(steps, wins)| {
        json!({ "steps": steps, "total": 40, "wins": { "spam": wins } }).to_string()
    });
    editor.sandbox.write("training/boss/progress.jsonl", &(lines.join("\n") + "\n{\"ste"));
    editor.click("Training pane").sees("After 20 steps it beats spam 40%");
}
