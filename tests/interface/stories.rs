use super::*;

const SMITH: &str = r#"# name: Smith
VAR visits = 0
~ visits++
-> forge
=== forge ===
Visit {visits}, trust {relationship("miller", "trust")}.
* {item("ore")} [Take this ore.]
    ~ give("ore", -1)
    ~ influence("miller", "trust", 10)
    Thanks. # event: thanked
    -> forge
+ [Ask the miller.]
    Go ahead. # talk: miller
    Well? # speaker: Boy
    -> forge
+ [Bye.] -> END
"#;

fn smithy() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add(&[]);
    sandbox
        .write("assets/smith.ink", SMITH)
        .write("assets/miller.character.toml", "version = 1\nname = 'Miller'");
    sandbox
}

#[test]
fn a_story_reads_and_changes_the_game_hands_over_to_a_card_and_remembers() {
    passes(&smithy(), "
        local function said() return dialogue.turn().name .. ': ' .. dialogue.turn().line end
        dialogue.give('ore')
        dialogue.start('Smith', { speaker = world.spawn('Smith') })
        test.step()
        test.equal({ said(), #dialogue.turn().choices }, { 'Smith: Visit 1, trust 0.', 3 })
        test.tap_key('1')
        test.await('thanked', world.find('Smith'))
        test.click('Go on')
        test.equal(said(), 'Smith: Thanks.')
        test.click('Go on')
        test.equal({ said(), dialogue.item('ore'), #dialogue.turn().choices }, { 'Smith: Visit 1, trust 10.', 0, 2 })
        test.fails(function() dialogue.say('Hello') end, 'only its choices')
        dialogue.choose(1)
        dialogue.choose(1)
        test.equal(dialogue.turn().character, 'miller')
        dialogue.leave()
        test.step(2)
        dialogue.choose(1)
        test.equal(said(), 'Boy: Well?')
        dialogue.choose(1)
        dialogue.choose(2)
        test.equal({ test.await('talk_ended').cause, dialogue.is_talking() }, { 'end', false })
        dialogue.start('smith')
        test.equal(said(), 'Smith: Visit 2, trust 10.')");
}

#[test]
fn a_save_in_mid_talk_goes_on_after_new_words_and_starts_a_rewritten_knot_again() {
    let sandbox = smithy();
    let mut play = sandbox.play_saving();
    lua(&mut play, "dialogue.start('smith') dialogue.start('smith') dialogue.choose(1)");
    play.game.save("slot").unwrap();
    for (patched, line) in [
        (SMITH.replace("Well?", "And?"), "And?"),
        (
            SMITH.replace("Visit {", "Call {").replace("+ [Bye", "+ [New.] -> END\n+ [Bye"),
            "Call 2, trust 0.",
        ),
    ] {
        let mut play = sandbox.write("assets/smith.ink", patched).play_saving();
        play.game.load("slot").unwrap();
        let on = "if dialogue.turn().line == 'Go ahead.' then dialogue.choose(1) dialogue.leave() dialogue.skip() dialogue.choose(1) end";
        assert_eq!(lua(&mut play, &format!("{on} print(dialogue.turn().line)")), [line]);
    }
}

#[test]
fn a_faulty_story_is_named_with_its_line_and_cannot_hang_a_game() {
    let sandbox = smithy();
    sandbox
        .write("assets/bad.ink", "Hello.\n\n-> nowhere\n")
        .command(&["check"])
        .assert_refused(&["assets/bad.ink:3", "nowhere"]);
    sandbox
        .write("assets/bad.ink", "INCLUDE part.ink\n-> a")
        .write("assets/part.ink", "=== a ===\n-> b\n=== b ===\n-> a\n");
    assert_eq!(sandbox.command(&["check", "--json"]).json()["problems"], json!([]));
    sandbox.command(&["talk", "bad"]).assert_refused(&["assets/bad.ink", "goes round in a circle"]);
    sandbox
        .write("assets/bad.ink", "\n~ influence(\"miller\", \"trsut\", 1)\nHi.")
        .command(&["talk", "bad"])
        .assert_refused(&["assets/bad.ink:2", "trsut"]);
}

#[test]
fn a_talk_frames_both_faces_above_its_box_and_gives_the_view_back() {
    let mut play = Sandbox::from_template("action-rpg").play();
    lua(
        play.run(3),
        "world.find('Hero').position = world.find('Pedlar').position + vec3(1.3, 0, 0.4)",
    );
    play.run(10).hold(&["e"]).run(1).hold(&[]).run(60);
    let mut screen = Screen::default();
    let menu = riposte_world::Widget::open_menu(&play.game.world()).unwrap();
    let top = screen
        .draw(&mut play, [1280.0, 720.0])
        .hud
        .placed()
        .find(|it| it.entity == menu)
        .unwrap()
        .rect
        .top();
    let world_to_clip = riposte_render::View::of(&play.game.world()).world_to_clip(1280.0 / 720.0);
    let [hero, pedlar] =
        ["Hero", "Pedlar"].map(|name| world_to_clip.project_point3(play.joint(name, "head")));
    assert!(
        [hero, pedlar]
            .iter()
            .all(|it| it.x.abs() < 0.7 && (100.0..top - 80.0).contains(&(360.0 + 360.0 * it.y)))
            && (hero.x - pedlar.x).abs() > 0.3,
        "{hero} {pedlar} {top}"
    );
    let looks = "print(world.find('Pedlar'):has('look_at'), world.find('Talk camera') ~= nil)";
    assert_eq!(lua(&mut play, &format!("{looks} dialogue.stop()")), ["true\ttrue"]);
    assert_eq!(lua(play.run(30), looks), ["false\tfalse"]);
}

#[test]
fn taken_choices_and_rewards_hold_when_a_story_is_patched() {
    const HUB: &str = "-> hub\n== hub\n~ give(\"coin\", 1)\nHi.\n* [Job] -> aside -> hub\n* Show me[ your tools.] what you have.\n  Here. -> END\n+ [Bye] -> END\n== aside\nPsst.\n->->\n";
    let sandbox = smithy();
    let mut play = sandbox.write("assets/a.ink", HUB).play_saving();
    lua(&mut play, "dialogue.start('a') dialogue.choose(1) dialogue.choose(1)");
    play.game.save("slot").unwrap();
    let listed = "for _, it in ipairs(dialogue.turn().choices) do print(it.text) end print(dialogue.item('coin'))";
    for (patched, start, expected) in [
        (
            HUB.replace("* [Job]", "* [New] -> END\n* [Job]"),
            "",
            &["New", "Show me your tools.", "Bye", "2"][..],
        ),
        (HUB.replace("* [Job] -> aside -> hub\n", ""), "", &["Show me your tools.", "Bye", "2"]),
        (HUB.replace("hub", "square"), "dialogue.start('a')", &["Show me your tools.", "Bye", "3"]),
    ] {
        let mut play = sandbox.write("assets/a.ink", patched).play_saving();
        play.game.load("slot").unwrap();
        assert_eq!(lua(&mut play, &format!("{start} {listed}")), expected);
        assert_eq!(
            lua(&mut play, "dialogue.say('Show me your tools.') print(dialogue.turn().line)"),
            ["Here."]
        );
    }
    for (faulty, name) in
        [("~ giv(1)", "giv"), ("~ glod = 2", "glod"), ("* {glod > 0} [x]", "glod")]
    {
        sandbox
            .write("assets/a.ink", format!("Hi.\n{faulty}\n-> END"))
            .command(&["check"])
            .assert_refused(&["assets/a.ink:2", name]);
    }
}

#[test]
fn a_line_is_heard_by_its_recording_or_its_speakers_sound_and_an_edit_reaches_a_running_talk() {
    let sandbox = smithy();
    sandbox.write("assets/a.ink", "One. # voice: one.wav\nTwo.\nThree.");
    let card = "version = 1\nname = 'M'\nlines = [{ to = 'greeting', text = 'Good Day.' }]\n[recordings]\n'Good Day.' = 'day.wav'";
    let speaker = entity("A", [0.0; 3], json!({ "speaker": { "sound": "blip.wav" } }));
    let mut play = sandbox.write("assets/m.character.toml", card).add(&[speaker]).play();
    let heard = |play: &mut Play, code: &str| {
        lua(play, code);
        Vec::from_iter(
            play.run(1)
                .game
                .world()
                .ecs
                .query::<&riposte_world::Sound>()
                .iter()
                .map(|it| it.path.to_string()),
        )
    };
    assert_eq!(heard(&mut play, "dialogue.start('m', { speaker = world.find('A') })"), ["day.wav"]);
    assert_eq!(heard(&mut play, "dialogue.start('a', { speaker = world.find('A') })"), ["one.wav"]);
    assert_eq!(heard(&mut play, "dialogue.choose(1)"), ["blip.wav"]);
    let before = play.assets.generation();
    sandbox.write("assets/a.ink", "One.\nTwo.\nAnd a half.\nThree.");
    crate::support::wait_until("the reload", || {
        play.assets.reload_changed();
        play.assets.generation() != before
    });
    assert_eq!(lua(play.run(1), "dialogue.choose(1) print(dialogue.turn().line)"), ["And a half."]);
}
