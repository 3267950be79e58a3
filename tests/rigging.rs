//! Sockets, IK and retargeting.

use glam::{Quat, Vec3};
use riposte_animation::{Animation, humanoid_joints};
use riposte_art::Gltf;
use riposte_assets::Pose;
use serde_json::{Value, json};

use crate::support::{Play, Sandbox, assert_close, assert_contains, assert_near, entity, models};

fn adventurer(position: [f32; 3], mut components: Value) -> Sandbox {
    components["model"] = json!({ "path": "hero.glb" });
    components["animator"]["clip"] =
        components["animator"]["clip"].as_str().unwrap_or("Idle").into();
    let sandbox = Sandbox::new();
    sandbox.write("hero.glb", models::ADVENTURER).add(&[entity("Hero", position, components)]);
    sandbox
}

fn axis(play: &Play, joint: &str, axis: Vec3) -> Vec3 {
    Animation::joint(&play.game.world(), play.entity("Hero"), joint)
        .unwrap()
        .transform_vector3(axis)
}

#[test]
fn a_socket_follows_its_joint_in_the_tick_and_in_the_picture() {
    let sword = entity(
        "Sword",
        [0.0, -0.5, 0.0],
        json!({ "parent": "Hero", "socket": { "joint": "right_hand" } }),
    );
    let mut play =
        adventurer([3.0, 0.0, 0.0], json!({ "animator": { "clip": "Run" } })).add(&[sword]).play();
    let expected = play.run(17).joint("Hero", "hand.R") + axis(&play, "hand.R", Vec3::Y * -0.5);
    assert_near(play.position("Sword"), expected, 1e-4);

    play.game.present(0.3);
    let (world, hand) =
        (play.game.world(), play.assets.model("hero.glb").unwrap().node_named("hand.R").unwrap());
    let shown = world.ecs.get::<&Pose>(play.entity("Hero")).unwrap().nodes[hand]
        .transform_point3(Vec3::Y * -0.5);
    assert!(shown.distance(expected) > 0.01);
    assert_near(world.displayed(play.entity("Sword")).translation, shown, 1e-4);
}

#[test]
fn a_rider_s_sword_follows_a_hand_that_reaches_from_a_moving_mount() {
    let rider = json!({
        "parent": "Hero", "socket": { "joint": "right_hand" },
        "model": { "path": "hero.glb" }, "animator": { "clip": "Idle" },
    });
    let others = [
        entity("Rider", [0.0; 3], rider),
        entity(
            "Sword",
            [0.0; 3],
            json!({ "parent": "Rider", "socket": { "joint": "right_hand" } }),
        ),
        entity("Apple", [0.0, 1.0, 9.0], json!({ "reach": { "character": "Rider" } })),
    ];
    let mut play =
        adventurer([0.0; 3], json!({ "animator": { "clip": "Run" } })).add(&others).play();
    for _ in 0..10 {
        assert_near(play.run(1).position("Sword"), play.joint("Rider", "hand.R"), 1e-4);
    }
}

#[test]
fn a_hand_reaches_its_target_without_stretching() {
    let handle = entity("Handle", [-0.2, 1.3, 0.35], json!({ "reach": { "character": "Hero" } }));
    let mut play = adventurer([0.0; 3], json!({})).add(&[handle]).play();
    let bones = |play: &Play| {
        let [shoulder, elbow, hand] =
            ["upper_arm.R", "forearm.R", "hand.R"].map(|joint| play.joint("Hero", joint));
        [shoulder.distance(elbow), elbow.distance(hand), 0.0]
    };
    let before = bones(&play);
    assert_near(play.run(1).joint("Hero", "hand.R"), [-0.2, 1.3, 0.35], 1e-3);
    assert_near(bones(&play), before, 1e-4);

    let shoulder = play
        .set("Handle", "transform", json!({ "position": [-9, 1.3, 0] }))
        .run(1)
        .joint("Hero", "upper_arm.R");
    assert_near(
        play.joint("Hero", "hand.R"),
        shoulder + Vec3::NEG_X * (before[0] + before[1]),
        5e-3,
    );
}

#[test]
fn a_head_looks_at_its_target_up_to_a_limit() {
    let sandbox = adventurer([0.0; 3], json!({ "look_at": { "target": "Bird", "max_angle": 60 } }));
    let mut play = sandbox.add(&[entity("Bird", [2.0, 3.0, 4.0], json!({}))]).play();
    let wanted = (Vec3::new(2.0, 3.0, 4.0) - play.run(1).joint("Hero", "head")).normalize();
    assert_near(axis(&play, "head", Vec3::Z), wanted, 1e-3);
    play.set("Bird", "transform", json!({ "position": [9, 1.5, -2] })).run(1);
    assert_close(axis(&play, "head", Vec3::Z).angle_between(Vec3::Z).to_degrees(), 60.0, 1.0);
}

#[test]
fn lua_sets_up_retargeting_ik_and_sockets() {
    let body = r#"function M:start()
        local other, handle = world.find("Other"), world.spawn("Handle", vec3(0.3, 1, -0.4))
        animator.play(other, "hero.glb#Idle")
        handle:set("reach", { character = other, joint = "right_hand" })
        local ring = world.spawn("Ring")
        ring.parent = other
        ring:set("socket", { joint = "right_hand" })
    end"#;
    let mut play = borrowing(SCHEMES[0], json!({})).script("s.lua", body).play();
    play.set("Hero", "script", json!({ "path": "s.lua" })).run(2);
    assert_near(play.position("Ring"), [0.3, 1.0, -0.4], 1e-3);
}

const ANKLE_HEIGHT: f32 = 0.1;

#[test]
fn feet_stand_on_different_stairs() {
    let steps = [models::block("High", [1.0, 0.1, 0.0], [2.0, 0.2, 2.0]), models::floor()];
    let mut play = adventurer([0.0, 0.2, 0.0], json!({ "foot_placement": {} })).add(&steps).play();
    assert_close(play.run(60).joint("Hero", "left_foot").y, 0.2 + ANKLE_HEIGHT, 5e-3);
    assert_close(play.joint("Hero", "right_foot").y, ANKLE_HEIGHT, 5e-3);
    assert!(
        play.joint("Hero", "shin.L").z > play.joint("Hero", "shin.R").z + 0.1,
        "the raised knee bends forwards"
    );
}

#[test]
fn feet_lie_along_a_slope() {
    let (tilt, mut slope) = (Quat::from_rotation_z(0.4), models::floor());
    slope["components"]["transform"] =
        json!({ "position": tilt * Vec3::Y * -0.5, "rotation": tilt, "scale": [9, 1, 9] });
    let mut play = adventurer([0.0, 0.2, 0.0], json!({ "foot_placement": {}, "character": {} }))
        .add(&[slope])
        .play();
    play.run(90);
    for foot in ["left_foot", "right_foot"] {
        let ankle = play.joint("Hero", foot);
        assert_close(ankle.y - ankle.x * 0.4_f32.tan(), ANKLE_HEIGHT, 5e-3);
        assert_near(axis(&play, foot, Vec3::Y), tilt * Vec3::Y, 0.01);
    }
}

#[test]
fn a_joint_that_is_not_there_is_reported_once() {
    let errors = adventurer([0.0; 3], json!({ "foot_placement": { "left_foot": "paw" } }))
        .play()
        .run_with_errors(5);
    assert_eq!(errors.len(), 1);
    assert_contains(&errors[0], "entity `Hero`: foot_placement: the model has no node `paw`");
}

/// Names for hips, spine, chest, head, upper arm, lower arm, hand, upper leg, lower leg and foot.
/// `%` stands for the side.
type Scheme = ([&'static str; 10], [&'static str; 2]);

const SCHEMES: [Scheme; 5] = [
    (
        [
            "mixamorig:Hips",
            "mixamorig:Spine",
            "mixamorig:Spine2",
            "mixamorig:Head",
            "mixamorig:%Arm",
            "mixamorig:%ForeArm",
            "mixamorig:%Hand",
            "mixamorig:%UpLeg",
            "mixamorig:%Leg",
            "mixamorig:%Foot",
        ],
        ["Left", "Right"],
    ),
    (
        [
            "pelvis",
            "spine_01",
            "spine_03",
            "head",
            "upperarm_%",
            "lowerarm_%",
            "hand_%",
            "thigh_%",
            "calf_%",
            "foot_%",
        ],
        ["l", "r"],
    ),
    (
        [
            "DEF-spine",
            "DEF-spine.001",
            "DEF-spine.003",
            "DEF-head",
            "DEF-upper_arm.%",
            "DEF-forearm.%",
            "DEF-hand.%",
            "DEF-thigh.%",
            "DEF-shin.%",
            "DEF-foot.%",
        ],
        ["L", "R"],
    ),
    (
        [
            "J_Bip_C_Hips",
            "J_Bip_C_Spine",
            "J_Bip_C_Chest",
            "J_Bip_C_Head",
            "J_Bip_%_UpperArm",
            "J_Bip_%_LowerArm",
            "J_Bip_%_Hand",
            "J_Bip_%_UpperLeg",
            "J_Bip_%_LowerLeg",
            "J_Bip_%_Foot",
        ],
        ["L", "R"],
    ),
    (
        [
            "Bip01 Pelvis",
            "Bip01 Spine",
            "Bip01 Spine2",
            "Bip01 Head",
            "Bip01 % UpperArm",
            "Bip01 % Forearm",
            "Bip01 % Hand",
            "Bip01 % Thigh",
            "Bip01 % Calf",
            "Bip01 % Foot",
        ],
        ["L", "R"],
    ),
];

/// Unlike the adventurer in every way: a T-pose, half its leg length, centimetres, facing -Z, and
/// joints whose own axes point anywhere.
fn stranger((names, sides): Scheme) -> Gltf {
    let mut gltf = Gltf::default();
    let armature = gltf.node(None, json!({ "rotation": Quat::from_rotation_y(std::f32::consts::PI), "scale": [0.01, 0.01, 0.01] }));
    let mut add = |name: String, (parent, above, turned): (usize, Vec3, Quat), place: Vec3| {
        let rotation = Quat::from_scaled_axis(place * 0.037);
        let local = json!({ "name": name, "translation": turned.inverse() * (place - above), "rotation": turned.inverse() * rotation });
        (gltf.node(Some(parent), local), place, rotation)
    };
    let hips = add(names[0].into(), (armature, Vec3::ZERO, Quat::IDENTITY), Vec3::Y * 46.0);
    let spine = add(names[1].into(), hips, Vec3::Y * 60.0);
    let chest = add(names[2].into(), spine, Vec3::Y * 90.0);
    add(names[3].into(), chest, Vec3::Y * 110.0);
    for (side, sign) in sides.into_iter().zip([1.0, -1.0]) {
        let mut limb = |names: &[&str], mut parent, places: [[f32; 2]; 3]| {
            for (name, [x, y]) in names.iter().zip(places) {
                parent = add(name.replace('%', side), parent, Vec3::new(x * sign, y, 0.0));
            }
        };
        limb(&names[4..7], chest, [[20.0, 100.0], [60.0, 100.0], [90.0, 100.0]]);
        limb(&names[7..], hips, [[8.0, 43.0], [8.0, 24.0], [8.0, 5.0]]);
    }
    gltf
}

fn borrowing(scheme: Scheme, animator: Value) -> Sandbox {
    let sandbox = adventurer([0.0; 3], json!({ "animator": { "clip": "Run" } }));
    sandbox.model("other.glb", &stranger(scheme)).add(&[entity(
        "Other",
        [0.0; 3],
        json!({ "model": { "path": "other.glb" }, "animator": animator }),
    )]);
    sandbox
}

/// Legs of half the length step twice as fast, so the borrower plays at half speed to keep in step.
#[track_caller]
fn assert_same_stance(play: &mut Play) {
    let about_face = Quat::from_rotation_y(std::f32::consts::PI);
    for _ in 0..5 {
        play.run(7);
        for bone in [
            ["left_upper_arm", "left_lower_arm"],
            ["right_lower_arm", "right_hand"],
            ["left_upper_leg", "left_lower_leg"],
            ["right_lower_leg", "right_foot"],
        ] {
            let direction = |who| (play.joint(who, bone[1]) - play.joint(who, bone[0])).normalize();
            assert_near(direction("Other"), about_face * direction("Hero"), 0.01);
        }
        assert_close(play.joint("Other", "hips").y, play.joint("Hero", "hips").y / 2.0, 2e-3);
    }
}

#[test]
fn clips_carry_over_to_rigs_of_other_names_sizes_and_rest_poses() {
    for scheme in SCHEMES {
        assert_same_stance(
            &mut borrowing(scheme, json!({ "library": "hero.glb", "clip": "Run", "speed": 0.5 }))
                .play(),
        );
    }
    assert_same_stance(
        &mut borrowing(SCHEMES[0], json!({ "clip": "hero.glb#Run", "speed": 0.5 })).play(),
    );
}

#[test]
fn with_library_axes_one_grip_points_the_same_way_on_any_humanoid() {
    let gap = |library_axes: bool| {
        let socket = json!({ "joint": "right_hand", "library_axes": library_axes });
        let tip = |name, parent| {
            entity(name, [0.1, 0.5, 0.3], json!({ "parent": parent, "socket": socket }))
        };
        let project =
            borrowing(SCHEMES[0], json!({ "library": "hero.glb", "clip": "Run", "speed": 0.5 }));
        let mut play = project.add(&[tip("Own", "Hero"), tip("Lent", "Other")]).play();
        play.run(9);
        let way = |tip, who| play.position(tip) - play.joint(who, "right_hand");
        let about_face = Quat::from_rotation_y(std::f32::consts::PI);
        way("Lent", "Other").distance(about_face * way("Own", "Hero"))
    };
    assert!(gap(true) < 0.01 && gap(false) > 0.2);
}

#[test]
fn a_socket_keeps_its_size_on_a_centimetre_armature() {
    let sword = entity(
        "Sword",
        [0.0, 0.5, 0.0],
        json!({ "parent": "Other", "socket": { "joint": "right_hand" } }),
    );
    let mut play = borrowing(SCHEMES[0], json!({ "clip": "hero.glb#Run" })).add(&[sword]).play();
    assert_close(
        play.run(5).position("Sword").distance(play.joint("Other", "right_hand")),
        0.5,
        1e-3,
    );
}

#[test]
fn joints_that_cannot_be_guessed_are_named_beside_the_model() {
    let korean = (
        ["골반", "허리", "가슴", "머리", "%위팔", "%아래팔", "%손", "%허벅지", "%정강이", "%발"],
        ["왼", "오른"],
    );
    let sandbox = borrowing(korean, json!({ "clip": "hero.glb#Run", "speed": 0.5 }));
    assert_contains(
        sandbox.try_play().err().unwrap(),
        "name them under `humanoid` in other.anim.json",
    );

    let mut roles = json!({ "hips": "골반", "chest": "가슴" });
    for (role, name) in ["upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot"]
        .iter()
        .zip(&korean.0[4..])
    {
        for (side, word) in ["left", "right"].iter().zip(korean.1) {
            roles[format!("{side}_{role}")] = name.replace('%', word).into();
        }
    }
    sandbox.data("other.anim.json", json!({ "humanoid": roles }));
    assert!(
        humanoid_joints(&sandbox.assets(), "other.glb")
            .unwrap()
            .contains(&("left_hand".into(), Some("왼손".into())))
    );
    assert_same_stance(&mut sandbox.play());
}

#[test]
fn a_clip_file_of_the_same_skeleton_plays_as_it_is_with_its_markers() {
    let mut bare = models::ribbon(3, 1, 1.0);
    bare.json.as_object_mut().unwrap().remove("animations");
    let sandbox = Sandbox::new();
    sandbox.model("bare.glb", &bare).model("clips.glb", &models::ribbon(3, 1, 1.0));
    sandbox.data(
        "clips.anim.json",
        json!({ "clips": { "curl": { "markers": [{ "name": "bent", "time": 1 }] } } }),
    );
    let components =
        json!({ "model": { "path": "bare.glb" }, "animator": { "clip": "clips.glb#curl" } });
    let mut play = sandbox.add(&[entity("E", [0.0; 3], components)]).play();
    assert_near(
        play.run(60).joint("E", "j2") * 1.5,
        [1.0 + 0.5_f32.sqrt(), 0.0, -(0.5_f32.sqrt())],
        1e-3,
    );
    assert_eq!(play.events("E"), ["marker bent"]);
}
