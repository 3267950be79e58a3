//! Keeps navmeshes in line with the world.

use std::{collections::BTreeMap, hash::Hasher, sync::Arc};

use glam::{IVec2, Vec3};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use riposte_physics::{Character, Fixture, Physics};
use riposte_world::{Bounds, Entity, Error, Result, World, fail};

use crate::{
    Link, Navmesh, Paths, Profile,
    baking::{self, Area, Recipe},
    profile::{TILE, each_in},
};

/// How many tiles are baked again in one tick. It is a count and not a time, so that replays agree.
const TILES_A_TICK: usize = 2;
/// With something solid in them.
const MOST_TILES: usize = 50_000;

#[derive(Clone)]
struct Mesh {
    paths: Arc<Paths>,
    /// The tiles that are out of date, from the one that has been so longest.
    stale: IndexSet<IVec2>,
}

#[derive(Clone)]
struct Source {
    entity: Entity,
    settings: Navmesh,
    middle: Vec3,
    /// For a walker with no `character`.
    usual: Profile,
}

/// A world's navmeshes: one for each size of walker.
#[derive(Clone, Default)]
pub struct Navigation {
    source: Option<Source>,
    meshes: BTreeMap<Profile, Mesh>,
    areas: Vec<Area>,
    links: Vec<(Link, f32)>,
    baked_tiles: usize,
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
    fn mark(&mut self, bounds: Bounds, is_solid: bool) -> Result<()> {
        let (Paths { recipe, tiles, .. }, stale) = (&*self.paths, &mut self.stale);
        let under = tiles_near(recipe, bounds, recipe.profile.radius()).filter(|_| is_solid);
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

    /// Returns how many tiles it has baked.
    fn bake(
        &mut self,
        most: usize,
        physics: &Physics,
        areas: &[Area],
        links: &[(Link, f32)],
    ) -> usize {
        let count = most.min(self.stale.len());
        let mut jobs = IndexMap::<_, Vec<&Fixture>>::from_iter(
            self.stale.drain(..count).map(|it| (it, Vec::new())),
        );
        let Some([low, high]) =
            jobs.keys().map(|it| [*it; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        else {
            return 0;
        };
        let recipe = &self.paths.recipe;
        for fixture in physics.fixtures().filter(|it| it.stops(recipe.profile.presence)) {
            let Some([first, last]) = tiles_near(recipe, fixture.bounds, recipe.margin()) else {
                continue;
            };
            for tile in each_in([first.max(low), last.min(high)]) {
                jobs.get_mut(&tile).into_iter().for_each(|near| near.push(fixture));
            }
        }
        let bake = |(tile, near): (IVec2, Vec<_>)| (tile, baking::tile(recipe, tile, &near, areas));
        let baked = Vec::from_iter(jobs).into_par_iter().map(bake).collect();
        let paths = Arc::make_mut(&mut self.paths);
        paths.replace(baked);
        paths.place_links(links);
        paths.lowest_cost = areas.iter().filter_map(|area| area.cost).fold(1.0, f32::min);
        count
    }
}

impl Navigation {
    /// The navmesh that a game would bake for a world, if that has a `navmesh`.
    pub fn preview(world: &World) -> Result<Option<Arc<Paths>>> {
        let mut navigation = Self::default();
        navigation.sync(world, &mut Physics::default())?;
        Ok(navigation.usual().cloned())
    }

    /// The one whose `navmesh` has been baked.
    pub fn entity(&self) -> Option<Entity> {
        self.source.as_ref().map(|source| source.entity)
    }

    /// Follows the `navmesh` component. A new or a changed one is baked whole.
    pub fn sync(&mut self, world: &World, physics: &mut Physics) -> Result<()> {
        let first = world.in_order::<&Navmesh>().first().copied();
        let wanted =
            first.and_then(|it| Some((it, Navmesh::clone(&*world.ecs.get::<&Navmesh>(it).ok()?))));
        if wanted.as_ref().map(|it| (it.0, &it.1))
            == self.source.as_ref().map(|it| (it.entity, &it.settings))
        {
            return Ok(());
        }
        *self = Self::default();
        physics.forget_scenery();
        let Some((entity, settings)) = wanted else { return Ok(()) };
        physics.sync(world);
        physics.follow_scenery(true);
        let (middle, usual) = (
            world.world_transform(entity).translation.into(),
            Profile::new(&settings, None, physics.presence(None)),
        );
        self.source = Some(Source { entity, settings, middle, usual });
        (self.areas, self.links) = (Area::all(world), Link::placed(world));
        if self.prepare(world, physics, usual)?.tiles.is_empty()
            && physics.fixtures().next().is_some()
        {
            return Err(self.blame(
                world,
                Error::new(
                    "finds no ground to walk on; the floor needs a `collider`, within the box",
                ),
            ));
        }
        Ok(())
    }

    fn blame(&self, world: &World, error: Error) -> Error {
        world.blame(self.entity().unwrap_or(Entity::DANGLING), error.within("navmesh"))
    }

    /// Bakes all that is out of date now, with moving things where they are.
    pub fn bake(&mut self, world: &World, physics: &mut Physics) -> Result<()> {
        let has_moved =
            |it: &mut Source| it.middle != world.world_transform(it.entity).translation.into();
        self.source.take_if(has_moved);
        self.sync(world, physics)?;
        physics.sync(world);
        self.follow(world, physics, usize::MAX)
    }

    /// Follows the scenery, links and areas, and bakes a few tiles again. Call it once a tick.
    pub fn update(&mut self, world: &World, physics: &mut Physics) -> Result<()> {
        self.follow(world, physics, TILES_A_TICK)
    }

    fn follow(&mut self, world: &World, physics: &mut Physics, mut budget: usize) -> Result<()> {
        if self.source.is_none() {
            return Ok(());
        }
        let (areas, links, mut outcome) = (Area::all(world), Link::placed(world), Ok(()));
        let solids =
            physics.follow_scenery(budget == usize::MAX).into_iter().map(|bounds| (bounds, true));
        let mut changes = Vec::from_iter(solids);
        if areas != self.areas {
            let differing = [(&areas, &self.areas), (&self.areas, &areas)].into_iter();
            let differing =
                differing.flat_map(|(one, other)| one.iter().filter(|it| !other.contains(it)));
            changes.extend(differing.map(|area| (area.bounds, false)));
        }
        for mesh in self.meshes.values_mut() {
            outcome = outcome.and(
                changes.iter().try_for_each(|&(bounds, is_solid)| mesh.mark(bounds, is_solid)),
            );
            let baked = mesh.bake(budget, physics, &areas, &links);
            (budget, self.baked_tiles) = (budget - baked, self.baked_tiles + baked);
            if links != self.links {
                Arc::make_mut(&mut mesh.paths).place_links(&links);
            }
        }
        (self.areas, self.links) = (areas, links);
        outcome.map_err(|error| self.blame(world, error))
    }

    /// What a walker's navmesh is baked for; none if the scene has no `navmesh`.
    pub fn profile(
        &self,
        world: &World,
        physics: &Physics,
        walker: Option<Entity>,
    ) -> Option<Profile> {
        let source = self.source.as_ref()?;
        let own =
            |it: &Character| Profile::new(&source.settings, Some(it), physics.presence(walker));
        Some(
            walker
                .and_then(|it| world.ecs.get::<&Character>(it).ok())
                .map_or(source.usual, |it| own(&it)),
        )
    }

    /// The navmesh for a profile. The first call bakes it whole.
    pub fn prepare(
        &mut self,
        world: &World,
        physics: &Physics,
        profile: Profile,
    ) -> Result<&Arc<Paths>> {
        let Some(source) = &self.source else { fail!("the scene has no `navmesh`") };
        if !self.meshes.contains_key(&profile) {
            let paths = Paths::new(Recipe::new(&source.settings, source.middle, profile)).into();
            let mesh = self.meshes.entry(profile).or_insert(Mesh { paths, stale: IndexSet::new() });
            let marked = physics.fixtures().try_for_each(|fixture| mesh.mark(fixture.bounds, true));
            mesh.bake(usize::MAX, physics, &self.areas, &self.links);
            marked.map_err(|error| self.blame(world, error))?;
        }
        Ok(&self.meshes[&profile].paths)
    }

    /// The navmesh for a profile, if it has been [prepared](Self::prepare).
    pub fn paths(&self, profile: &Profile) -> Option<&Arc<Paths>> {
        self.meshes.get(profile).map(|mesh| &mesh.paths)
    }

    /// The navmesh of the `navmesh` component's own size.
    pub fn usual(&self) -> Option<&Arc<Paths>> {
        self.paths(&self.source.as_ref()?.usual)
    }

    /// How many tiles have been baked again since the start.
    pub fn baked_tiles(&self) -> usize {
        self.baked_tiles
    }

    /// How many tiles are waiting to be baked again.
    pub fn stale_tiles(&self) -> usize {
        self.meshes.values().map(|mesh| mesh.stale.len()).sum()
    }

    /// Feeds a hasher how far the baking has come. The tiles count once they affect a walker.
    pub fn hash_progress(&self, hasher: &mut dyn Hasher) {
        for mesh in self.meshes.values() {
            hasher.write_u32(mesh.paths.tiles.len() as u32);
            hasher.write_u32(mesh.stale.len() as u32);
        }
    }
}
