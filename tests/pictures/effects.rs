use glam::Vec3;
use riposte_game::effects::Effects;
use riposte_render::Quality;
use riposte_world::Transform;
use serde_json::{Value, json};

use super::{dark_room, furnace, looking, solid, unlit, white_floor};
use crate::support::{
    Picture, Play, Sandbox, Studio, assert_close, assert_contains, assert_near, entity, models,
    overhead,
};

fn with_effect(emitter: Value, script: &str) -> Sandbox {
    let sandbox = dark_room();
    sandbox.data("assets/a.effect.json", json!({ "emitters": [emitter] })).script("a.lua", script);
    sandbox.add(&[entity("Source", [0.0; 3], json!({ "script": { "path": "a.lua" } }))]);
    sandbox
}

/// The middle of each.
fn particles(play: &mut Play) -> Vec<Vec3> {
    play.game.present(1.0);
    let sprites = Effects::sprites(&play.game.world(), &Transform::default(), |_| true);
    sprites
        .iter()
        .flat_map(|it| it.corners.chunks(6))
        .map(|it| it[0].position.midpoint(it[2].position))
        .collect()
}

const ONCE: &str = "function M:start() effects.play('assets/a.effect.json', self.entity, { direction = vec3(1, 0, 0) }) end";

#[test]
fn a_particle_flies_as_a_stone_does_is_drawn_there_and_dies() {
    let stone = json!({ "burst": 1, "speed": 3, "spread": 0, "gravity": 8, "variation": 0, "glow": 1, "size": 0.5, "end_size": 0.5 });
    let mut play = with_effect(stone, ONCE).play();
    assert_near(particles(play.run(30))[0], [1.5, -1.0, 0.0], 1e-3);
    let picture = Picture::of(&mut play, looking([0.0, 0.0, 6.0], [0.0; 3]));
    assert_close(picture.light_at([1.5, -1.0, 0.0]).x, 0.75, 0.03);
    assert_eq!(picture.light_at([1.8, -1.0, 0.0]), Vec3::ZERO);
    assert_eq!(particles(play.run(31)), []);

    let feather =
        json!({ "burst": 1, "speed": 3, "spread": 0, "drag": 2, "variation": 0, "lifetime": 9 });
    assert_near(particles(with_effect(feather, ONCE).play().run(300))[0], [1.5, 0.0, 0.0], 1e-3);
}

#[test]
fn an_emitter_keeps_its_rate_leaves_its_particles_behind_and_changes_nothing_in_the_game() {
    let steady = json!({ "rate": 50, "lifetime": 2, "variation": 0, "speed": 0 });
    let sandbox = with_effect(steady, "");
    let (mut play, mut plain) = (sandbox.play(), sandbox.play());
    play.set("Source", "particles", json!({ "effect": "assets/a.effect.json" }));
    assert_close(particles(play.run(1)).len() as f32, 100.0, 1.0);
    for it in [&mut play, plain.run(1)] {
        it.set("Source", "transform", json!({ "position": [5, 0, 0] })).run(60);
    }
    assert_eq!(play.game.state_hash(), plain.game.state_hash());
    assert_close(particles(&mut play).iter().filter(|it| it.x < 1.0).count() as f32, 50.0, 1.0);
    play.set("Source", "particles", json!({ "emitting": false }));
    assert_close(particles(play.run(90)).len() as f32, 25.0, 1.0);
    assert_eq!(particles(play.run(31)), []);
}

#[test]
fn dust_takes_the_scene_s_light_and_lies_behind_nearer_glass() {
    let dust = json!({ "burst": 1, "speed": 0, "variation": 0, "lifetime": 60, "size": 3, "end_size": 3, "image": "a.png" });
    let veil = unlit(
        json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 0.5] } }),
    );
    let sandbox = furnace(0.6);
    sandbox.data("assets/a.effect.json", json!({ "emitters": [dust] })).model("m.glb", &veil);
    sandbox
        .write("a.png", models::encode_image(4, image::ImageFormat::Png, |_, _| [255, 0, 0, 255]));
    sandbox.add(&[
        entity("Dust", [0.0; 3], json!({ "particles": { "effect": "assets/a.effect.json" } })),
        entity("Over", [-1.5, 1.0, 0.0], json!({ "model": { "path": "m.glb" } })),
        entity("Under", [1.5, -1.0, 0.0], json!({ "model": { "path": "m.glb" } })),
    ]);
    let picture = Studio::new(Quality::Medium).shoot(sandbox.play().run(1), overhead(3.0));
    assert_near(picture.light_at([1.0, 0.0, 0.0]), [0.6, 0.0, 0.0], 0.01);
    assert_near(picture.light_at([-1.0, 0.0, 0.0]), [0.3, 0.0, 0.5], 0.01);
}

#[test]
fn a_trail_lies_behind_a_fast_edge_only_and_fades() {
    let script = "function M:update(dt) self.entity.position = self.entity.position + vec3(self.entity:has_tag('fast') and 0.2 or 0.02, 0, 0) end";
    let mut play = with_effect(json!({}), script).play();
    play.set(
        "Source",
        "trail",
        json!({ "start": 0, "end": 2, "lifetime": 0.2, "color": [1, 1, 1], "glow": 1 }),
    );
    let (mut studio, source) = (Studio::new(Quality::Low), play.entity("Source"));
    let mut behind = |play: &mut Play, is_fast| {
        play.game.world_mut().set_tag(source, "fast", is_fast);
        let x = play.run(20).position("Source").x;
        let picture = studio.shoot(play, looking([x, 1.0, 8.0], [x, 1.0, 0.0]));
        [-0.2, 0.1, 1.2, 2.6].map(|it| picture.light_at([x - it, 1.9, 0.0]).x)
    };
    assert_eq!(behind(&mut play, false), [0.0; 4]);
    assert_near(
        <[f32; 3]>::try_from(&behind(&mut play, true)[..3]).unwrap(),
        [0.0, 0.92, 0.25],
        0.05,
    );
    assert_eq!(behind(&mut play, false), [0.0; 4]);
}

#[test]
fn a_decal_is_lit_the_right_way_up_within_its_box_and_a_mark_passes() {
    let (sandbox, mut studio) = (furnace(0.8), Studio::new(Quality::Medium));
    let halves = |_, y| if y < 8 { [255, 0, 0, 255] } else { [0, 255, 0, 255] };
    sandbox.write("a.png", models::encode_image(16, image::ImageFormat::Png, halves));
    sandbox.script("a.lua", "function M:start() effects.mark(vec3(2, 0, 2), vec3(0, 1, 0), { color = vec3(0, 0, 1), lifetime = 2 }) end");
    let decal = json!({ "decal": { "image": "a.png", "size": [2, 1, 2], "roughness": 1 }, "script": { "path": "a.lua" } });
    let steps = [(-0.8, 0.2), (0.8, 0.9)]
        .map(|(x, y)| solid(&x.to_string(), [x, y / 2.0, -0.5], [0.3, y, 0.3], json!({})));
    let mut play =
        sandbox.add(&[white_floor(), entity("Decal", [0.0; 3], decal)]).add(&steps).play();
    let picture = studio.shoot(play.run(1), overhead(3.0));
    let (red, white) = ([0.8, 0.0, 0.0], [0.8; 3]);
    for ([x, z], color) in [
        ([0.0, -0.5], red),
        ([0.0, 0.5], [0.0, 0.8, 0.0]),
        ([0.0, 1.1], white),
        ([-0.8, -0.5], red),
        ([0.8, -0.5], white),
        ([2.0, 2.0], [0.0, 0.0, 0.8]),
    ] {
        assert_near(picture.light_at([x, 0.0, z]), color, 0.03);
    }
    assert_near(studio.shoot(play.run(120), overhead(3.0)).light_at([2.0, 0.0, 2.0]), white, 0.02);
}

#[test]
fn a_flood_of_effects_is_capped_and_a_bad_one_is_named() {
    let flood = "function M:update() for _ = 1, 50 do effects.play('assets/a.effect.json', vec3(0, 0, 0)) end end";
    assert_eq!(
        particles(with_effect(json!({ "burst": 5000, "lifetime": 60 }), flood).play().run(5)).len(),
        20_000
    );
    for (emitter, cause) in [
        (json!({ "rate": -1 }), "emitters[0]: rate: must be a number from 0"),
        (json!({ "colour": [1, 1, 1] }), "has no field `colour`"),
    ] {
        let sandbox = with_effect(emitter, ONCE);
        assert_contains(sandbox.play().run_with_errors(1).concat(), cause);
        assert_contains(
            sandbox.command(&["check"]).stdout + &sandbox.command(&["check"]).stderr,
            cause,
        );
    }
}
