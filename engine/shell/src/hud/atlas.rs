//! Keeps the glyphs that have been drawn, in pages of one texture each.

use std::collections::HashMap;

use egui::{
    Color32, ColorImage, Context, Pos2, Rect, TextureHandle, TextureId, TextureOptions, Vec2, pos2,
    vec2,
};
use parley::Run;
use swash::{
    FontRef,
    scale::{
        Render, ScaleContext, Source, StrikeWith,
        image::{Content, Image},
    },
    zeno::{Angle, Transform, Vector},
};

use super::typesetting::Ink;

const SIDE: usize = 1024;
/// With more, all is dropped and drawn anew. That is 64 MiB.
const MOST_PAGES: usize = 16;
/// A glyph is drawn at this many places within a pixel, so that letters lie evenly.
pub(super) const SUBPIXELS: f32 = 3.0;
/// How much thicker a font with no bold face is made, as a share of its size.
const EMBOLDENING: f32 = 0.018;

/// In pixels.
#[derive(Clone, Copy)]
pub(super) struct Sprite {
    pub(super) texture: TextureId,
    pub(super) uv: Rect,
    /// From the glyph's origin on the baseline.
    pub(super) rect: Rect,
    pub(super) is_colored: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    font: (u64, u32),
    axes: Vec<i16>,
    size: u32,
    glyph: u32,
    subpixel: u8,
    is_emboldened: bool,
    is_skewed: bool,
}

struct Page {
    texture: TextureHandle,
    pixels: ColorImage,
    /// Glyphs lie in rows. This is where the next goes, and where the next row starts.
    next: [usize; 2],
    row_end: usize,
    /// The first row of pixels that the GPU lacks.
    changed_from: Option<usize>,
}

impl Page {
    fn new(context: &Context) -> Self {
        let mut pixels = ColorImage::filled([SIDE; 2], Color32::TRANSPARENT);
        // egui's boxes read white at the corner, so they share a draw with the text on them.
        [0, 1, SIDE, SIDE + 1].into_iter().for_each(|at| pixels.pixels[at] = Color32::WHITE);
        let texture =
            context.load_texture("a game's glyphs", pixels.clone(), TextureOptions::LINEAR);
        Self { texture, pixels, next: [3, 0], row_end: 3, changed_from: None }
    }

    /// Returns its top left corner, if there is room.
    fn add(&mut self, image: &Image) -> Option<[usize; 2]> {
        let [width, height] = [image.placement.width, image.placement.height].map(|it| it as usize);
        let [x, y] = if self.next[0] + width > SIDE { [0, self.row_end] } else { self.next };
        if y + height > SIDE {
            return None;
        }
        let color = |at: usize| match image.content {
            // Thin strokes on a dark ground would look too faint with their plain coverage.
            Content::Mask => Color32::from_white_alpha(
                ((f32::from(image.data[at]) / 255.0).powf(0.8) * 255.0) as u8,
            ),
            _ => Color32::from_rgba_unmultiplied(
                image.data[4 * at],
                image.data[4 * at + 1],
                image.data[4 * at + 2],
                image.data[4 * at + 3],
            ),
        };
        (0..width * height)
            .for_each(|at| self.pixels[(x + at % width, y + at / width)] = color(at));
        (self.next, self.row_end) = ([x + width + 1, y], self.row_end.max(y + height + 1));
        self.changed_from.get_or_insert(y);
        Some([x, y])
    }
}

#[derive(Default)]
pub(super) struct Atlas {
    pages: Vec<Page>,
    sprites: HashMap<Key, Option<Sprite>>,
    /// By their radius and the width of their border.
    boxes: HashMap<[u16; 2], Option<Sprite>>,
    scaler: ScaleContext,
}

impl Atlas {
    pub(super) fn is_full(&self) -> bool {
        self.pages.len() > MOST_PAGES
    }

    /// One that is white at its corner.
    pub(super) fn plain_texture(&mut self, context: &Context) -> TextureId {
        if self.pages.is_empty() {
            self.pages.push(Page::new(context));
        }
        self.pages[self.pages.len() - 1].texture.id()
    }

    fn render(&mut self, run: &Run<Ink>, key: &Key) -> Option<Image> {
        let font = FontRef::from_index(run.font().data.data(), run.font().index as usize)?;
        let mut scaler = self
            .scaler
            .builder_with_id(font, [key.font.0, key.font.1.into()])
            .size(run.font_size())
            .normalized_coords(&key.axes)
            .build();
        let skew =
            run.synthesis().skew().map(|it| Transform::skew(Angle::from_degrees(it), Angle::ZERO));
        Render::new(&[
            Source::ColorOutline(0),
            Source::ColorBitmap(StrikeWith::BestFit),
            Source::Outline,
        ])
        .offset(Vector::new(f32::from(key.subpixel) / SUBPIXELS, 0.0))
        .embolden(if key.is_emboldened { run.font_size() * EMBOLDENING } else { 0.0 })
        .transform(skew)
        .render(&mut scaler, key.glyph.try_into().ok()?)
    }

    fn store(&mut self, context: &Context, image: &Image) -> Option<Sprite> {
        let size = vec2(image.placement.width as f32, image.placement.height as f32);
        if size.min_elem() == 0.0 || size.max_elem() > SIDE as f32 - 4.0 {
            return None;
        }
        let [x, y] = match self.pages.last_mut().and_then(|page| page.add(image)) {
            Some(corner) => corner,
            None => self.pages.push_mut(Page::new(context)).add(image)?,
        };
        Some(Sprite {
            texture: self.plain_texture(context),
            uv: Rect::from_min_size(pos2(x as f32, y as f32), size) / SIDE as f32,
            rect: Rect::from_min_size(
                Pos2::ZERO + Vec2::new(image.placement.left as f32, -image.placement.top as f32),
                size,
            ),
            is_colored: image.content != Content::Mask,
        })
    }

    /// None for a glyph that draws nothing.
    pub(super) fn sprite(
        &mut self,
        context: &Context,
        run: &Run<Ink>,
        glyph: u32,
        subpixel: u8,
    ) -> Option<Sprite> {
        let key = Key {
            font: (run.font().data.id(), run.font().index),
            axes: run.normalized_coords().iter().map(|it| it.to_bits()).collect(),
            size: run.font_size().to_bits(),
            glyph,
            subpixel,
            is_emboldened: run.synthesis().embolden(),
            is_skewed: run.synthesis().skew().is_some(),
        };
        if let Some(known) = self.sprites.get(&key) {
            return *known;
        }
        let sprite = self.render(run, &key).and_then(|image| self.store(context, &image));
        self.sprites.insert(key, sprite);
        sprite
    }

    /// The smallest box with round corners or, with a width, its border. Both are in pixels.
    pub(super) fn rounded(
        &mut self,
        context: &Context,
        key @ [radius, width]: [u16; 2],
    ) -> Option<Sprite> {
        if !self.boxes.contains_key(&key) {
            let (side, mut image) = (2 * u32::from(radius.max(width)) + 3, Image::new());
            let (radius, half) = (f32::from(radius), side as f32 / 2.0);
            let coverage = |at: u32| {
                let beyond =
                    (vec2((at % side) as f32, (at / side) as f32) + Vec2::splat(0.5 - half)).abs()
                        - Vec2::splat(half - radius);
                let depth = radius - beyond.max(Vec2::ZERO).length() - beyond.max_elem().min(0.0);
                let hole =
                    if width > 0 { (depth - f32::from(width) + 0.5).clamp(0.0, 1.0) } else { 0.0 };
                (((depth + 0.5).clamp(0.0, 1.0) - hole) * 255.0) as u8
            };
            (image.placement.width, image.placement.height, image.data) =
                (side, side, (0..side * side).map(coverage).collect());
            let sprite = self.store(context, &image);
            self.boxes.insert(key, sprite);
        }
        self.boxes[&key]
    }

    /// Sends the new glyphs to the GPU, in one piece for each page.
    pub(super) fn upload(&mut self) {
        for page in &mut self.pages {
            if let Some(top) = page.changed_from.take() {
                let rows =
                    page.pixels.region_by_pixels([0, top], [SIDE, page.row_end.min(SIDE) - top]);
                page.texture.set_partial([0, top], rows, TextureOptions::LINEAR);
            }
        }
    }
}
