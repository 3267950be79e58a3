//! Real models and reference poses, from a `shared` folder beside the repository. These tests do
//! nothing where it is absent.

use std::{
    fs,
    path::{Path, PathBuf},
};

use glam::Vec3;
use riposte_assets::import_model;
use riposte_render::{Quality, View};
use riposte_world::{Camera, Transform};
use serde_json::{Value, json};

use crate::{
    support::{
        Outcome, Picture, Sandbox, Studio, assert_near, entity, models, overhead, repository,
        riposte,
    },
    third_person::assert_gets_about,
};

const KNIGHT: &str = "characters/KayKit/Knight.glb";
const MANNEQUIN: &str = "characters/Mannequin/AnimationLibrary_Godot_Standard.gltf";

pub(crate) const HUMANOIDS: [&str; 7] = [
    "characters/CesiumMan/CesiumMan.glb",
    "characters/Female/human-female.glb",
    "characters/KayKit/Barbarian.glb",
    "characters/KayKit/Knight.glb",
    "characters/Mannequin/AnimationLibrary_Godot_Standard.gltf",
    "characters/MannequinDense/MannequinDense.glb",
    "../fbx/maya_kenney_character_7700_binary.fbx",
];

pub(crate) fn folder() -> Option<PathBuf> {
    let folder = Some(repository().join("../shared/gltf")).filter(|folder| folder.is_dir());
    if folder.is_none() {
        eprintln!("skipped: there is no ../shared/gltf");
    }
    folder
}

fn vector(value: &Value) -> Vec3 {
    serde_json::from_value(value.clone()).unwrap()
}

#[test]
fn inspect_matches_every_reference_pose() {
    let Some(shared) = folder() else { return };
    for list in ["poses.json", "awkward/poses.json"] {
        let records: Vec<Value> =
            serde_json::from_slice(&fs::read(shared.join(list)).unwrap()).unwrap();
        assert!(!records.is_empty());
        for record in records {
            let file = record["file"].as_str().unwrap();
            let model = [shared.join(file), shared.join(list).with_file_name(file)]
                .into_iter()
                .find(|it| it.exists())
                .unwrap();
            let posing = [
                "--clip",
                &record["clip"].to_string(),
                "--time",
                &record["time"].to_string(),
                "--json",
            ];
            let found = Outcome::of(riposte().arg("inspect").arg(model).args(posing)).json();
            let tolerance =
                vector(&record["bounds"][0]).distance(vector(&record["bounds"][1])) * 0.001;
            let nodes = record["nodes"]
                .as_object()
                .unwrap()
                .iter()
                .map(|(index, place)| (&found["nodes"][index], place));
            for (found, expected) in nodes
                .chain([0, 1].map(|corner| (&found["bounds"][corner], &record["bounds"][corner])))
            {
                assert!(
                    vector(found).distance(vector(expected)) <= tolerance,
                    "{file} {posing:?}: {found}, not {expected}"
                );
            }
        }
    }
}

fn models_below(folder: &Path) -> Vec<PathBuf> {
    let expand = |path: PathBuf| match path.extension().and_then(|it| it.to_str()) {
        _ if path.is_dir() => models_below(&path),
        Some("glb" | "gltf") => vec![path],
        _ => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| expand(entry.unwrap().path())).collect()
}

#[test]
fn every_model_draws_with_no_validation_message() {
    let Some(shared) = folder() else { return };
    let output = tempfile::NamedTempFile::with_suffix(".png").unwrap();
    for model in models_below(&shared) {
        Outcome::of(
            riposte()
                .arg("render")
                .arg(&model)
                .args(["--size", "96x96", "--transparent", "--json", "-o"])
                .arg(output.path()),
        )
        .json();
        let covered = image::open(&output)
            .unwrap()
            .into_rgba8()
            .pixels()
            .filter(|pixel| pixel[3] > 0)
            .count();
        assert!((100..96 * 96).contains(&covered), "{} covers {covered} pixels", model.display());
    }
}

fn import(sandbox: &Sandbox, file: &str) -> Option<String> {
    Some(import_model(&sandbox.assets(), &folder()?.join(file)).unwrap())
}

fn from_the_front(distance: f32) -> View {
    let mut view = View::new(Transform::at(Vec3::new(0.0, 1.0, distance)), &Camera::default());
    view.transparent = true;
    view
}

#[test]
fn three_knights_play_three_clips_from_one_model() {
    let sandbox = Sandbox::new();
    let Some(path) = import(&sandbox, KNIGHT) else { return };
    let knight = |(clip, x)| {
        entity(
            clip,
            [x, 0.0, 0.0],
            json!({ "model": { "path": path, "levels_of_detail": false }, "animator": { "clip": clip } }),
        )
    };
    let mut play =
        sandbox.add(&[("Idle", -2.2), ("Running_A", 0.0), ("Cheer", 2.2)].map(knight)).play();
    let picture = Picture::of(play.run(25), from_the_front(8.5));
    picture.assert_matches_cpu_poses(&play);
    assert_eq!(
        (picture.statistics.models, picture.statistics.visible),
        (1, picture.statistics.draws * 3)
    );
    let hands =
        ["Idle", "Running_A", "Cheer"].map(|name| play.joint(name, "hand.r") - play.position(name));
    assert!(
        hands[0].distance(hands[1]) > 0.1
            && hands[0].distance(hands[2]) > 0.1
            && hands[1].distance(hands[2]) > 0.1
    );
}

#[test]
fn the_gpu_skins_the_dense_mannequin_as_the_cpu_does() {
    let sandbox = Sandbox::new();
    let Some(path) = import(&sandbox, "characters/MannequinDense/MannequinDense.glb") else {
        return;
    };
    let mut play = sandbox
        .add(&[entity(
            "E",
            [0.0; 3],
            json!({ "model": { "path": path, "levels_of_detail": false }, "animator": { "clip": "Sword_Attack" } }),
        )])
        .play();
    Picture::of(play.run(30), from_the_front(3.0)).assert_matches_cpu_poses(&play);
}

#[test]
fn the_template_s_script_drives_the_knight_and_a_retargeted_rig() {
    for (model, library, clips) in [
        (KNIGHT, None, ["Idle", "Walking_A", "Running_A", "Jump_Idle"]),
        (
            "characters/Female/human-female.glb",
            Some(MANNEQUIN),
            ["Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop", "Jump_Loop"],
        ),
    ] {
        let sandbox = Sandbox::from_template("third-person");
        let Some(path) = import(&sandbox, model) else { return };
        let library = library.and_then(|file| import(&sandbox, file)).unwrap_or_default();
        let components = json!({ "model": { "path": path }, "animator": { "library": library }, "script": { "path": "scripts/player.lua" } });
        let mut play = sandbox.add(&[entity("New", [3.0, 0.0, 3.0], components)]).play();
        assert_gets_about(&mut play, "New", clips);
        assert_near(play.position("Player"), [0.0, 0.0, 3.0], 0.01);
    }
}

#[test]
fn the_mannequin_s_limbs_point_the_same_way_on_other_rigs() {
    let sandbox = Sandbox::new();
    for (name, file) in
        [("Source", MANNEQUIN), ("Woman", "characters/Female/human-female.glb"), ("Knight", KNIGHT)]
    {
        let (Some(path), Some(library)) = (import(&sandbox, file), import(&sandbox, MANNEQUIN))
        else {
            return;
        };
        sandbox.add(&[entity(name, [0.0; 3], json!({ "model": { "path": path }, "animator": { "library": library, "clip": "Sword_Attack" } }))]);
    }
    let mut play = sandbox.play();
    for _ in 0..8 {
        play.run(10);
        // Knees give to keep the feet planted, and the knight's sword arm to clear his head.
        for (who, [from, to], tolerance) in [
            ("Woman", ["right_upper_arm", "right_lower_arm"], 0.02),
            ("Knight", ["right_upper_arm", "right_lower_arm"], 0.06),
            ("Woman", ["left_lower_arm", "left_hand"], 0.02),
            ("Knight", ["left_lower_arm", "left_hand"], 0.02),
            ("Woman", ["left_lower_leg", "left_foot"], 0.08),
        ] {
            let direction = |who| (play.joint(who, to) - play.joint(who, from)).normalize();
            assert_near(direction(who), direction("Source"), tolerance);
        }
        // A planted foot goes back as far as the source's, so short legs lunge by up to half more.
        let stretch = |who| {
            let [hip, knee, foot] =
                ["left_upper_leg", "left_lower_leg", "left_foot"].map(|it| play.joint(who, it));
            (foot - hip).with_y(0.0) / (hip.distance(knee) + knee.distance(foot))
        };
        assert_near(stretch("Knight"), stretch("Source"), 0.5);
    }
}

#[test]
fn basis_textures_stay_compressed_on_the_gpu_and_look_the_same() {
    let Some(folder) = folder() else { return };
    let file =
        folder.join("conformance/StainedGlassLamp/StainedGlassLamp_glass_basecolor-alpha.ktx2");
    let unlit = json!({ "KHR_materials_unlit": {} });
    let mut gltf = models::square(
        json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "extensions": unlit }),
    );
    let (view, sandbox) = (gltf.view(&fs::read(file).unwrap()), Sandbox::new());
    gltf.add("images", json!({ "bufferView": view, "mimeType": "image/ktx2" }));
    gltf.add("textures", json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } }));
    let mut play =
        sandbox.model("m.glb", &gltf).add(&[entity("M", [0.0; 3], json!({ "model": {} }))]).play();
    let [plain, blocks] = [Quality::Low, Quality::Medium].map(|quality| {
        let mut studio = Studio::new(quality);
        let mut memory = |path| {
            play.set("M", "model", json!({ "path": path })).run(1);
            let pictures = [(); 4].map(|()| studio.shoot(&mut play, overhead(0.05)).rgba);
            (studio.gpu.device().memory_in_use(), pictures[0].clone())
        };
        let (without, with) = (memory("").0, memory("m.glb"));
        (with.0 - without, with.1)
    });
    let texels = play.assets.model("m.glb").unwrap().images[0].rgba().len() as u64 / 4;
    assert!(blocks.0 < texels * 3 / 2, "{} bytes for {texels} texels", blocks.0);
    let error: u32 = plain.1.iter().zip(&blocks.1).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    assert!(std::collections::HashSet::<_>::from_iter(&plain.1).len() > 20);
    assert!(error < 2 * plain.1.len() as u32, "{error}");
}
