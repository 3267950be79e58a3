//! Where foliage stands. Each kind has a grid of plots, and each plot has one plant or none.

use std::{f32::consts::TAU, sync::Arc};

use glam::{Affine3A, IVec2, Quat, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use riposte_assets::Model;
use riposte_world::{Bounds, Entity};

use crate::{
    Area, Foliage, Ground,
    grid::bilinear,
    layers::{Rule, Site},
    noise::{random, smoothstep},
    sweeping::clip,
    tiles::index_in_tile,
};

/// The most plots along the way from the eye to the farthest plant that is seen.
const MOST_PLOTS: f32 = 400.0;
/// How much of its plot a plant may stand in, along each side.
const JITTER: f32 = 0.85;

/// One kind of foliage on a terrain.
#[derive(Clone)]
#[non_exhaustive]
pub struct Planting {
    /// The one with the `foliage`.
    pub entity: Entity,
    /// What that says.
    pub settings: Foliage,
    /// None while it loads, or if it cannot.
    pub model: Option<Arc<Model>>,
    /// Around the model.
    pub bounds: Bounds,
    /// Of the model's capsule, if it is solid.
    radius: Option<f32>,
    rule: Rule,
    /// The only layer that it fits.
    layer: Option<usize>,
}

/// One copy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plant {
    /// Of its foot, in the terrain's own space.
    pub position: Vec3,
    /// The factor on the model's size.
    pub scale: f32,
    /// From 0 to 1, and different for each.
    pub chance: f32,
    up: Vec3,
}

/// A plant's collider: all within a radius of an upright line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trunk {
    /// The one with the `foliage`.
    pub entity: Entity,
    /// The middle of that line, in the world.
    pub middle: Vec3,
    /// Half of its length.
    pub half_height: f32,
    /// In metres.
    pub radius: f32,
}

impl Plant {
    /// From the model's space to the terrain's.
    pub fn place(&self) -> Affine3A {
        let turn =
            Quat::from_rotation_arc(Vec3::Y, self.up) * Quat::from_rotation_y(self.chance * TAU);
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.scale), turn, self.position)
    }
}

/// How far a model reaches from its axis at the height of a knee, or over all of it if it is low.
fn foot_radius(points: &[Vec3], triangles: &[[u32; 3]], top: f32) -> f32 {
    let knee = (top / 3.0).min(0.5);
    let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let crossings = edges
        .map(|ends| ends.map(|it| points[it as usize]))
        .filter(|[from, to]| from.y <= knee && to.y > knee)
        .map(|[from, to]| from.lerp(to, (knee - from.y) / (to.y - from.y)));
    crossings.map(|it| it.xz().length()).fold(0.05, f32::max)
}

impl Planting {
    pub(crate) fn new(
        entity: Entity,
        settings: Foliage,
        model: Option<Arc<Model>>,
        layer: Option<usize>,
        seed: u32,
    ) -> Self {
        let (points, triangles) =
            model.as_ref().map(|it| it.triangles(&it.parts, &it.rest_pose)).unwrap_or_default();
        let bounds = Bounds::around(points.iter().copied()).including(Vec3::ZERO);
        let radius = (settings.solid && model.is_some()).then(|| match settings.radius {
            0.0 => foot_radius(&points, &triangles, bounds.max.y),
            given => given,
        });
        let rule = Rule::new(settings.coverage, settings.slope, settings.height, seed);
        Self { entity, settings, model, bounds, radius, rule, layer }
    }

    /// Whether it has the same plants, with the same model.
    pub fn grows_as(&self, other: &Self) -> bool {
        (self.entity, &self.settings, self.rule, self.layer)
            == (other.entity, &other.settings, other.rule, other.layer)
            && self.model.as_ref().map(Arc::as_ptr) == other.model.as_ref().map(Arc::as_ptr)
    }

    /// The greatest factor on the model's size.
    pub fn largest(&self) -> f32 {
        self.settings.scale.max_element().clamp(0.01, 100.0)
    }

    /// From how far it is seen, in metres.
    pub fn reach(&self) -> f32 {
        let size = self.bounds.size().max_element() * self.largest();
        let usual = 30.0 + 25.0 * size + 15.0 * size * size;
        let wanted = if self.settings.distance > 0.0 { self.settings.distance } else { usual };
        wanted.min(MOST_PLOTS * self.settings.spacing)
    }

    /// The plots between two spots.
    pub fn plots_between(&self, min: Vec2, max: Vec2) -> Area {
        let [min, max] = [min, max].map(|it| (it / self.settings.spacing).floor().as_ivec2());
        Area { min, max }
    }

    fn dice(&self, plot: IVec2, number: u32) -> f32 {
        random(plot, self.rule.seed.wrapping_add(100 + number))
    }

    fn spot_in(&self, plot: IVec2) -> Vec2 {
        let offset = (Vec2::new(self.dice(plot, 0), self.dice(plot, 1)) - 0.5) * JITTER;
        (plot.as_vec2() + 0.5 + offset) * self.settings.spacing
    }
}

impl Ground {
    /// The plant of one of its plantings in a plot.
    pub fn plant(&self, kind: usize, plot: IVec2) -> Option<Plant> {
        let planting = &self.plantings[kind];
        let (spot, settings) = (planting.spot_in(plot), &planting.settings);
        let (height, (cell, share)) = (self.height_at(spot)?, self.grid.locate(spot));
        let paint = bilinear(cell, share, |point| {
            let tile = &self.patch(point).paint[self.layers.len() + kind];
            tile.as_ref().map_or(0.0, |it| it.at(index_in_tile(point)))
        });
        let needed = planting.dice(plot, 2);
        if settings.coverage <= 0.0 && paint <= needed {
            return None;
        }
        let site = Site::new(spot, height, self.normal(cell + share.round().as_ivec2(), 1));
        let mut fit = planting.rule.share(&site, 20.0 + 12.0 * settings.spacing);
        if let Some(layer) = planting.layer.filter(|_| fit + paint > needed) {
            fit *= smoothstep(0.35, 0.8, self.weights_at(spot)[layer]);
        }
        // What is wide keeps further from a road.
        let room = 0.5 - 0.5 * (planting.bounds.size().xz().max_element() / 2.0).min(0.99);
        let carved =
            bilinear(cell, share, |point| self.patch(point).cover(index_in_tile(point)).share());
        let position = spot.extend(height).xzy();
        let is_flooded =
            || self.pools.iter().any(|it| it.at(self.grid.to_world(position)).is_some());
        if fit + paint <= needed || carved > room || is_flooded() {
            return None;
        }
        let [small, large] = settings.scale.to_array().map(|it| it.clamp(0.01, 100.0));
        let scale = small + (large - small) * planting.dice(plot, 3);
        // On a slope, one that stands upright would show its underside.
        let tilt = site.normal.xz().length() / site.normal.y * (1.0 - settings.lean);
        let sunk =
            tilt.min(1.0) * scale * planting.radius.unwrap_or(planting.bounds.size().y * 0.05);
        let up = Vec3::Y.lerp(site.normal, settings.lean).normalize();
        Some(Plant {
            position: position - Vec3::Y * sunk,
            scale,
            chance: planting.dice(plot, 4),
            up,
        })
    }

    fn trunk(&self, kind: usize, plot: IVec2) -> Option<Trunk> {
        let (planting, plant) = (&self.plantings[kind], self.plant(kind, plot)?);
        let radius = planting.radius? * plant.scale;
        let top = planting.bounds.max.y * plant.scale - radius;
        let half_height = top.max(0.0) / 2.0;
        let middle = self.grid.to_world(plant.position + Vec3::Y * (top - half_height));
        Some(Trunk { entity: planting.entity, middle, half_height, radius })
    }

    /// The solid plants that stand in some cells, in a fixed order.
    pub fn trunks_in(&self, cells: Area) -> Vec<Trunk> {
        let [min, max] = [cells.min, cells.max + 1].map(|it| self.grid.spot(it));
        self.trunks_where(min, max, 0.0, |spot| spot.cmpge(min).all() && spot.cmplt(max).all())
    }

    /// Those that may reach into a box of the world.
    pub fn trunks_near(&self, bounds: Bounds) -> Vec<Trunk> {
        let (own, widest) = (self.grid.bounds_from_world(bounds), self.trunk_reach().x);
        let (min, max) = (own.min.xz(), own.max.xz());
        self.trunks_where(min, max, widest, |spot| spot.clamp(min, max).distance(spot) <= widest)
    }

    fn trunks_where(
        &self,
        min: Vec2,
        max: Vec2,
        margin: f32,
        counts: impl Fn(Vec2) -> bool,
    ) -> Vec<Trunk> {
        let (mut found, half) = (Vec::new(), self.grid.size() / 2.0);
        for (kind, planting) in self.plantings.iter().enumerate().filter(|it| it.1.radius.is_some())
        {
            let plots = planting.plots_between((min - margin).max(-half), (max + margin).min(half));
            let plots = plots.points().filter(|plot| counts(planting.spot_in(*plot)));
            found.extend(plots.filter_map(|plot| self.trunk(kind, plot)));
        }
        found
    }

    /// The radius of its widest solid plant, and the height of its highest.
    pub fn trunk_reach(&self) -> Vec2 {
        let reach = |it: &Planting| Some(Vec2::new(it.radius?, it.bounds.max.y) * it.largest());
        self.plantings.iter().filter_map(reach).fold(Vec2::ZERO, Vec2::max)
    }

    /// The nearest of the hits that a function finds on the solid plants along a way through the world.
    pub fn first_trunk<T>(
        &self,
        [from, direction]: [Vec3; 2],
        length: f32,
        reach: Vec3,
        mut hit_on: impl FnMut(Trunk) -> Option<(f32, T)>,
    ) -> Option<(f32, T)> {
        const STRETCH: f32 = 4.0;
        let (own, all) = (self.trunk_reach(), self.bounds().transformed(&self.grid.place()));
        let margin = reach + own.xyx();
        let all = Bounds { min: all.min - margin, max: all.max + margin };
        let [mut start, end] = clip(from, direction, length, all).filter(|_| own.x > 0.0)?;
        let mut best = None::<(f32, T)>;
        while start <= end && best.as_ref().is_none_or(|it| it.0 > start) {
            let stretch =
                Bounds::around([start, end.min(start + STRETCH)].map(|it| from + direction * it));
            for trunk in
                self.trunks_near(Bounds { min: stretch.min - reach, max: stretch.max + reach })
            {
                let is_nearer = |hit: &(f32, T)| best.as_ref().is_none_or(|it| hit.0 < it.0);
                best = hit_on(trunk).filter(is_nearer).or(best);
            }
            start = (start + STRETCH).next_up();
        }
        best
    }
}
