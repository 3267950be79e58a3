//! Bakes one tile. A tile depends on nothing but its recipe and the triangles near it.
//!
//! A capsule is set down at each point of a grid. Open cells are joined into rectangles, and what is
//! left is thinned to threads. No step traces an outline or cuts it into triangles, so none can fail.

mod bridges;
mod cache;
mod face;
mod jumps;
mod patches;
mod pockets;
mod rectangles;
mod samples;
mod strides;
mod terrain;
mod threads;
mod walker;

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use glam::{Affine3A, IVec2, Vec3, Vec3Swizzles};
use riposte_physics::{Fixture, Surface};
use riposte_terrain::Ground;
use riposte_world::{Bounds, World};

use crate::{Link, NavArea, Navmesh, Profile, polygon::Polygon, profile::TILE};
use face::Facet;
use samples::{Grid, PAD};
use terrain::Terrain;

/// A `nav_area`, in the world.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Area {
    /// From the world to a cube from -1 to 1.
    inverse: Affine3A,
    pub(crate) bounds: Bounds,
    /// None if it is shut.
    pub(crate) cost: Option<f32>,
}

impl Area {
    pub(crate) fn all(world: &World) -> Vec<Self> {
        let of = |entity| {
            let area = world.ecs.get::<&NavArea>(entity).ok()?;
            let matrix = world.world_transform(entity) * Affine3A::from_scale(area.size / 2.0);
            let bounds = Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }.transformed(&matrix);
            Some(Self {
                inverse: matrix.inverse(),
                bounds,
                cost: area.walkable.then_some(area.cost),
            })
        };
        world
            .in_order::<&NavArea>()
            .into_iter()
            .filter_map(of)
            .filter(|it| it.inverse.is_finite())
            .collect()
    }

    /// One that is set on the ground, or sunk into it, holds the soles that stand there.
    fn holds(&self, point: Vec3, margin: f32) -> bool {
        let margins = self.inverse.matrix3.abs() * Vec3::new(margin, 0.1, margin);
        self.inverse.transform_point3(point).abs().cmple(1.0 + margins).all()
    }
}

/// What all tiles of a mesh are baked by.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub(crate) profile: Profile,
    pub(crate) bounds: Bounds,
    /// The limits down, across and up.
    jumps: [f32; 3],
}

impl Recipe {
    pub(crate) fn new(navmesh: &Navmesh, middle: Vec3, profile: Profile) -> Self {
        let half = navmesh.size.abs() / 2.0;
        // A link ends in the next tile at the furthest.
        let across = navmesh.jump_across.min(0.75 * TILE as f32 * profile.cell());
        Self {
            profile,
            bounds: Bounds { min: middle - half, max: middle + half },
            jumps: [navmesh.jump_down, across, navmesh.jump_up],
        }
    }

    /// From how far beyond its border a triangle can change a tile, in metres.
    pub(crate) fn margin(&self) -> f32 {
        (PAD as f32 * self.profile.cell()).max(self.jumps[1] + self.profile.radius())
            + 2.5 * self.profile.radius()
    }

    /// The box with all that can change a tile.
    fn surroundings(&self, tile: IVec2) -> Bounds {
        let [min, max] = [tile, tile + 1].map(|it| self.profile.place(it * TILE));
        Bounds {
            min: (min - self.margin()).extend(-1e7).xzy(),
            max: (max + self.margin()).extend(1e7).xzy(),
        }
    }
}

/// A way from one polygon of a tile to another.
pub(crate) struct Portal {
    pub(crate) polygons: [u32; 2],
    pub(crate) ends: [Vec3; 2],
}

/// Where a polygon lies along a tile's border.
pub(crate) struct Rim {
    pub(crate) polygon: u32,
    /// In points of the grid along the border.
    pub(crate) span: [i32; 2],
    pub(crate) ends: [Vec3; 2],
}

#[derive(Default)]
pub(crate) struct Tile {
    pub(crate) polygons: Vec<Polygon>,
    pub(crate) portals: Vec<Portal>,
    /// On the sides towards +X, +Z, -X and -Z.
    pub(crate) rims: [Vec<Rim>; 4],
    /// Those from the ledges within it.
    pub(crate) links: Vec<Link>,
}

/// All that a tile is baked from. Whichever thread first asks for the tile bakes it.
pub(crate) struct Job {
    recipe: Recipe,
    pub(crate) place: IVec2,
    facets: Vec<Facet>,
    areas: Vec<Area>,
    tile: OnceLock<Arc<Tile>>,
}

/// What is solid near a tile.
#[derive(Clone, Copy)]
pub(crate) struct Solids<'a> {
    pub(crate) fixtures: &'a [&'a Fixture],
    pub(crate) grounds: &'a [Arc<Ground>],
}

impl Job {
    pub(crate) fn new(recipe: &Recipe, place: IVec2, solids: Solids, areas: &[Area]) -> Self {
        let (within, mut facets) = (recipe.surroundings(place), Vec::new());
        let is_near = |bounds: Bounds| {
            bounds.min.cmple(within.max).all() && bounds.max.cmpge(within.min).all()
        };
        for (solid, fixture) in (0..).zip(solids.fixtures) {
            let (first, rounding) = (facets.len(), fixture.rounding());
            fixture.triangles(within, |corners, surface| {
                let facet = Facet { corners, solid, surface, rounding };
                if is_near(facet.bounds()) {
                    facets.push(facet);
                }
            });
            facets[first..].sort_by_key(|facet| facet.surface as u8);
        }
        let (level, mut solid) = (
            Bounds { min: within.min.with_y(0.0), max: within.max.with_y(0.0) },
            solids.fixtures.len() as u32,
        );
        for ground in solids.grounds {
            let triangles = ground
                .triangles(ground.grid.cells_under(level))
                .map(|it| it.map(|it| ground.grid.to_world(it)));
            facets.extend(triangles.map(|corners| Facet {
                corners,
                solid,
                surface: Surface::Open,
                rounding: 0.0,
            }));
            for trunk in ground.trunks_near(level) {
                let [low, high] =
                    [-1.0, 1.0].map(|side| trunk.middle + Vec3::Y * side * trunk.half_height);
                solid += 1;
                facets.push(Facet {
                    corners: [low, high, high],
                    solid,
                    surface: Surface::Round,
                    rounding: trunk.radius,
                });
            }
            solid += 1;
        }
        let areas = areas.iter().filter(|area| is_near(area.bounds)).cloned().collect();
        Self { recipe: recipe.clone(), place, facets, areas, tile: OnceLock::new() }
    }

    pub(crate) fn tile(&self) -> Arc<Tile> {
        let (Self { recipe, place, facets, .. }, areas) = (self, Vec::from_iter(&self.areas));
        let get = || {
            cache::get_or_bake(recipe, *place, facets, &areas, || {
                bake(recipe, *place, facets, &areas)
            })
        };
        self.tile.get_or_init(get).clone()
    }
}

fn bake(recipe: &Recipe, tile: IVec2, facets: &[Facet], areas: &[&Area]) -> Tile {
    let (Recipe { profile, bounds, .. }, within) = (recipe, recipe.surroundings(tile));
    let mut terrain = Terrain::new(facets, profile, within.min.xz(), within.size().x);
    let mut grid = Grid::new(&mut terrain, profile, tile, [bounds.min.y - 0.01, bounds.max.y]);
    let mut links = jumps::find(&mut terrain, recipe, &grid);
    let area_at = |point: Vec3| {
        areas
            .iter()
            .rfind(|area| area.holds(point, if area.cost.is_some() { 0.0 } else { profile.cell() }))
    };
    let is_near_open = threads::near_open_ground(&grid, profile.radius());
    let mut kept = Vec::from_iter(grid.samples.iter().enumerate().map(|(index, sample)| {
        let soles = sample.stance.soles;
        let is_stray = sample.is_squeezed && sample.neighbours().next().is_none();
        (!is_stray || pockets::is_whole_floor(&grid, profile, index))
            && sample.room > -profile.cell() / 2.0
            && soles.xz().clamp(bounds.min.xz(), bounds.max.xz()) == soles.xz()
            && area_at(soles).is_none_or(|area| area.cost.is_some())
    }));
    grid.keep(&kept);
    let is_open = |[from, to]: [Vec3; 2]| {
        let areas = [0.25, 0.5, 0.75].map(|share| area_at(from.lerp(to, share)));
        areas.iter().flatten().all(|area| area.cost.is_some())
    };
    let patches = patches::number(&grid);
    let is_in_pocket = pockets::find(&grid, &patches, profile.radius(), &is_near_open);
    let strides =
        strides::find(&mut terrain, recipe, (&grid, tile), (&kept, &patches), &links, is_open);
    links.extend(strides);

    // A stride or a pocket may reach into the next tile, so the samples beyond the border go only now.
    kept.iter_mut().zip(&grid.samples).for_each(|(kept, sample)| *kept &= sample.is_in_tile());
    grid.keep(&kept);
    let cost_at = |point| area_at(point).and_then(|area| area.cost).unwrap_or(1.0);
    let (mut pieces, covered) = rectangles::build(&grid, profile.radius(), cost_at);
    let mut bridges = bridges::find(&mut terrain, profile, &grid, &kept);
    bridges.retain(|ends| is_open(ends.map(|it| grid.samples[it].stance.soles)));
    let knots =
        threads::thin(&mut grid, &kept, &covered, is_near_open.clone(), &is_in_pocket, &bridges);
    let is_fringe = |index: usize| is_near_open[index] && !grid.samples[index].is_squeezed;
    threads::build(
        &grid,
        &mut pieces,
        (knots, &bridges),
        &covered,
        is_fringe,
        profile.cell(),
        cost_at,
    );

    // Samples come row by row, so the first and the last that two things share are its ends.
    let (mut portals, mut rims) = (BTreeMap::new(), [(); 4].map(|()| BTreeMap::new()));
    for sharing in pieces.outlines.chunk_by(|a, b| a.0 == b.0) {
        let (point, soles) =
            (grid.samples[sharing[0].0].point, grid.samples[sharing[0].0].stance.soles);
        for (place, &(_, polygon)) in sharing.iter().enumerate() {
            for &(_, other) in &sharing[..place] {
                let polygons = [other, polygon];
                let portal =
                    portals.entry(polygons).or_insert(Portal { polygons, ends: [soles; 2] });
                // A thread may meet a polygon at both of its ends, and has only those.
                if polygons.iter().all(|it| !pieces.polygons[*it as usize].is_thread()) {
                    portal.ends[1] = soles;
                }
            }
            let sides = [
                (point.x == TILE, point.y),
                (point.y == TILE, point.x),
                (point.x == 0, point.y),
                (point.y == 0, point.x),
            ];
            for (rims, (_, along)) in rims.iter_mut().zip(sides).filter(|it| it.1.0) {
                let key = (
                    polygon,
                    if pieces.polygons[polygon as usize].is_thread() { along } else { 0 },
                );
                let rim =
                    rims.entry(key).or_insert(Rim { polygon, span: [along; 2], ends: [soles; 2] });
                (rim.span[1], rim.ends[1]) = (along, soles);
            }
        }
    }
    let (portals, rims) =
        (portals.into_values().collect(), rims.map(|it| it.into_values().collect()));
    Tile { polygons: pieces.polygons, portals, rims, links }
}
