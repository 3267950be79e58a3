//! The latest tiles, by what they were baked from. A door shuts again, a scene starts again, and the
//! editor bakes after each edit.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::IVec2;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::{Area, Recipe, Tile, face::Facet};

/// When the newer half has this many, the older half goes.
const HALF: usize = 4096;

type Tiles = FxHashMap<u128, Arc<Tile>>;

/// The newer half, and the older.
static KEPT: LazyLock<Mutex<[Tiles; 2]>> = LazyLock::new(Mutex::default);

pub(super) fn get_or_bake(
    recipe: &Recipe,
    tile: IVec2,
    facets: &[Facet],
    areas: &[&Area],
    bake: impl FnOnce() -> Tile,
) -> Arc<Tile> {
    let mut hasher = Xxh3Default::new();
    hasher.update(format!("{recipe:?}{tile}{areas:?}").as_bytes());
    for facet in facets {
        hasher.update(bytemuck::cast_slice(&facet.corners));
        hasher.update(&facet.rounding.to_le_bytes());
        hasher.update(&(4 * facet.solid + facet.surface as u32).to_le_bytes());
    }
    let (key, kept) = (hasher.digest128(), || KEPT.lock().unwrap_or_else(PoisonError::into_inner));
    let known = kept().iter().find_map(|half| half.get(&key).cloned());
    let tile = known.unwrap_or_else(|| bake().into());
    let [newer, older] = &mut *kept();
    if newer.len() >= HALF {
        *older = std::mem::take(newer);
    }
    newer.insert(key, tile.clone());
    tile
}
