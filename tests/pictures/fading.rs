//! What hides a follow camera's target is seen through.

use riposte_render::{Quality, View};
use serde_json::json;

use super::dark_room;
use crate::support::{Play, Studio, assert_near, entity};

fn middle(studio: &mut Studio, play: &mut Play) -> glam::Vec3 {
    play.run(1).game.present(1.0);
    let view = View::of(&play.game.world());
    studio.shoot(play, view).light_at([0.0, 1.3, 0.0])
}

#[test]
fn a_beam_with_no_collider_fades_as_one_surface_and_comes_back() {
    let glowing = |name, place, size: [f32; 3], color: [u8; 3]| {
        entity(
            name,
            place,
            json!({ "transform": { "scale": size }, "shape": { "color": color, "glow": 1, "roughness": 1 } }),
        )
    };
    for quality in [Quality::Low, Quality::Medium] {
        let camera = json!({ "camera": {}, "follow_camera": { "target": "Hero", "fades": false } });
        let mut play = dark_room()
            .add(&[
                entity("Camera", [0.0; 3], camera),
                glowing("Hero", [0.0; 3], [0.6, 4.0, 0.6], [1, 0, 0]),
                glowing("Beam", [0.0, 1.3, 3.0], [9.0, 0.6, 0.2], [0, 0, 1]),
                glowing("Twin", [0.0, 1.3, 2.0], [9.0, 0.6, 0.2], [0, 1, 0]),
            ])
            .play();
        let mut studio = Studio::new(quality);
        let mut after = |play: &mut Play, pictures| {
            (0..pictures).map(|_| middle(&mut studio, play)).last().unwrap()
        };
        // Long enough for the beams to be kept as stills.
        assert_near(after(&mut play, 40), [0.0, 0.0, 1.0], 0.05);
        play.set("Camera", "follow_camera", json!({ "fades": true }));
        assert_near(after(&mut play, 40), [0.75, 0.0, 0.25], 0.05);
        play.set("Beam", "transform", json!({ "position": [0.0, 1.3, -3.0] }));
        assert_near(after(&mut play, 20), [0.75, 0.25, 0.0], 0.05);
        play.set("Camera", "follow_camera", json!({ "fades": false }));
        assert_near(after(&mut play, 1), [0.0, 1.0, 0.0], 0.05);
    }
    assert!(!riposte_gpu::validation_failed());
}
