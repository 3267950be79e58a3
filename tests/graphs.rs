//! State machines, blend spaces and layers.

use riposte_animation::{
    Graph,
    Parameter::{Flag, Number, Trigger},
};
use serde_json::{Value, json};

use crate::support::{Play, Sandbox, assert_close, assert_contains, assert_near, entity, models};

fn with_graph(graph: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    let components =
        json!({ "model": { "path": "m.glb" }, "animator": { "graph": "g.graph.json" } });
    sandbox
        .model("m.glb", &models::sliders())
        .data("g.graph.json", graph)
        .add(&[entity("E", [0.0; 3], components)]);
    sandbox
}

fn state(play: &Play) -> String {
    play.playback("E", |playback| playback.state("base").unwrap().to_owned())
}

fn fighter(trigger_seconds: f32) -> Play {
    let once = json!({ "clip": "slide", "looping": false });
    let graph = json!({
        "parameters": { "speed": 0, "dead": false, "attack": "trigger" },
        "trigger_seconds": trigger_seconds,
        "start": "ground",
        "states": {
            "ground": {
                "start": "idle",
                "states": { "idle": { "clip": "at0" }, "run": { "clip": "at1" } },
                "transitions": [
                    { "from": "idle", "to": "run", "when": "speed > 1" },
                    { "from": "run", "to": "idle", "when": "speed <= 1", "exit_time": 0.5 },
                ],
            },
            "cut": once, "thrust": once, "down": { "clip": "at2" },
        },
        "transitions": [
            { "from": "ground", "to": "cut", "when": "attack" },
            { "from": "cut", "to": "thrust", "when": "attack", "exit_time": 0.75 },
            { "from": ["cut", "thrust"], "to": "ground" },
            { "from": "*", "to": "down", "when": "dead", "priority": 9 },
            { "from": "down", "to": "ground/run", "when": "not dead" },
        ],
    });
    with_graph(graph).play()
}

#[test]
fn nested_states_are_entered_from_outside_and_left_from_inside() {
    let mut play = fighter(0.0);
    assert_eq!(play.run(1).events("E"), ["state_entered ground", "state_entered ground/idle"]);
    let events = play.parameter("E", "speed", Number(2.0)).run(1).events("E");
    assert_eq!(
        events,
        ["state_requested ground/run", "state_left ground/idle", "state_entered ground/run"]
    );
    let events = play.parameter("E", "attack", Trigger).run(1).events("E");
    assert_eq!(
        events,
        ["state_requested cut", "state_left ground/run", "state_left ground", "state_entered cut"]
    );
    assert_eq!(state(play.run(59)), "cut");
    assert_eq!(state(play.run(1)), "ground/idle");
}

#[test]
fn the_higher_priority_is_entered_and_the_other_stays_a_request() {
    let mut play = fighter(0.0);
    play.run(1).events("E");
    let events = play
        .parameter("E", "attack", Trigger)
        .parameter("E", "dead", Flag(true))
        .run(30)
        .events("E");
    assert_eq!(
        events,
        [
            "state_requested cut",
            "state_requested down",
            "state_left ground/idle",
            "state_left ground",
            "state_entered down"
        ]
    );
}

#[test]
fn a_triggered_request_waits_for_the_exit_time_and_a_conditional_one_can_lapse() {
    let mut play = fighter(0.0);
    play.parameter("E", "attack", Trigger).run(10).parameter("E", "attack", Trigger);
    assert_eq!(state(play.run(35)), "cut");
    assert_eq!(state(play.run(1)), "thrust");

    let mut play = fighter(0.0);
    play.parameter("E", "speed", Number(2.0)).run(1).parameter("E", "speed", Number(0.0)).run(5);
    assert_eq!(play.events("E").last().unwrap(), "state_requested ground/idle");
    assert_eq!(state(play.parameter("E", "speed", Number(2.0)).run(60)), "ground/run");
    assert_eq!(play.events("E"), [""; 0]);
}

#[test]
fn an_unused_trigger_expires() {
    for (trigger_seconds, wait, expected) in
        [(0.0, 1, "ground/run"), (0.2, 5, "cut"), (0.2, 15, "ground/run")]
    {
        let mut play = fighter(trigger_seconds);
        play.parameter("E", "speed", Number(2.0)).parameter("E", "dead", Flag(true)).run(1);
        play.parameter("E", "attack", Trigger).run(wait).parameter("E", "dead", Flag(false));
        assert_eq!(state(play.run(3)), expected);
    }
}

#[test]
fn conditions_can_be_lua_functions_by_name_or_inline() {
    let states = json!({ "shut": { "clip": "at0" }, "open": { "clip": "at1" } });
    let graph = json!({ "start": "shut", "states": states, "transitions": [{ "from": "shut", "to": "open", "when": "is_pushed()" }] });
    let by_name = "function M:is_pushed() return input.key_down(self.key) end function M:start() self.key = 'e' end";
    let inline = r#"function M:start()
        self.key = "e"
        animator.set_graph(self.entity, {
            parameters = {}, start = "shut", states = { shut = {}, open = { clip = "at1" } },
            transitions = { { from = "shut", to = "open", when = function(this) return input.key_down(this.key) end } },
        })
    end"#;
    for body in [by_name, inline] {
        let mut play = with_graph(graph.clone()).script("s.lua", body).play();
        assert_eq!(state(play.set("E", "script", json!({ "path": "s.lua" })).run(5)), "shut");
        assert_close(play.hold(&["e"]).run(20).joint("E", "a").x, 1.0, 1e-5);
    }
    let errors = with_graph(graph).play().run_with_errors(5);
    assert_eq!(errors.len(), 1);
    assert_contains(&errors[0], "its graph asks for `is_pushed()`, which its script does not have");
}

#[test]
fn lua_sets_parameters_fires_triggers_and_requests_states() {
    let mut play = fighter(0.0);
    let body = r#"function M:start()
        animator.set(self.entity, "speed", 0.5)
        animator.trigger(self.entity, "attack")
        print(animator.get(self.entity, "speed"), animator.get(self.entity, "dead"))
    end
    function M:on_state_entered(event)
        print(event.state, event.layer)
        if event.state == "cut" then animator.request(self.entity, "thrust", { fade = 0 }) end
    end"#;
    play.sandbox.script("s.lua", body);
    let printed = play.set("E", "script", json!({ "path": "s.lua" })).run(2).printed();
    assert_eq!(
        printed,
        ["0.5\tfalse", "ground\tbase", "ground/idle\tbase", "cut\tbase", "thrust\tbase"]
    );
}

#[test]
fn lua_drives_layers_speeds_and_restarts_and_reads_the_result() {
    let graph = json!({
        "parameters": { "rate": 1, "again": "trigger" },
        "states": { "go": { "clip": "slide", "speed_parameter": "rate" } },
        "transitions": [{ "from": "*", "to": "go", "when": "again", "restart": true, "fade": 0 }],
        "layers": [{ "name": "upper", "mask": ["b"], "states": { "held": { "clip": "at2" } } }],
    });
    let body = r#"function M:update()
        local e = self.entity
        animator.set(e, "rate", 3)
        animator.set_layer_weight(e, "upper", 0.5)
        if input.key_pressed("r") then animator.trigger(e, "again") end
        if input.key_pressed("p") then
            local places = ("%.3f %.3f"):format(animator.joint(e, "a").x, animator.joint(e, "b").x)
            print(animator.state(e), animator.state(e, "upper"), places)
        end
    end"#;
    let mut play = with_graph(graph).script("s.lua", body).play();
    play.set("E", "script", json!({ "path": "s.lua" })).run(10).hold(&["p", "r"]).run(1);
    play.hold(&[]).run(1).hold(&["p"]).run(1);
    assert_eq!(play.printed(), ["go\theld\t0.500 1.250", "go\theld\t0.100 1.050"]);
}

fn blend(blend: Value) -> Sandbox {
    with_graph(
        json!({ "parameters": { "x": 0, "y": 0 }, "states": { "move": { "blend": blend } } }),
    )
}

#[test]
fn a_1d_blend_is_linear_between_neighbours_and_holds_beyond_its_ends() {
    let clips =
        json!([{ "clip": "at2", "x": 6 }, { "clip": "at0", "x": 0 }, { "clip": "at1", "x": 2 }]);
    let mut play = blend(json!({ "x": "x", "clips": clips })).play();
    for (at, expected) in [(-3.0, 0.0), (1.0, 0.5), (2.0, 1.0), (5.0, 1.75), (9.0, 2.0)] {
        assert_close(play.parameter("E", "x", Number(at)).run(1).joint("E", "a").x, expected, 1e-5);
    }
}

#[test]
fn a_2d_blend_is_exact_at_its_points_and_continuous_between_them() {
    let clips = json!([{ "clip": "at0", "x": 0, "y": 0 }, { "clip": "at1", "x": 1, "y": 0 }, { "clip": "at2", "x": 0, "y": 1 }]);
    let mut play = blend(json!({ "x": "x", "y": "y", "clips": clips })).play();
    let mut at = |x: f32, y: f32| {
        play.parameter("E", "x", Number(x)).parameter("E", "y", Number(y)).run(1).joint("E", "a").x
    };
    assert_near([at(0.0, 0.0), at(1.0, 0.0), at(0.0, 1.0)], [0.0, 1.0, 2.0], 1e-5);
    let circle: Vec<f32> = (0..200)
        .map(|step| (step as f32 * 0.0315).sin_cos())
        .map(|(x, y)| at(x * 0.8, y * 0.8))
        .collect();
    assert!(circle.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.1), "{circle:?}");
}

#[test]
fn clips_of_different_lengths_stay_in_phase() {
    let clips = json!([{ "clip": "slide", "x": -1 }, { "clip": "slow", "x": 1 }]);
    let mut play = blend(json!({ "x": "x", "clips": clips })).play();
    // An even blend takes 1.5 s a pass. After one and a half passes, each clip alone is half way too.
    assert_close(play.run(135).joint("E", "a").x, 0.5, 1e-3);
    assert_close(
        play.parameter("E", "x", Number(1.0)).run(1).joint("E", "a").x,
        0.5 + 1.0 / 120.0,
        1e-3,
    );
}

#[test]
fn a_sync_marker_lines_up_clips_that_start_on_different_feet() {
    let clips = json!([{ "clip": "slide", "x": 0 }, { "clip": "slow", "x": 1 }]);
    let step = |time: f32| json!({ "markers": [{ "name": "left", "time": time }] });
    let sandbox = blend(json!({ "x": "x", "sync_marker": "left", "clips": clips }));
    let mut play = sandbox
        .data("m.anim.json", json!({ "clips": { "slide": step(0.25), "slow": step(1.5) } }))
        .play();
    assert_close(play.run(15).joint("E", "a").x, 0.25, 1e-4);
    assert_close(
        play.parameter("E", "x", Number(1.0)).run(1).joint("E", "a").x,
        0.75 + 1.0 / 120.0,
        1e-4,
    );
}

#[test]
fn a_blend_s_shared_cues_fire_once_a_pass_however_the_weights_change() {
    let clips = json!([{ "clip": "slide", "x": 0 }, { "clip": "slow", "x": 1, "speed": 2 }]);
    let cues = |[first, second, start, end]: [f32; 4]| {
        json!({
            "markers": [{ "name": "step", "time": first }, { "name": "step", "time": second }],
            "windows": [{ "name": "hit", "start": start, "end": end }],
        })
    };
    let sandbox = blend(json!({ "x": "x", "clips": clips }));
    sandbox.data("m.anim.json", json!({ "clips": { "slide": cues([0.1, 0.8, 0.35, 0.5]), "slow": cues([0.4, 1.4, 0.8, 1.2]) } }));
    for seed in 0..20 {
        let (mut play, mut random) = (sandbox.play(), fastrand::Rng::with_seed(seed));
        for _ in 0..600 {
            play.parameter("E", "x", Number(random.f32())).run(1);
        }
        assert_eq!(
            play.events("E")[1..],
            ["marker step", "window_opened hit", "window_closed hit", "marker step"].repeat(10),
            "seed {seed}"
        );
    }
}

fn layered(layer: Value) -> Play {
    let mut layer = layer;
    layer["name"] = "upper".into();
    with_graph(json!({ "states": { "still": { "clip": "at1" } }, "layers": [layer] })).play()
}

#[test]
fn a_layer_affects_only_its_mask_and_what_its_clip_animates() {
    let mut masked = layered(json!({ "mask": ["b"], "states": { "only": { "clip": "at2" } } }));
    assert_near(
        [masked.run(1).joint("E", "a").x, masked.joint("E", "b").x, 0.0],
        [1.0, 2.0, 0.0],
        1e-5,
    );
    masked.playback("E", |playback| playback.set_layer_weight("upper", 0.25)).unwrap();
    assert_close(masked.joint("E", "b").x, 1.25, 1e-5);

    let mut unmasked = layered(json!({ "states": { "only": { "clip": "lift" } } }));
    assert_near(unmasked.run(30).joint("E", "a"), [1.0, 0.0, 0.0], 1e-5);
    assert_near(unmasked.joint("E", "b"), [0.0, 5.5, 0.0], 1e-4);
}

#[test]
fn an_additive_layer_adds_the_difference_from_its_first_frame() {
    let mut play = layered(
        json!({ "additive": true, "weight": 0.5, "states": { "only": { "clip": "lift" } } }),
    );
    assert_near(play.run(30).joint("E", "b"), [1.0, 0.25, 0.0], 1e-4);

    let sandbox = with_graph(
        json!({ "states": { "s": { "clip": "curl" } }, "layers": [{ "name": "more", "additive": true, "states": { "s": { "clip": "curl" } } }] }),
    );
    let mut doubled = sandbox.model("m.glb", &models::ribbon(3, 1, 1.0)).play();
    // Half of a 45 degree bend, twice.
    assert_near(
        doubled.run(30).joint("E", "j2") * 1.5,
        [1.0 + 0.5_f32.sqrt(), 0.0, -(0.5_f32.sqrt())],
        1e-3,
    );
}

#[test]
fn a_machine_may_have_thousands_of_states() {
    let states: serde_json::Map<_, _> =
        (0..5000).map(|n| (format!("s{n}"), json!({ "clip": "at0" }))).collect();
    let chain: Vec<_> = (1..5000)
        .map(|n| json!({ "from": format!("s{}", n - 1), "to": format!("s{n}"), "exit_time": 0 }))
        .collect();
    assert_eq!(
        state(
            with_graph(json!({ "start": "s0", "states": states, "transitions": chain }))
                .play()
                .run(4999)
        ),
        "s4999"
    );
}

#[test]
fn an_edited_graph_reloads_in_its_state_and_a_broken_edit_changes_nothing() {
    let graph = |clip: &str| {
        json!({ "parameters": { "go": false }, "start": "a", "states": { "a": {}, "b": { "clip": clip } },
        "transitions": [{ "from": "a", "to": "b", "when": "go", "fade": 0 }, { "from": "b", "to": "a", "when": "not go" }] })
    };
    let mut play = with_graph(graph("slow")).play();
    play.parameter("E", "go", Flag(true)).run(2).sandbox.data("g.graph.json", graph("at2"));
    play.assets.reload_changed();
    assert_close(play.run(13).joint("E", "a").x, 2.0, 1e-6);

    play.sandbox.write("g.graph.json", "{\n\"version\": 1,,");
    play.assets.reload_changed();
    assert_contains(&play.run_with_errors(1)[0], "g.graph.json:2: is not valid JSON");
    assert_close(play.run(1).joint("E", "a").x, 2.0, 1e-6);
}

#[test]
fn mistakes_in_a_graph_are_named() {
    let with = |transition: Value| json!({ "parameters": { "speed": 0 }, "states": { "a": {} }, "transitions": [transition] });
    for (graph, expected) in [
        (with(json!({ "from": "a", "to": "z" })), "transition to `z`: there is no state `z`"),
        (
            with(json!({ "from": "a", "to": "a", "when": "sped > 1" })),
            "no parameter `sped`; it has speed",
        ),
        (
            with(json!({ "from": "a", "to": "a", "when": "speed" })),
            "`speed` is a number; compare it",
        ),
        (with(json!({ "from": "a", "to": "a", "fade": -1 })), "`fade` must be from 0 to 10"),
        (json!({ "states": { "a": {}, "b": {} } }), "a `start` that names the first"),
        (json!({ "states": { "a": { "clips": "x" } } }), "states.a.clips: unknown field"),
    ] {
        assert_contains(Graph::from_json(graph).unwrap_err(), expected);
    }
    let error =
        with_graph(json!({ "states": { "a": { "clip": "jog" } } })).try_play().err().unwrap();
    assert_contains(error, "g.graph.json: state `a`: the model has no clip `jog`");
}
