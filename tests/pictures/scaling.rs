//! Drawing at a lower scale, and uploading over several frames.

use glam::Quat;
use image::{RgbaImage, imageops};
use riposte_gpu::{Format, Image};
use riposte_render::Quality;
use serde_json::json;

use super::{furnace, looking, solid, unlit};
use crate::support::{Play, Studio, entity, models};

fn draw_in_play(studio: &mut Studio, play: &mut Play, side: u32) -> RgbaImage {
    play.game.present(1.0);
    let target = Image::target(studio.gpu.device(), "test", [side; 2], Format::SRGB, 1).unwrap();
    let (mut frame, view) =
        (studio.gpu.begin_frame().unwrap(), looking([0.0, 5.0, 0.01], [0.0; 3]));
    studio.renderer.draw_in_play(&mut frame, &play.game.world(), &view, &target).unwrap();
    RgbaImage::from_raw(side, side, frame.submit_and_read(&target).unwrap()).unwrap()
}

#[test]
fn an_enlarged_picture_is_nearer_to_the_full_one_than_plain_filters_come() {
    let bars = (0..7).map(|index| {
        let (number, turn) = (index as f32, Quat::from_rotation_y(0.45 * index as f32));
        let color = json!({ "color": [number / 7.0, 0.1, 1.0 - number / 7.0] });
        let mut bar = solid(
            &format!("Bar {index}"),
            [number / 3.0 - 1.0, number / 10.0, 0.0],
            [3.0, 0.05, 0.25],
            color,
        );
        bar["components"]["transform"]["rotation"] = json!(turn);
        bar
    });
    let (mut play, mut studio) =
        (furnace(0.8).add(&Vec::from_iter(bars)).play(), Studio::new(Quality::Medium));
    let [full, small] = [240, 120].map(|side| draw_in_play(&mut studio, &mut play, side));
    studio.renderer.set_scale(0.5);
    let enlarged = draw_in_play(&mut studio, &mut play, 240);
    let error = |picture: &RgbaImage| {
        picture.iter().zip(&*full).map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum::<u64>()
    };
    let plain = [imageops::Triangle, imageops::CatmullRom]
        .map(|filter| error(&imageops::resize(&small, 240, 240, filter)));
    assert!(
        error(&enlarged) > 0 && plain.iter().all(|it| error(&enlarged) < *it),
        "{} {plain:?}",
        error(&enlarged)
    );
    assert!(!riposte_gpu::validation_failed());
}

#[test]
fn large_models_arrive_over_several_frames_and_a_shape_never_waits() {
    let sandbox = furnace(0.0);
    for index in 0..3 {
        let mut gltf =
            unlit(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
        models::add_texture(&mut gltf, 1500, |_, _| [255, index, 0, 255]);
        let model = json!({ "model": { "path": format!("{index}.glb") } });
        sandbox.model(&format!("{index}.glb"), &gltf).add(&[entity(
            &index.to_string(),
            [0.0, -f32::from(index), 0.0],
            model,
        )]);
    }
    sandbox.add(&[solid("Box", [1.5, 0.0, 0.0], [0.5; 3], json!({}))]);
    let (mut play, mut studio) = (sandbox.play(), Studio::new(Quality::Low));
    let frames = [(); 4].map(|()| {
        let is_red = draw_in_play(&mut studio, &mut play, 32).get_pixel(16, 16)[0] == 255;
        (studio.renderer.statistics().visible, studio.renderer.statistics().backlog > 0, is_red)
    });
    assert_eq!(frames, [(1, true, false), (2, true, true), (3, true, true), (4, false, true)]);
}
