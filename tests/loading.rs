//! What is kept on disk between runs, and the loading screen.

use std::{fs, path::Path};

use serde_json::json;

use crate::{
    commands::player,
    lua::scripted,
    support::{Outcome, Sandbox, entity, models, riposte, wait_until, window::Window},
};

/// Hills of 8,000 triangles, with a normal map, and a colour map of a million pixels.
fn hills() -> riposte_art::Gltf {
    const SIDE: u16 = 64;
    let maps = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "normalTexture": { "index": 1 } });
    let mut gltf = models::square(maps);
    models::add_texture(&mut gltf, 1024, |x, y| [(x / 4) as u8, (y / 4) as u8, 0, 255]);
    models::add_texture(&mut gltf, 4, |_, _| [170, 128, 240, 255]);
    let uvs = Vec::from_iter(
        (0..SIDE * SIDE).map(|it| [it % SIDE, it / SIDE].map(|it| f32::from(it) / 64.0)),
    );
    let points = Vec::from_iter(
        uvs.iter().flat_map(|[u, v]| [8.0 * u - 4.0, libm::sinf(9.0 * u * v), 8.0 * v - 4.0]),
    );
    let corners = (0..SIDE * (SIDE - 1)).filter(|it| it % SIDE < SIDE - 1);
    let indices = Vec::from_iter(
        corners.flat_map(|it| [it, it + SIDE, it + 1, it + 1, it + SIDE, it + SIDE + 1]),
    );
    let normals = [0.0, 1.0, 0.0].repeat(uvs.len());
    let attributes = json!({ "POSITION": gltf.floats(3, &points), "NORMAL": gltf.floats(3, &normals), "TEXCOORD_0": gltf.floats(2, uvs.as_flattened()) });
    let indices = gltf.shorts(1, &indices);
    *models::primitive(&mut gltf) =
        json!({ "attributes": attributes, "indices": indices, "material": 0 });
    gltf
}

fn files_in(folder: &Path) -> Vec<std::path::PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().map(|it| it.unwrap().path());
    entries.filter(|it| it.file_name().unwrap().len() == 32).collect()
}

#[test]
fn a_large_model_looks_the_same_from_the_cache_and_when_that_is_damaged() {
    let project = Sandbox::new();
    project.model("hills.glb", &hills()).add(&[entity(
        "Hills",
        [0.0; 3],
        json!({ "model": { "path": "hills.glb" }, "sun": {} }),
    )]);
    let cache = project.root.join("../cache");
    let picture = || {
        let mut command = riposte();
        command.args(
            "run --headless --ticks 1 --size 64x64 --quality medium --screenshot a.png --json"
                .split(' '),
        );
        Outcome::of(command.current_dir(&project.root).env("XDG_CACHE_HOME", &cache)).json();
        fs::read(project.root.join("a.png")).unwrap()
    };
    let (first, meshes) = (picture(), files_in(&cache.join("riposte/meshes")));
    assert_eq!(meshes.len(), 2);

    let window = || {
        let mut command = player();
        command.args(["--size", "64x64", "--quality", "medium"]).env("XDG_CACHE_HOME", &cache);
        command
    };
    let (playing, textures) =
        (Window::open(window(), project.clone()), || files_in(&cache.join("riposte/textures")));
    wait_until("its large map is compressed", || textures().len() == 1);
    assert!((1 << 20..2 << 20).contains(&fs::metadata(&textures()[0]).unwrap().len()));
    let again = Outcome::of(
        window()
            .args(["--ticks", "2", "--json"])
            .current_dir(&project.root)
            .env("DISPLAY", &playing.server.display),
    );
    assert_eq!(again.json()["shaders_translated"], 0);
    drop(playing);
    assert!(picture() == first);
    for file in meshes.iter().chain(&textures()) {
        fs::write(file, &fs::read(file).unwrap()[..2000]).unwrap();
    }
    assert!(picture() == first);
}

#[test]
fn the_project_s_loading_screen_is_shown_and_no_tick_passes_behind_it() {
    let project = Sandbox::new();
    project.write(
        "assets/loading.png",
        models::encode_image(4, image::ImageFormat::Png, |_, _| [0, 255, 0, 255]),
    );
    project.script(
        "a.lua",
        "function M:start() print('goes') game.change_scene('next.scene.json') end",
    );
    project.script("b.lua", "function M:start() wait(0.1) game.quit() end");
    let mut gltf = hills();
    let copies = (0..40_u8).map(|index| {
        let path = format!("{index}.glb");
        gltf.json["nodes"][0]["name"] = index.to_string().into();
        project.model(&path, &gltf);
        entity(&path, [0.0; 3], json!({ "model": { "path": path } }))
    });
    let entities = Vec::from_iter(copies.chain([scripted("B", "b.lua")]));
    project.data("next.scene.json", json!({ "entities": entities })).add(&[scripted("A", "a.lua")]);
    let mut command = player();
    command
        .args(["--size", "200x120", "--record", "run.json"])
        .env("XDG_CACHE_HOME", project.root.join("../cache"));
    let mut window = Window::open(command, project);
    let mut has_seen = false;
    wait_until("the game has ended", || {
        has_seen |= window.pixel(10, 10) == Some([0, 255, 0]) && window.log().contains("goes");
        window.program.try_wait().unwrap().is_some()
    });
    window.assert_exits_cleanly();
    let replayed = window.project.command(&["run", "--headless", "--replay", "run.json", "--json"]);
    assert!(has_seen && replayed.json()["ticks"].as_u64() < Some(10), "{}", window.log());
}
