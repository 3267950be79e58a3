//! One picture of the interface: it lays out and draws what has changed, and puts it all on the screen.

use egui::{Context, Painter, Rect, Vec2, epaint::Tessellator, vec2};
use riposte_ui::{Layout, Popup};
use riposte_world::{Entity, Error, WidgetKind};

use super::{
    Hud, Placed, Showing,
    atlas::Atlas,
    canvas::{Canvas, Drawing},
    overlays::{held_within, project},
    painting::{Moods, Painting},
    trees::Trees,
    typesetting::Typesetter,
};

/// What trees are drawn with.
struct Tools<'a> {
    typesetter: Typesetter<'a>,
    atlas: &'a mut Atlas,
    tessellator: Tessellator,
    moods: &'a mut Moods,
    scale: f32,
    shows_subtitles: bool,
}

impl<'a> Tools<'a> {
    fn painting(&mut self) -> Painting<'_, 'a, '_> {
        let Self { typesetter, atlas, tessellator, moods, scale, shows_subtitles } = self;
        let canvas = Canvas {
            typesetter,
            atlas,
            tessellator,
            scale: *scale,
            clip: super::canvas::UNCLIPPED,
            opacity: 1.0,
            drawing: Drawing::default(),
        };
        Painting {
            canvas,
            moods,
            shows_subtitles: *shows_subtitles,
            placed: Vec::new(),
            is_moving: false,
        }
    }
}

pub(super) struct Frame<'a> {
    tools: Tools<'a>,
    showing: &'a Showing<'a>,
    /// The part of the area that no television crops.
    safe: Rect,
    trees: &'a mut Trees,
    joined: &'a mut Drawing,
    placed: &'a mut [Vec<Placed>; 2],
    problems: &'a mut Vec<Error>,
}

impl<'a> Frame<'a> {
    pub(super) fn new(
        hud: &'a mut Hud,
        context: &'a Context,
        showing: &'a Showing,
        scale: f32,
    ) -> Option<Self> {
        let Hud {
            images, atlas, texts, conditions, trees, moods, joined, placed, problems, ..
        } = hud;
        let (preferences, per_point) =
            (&conditions.as_ref()?.preferences, context.pixels_per_point());
        let typesetter = Typesetter {
            texts: &mut texts.as_mut()?.0,
            images,
            sim: showing.sim,
            context,
            pixels: scale * per_point,
            text_scale: preferences.text_scale,
        };
        let tessellator =
            Tessellator::new(per_point, context.tessellation_options(|it| *it), [1; 2], Vec::new());
        let tools = Tools {
            typesetter,
            atlas,
            tessellator,
            moods,
            scale,
            shows_subtitles: preferences.subtitles,
        };
        let safe = showing.area.shrink2(showing.area.size() * preferences.safe_margin);
        Some(Self { tools, showing, safe, trees, joined, placed, problems })
    }

    /// An unfolded list lies below its drop-down's right end, as far as the window lets it.
    fn popup_offset(&self, root: Entity, own: Rect) -> Option<Vec2> {
        let owner = self.showing.sim.world.ecs.get::<&Popup>(root).ok()?.0;
        let owner = self.placed.iter().flatten().find(|it| it.entity == owner)?.rect;
        Some(
            (owner.right_bottom() - Vec2::X * own.width())
                .min(self.safe.max - own.size())
                .max(self.safe.min)
                - own.min,
        )
    }

    /// Lays a tree out and draws it, unless that has been done. Returns whether it is still moving.
    fn refresh(&mut self, root: Entity) -> Option<bool> {
        let (Showing { sim, area, forced, .. }, scale) = (self.showing, self.tools.scale);
        let tree = self.trees.all.get_mut(&root).filter(|it| it.drawing.is_none())?;
        if tree.node.is_none() {
            let mut layout = Layout::new(&sim.world, &sim.assets, &mut self.tools.typesetter);
            layout.forced = forced;
            tree.node = layout.root(
                root,
                *area / scale,
                if tree.is_in_world { *area } else { self.safe } / scale,
            );
            self.problems.append(&mut layout.problems);
        }
        let own = tree.node.as_ref()?.rect * scale;
        let offset = self.popup_offset(root, own).unwrap_or_default();
        let tree = self.trees.all.get_mut(&root)?;
        let (node, age) = (tree.node.as_ref()?, (self.tools.moods.now - tree.since) as f32);
        let arrived = if node.widget.kind == WidgetKind::Menu && age < node.theme.transition() {
            age / node.theme.transition()
        } else {
            1.0
        };
        let mut painting = self.tools.painting();
        // A menu that takes another's place must not let the game flash through.
        painting.canvas.opacity = 0.6 + 0.4 * arrived;
        painting.node(node, offset + Vec2::Y * (1.0 - arrived).powi(2) * 10.0 * scale, false);
        (tree.drawing, tree.placed) = (Some(painting.canvas.drawing), painting.placed);
        Some(painting.is_moving || arrived < 1.0)
    }

    /// Adds a tree that floats in the world, at its entity's place.
    fn float(&mut self, root: Entity, drawing: &mut Drawing) -> Option<()> {
        let Showing { sim, area, world_to_clip, .. } = self.showing;
        let (tree, scale) = (self.trees.all.get(&root)?, self.tools.scale);
        let (node, (place, is_ahead)) = (
            tree.node.as_ref()?,
            project(world_to_clip, *area, sim.world.displayed(root).translation.into()),
        );
        let own = node.rect * scale;
        let middle = place + (own.center() - area.center());
        let held = if node.widget.stays_on_screen {
            held_within(self.safe.shrink2(own.size() / 2.0 + Vec2::splat(26.0 * scale)), middle)
        } else {
            middle
        };
        if !held.is_finite() || (!is_ahead && !node.widget.stays_on_screen) {
            return None;
        }
        let offset = held - own.center();
        drawing.append(tree.drawing.as_ref()?, offset);
        let moved = |it: &Placed| Placed {
            rect: it.rect.translate(offset),
            target: it.target.translate(offset),
            clip: it.clip.translate(offset),
            ..*it
        };
        self.placed[0].extend(tree.placed.iter().map(moved));
        if held.distance(middle) > 1.0 {
            let mut painting = self.tools.painting();
            painting.arrow(node, own.translate(offset), middle - held);
            drawing.append(&painting.canvas.drawing, Vec2::ZERO);
        }
        Some(())
    }

    fn prompts(&mut self) -> Drawing {
        let (Showing { area, world_to_clip, prompts, .. }, scale) =
            (self.showing, self.tools.scale);
        let mut painting = self.tools.painting();
        for prompt in *prompts {
            // What is within reach may well be out of view.
            let (place, is_ahead) = project(world_to_clip, *area, prompt.position);
            painting.prompt(
                prompt,
                if is_ahead { place } else { area.center_bottom() },
                self.safe.shrink2(vec2(60.0, 50.0) * scale),
            );
        }
        painting.canvas.drawing
    }

    fn overlays(&mut self, pointer: Option<egui::Pos2>, tooltip: Option<Entity>) -> Drawing {
        let rect_of =
            |entity| Some(self.placed.iter().flatten().find(|it| it.entity == entity)?.rect);
        let Moods { carried, focused, .. } = *self.tools.moods;
        let mut painting = self.tools.painting();
        if let Some((node, rect)) = tooltip.and_then(|it| self.trees.node(it).zip(rect_of(it))) {
            painting.tooltip(node, rect, self.safe);
        }
        if let Some(carried) = carried
            && let Some(middle) =
                pointer.or_else(|| rect_of(focused?).map(|it| it.lerp_inside(vec2(0.75, 0.25))))
            && let Some(node) = self.trees.node(carried)
        {
            painting.carried(node, middle);
        }
        painting.canvas.drawing
    }

    pub(super) fn paint(mut self, painter: &Painter, tooltip: Option<Entity>) {
        let (order, mut under, mut moving) =
            (std::mem::take(&mut self.trees.order), self.prompts(), Vec::new());
        let (floating, fixed) =
            order.split_at(order.partition_point(|root| self.trees.all[root].is_in_world));
        self.placed[0].clear();
        for &root in floating {
            moving.extend(self.refresh(root).filter(|is_moving| *is_moving).map(|_| root));
            self.float(root, &mut under);
        }
        if std::mem::take(&mut self.trees.is_stale) {
            (*self.joined, self.placed[1]) = Default::default();
            for &root in fixed {
                moving.extend(self.refresh(root).filter(|is_moving| *is_moving).map(|_| root));
                let tree = &self.trees.all[&root];
                tree.drawing.iter().for_each(|it| self.joined.append(it, Vec2::ZERO));
                self.placed[1].extend(&tree.placed);
            }
        }
        let pointer =
            painter.ctx().input(|it| it.pointer.latest_pos().filter(|_| it.pointer.primary_down()));
        let over = self.overlays(pointer, tooltip);
        [&under, self.joined, &over].into_iter().for_each(|it| it.paint(painter));
        self.trees.order = order;
        for root in moving {
            self.trees.repaint(root);
            painter.ctx().request_repaint();
        }
        self.tools.typesetter.texts.sweep();
    }
}
