//! The icon, and the frame of the demo's menus.

use glam::{Vec2, Vec3, Vec4};

use crate::{Recipe, kit::palette::*};

pub(crate) const FILES: &[Recipe] =
    &[("assets/icon.png", || png(256, icon)), ("assets/images/frame.png", || png(128, frame))];

/// What is at a place, which runs from -1 to 1 with y up.
type Painter = fn(Vec2) -> Option<Paint>;

/// A dark board with a brass edge and notched corners. Its outer quarters are not stretched.
fn frame(at: Vec2) -> Option<Paint> {
    let from_corner = Vec2::ONE - at.abs();
    let inset = from_corner.min_element().min(from_corner.length() - 0.2);
    let is_stud = (from_corner - 0.33).abs().element_sum() < 0.055;
    match inset {
        ..0.0 => None,
        ..0.02 => Some(INK),
        ..0.07 => Some(BRASS.toned(-1.0)),
        0.115..0.135 => Some(TEAL.toned(-2.0)),
        _ if is_stud => Some(BRASS),
        _ => Some(DEEP_SEA),
    }
}

/// A sword over a wave, on a rounded tile.
fn icon(at: Vec2) -> Option<Paint> {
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

fn pixel(x: u16, y: u16, side: u16, paint: Painter) -> [u8; 4] {
    let sample = |index: u16| {
        let fine = Vec2::new(f32::from(x * 4 + index % 4), f32::from(y * 4 + index / 4)) + 0.5;
        let at = (fine / f32::from(side * 2) - 1.0) * Vec2::new(1.0, -1.0);
        paint(at).map_or(Vec4::ZERO, |it| it.linear().extend(1.0))
    };
    let sum: Vec4 = (0..16).map(sample).sum();
    let color: Vec3 = (sum.truncate() / sum.w.max(1.0)).powf(1.0 / 2.2);
    color.extend(sum.w / 16.0).to_array().map(|it| (it * 255.0 + 0.4) as u8)
}

fn png(side: u16, paint: Painter) -> Vec<u8> {
    let row = |y| (0..side).flat_map(move |x| pixel(x, y, side, paint));
    let pixels = Vec::from_iter((0..side).flat_map(row));
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side.into(), side.into());
    encoder.set_color(png::ColorType::Rgba);
    // The others depend on which compressor the rest of the program has turned on.
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.expect("writing to memory cannot fail");
    file
}
