use glam::Quat;
use riposte_world::{Camera, SoundPlayed, Widget};

use super::*;

const FILE: &str = "assets/a.sequence.json";

fn with_sequence(sequence: Value, settings: Value) -> Sandbox {
    let (sandbox, mut settings) = (Sandbox::new(), settings);
    settings["file"] = FILE.into();
    sandbox.data(FILE, sequence).add(&[
entity("Lamp", [9.0; 3], json!({})),
entity("Stage", [0.0; 3], json!({ "sequence": settings })),
json!({ "id": "own", "name": "Lamp", "parent": "Stage", "components": { "point_light": {} } }),
]);
    sandbox
}

fn keys(values: &[(f32, Value)]) -> Value {
    values.iter().map(|(time, value)| json!({ "time": time, "value": value })).collect()
}

fn rising(curve: Value) -> Value {
    json!({ "field": "transform.position", "keys": [{ "time": 1, "value": [0, 4, 0] }, { "time": 0, "value": [0, 0, 0], "curve": curve }] })
}

#[test]
fn curves_give_the_values_between_keys() {
    for (curve, quarter) in [
        (json!("linear"), 1.0),
        (json!("step"), 0.0),
        (json!("smooth"), 0.625),
        (json!([0.25, 0.1, 0.25, 1.0]), 4.0 * 0.4085),
    ] {
        let mut play =
            with_sequence(json!({ "tracks": [rising(curve)] }), json!({ "playing": true })).play();
        assert_close(play.run(15).position("Stage").y, quarter, 2e-3);
        assert_eq!(play.run(50).position("Stage").y, 4.0);
        assert_eq!(play.events("Stage"), ["sequence_finished"]);
    }
}

#[test]
fn any_field_is_keyed_and_a_name_below_the_player_comes_first() {
    let turn = |degrees: f32| json!(Quat::from_rotation_y(degrees.to_radians()));
    let tracks = json!([
    { "target": "Lamp", "field": "point_light.intensity", "keys": keys(&[(0.0, json!(0)), (0.2, json!(9)), (1.0, json!(10)), (2.0, json!(0))]) },
    { "target": "Lamp", "field": "point_light.shadows", "keys": keys(&[(0.0, json!(false)), (0.5, json!(true))]) },
    { "target": "own", "field": "point_light.color", "keys": keys(&[(0.0, json!("#000")), (2.0, json!([1, 1, 0]))]) },
    { "field": "transform.rotation", "keys": keys(&[(0.0, turn(170.0)), (2.0, turn(-170.0))]) },
    ]);
    let mut play = with_sequence(json!({ "tracks": tracks }), json!({ "playing": true })).play();
    let light = |play: &Play| {
        let world = play.game.world();
        riposte_world::PointLight::clone(
            &world
                .ecs
                .get::<&riposte_world::PointLight>(world.entity(&"own".into()).unwrap())
                .unwrap(),
        )
    };
    let mut before = 0.0;
    for tick in 1..=60 {
        let now = light(play.run(1));
        assert!(
            (before - 1e-4..=10.0).contains(&now.intensity)
                && (tick == 30 || now.shadows == (tick > 30)),
            "{tick}"
        );
        before = now.intensity;
    }
    assert_near(light(&play).color.0, Vec3::new(0.5, 0.5, 0.0), 1e-3);
    assert_near(
        play.game.world().transform(play.entity("Stage")).rotation * Vec3::Z,
        Vec3::NEG_Z,
        1e-3,
    );
}

fn cutscene() -> Sandbox {
    let tracks = json!([
    rising(json!("linear")),
    { "kind": "camera", "keys": keys(&[(0.0, json!("Close")), (1.5, json!(""))]) },
    { "kind": "subtitle", "keys": [{ "time": 0.2, "value": "Who goes there?", "seconds": 1 }] },
    { "kind": "clip", "target": "Actor", "keys": [{ "time": 0, "value": "Walk", "seconds": 2 }] },
    { "kind": "sound", "keys": keys(&[(0.1, json!("assets/a.wav")), (1.8, json!("assets/a.wav"))]) },
    { "kind": "event", "keys": keys(&[(0.0, json!("begun")), (1.0, json!("halfway")), (2.0, json!("ended"))]) },
    ]);
    let sandbox = with_sequence(json!({ "cutscene": true, "tracks": tracks }), json!({}));
    sandbox
        .write("assets/a.glb", models::ADVENTURER)
        .write("assets/a.wav", riposte_art::wav(8000, 0.3, f32::sin));
    sandbox
        .script(
            "scripts/spy.lua",
            "function M:update() if input.down('move_forward') then print('moved') end end",
        )
        .add(&[
            entity(
                "Game",
                [0.0; 3],
                json!({ "camera": { "priority": 5 }, "script": { "path": "scripts/spy.lua" } }),
            ),
            entity("Close", [0.0; 3], json!({ "camera": {} })),
            entity(
                "Actor",
                [0.0; 3],
                json!({ "model": { "path": "assets/a.glb" }, "animator": {} }),
            ),
        ]);
    sandbox
}

fn on_show(play: &Play) -> (String, Vec<String>) {
    let world = play.game.world();
    let texts = world
        .in_order::<&Widget>()
        .into_iter()
        .map(|it| world.ecs.get::<&Widget>(it).unwrap().text.clone());
    (
        world.name(Camera::active(&world).unwrap()).unwrap(),
        texts.filter(|it| !it.is_empty()).collect(),
    )
}

fn start(play: &mut Play) -> &mut Play {
    play.game.evaluate("sequence.play(world.find('Stage'))");
    play
}

#[test]
fn a_cutscene_cuts_speaks_and_acts_and_holds_across_a_save_and_a_rewind() {
    let mut play = cutscene().play_saving();
    let at_rest = play.run(1).joint("Actor", "left_foot");
    start(&mut play).hold(&["w"]).run(40);
    let (foot, snapshot) = (play.joint("Actor", "left_foot"), play.game.snapshot());
    assert!(foot.distance(at_rest) > 0.05 && play.printed().is_empty());
    assert_eq!(play.events("Stage"), ["begun", "sound_played assets/a.wav"]);
    let mut loaded = reloaded(&mut play);
    loaded.game.end_step();
    play.run(100).game.restore(&snapshot).unwrap();
    play.events("Stage");
    for play in [&mut play, &mut loaded] {
        assert_eq!(
            on_show(play),
            ("Close".into(), vec!["[key=menu_accept] Skip".into(), "Who goes there?".into()])
        );
        assert_near(play.joint("Actor", "left_foot"), foot, 1e-5);
        assert_eq!(on_show(play.run(60)), ("Game".into(), vec!["[key=menu_accept] Skip".into()]));
        assert_eq!(
            play.run(30).events("Stage"),
            ["halfway", "sound_played assets/a.wav", "ended", "sequence_finished"]
        );
        assert_near(play.joint("Actor", "left_foot"), at_rest, 1e-5);
    }
    assert!(play.printed().contains(&"moved".into()));
}

#[test]
fn skipping_leaves_the_end_and_sends_what_was_to_come_in_silence() {
    for by_key in [false, true] {
        let mut play = cutscene().play();
        start(&mut play).run(30).events("Stage");
        match by_key {
            true => _ = play.hold(&["enter"]),
            false => play.game.evaluate("sequence.skip(world.find('Stage'))"),
        }
        assert_eq!(play.run(1).events("Stage"), ["halfway", "ended", "sequence_finished"]);
        assert_eq!(play.game.world().events.of::<SoundPlayed>().count(), 0);
        assert_eq!((on_show(&play), play.position("Stage").y), (("Game".into(), vec![]), 4.0));
    }
}

#[test]
fn a_loop_passes_each_key_once_a_round_and_a_wire_turns_a_sequence_back() {
    let tracks = json!([rising(json!("linear")), { "kind": "event", "keys": keys(&[(0.0, json!("tick")), (0.5, json!("tock"))]) }]);
    let sandbox = with_sequence(
        json!({ "tracks": tracks }),
        json!({ "playing": true, "looping": true, "speed": 1.7 }),
    );
    assert_eq!(sandbox.play().run(100).events("Stage"), ["tick", "tock"].repeat(3));
    let mut play = sandbox.add(&[entity("Wire", [0.0; 3], json!({ "wire": { "source": "Stage", "when": "event", "event": "tock", "action": "toggle", "target": "Stage" } }))]).play();
    play.set("Stage", "sequence", json!({ "looping": false })).run(60);
    assert_eq!(
        (play.position("Stage").y, field(&play, "Stage", "sequence", "playing")),
        (0.0, json!(false))
    );
}

#[test]
fn what_is_wrong_with_a_sequence_is_named_and_an_export_has_its_sounds() {
    for (track, cause) in [
        (json!({ "field": "transform.place" }), "tracks[0]: transform has no field `place`"),
        (
            json!({ "target": "Ghost", "field": "transform.scale" }),
            "no entity has the name or the id `Ghost`",
        ),
        (
            json!({ "field": "transform.scale", "keys": keys(&[(1.0, json!("big"))]) }),
            "the key at 1 s: must be three numbers",
        ),
        (
            json!({ "kind": "camera", "keys": keys(&[(0.0, json!("Lamp"))]) }),
            "`Lamp` has no `camera`",
        ),
        (
            json!({ "kind": "sound", "keys": keys(&[(0.0, json!("assets/lost.wav"))]) }),
            "assets/lost.wav",
        ),
        (
            json!({ "kind": "event", "keys": keys(&[(1e9, json!("late"))]) }),
            "must last from 0 to 3600 seconds",
        ),
    ] {
        with_sequence(json!({ "tracks": [track] }), json!({}))
            .command(&["check"])
            .assert_refused(&[FILE, cause]);
    }
    let sandbox = cutscene();
    let packed = sandbox.command(&["pack", "-o", "out", "--json"]).json();
    let listed =
        std::fs::File::open(sandbox.root.join(packed["archive"].as_str().unwrap())).unwrap();
    assert_contains(
        format!("{:?}", Vec::from_iter(zip::ZipArchive::new(listed).unwrap().file_names())),
        "assets/a.wav",
    );
}

#[test]
fn a_cutscene_that_starts_with_its_scene_only_borrows_the_view_and_lies_over_the_hud() {
    let sandbox = Sandbox::new();
    sandbox.data("a.sequence.json", json!({ "cutscene": true, "length": 1, "tracks": [{ "kind": "camera", "keys": [{ "time": 0, "value": "." }] }] }));
    sandbox.write(
        "a.lua",
        "return { start = function() print(world.camera().name) ui.add({ text = 'HUD' }) end }",
    );
    let mut play = sandbox
        .add(&[
            entity(
                "Own",
                [0.0; 3],
                json!({ "camera": { "priority": 1 }, "script": { "path": "a.lua" } }),
            ),
            entity(
                "Cut",
                [0.0; 3],
                json!({ "camera": {}, "sequence": { "file": "a.sequence.json", "playing": true } }),
            ),
        ])
        .play();
    assert_eq!(play.run(3).printed(), ["Own"]);
    let world = play.game.world();
    let lowest = world.in_order::<&riposte_world::Widget>()[0];
    assert_eq!(riposte_world::Camera::active(&world), world.find("Cut"));
    assert_eq!(world.ecs.get::<&riposte_world::Widget>(lowest).unwrap().text, "HUD");
}
