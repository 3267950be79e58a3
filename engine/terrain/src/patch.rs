//! All that a terrain holds for one tile.

use std::{hash::Hasher, sync::Arc};

use glam::IVec2;
use xxhash_rust::xxh3::Xxh3Default;

use crate::{
    Area, Grid, Heightmap, TILE, Tile,
    carving::{Cover, Cut},
    tiles::{POINTS, index_in_tile},
};

/// How many points lie along a block, whose lowest and highest are known.
pub(crate) const BLOCK: i32 = 8;
const BLOCKS: i32 = TILE / BLOCK;

/// The lowest and the highest of some ground.
pub(crate) type Span = [f32; 2];
pub(crate) const NO_SPAN: Span = [f32::MAX, f32::MIN];

pub(crate) fn join(a: Span, b: Span) -> Span {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// What a [`Relief`] is made from.
pub(crate) struct Sources<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) tile: IVec2,
    pub(crate) heightmap: Option<&'a Heightmap>,
    pub(crate) sculpted: Option<&'a Tile>,
    /// Only with the legs that reach it.
    pub(crate) cuts: Vec<Cut>,
}

/// A tile's shape.
pub(crate) struct Relief {
    /// Empty where they are the heightmap's.
    pub(crate) heights: Vec<f32>,
    /// Empty where nothing is carved.
    pub(crate) covers: Vec<Cover>,
    pub(crate) span: Span,
    blocks: Vec<Span>,
}

#[inline]
pub(crate) fn plain_height(heightmap: Option<&Heightmap>, grid: &Grid, point: IVec2) -> f32 {
    heightmap.map_or(0.0, |it| it.at(point, grid.cells) * grid.rise)
}

impl Sources<'_> {
    /// Equal for those that come to the same.
    pub(crate) fn digest(&self) -> u128 {
        let (mut hasher, Grid { cells, spacing, rise, .. }) = (Xxh3Default::new(), *self.grid);
        hasher.write(bytemuck::cast_slice(&[cells, self.tile]));
        hasher.write(bytemuck::bytes_of(&spacing.extend(rise)));
        hasher.write_u64(self.heightmap.map_or(0, |it| it.digest));
        hasher.write_u64(self.sculpted.map_or(0, |it| it.digest));
        for Cut { settings, layer, legs } in &self.cuts {
            let layer = layer.map_or(-1.0, f32::from);
            hasher.write(bytemuck::bytes_of(&[
                settings.width,
                settings.depth,
                settings.bank,
                layer,
            ]));
            hasher.write(bytemuck::cast_slice(legs));
        }
        hasher.digest128()
    }

    pub(crate) fn build(&self) -> Relief {
        let (grid, area) = (self.grid, Area::of_square(self.tile, TILE).within(self.grid.area()));
        let mut heights = vec![0.0; POINTS];
        for point in area.points() {
            let added = self.sculpted.map_or(0.0, |it| it.at(index_in_tile(point)) * grid.rise);
            heights[index_in_tile(point)] = plain_height(self.heightmap, grid, point) + added;
        }
        let mut covers = vec![Cover::default(); if self.cuts.is_empty() { 0 } else { POINTS }];
        for cut in &self.cuts {
            cut.apply(grid, self.tile, &mut heights, &mut covers);
        }
        let mut blocks = vec![NO_SPAN; (BLOCKS * BLOCKS) as usize];
        for point in area.points() {
            let block = &mut blocks[Relief::index_of_block(point / BLOCK)];
            *block = join(*block, [heights[index_in_tile(point)]; 2]);
        }
        if self.sculpted.is_none() && self.cuts.is_empty() {
            heights = Vec::new();
        }
        Relief { heights, covers, span: blocks.iter().copied().fold(NO_SPAN, join), blocks }
    }
}

impl Relief {
    fn index_of_block(block: IVec2) -> usize {
        (block.y % BLOCKS * BLOCKS + block.x % BLOCKS) as usize
    }

    /// Of one of its blocks, counted across the whole terrain.
    pub(crate) fn span_of(&self, block: IVec2) -> Span {
        self.blocks[Self::index_of_block(block)]
    }
}

#[derive(Clone)]
pub(crate) struct Patch {
    pub(crate) relief: Arc<Relief>,
    pub(crate) sculpted: Option<Arc<Tile>>,
    pub(crate) holes: Option<Arc<Tile>>,
    /// For each layer, and then for each planting.
    pub(crate) paint: Vec<Option<Arc<Tile>>>,
}

impl Patch {
    pub(crate) fn cover(&self, index: usize) -> Cover {
        self.relief.covers.get(index).copied().unwrap_or_default()
    }

    /// The maps that do not shape it.
    pub(crate) fn masks(&self) -> impl Iterator<Item = Option<&Tile>> + Clone {
        [&self.holes].into_iter().chain(&self.paint).map(Option::as_deref)
    }
}
