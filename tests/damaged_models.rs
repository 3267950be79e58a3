//! Damaged models are refused by name, and nothing that a file holds can cause a panic.

use std::{env, fs, panic};

use fastrand::Rng;
use riposte_animation::{Animation, Graph};
use riposte_art::Gltf;
use riposte_assets::{Assets, DataFile, Model, Project};
use riposte_world::{Scene, World};
use serde_json::{Value, json};

use crate::{
    model_formats::meshopt_square,
    shared_models,
    support::{Sandbox, models},
};

#[test]
fn each_kind_of_damage_is_refused_with_its_cause() {
    let whole = models::ribbon(3, 1, 1.0);
    let changed = |pointer: &str, value: Value| {
        let (mut gltf, (parent, key)) = (whole.clone(), pointer.rsplit_once('/').unwrap());
        gltf.json.pointer_mut(parent).unwrap()[key] = value;
        gltf.to_glb()
    };
    let positions = format!(
        "/accessors/{}",
        whole.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"]
    );
    let mut vast = models::square(json!({}));
    vast.json["accessors"][0] =
        json!({ "componentType": 5126, "type": "VEC3", "count": 4_000_000_000_u64 });
    let mut crowded = models::square(json!({}));
    let zeros =
        crowded.add("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 30_000 }));
    *models::primitive(&mut crowded) = json!({ "attributes": { "POSITION": zeros } });
    crowded.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"] =
        zeros.into();
    let mut bad_image = models::square(json!({ "emissiveTexture": { "index": 0 } }));
    models::add_texture(&mut bad_image, 1, |_, _| [0; 4]);
    bad_image.json["images"][0]["bufferView"] = 0.into();

    let sandbox = Sandbox::new();
    for (bytes, cause) in [
        (Vec::new(), "is empty"),
        (whole.to_glb()[..600].to_vec(), "is cut short"),
        (b"glTF\x02".to_vec(), "is cut short"),
        (
            b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n".to_vec(),
            "is a Git LFS pointer",
        ),
        (vec![0xff; 64], "is not a glTF model"),
        (changed("/nodes/4/children", json!([0])), "form a cycle"),
        (changed(&format!("{positions}/count"), json!(u32::MAX)), "is larger than its buffer"),
        (changed("/bufferViews/0/byteOffset", json!(u64::MAX)), "is larger than its buffer"),
        (changed("/skins/0/joints", json!([2, 3])), "names joint 2, which is out of range"),
        (changed("/skins/0/joints", json!([2, 3, 99])), "node 99 does not exist"),
        (changed("/nodes/1/mesh", json!(1_u64 << 32)), "does not exist"),
        (
            changed("/meshes/0/primitives/0/attributes/POSITION", json!(1_u64 << 32)),
            "does not exist",
        ),
        (changed("/buffers/0/uri", json!("gone.bin")), "gone.bin: no such file"),
        (changed("/buffers/0/uri", json!("http://localhost/a.bin")), "is not a relative path"),
        (changed("/asset/version", json!("1.0")), "export it as glTF 2.0"),
        (vast.to_glb(), "more than the limit of 2 GiB"),
        (crowded.to_glb(), "draws more than the limit"),
        (bad_image.to_glb(), "image 0: is not a readable PNG"),
    ] {
        sandbox
            .write("망가진 모델.glb", bytes)
            .command(&["inspect", "망가진 모델.glb"])
            .assert_refused(&["망가진 모델.glb", cause]);
    }
}

/// Set `RIPOSTE_FUZZ_ROUNDS` for a longer run.
pub(crate) fn rounds() -> u64 {
    env::var("RIPOSTE_FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap())
}

/// Replaces, removes or repeats one value anywhere in a document.
fn mutate(value: &mut Value, random: &mut Rng) {
    let descends = random.u8(..12) > 0;
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let key = fields.keys().nth(random.usize(..fields.len())).unwrap().clone();
            if descends { mutate(&mut fields[&key], random) } else { drop(fields.remove(&key)) }
        }
        Value::Array(items) if !items.is_empty() => {
            let index = random.usize(..items.len());
            match (descends, random.bool()) {
                (true, _) => mutate(&mut items[index], random),
                (false, true) => items.push(items[index].clone()),
                (false, false) => drop(items.remove(index)),
            }
        }
        Value::String(_) => {
            *value = random
                .choice([
                    "",
                    "SCALAR",
                    "VEC4",
                    "MAT4",
                    "CUBICSPLINE",
                    "weights",
                    "rotation",
                    "*",
                    "a",
                    "x > 1",
                    "TRIANGLES",
                ])
                .unwrap()
                .into()
        }
        _ => {
            let plausible =
                [random.u16(..12), random.u16(..3), random.u16(5120..5127)].map(Value::from);
            let extreme = [
                json!(u64::MAX),
                json!(u32::MAX),
                json!(-1),
                json!(1e39),
                json!(3e38),
                json!(1e-40),
            ];
            *value = random.choice([&plausible[..], &extreme].concat()).unwrap();
        }
    }
}

pub(crate) fn scramble(bytes: &mut [u8], random: &mut Rng) {
    for _ in 0..random.u8(1..4) {
        // Headers are where the sizes are.
        let reach = if random.bool() { bytes.len() } else { bytes.len().min(160) };
        let any = random.u8(..);
        bytes[random.usize(..reach)] = random.choice([0, 0x7f, 0xff, any]).unwrap();
    }
}

fn rich_model() -> Gltf {
    let mut gltf = models::ribbon(4, 6, 1.0);
    let (moves, uvs) = (
        gltf.floats(3, &[0.1; 48]),
        gltf.floats(2, &Vec::from_iter((0..32).map(|n| (n * n % 7) as f32))),
    );
    let material = gltf.add(
        "materials",
        json!({ "normalTexture": { "index": 0, "texCoord": 0 }, "alphaMode": "MASK" }),
    );
    models::add_texture(&mut gltf, 2, |_, _| [9; 4]);
    gltf.json["accessors"][moves]["sparse"] = json!({ "count": 1, "indices": { "bufferView": 0, "componentType": 5121 }, "values": { "bufferView": 1 } });
    let primitive = models::primitive(&mut gltf);
    (primitive["targets"], primitive["material"], primitive["mode"]) =
        (json!([{ "POSITION": moves }]), material.into(), 4.into());
    primitive["attributes"]["TEXCOORD_0"] = uvs.into();
    gltf.track("curl", 1, "weights", "CUBICSPLINE", &[0.0, 1.0], &[0.5; 6]);
    gltf.node(None, json!({ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": moves } } } }));
    gltf
}

/// Loads a model and, if it is accepted, uses all of it. Returns whether it was.
pub(crate) fn exercise(folder: &std::path::Path, file: &str) -> bool {
    let assets = Assets::new(Project::loose(folder).unwrap());
    let Ok(model) = assets.model(file) else { return false };
    let clips =
        model.clips.iter().map(|clip| Animation::sample(&assets, file, &clip.name, 0.4).unwrap());
    for pose in clips.chain([model.rest_pose.clone()]) {
        let (points, triangles) = Model::triangles(&model, &model.parts, &pose);
        assert!(triangles.iter().flatten().all(|&corner| (corner as usize) < points.len()));
    }
    true
}

/// Runs a case for each seed, and checks that the cases were neither all accepted nor all refused.
pub(crate) fn fuzz(rounds: u64, case: impl Fn(&mut Rng) -> bool) {
    let run = |seed| {
        panic::catch_unwind(panic::AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))))
            .unwrap_or_else(|_| panic!("seed {seed}"))
    };
    let accepted = (0..rounds).filter(|&seed| run(seed)).count() as u64;
    assert!(accepted > 0 && accepted < rounds, "{accepted} of {rounds} were accepted");
}

#[test]
fn mutated_models_never_panic() {
    let (originals, folder) =
        ([rich_model(), rich_model(), meshopt_square()], tempfile::tempdir().unwrap());
    fuzz(rounds(), |random| {
        let mut gltf = random.choice(&originals).unwrap().clone();
        (0..random.u8(..3)).for_each(|_| mutate(&mut gltf.json, random));
        let mut bytes = gltf.to_glb();
        let binary = bytes.len() - gltf.binary().len();
        match random.u8(..6) {
            0 => scramble(&mut bytes, random),
            1 | 2 => scramble(&mut bytes[binary..], random),
            _ => {}
        }
        fs::write(folder.path().join("m.glb"), bytes).unwrap();
        exercise(folder.path(), "m.glb")
    });
}

#[test]
fn mutated_draco_and_basis_data_never_panic() {
    let Some(shared) = shared_models::folder() else { return };
    let read = |path: &str| fs::read(shared.join("conformance").join(path)).unwrap();
    let mut textured = models::square(json!({ "emissiveTexture": { "index": 0 } }));
    (textured.json["images"], textured.json["textures"]) =
        (json!([{ "uri": "Box.bin" }]), json!([{ "source": 0 }]));
    let draco = (read("Box/glTF-Draco/Box.gltf"), read("Box/glTF-Draco/Box.bin"));
    let basis =
        (textured.to_glb(), read("StainedGlassLamp/StainedGlassLamp_hardware_basecolor.ktx2"));
    let folder = tempfile::tempdir().unwrap();
    for ((model, data), rounds) in [(draco, rounds()), (basis, rounds() / 30)] {
        fs::write(folder.path().join("m.gltf"), model).unwrap();
        fuzz(rounds, |random| {
            let mut data = data.clone();
            scramble(&mut data, random);
            fs::write(folder.path().join("Box.bin"), data).unwrap();
            exercise(folder.path(), "m.gltf")
        });
    }
}

#[test]
fn mutated_scenes_and_graphs_never_panic() {
    let scene: Value =
        serde_json::from_str(&Sandbox::from_template("third-person").scene_text()).unwrap();
    let registry = riposte_game::registry();
    let blend = json!({ "x": "x", "clips": [{ "clip": "a", "x": 0 }, { "clip": "b", "x": 1, "speed": 2 }] });
    let exits = json!([{ "from": ["a", "*"], "to": "b", "when": ["x > 0", "go", "f()"], "fade": 1, "exit_time": 1 }]);
    let graph = json!({ "version": 1, "parameters": { "x": 0, "go": "trigger" }, "start": "a", "transitions": exits,
        "states": { "a": { "blend": blend }, "b": { "states": { "a": {} }, "transitions": exits } }, "layers": [{ "name": "up", "states": { "a": {} } }] });
    let mutated = |original: &Value, random: &mut Rng| {
        let mut copy = original.clone();
        (0..random.u8(1..3)).for_each(|_| mutate(&mut copy, random));
        copy.to_string()
    };
    fuzz(rounds(), |random| Graph::parse(&mutated(&graph, random)).is_ok());
    fuzz(rounds() / 3, |random| {
        Scene::parse(&mutated(&scene, random))
            .is_ok_and(|scene| scene.spawn(&mut World::default(), &registry).is_empty())
    });
}
