use std::fs;

use riposte_dialogue::Answer;
use riposte_world::Widget;
use serde_json::json;

use super::{
    CARD, card,
    mock::{Mock, Reply},
};
use crate::{
    lua::scripted,
    support::{Play, Sandbox, assert_contains},
};

fn project(script: &str) -> Sandbox {
    let project = Sandbox::new();
    project.write(CARD, card("secrets.cellar = { text = 'x', line = 'A tunnel.', unlock = 'trust >= 10', then.item.map = 1 }"));
    project.script("talker.lua", script).add(&[scripted("Talker", "talker.lua")]);
    project
}

const OPENER: &str = "function M:start(loaded) if not loaded then dialogue.start('miller', { speaker = self.entity }) end end";

fn press<'a>(play: &'a mut Play, key: &str) -> &'a mut Play {
    play.hold(&[key]).run(1).hold(&[]).run(3)
}

fn on_screen(play: &Play) -> String {
    play.game
        .world()
        .ecs
        .query::<&Widget>()
        .iter()
        .map(|it| format!("{}|", riposte_ui::plain_text(it)))
        .collect()
}

#[test]
fn a_game_saved_in_mid_talk_goes_on_as_it_would_have() {
    let mut play = project(OPENER).play();
    press(play.run(3), "1").game.save("talk").unwrap();
    let go_on = |play: &mut Play| {
        let before = on_screen(play.run(2)).len();
        ["1", "3", "2"].iter().for_each(|key| _ = press(play, key));
        (before, play.game.dialogue().save(), play.game.dialogue().story.item("map").unwrap())
    };
    let expected = go_on(&mut play);
    play.game.load("talk").unwrap();
    assert_eq!(play.game.dialogue().turn().unwrap().relationship["affection"], 10);
    assert_eq!((go_on(&mut play), expected.2), (expected, 1));
}

#[test]
fn the_game_runs_while_a_model_thinks_and_a_save_from_then_asks_again() {
    let mut play = project(OPENER).play();
    for _ in 0..5 {
        play.input.set_answer(&Answer::Pending);
        play.run(1);
    }
    assert_contains(on_screen(&play), "Skip");
    play.game.save("waiting").unwrap();
    assert!(play.run(2).game.dialogue().request().is_none());
    play.game.load("waiting").unwrap();
    assert!(play.game.dialogue().request().is_some());
    assert_contains(on_screen(play.run(2)), "Say something else");
}

#[test]
fn scripts_hold_a_talk_and_get_its_events_in_order() {
    let script = "function M:start()
        dialogue.start('miller', { speaker = self.entity, box = false, choices = 4 })
        wait(0.1) dialogue.say('정말 많이 힘드셨겠어요')
        wait(0.1) print(dialogue.turn().heard, #dialogue.turn().choices, pcall(dialogue.act, 'charm') == false)
        dialogue.act('inquire', 'secret', 2)
        print(dialogue.has_told('miller', 'cellar'), dialogue.item('map'), dialogue.relationship('miller').trust, ui.menu())
        dialogue.leave()
    end";
    let mut play = project(script).play();
    assert_eq!(play.run(20).printed(), ["empathize\t4\ttrue", "true\t1\t12\tnil"]);
    let mut names =
        Vec::from_iter(play.events("Talker").iter().map(|it| it.replace(" miller", "")));
    names.dedup();
    let expected = "talk_started, talk_turn, relationship_changed, talk_turn, relationship_changed, \
        story_changed item, secret_told, talk_turn, talk_ended";
    assert_eq!(names.join(", "), expected);
}

#[test]
fn a_script_keeps_its_own_global_called_dialogue() {
    let script = "dialogue = { 'Hello' } function M:start() print(dialogue[1]) end";
    assert_eq!(project(script).play().run(1).printed(), ["Hello"]);
}

#[test]
fn a_replay_holds_the_model_s_words_and_needs_no_server() {
    let script = format!(
        "{OPENER} function M:on_talk_turn(event) print(event.line) self.line = event.line
            if #event.line < 9 then dialogue.choose(2) end end"
    );
    let (project, mock) =
        (project(&script), Mock::new(&[Reply::line("First."), Reply::line("And second.")]));
    let recorded = project.command(&[
        "run",
        "--headless",
        "--ticks",
        "9",
        "--record",
        "run.json",
        "--json",
        "--model-url",
        &mock.url,
    ]);
    let replayed = project.command(&["run", "--headless", "--replay", "run.json", "--json"]);
    assert_contains(&replayed.stderr, "First.\nAnd second.");
    assert_eq!((replayed.json(), mock.count()), (recorded.json(), 2));
    assert!(!fs::read_to_string(project.root.join("run.json")).unwrap().contains(&mock.url));
}

#[test]
fn a_speaker_whose_card_is_missing_is_found_by_check() {
    let speaker =
        json!({ "speaker": { "card": "assets/baker.character.toml" }, "interactable": {} });
    let outcome =
        project("").add(&[crate::support::entity("Baker", [0.0; 3], speaker)]).command(&["check"]);
    assert_eq!(outcome.status, Some(1));
    assert_contains(outcome.stdout + &outcome.stderr, "baker.character.toml");
}
