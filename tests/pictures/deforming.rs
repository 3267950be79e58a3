//! The GPU puts every vertex where the CPU's pose does.

use riposte_art::Gltf;
use riposte_render::View;
use serde_json::{Value, json};

use crate::support::{Picture, Play, Sandbox, assert_near, entity, models, overhead};

fn posed(name: &str, position: [f32; 3], clip: &str, start: f32) -> Value {
    entity(
        name,
        position,
        json!({ "model": { "path": "m.glb" }, "animator": { "clip": clip, "start": start, "looping": false } }),
    )
}

fn cut_out(reach: f32) -> View {
    let mut view = overhead(reach);
    view.transparent = true;
    view
}

#[track_caller]
fn check(gltf: &Gltf, position: [f32; 3]) -> (Play, Picture) {
    let mut play =
        Sandbox::new().model("m.glb", gltf).add(&[posed("E", position, "curl", 1.0)]).play();
    let picture = Picture::of(&mut play, cut_out(2.2));
    picture.assert_matches_cpu_poses(&play);
    (play, picture)
}

#[test]
fn a_skinned_limb_is_where_its_pose_puts_it() {
    let (_, picture) = check(&models::ribbon(2, 1, 1.0), [0.0; 3]);
    let alphas =
        [[0.5, 0.0, 0.0], [1.0, 0.0, -0.8], [1.8, 0.0, 0.0]].map(|point| picture.at(point)[3]);
    assert_eq!(alphas, [255, 255, 0]);
}

#[test]
fn a_skin_may_have_thousands_of_joints() {
    let (play, _) = check(&models::ribbon(3000, 2, 1.0), [0.0; 3]);
    // Two metres bent through a quarter turn lie on a circle of radius 4 / π.
    let radius = 4.0 / std::f32::consts::PI;
    assert_near(play.joint("E", "j2999"), [radius, 0.0, -radius], 5e-3);
}

#[test]
fn every_influence_counts_and_weights_are_rescaled() {
    let tip = |influences, total| {
        let (play, _) = check(&models::ribbon(16, influences, total), [0.0; 3]);
        let (model, world) = (play.assets.model("m.glb").unwrap(), play.game.world());
        model
            .bounds(
                &model.parts,
                &world.ecs.get::<&riposte_assets::Pose>(play.entity("E")).unwrap(),
            )
            .max
    };
    assert!(tip(12, 1.0).distance(tip(4, 1.0)) > 0.1);
    assert_near(tip(12, 0.4), tip(12, 1.0), 1e-4);
}

#[test]
fn mirrored_centimetre_and_stretched_armatures_draw_their_fronts() {
    for (node, scale) in [(0, [-1.0, 1.0, 1.0]), (0, [1.0, 1.0, -1.0]), (3, [0.5, 1.0, 2.0])] {
        let mut gltf = models::ribbon(4, 2, 1.0);
        gltf.json["nodes"][node]["scale"] = json!(scale);
        check(&gltf, [0.0; 3]);
    }
    let mut centimetres = models::ribbon(4, 2, 1.0);
    centimetres.json["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01]);
    centimetres.json["nodes"][2]["scale"] = json!([100, 100, 100]);
    check(&centimetres, [0.0; 3]);
}

#[test]
fn a_mesh_animated_out_of_its_bind_box_is_not_culled() {
    let mut gltf = models::ribbon(4, 1, 1.0);
    gltf.track("curl", 2, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, -500.0, 0.0, 0.0]);
    check(&gltf, [500.0, 0.0, 0.0]);
}

#[test]
fn morph_targets_follow_clips_and_scripts_and_are_not_culled() {
    let mut gltf = models::square(json!({}));
    let targets = [[-40.0, 0.0, 0.0], [0.0, 0.0, 2.0]]
        .map(|by| json!({ "POSITION": gltf.floats(3, &by.repeat(4)) }));
    models::primitive(&mut gltf)["targets"] = json!(targets);
    gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["far", "down"] });
    gltf.track("curl", 0, "weights", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.5, 0.0]);
    let (mut play, picture) = check(&gltf, [20.0, 0.0, 0.0]);
    assert_eq!([picture.at([0.0, 0.0, -0.5])[3], picture.at([0.0, 0.0, 1.5])[3]], [255, 0]);

    play.sandbox
        .script("s.lua", "function M:start() animator.set_morph(self.entity, 'down', 0.5) end");
    let picture =
        Picture::of(play.set("E", "script", json!({ "path": "s.lua" })).run(1), cut_out(2.2));
    assert_eq!([picture.at([0.0, 0.0, -0.5])[3], picture.at([0.0, 0.0, 1.5])[3]], [0, 255]);

    play.set("E", "animator", json!({ "morphs": { "far": 0.45 } }));
    let picture = Picture::of(play.run(1), cut_out(2.2));
    assert_eq!([picture.at([0.0, 0.0, 0.0])[3], picture.at([1.5, 0.0, 0.0])[3]], [0, 255]);
}

#[test]
fn copies_share_one_draw_but_keep_their_own_time_and_unseen_ones_are_culled() {
    let copies = [
        posed("A", [-3.0, 0.0, 2.0], "curl", 0.0),
        posed("B", [0.0, 0.0, 2.0], "curl", 0.5),
        posed("C", [0.0, 0.0, -1.0], "curl", 1.0),
        posed("Far", [30.0, 0.0, 0.0], "curl", 0.0),
    ];
    let mut play = Sandbox::new().model("m.glb", &models::ribbon(2, 1, 1.0)).add(&copies).play();
    let picture = Picture::of(&mut play, cut_out(3.2));
    picture.assert_matches_cpu_poses(&play);
    let statistics = picture.statistics;
    assert_eq!((statistics.models, statistics.visible, statistics.draws), (1, 3, 1));
    assert_eq!(
        [[-1.1, 0.0, 2.0], [1.6, 0.0, 1.4], [1.0, 0.0, -1.9]].map(|tip| picture.at(tip)[3]),
        [255; 3]
    );
}

#[test]
fn each_of_a_crowd_has_its_own_joints_and_morph_weights() {
    let mut gltf = models::ribbon(2, 1, 1.0);
    let positions = models::primitive(&mut gltf)["attributes"]["POSITION"].as_u64().unwrap();
    let count = gltf.json["accessors"][positions as usize]["count"].as_u64().unwrap();
    let target = json!({ "POSITION": gltf.floats(3, &[0.0, 0.0, 1.0].repeat(count as usize)) });
    models::primitive(&mut gltf)["targets"] = json!([target]);
    gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["down"] });
    let crowd = Vec::from_iter((0..300_u16).map(|index| {
        // A few, spread through the list, are in view.
        let x = if index % 60 == 59 { f32::from(index / 60) * 2.2 - 5.5 } else { 50.0 };
        let share = f32::from(index) / 300.0;
        let mut record = posed(&index.to_string(), [x, 0.0, 0.0], "curl", share);
        record["components"]["animator"]["morphs"] = json!({ "down": 3.0 * share });
        record
    }));
    let mut play = Sandbox::new().model("m.glb", &gltf).add(&crowd).play();
    let picture = Picture::of(&mut play, cut_out(6.0));
    picture.assert_matches_cpu_poses(&play);
    assert_eq!(picture.statistics.visible, 5);
}
