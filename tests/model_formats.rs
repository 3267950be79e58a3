//! The many ways in which glTF can store the same thing.

use std::sync::Arc;

use glam::Vec3;
use riposte_art::Gltf;
use riposte_assets::{Filter, Model, Topology, Wrap};
use serde_json::json;

use crate::support::{
    Sandbox, assert_near,
    models::{self, SQUARE, primitive},
};

fn load(gltf: &Gltf) -> Arc<Model> {
    Sandbox::new().model("m.glb", gltf).assets().model("m.glb").unwrap()
}

#[track_caller]
fn assert_is_square(model: &Model) {
    assert_eq!(bytemuck::cast_slice::<Vec3, f32>(&model.primitives[0].positions), SQUARE);
    assert_eq!(model.primitives[0].normals, [Vec3::Y; 4]);
}

/// The square, with its positions in another accessor.
fn square_from(describe: impl FnOnce(&mut Gltf) -> serde_json::Value) -> Gltf {
    let mut gltf = models::square(json!({}));
    let mut accessor = describe(&mut gltf);
    (accessor["type"], accessor["count"]) = ("VEC3".into(), 4.into());
    gltf.json["accessors"][0] = accessor;
    gltf
}

#[test]
fn interleaved_normalised_and_sparse_accessors_give_the_same_positions() {
    let interleaved = square_from(|gltf| {
        let padded: Vec<f32> =
            SQUARE.chunks(3).flat_map(|point| [&[9.0], point].concat()).collect();
        let view = gltf.view(bytemuck::cast_slice(&padded));
        gltf.json["bufferViews"][view]["byteStride"] = 16.into();
        json!({ "bufferView": view, "byteOffset": 4, "componentType": 5126 })
    });
    let quantized = square_from(|gltf| {
        gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        let shorts = SQUARE.map(|number| (number * 32768.0) as i16);
        json!({ "bufferView": gltf.view(bytemuck::cast_slice(&shorts)), "componentType": 5122, "normalized": true })
    });
    let sparse = square_from(|gltf| {
        let indices = json!({ "bufferView": gltf.view(&[0, 1, 2, 3]), "componentType": 5121 });
        json!({ "componentType": 5126, "sparse": { "count": 4, "indices": indices, "values": { "bufferView": 0 } } })
    });
    [interleaved, quantized, sparse].iter().for_each(|gltf| assert_is_square(&load(gltf)));
}

pub(crate) fn meshopt_square() -> Gltf {
    square_from(|gltf| {
        let packed =
            meshopt::encode_vertex_buffer_level(SQUARE.as_chunks::<3>().0, 2, Some(0)).unwrap();
        let view = gltf.view(&packed);
        let mut extension = gltf.json["bufferViews"][view].take();
        (extension["mode"], extension["count"], extension["byteStride"]) =
            ("ATTRIBUTES".into(), 4.into(), 12.into());
        let fallback = gltf.add("buffers", json!({ "byteLength": 48 }));
        gltf.json["bufferViews"][view] = json!({ "buffer": fallback, "byteLength": 48, "extensions": { "EXT_meshopt_compression": extension } });
        json!({ "bufferView": view, "componentType": 5126 })
    })
}

#[test]
fn an_integer_may_be_written_with_a_point() {
    let mut gltf = models::square(json!({}));
    (gltf.json["accessors"][0]["count"], gltf.json["nodes"][0]["mesh"]) = (json!(4.0), json!(0.0));
    assert_is_square(&load(&gltf));
}

#[test]
fn meshopt_data_is_decoded() {
    assert_is_square(&load(&meshopt_square()));
}

#[test]
fn buffers_may_be_data_uris_or_files_with_any_name() {
    let mut gltf = models::square(json!({}));
    let escaped: String = gltf.binary().iter().map(|byte| format!("%{byte:02X}")).collect();
    let sandbox = Sandbox::new();
    sandbox.write("자료/내 파일.bin", gltf.binary());
    for uri in [
        &format!("data:application/octet-stream,{escaped}"),
        "../자료/내 파일.bin",
        "../%EC%9E%90%EB%A3%8C/내%20파일.bin",
        "..\\자료\\내 파일.bin",
    ] {
        gltf.json["buffers"][0]["uri"] = uri.into();
        assert_is_square(
            &sandbox
                .write("모델/m.gltf", format!("\u{feff}{}", gltf.json))
                .assets()
                .model("모델/m.gltf")
                .unwrap(),
        );
    }
}

#[test]
fn every_mode_becomes_a_list_with_or_without_indices() {
    for (mode, topology, expected) in [
        (0, Topology::Points, &[0, 1, 2, 3][..]),
        (1, Topology::Lines, &[0, 1, 2, 3]),
        (2, Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (3, Topology::Lines, &[0, 1, 1, 2, 2, 3]),
        (4, Topology::Triangles, &[0, 1, 2]),
        (5, Topology::Triangles, &[0, 1, 2, 1, 3, 2]),
        (6, Topology::Triangles, &[1, 2, 0, 2, 3, 0]),
    ] {
        let mut gltf = models::square(json!({}));
        let normals = gltf.floats(3, &[0.0, 1.0, 0.0].repeat(4));
        *primitive(&mut gltf) =
            json!({ "attributes": { "POSITION": 0, "NORMAL": normals }, "mode": mode });
        let model = load(&gltf);
        assert_eq!(
            (model.primitives[0].topology, &model.primitives[0].indices[..]),
            (topology, expected)
        );
    }
}

#[test]
fn missing_normals_are_flat() {
    let mut gltf = models::square(json!({}));
    let folded = gltf.floats(3, &[0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    primitive(&mut gltf)["attributes"]["POSITION"] = folded.into();
    let model = load(&gltf);
    let normals: Vec<Vec3> = model.primitives[0]
        .indices
        .iter()
        .map(|&corner| model.primitives[0].normals[corner as usize])
        .collect();
    assert_eq!(normals, [[Vec3::Y; 3], [Vec3::Z; 3]].concat());
}

#[test]
fn a_webp_texture_wins_over_its_fallback_and_keeps_its_sampler() {
    let mut gltf = models::square(json!({ "emissiveTexture": { "index": 0 } }));
    models::add_texture(&mut gltf, 1, |_, _| [0; 4]);
    let view = gltf.view(&models::encode_image(1, image::ImageFormat::WebP, |_, _| [1, 2, 3, 255]));
    gltf.json["textures"][0]["extensions"]["EXT_texture_webp"]["source"] =
        gltf.add("images", json!({ "bufferView": view })).into();
    gltf.json["textures"][0]["sampler"] = gltf
        .add(
            "samplers",
            json!({ "magFilter": 9728, "minFilter": 9729, "wrapS": 33648, "wrapT": 33071 }),
        )
        .into();
    let model = load(&gltf);
    let map = model.materials[0].emissive_map.unwrap();
    assert_eq!(model.images[map.image].rgba(), [1, 2, 3, 255]);
    assert_eq!(
        (map.sampler.magnify, map.sampler.mipmaps, map.sampler.wrap),
        (Filter::Nearest, None, [Wrap::Mirror, Wrap::Clamp])
    );
}

#[test]
fn any_of_a_file_s_scenes_can_be_shown() {
    let mut gltf = models::square(json!({}));
    let moved = gltf.add(
        "nodes",
        json!({ "mesh": 0, "matrix": glam::Mat4::from_translation(Vec3::X * 9.0).to_cols_array() }),
    );
    gltf.json["scene"] = gltf.add("scenes", json!({ "name": "night", "nodes": [moved] })).into();
    let sandbox = Sandbox::new();
    let assets = sandbox.model("m.glb", &gltf).assets();
    for (path, x) in [("m.glb", 9.0), ("m.glb#0", 0.0), ("m.glb#night", 9.0)] {
        let model = assets.model(path).unwrap();
        assert_near(model.bounds(&model.parts, &model.rest_pose).center(), [x, 0.0, 0.0], 1e-6);
    }
}

#[test]
fn an_unknown_extension_warns_once_or_is_refused_by_name() {
    let (sandbox, mut gltf) = (Sandbox::new(), models::square(json!({})));
    gltf.json["extensionsUsed"] = json!(["ACME_sparkle", "KHR_materials_unlit", "ACME_sparkle"]);
    let outcome = sandbox.model("m.glb", &gltf).command(&["inspect", "m.glb", "--json"]);
    assert_eq!(outcome.json()["triangles"], 2);
    assert_eq!(
        outcome.stderr,
        "warning: m.glb: the extension ACME_sparkle is not supported and was ignored\n"
    );
    gltf.json["extensionsRequired"] = json!(["ACME_sparkle"]);
    sandbox
        .model("m.glb", &gltf)
        .command(&["inspect", "m.glb"])
        .assert_refused(&["m.glb: requires ACME_sparkle"]);
}

#[test]
fn the_later_meshopt_extension_has_a_newer_codec_and_a_filter_for_colours() {
    let mut gltf = meshopt_square();
    let colors = meshopt::encode_filter_color::<u8>(&[[1.0, 0.5, 0.0, 1.0]; 4], 8);
    let view = gltf.view(&meshopt::encode_vertex_buffer_level(&colors, 2, Some(1)).unwrap());
    let mut extension = gltf.json["bufferViews"][view].take();
    for (key, value) in [
        ("mode", json!("ATTRIBUTES")),
        ("filter", json!("COLOR")),
        ("count", json!(4)),
        ("byteStride", json!(4)),
    ] {
        extension[key] = value;
    }
    gltf.json["bufferViews"][view] = json!({ "buffer": 1, "byteLength": 16, "extensions": { "KHR_meshopt_compression": extension } });
    let accessor = gltf.add("accessors", json!({ "bufferView": view, "componentType": 5121, "normalized": true, "type": "VEC4", "count": 4 }));
    primitive(&mut gltf)["attributes"]["COLOR_0"] = accessor.into();
    gltf.json["extensionsRequired"] = json!(["KHR_meshopt_compression"]);
    assert_near(load(&gltf).primitives[0].colors[3].truncate(), [1.0, 0.5, 0.0], 0.01);
}

#[test]
fn specular_and_glossiness_become_metalness_and_roughness() {
    let with = |given| {
        models::square(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": given } }))
    };
    let paint = load(&with(
        json!({ "diffuseFactor": [0.8, 0.1, 0.1, 1], "specularFactor": [0.04, 0.04, 0.04], "glossinessFactor": 0.25 }),
    ));
    assert_near(paint.materials[0].base_color.truncate(), [0.8, 0.1, 0.1], 1e-3);
    assert_near(
        [paint.materials[0].metallic, paint.materials[0].roughness, 0.0],
        [0.0, 0.75, 0.0],
        1e-3,
    );

    // Red paint on the left, and polished gold on the right.
    let mut gltf = with(
        json!({ "diffuseTexture": { "index": 0 }, "specularGlossinessTexture": { "index": 1 } }),
    );
    models::add_texture(&mut gltf, 2, |x, _| [[200, 0, 0, 128], [0, 0, 0, 255]][x as usize]);
    models::add_texture(&mut gltf, 2, |x, _| [[56, 56, 56, 55], [255, 220, 150, 255]][x as usize]);
    let model = load(&gltf);
    let [color, surface, ..] =
        model.materials[0].maps().map(|map| map.map(|it| &model.images[it.image].rgba()[..8]));
    assert_eq!(color.unwrap(), [200, 0, 0, 128, 255, 220, 150, 255]);
    assert_eq!(surface.unwrap(), [255, 200, 0, 255, 255, 0, 255, 255]);
}

#[test]
fn what_exporters_leave_out_or_add_does_not_stop_an_import() {
    let mut gltf = models::square(json!({ "extras": 7 }));
    gltf.track("pointer", 0, "translation", "LINEAR", &[0.0], &[0.0; 3]);
    gltf.json["animations"][0]["channels"][0]["target"] = json!({ "path": "pointer" });
    gltf.add("animations", json!({}));
    gltf.add("scenes", json!({}));
    gltf.add("meshes", json!({ "name": 3 }));
    gltf.add("cameras", json!({ "orthographic": { "ymag": 1 } }));
    gltf.json["nodes"][0]["camera"] = 0.into();
    let model = load(&gltf);
    assert_is_square(&model);
    assert_eq!((model.clips.len(), model.cameras[0].far), (2, f32::INFINITY));
}
