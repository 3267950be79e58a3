//! Borrowed moves, on bodies of every build and from files that were left in any pose.

use std::{env, f32::consts::FRAC_PI_2, fs};

use glam::{Quat, Vec3};
use riposte_animation::{Animation, Graph, Parameter, humanoid_joints};
use riposte_art::Gltf;
use riposte_assets::{DataFile, Model, Pose, import_model};
use riposte_world::TICK_SECONDS;
use serde_json::{Value, json};

use crate::{
    shared_models,
    support::{
        Play, Sandbox, assert_close, assert_near, entity,
        figures::{self, BUILDS, Figure, PLAIN},
        models,
    },
};

const GRAPH: &str = include_str!("../assets/graphs/fighter.graph.json");
const FEET: [&str; 2] = ["left_foot", "right_foot"];

/// The adventurer as `Lender`, and a model that borrows its clips as `Hero`.
fn lend(sandbox: &Sandbox, model: &str) -> Play {
    let animated = |path| json!({ "model": { "path": path }, "animator": { "library": "lender.glb", "fade": 0 } });
    sandbox.write("lender.glb", models::ADVENTURER).write("fighter.graph.json", GRAPH);
    sandbox.play_scene(
        "a",
        &[
            entity("Lender", [0.0; 3], animated("lender.glb")),
            entity("Hero", [0.0; 3], animated(model)),
        ],
    )
}

fn pose(play: &mut Play) -> Pose {
    play.game.present(1.0);
    Pose::clone(&play.game.world().ecs.get::<&Pose>(play.entity("Hero")).unwrap())
}

fn role_node(play: &Play, path: &str, role: &str) -> usize {
    let roles = humanoid_joints(&play.assets, path).unwrap();
    let name = roles.into_iter().find(|it| it.0 == role).unwrap().1.unwrap();
    let model = play.assets.model(path).unwrap();
    let is_joint = |node: usize| model.parts.iter().all(|it| it.node != node);
    (0..model.nodes.len()).find(|&it| model.nodes[it].name == name && is_joint(it)).unwrap()
}

fn is_within(model: &Model, node: usize, top: usize) -> bool {
    std::iter::successors(Some(node), |&it| model.nodes[it].parent).any(|it| it == top)
}

/// Plays every clip of the template's graph, and says what is wrong in any frame.
fn faults(sandbox: &Sandbox, path: &str) -> Vec<String> {
    let mut play = lend(sandbox, path);
    let (model, lender) =
        (play.assets.model(path).unwrap(), play.assets.model("lender.glb").unwrap());
    let [hips, hands @ ..] =
        ["hips", "left_hand", "right_hand"].map(|it| role_node(&play, path, it));
    let [feet, lent_feet] =
        [path, "lender.glb"].map(|path| FEET.map(|it| role_node(&play, path, it)));
    let is_held = |node| hands.iter().any(|&hand| is_within(&model, node, hand));
    let skin =
        Vec::from_iter(model.parts.iter().filter(|it| it.skin.is_some() || !is_held(it.node)));
    let is_joint = |&node: &usize| {
        is_within(&model, node, hips) && model.parts.iter().all(|it| it.node != node)
    };
    let joints = Vec::from_iter((0..model.nodes.len()).filter(is_joint));
    let height = model.bounds(skin.iter().copied(), &model.rest_pose).size().y;

    let (mut faults, mut worst, mut planted_ticks) = (Vec::new(), [f32::MAX, 0.0, 0.0], 0);
    for clip in Graph::parse(GRAPH).unwrap().clips() {
        play.set("Hero", "animator", json!({ "clip": clip })).run(1);
        let (mut lowest, mut sunk, mut slid) = (f32::MAX, 0.0_f32, 0.0_f32);
        let (mut before, mut slides) = (None::<(f32, [Vec3; 2], [Vec3; 2])>, [Vec3::ZERO; 2]);
        while play.playback("Hero", |it| it.progress()) < 1.0 {
            let (now, time) = (pose(&mut play), play.playback("Hero", |it| it.clip().unwrap().1));
            lowest = joints.iter().map(|&it| now.nodes[it].translation.y).fold(lowest, f32::min);
            sunk = sunk.max(-model.bounds(skin.iter().copied(), &now).min.y / height);

            let lent = Animation::sample(&play.assets, "lender.glb", clip, time).unwrap();
            let lent = lent_feet.map(|foot| Vec3::from(lent.nodes[foot].translation));
            let own = feet.map(|foot| Vec3::from(now.nodes[foot].translation));
            let Some((earlier, was_lent, was_own)) = before.replace((time, lent, own)) else {
                play.run(1);
                continue;
            };
            for side in 0..2 {
                let rest = lender.rest_pose.nodes[lent_feet[side]].translation.y;
                if (lent[side].y - rest).abs().max((was_lent[side].y - rest).abs()) > 0.002 {
                    slides[side] = Vec3::ZERO;
                    continue;
                }
                // The ground passes at the speed at which the lender's foot is still on it.
                let ground = (lent[side] - was_lent[side]) / (time - earlier) * TICK_SECONDS;
                slides[side] += (own[side] - was_own[side] - ground).with_y(0.0);
                (slid, planted_ticks) = (slid.max(slides[side].length()), planted_ticks + 1);
            }
            play.run(1);
        }
        worst = [worst[0].min(lowest), worst[1].max(sunk), worst[2].max(slid)];
        if lowest < 0.0 || sunk > 0.1 || slid >= 0.02 {
            faults.push(format!("{path}, {clip}: joint at {lowest:.3} m, skin sunk by {sunk:.3}, foot slid {slid:.3} m"));
        }
    }
    assert!(planted_ticks > 200, "{path}: {planted_ticks}");
    println!("{path}: lowest joint, share sunk and slide: {worst:.4?}");
    faults
}

#[test]
fn every_build_keeps_above_the_ground_and_its_feet_still() {
    let sandbox = Sandbox::new();
    let mut all = faults(&sandbox, "lender.glb");
    for (name, figure) in BUILDS {
        let path = format!("{name}.glb");
        all.extend(faults(sandbox.model(&path, &figure.to_gltf()), &path));
        // For looking at them.
        if let Some(folder) = env::var_os("RIPOSTE_FIGURES") {
            fs::copy(sandbox.root.join(&path), std::path::Path::new(&folder).join(&path)).unwrap();
        }
    }
    assert_eq!(all.join("\n"), "");
}

#[test]
fn every_shared_humanoid_keeps_above_the_ground_and_its_feet_still() {
    let Some(shared) = shared_models::folder() else { return };
    let (sandbox, mut all) = (Sandbox::new(), Vec::new());
    for file in shared_models::HUMANOIDS {
        all.extend(faults(&sandbox, &import_model(&sandbox.assets(), &shared.join(file)).unwrap()));
    }
    assert_eq!(all.join("\n"), "");
}

#[test]
fn fitting_adds_no_jumps() {
    for (name, figure) in BUILDS {
        let sandbox = Sandbox::new();
        let mut play = lend(sandbox.model("m.glb", &figure.to_gltf()), "m.glb");
        let roles = ["upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg"];
        let roles = Vec::from_iter(
            ["left", "right"].iter().flat_map(|side| roles.map(|it| format!("{side}_{it}"))),
        );
        let joints = ["lender.glb", "m.glb"]
            .map(|path| Vec::from_iter(roles.iter().map(|it| role_node(&play, path, it))));
        for clip in Graph::parse(GRAPH).unwrap().clips() {
            // The most that any joint turns in a tick.
            let [lent, own] =
                [("Lender", &joints[0]), ("Hero", &joints[1])].map(|(who, joints)| {
                    play.set(who, "animator", json!({ "clip": clip, "looping": false })).run(1);
                    let (mut most, mut before) = (0.0_f32, Vec::<Quat>::new());
                    while play.playback(who, |it| it.progress()) < 1.0 {
                        play.run(1).game.present(1.0);
                        let world = play.game.world();
                        let pose = world.ecs.get::<&Pose>(play.entity(who)).unwrap();
                        let now = Vec::from_iter(
                            joints.iter().map(|&it| Quat::from_affine3a(&pose.nodes[it])),
                        );
                        most = now
                            .iter()
                            .zip(&before)
                            .map(|(a, b)| a.angle_between(*b))
                            .fold(most, f32::max);
                        before = now;
                    }
                    most
                });
            assert!(own < lent * 1.5 + 0.4, "{name}, {clip}: {own} against {lent}");
        }
    }
}

#[test]
fn short_legs_keep_up_with_any_pace_of_a_blend() {
    let sandbox = Sandbox::new();
    let mut play = lend(sandbox.model("m.glb", &BUILDS[1].1.to_gltf()), "m.glb");
    for who in ["Lender", "Hero"] {
        play.set(who, "animator", json!({ "graph": "fighter.graph.json" })).run(1);
    }
    for pace in [0.6, 1.1, 2.2, 3.0, 4.5] {
        // How far a foot goes to and fro in ten seconds.
        let [lent, own] = ["Lender", "Hero"].map(|who| {
            play.parameter(who, "pace_ahead", Parameter::Number(pace)).run(1);
            let places = Vec::from_iter((0..600).map(|_| play.run(1).joint(who, "left_foot").z));
            places.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f32>()
        });
        assert_close(own / lent, 1.0, 0.08);
    }
}

#[test]
fn a_blade_stays_out_of_a_large_head() {
    let (sandbox, figure) = (Sandbox::new(), BUILDS[1].1);
    let mut play = lend(sandbox.model("m.glb", &figure.to_gltf()), "m.glb");
    let model = play.assets.model("m.glb").unwrap();
    let [head, hand] = ["head", "right_hand"].map(|role| role_node(&play, "m.glb", role));
    assert_eq!(model.rest_pose.nodes[hand].matrix3, glam::Mat3A::IDENTITY);
    for clip in Graph::parse(GRAPH).unwrap().clips() {
        play.set("Hero", "animator", json!({ "clip": clip })).run(1);
        while play.playback("Hero", |it| it.progress()) < 1.0 {
            let pose = pose(play.run(1));
            let middle = pose.nodes[head].transform_point3(Vec3::Y * figure.head / 2.0);
            let blade = (0..=20)
                .map(|step| pose.nodes[hand].transform_point3(Vec3::Z * step as f32 * 0.05));
            let nearest = blade.map(|point| point.distance(middle)).fold(f32::MAX, f32::min);
            assert!(nearest > figure.head / 2.0, "{clip}: {nearest}");
        }
    }
}

fn hold(gltf: &mut Gltf, joint: &str, rotations: &[Quat]) {
    let times = Vec::from_iter((0..rotations.len()).map(|key| key as f32));
    gltf.track(
        "Move",
        figures::node(gltf, joint),
        "rotation",
        "LINEAR",
        &times,
        bytemuck::cast_slice(rotations),
    );
}

fn playing(clips: &Gltf, model: &Gltf) -> Play {
    let hero = json!({ "model": { "path": "m.glb" }, "animator": { "clip": "clips.glb" } });
    Sandbox::new()
        .model("clips.glb", clips)
        .model("m.glb", model)
        .add(&[entity("Hero", [0.0; 3], hero)])
        .play()
}

#[test]
fn both_hands_stay_on_a_two_handed_grip() {
    // Straight arms that meet in front, 10 cm apart, and are raised together.
    let mut clips = PLAIN.to_gltf();
    let inwards = FRAC_PI_2 + ((PLAIN.width - 0.1) / 2.0 / PLAIN.arm).asin();
    for (joint, sign) in [("LeftArm", -1.0), ("RightArm", 1.0)] {
        hold(
            &mut clips,
            joint,
            &[0.4, -0.5]
                .map(|raise| Quat::from_rotation_x(raise) * Quat::from_rotation_y(sign * inwards)),
        );
    }
    for build in [
        Figure { width: 0.8, ..PLAIN },
        Figure { arm: 1.0, width: 0.2, ..PLAIN },
        Figure { arm: 0.3, width: 0.5, ..PLAIN },
    ] {
        let mut play = playing(&clips, &build.to_gltf());
        for _ in 0..10 {
            assert_near(
                play.run(5).joint("Hero", "left_hand") - play.joint("Hero", "right_hand"),
                [0.1, 0.0, 0.0],
                0.005,
            );
        }
    }
}

/// A figure's skeleton with no skin, standing with its left arm up. `left` moves its nodes first.
fn clip_file(left: &[(&str, &str, Value)]) -> Gltf {
    let mut gltf = PLAIN.to_gltf();
    gltf.json["nodes"].as_array_mut().unwrap().pop();
    gltf.json["scenes"][0]["nodes"] = json!([0]);
    let hips: Vec3 = serde_json::from_value(gltf.json["nodes"][0]["translation"].clone()).unwrap();
    gltf.track("Move", 0, "translation", "LINEAR", &[0.0], &hips.to_array());
    for joint in ["Hips", "Spine", "LeftUpLeg", "LeftLeg", "RightArm"] {
        hold(&mut gltf, joint, &[Quat::IDENTITY; 2]);
    }
    hold(&mut gltf, "LeftArm", &[Quat::from_rotation_z(FRAC_PI_2); 2]);
    for (joint, property, value) in left {
        let node = figures::node(&gltf, joint);
        gltf.json["nodes"][node][property] = value.clone();
    }
    gltf
}

#[test]
fn a_clip_s_file_may_have_been_left_in_any_pose() {
    let (bow, turn) = (json!(Quat::from_rotation_x(0.9)), json!(Quat::from_rotation_y(-1.4)));
    let poses: [&[(&str, &str, Value)]; 4] = [
        &[("Hips", "translation", json!([0.2, 0.7, 3.0]))],
        &[("Hips", "rotation", turn.clone())],
        &[("Spine", "rotation", bow.clone())],
        &[
            ("Hips", "translation", json!([1, 0.2, 0])),
            ("Hips", "rotation", json!(Quat::from_rotation_x(1.5))),
            ("LeftLeg", "rotation", bow),
            ("RightArm", "rotation", turn),
        ],
    ];
    let mut renamed = Figure { thigh: 0.6, ..PLAIN }.to_gltf();
    renamed.json =
        serde_json::from_str(&renamed.json.to_string().replace("mixamorig:", "J_")).unwrap();
    for (model, tolerance) in [
        (PLAIN.to_gltf(), 1e-5),
        (Figure { shin: 0.6, arm: 0.7, ..PLAIN }.to_gltf(), 0.04),
        (renamed, 0.04),
    ] {
        let mut plain = playing(&clip_file(&[]), &model);
        assert!(plain.run(3).joint("Hero", "left_hand").y > plain.joint("Hero", "head").y + 0.4);
        for pose in poses {
            let mut posed = playing(&clip_file(pose), &model);
            for joint in ["hips", "head", "left_hand", "right_hand", "left_foot"] {
                assert_near(
                    posed.run(1).joint("Hero", joint),
                    plain.joint("Hero", joint),
                    tolerance,
                );
            }
        }
    }
}

#[test]
fn a_character_that_was_saved_in_mid_stride_borrows_as_one_that_stands() {
    let mut posed = PLAIN.to_gltf();
    for (joint, angle) in
        [("Spine", 0.6), ("LeftUpLeg", -0.8), ("LeftLeg", 1.0), ("LeftFoot", 0.5), ("Head", -0.4)]
    {
        let node = figures::node(&posed, joint);
        posed.json["nodes"][node]["rotation"] = json!(Quat::from_rotation_x(angle));
    }
    let [mut plain, mut posed] =
        [PLAIN.to_gltf(), posed].map(|it| lend(Sandbox::new().model("m.glb", &it), "m.glb"));
    for play in [&mut plain, &mut posed] {
        play.set("Hero", "animator", json!({ "clip": "Slash" })).run(20);
    }
    for joint in ["hips", "head", "right_hand", "left_toes"] {
        assert_near(posed.joint("Hero", joint), plain.joint("Hero", joint), 0.005);
    }
}

#[test]
fn joints_of_one_name_are_told_apart_by_their_parents() {
    let skeleton = |sides: [&str; 2]| {
        let mut gltf = Gltf::default();
        let body = gltf.node(None, json!({ "name": "body" }));
        for side in sides {
            let wing = gltf.node(
                Some(body),
                json!({ "name": side, "translation": [if side == "port" { 1 } else { -1 }, 0, 0] }),
            );
            let bone = gltf.node(Some(wing), json!({ "name": "Bone", "translation": [0, 1, 0] }));
            gltf.node(
                Some(bone),
                json!({ "name": format!("{side} tip"), "translation": [0, 1, 0] }),
            );
        }
        gltf
    };
    let mut clips = skeleton(["starboard", "port"]);
    clips.track(
        "Flap",
        5,
        "rotation",
        "LINEAR",
        &[0.0],
        &Quat::from_rotation_x(FRAC_PI_2).to_array(),
    );
    let mut play = playing(&clips, &skeleton(["port", "starboard"]));
    assert_near(play.run(1).joint("Hero", "port tip"), [1.0, 1.0, 1.0], 1e-5);
    assert_near(play.joint("Hero", "starboard tip"), [-1.0, 2.0, 0.0], 1e-5);
}

#[test]
fn a_somersault_turns_the_entity_only_by_what_is_left_at_its_end() {
    for (lean, turn) in [(0.0, 0.0), (0.26, 0.0), (0.6, 0.0), (0.26, 1.2)] {
        let (mut gltf, axis) = (PLAIN.to_gltf(), Quat::from_rotation_z(lean) * Vec3::X);
        let shares = Vec::from_iter((0..=24).map(|key| key as f32 / 24.0));
        let tumbled = |&share: &f32| {
            Quat::from_rotation_y(turn * share)
                * Quat::from_axis_angle(axis, share * 4.0 * FRAC_PI_2)
        };
        gltf.track(
            "Roll",
            0,
            "rotation",
            "LINEAR",
            &shares,
            bytemuck::cast_slice(&Vec::from_iter(shares.iter().map(tumbled))),
        );
        gltf.track(
            "Roll",
            0,
            "translation",
            "LINEAR",
            &[0.0, 1.0],
            &[0.0, 1.0, 0.0, 0.0, 1.0, 3.0],
        );
        let animator =
            json!({ "clip": "Roll", "looping": false, "root_motion": "hips", "root_turn": true });
        let hero =
            entity("Hero", [0.0; 3], json!({ "model": { "path": "m.glb" }, "animator": animator }));
        let mut play = Sandbox::new().model("m.glb", &gltf).add(&[hero]).play();
        let facing = |play: &Play| play.game.world().transform(play.entity("Hero")).rotation;
        for tick in 1..=60 {
            assert!(
                facing(play.run(1)).angle_between(Quat::from_rotation_y(turn * tick as f32 / 60.0))
                    < 0.25
            );
        }
        assert!(facing(&play).angle_between(Quat::from_rotation_y(turn)) < 0.01);
        assert_near(play.position("Hero"), [0.0, 0.0, 3.0], 0.01);
    }
}

#[test]
fn a_body_with_a_large_head_lies_on_the_ground_and_not_in_the_air() {
    let figure = Figure { head: 0.8, width: 0.2, ..PLAIN };
    let mut play = lend(Sandbox::new().model("m.glb", &figure.to_gltf()), "m.glb");
    play.set("Hero", "animator", json!({ "clip": "Death", "looping": false })).run(70);
    for joint in ["hips", "left_foot", "right_foot"] {
        assert!(play.joint("Hero", joint).y < 0.2, "{joint}: {}", play.joint("Hero", joint));
    }
}
