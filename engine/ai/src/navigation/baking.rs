//! From triangles to a navmesh, by Recast's method.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{UVec3, Vec3};
use rerecast::{Aabb3d, AreaType, ConfigBuilder, DetailNavmesh, HeightfieldBuilder, TriMesh};
use riposte_world::{Error, Result, fail};
use xxhash_rust::xxh3::Xxh3;

use super::{Navmesh, Paths};

/// Across the agent's radius.
const CELLS_PER_RADIUS: f32 = 3.0;
const MOST_CELLS_A_SIDE: f32 = 2000.0;
const MOST_LEVELS: f32 = 8000.0;
/// Joining them takes time with the square of their number.
const MOST_TRIANGLES: usize = 20_000;

/// The latest bakes. A rewind in the editor and each episode of a duel start the same scene again.
static KEPT: Mutex<Vec<(u64, Arc<Paths>)>> = Mutex::new(Vec::new());
const MOST_KEPT: usize = 4;

pub(super) fn bake(
    settings: &Navmesh,
    middle: Vec3,
    triangles: Vec<[Vec3; 3]>,
) -> Result<Arc<Paths>> {
    let mut hasher = Xxh3::new();
    hasher.update(format!("{settings:?}{middle}").as_bytes());
    triangles
        .as_flattened()
        .iter()
        .flat_map(|it| it.to_array())
        .for_each(|it| hasher.update(&it.to_le_bytes()));
    let (key, mut kept) = (hasher.digest(), KEPT.lock().unwrap_or_else(PoisonError::into_inner));
    let paths = match kept.iter().position(|it| it.0 == key) {
        Some(place) => kept.remove(place).1,
        None => Arc::new(join(rasterise(settings, middle, &triangles)?)?),
    };
    kept.truncate(MOST_KEPT - 1);
    kept.insert(0, (key, paths.clone()));
    Ok(paths)
}

fn rasterise(settings: &Navmesh, middle: Vec3, triangles: &[[Vec3; 3]]) -> Result<DetailNavmesh> {
    let half = settings.size.abs() / 2.0;
    let config = ConfigBuilder {
        cell_size_fraction: CELLS_PER_RADIUS,
        cell_height_fraction: 2.0 * CELLS_PER_RADIUS,
        agent_height: settings.height,
        agent_radius: settings.radius,
        walkable_climb: settings.step_height,
        walkable_slope_angle: settings.max_slope.to_radians(),
        aabb: Aabb3d { min: middle - half, max: middle + half },
        ..ConfigBuilder::default()
    };
    let config = config.build();
    let (widest, highest) =
        (MOST_CELLS_A_SIDE * config.cell_size, MOST_LEVELS * config.cell_height);
    if !(2.0 * half).cmple(Vec3::new(widest, highest, widest)).all()
        || half.min_element() < settings.radius
    {
        fail!(
            "at this radius, its size is from {} to {widest:.0} m a side, and {highest:.0} m high",
            2.0 * settings.radius
        );
    }
    let mut soup = TriMesh {
        vertices: triangles.as_flattened().iter().map(|it| (*it).into()).collect(),
        indices: (0..triangles.len() as u32).map(|it| UVec3::new(0, 1, 2) + 3 * it).collect(),
        area_types: vec![AreaType::NOT_WALKABLE; triangles.len()],
    };
    soup.mark_walkable_triangles(config.walkable_slope_angle);
    let field = HeightfieldBuilder {
        aabb: config.aabb,
        cell_size: config.cell_size,
        cell_height: config.cell_height,
    };
    let mut field = field.build().map_err(Error::new)?;
    field
        .populate_from_trimesh(soup, config.walkable_height, config.walkable_climb)
        .map_err(Error::new)?;
    let mut open =
        field.into_compact(config.walkable_height, config.walkable_climb).map_err(Error::new)?;
    open.erode_walkable_area(config.walkable_radius);
    open.build_distance_field();
    open.build_regions(0, config.min_region_area, config.merge_region_area).map_err(Error::new)?;
    let contours = open.build_contours(config.max_simplification_error, 0, config.contour_flags);
    let polygons =
        contours.into_polygon_mesh(config.max_vertices_per_polygon).map_err(Error::new)?;
    DetailNavmesh::new(
        &polygons,
        &open,
        config.detail_sample_dist,
        3.0 * config.detail_sample_max_error,
    )
    .map_err(Error::new)
}

fn join(detail: DetailNavmesh) -> Result<Paths> {
    match detail.triangles.len() {
        0 => fail!("finds no ground to walk on; the floor needs a `collider`, within the box"),
        1..=MOST_TRIANGLES => {}
        count => fail!("has {count} triangles, and the limit is {MOST_TRIANGLES}; make it smaller"),
    }
    let triangles = detail.meshes.iter().flat_map(|part| {
        let own = detail
            .triangles
            .iter()
            .skip(part.base_triangle_index as usize)
            .take(part.triangle_count as usize);
        own.map(|it| {
            it.map(|corner| detail.vertices[part.base_vertex_index as usize + usize::from(corner)])
        })
    });
    let triangles = triangles.collect();
    let mut mesh = polyanya::Mesh::try_from(detail).map_err(Error::new)?;
    mesh.set_search_delta(0.125).set_search_steps(9);
    Ok(Paths { mesh, triangles })
}
