//! Turns boxes, pictures and texts into meshes, which are kept until their widgets change.

use std::sync::Arc;

use egui::{
    Color32, Mesh, Pos2, Rect, Shape, TextureId, Vec2,
    emath::GuiRounding,
    epaint::{RectShape, Tessellator, Vertex},
    pos2, vec2,
};
use parley::{Alignment, PositionedLayoutItem};
use riposte_ui::{Icon, Label, Look};
use riposte_world::Color;

use super::{
    atlas::{Atlas, SUBPIXELS},
    typesetting::Typesetter,
};

/// egui's own rectangle of everything has no finite size, and so cannot be moved.
pub(super) const UNCLIPPED: Rect = Rect::from_min_max(pos2(-1e7, -1e7), pos2(1e7, 1e7));
/// In real pixels.
const LARGEST_RADIUS: f32 = 200.0;
const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// Meshes in the order in which they are drawn, each with the rectangle that it is cut to.
#[derive(Clone, Default)]
pub(super) struct Drawing(pub(super) Vec<(Rect, Arc<Mesh>)>);

impl Drawing {
    fn mesh(&mut self, clip: Rect, texture: TextureId) -> &mut Mesh {
        if self.0.last().is_none_or(|(last, mesh)| (*last, mesh.texture_id) != (clip, texture)) {
            self.0.push((clip, Mesh::with_texture(texture).into()));
        }
        let last = self.0.len() - 1;
        Arc::make_mut(&mut self.0[last].1)
    }

    /// Adds another over it, moved by an offset.
    pub(super) fn append(&mut self, other: &Self, offset: Vec2) {
        for (clip, mesh) in &other.0 {
            let own = self.mesh(
                if *clip == UNCLIPPED { *clip } else { clip.translate(offset) },
                mesh.texture_id,
            );
            let start = own.vertices.len();
            own.append_ref(mesh);
            own.vertices[start..].iter_mut().for_each(|vertex| vertex.pos += offset);
        }
    }

    pub(super) fn paint(&self, painter: &egui::Painter) {
        for (clip, mesh) in &self.0 {
            painter.with_clip_rect(*clip).add(Shape::Mesh(mesh.clone()));
        }
    }
}

/// The corners of the four lines each way that cut a rectangle into nine.
fn cuts(whole: Rect, edge: Vec2) -> [Pos2; 4] {
    [whole.min, whole.min + edge, whole.max - edge, whole.max]
}

pub(super) fn bytes(color: Color) -> Color32 {
    let [red, green, blue] = color.0.map(|channel| (channel * 255.0).round() as u8);
    Color32::from_rgb(red, green, blue)
}

/// Rectangles are in egui's points.
pub(super) struct Canvas<'a, 'b> {
    pub(super) typesetter: &'a mut Typesetter<'b>,
    pub(super) atlas: &'a mut Atlas,
    pub(super) tessellator: &'a mut Tessellator,
    /// Points to a widget's pixel.
    pub(super) scale: f32,
    pub(super) clip: Rect,
    pub(super) opacity: f32,
    pub(super) drawing: Drawing,
}

impl Canvas<'_, '_> {
    /// `shade` darkens it towards its bottom.
    pub(super) fn shape(&mut self, shape: impl Into<Shape>, shade: f32) {
        let (shape, mut mesh) = (shape.into(), Mesh::default());
        let heights = shape.visual_bounding_rect().y_range();
        self.tessellator.tessellate_shape(shape, &mut mesh);
        for vertex in &mut mesh.vertices {
            let light = 1.0
                - shade * ((vertex.pos.y - heights.min) / heights.span().max(1.0)).clamp(0.0, 1.0);
            vertex.color = (vertex.color * Color32::from_gray((light * 255.0) as u8))
                .gamma_multiply(self.opacity);
        }
        mesh.texture_id = self.atlas.plain_texture(self.typesetter.context);
        self.drawing.mesh(self.clip, mesh.texture_id).append_ref(&mesh);
    }

    pub(super) fn fill(&mut self, rect: Rect, radius: f32, color: Color32, shade: f32) {
        self.rounded(rect, [radius, 0.0], color, shade);
    }

    /// A box or, with a width, its border. As nine slices of one small sprite, it needs a quarter of the vertices that its outline would.
    fn rounded(&mut self, rect: Rect, [radius, width]: [f32; 2], color: Color32, shade: f32) {
        let (pixels, per_point) = (self.typesetter.pixels, self.typesetter.pixels / self.scale);
        let rect = (rect * per_point).round_to_pixels(1.0);
        let most = (rect.size().min_elem() / 2.0).floor().min(LARGEST_RADIUS);
        let [radius, width] =
            [(radius * pixels).round(), (width * pixels).round().max(f32::from(width > 0.0))]
                .map(|it| it.min(most).max(0.0));
        let Some(sprite) = self
            .atlas
            .rounded(self.typesetter.context, [radius as u16, width as u16])
            .filter(|_| rect.is_positive())
        else {
            return;
        };
        // A corner reaches to the middle of the sprite's middle pixel, so nothing beside it is read.
        let edge = (sprite.rect.width() / 2.0).min(rect.size().min_elem() / 2.0);
        let inset = sprite.uv.size() / sprite.rect.size() * edge;
        let shaded = |y: f32| {
            (color
                * Color32::from_gray(
                    ((1.0 - shade * (y - rect.top()) / rect.height()) * 255.0) as u8,
                ))
            .gamma_multiply(self.opacity)
        };
        let (places, uvs) = (cuts(rect, Vec2::splat(edge)), cuts(sprite.uv, inset));
        let corner = |at: usize| Vertex {
            pos: pos2(places[at % 4].x, places[at / 4].y) / per_point,
            uv: pos2(uvs[at % 4].x, uvs[at / 4].y),
            color: shaded(places[at / 4].y),
        };
        let (corners, mesh) =
            (std::array::from_fn::<_, 16, _>(corner), self.drawing.mesh(self.clip, sprite.texture));
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(corners);
        let cells =
            [0, 1, 2, 4, 5, 6, 8, 9, 10].into_iter().filter(|cell| width == 0.0 || *cell != 5);
        mesh.indices.extend(cells.flat_map(|cell| [0, 1, 4, 1, 5, 4].map(|it| first + cell + it)));
    }

    fn quad(&mut self, texture: TextureId, rect: Rect, uv: Rect, color: Color32) {
        self.drawing.mesh(self.clip, texture).add_rect_with_uv(
            rect,
            uv,
            color.gamma_multiply(self.opacity),
        );
    }

    fn texture(&mut self, path: &Arc<str>) -> Option<(TextureId, Vec2)> {
        let Typesetter { images, context, sim, .. } = self.typesetter;
        images.get(context, sim.assets.project(), path)
    }

    pub(super) fn image(&mut self, path: &Arc<str>, rect: Rect, tint: Color32) {
        if let Some((texture, _)) = self.texture(path) {
            self.quad(texture, rect, WHOLE, tint);
        }
    }

    /// As large as fits, in its own shape.
    pub(super) fn icon(&mut self, path: &Arc<str>, room: Rect) {
        if let Some((_, size)) = self.texture(path) {
            self.image(
                path,
                Rect::from_center_size(room.center(), size * (room.size() / size).min_elem()),
                Color32::WHITE,
            );
        }
    }

    /// Its corners keep their shape, its edges stretch one way, and its middle both.
    fn nine_slice(&mut self, look: &Look, rect: Rect, tint: Color32) {
        let Some((texture, size)) = self.texture(&look.picture) else { return };
        let slice = look.slice.min(size.min_elem() / 2.0);
        let edge = (slice * look.slice_scale * self.scale).min(rect.size().min_elem() / 2.0);
        let cell = |cuts: [Pos2; 4], x: usize, y: usize| {
            Rect::from_x_y_ranges(cuts[x].x..=cuts[x + 1].x, cuts[y].y..=cuts[y + 1].y)
        };
        let (places, uvs) = (cuts(rect, Vec2::splat(edge)), cuts(WHOLE, Vec2::splat(slice) / size));
        for (x, y) in (0..9).map(|at| (at % 3, at / 3)) {
            self.quad(texture, cell(places, x, y), cell(uvs, x, y), tint);
        }
    }

    /// A box, without its border.
    pub(super) fn backdrop(&mut self, look: &Look, rect: Rect, tint: Color32) {
        if look.shadow > 0.0 {
            let shadow = RectShape::filled(
                rect.translate(Vec2::Y * look.shadow * self.scale / 4.0),
                look.radius * self.scale,
                Color32::from_black_alpha(130),
            );
            self.shape(shadow.with_blur_width(look.shadow * self.scale), 0.0);
        }
        if !look.picture.is_empty() {
            self.nine_slice(look, rect, bytes(look.tint) * tint);
        } else if look.fill_opacity > 0.0 {
            self.fill(
                rect,
                look.radius,
                (bytes(look.fill) * tint).gamma_multiply(look.fill_opacity),
                look.shade,
            );
        }
    }

    /// A picture has its own edge, so it gets one only to show the focus.
    pub(super) fn border(&mut self, look: &Look, rect: Rect, is_at_rest: bool) {
        if look.border > 0.0 && (look.picture.is_empty() || !is_at_rest) {
            self.rounded(rect, [look.radius, look.border], bytes(look.border_color), 0.0);
        }
    }

    /// Writes a label in the middle of an area's height.
    pub(super) fn text(
        &mut self,
        label: Label,
        area: Rect,
        alignment: Alignment,
        look: &Look,
        tint: Color32,
    ) {
        let (context, per_point) = (self.typesetter.context, self.typesetter.pixels / self.scale);
        let (key, shaped) = self.typesetter.shaped(label);
        let layout = &mut shaped.layout;
        layout.set_alignment(alignment, Default::default());
        // Rounding must not wrap a line that its area was sized for.
        layout.break_all_lines(Some(area.width() * per_point + 1.0));
        let origin = vec2(
            area.left() * per_point - 0.5,
            (area.center().y * per_point - layout.height() / 2.0).round(),
        );
        let inked = |line: &parley::Line<_>| line.metrics().advance;
        let mut left =
            layout.lines().map(|line| inked(&line)).sum::<f32>() * label.node.widget.revealed + 0.5;
        let (mut glyphs, mut icons) = (Vec::new(), Vec::new());
        for line in layout.lines() {
            // Letters are typed out from the side that the text starts on.
            let start = line.metrics().offset + if layout.is_rtl() { inked(&line) } else { 0.0 };
            let is_typed = |x: f32| label.node.widget.revealed >= 1.0 || (x - start).abs() < left;
            for item in line.items() {
                match item {
                    PositionedLayoutItem::GlyphRun(run) => {
                        for glyph in
                            run.positioned_glyphs().filter(|it| is_typed(it.x + it.advance / 2.0))
                        {
                            let x = ((origin.x + glyph.x) * SUBPIXELS).round();
                            let sprite = self.atlas.sprite(
                                context,
                                run.run(),
                                glyph.id,
                                x.rem_euclid(SUBPIXELS) as u8,
                            );
                            let place = vec2((x / SUBPIXELS).floor(), (origin.y + glyph.y).round());
                            glyphs.extend(sprite.map(|it| {
                                (it, it.rect.translate(place) / per_point, run.style().brush)
                            }));
                        }
                    }
                    PositionedLayoutItem::InlineBox(it) if is_typed(it.x) => {
                        icons.push((
                            it.id as usize,
                            Rect::from_min_size(
                                pos2(it.x, it.y) + origin,
                                vec2(it.width, it.height),
                            ) / per_point,
                        ));
                    }
                    PositionedLayoutItem::InlineBox(_) => {}
                }
            }
            left -= inked(&line);
        }
        let drop = Vec2::splat((self.scale * per_point).round().max(1.0) / per_point);
        for (sprite, rect, _) in glyphs.iter().filter(|_| look.text_shadow > 0.0) {
            self.quad(
                sprite.texture,
                rect.translate(drop),
                sprite.uv,
                Color32::BLACK.gamma_multiply(look.text_shadow),
            );
        }
        for (sprite, rect, ink) in glyphs {
            let color = ink.map_or(bytes(look.text_color) * tint, |[red, green, blue]| {
                Color32::from_rgb(red, green, blue)
            });
            self.quad(
                sprite.texture,
                rect,
                sprite.uv,
                if sprite.is_colored { Color32::WHITE } else { color },
            );
        }
        for (index, rect) in icons {
            match &key.rich.icons[index].1 {
                Icon::Image(path) => self.icon(&path.as_str().into(), rect),
                Icon::Action(action) => self.key_cap(label, action, rect),
            }
        }
    }

    /// A pad's buttons are round.
    fn key_cap(&mut self, beside: Label, action: &str, rect: Rect) {
        let cap = self.typesetter.key_cap(beside.node, action);
        let mut look = cap.look().clone();
        if self.typesetter.sim.actions.shown_key(action).is_some_and(|key| key.is_on_pad()) {
            look.radius = rect.height() / self.scale / 2.0;
        }
        self.backdrop(&look, rect, Color32::WHITE);
        self.border(&look, rect, true);
        self.text(cap.label(), rect, Alignment::Center, &look, Color32::WHITE);
    }
}
