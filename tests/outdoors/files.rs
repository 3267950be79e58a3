use serde_json::json;

use super::{on_land, png, ray, walker};
use crate::support::{Sandbox, assert_close, entity};

const EDITS: &str = "assets/a.terrain.json";

fn sculpted() -> Sandbox {
    let project = Sandbox::new();
    project.data(EDITS, json!({ "cells": [256, 256] }));
    project.add(&[entity("Land", [0.0; 3], json!({ "terrain": { "edits": EDITS } }))]).clone()
}

#[test]
fn tiles_add_height_cut_holes_and_paint() {
    let project = sculpted();
    project.write("assets/a.terrain/height/1_0.png", png(128, |_, _| 0x8000 + 0x0800));
    project.write(
        "assets/a.terrain/holes/0_1.png",
        png(128, |x, _| if x > 100 { 0xffff } else { 0x8000 }),
    );
    project.write("assets/a.terrain/mud/0_0.png", png(128, |_, _| 0xffff)).add(&[
        on_land("Grass", "terrain_layer", json!({})),
        on_land("Mud", "terrain_layer", json!({ "coverage": 0, "paint": "mud" })),
    ]);
    walker(&project, "A", [-35.0, 0.0, 50.0], [3.0, 0.0]);
    let mut play = project.play();
    assert!(play.run(300).position("A").y < -5.0);
    let height = |x, z| ray(&play, [x, 99.0, z], [0.0, -1.0, 0.0]).map(|it| it.point.y);
    assert_close(height(50.0, -50.0).unwrap(), 8.0, 0.01);
    assert_eq!([height(-50.0, 60.0), height(-10.0, 60.0)], [Some(0.0), None]);
    let both =
        "terrain.layer(vec3(-9, 0, -9)) == 'Mud' and terrain.layer(vec3(9, 0, 9)) == 'Grass'";
    assert_eq!(super::ask(&mut play, both), "true");
}

#[test]
fn damaged_and_oversized_heightmaps_are_refused_by_name() {
    let whole = png(65, |x, y| (x * y * 15) as u16);
    let mut huge = Vec::new();
    image::GrayImage::new(9000, 2)
        .write_to(&mut std::io::Cursor::new(&mut huge), image::ImageFormat::Png)
        .unwrap();
    let colours =
        crate::support::models::encode_image(8, image::ImageFormat::Png, |_, _| [9, 200, 9, 255]);
    for (file, bytes, cause) in [
        ("map.png", &colours[..], "has colours"),
        ("cut.png", &whole[..whole.len() / 2], "is not a readable PNG"),
        ("empty.png", &[], "is not a readable PNG"),
        ("huge.png", &huge, "is 9000×2 pixels"),
        ("dot.png", &png(1, |_, _| 0), "is 1×1 pixels"),
        ("odd.r16", &[0; 1001], "no square"),
        ("empty.raw", &[], "is 0×0 pixels"),
        ("photo.jpg", &whole, "is no heightmap"),
    ] {
        let project = Sandbox::new();
        project.write(file, bytes).add(&[entity(
            "Land",
            [0.0; 3],
            json!({ "terrain": { "heightmap": file } }),
        )]);
        project.command(&["check"]).assert_refused(&[file, cause]);
        project.command(&["run", "--headless", "--ticks", "1"]).assert_refused(&[file, cause]);
    }
    let project = Sandbox::new();
    project.add(&[entity("Land", [0.0; 3], json!({ "terrain": { "heightmap": "vast.raw" } }))]);
    std::fs::File::create(project.root.join("vast.raw")).unwrap().set_len(2 << 30).unwrap();
    project.command(&["check"]).assert_refused(&["vast.raw"]);
}

#[test]
fn damaged_oversized_and_stray_tiles_are_refused_by_name() {
    let whole = png(128, |x, y| (x * y) as u16);
    for (tile, bytes, cause) in [
        ("0_0", &whole[..whole.len() - 40], "is not a readable PNG"),
        ("0_1", &b"<<<<<<< HEAD"[..], "is not a readable PNG"),
        ("1_1", &png(256, |_, _| 0), "is 256×256 pixels"),
        ("7_0", &whole, "lies outside"),
    ] {
        let (project, file) = (sculpted(), format!("assets/a.terrain/height/{tile}.png"));
        project.write(&file, bytes).command(&["check"]).assert_refused(&[&file, cause]);
        project.command(&["run", "--headless", "--ticks", "1"]).assert_refused(&[&file, cause]);
    }
    let project = sculpted();
    project
        .data(EDITS, json!({ "cells": [100_000, 5] }))
        .command(&["check"])
        .assert_refused(&[EDITS, "cells"]);
}

#[test]
fn an_export_carries_its_tiles_and_subscenes() {
    let project = sculpted();
    project.write("assets/a.terrain/height/1_1.png", png(128, |_, _| 0x8800));
    project.script("assets/a.lua", "function M:start() print(string.format('%.1f m', terrain.height(vec3(9, 0, 9)))) game.quit() end");
    let scripted = entity("A", [0.0; 3], json!({ "script": { "path": "assets/a.lua" } }));
    project.data("assets/part.scene.json", json!({ "entities": [scripted] }));
    project.add(&[entity(
        "Part",
        [0.0; 3],
        json!({ "subscene": { "scene": "assets/part.scene.json" } }),
    )]);
    project
        .write("../player", "")
        .command(&["pack", "-o", "../out", "--json", "--player", "../player"])
        .json();
    let outcome = project.command(&["run", "../out/game", "--headless", "--ticks", "5"]);
    crate::support::assert_contains(outcome.stdout + &outcome.stderr, "8.0 m");
}
