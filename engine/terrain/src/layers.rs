//! Which kind of ground lies where.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3};
use riposte_assets::Material;
use riposte_world::Entity;

use crate::{
    Ground, TerrainLayer,
    grid::bilinear,
    noise::{bumps, fractal, smoothstep},
    tiles::index_in_tile,
};

/// How many a terrain can have.
pub const MOST_LAYERS: usize = 16;
/// How wide the patches of a layer are, in metres.
const PATCH: f32 = 24.0;

/// Where something lies by itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rule {
    pub(crate) coverage: f32,
    /// The heights of the normals of its steepest and its flattest ground.
    pub(crate) uprightness: Vec2,
    pub(crate) height: Vec2,
    pub(crate) seed: u32,
}

/// 1 within a range, and fading over a width at each end. The ends come in any order.
fn band(range: Vec2, fade: f32, value: f32) -> f32 {
    let (low, high) = (range.min_element(), range.max_element());
    if value <= low - fade || value >= high + fade {
        return 0.0;
    } else if value >= low + fade && value <= high - fade {
        return 1.0;
    }
    smoothstep(low - fade, low + fade, value) * smoothstep(high + fade, high - fade, value)
}

impl Rule {
    pub(crate) fn new(coverage: f32, slope: Vec2, height: Vec2, seed: u32) -> Self {
        // Nothing fades at the ends of all slopes.
        let uprightness = slope.map(|degrees| match degrees {
            ..=0.0 => 2.0,
            90.0.. => -1.0,
            _ => libm::cosf(degrees.to_radians()),
        });
        Self { coverage, uprightness, height, seed }
    }

    /// From 0 to 1. `patch` is how wide its patches are.
    pub(crate) fn share(&self, site: &Site, patch: f32) -> f32 {
        if self.coverage <= 0.0 {
            return 0.0;
        }
        // The cosine changes ever more slowly towards level ground.
        let fade = 0.06 * (1.0 - site.normal.y * site.normal.y).max(0.0).sqrt() + 1e-4;
        let fit = band(self.uprightness, fade, site.normal.y + site.raggedness * fade)
            * band(self.height, 0.5, site.height + site.raggedness * 0.5);
        if fit <= 0.0 || self.coverage >= 1.0 {
            return fit;
        }
        // The noise keeps near its middle, and this evens it out.
        let level = smoothstep(0.17, 0.83, fractal(site.spot / patch, self.seed, 3));
        fit * smoothstep(-0.08, 0.08, self.coverage * 1.16 - 0.08 - level)
    }
}

/// A place on the ground, as rules see it.
pub(crate) struct Site {
    pub(crate) spot: Vec2,
    pub(crate) height: f32,
    pub(crate) normal: Vec3,
    /// From -1 to 1. It keeps borders from being smooth lines.
    raggedness: f32,
}

impl Site {
    pub(crate) fn new(spot: Vec2, height: f32, normal: Vec3) -> Self {
        Self { spot, height, normal, raggedness: bumps(spot / 3.7, 0) * 2.0 - 1.0 }
    }
}

/// One kind of ground.
#[derive(Clone)]
#[non_exhaustive]
pub struct Layer {
    /// The one with the `terrain_layer`. None for that of a terrain that has no layers.
    pub entity: Option<Entity>,
    /// What that says.
    pub settings: TerrainLayer,
    /// That of its file.
    pub material: Option<Arc<Material>>,
    pub(crate) rule: Rule,
}

impl Layer {
    pub(crate) fn lies_as(&self, other: &Self) -> bool {
        self.rule == other.rule
    }
}

impl Ground {
    /// How much of each layer there is at a point, which faces some way. They add up to 1.
    pub fn weights(&self, point: IVec2, normal: Vec3) -> [f32; MOST_LAYERS] {
        let (point, mut weights) = (self.clamp(point), [0.0; MOST_LAYERS]);
        let (patch, index, count) = (self.patch(point), index_in_tile(point), self.layers.len());
        let (cover, mut left) = (patch.cover(index), 1.0);
        if let Some(layer) = cover.layer {
            (weights[usize::from(layer)], left) = (cover.share(), 1.0 - cover.share());
        }
        let paint =
            |layer: usize| patch.paint[layer].as_ref().map_or(0.0, |it| it.at(index).max(0.0));
        let painted: f32 = (0..count).map(paint).sum();
        if painted > 0.0 {
            (0..count).for_each(|layer| weights[layer] += paint(layer) * left / painted.max(1.0));
            left *= (1.0 - painted).max(0.0);
        }
        let site = Site::new(self.grid.spot(point), self.height(point), normal);
        for (weight, layer) in weights.iter_mut().zip(&self.layers).skip(1).rev() {
            let share = left * layer.rule.share(&site, PATCH);
            (*weight, left) = (*weight + share, left - share);
        }
        weights[0] += left;
        weights
    }

    /// How much there is at a spot of each layer.
    pub(crate) fn weights_at(&self, spot: Vec2) -> [f32; MOST_LAYERS] {
        let (cell, share) = self.grid.locate(spot);
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|corner| self.weights(cell + corner, self.normal(cell + corner, 1)));
        std::array::from_fn(|layer| {
            bilinear(IVec2::ZERO, share, |it| corners[(it.x + 2 * it.y) as usize][layer])
        })
    }

    /// That of which there is most at a spot.
    pub fn layer_at(&self, spot: Vec2) -> &Layer {
        let all = self.layers.iter().zip(self.weights_at(spot));
        all.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(&self.layers[0], |it| it.0)
    }
}
