//! Terrain, foliage and water.

use glam::{Vec2, Vec3};
use riposte_render::Quality;
use serde_json::{Value, json};

use super::{dark_room, furnace, looking, solid, sun};
use crate::{
    outdoors::{add_terrain, on_land},
    support::{Picture, Studio, assert_close, assert_near, entity, models, overhead},
};

fn plain(name: &str, color: [f32; 3], mut fields: Value) -> Value {
    (fields["color"], fields["pattern"]) = (json!(color), "plain".into());
    on_land(name, "terrain_layer", fields)
}

#[test]
fn no_crack_shows_between_levels_of_detail_and_far_ground_costs_little() {
    let (sandbox, mut studio) = (dark_room(), Studio::new(Quality::Low));
    let rough = |spot: Vec2| 30.0 * riposte_terrain::noise::fractal(spot / 60.0, 1, 6);
    let mut play = add_terrain(&sandbox, 2000, rough).play();
    play.set("Room", "environment", json!({ "background": [1, 0, 1] }));
    studio.side = 400;
    for step in 0..12_u8 {
        let eye = Vec3::new(
            f32::from(step) * 17.3 - 99.0,
            35.0 + f32::from(step) * 9.0,
            f32::from(step) * -7.1,
        );
        let ahead = Vec2::from_angle(step.into());
        let picture = studio.shoot(
            &mut play,
            looking(eye.into(), (eye + Vec3::new(ahead.x, -0.75, ahead.y)).into()),
        );
        assert_eq!(picture.rgba.chunks(4).filter(|it| it[0] > 0).count(), 0, "from {eye}");
        assert!(
            (1000..400_000).contains(&picture.statistics.triangles),
            "{:?}",
            picture.statistics
        );
    }
}

#[test]
fn ground_does_not_jump_as_the_eye_nears_it() {
    let (sandbox, mut studio) = (dark_room(), Studio::new(Quality::Low));
    let rough = |spot: Vec2| {
        60.0 * riposte_terrain::noise::fractal(spot / 40.0, 1, 6) * (spot.y < -200.0) as u8 as f32
    };
    let mut play = add_terrain(&sandbox, 600, rough).play();
    play.set("Room", "environment", json!({ "background": [1, 1, 1] }));
    let mut skyline = |z: f32| {
        // The same outline from every distance, but for its detail.
        let mut view = looking([0.0, 30.0, z], [0.0, 30.0, -300.0]);
        view.projection =
            riposte_render::Projection::Orthographic { half_height: 40.0, far: 900.0 };
        studio.shoot(&mut play, view).rgba
    };
    let all = Vec::from_iter((0..60).map(|it| skyline(100.0 - 5.0 * it as f32)));
    let changed = |a: &[u8], b: &[u8]| a.chunks(4).zip(b.chunks(4)).filter(|(a, b)| a != b).count();
    let (whole, most) = (
        changed(&all[0], &all[59]),
        all.windows(2).map(|it| changed(&it[0], &it[1])).max().unwrap(),
    );
    assert!(most * 3 <= whole, "{most} pixels at once, of {whole}");
}

#[test]
fn sixteen_layers_show_by_their_rules_and_ground_takes_light_shadows_and_decals() {
    let sandbox = dark_room();
    add_terrain(&sandbox, 64, |spot| 0.5 * (spot.x + 32.0))
        .add(&[sun([0.0, -1.0, 0.0], std::f32::consts::PI)]);
    let color = |index: u8| {
        [1, 2, 4].map(|bit| if index & bit > 0 { 0.8 } else { 0.3 + 0.2 * f32::from(index / 8) })
    };
    for index in 0..16 {
        let from = 2.0 * f32::from(index);
        sandbox.add(&[plain(&index.to_string(), color(index), json!({ "height": [from, 99] }))]);
    }
    sandbox
        .write("a.png", models::encode_image(4, image::ImageFormat::Png, |_, _| [0, 255, 0, 255]))
        .add(&[
            entity(
                "Decal",
                [0.0, 16.0, 20.0],
                json!({ "decal": { "image": "a.png", "size": [6, 6, 6], "roughness": 1 } }),
            ),
            solid("Roof", [0.0, 42.0, -20.0], [6.0, 0.2, 6.0], json!({})),
        ]);
    let mut view = overhead(32.0);
    view.eye.position.y = 35.0;
    let picture = Picture::of(&mut sandbox.play(), view);
    for index in 0..16 {
        let found = picture.light_at([4.0 * f32::from(index) - 30.0, 0.0, 0.0]);
        let expected = riposte_world::Color(color(index)).to_linear();
        // The ground is mottled, so only the hue counts.
        assert_near(found.normalize(), expected.normalize(), 0.13);
        assert_close(found.length() / expected.length(), 1.0, 0.3);
    }
    assert_near(picture.light_at([0.0, 0.0, 20.0]), [0.0, 0.9, 0.0], 0.05);
    assert_eq!(picture.light_at([0.0, 0.0, -20.0]), Vec3::ZERO);
}

#[test]
fn a_picture_is_not_stretched_on_a_cliff() {
    let sandbox = furnace(1.0);
    let stripes = |_, y| if y < 32 { [255; 4] } else { [0, 0, 0, 255] };
    sandbox.write("a.png", models::encode_image(64, image::ImageFormat::Png, stripes));
    sandbox.data("a.material.json", json!({ "color_map": "a.png" }));
    add_terrain(&sandbox, 64, |spot| (-8.0 * spot.y).clamp(0.0, 64.0));
    sandbox.add(&[on_land(
        "Stripes",
        "terrain_layer",
        json!({ "material": "a.material.json", "tile_size": 2 }),
    )]);
    let picture = Picture::of(&mut sandbox.play(), looking([0.0, 32.0, 20.0], [0.0, 32.0, 0.0]));
    let up = (0..160)
        .map(|it| 24.0 + it as f32 / 10.0)
        .map(|y| picture.light_at([0.0, y, -y / 8.0]).x > 0.4);
    let edges = Vec::from_iter(up).windows(2).filter(|it| it[0] != it[1]).count();
    assert!((15..=17).contains(&edges), "{edges} edges in 16 m");
}

#[test]
fn plants_sway_only_in_wind_and_far_ones_are_cards_that_cover_as_much() {
    let (sandbox, mut studio) = (furnace(1.0), Studio::new(Quality::Low));
    let trees = json!({ "model": "tree", "spacing": 12, "distance": 2000 });
    add_terrain(&sandbox, 60, |_| 0.0)
        .add(&[plain("Snow", [1.0; 3], json!({})), on_land("Trees", "foliage", trees)]);
    let (mut play, near) = (sandbox.play(), looking([0.0, 6.0, 40.0], [0.0, 4.0, 0.0]));
    for (wind, is_still) in [(9, false), (0, true)] {
        let before = studio
            .shoot(play.set("Room", "environment", json!({ "wind": [wind, 0] })).run(1), near);
        assert_eq!(before.difference(&studio.shoot(play.run(40), near)) == 0, is_still);
    }
    let mut wood = |side: u32| {
        studio.side = side;
        let picture = studio.shoot(&mut play, looking([0.0, 20.0, 75.0], [0.0, 4.0, 0.0]));
        let covered = picture.rgba.chunks(4).filter(|it| it[2] < 150).count();
        (covered as f32 / (side * side) as f32, picture.statistics.triangles)
    };
    let (meshes, cards) = (wood(2000), wood(250));
    assert_close(cards.0 / meshes.0, 1.0, 0.15);
    assert!(cards.1 + 3000 < meshes.1, "{cards:?} and {meshes:?}");
}

#[test]
fn water_absorbs_by_its_depth_foams_at_the_shore_and_mirrors_by_fresnel() {
    let (sandbox, mut studio) = (furnace(0.8), Studio::new(Quality::Low));
    let water =
        json!({ "size": [60, 60], "color": [0, 0, 0], "clarity": 2, "ripples": 0, "foam": 0 });
    add_terrain(&sandbox, 64, |spot| (4.0 + spot.x / 5.0).max(0.0)).add(&[
        plain("Chalk", [1.0; 3], json!({})),
        entity("Lake", [0.0, 4.0, 0.0], json!({ "water": water })),
    ]);
    let (mut play, mut dry) = (sandbox.play(), sandbox.play());
    let bed = studio.shoot(
        dry.set("Lake", "transform", json!({ "position": [0, -9, 0] })).run(1),
        overhead(24.0),
    );
    let clear = studio.shoot(&mut play, overhead(24.0));
    for depth in [1.0_f32, 2.0, 4.0] {
        // Water mirrors 2% of what is straight above it.
        let at = [-5.0 * depth, 4.0, 0.0];
        let expected = 0.02 * 0.8 + 0.98 * bed.light_at(at).x * 0.5_f32.powf(depth / 2.0);
        assert_close(clear.light_at(at).x, expected, 0.03);
    }
    let foamy = studio.shoot(
        play.set("Lake", "water", json!({ "foam": 1.5, "clarity": 0.05 })).run(1),
        overhead(24.0),
    );
    let mean = |x: f32| (-20..20).map(|z| foamy.light_at([x, 4.0, z as f32]).x).sum::<f32>() / 40.0;
    assert!(mean(-1.5) > 0.25 && mean(-15.0) < 0.03, "{} and {}", mean(-1.5), mean(-15.0));

    // At 80° from straight down, it mirrors 35 to 40%.
    let post = solid(
        "Post",
        [-20.0, 7.0, -20.0],
        [3.0, 6.0, 0.2],
        json!({ "color": [1, 0, 0], "glow": 0.2 }),
    );
    let mut play = sandbox.add(&[post]).play();
    play.set("Lake", "water", json!({ "clarity": 0.05 })).run(1);
    let picture = studio.shoot(&mut play, looking([-20.0, 7.5, 17.0], [-20.0, 4.0, -3.0]));
    assert_near(picture.light_at([-20.0, 4.0, -3.0]), [0.38, 0.01, 0.01], 0.06);
    assert_near(picture.light_at([-23.0, 4.0, -3.0]), [0.3; 3], 0.07);
}

#[test]
fn nothing_shakes_four_kilometres_from_the_origin() {
    let mut studio = Studio::new(Quality::Medium);
    let [near, far] = [0.0, 4096.0].map(|offset: f32| {
        let (sandbox, at) = (furnace(0.3), |x: f32, y: f32, z: f32| [x + offset, y, z - offset]);
        let hero = entity(
            "Hero",
            at(0.0, 0.0, 0.0),
            json!({ "model": { "path": "m.glb" }, "animator": {} }),
        );
        let floor = solid("Floor", at(0.0, -0.5, 0.0), [8.0, 1.0, 8.0], json!({}));
        let mut play = sandbox
            .write("m.glb", models::ADVENTURER)
            .add(&[hero, floor, sun([-1.0, -2.0, -1.0], 2.0)])
            .play();
        Vec::from_iter((0..6_u8).map(|step| {
            let mut view = looking([0.5, 1.5, 1.0], [f32::from(step) / 300.0, 1.3, 0.0]);
            view.eye.position = at(0.5, 1.5, 1.0).into();
            studio.shoot(play.run(1), view).rgba
        }))
    });
    for (near, far) in near.iter().zip(far) {
        let wrong =
            near.chunks(4).zip(far.chunks(4)).filter(|(a, b)| a[1].abs_diff(b[1]) > 24).count();
        assert!(wrong < 40, "{wrong} pixels differ");
    }
}
