use serde_json::{Value, json};

use super::{TREE, fighter, node, project, running};
use crate::support::{Play, Sandbox, assert_contains};

/// Each prints its name, in capitals when it starts. `three` runs for three ticks, and `alarm` is on the blackboard.
const LEAVES: &str = "local left
local function say(name, is_new, outcome) print(is_new and name:upper() or name) return outcome end
function M.yes(_, is_new) return say('y', is_new, true) end
function M.no(_, is_new) return say('n', is_new, false) end
function M.busy(_, is_new) return say('b', is_new, 'running') end
function M.three(_, is_new) left = is_new and 2 or left - 1 return say('t', is_new, left == 0 or 'running') end
function M.broken() error('no such luck') end";

fn lua(function: &str) -> Value {
    json!({ "type": "lua", "script": "leaves.lua", "function": function })
}

fn alarm() -> Value {
    json!({ "type": "check", "key": "alarm" })
}

fn with_tree(root: Value) -> Sandbox {
    let project = project();
    project
        .script("leaves.lua", LEAVES)
        .data(TREE, json!({ "blackboard": { "alarm": false }, "root": root }));
    project.add(&[fighter("Boss", [0.0; 2], json!({ "brain": { "file": TREE } }))]);
    project
}

/// What is printed in each tick.
fn ticks(play: &mut Play, count: usize) -> String {
    Vec::from_iter((0..count).map(|_| play.run(1).printed().concat())).join(" ")
}

fn set_alarm(play: &mut Play, is_on: bool) -> &mut Play {
    play.game.evaluate(&format!("ai.set(world.find('Boss'), 'alarm', {is_on})"));
    play
}

#[test]
fn each_kind_of_node_ticks_its_children_as_the_manual_says() {
    let (plain, [yes, no, busy, three]) = (json!({}), ["yes", "no", "busy", "three"].map(lua));
    let of = |kind, fields: &Value, children: &[&Value]| {
        node(kind, fields.clone(), &Vec::from_iter(children.iter().copied().cloned()))
    };
    let then_no = |first: Value| of("sequence", &plain, &[&first, &no]);
    for (root, expected) in [
        (of("sequence", &plain, &[&yes, &three, &no, &yes]), "YT t tN YT t"),
        (of("sequence", &json!({ "rechecks": true }), &[&yes, &three]), "YT Yt Yt YT Yt"),
        (of("selector", &plain, &[&no, &three, &yes]), "NT Nt Nt NT Nt"),
        (of("selector", &json!({ "interrupts": false }), &[&no, &three]), "NT t t NT t"),
        (of("parallel", &plain, &[&yes, &three, &busy]), "YTB Ytb Ytb Yb Yb"),
        (of("parallel", &plain, &[&busy, &then_no(three.clone())]), "BT bt btN BT bt"),
        (then_no(of("timed", &json!({ "seconds": 0.05 }), &[&busy])), "B b b N B"),
        (then_no(of("until_fail", &plain, &[&then_no(three.clone())])), "T t tNN T t"),
        (of("until_fail", &plain, &[&yes]), "Y Y Y Y Y"),
        (
            of(
                "sequence",
                &plain,
                &[&of("inverter", &plain, &[&no]), &of("inverter", &plain, &[&yes]), &busy],
            ),
            "NY NY NY NY NY",
        ),
        (
            of("selector", &plain, &[&of("cooldown", &json!({ "seconds": 0.05 }), &[&yes]), &no]),
            "Y N N Y N",
        ),
        (of("cooldown", &json!({ "seconds": 9 }), &[&no]), "N N N N N"),
    ] {
        assert_eq!(ticks(&mut with_tree(root.clone()).play(), 5), expected, "{root}");
    }
}

#[test]
fn a_higher_priority_interrupts_a_branch_and_lets_go_of_what_it_held() {
    let guarding = node(
        "parallel",
        json!({ "name": "Guard" }),
        &[lua("busy"), json!({ "type": "hold", "action": "guard" })],
    );
    let urgent = node("sequence", json!({ "name": "Flee" }), &[alarm(), lua("three")]);
    let mut play = with_tree(node("selector", json!({}), &[urgent, guarding])).play();
    let is_guarding = |play: &Play| play.game.fighter(play.entity("Boss")).unwrap().is_guarding;
    assert_eq!((ticks(&mut play, 3), is_guarding(&play)), ("B b b".into(), true));
    assert_eq!((ticks(set_alarm(&mut play, true), 1), is_guarding(&play)), ("T".into(), false));
    assert_eq!(running(&play, "Boss"), "selector > Flee > lua");
    assert_eq!(ticks(set_alarm(&mut play, false), 4), "t t B b");
}

#[test]
fn a_random_selector_follows_its_weights_and_passes_over_failures() {
    let weighted =
        |function, weight: u8| node("sequence", json!({ "weight": weight }), &[lua(function)]);
    let [often, seldom] = [weighted("yes", 3), node("inverter", json!({}), &[lua("no")])];
    let failing = node("inverter", json!({ "weight": 50 }), &[json!({ "type": "refresh" })]);
    let project = with_tree(node(
        "random_selector",
        json!({}),
        &[failing, often, seldom, weighted("busy", 0)],
    ));
    let said = ticks(&mut project.play(), 800);
    assert!((550..650).contains(&said.matches('Y').count()) && said.len() == 1599, "{said}");
    assert_eq!(said, ticks(&mut project.play(), 800));
}

#[test]
fn a_subtree_shares_the_blackboard_and_an_edit_reaches_the_running_game() {
    let project = with_tree(node(
        "sequence",
        json!({}),
        &[json!({ "type": "subtree", "file": "inner.tree.json" }), alarm(), lua("yes")],
    ));
    let inner = |value: bool| {
        _ = project.data(
            "inner.tree.json",
            json!({ "root": { "type": "set", "key": "alarm", "value": value } }),
        )
    };
    inner(true);
    let mut play = project.play();
    assert_eq!(ticks(&mut play, 1), "Y");
    project.write("inner.tree.json", "{ broken").assets();
    play.assets.reload_changed();
    assert_contains(play.run_with_errors(1).concat(), "inner.tree.json");
    assert_eq!(play.printed(), ["Y"]);
    inner(false);
    play.assets.reload_changed();
    assert_eq!(ticks(&mut play, 1), "");
}

#[test]
fn a_saved_game_holds_the_blackboard_and_the_cooldowns() {
    let once = node("cooldown", json!({ "seconds": 1 }), &[lua("yes")]);
    let mut play = with_tree(node("sequence", json!({}), &[alarm(), once])).play();
    set_alarm(&mut play, true).run(30).game.save("a").unwrap();
    set_alarm(&mut play, false).run(100).game.load("a").unwrap();
    assert_eq!(
        [play.printed(), play.run(30).printed(), play.run(1).printed()].map(|it| it.len()),
        [1, 0, 1]
    );
}

#[test]
fn a_faulty_tree_is_named_with_the_place_of_its_fault() {
    let below = |child: Value| node("selector", json!({}), &[alarm(), child]);
    let deep = (0..61).fold(alarm(), |inner, _| node("inverter", json!({}), &[inner]));
    for (root, cause) in [
        (below(json!({ "type": "dance" })), "/root/children/1: type: unknown variant `dance`"),
        (below(json!({ "type": "wait", "seconds": 1 })), "unknown field `seconds`"),
        (
            below(json!({ "type": "check", "key": "alram" })),
            "`alram` is not in the tree's `blackboard`",
        ),
        (below(json!({ "type": "act", "action": "guard" })), "`guard` is held"),
        (below(json!({ "type": "subtree", "file": TREE })), "would contain itself"),
        (below(json!({ "type": "lua", "script": "gone.lua", "function": "f" })), "gone.lua"),
        (node("timed", json!({ "seconds": -1 }), &[alarm()]), "not -1"),
        (node("inverter", json!({}), &[]), "takes one child"),
        (deep, "60 levels"),
    ] {
        with_tree(root).command(&["check"]).assert_refused(&[TREE, cause]);
    }
}

#[test]
fn a_leaf_s_error_is_reported_once_and_the_tree_goes_on() {
    let mut play =
        with_tree(node("selector", json!({}), &[lua("broken"), json!({ "type": "wait" })])).play();
    let errors = play.run_with_errors(5);
    assert_eq!((errors.len(), running(&play, "Boss")), (1, "selector > wait".into()));
    assert_contains(&errors[0], "leaves.lua:8: no such luck");
}

#[test]
fn the_aggressive_tree_closes_in_and_keeps_its_combo_for_every_15_seconds() {
    let project = project();
    let boss = fighter("Boss", [0.0; 2], json!({ "brain": {} }));
    let dummy = crate::support::entity(
        "Dummy",
        [0.0, 0.0, 10.0],
        json!({ "character": {}, "fighter": { "max_health": 1e6, "poise": 1e6 } }),
    );
    let (mut play, mut branches) =
        (project.add(&[boss, dummy]).play(), Vec::<(String, u64)>::new());
    for _ in 0..1500 {
        let branch = running(play.run(1), "Boss").split(" > ").nth(2).map(str::to_owned);
        branches.extend(
            branch
                .filter(|it| branches.last().is_none_or(|last| last.0 != *it))
                .zip(Some(play.game.ticks())),
        );
    }
    assert_eq!(
        Vec::from_iter(branches[..4].iter().map(|it| &*it.0)),
        ["Chase", "Charge", "Combo", "Basic attack"]
    );
    assert!(
        branches[4..].iter().all(|it| it.0 != "Combo" || it.1 >= branches[3].1 + 899),
        "{branches:?}"
    );
}
