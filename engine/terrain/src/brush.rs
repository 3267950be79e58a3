//! What one dab of a brush does to a terrain's tiles.

use std::{collections::BTreeMap, sync::Arc};

use glam::{IVec2, Vec2};

use crate::{
    Area, Ground, TILE, Tile, TileKey,
    grid::bilinear,
    noise::{fractal, smoothstep},
    patch::{Patch, plain_height},
    tiles::index_in_tile,
};

/// What a brush does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    /// Lifts the ground.
    Raise,
    /// Evens it out.
    Smooth,
    /// Brings it to a height in the terrain's own space.
    Flatten(f32),
    /// Lets rain cut gullies into it, and carry that soil down.
    Erode,
    /// Cuts it out.
    Hole,
    /// Covers it with one of its layers.
    Layer(usize),
    /// Grows one of its plantings on it.
    Foliage(usize),
}

/// One dab.
#[derive(Clone, Copy, Debug)]
pub struct Brush {
    /// What it does.
    pub stroke: Stroke,
    /// Its middle, in the terrain's own space.
    pub spot: Vec2,
    /// In metres.
    pub radius: f32,
    /// From 0 to 1.
    pub strength: f32,
    /// Whether it lowers the ground, fills holes, wipes paint off or clears plants.
    pub is_reversed: bool,
}

/// A map's name, and how to find its tile in a patch.
type MapOf<'a> = (&'a str, &'a dyn Fn(&Patch) -> &Option<Arc<Tile>>);

/// Each tile that has changed, as it was and as it is to be.
type Changes = Vec<(TileKey, [Arc<Tile>; 2])>;

/// A copy of some heights, without what is carved into them.
struct Heights {
    area: Area,
    values: Vec<f32>,
}

impl Heights {
    fn of(ground: &Ground, area: Area) -> Self {
        let height = |point: IVec2| {
            let added =
                ground.patch(point).sculpted.as_ref().map_or(0.0, |it| it.at(index_in_tile(point)));
            plain_height(ground.heightmap.as_deref(), &ground.grid, point)
                + added * ground.grid.rise
        };
        Self { area, values: area.points().map(height).collect() }
    }

    fn index(&self, point: IVec2) -> usize {
        let offset = point.clamp(self.area.min, self.area.max) - self.area.min;
        (offset.y * (self.area.max.x - self.area.min.x + 1) + offset.x) as usize
    }

    fn at(&self, point: IVec2) -> f32 {
        self.values[self.index(point)]
    }

    fn between(&self, place: Vec2) -> f32 {
        bilinear(place.floor().as_ivec2(), place - place.floor(), |it| self.at(it))
    }

    /// Spreads some height over the points around a place.
    fn add(&mut self, place: Vec2, amount: f32) {
        let weight = |point: IVec2| {
            (1.0 - (point.as_vec2() - place).abs() / 2.0).max(Vec2::ZERO).element_product()
        };
        for point in Area::at(place.round().as_ivec2()).grown(2).points() {
            let index = self.index(point);
            self.values[index] += amount * weight(point) / 4.0;
        }
    }

    /// One drop of rain. It takes up soil where it runs steeply, and lets it fall where it slows.
    fn rain_on(&mut self, mut place: Vec2, steps: usize) {
        let (mut way, mut load) = (Vec2::ZERO, 0.0);
        for _ in 0..steps {
            let fall = Vec2::from(
                Vec2::AXES.map(|it| self.between(place - it) - self.between(place + it)),
            );
            way = (way * 0.3 + fall.normalize_or_zero()).normalize_or_zero();
            let drop = self.between(place) - self.between(place + way);
            if drop <= 0.0 {
                break;
            }
            let taken = ((2.5 * drop - load) * 0.2).min(drop * 0.5);
            self.add(place, -taken);
            (place, load) = (place + way, load + taken);
        }
        self.add(place, load);
    }
}

impl Brush {
    /// From 1 in its middle to 0 at its rim. `hardness` is the share of its radius that has all of it.
    fn falloff(&self, spot: Vec2, hardness: f32) -> f32 {
        smoothstep(1.0, hardness, spot.distance(self.spot) / self.radius)
    }

    fn sculpt(&self, ground: &Ground, area: Area) -> Heights {
        let (grid, before) = (&ground.grid, Heights::of(ground, area));
        let mut after = Heights { area, values: before.values.clone() };
        let across = self.radius / grid.spacing.min_element();
        if self.stroke == Stroke::Erode {
            let mut random =
                fastrand::Rng::with_seed(before.values.iter().sum::<f32>().to_bits().into());
            for _ in 0..(across * across * 0.3 * self.strength).clamp(1.0, 1500.0) as usize {
                let share = Vec2::new(random.f32(), random.f32());
                after.rain_on(
                    area.min.as_vec2() + share * (area.max - area.min).as_vec2(),
                    (across as usize).clamp(4, 40),
                );
            }
        }
        for (index, point) in area.points().enumerate() {
            let (own, spot) = (before.values[index], grid.spot(point));
            let (goal, share) = match self.stroke {
                Stroke::Raise => {
                    // A perfect dome looks like no hill.
                    let lift = self.radius
                        * 0.05
                        * (0.3 + 1.4 * fractal(spot / (0.6 * self.radius), 1, 3));
                    (
                        own + if self.is_reversed { -lift } else { lift },
                        self.falloff(spot, 0.0) * self.strength,
                    )
                }
                Stroke::Flatten(height) => (height, self.falloff(spot, 0.5) * self.strength),
                Stroke::Erode => (after.values[index], self.falloff(spot, 0.6)),
                _ => {
                    let step = (across / 8.0).ceil() as i32;
                    let around = Area::at(IVec2::ZERO).grown(1).points();
                    let sum: f32 =
                        around.map(|it| before.at(point + it) + before.at(point + it * step)).sum();
                    (sum / 18.0, self.falloff(spot, 0.3) * self.strength)
                }
            };
            after.values[index] = own + (goal - own) * share;
        }
        after
    }

    /// The tiles that it changes, each as it was and as it is to be. The terrain must have `edits`, and a layer or a planting its `paint`.
    pub fn dab(&self, ground: &Ground) -> Vec<(TileKey, [Arc<Tile>; 2])> {
        let grid = &ground.grid;
        // It must reach some point.
        let brush = Self { radius: self.radius.max(0.75 * grid.spacing.max_element()), ..*self };
        let cells = grid.cells_between(brush.spot - brush.radius, brush.spot + brush.radius);
        let (area, mut changes) = (cells.grown(1).within(grid.area()), Changes::new());
        if cells.is_empty() {
            return changes;
        }
        let mut change = |map: MapOf, new: &dyn Fn(IVec2, f32) -> f32| {
            changes.extend(change_map(ground, area, map, new));
        };
        let towards = |goal: f32| {
            move |point, old: f32| {
                old + (goal - old) * brush.falloff(grid.spot(point), 0.5) * brush.strength
            }
        };
        match brush.stroke {
            Stroke::Hole => change((TileKey::HOLES, &|it| &it.holes), &|point, old| {
                let is_within =
                    (grid.spot(point) + grid.spacing / 2.0).distance(brush.spot) <= brush.radius;
                if is_within { f32::from(!brush.is_reversed) } else { old }
            }),
            Stroke::Layer(painted) => {
                for (index, layer) in ground.layers.iter().enumerate() {
                    let is_painted = index == painted;
                    if !layer.settings.paint.is_empty() && (is_painted || !brush.is_reversed) {
                        let goal = f32::from(is_painted && !brush.is_reversed);
                        change((&layer.settings.paint, &|it| &it.paint[index]), &towards(goal));
                    }
                }
            }
            Stroke::Foliage(kind) => {
                let Some(settings) = ground.plantings.get(kind).map(|it| &it.settings) else {
                    return changes;
                };
                let (index, cleared) =
                    (ground.layers.len() + kind, -f32::from(settings.coverage > 0.0));
                // Only the very end leaves no plant at all.
                let goal = if brush.is_reversed { cleared - 0.2 } else { 1.2 };
                let new = |point, old| towards(goal)(point, old).max(cleared.min(old));
                change((&settings.paint, &|it| &it.paint[index]), &new);
            }
            _ => {
                let heights = brush.sculpt(ground, area);
                change((TileKey::HEIGHT, &|it| &it.sculpted), &|point, _| {
                    (heights.at(point) - plain_height(ground.heightmap.as_deref(), grid, point))
                        / grid.rise
                });
            }
        }
        changes
    }
}

/// `new` is given each point with its value.
fn change_map(
    ground: &Ground,
    area: Area,
    (map, tile_of): MapOf,
    new: &dyn Fn(IVec2, f32) -> f32,
) -> Changes {
    let mut changes = BTreeMap::new();
    for place in area.in_squares(TILE).points() {
        let old = tile_of(ground.patch(place * TILE)).clone().unwrap_or_else(Tile::blank);
        let mut values = old.values().to_vec();
        for point in Area::of_square(place, TILE).within(area).points() {
            let value = new(point, old.at(index_in_tile(point))).clamp(-1.0, 1.0);
            values[index_in_tile(point)] = (value * f32::from(i16::MAX)).round() as i16;
        }
        if values != old.values() {
            let key = TileKey {
                edits: ground.settings.edits.to_string(),
                map: map.into(),
                place: place.into(),
            };
            changes.insert(key, [old, Tile::new(values).into()]);
        }
    }
    changes.into_iter().collect()
}
