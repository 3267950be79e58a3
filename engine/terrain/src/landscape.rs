use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use riposte_assets::{Assets, Loading};
use riposte_world::{
    Bounds, ChangeCursor, Children, Entity, Error, Parent, Path, Route, Transform, World, hecs::Or,
};
use rustc_hash::FxHashSet;

use crate::{
    Carve, Drafts, Foliage, Ground, Layer, Planting, Pool, Terrain, TerrainLayer, Water, Wetting,
    building::{Builder, level_place},
    water::downhill,
};

/// All terrains and water of a world.
#[derive(Default)]
#[non_exhaustive]
pub struct Landscape {
    /// Oldest first.
    pub grounds: Vec<Arc<Ground>>,
    /// The same.
    pub pools: Vec<Pool>,
}

/// The ground at a place.
#[non_exhaustive]
pub struct Footing<'a> {
    /// Its terrain.
    pub ground: &'a Ground,
    /// On its surface, in the world.
    pub position: Vec3,
}

impl<'a> Footing<'a> {
    /// The way that it faces.
    pub fn normal(&self) -> Vec3 {
        self.ground.grid.turn
            * self.ground.normal_at(self.ground.grid.from_world(self.position).xz())
    }

    /// Its kind.
    pub fn layer(&self) -> &'a Layer {
        self.ground.layer_at(self.ground.grid.from_world(self.position).xz())
    }
}

type Described<'a> =
    Or<Or<Or<&'a Terrain, &'a Water>, &'a Carve>, Or<&'a TerrainLayer, &'a Foliage>>;

/// A resource: a world's landscape, and how far its components have been followed.
#[derive(Clone, Default)]
struct Followed {
    landscape: Option<Arc<Landscape>>,
    settings: ChangeCursor,
    places: ChangeCursor,
    /// Those whose place or children shape it.
    watched: Arc<FxHashSet<Entity>>,
    /// That of the assets, and that of the drafts.
    revisions: [u64; 2],
    is_waiting: bool,
    problems: Vec<Error>,
}

impl Followed {
    fn is_outdated(&mut self, world: &mut World, assets: &Assets) -> bool {
        let is_edited = world
            .ecs
            .changed_in_any_order::<Described>(&mut self.settings)
            .is_none_or(|it| !it.is_empty());
        if self.watched.is_empty() && !is_edited {
            return false;
        }
        let moved = world
            .ecs
            .changed_in_any_order::<(&Transform, &Parent, &Children, &Path)>(&mut self.places);
        let revisions = [assets.generation(), Drafts::revision(assets)];
        (std::mem::replace(&mut self.revisions, revisions) != revisions)
            || is_edited
            || self.is_waiting
            || moved.is_none_or(|all| all.iter().any(|it| self.watched.contains(it)))
    }
}

/// The line through an entity's children, if it has a `path`.
fn line_of(world: &World, entity: Entity) -> Option<Vec<Vec3>> {
    let mut points = Vec::from_iter(
        world.ecs.satisfies::<&Path>(entity).then(|| Route::of(world, entity))?.points(),
    );
    points.dedup_by(|a, b| a.xz().distance(b.xz()) < 1e-3);
    Some(if world.ecs.satisfies::<&Water>(entity) { downhill(points) } else { points })
}

fn pool_of(world: &World, entity: Entity) -> Option<Pool> {
    let settings = Water::clone(&*world.ecs.get::<&Water>(entity).ok()?);
    let Some(points) = line_of(world, entity) else {
        return Some(Pool::lake(entity, settings, level_place(world, entity)));
    };
    let width = world.ecs.get::<&Carve>(entity).map_or(settings.size.x, |it| it.width);
    (points.len() > 1).then(|| Pool::river(entity, settings, &points, width))
}

/// What is wrong with where an entity's components are.
fn misplaced(world: &World, entity: Entity) -> Option<Error> {
    let is_on_terrain = world.parent(entity).is_some_and(|it| world.ecs.satisfies::<&Terrain>(it));
    let is_tilted =
        || (world.world_transform(entity).y_axis.normalize_or_zero().y - 1.0).abs() > 1e-4;
    let cause = if world.ecs.satisfies::<Or<&TerrainLayer, &Foliage>>(entity) && !is_on_terrain {
        "a `terrain_layer` or `foliage` must be a child of an entity with a `terrain`"
    } else if world.ecs.satisfies::<&Carve>(entity) && !world.ecs.satisfies::<&Path>(entity) {
        "a `carve` needs a `path` on its entity"
    } else if world.ecs.satisfies::<&Terrain>(entity) && is_tilted() {
        "a `terrain` can only be turned about Y"
    } else {
        return None;
    };
    Some(world.blame(entity, Error::new(cause)))
}

impl Landscape {
    /// That of a world, as it was last [followed](Self::follow). None if it has no terrain and no water.
    pub fn of(world: &World) -> Option<&Arc<Self>> {
        world.resources.get::<Followed>()?.landscape.as_ref()
    }

    /// Brings a world's landscape up to date with its components and their files. Each problem is returned once.
    pub fn follow(world: &mut World, assets: &Assets, loading: Loading) -> Vec<Error> {
        let mut followed = std::mem::take(world.resources.get_or_insert_with(Followed::default));
        let mut new_problems = Vec::new();
        if followed.is_outdated(world, assets) {
            let known = std::mem::take(&mut followed.problems);
            Self::build(world, assets, loading, &mut followed);
            new_problems.extend(followed.problems.iter().filter(|it| !known.contains(it)).cloned());
        }
        *world.resources.get_or_insert_with(Followed::default) = followed;
        new_problems
    }

    fn build(world: &World, assets: &Assets, loading: Loading, followed: &mut Followed) {
        let all = world.in_order::<Described>();
        let carve = |&entity: &Entity| {
            Some((Carve::clone(&*world.ecs.get::<&Carve>(entity).ok()?), line_of(world, entity)?))
        };
        let mut builder = Builder {
            world,
            assets,
            loading,
            carves: all.iter().filter_map(carve).collect(),
            pools: all.iter().filter_map(|it| pool_of(world, *it)).collect(),
            problems: all.iter().filter_map(|it| misplaced(world, *it)).collect(),
            is_waiting: false,
        };
        builder.carves.sort_by_key(|(carve, _)| carve.depth > 0.0);
        let (mut grounds, mut watched) = (Vec::new(), FxHashSet::default());
        for &entity in &all {
            watched.extend(world.lineage(entity));
            if world.ecs.satisfies::<&Path>(entity) {
                watched.extend(world.children(entity));
            }
            let Ok(settings) = world.ecs.get::<&Terrain>(entity) else { continue };
            match builder.ground(entity, Terrain::clone(&settings)) {
                Ok(ground) => grounds.push(Arc::new(ground)),
                Err(error) => builder.problems.push(world.blame(entity, error)),
            }
        }
        let Builder { pools, problems, is_waiting, .. } = builder;
        followed.landscape =
            (!grounds.is_empty() || !pools.is_empty()).then(|| Self { grounds, pools }.into());
        (followed.watched, followed.problems, followed.is_waiting) =
            (watched.into(), problems, is_waiting);
    }

    /// The boxes of the world in which ground or solid plants differ between two.
    pub fn solid_changes(both: [Option<&Arc<Self>>; 2]) -> Vec<Bounds> {
        let [new, old] = both.map(|it| it.map_or(&[][..], |it| &it.grounds));
        let whole = |ground: &Ground| ground.reach_of(ground.grid.area());
        let gone = old.iter().filter(|it| new.iter().all(|other| other.entity != it.entity));
        let mut changes = Vec::from_iter(gone.map(|it| whole(it)));
        for ground in new {
            let before = old.iter().find(|it| it.entity == ground.entity);
            let is_alike = |before: &&Arc<Ground>| {
                let solid = |it: &&Planting| it.settings.solid;
                let [now, then] =
                    [ground, before].map(|it| Vec::from_iter(it.plantings.iter().filter(solid)));
                ground.settings.friction == before.settings.friction
                    && now.len() == then.len()
                    && now.iter().zip(then).all(|(a, b)| a.grows_as(b))
            };
            match before.filter(is_alike).and_then(|it| ground.changes_since(it)) {
                Some(areas) => changes.extend(
                    areas
                        .into_iter()
                        .filter(|it| !it.is_empty())
                        .map(|it| ground.reach_of(it.grown(2))),
                ),
                None => changes.extend([ground].into_iter().chain(before).map(|it| whole(it))),
            }
        }
        changes
    }

    /// The ground above or below a place. Of several terrains, the one whose surface is nearest counts.
    pub fn footing(&self, position: Vec3) -> Option<Footing<'_>> {
        let all = self.grounds.iter().filter_map(|ground| {
            let height = ground.height_at(ground.grid.from_world(position).xz())?;
            Some(Footing { ground, position: position.with_y(height + ground.grid.origin.y) })
        });
        all.min_by(|a, b| a.position.distance(position).total_cmp(&b.position.distance(position)))
    }

    /// The water that a place is in. Of several, the highest counts.
    pub fn water_at(&self, position: Vec3) -> Option<(&Pool, Wetting)> {
        let all = self.pools.iter().filter_map(|pool| Some((pool, pool.at(position)?)));
        all.max_by(|a, b| a.1.level.total_cmp(&b.1.level))
    }
}
