//! A sword over a wave, on a rounded tile.

use glam::{Vec2, Vec3, Vec4};

use crate::kit::palette::*;

const SIDE: u16 = 256;

/// `at` runs from -1 to 1, with y up.
fn paint(at: Vec2) -> Option<Paint> {
    let sword = Vec2::new(at.x - at.y, at.x + at.y) * std::f32::consts::FRAC_1_SQRT_2;
    let (across, along) = (sword.x.abs(), sword.y);
    let rounded = |half: Vec2, at: Vec2| (at.abs() - half).max(Vec2::ZERO).length();
    let layers = [
        (rounded(Vec2::new(0.28, 0.0), sword + Vec2::Y * 0.36) < 0.07, BRASS),
        ((sword + Vec2::Y * 0.8).length() < 0.11, BRASS),
        (across < 0.06 && (-0.8..-0.36).contains(&along), RED),
        (
            along > -0.36 && across < (0.98 - along).min(0.14),
            if sword.x < 0.0 { CREAM } else { STEEL.toned(-1.0) },
        ),
        (at.y < 0.07 * (at.x * 6.0).sin() - 0.35, TEAL),
        (true, NAVY),
    ];
    let top = layers.into_iter().find_map(|(is_inside, paint)| is_inside.then_some(paint));
    top.filter(|_| rounded(Vec2::splat(0.64), at) < 0.32)
}

fn pixel(x: u16, y: u16) -> [u8; 4] {
    let sample = |index: u16| {
        let fine = Vec2::new(f32::from(x * 4 + index % 4), f32::from(y * 4 + index / 4)) + 0.5;
        let at = (fine / f32::from(SIDE * 2) - 1.0) * Vec2::new(1.0, -1.0);
        paint(at).map_or(Vec4::ZERO, |it| it.linear().extend(1.0))
    };
    let sum: Vec4 = (0..16).map(sample).sum();
    let color: Vec3 = (sum.truncate() / sum.w.max(1.0)).powf(1.0 / 2.2);
    color.extend(sum.w / 16.0).to_array().map(|it| (it * 255.0 + 0.4) as u8)
}

pub(crate) fn png() -> Vec<u8> {
    let pixels = Vec::from_iter((0..SIDE).flat_map(|y| (0..SIDE).flat_map(move |x| pixel(x, y))));
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIDE.into(), SIDE.into());
    encoder.set_color(png::ColorType::Rgba);
    // The others depend on which compressor the rest of the program has turned on.
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.expect("writing to memory cannot fail");
    file
}
