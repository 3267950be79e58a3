//! One character's own clips in a shared graph, and swapping what it plays.

use glam::Quat;
use serde_json::{Value, json};

use crate::support::{Play, Sandbox, assert_close, assert_contains, entity, figures, models};

/// `Hero` and `Foe` share a graph whose one state plays `slide`, which has a marker half-way.
fn project(hero: Value) -> Sandbox {
    let (sandbox, mut other) = (Sandbox::new(), models::sliders());
    other.json["animations"] = json!([]);
    other.track(
        "mixamo.com",
        0,
        "translation",
        "LINEAR",
        &[0.0, 2.0],
        &[7.0, 0.0, 0.0, 7.0, 0.0, 0.0],
    );
    sandbox.model("m.glb", &models::sliders()).model("other.glb", &other);
    sandbox.data(
        "m.anim.json",
        json!({ "clips": { "slide": { "markers": [{ "name": "half", "time": 0.5 }] } } }),
    );
    for clip in ["slide", "slow", "at0", "at2"] {
        sandbox
            .data(&format!("{clip}.graph.json"), json!({ "states": { "go": { "clip": clip } } }));
    }
    let playing = |name, mut animator: Value| {
        animator["graph"] = animator["graph"].as_str().unwrap_or("slide.graph.json").into();
        entity(name, [0.0; 3], json!({ "model": { "path": "m.glb" }, "animator": animator }))
    };
    sandbox.add(&[playing("Hero", hero), playing("Foe", json!({}))]);
    sandbox
}

fn x(play: &Play, name: &str) -> f32 {
    play.joint(name, "a").x
}

#[test]
fn an_override_changes_one_character_and_keeps_the_markers_of_the_clip_that_it_replaces() {
    for (clip, place, ticks) in
        [("at2", 2.0, 30), ("other.glb", 7.0, 60), ("other.glb#mixamo.com", 7.0, 60)]
    {
        let mut play = project(json!({ "clips": { "slide": clip } })).play();
        assert_close(x(play.run(15), "Hero"), place, 1e-5);
        assert_close(x(&play, "Foe"), 0.25, 1e-5);
        assert!(!play.run(ticks - 17).events("Hero").contains(&"marker half".into()));
        assert!(play.run(3).events("Hero").contains(&"marker half".into()), "{clip}");
    }
}

#[test]
fn a_misspelt_override_is_refused_on_either_side() {
    for clips in [json!({ "slide": "at3" }), json!({ "slid": "at2" })] {
        assert_contains(
            project(json!({ "clips": clips })).try_play().err().unwrap(),
            "the model has no clip",
        );
    }
}

#[test]
fn a_new_graph_library_or_override_fades_in() {
    let mut library = models::sliders();
    library.json["animations"] = json!([]);
    library.track("at0", 0, "translation", "LINEAR", &[0.0], &[2.0, 0.0, 0.0]);
    for change in [
        json!({ "graph": "at2.graph.json" }),
        json!({ "library": "library.glb" }),
        json!({ "clips": { "at0": "at2" } }),
        json!({ "graph": "", "clip": "at2" }),
    ] {
        let mut play =
            project(json!({ "graph": "at0.graph.json" })).model("library.glb", &library).play();
        play.run(5).set("Hero", "animator", change);
        for tick in 1..=15 {
            assert_close(x(play.run(1), "Hero"), 2.0 * (tick as f32 / 12.0).min(1.0), 1e-4);
        }
    }
}

#[test]
fn a_state_of_the_same_name_goes_on_from_where_it_was() {
    let mut play = project(json!({ "fade": 0 })).play();
    play.run(30).set("Hero", "animator", json!({ "graph": "slow.graph.json" }));
    assert_close(x(play.run(30), "Hero"), 0.75, 1e-4);
}

#[test]
fn an_inherited_hit_window_is_open_while_the_new_clip_swings() {
    for swing in [0.2, 1.0, 1.6] {
        let mut hero = figures::PLAIN.to_gltf();
        let turns = [0.0, 0.0, 2.4, 2.4].map(Quat::from_rotation_y);
        hero.track(
            "Cut",
            figures::node(&hero, "RightArm"),
            "rotation",
            "LINEAR",
            &[0.0, swing, swing + 0.1, 2.0],
            bytemuck::cast_slice(&turns),
        );
        let animator = json!({ "library": "assets/models/adventurer.glb", "clip": "Slash", "clips": { "Slash": "Cut" } });
        let hero_entity =
            entity("Hero", [0.0; 3], json!({ "model": { "path": "m.glb" }, "animator": animator }));
        let mut play = Sandbox::from_template("third-person")
            .model("m.glb", &hero)
            .play_scene("a", &[hero_entity]);
        assert!(
            play.run((swing * 60.0) as u32 + 3).playback("Hero", |it| it.in_window("hit")),
            "{swing}"
        );
    }
}
