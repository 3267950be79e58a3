//! Memory, timers, and the demo at every quality.

use riposte_assets::{Assets, Project};
use riposte_game::{Game, Setup};
use riposte_render::{Quality, View};
use serde_json::json;

use super::{dark_room, looking, sun, white_floor};
use crate::support::{Outcome, Sandbox, Studio, entity, models, overhead, repository, riposte};

fn draw_the_demo(quality: Quality) {
    let (assets, mut studio) =
        (Assets::new(Project::open(repository()).unwrap()), Studio::new(quality));
    // The island's parts have no camera, and are drawn as its subscenes.
    let is_whole = |path: &String| path.ends_with(".scene.json") && !path.contains("/island/");
    let scenes = Vec::from_iter(assets.project().files().into_iter().filter(is_whole));
    assert!(scenes.len() >= 6);
    for path in scenes {
        let mut game =
            Game::start(assets.clone(), &assets.required(&path).unwrap(), Setup::default())
                .unwrap();
        (0..40).for_each(|_| game.step(&Default::default()));
        game.present(0.5);
        let pixels = studio
            .renderer
            .capture(&mut studio.gpu, &game.world(), &View::of(&game.world()), [161, 90])
            .unwrap();
        let shades = std::collections::HashSet::<u8>::from_iter(pixels);
        assert!(shades.len() > 100 && game.take_messages().is_empty(), "{path}");
    }
    drop(studio);
    assert!(!riposte_gpu::validation_failed());
}

#[test]
fn the_demo_is_valid_at_low_quality() {
    draw_the_demo(Quality::Low);
}

#[test]
fn the_demo_is_valid_at_medium_quality() {
    draw_the_demo(Quality::Medium);
}

#[test]
fn the_demo_is_valid_at_high_quality() {
    draw_the_demo(Quality::High);
}

#[test]
fn memory_is_flat_over_200_scene_loads_and_resizes() {
    let (sandbox, mut studio) = (Sandbox::new(), Studio::new(Quality::Medium));
    let sky = riposte_assets::Panorama::from_fn(16, |it| it.abs()).to_bytes().unwrap();
    sandbox.write("m.glb", models::ADVENTURER).write("sky.hdr", sky);
    sandbox.write("a.png", models::encode_image(64, image::ImageFormat::Png, |_, _| [9; 4]));
    let things = json!({ "model": { "path": "m.glb" }, "particles": {}, "decal": { "image": "a.png" }, "environment": { "sky_file": "sky.hdr" } });
    sandbox.add(&[white_floor(), entity("Things", [0.0; 3], things)]);
    let used = Vec::from_iter((0..200).map(|round| {
        studio.side = 24 + round % 10 * 4;
        studio.shoot(sandbox.play().run(1), looking([0.0, 1.0, 4.0], [0.0; 3]));
        studio.gpu.device().memory_in_use()
    }));
    assert!(used[10] > 0 && used[10..].iter().zip(&used[20..]).all(|(a, b)| a == b), "{used:?}");
}

/// The driver's memory shows only in the size of a process, so this draws in one of its own.
#[test]
fn a_process_does_not_grow_from_frame_to_frame() {
    let sandbox = Sandbox::from_template("empty");
    for file in ["vault.probes", "house-1.hdr"] {
        sandbox.write(file, std::fs::read(repository().join("assets/probes").join(file)).unwrap());
    }
    let air = json!({ "environment": { "fog": 0.05, "light_shafts": 1 }, "day_cycle": { "day_length": 0.1 } });
    let light = json!({ "light_volume": { "file": "vault.probes" }, "probe": { "file": "house-1.hdr" }, "point_light": {} });
    let scene = [
        entity("Camera", [0.0, 1.0, 3.0], json!({ "camera": {} })),
        sun([1.0, -1.0, 0.0], 1.0),
        white_floor(),
        entity("Air", [0.0; 3], air),
        entity("Light", [0.0, 1.0, 0.0], light),
        entity("Lake", [0.0, 0.3, -22.0], json!({ "water": {} })),
    ];
    sandbox.write("a.scene.json", json!({ "version": 1, "entities": scene }).to_string());
    for quality in ["low", "high"] {
        let arguments = format!(
            "run --headless --scene a.scene.json --ticks 9999 --size 32x32 --quality {quality} --screenshot {quality}.png --screenshot-every 1"
        );
        let mut game =
            riposte().args(arguments.split(' ')).current_dir(&sandbox.root).spawn().unwrap();
        let [early, late] = [20, 120].map(|frame| {
            while !sandbox.root.join(format!("{quality}-{frame:06}.png")).exists() {
                assert_eq!(game.try_wait().unwrap(), None);
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
            peak_kibibytes(game.id())
        });
        game.kill().unwrap();
        game.wait().unwrap();
        assert!(late < early + 60_000, "at {quality}, from {early} to {late} KiB");
    }
}

fn peak_kibibytes(process: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

#[test]
fn a_pass_is_timed_when_it_has_work_and_is_not_run_otherwise() {
    let (mut play, mut studio) =
        (dark_room().add(&[white_floor()]).play(), Studio::new(Quality::Medium));
    let mut passes = |play: &mut crate::support::Play| {
        (0..4).for_each(|_| drop(studio.shoot(play, overhead(2.0))));
        let times = studio.gpu.pass_times();
        assert!(times.iter().map(|it| it.1).sum::<f32>() > 0.0);
        Vec::from_iter(times.iter().map(|it| it.0.as_str())).join(", ")
    };
    play.set("Room", "environment", json!({ "bloom": 0, "occlusion": 0 }));
    assert_eq!(passes(&mut play), "opaque, resolve, tone map");
    let busy = json!({ "spot_light": {}, "decal": {}, "particles": {}, "environment": {} });
    let hero = entity("Hero", [0.0, 0.0, -1.0], json!({ "model": { "path": "m.glb" } }));
    let mut play = Sandbox::new()
        .write("m.glb", models::ADVENTURER)
        .add(&[white_floor(), sun([1.0, -1.0, 0.0], 1.0), entity("Busy", [0.0; 3], busy), hero])
        .play();
    let all = "skinning, sun's shadows, lamps' shadows, depth, occlusion, opaque, sky, decals, transparent, resolve, bloom, tone map";
    assert_eq!(passes(play.run(1)), all);
}

#[test]
fn running_out_of_memory_and_a_wrong_quality_are_told_plainly() {
    let sandbox = Sandbox::from_template("empty");
    let run = |name, value| {
        let arguments = ["run", "--headless", "--ticks", "1", "--screenshot", "a.png"];
        Outcome::of(riposte().args(arguments).env(name, value).current_dir(&sandbox.root))
    };
    run("RIPOSTE_GPU_MEMORY", "20").assert_refused(&["the GPU has run out of memory"]);
    run("RIPOSTE_QUALITY", "ultra")
        .assert_refused(&["RIPOSTE_QUALITY: expected low, medium or high"]);
}
