//! Copying models into a project, and the cache.

use std::{fs, sync::Arc};

use riposte_assets::{Loading, import_model};
use serde_json::json;

use crate::support::{Sandbox, assert_contains, entity, models, wait_until};

/// A `.gltf` file in `meshes`, with its buffer beside it and its texture in `../textures`.
fn kit() -> Sandbox {
    let mut gltf = models::square(json!({ "emissiveTexture": { "index": 0 } }));
    gltf.json["buffers"][0]["uri"] = "door.bin".into();
    (gltf.json["images"], gltf.json["textures"]) =
        (json!([{ "uri": "../textures/a%20b.png" }]), json!([{ "source": 0 }]));
    let kit = Sandbox::new();
    kit.write("meshes/문.gltf", gltf.json.to_string()).write("meshes/door.bin", gltf.binary());
    kit.write("textures/a b.png", models::encode_image(1, image::ImageFormat::Png, |_, _| [7; 4]));
    kit
}

#[test]
fn importing_copies_in_every_file_that_the_model_needs() {
    let (kit, project) = (kit(), Sandbox::new());
    kit.data("meshes/문.anim.json", json!({}));
    let path = import_model(&project.assets(), &kit.root.join("meshes/문.gltf")).unwrap();
    drop(kit);
    assert_eq!(path, "assets/models/문/meshes/문.gltf");
    assert!(project.root.join("assets/models/문/meshes/문.anim.json").exists());
    assert_eq!(project.assets().model(&path).unwrap().images[0].rgba(), [7; 4]);
}

#[test]
fn importing_never_overwrites_and_never_copies_twice_or_copies_damage() {
    let (outside, project) = (Sandbox::new(), Sandbox::new());
    let import = |bytes: Vec<u8>| {
        import_model(&project.assets(), &outside.write("a.glb", bytes).root.join("a.glb"))
    };
    let (first, second) = (models::sliders().to_glb(), models::square(json!({})).to_glb());
    let paths = [import(first.clone()), import(second), import(first.clone())].map(Result::unwrap);
    assert_eq!(paths, ["assets/models/a.glb", "assets/models/a-2.glb", "assets/models/a.glb"]);
    assert_contains(import(first[..200].to_vec()).unwrap_err(), "a.glb: is cut short");
    assert_eq!(project.assets().project().files().len(), 2);
}

#[test]
fn a_project_never_reads_outside_itself() {
    let (project, mut gltf) = (Sandbox::new(), models::square(json!({})));
    project.write("../outside.bin", gltf.binary()).model("../outside.glb", &gltf);
    gltf.json["buffers"][0]["uri"] = "../outside.bin".into();
    project.model("reaches.glb", &gltf);
    std::os::unix::fs::symlink("../outside.glb", project.root.join("link.glb")).unwrap();
    for path in ["../outside.glb", "reaches.glb", "link.glb"] {
        assert_contains(project.assets().model(path).unwrap_err(), "lies outside the project");
    }
}

#[test]
fn the_same_content_is_decoded_once_and_can_load_in_the_background() {
    let project = Sandbox::new();
    let assets =
        project.model("a.glb", &models::sliders()).model("b.glb", &models::sliders()).assets();
    assert!(assets.request_model("a.glb", Loading::InBackground).is_none());
    wait_until("the model has loaded", || assets.in_progress().is_empty());
    let loaded = assets.request_model("a.glb", Loading::InBackground).unwrap().unwrap();
    assert!(Arc::ptr_eq(&loaded, &assets.model("b.glb").unwrap()));
}

#[test]
fn a_changed_texture_reloads_its_model() {
    let kit = kit();
    let assets = kit.assets();
    assets.model("meshes/문.gltf").unwrap();
    kit.write("textures/a b.png", models::encode_image(2, image::ImageFormat::Png, |_, _| [8; 4]));
    assets.reload_changed();
    wait_until("the new texture is there", || {
        assets.model("meshes/문.gltf").unwrap().images[0].size == [2, 2]
    });
}

#[test]
fn a_re_export_reaches_a_running_game_with_its_markers_and_a_broken_one_does_not() {
    let project = Sandbox::new();
    project.model("m.glb", &models::ribbon(2, 1, 1.0));
    project.data(
        "m.anim.json",
        json!({ "clips": { "curl": { "markers": [{ "name": "half", "time": 0.5 }] } } }),
    );
    let mut play = project
        .add(&[entity(
            "E",
            [0.0; 3],
            json!({ "model": { "path": "m.glb" }, "animator": { "clip": "curl" } }),
        )])
        .play();
    let mut export = |bytes: Vec<u8>| {
        fs::write(project.root.join("m.glb"), bytes).unwrap();
        play.assets.reload_changed();
        wait_until("the model has reloaded", || play.assets.in_progress().is_empty());
        (play.run_with_errors(60), play.joint("E", "j1").x, play.events("E"))
    };
    assert_eq!(
        export(models::ribbon(4, 1, 1.0).to_glb()),
        (vec![], 0.5, vec!["marker half".into()])
    );
    assert_eq!(
        export(Vec::new()),
        (vec!["warning: m.glb: is empty".into()], 0.5, vec!["marker half".into()])
    );
}
