//! What brushes have done, as files: `NAME.terrain.json`, and `NAME.terrain/MAP/X_Z.png` for each tile of each map.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use glam::IVec2;
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};
use riposte_assets::{Assets, BinaryFile, DataFile};
use riposte_world::{Error, Result, fail, json};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Area, Heightmap, heightmap::decode_png};

/// How many points a tile is wide.
pub const TILE: i32 = 128;
pub(crate) const POINTS: usize = (TILE * TILE) as usize;
const VERSION: u64 = 1;
/// Middle grey, which stands for 0.
const MIDDLE: u16 = 0x8000;

/// The place of a terrain's point among those of its tile.
#[inline]
pub(crate) fn index_in_tile(point: IVec2) -> usize {
    ((point.y & (TILE - 1)) * TILE + (point.x & (TILE - 1))) as usize
}

/// A number from -1 to 1 for each of a tile's points.
#[derive(Debug, PartialEq)]
pub struct Tile {
    values: Vec<i16>,
    pub(crate) digest: u64,
}

impl Tile {
    pub(crate) fn new(values: Vec<i16>) -> Self {
        Self { digest: xxh3_64(bytemuck::cast_slice(&values)), values }
    }

    /// All 0, as a tile with no file is.
    pub fn blank() -> Arc<Self> {
        static BLANK: LazyLock<Arc<Tile>> = LazyLock::new(|| Tile::new(vec![0; POINTS]).into());
        BLANK.clone()
    }

    pub(crate) fn values(&self) -> &[i16] {
        &self.values
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> f32 {
        f32::from(self.values[index]) / f32::from(i16::MAX)
    }

    /// With what has been done from one tile to another done to it too.
    #[must_use]
    pub fn with_change(&self, [from, to]: [&Self; 2]) -> Self {
        let sum = |index: usize| {
            let [own, from, to] = [self, from, to].map(|it| i32::from(it.values[index]));
            (own + to - from).clamp(-i32::from(i16::MAX), i16::MAX.into()) as i16
        };
        Self::new((0..POINTS).map(sum).collect())
    }

    /// With the later one's values wherever two tiles differ.
    #[must_use]
    pub fn overlaid(&self, [from, to]: [&Self; 2]) -> Self {
        let pick = |at: usize| if from.values[at] == to.values[at] { self } else { to }.values[at];
        Self::new((0..POINTS).map(pick).collect())
    }

    /// The bytes of its file: a grey PNG of 16 bits.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let greys = Vec::from_iter(self.values.iter().map(|it| it.cast_unsigned() ^ MIDDLE));
        let (mut bytes, side) = (Vec::new(), TILE as u32);
        PngEncoder::new(&mut bytes)
            .write_image(bytemuck::cast_slice(&greys), side, side, ExtendedColorType::L16)
            .map_err(Error::new)?;
        Ok(bytes)
    }
}

impl BinaryFile for Tile {
    const MOST_BYTES: u64 = 1 << 20;

    fn parse(bytes: Vec<u8>) -> Result<Self> {
        let (_, greys) = decode_png(&bytes, |[width, height]| {
            if [width, height] != [TILE as u32; 2] {
                fail!("is {width}×{height} pixels, and a terrain's tile is {TILE}×{TILE}");
            }
            Ok(())
        })?;
        Ok(Self::new(greys.into_iter().map(|it| (it ^ MIDDLE).cast_signed()).collect()))
    }
}

/// Which tile.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TileKey {
    /// The path of the terrain's `edits`.
    pub edits: String,
    /// `height`, `holes`, or the `paint` of a layer or of foliage.
    pub map: String,
    /// In tiles along X and Z.
    pub place: [i32; 2],
}

impl TileKey {
    /// The map of what is added to the heightmap.
    pub const HEIGHT: &str = "height";
    /// The map that is above 0 at the first point of each cell that is cut out.
    pub const HOLES: &str = "holes";

    /// That of its file.
    pub fn path(&self) -> String {
        let [x, z] = self.place;
        format!("{}/{}/{x}_{z}.png", EditsFile::folder(&self.edits), self.map)
    }
}

/// The content of a `*.terrain.json` file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EditsFile {
    version: u64,
    /// How many the terrain has along X and Z. Its tiles fit no other number.
    pub(crate) cells: IVec2,
}

impl DataFile for EditsFile {
    fn parse(text: &str) -> Result<Self> {
        let (file, most) =
            (json::parse_versioned::<Self>(text, VERSION)?, Heightmap::LONGEST_SIDE - 1);
        if file.cells.min_element() < 1 || file.cells.max_element().cast_unsigned() > most {
            fail!("cells: each must be from 1 to {most}");
        }
        Ok(file)
    }
}

impl EditsFile {
    /// What the name of its file ends in.
    pub const EXTENSION: &str = "terrain.json";

    /// That of one for a grid.
    pub fn text(cells: IVec2) -> String {
        json::to_text(&json::to_value(&Self { version: VERSION, cells }))
    }

    /// The folder that has its tiles.
    pub fn folder(path: &str) -> &str {
        path.rsplit_once('.').map_or(path, |(folder, _)| folder)
    }

    /// Reads every tile of its folder.
    pub fn check(assets: &Assets, path: &str) -> Result<()> {
        let cells = assets.required::<Self>(path)?.cells;
        for map in &assets.listing(Self::folder(path))?.folders {
            read_map(assets, path, map, cells)?;
        }
        Ok(())
    }
}

pub(crate) type Map = FxHashMap<IVec2, Arc<Tile>>;

/// With the drafts in place of their files.
pub(crate) fn read_map(assets: &Assets, edits: &str, name: &str, cells: IVec2) -> Result<Map> {
    let mut map = Map::default();
    if edits.is_empty() || name.is_empty() {
        return Ok(map);
    } else if name.starts_with('.') || name.contains(['/', '\\']) {
        fail!("paint: `{name}` cannot be a folder's name");
    }
    let folder = format!("{}/{name}", EditsFile::folder(edits));
    let tiles = Area { min: IVec2::ZERO, max: cells }.in_squares(TILE);
    for file in &assets.listing(&folder)?.files {
        let numbers = file.strip_suffix(".png").and_then(|it| it.split_once('_'));
        let place = numbers.and_then(|(x, z)| Some(IVec2::new(x.parse().ok()?, z.parse().ok()?)));
        let Some(place) = place else { continue };
        let path = format!("{folder}/{file}");
        if Area::at(place).within(tiles).is_empty() {
            return Err(Error::new(format!("lies outside the cells of {edits}")).in_file(path));
        }
        map.insert(place, assets.binary(&path)?);
    }
    let drafts = assets.derived::<Drafts>();
    for (key, tile) in
        drafts.lock().tiles.iter().filter(|it| it.0.edits == edits && it.0.map == name)
    {
        map.insert(key.place.into(), tile.clone());
    }
    Ok(map)
}

#[derive(Default)]
struct DraftTiles {
    tiles: BTreeMap<TileKey, Arc<Tile>>,
    revision: u64,
}

/// The tiles that an editor has not saved. They stand in for their files, in all worlds of its assets.
#[derive(Default)]
pub struct Drafts(Mutex<DraftTiles>);

impl Drafts {
    fn lock(&self) -> MutexGuard<'_, DraftTiles> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Replaces them all.
    pub fn set(assets: &Assets, tiles: BTreeMap<TileKey, Arc<Tile>>) {
        let drafts = assets.derived::<Self>();
        let known = &mut *drafts.lock();
        let digests =
            |all: &BTreeMap<TileKey, Arc<Tile>>| Vec::from_iter(all.values().map(|it| it.digest));
        if !known.tiles.keys().eq(tiles.keys()) || digests(&known.tiles) != digests(&tiles) {
            *known = DraftTiles { tiles, revision: known.revision + 1 };
        }
    }

    /// It grows whenever they change.
    pub fn revision(assets: &Assets) -> u64 {
        assets.derived::<Self>().lock().revision
    }
}
