//! Keeps navmeshes in line with the world.

use std::{collections::BTreeMap, hash::Hasher, sync::Arc};

use glam::Vec3;
use riposte_physics::{Character, Physics};
use riposte_terrain::Landscape;
use riposte_world::{Entity, Error, Result, World, fail};

use crate::{
    Link, LinkKinds, Navmesh, Paths, Profile, Route,
    baking::{Area, Recipe},
    mesh::{Level, Mesh, open_country},
    overland::tiles_along,
};

/// How many tiles are baked again in one tick. It is a count and not a time, so that replays agree.
const TILES_A_TICK: usize = 2;
/// In open country, how much of a walker's way is baked ahead of it, in metres.
const LOOK_AHEAD: f32 = 20.0;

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
    landscape: Option<Arc<Landscape>>,
    baked_tiles: usize,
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
        self.landscape = Landscape::of(world).cloned();
        let has_solids = physics.fixtures().next().is_some()
            || self.landscape.as_ref().is_some_and(|it| !it.grounds.is_empty());
        let paths = self.prepare(world, physics, usual)?;
        if paths.tiles.is_empty() && paths.country.is_none() && has_solids {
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
        let landscape = Landscape::of(world);
        if landscape.map(Arc::as_ptr) != self.landscape.as_ref().map(Arc::as_ptr) {
            changes.extend(
                Landscape::solid_changes([landscape, self.landscape.as_ref()])
                    .into_iter()
                    .map(|it| (it, true)),
            );
            self.landscape = landscape.cloned();
            // One of the other sort is made anew when it is next asked for.
            self.meshes.retain(|_, mesh| {
                let (was_open, paths) = (mesh.is_open(), Arc::make_mut(&mut mesh.paths));
                paths.country = open_country(&paths.recipe, landscape);
                mesh.is_open() == was_open
            });
        }
        let level = Level { physics, landscape, areas: &areas, links: &links };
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
            if mesh.is_open() && budget < usize::MAX / 2 {
                self.baked_tiles += mesh.tend(level);
            } else {
                let baked = mesh.bake(budget, level);
                (budget, self.baked_tiles) = (budget - baked, self.baked_tiles + baked);
            }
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
            let landscape = self.landscape.as_ref();
            let mesh = self.meshes.entry(profile).or_insert(Mesh::new(
                Recipe::new(&source.settings, source.middle, profile),
                landscape,
            ));
            let mut solids = physics
                .fixtures()
                .map(|it| it.bounds)
                .chain(Landscape::solid_changes([landscape, None]));
            let marked = solids.try_for_each(|bounds| mesh.mark(bounds, true));
            mesh.bake(
                usize::MAX,
                Level { physics, landscape, areas: &self.areas, links: &self.links },
            );
            marked.map_err(|error| self.blame(world, error))?;
        }
        Ok(&self.meshes[&profile].paths)
    }

    /// Whether the navmesh for a profile is over open country, and so has tiles only where walkers are.
    pub fn is_open(&self, profile: &Profile) -> bool {
        self.meshes.get(profile).is_some_and(Mesh::is_open)
    }

    /// In open country, has the tiles baked that lie around a walker and along the start of its way. Call it for each in each tick.
    pub fn keep_near(&mut self, profile: &Profile, way: impl Iterator<Item = Vec3>) {
        if let Some(mesh) = self.meshes.get_mut(profile).filter(|it| it.is_open()) {
            mesh.need(tiles_along(profile, way, LOOK_AHEAD));
        }
    }

    /// As [`Paths::route`]. In open country, it first bakes what lies around both ends and along the start of the way.
    pub fn route(
        &mut self,
        world: &World,
        physics: &Physics,
        profile: Profile,
        [from, goal]: [Vec3; 2],
        kinds: LinkKinds,
    ) -> Result<Option<Route>> {
        const ROUNDS: usize = 8;
        let mut route = self.prepare(world, physics, profile)?.route(from, goal, kinds);
        let level = Level {
            physics,
            landscape: self.landscape.as_ref(),
            areas: &self.areas,
            links: &self.links,
        };
        let Some(mesh) = self.meshes.get_mut(&profile).filter(|it| it.is_open()) else {
            return Ok(route);
        };
        for _ in 0..ROUNDS {
            let corners = route.iter().flat_map(|it| &it.corners).map(|it| it.position);
            mesh.need(tiles_along(&profile, [from].into_iter().chain(corners), 3.0 * LOOK_AHEAD));
            mesh.need(tiles_along(&profile, [goal].into_iter(), 0.0));
            if !mesh.bake_missing(level) {
                break;
            }
            route = mesh.paths.route(from, goal, kinds);
        }
        Ok(route)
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
