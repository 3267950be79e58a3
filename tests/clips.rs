//! Single clips: time, fades, direction, markers and root motion.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use glam::{Quat, Vec3};
use riposte_art::Gltf;
use riposte_assets::Pose;
use serde_json::{Value, json};

use crate::support::{Play, Sandbox, assert_close, assert_contains, assert_near, entity, models};

fn slider(animator: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.model("m.glb", &models::sliders()).add(&[entity(
        "E",
        [0.0; 3],
        json!({ "model": { "path": "m.glb" }, "animator": animator }),
    )]);
    sandbox
}

fn x(play: &Play) -> f32 {
    play.joint("E", "a").x
}

#[test]
fn a_clip_loops_or_holds_its_end() {
    assert_close(x(slider(json!({ "clip": "slide" })).play().run(75)), 0.25, 1e-4);
    let mut once = slider(json!({ "clip": "slide", "looping": false, "speed": 2 })).play();
    assert_close(x(once.run(75)), 1.0, 1e-6);
    assert_eq!(once.events("E"), ["clip_finished slide"]);
}

#[test]
fn the_picture_shows_a_time_between_ticks_even_across_a_loop() {
    let mut play = slider(json!({ "clip": "slide", "start": 0.01 })).play();
    play.run(60);
    for (between, expected) in [(0.0, 1.01 - 1.0 / 60.0), (0.5, 0.01 - 0.5 / 60.0), (1.0, 0.01)] {
        play.game.present(between);
        assert_close(
            play.game.world().ecs.get::<&Pose>(play.entity("E")).unwrap().nodes[0].translation.x,
            expected,
            1e-4,
        );
    }
}

#[test]
fn a_fade_is_even_and_interrupting_it_never_jumps() {
    let mut play = slider(json!({ "clip": "at0", "fade": 0.5 })).play();
    assert_close(x(play.run(1).set("E", "animator", json!({ "clip": "at2" })).run(15)), 1.0, 1e-3);
    for clip in ["at0", "at1", "at2", "at0"] {
        play.set("E", "animator", json!({ "clip": clip }));
        for _ in 0..4 {
            let before = x(&play);
            assert_close(x(play.run(1)), before, 2.0 / 30.0 + 1e-3);
        }
    }
    assert_close(x(play.run(30)), 0.0, 1e-6);
}

#[test]
fn a_half_open_door_reverses_from_where_it_is() {
    let sandbox = slider(json!({}));
    let body = r#"function M:update()
        animator.play(self.entity, "slide", { looping = false, speed = input.key_down("e") and -1 or 1 })
    end"#;
    let mut play = sandbox.script("s.lua", body).play();
    assert_close(x(play.set("E", "script", json!({ "path": "s.lua" })).run(30)), 0.5, 1e-4);
    assert_close(x(play.hold(&["e"]).run(1)), 0.5 - 1.0 / 60.0, 1e-4);
    assert_close(x(play.run(60)), 0.0, 1e-6);
    assert_eq!(play.events("E"), ["clip_finished slide"]);
}

#[test]
fn lua_restarts_the_clip_that_is_playing() {
    let body = r#"function M:start()
        animator.play(self.entity, "slide", { restart = true, fade = 0 })
    end"#;
    let mut play = slider(json!({ "clip": "slide" })).script("s.lua", body).play();
    play.run(30).set("E", "script", json!({ "path": "s.lua" }));
    assert_close(x(play.run(6)), 0.1, 1e-4);
}

fn marks() -> Value {
    let markers = [("first", 0.0), ("middle", 0.5), ("last", 1.0)]
        .map(|(name, time)| json!({ "name": name, "time": time }));
    json!({ "clips": { "slide": { "markers": markers, "windows": [{ "name": "hit", "start": 0.4, "end": 0.6 }] } } })
}

#[test]
fn markers_beside_the_model_fire_in_order_in_both_directions() {
    let forwards =
        ["marker first", "window_opened hit", "marker middle", "window_closed hit", "marker last"];
    let backwards =
        ["marker last", "window_opened hit", "marker middle", "window_closed hit", "marker first"];
    for (speed, ticks, expected, passes) in
        [(1, 120, forwards, 2), (-1, 120, backwards, 2), (90, 2, forwards, 3)]
    {
        let mut play =
            slider(json!({ "clip": "slide", "speed": speed })).data("m.anim.json", marks()).play();
        assert_eq!(play.run(ticks).events("E"), expected.repeat(passes));
    }
}

#[test]
fn a_window_closes_when_its_clip_is_cut_off() {
    let sandbox = slider(json!({ "clip": "slide" }));
    let body = r#"function M:on_window_opened(event)
        print(event.name, event.clip, animator.in_window(self.entity, "hit"))
        animator.play(self.entity, "at0")
    end
    function M:on_window_closed(event) print("closed", animator.in_window(self.entity, "hit")) end"#;
    let mut play = sandbox.data("m.anim.json", marks()).script("s.lua", body).play();
    assert_eq!(
        play.set("E", "script", json!({ "path": "s.lua" })).run(60).printed(),
        ["hit\tslide\ttrue", "closed\tfalse"]
    );
}

#[test]
fn markers_on_a_clip_that_is_gone_name_their_file() {
    let error = slider(json!({ "clip": "slide" }))
        .data("m.anim.json", json!({ "clips": { "slid": {} } }))
        .try_play()
        .err()
        .unwrap();
    assert_contains(error, "m.anim.json: the model has no clip `slid`; it has slide");
}

/// A hip joint under a centimetre armature that is turned to Z-up, as exporters leave it.
/// `path` gives the hips' places in the model's space, evenly over a second.
fn walker(path: &[Vec3], turn: f32, components: Value) -> Sandbox {
    let (mut gltf, upright) = (Gltf::default(), Quat::from_rotation_x(-FRAC_PI_2));
    let armature = gltf.node(None, json!({ "rotation": upright, "scale": [0.01, 0.01, 0.01] }));
    let hips = gltf.node(Some(armature), json!({ "name": "hips" }));
    let times: Vec<f32> = (0..path.len()).map(|key| key as f32 / (path.len() - 1) as f32).collect();
    let places: Vec<f32> =
        path.iter().flat_map(|&place| (upright.inverse() * place * 100.0).to_array()).collect();
    gltf.track("walk", hips, "translation", "LINEAR", &times, &places);
    gltf.track(
        "walk",
        hips,
        "rotation",
        "LINEAR",
        &[0.0, 1.0],
        bytemuck::cast_slice(&[Quat::IDENTITY, Quat::from_rotation_z(turn)]),
    );
    let (sandbox, mut components) = (Sandbox::new(), components);
    components["model"] = json!({ "path": "m.glb" });
    components["animator"]["clip"] = "walk".into();
    sandbox.model("m.glb", &gltf).add(&[entity("E", [0.0; 3], components)]);
    sandbox
}

#[test]
fn root_motion_moves_the_entity_by_what_it_takes_from_the_pose() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let path: Vec<Vec3> = (0..random.usize(2..7))
            .map(|_| Vec3::new(random.f32(), random.f32(), random.f32()) * 3.0)
            .collect();
        let (turn, turns, speed, ticks) =
            (random.f32() * 2.0 - 1.0, random.bool(), random.f32() * 16.0 - 8.0, random.u32(1..90));
        let mut moved = walker(
            &path,
            turn,
            json!({ "animator": { "root_motion": "hips", "root_turn": turns, "speed": speed } }),
        )
        .play();

        // Each whole pass carries the model by the same step; the rest is the clip's own path.
        let (start, end) = (path[0].with_y(0.0), path[path.len() - 1].with_y(0.0));
        let spin = Quat::from_rotation_y(if turns { turn } else { 0.0 });
        let pass = glam::Affine3A::from_rotation_translation(spin, end - spin * start);
        let played = speed * ticks as f32 / 60.0;
        let (whole, along) = (played.floor(), played.rem_euclid(1.0) * (path.len() - 1) as f32);
        let within = path[along as usize].lerp(path[along as usize + 1], along.fract());
        let step = if whole < 0.0 { pass.inverse() } else { pass };
        let expected =
            (0..whole.abs() as u32).fold(within, |point, _| step.transform_point3(point));

        assert_near(moved.run(ticks).joint("E", "hips"), expected, 5e-3);
        let in_model = moved
            .game
            .world()
            .world_transform(moved.entity("E"))
            .inverse()
            .transform_point3(moved.joint("E", "hips"));
        assert_near(in_model.with_y(0.0), start, 2e-3);
    }
}

#[test]
fn root_motion_counts_what_an_ancestor_of_the_joint_does() {
    let mut gltf = models::ribbon(2, 1, 1.0);
    gltf.track("curl", 0, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 0.0, 0.0, 4.0]);
    let mut play =
        slider(json!({ "clip": "curl", "root_motion": "j0" })).model("m.glb", &gltf).play();
    assert_near(play.run(90).position("E"), [0.0, 0.0, 6.0], 1e-3);
    assert_near(play.joint("E", "j0"), [0.0, 0.0, 6.0], 1e-3);
}

#[test]
fn root_motion_goes_through_the_character_controller() {
    let sandbox = walker(
        &[Vec3::Y, Vec3::new(0.0, 1.0, 2.0)],
        0.0,
        json!({ "animator": { "root_motion": "hips" }, "character": {} }),
    );
    let mut play = sandbox
        .add(&[models::floor(), models::block("Wall", [0.0, 1.0, 3.5], [9.0, 2.0, 1.0])])
        .play();
    assert_near(play.run(60).position("E"), [0.0, 0.0, 2.0], 0.02);
    assert_near(play.run(120).position("E"), [0.0, 0.0, 2.6], 0.02);
}
