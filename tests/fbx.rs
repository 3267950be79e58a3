//! FBX and OBJ files.

use std::{fs, path::PathBuf};

use glam::Vec3;
use image::ImageFormat;
use riposte_animation::Animation;
use riposte_assets::{AlphaMode, Assets, Model, Pose, Project, import_model};
use serde_json::json;

use crate::{
    damaged_models::{exercise, fuzz, rounds, scramble},
    shared_models,
    support::{Sandbox, assert_contains, assert_near, entity, models::encode_image},
};

const FLAG: &str = include_str!("support/flag.fbx");

fn points(model: &Model, pose: &Pose) -> Vec<Vec3> {
    model.triangles(&model.parts, pose).0
}

/// The farthest that a point of either set is from all of the other.
fn gap(a: &[Vec3], b: &[Vec3]) -> f32 {
    let nearest = |point: &Vec3, others: &[Vec3]| {
        others.iter().map(|it| it.distance(*point)).fold(f32::MAX, f32::min)
    };
    a.iter().map(|it| nearest(it, b)).chain(b.iter().map(|it| nearest(it, a))).fold(0.0, f32::max)
}

#[test]
fn units_axes_pivots_skins_and_morphs_come_through() {
    let sandbox = Sandbox::new();
    let assets = sandbox.write("깃발.FBX", FLAG).assets();
    let model = assets.model("깃발.FBX").unwrap();
    assert_eq!(model.morph_names, ["droop"]);
    assert_eq!(
        Vec::from_iter(model.clips.iter().map(|it| (&*it.name, it.duration))),
        [("Wave", 1.0)]
    );
    let sign = [[3.0, 0.0, 0.0], [4.0, 0.0, 0.0], [3.0, 1.0, 0.0]];
    for (time, flag) in [
        (0.0, [[0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.0, 2.0, 0.0], [0.0, 2.0, 0.0]]),
        (1.0, [[0.0, 0.64, 0.0], [0.5, 1.0, -0.5], [0.5, 2.0, -0.5], [0.0, 2.0, 0.0]]),
    ] {
        let found = points(&model, &Animation::sample(&assets, "깃발.FBX", "Wave", time).unwrap());
        let expected = Vec::from_iter(flag.into_iter().chain(sign).map(Vec3::from));
        assert!(gap(&found, &expected) < 1e-4, "{found:?}");
    }
    let cloth = &model.primitives
        [model.parts.iter().find(|it| it.skin.is_some()).unwrap().primitives.start];
    assert_eq!(cloth.indices.len(), 6);
    assert_near(model.materials[cloth.material].base_color.truncate(), [0.5, 0.25, 0.0], 1e-6);
    assert_contains(model.warnings.concat(), "its texture `Arms.psd` was not found");
}

#[test]
fn a_texture_is_found_where_packs_put_it_and_is_imported_too() {
    for (place, format) in [
        ("Models/arms.png", ImageFormat::Png),
        ("Models/flag.fbm/Arms.TGA", ImageFormat::Tga),
        ("Textures/ARMS.bmp", ImageFormat::Bmp),
    ] {
        let (pack, project) = (Sandbox::new(), Sandbox::new());
        pack.write("Models/flag.fbx", FLAG)
            .write(place, encode_image(1, format, |_, _| [1, 2, 3, 255]));
        let path = import_model(&project.assets(), &pack.root.join("Models/flag.fbx")).unwrap();
        drop(pack);
        let model = project.assets().model(&path).unwrap();
        assert_eq!(
            model.images[model.materials[0].base_color_map.unwrap().image].rgba(),
            [1, 2, 3, 255]
        );
        assert_eq!((model.materials[0].base_color.x, model.warnings.len()), (1.0, 0));
        // The top of the flag has the top of the image.
        let cloth = model.primitives.iter().find(|it| it.material == 0).unwrap();
        assert!(
            cloth
                .positions
                .iter()
                .zip(&cloth.uvs[0])
                .all(|(at, uv)| (at.z > 150.0) == (uv.y == 0.0))
        );
    }
}

#[test]
fn an_embedded_texture_needs_no_file() {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut image = encode_image(1, ImageFormat::Png, |_, _| [4, 5, 6, 255]);
    image.resize(image.len().next_multiple_of(3), 0);
    let words = image.as_chunks().0.iter().map(|&[a, b, c]| u32::from_be_bytes([0, a, b, c]));
    let text = String::from_iter(words.flat_map(|word| {
        [18, 12, 6, 0].map(|shift| char::from(DIGITS[(word >> shift & 63) as usize]))
    }));
    let file = FLAG.replace("\"Clip\" {", &format!("\"Clip\" {{\n\t\tContent: , \"{text}\""));
    let model = Sandbox::new().write("m.fbx", file).assets().model("m.fbx").unwrap();
    assert_eq!((model.images[0].rgba(), model.warnings.len()), (&[4, 5, 6, 255][..], 0));
}

#[test]
fn a_project_takes_no_texture_from_outside_itself() {
    let project = Sandbox::new();
    project.write("../Textures/Arms.png", encode_image(1, ImageFormat::Png, |_, _| [1; 4]));
    let model = project
        .write("m.fbx", FLAG.replace("..\\..\\art\\Arms.psd", "../Textures/Arms.png"))
        .assets()
        .model("m.fbx")
        .unwrap();
    assert!(model.images.is_empty());
}

#[test]
fn an_obj_has_its_materials_and_their_maps() {
    let sandbox = Sandbox::new();
    let faces = "v 0 0 0\r\nv 2 0 0\r\nv 2 1 0\r\nv 0 1 0\r\nvt 0 0\r\nusemtl leaf\r\nf 1/1 2/1 3/1 4/1\r\nusemtl glass\r\nf -1 -2 -3\r\n";
    sandbox.write("my bush.obj", format!("mtllib My Bush.mtl\r\n{faces}"));
    sandbox.write("my bush.mtl", "newmtl leaf\nmap_Kd -s 2 3 1 leaf.png\nmap_d mask.png\nmap_Bump mask.png\nnewmtl glass\nKd 0 0 1\nd 0.25\nPr 0.1\nPm 1\n");
    sandbox.write("leaf.png", encode_image(1, ImageFormat::Png, |_, _| [0, 200, 0, 255]));
    sandbox.write(
        "mask.png",
        encode_image(2, ImageFormat::Png, |x, _| {
            [255 * x as u8, 255 * x as u8, 255 * x as u8, 255]
        }),
    );
    let model = sandbox.assets().model("my bush.obj").unwrap();
    assert_eq!(model.warnings, [""; 0]);
    assert_near(model.bounds(&model.parts, &model.rest_pose).size(), [2.0, 1.0, 0.0], 1e-6);
    let [leaf, glass] =
        ["leaf", "glass"].map(|name| model.materials.iter().find(|it| it.name == name).unwrap());
    assert_eq!(
        model.images[leaf.base_color_map.unwrap().image].rgba()[..8],
        [0, 200, 0, 0, 0, 200, 0, 255]
    );
    assert_eq!(
        leaf.base_color_map.unwrap().transform.transform_point2([1.0, 0.0].into()).to_array(),
        [2.0, -2.0]
    );
    assert_eq!((leaf.alpha, leaf.normal_map), (AlphaMode::Mask(0.5), None));
    assert_eq!(
        (glass.alpha, glass.base_color.to_array(), glass.metallic),
        (AlphaMode::Blend, [0.0, 0.0, 1.0, 0.25], 1.0)
    );
}

#[test]
fn damaged_files_are_refused_with_their_cause() {
    let sandbox = Sandbox::new();
    for (name, text, cause) in [
        ("m.fbx", "", "is empty"),
        ("m.fbx", "hello", "is not an FBX model"),
        ("m.fbx", &FLAG[..900], "cut short"),
        ("m.fbx", &FLAG[..FLAG.len() - 200], "cut short"),
        ("m.fbx", "version https://git-lfs.github.com/spec/v1", "is a Git LFS pointer"),
        ("m.fbx", &FLAG.replace("0,1,2,-4", "0,1,9,-4"), "is damaged"),
        ("m.fbx", &FLAG.replace("0,0,100,100", "0,0,1e99,100"), "not finite"),
        ("m.obj", "hello", "it has no faces"),
        ("m.obj", "v 0 0 0\nf 1 2 3\n", "is damaged"),
    ] {
        sandbox.write(name, text).command(&["inspect", name]).assert_refused(&[name, cause]);
    }
}

fn samples() -> Option<PathBuf> {
    Some(shared_models::folder()?.with_file_name("fbx"))
}

#[test]
fn mutated_files_never_panic() {
    let binary =
        samples().map(|it| fs::read(it.join("maya_blend_shape_cube_7700_binary.fbx")).unwrap());
    let (originals, folder) =
        (Vec::from_iter(binary.into_iter().chain([FLAG.into()])), tempfile::tempdir().unwrap());
    fuzz(rounds(), |random| {
        let mut bytes = random.choice(&originals).unwrap().clone();
        let digits = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()));
        for _ in 0..random.u8(..4) {
            bytes[*random.choice(&digits).unwrap()] = *random.choice(b"0123456789-e").unwrap();
        }
        if random.bool() {
            scramble(&mut bytes, random);
        }
        fs::write(folder.path().join("m.fbx"), bytes).unwrap();
        exercise(folder.path(), "m.fbx")
    });
}

#[test]
fn the_samples_are_posed_as_their_own_programs_pose_them() {
    let Some(folder) = samples() else { return };
    let assets = Assets::new(Project::loose(&folder).unwrap());
    let (blender, maya) =
        ("blender_279_sausage_7400_binary.fbx", "maya_game_sausage_7500_binary.fbx");
    let (wiggle, kenney) =
        ("maya_game_sausage_7500_binary_wiggle.fbx", "maya_kenney_character_7700_binary.fbx");
    // Frames are counted from each take's first.
    for (file, clip, seconds, reference, metres) in [
        (blender, "Skeleton|Base", 0.0, "blender_279_sausage_base_0.obj", 1.0),
        (blender, "Skeleton|Spin", 15.0 / 24.0, "blender_279_sausage_spin_15.obj", 1.0),
        (blender, "Skeleton|Wiggle", 20.0 / 24.0, "blender_279_sausage_wiggle_20.obj", 1.0),
        (maya, wiggle, 9.0 / 24.0, "maya_game_sausage_wiggle_10.obj", 0.01),
        (maya, wiggle, 17.0 / 24.0, "maya_game_sausage_wiggle_18.obj", 0.01),
        (kenney, kenney, 4.0 / 24.0, "maya_kenney_character_4.obj", 0.01),
        (kenney, kenney, 9.0 / 24.0, "maya_kenney_character_9.obj", 0.01),
    ] {
        let (model, posed) = (assets.model(file).unwrap(), assets.model(reference).unwrap());
        let expected =
            Vec::from_iter(points(&posed, &posed.rest_pose).iter().map(|it| *it * metres));
        let found = points(&model, &Animation::sample(&assets, file, clip, seconds).unwrap());
        let size = posed.bounds(&posed.parts, &posed.rest_pose).size().length() * metres;
        assert!(
            gap(&found, &expected) < 1e-3 * size,
            "{reference}: {} of {size}",
            gap(&found, &expected)
        );
    }
}

#[test]
fn check_and_pack_warn_of_a_missing_texture_in_a_scene() {
    let project = Sandbox::from_template("empty");
    project.write("assets/flag.fbx", FLAG).add(&[entity(
        "Flag",
        [0.0; 3],
        json!({ "model": { "path": "assets/flag.fbx" } }),
    )]);
    project.write("../player", "#!/bin/sh");
    for command in [&["check"][..], &["pack", ".", "-o", "../out", "--player", "../player"]] {
        let outcome = project.command(command);
        assert_eq!(
            (outcome.status, outcome.stderr.matches("`Arms.psd` was not found").count()),
            (Some(0), 1),
            "{}",
            outcome.stderr
        );
    }
}
