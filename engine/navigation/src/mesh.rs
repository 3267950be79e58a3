//! Which tiles of one navmesh are baked, and when.
//!
//! A mesh over little or no terrain is baked whole. One over open country has tiles only where walkers
//! are. Those are baked on other threads, and each comes in a fixed number of ticks after it was asked for.

use std::{collections::VecDeque, sync::Arc};

use glam::IVec2;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use riposte_physics::{Fixture, Physics};
use riposte_terrain::Landscape;
use riposte_world::{Bounds, Result, fail};
use rustc_hash::FxHashMap;

use crate::{
    Link, Paths,
    baking::{Area, Job, Recipe, Solids, Tile},
    profile::{TILE, each_in},
};

/// With something solid in them.
const MOST_TILES: usize = 50_000;
/// A mesh with more tiles on terrain is over open country.
const WHOLE_TILES: i64 = 400;
/// There, the tiles beyond this number that walkers have left longest ago are forgotten.
const KEPT_TILES: usize = 1500;
/// For how many ticks another thread has a tile, and how many ticks lie between two.
const BAKING_TICKS: u64 = 8;
const PACE: u64 = 2;

/// What tiles are baked from.
#[derive(Clone, Copy)]
pub(crate) struct Level<'a> {
    pub(crate) physics: &'a Physics,
    pub(crate) landscape: Option<&'a Arc<Landscape>>,
    pub(crate) areas: &'a [Area],
    pub(crate) links: &'a [(Link, f32)],
}

#[derive(Clone)]
pub(crate) struct Mesh {
    pub(crate) paths: Arc<Paths>,
    /// The tiles that are out of date, from the one that has been so longest.
    pub(crate) stale: IndexSet<IVec2>,
    /// In open country: the tiles that walkers lack, the most needed first.
    missing: Vec<IVec2>,
    /// The tick in which a walker last needed each tile.
    needed_at: FxHashMap<IVec2, u64>,
    /// Each with the tick in which it comes in.
    baking: VecDeque<(u64, Arc<Job>)>,
    ticks: u64,
}

/// The landscape, if a mesh has too much of that to be baked whole.
pub(crate) fn open_country(
    recipe: &Recipe,
    landscape: Option<&Arc<Landscape>>,
) -> Option<Arc<Landscape>> {
    let under = landscape?
        .grounds
        .iter()
        .filter_map(|it| tiles_near(recipe, it.reach_of(it.grid.area()), 0.0));
    landscape.filter(|_| under.map(count_tiles).sum::<i64>() > WHOLE_TILES).cloned()
}

/// The tiles of a mesh that something within a box can change, as their first and their last.
fn tiles_near(recipe: &Recipe, bounds: Bounds, margin: f32) -> Option<[IVec2; 2]> {
    let ([first, last], limits) =
        (recipe.profile.tile_range(bounds, margin), recipe.profile.tile_range(recipe.bounds, 0.0));
    let (first, last) = (first.max(limits[0]), last.min(limits[1]));
    let is_level = bounds.max.y >= recipe.bounds.min.y - 0.01
        && bounds.min.y <= recipe.bounds.max.y + 2.0 * recipe.profile.height();
    (is_level && first.cmple(last).all()).then_some([first, last])
}

fn count_tiles([first, last]: [IVec2; 2]) -> i64 {
    let size = last - first + 1;
    i64::from(size.x) * i64::from(size.y)
}

impl Mesh {
    pub(crate) fn new(recipe: Recipe, landscape: Option<&Arc<Landscape>>) -> Self {
        let (stale, missing, needed_at, baking) = Default::default();
        let paths =
            Paths { country: open_country(&recipe, landscape), ..Paths::new(recipe) }.into();
        Self { paths, stale, missing, needed_at, baking, ticks: 0 }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.paths.country.is_some()
    }

    pub(crate) fn mark(&mut self, bounds: Bounds, is_solid: bool) -> Result<()> {
        let Paths { recipe, tiles, .. } = &*self.paths;
        let under = tiles_near(recipe, bounds, recipe.profile.radius())
            .filter(|_| is_solid && !self.is_open());
        let stale = &mut self.stale;
        let count = under.map_or(0, count_tiles);
        if count <= MOST_TILES as i64 {
            stale.extend(under.into_iter().flat_map(each_in));
        }
        if count > MOST_TILES as i64 || stale.len() > MOST_TILES {
            stale.clear();
            let side = (MOST_TILES as f32).sqrt() * TILE as f32 * recipe.profile.cell();
            fail!(
                "at a radius of {} m, it can cover as much ground as a square of {side:.0} m; make its box smaller",
                recipe.profile.radius()
            );
        }
        if let Some([first, last]) = tiles_near(recipe, bounds, recipe.margin()) {
            stale.extend(
                self.baking.iter().map(|it| it.1.place).filter(|it| it.clamp(first, last) == *it),
            );
        }
        // Those further off can only gain or lose a link.
        if let Some([first, last]) =
            tiles_near(recipe, bounds, recipe.margin()).filter(|_| !tiles.is_empty())
        {
            match count_tiles([first, last]) > tiles.len() as i64 {
                true => stale.extend(tiles.keys().filter(|it| it.clamp(first, last) == **it)),
                false => stale.extend(each_in([first, last]).filter(|it| tiles.contains_key(it))),
            }
        }
        Ok(())
    }

    fn jobs(&self, places: impl Iterator<Item = IVec2>, level: Level) -> Vec<Job> {
        let mut near = IndexMap::<_, Vec<&Fixture>>::from_iter(places.map(|it| (it, Vec::new())));
        let Some([low, high]) =
            near.keys().map(|it| [*it; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        else {
            return Vec::new();
        };
        let recipe = &self.paths.recipe;
        for fixture in level.physics.fixtures().filter(|it| it.stops(recipe.profile.presence)) {
            let Some([first, last]) = tiles_near(recipe, fixture.bounds, recipe.margin()) else {
                continue;
            };
            for tile in each_in([first.max(low), last.min(high)]) {
                near.get_mut(&tile).into_iter().for_each(|near| near.push(fixture));
            }
        }
        let (grounds, areas) = (level.landscape.map_or(&[][..], |it| &it.grounds), level.areas);
        let job = |(place, fixtures): (IVec2, Vec<_>)| {
            Job::new(recipe, place, Solids { fixtures: &fixtures, grounds }, areas)
        };
        Vec::from_iter(near).into_par_iter().map(job).collect()
    }

    fn take_in(&mut self, baked: Vec<(IVec2, Arc<Tile>)>, level: Level) {
        let paths = Arc::make_mut(&mut self.paths);
        self.needed_at
            .extend(baked.iter().filter(|_| paths.country.is_some()).map(|it| (it.0, self.ticks)));
        paths.replace(baked);
        while self.needed_at.len() > KEPT_TILES
            && let Some((at, place)) =
                self.needed_at.iter().map(|(place, at)| (*at, place.to_array())).min()
            && at + 1 < self.ticks
        {
            self.needed_at.remove(&place.into());
            paths.remove(place.into());
        }
        paths.place_links(level.links);
        paths.lowest_cost = level.areas.iter().filter_map(|area| area.cost).fold(1.0, f32::min);
    }

    /// Bakes some of the stale tiles now, and returns how many.
    pub(crate) fn bake(&mut self, most: usize, level: Level) -> usize {
        // Each job holds its triangles.
        const AT_ONCE: usize = 1024;
        let places = Vec::from_iter(self.stale.drain(..most.min(self.stale.len())));
        let mut baked = Vec::new();
        for some in places.chunks(AT_ONCE) {
            baked.par_extend(
                self.jobs(some.iter().copied(), level)
                    .into_par_iter()
                    .map(|job| (job.place, job.tile())),
            );
        }
        if !baked.is_empty() {
            self.baking.retain(|it| !places.contains(&it.1.place));
            self.take_in(baked, level);
        }
        places.len()
    }

    /// In open country, notes that a walker needs some tiles in this tick.
    pub(crate) fn need(&mut self, tiles: impl Iterator<Item = IVec2>) {
        let [first, last] = self.paths.profile().tile_range(self.paths.recipe.bounds, 0.0);
        for tile in tiles.filter(|it| it.clamp(first, last) == *it) {
            match self.needed_at.get_mut(&tile) {
                Some(at) => *at = self.ticks,
                None => self.missing.push(tile),
            }
        }
    }

    /// Bakes the tiles that are needed now. Returns whether there were any.
    pub(crate) fn bake_missing(&mut self, level: Level) -> bool {
        let had_any = !self.missing.is_empty();
        self.stale.extend(self.missing.drain(..));
        self.bake(usize::MAX, level);
        had_any
    }

    /// A tick in open country. Returns how many tiles have come in.
    pub(crate) fn tend(&mut self, level: Level) -> usize {
        self.ticks += 1;
        let (now, missing) = (self.ticks, std::mem::take(&mut self.missing));
        let due = self.baking.pop_front_if(|it| it.0 <= now);
        if let Some((_, job)) = &due {
            self.take_in(vec![(job.place, job.tile())], level);
        }
        if now.is_multiple_of(PACE) {
            let is_lacking = |it: &IVec2| {
                !self.needed_at.contains_key(it)
                    && self.baking.iter().all(|other| other.1.place != *it)
            };
            let next =
                missing.into_iter().find(is_lacking).or_else(|| self.stale.shift_remove_index(0));
            for job in self.jobs(next.into_iter(), level).into_iter().map(Arc::new) {
                self.baking.push_back((now + BAKING_TICKS, job.clone()));
                // With no thread to be had, it is baked when it is due.
                std::thread::Builder::new().spawn(move || job.tile()).ok();
            }
        }
        usize::from(due.is_some())
    }
}
