use std::sync::Arc;

use glam::{IVec2, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use riposte_world::{Bounds, Entity};

use crate::{
    Area, Grid, Heightmap, Layer, Planting, Pool, TILE, Terrain,
    patch::{BLOCK, NO_SPAN, Patch, Span, join, plain_height},
    tiles::index_in_tile,
};

/// A terrain as it is at one moment. Places are in its [own space](Grid), unless they are said to be in the world.
#[non_exhaustive]
pub struct Ground {
    /// The one with the `terrain`.
    pub entity: Entity,
    /// What that says.
    pub settings: Terrain,
    /// Where its points are.
    pub grid: Grid,
    /// It has one at the least.
    pub layers: Vec<Layer>,
    /// Its foliage.
    pub plantings: Vec<Planting>,
    pub(crate) heightmap: Option<Arc<Heightmap>>,
    pub(crate) _file: Option<Arc<dyn std::any::Any + Send + Sync>>,
    /// Row by row.
    pub(crate) patches: Vec<Patch>,
    pub(crate) span: Span,
    /// What plants keep out of.
    pub(crate) pools: Vec<Pool>,
}

impl Ground {
    /// It must be one of its points.
    #[inline]
    pub(crate) fn patch(&self, point: IVec2) -> &Patch {
        &self.patches[(point.y / TILE * (self.grid.cells.x / TILE + 1) + point.x / TILE) as usize]
    }

    /// The nearest of its points.
    #[inline]
    pub fn clamp(&self, point: IVec2) -> IVec2 {
        point.max(IVec2::ZERO).min(self.grid.cells)
    }

    /// That of a point, or of the nearest.
    #[inline]
    pub fn height(&self, point: IVec2) -> f32 {
        let point = self.clamp(point);
        match self.patch(point).relief.heights.get(index_in_tile(point)) {
            Some(height) => *height,
            None => plain_height(self.heightmap.as_deref(), &self.grid, point),
        }
    }

    /// Where a point is, or the nearest.
    pub fn position(&self, point: IVec2) -> Vec3 {
        self.grid.spot(self.clamp(point)).extend(self.height(point)).xzy()
    }

    /// The way that it faces at a point, going by those that are some steps to each side.
    pub fn normal(&self, point: IVec2, step: i32) -> Vec3 {
        let fall = |axis: usize| {
            let [before, after] =
                [-step, step].map(|it| self.clamp(point + IVec2::AXES[axis] * it));
            let run = (after - before)[axis].max(1) as f32 * self.grid.spacing[axis];
            (self.height(before) - self.height(after)) / run
        };
        Vec3::new(fall(0), 1.0, fall(1)).normalize()
    }

    /// Whether a cell is cut out.
    pub fn is_hole(&self, cell: IVec2) -> bool {
        let cell = self.clamp(cell);
        self.patch(cell).holes.as_ref().is_some_and(|it| it.at(index_in_tile(cell)) > 0.0)
    }

    /// The corners of a cell's two triangles, from its first point, anticlockwise from above.
    pub const TRIANGLES: [[IVec2; 3]; 2] =
        [[IVec2::ZERO, IVec2::Y, IVec2::ONE], [IVec2::ZERO, IVec2::ONE, IVec2::X]];

    /// Those of some cells, but for holes.
    pub fn triangles(&self, cells: Area) -> impl Iterator<Item = [Vec3; 3]> {
        let solid = cells.points().filter(|cell| !self.is_hole(*cell));
        solid.flat_map(|cell| {
            Self::TRIANGLES.map(|corners| corners.map(|it| self.position(cell + it)))
        })
    }

    /// The height of its triangles at a spot. None beside it, and in a hole.
    pub fn height_at(&self, spot: Vec2) -> Option<f32> {
        let (cell, share) = self.grid.locate(spot);
        if !self.grid.covers(spot) || self.is_hole(cell) {
            return None;
        }
        let (more, less) = (share.max_element(), share.min_element());
        let [first, side, last] = [IVec2::ZERO, IVec2::AXES[share.max_position()], IVec2::ONE]
            .map(|corner| self.height(cell + corner));
        Some(first + (side - first) * more + (last - side) * less)
    }

    /// The way that it faces at a spot, smoothed from point to point.
    pub fn normal_at(&self, spot: Vec2) -> Vec3 {
        let (cell, share) = self.grid.locate(spot);
        let row = |first| self.normal(first, 1).lerp(self.normal(first + IVec2::X, 1), share.x);
        row(cell).lerp(row(cell + IVec2::Y), share.y).normalize()
    }

    /// The lowest and the highest that some cells may be.
    pub(crate) fn span_of(&self, cells: Area) -> Span {
        let points = Area { min: cells.min, max: cells.max + 1 }.within(self.grid.area());
        if (points.max - points.min).max_element() > 4 * BLOCK {
            let tiles = points.in_squares(TILE).points();
            tiles.map(|tile| self.patch(tile * TILE).relief.span).fold(NO_SPAN, join)
        } else {
            let blocks = points.in_squares(BLOCK).points();
            blocks.map(|block| self.patch(block * BLOCK).relief.span_of(block)).fold(NO_SPAN, join)
        }
    }

    /// A box around some cells.
    pub fn bounds_of(&self, cells: Area) -> Bounds {
        let [low, high] = self.span_of(cells);
        let [min, max] = [cells.min, cells.max + 1].map(|it| self.grid.spot(self.clamp(it)));
        Bounds { min: min.extend(low).xzy(), max: max.extend(high).xzy() }
    }

    /// A box of the world around some cells, with the solid plants on them.
    pub fn reach_of(&self, cells: Area) -> Bounds {
        let (Bounds { min, max }, trunks) = (self.bounds_of(cells), self.trunk_reach());
        Bounds { min: min - trunks.x, max: max + trunks.xyx() }.transformed(&self.grid.place())
    }

    /// The box around all of it.
    pub fn bounds(&self) -> Bounds {
        let half = self.grid.size() / 2.0;
        Bounds { min: (-half).extend(self.span[0]).xzy(), max: half.extend(self.span[1]).xzy() }
    }

    /// The points at which it, or what grows on it, may differ from an earlier one. None if that is anywhere.
    pub fn changes_since(&self, old: &Self) -> Option<Vec<Area>> {
        let layers_match = self.layers.len() == old.layers.len()
            && self.layers.iter().zip(&old.layers).all(|(a, b)| a.lies_as(b));
        if self.grid != old.grid || !layers_match || self.plantings.len() != old.plantings.len() {
            return None;
        }
        let tiles = self.grid.area().in_squares(TILE).points();
        let mut changes = Vec::from_iter(tiles.filter_map(|tile| self.changes_in(tile, old)));
        for (pools, others) in [(&self.pools, &old.pools), (&old.pools, &self.pools)] {
            let differing = pools.iter().filter(|it| !others.iter().any(|other| it.lies_as(other)));
            changes.extend(differing.map(|it| self.grid.cells_under(it.bounds).grown(1)));
        }
        Some(changes)
    }

    fn changes_in(&self, tile: IVec2, old: &Self) -> Option<Area> {
        let (now, before) = (self.patch(tile * TILE), old.patch(tile * TILE));
        let is_reshaped = !Arc::ptr_eq(&now.relief, &before.relief);
        let masks = now.masks().zip(before.masks());
        let masks =
            Vec::from_iter(masks.filter(|(a, b)| a.map(|it| it.digest) != b.map(|it| it.digest)));
        if !is_reshaped && masks.is_empty() {
            return None;
        }
        let differs = |point: &IVec2| {
            let index = index_in_tile(*point);
            let value = |tile: Option<&crate::Tile>| tile.map_or(0, |it| it.values()[index]);
            masks.iter().any(|(a, b)| value(*a) != value(*b))
                || (is_reshaped
                    && (self.height(*point), now.cover(index))
                        != (old.height(*point), before.cover(index)))
        };
        let points = Area::of_square(tile, TILE).within(self.grid.area()).points();
        points.filter(differs).map(Area::at).reduce(Area::union)
    }
}
