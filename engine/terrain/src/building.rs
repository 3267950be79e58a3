//! From a world's components and their files to a [`Ground`].

use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use riposte_assets::{Assets, Loading, Model};
use riposte_world::{Entity, EntityId, Error, Result, Transform, World, fail};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Area, Carve, EditsFile, Foliage, Grid, Ground, Heightmap, Layer, MOST_LAYERS, Planting, Pool,
    TILE, Terrain, TerrainLayer, TileKey, built_in,
    carving::Cut,
    layers::Rule,
    patch::{NO_SPAN, Patch, Relief, Sources, join},
    tiles::read_map,
};

/// In metres.
const SIZES: std::ops::RangeInclusive<f32> = 0.01..=100_000.0;
/// Along each side, when no heightmap and no spacing says how many.
const MOST_USUAL_CELLS: f32 = 4096.0;

/// By the digest of their sources. An edit, or another game of the same project, makes only those that differ.
#[derive(Default)]
struct Reliefs(Mutex<FxHashMap<u128, Weak<Relief>>>);

/// Where an entity is, with only its turn about Y.
pub(crate) fn level_place(world: &World, entity: Entity) -> Transform {
    let place = Transform::from_matrix(&world.world_transform(entity));
    let twist = Quat::from_xyzw(0.0, place.rotation.y, 0.0, place.rotation.w);
    Transform {
        rotation: if twist.length() > 1e-3 { twist.normalize() } else { Quat::IDENTITY },
        ..place
    }
}

/// It stays the same when the entity becomes part of a prefab or of another scene.
fn seed_of(world: &World, entity: Entity) -> u32 {
    let id = world.id(entity);
    xxh3_64(id.iter().flat_map(|it| it.as_str().rsplit('/')).next().unwrap_or_default().as_bytes())
        as u32
}

fn children_with<T: riposte_world::hecs::Component + Clone>(
    world: &World,
    parent: Entity,
) -> Vec<(Entity, T)> {
    let with = |child| Some((child, T::clone(&*world.ecs.get::<&T>(child).ok()?)));
    world.children(parent).into_iter().filter_map(with).collect()
}

pub(crate) struct Builder<'a> {
    pub(crate) world: &'a World,
    pub(crate) assets: &'a Assets,
    pub(crate) loading: Loading,
    /// Each with its line through the world, in the order in which they cut.
    pub(crate) carves: Vec<(Carve, Vec<Vec3>)>,
    pub(crate) pools: Vec<Pool>,
    /// Those that leave the rest of a terrain standing.
    pub(crate) problems: Vec<Error>,
    /// Whether a model is still loading.
    pub(crate) is_waiting: bool,
}

impl Builder<'_> {
    fn grid(
        &self,
        entity: Entity,
        settings: &Terrain,
        heightmap: Option<&Heightmap>,
    ) -> Result<Grid> {
        let place = level_place(self.world, entity);
        let size = settings.size * place.scale.abs();
        if ![size.x, size.z, size.y.max(1.0)].iter().all(|it| SIZES.contains(it)) || size.y < 0.0 {
            fail!(
                "terrain.size: each side must be from {} to {} m, with the entity's scale",
                SIZES.start(),
                SIZES.end()
            );
        }
        let most = Heightmap::LONGEST_SIDE - 1;
        let cells = if !settings.edits.is_empty() {
            self.assets.required::<EditsFile>(&settings.edits)?.cells
        } else if settings.spacing > 0.0 {
            (size.xz() / settings.spacing).round().max(Vec2::ONE).as_ivec2()
        } else if let Some(heightmap) = heightmap {
            heightmap.size - 1
        } else {
            let spacing = (size.xz().max_element() / MOST_USUAL_CELLS).max(1.0);
            (size.xz() / spacing).round().max(Vec2::ONE).as_ivec2()
        };
        if cells.max_element().cast_unsigned() > most {
            fail!(
                "terrain.spacing: that makes {} cells along a side, and the limit is {most}",
                cells.max_element()
            );
        }
        let spacing = size.xz() / cells.as_vec2();
        Ok(Grid { cells, spacing, rise: size.y, origin: place.position, turn: place.rotation })
    }

    fn or_report<T>(&mut self, entity: Entity, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.problems.push(self.world.blame(entity, error))).ok()
    }

    fn layers(&mut self, terrain: Entity) -> Result<Vec<Layer>> {
        let all = children_with::<TerrainLayer>(self.world, terrain);
        if all.len() > MOST_LAYERS {
            fail!("has {} of `terrain_layer`, and the limit is {MOST_LAYERS}", all.len());
        }
        let mut layers = Vec::new();
        for (entity, settings) in all {
            let material =
                (!settings.material.is_empty()).then(|| self.assets.material(&settings.material));
            let material = material.and_then(|it| self.or_report(entity, it));
            let rule = Rule::new(
                settings.coverage,
                settings.slope,
                settings.height,
                seed_of(self.world, entity),
            );
            layers.push(Layer { entity: Some(entity), settings, material, rule });
        }
        if layers.is_empty() {
            let rule = Rule::new(0.0, Vec2::ZERO, Vec2::ZERO, 0);
            layers.push(Layer {
                entity: None,
                settings: TerrainLayer::default(),
                material: None,
                rule,
            });
        }
        Ok(layers)
    }

    fn layer_number(&self, layers: &[Layer], id: &EntityId) -> Option<usize> {
        let entity = self.world.entity(id)?;
        layers.iter().position(|layer| layer.entity == Some(entity))
    }

    fn model(&mut self, entity: Entity, path: &str) -> Option<Arc<Model>> {
        if let Some(model) = built_in::model(path) {
            return Some(model);
        } else if path.is_empty() {
            return None;
        }
        let loaded = self.assets.request_model(path, self.loading);
        self.is_waiting |= loaded.is_none();
        self.or_report(entity, loaded?)
    }

    fn plantings(&mut self, terrain: Entity, layers: &[Layer]) -> Vec<Planting> {
        let mut plantings = Vec::new();
        for (entity, settings) in children_with::<Foliage>(self.world, terrain) {
            let layer = settings.layer.as_ref().and_then(|id| {
                let cause =
                    || Error::new("foliage.layer: that is no `terrain_layer` of its terrain");
                self.or_report(entity, self.layer_number(layers, id).ok_or_else(cause))
            });
            let model = self.model(entity, &settings.model);
            plantings.push(Planting::new(
                entity,
                settings,
                model,
                layer,
                seed_of(self.world, entity),
            ));
        }
        plantings
    }

    /// For each tile, the parts of the carves that reach it.
    fn cuts(&self, grid: &Grid, layers: &[Layer]) -> FxHashMap<IVec2, Vec<Cut>> {
        let mut by_tile = FxHashMap::<_, Vec<Cut>>::default();
        for (settings, points) in &self.carves {
            let layer = settings.layer.as_ref().and_then(|id| self.layer_number(layers, id));
            let cut = Cut {
                settings: settings.clone(),
                layer: layer.map(|it| it as u8),
                legs: Vec::new(),
            };
            let mut own = FxHashMap::<_, Cut>::default();
            for leg in points.array_windows().map(|ends| ends.map(|it| grid.from_world(it))) {
                let area = cut.area_of(leg, grid);
                for tile in area.in_squares(TILE).points().filter(|_| !area.is_empty()) {
                    own.entry(tile).or_insert_with(|| cut.clone()).legs.push(leg);
                }
            }
            own.into_iter().for_each(|(tile, cut)| by_tile.entry(tile).or_default().push(cut));
        }
        by_tile
    }

    fn reliefs(&self, sources: Vec<Sources>) -> Vec<Arc<Relief>> {
        let kept = self.assets.derived::<Reliefs>();
        let lock = || kept.0.lock().unwrap_or_else(PoisonError::into_inner);
        let relief = |sources: Sources| {
            let digest = sources.digest();
            let known = lock().get(&digest).and_then(Weak::upgrade);
            known.unwrap_or_else(|| {
                let new = Arc::new(sources.build());
                lock().insert(digest, Arc::downgrade(&new));
                new
            })
        };
        lock().retain(|_, relief| relief.strong_count() > 0);
        sources.into_par_iter().map(relief).collect()
    }

    pub(crate) fn ground(&mut self, entity: Entity, settings: Terrain) -> Result<Ground> {
        let heightmap = (!settings.heightmap.is_empty())
            .then(|| Heightmap::load(self.assets, &settings.heightmap));
        let (heightmap, _file) = heightmap.transpose()?.unzip();
        let (grid, layers) =
            (self.grid(entity, &settings, heightmap.as_deref())?, self.layers(entity)?);
        let plantings = self.plantings(entity, &layers);

        let map = |name: &str| read_map(self.assets, &settings.edits, name, grid.cells);
        let (sculpted, holes) = (map(TileKey::HEIGHT)?, map(TileKey::HOLES)?);
        let names = layers
            .iter()
            .map(|it| &it.settings.paint)
            .chain(plantings.iter().map(|it| &it.settings.paint));
        let paint = names.map(|name| map(name)).collect::<Result<Vec<_>>>()?;

        let (tiles, mut cuts): (Area, _) =
            (grid.area().in_squares(TILE), self.cuts(&grid, &layers));
        let sources = tiles.points().map(|tile| Sources {
            grid: &grid,
            tile,
            heightmap: heightmap.as_deref(),
            sculpted: sculpted.get(&tile).map(|it| &**it),
            cuts: cuts.remove(&tile).unwrap_or_default(),
        });
        let reliefs = self.reliefs(sources.collect());
        let patches = Vec::from_iter(tiles.points().zip(reliefs).map(|(tile, relief)| Patch {
            relief,
            sculpted: sculpted.get(&tile).cloned(),
            holes: holes.get(&tile).cloned(),
            paint: paint.iter().map(|map| map.get(&tile).cloned()).collect(),
        }));
        let span = patches.iter().map(|it| it.relief.span).fold(NO_SPAN, join);
        let pools = self.pools.iter().map(Pool::rounded).collect();
        Ok(Ground {
            entity,
            settings,
            grid,
            layers,
            plantings,
            heightmap,
            _file,
            patches,
            span,
            pools,
        })
    }
}
