//! Terrain and its solid plants. Rapier has colliders only for the chunks of it that a body is near,
//! so a large world costs no more than a small one. Queries ask the terrain itself.

use std::{collections::BTreeMap, sync::Arc};

use glam::{IVec2, Vec3};
use rapier3d::{
    parry::{
        query,
        shape::{Capsule, Shape, TriMeshFlags, Triangle},
    },
    prelude::{ColliderBuilder, ColliderHandle, Pose, RigidBodyHandle},
};
use riposte_terrain::{Area, Ground, Landscape, Trunk};
use riposte_world::{Bounds, Entity, TICK_SECONDS, World};

use crate::{
    Filter, Hit, Physics,
    casts::{Pill, cast_options},
    mirror::Role,
    owners::user_data,
};

/// About how wide a chunk is, in metres, and the most cells that it is wide.
const CHUNK: f32 = 16.0;
/// How near a body must come to a chunk, in metres.
const MARGIN: f32 = 1.5;
/// For how many ticks a chunk stays after that.
const LINGERS: u64 = 120;
/// Something that spans more chunks meets only those around its middle.
const WIDEST: i32 = 16;

#[derive(Clone)]
struct Chunk {
    colliders: Vec<ColliderHandle>,
    bounds: Bounds,
    needed_at: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Land {
    pub(crate) landscape: Option<Arc<Landscape>>,
    chunks: BTreeMap<(Entity, [i32; 2]), Chunk>,
    /// The bodies that have been made or teleported since the latest step.
    pub(crate) arrivals: Vec<RigidBodyHandle>,
}

fn chunk_side(ground: &Ground) -> i32 {
    (CHUNK / ground.grid.spacing.max_element()).clamp(1.0, CHUNK) as i32
}

/// Around the middle of its cells, where its numbers are small and so exact.
fn mesh_of(ground: &Ground, cells: Area) -> Option<ColliderBuilder> {
    let (points, middle) =
        (Area { min: cells.min, max: cells.max + 1 }, ground.position(cells.min));
    let index = |point: IVec2| {
        ((point.y - points.min.y) * (points.max.x - points.min.x + 1) + point.x - points.min.x)
            as u32
    };
    let solid = cells.points().filter(|cell| !ground.is_hole(*cell));
    let triangles =
        solid.flat_map(|cell| Ground::TRIANGLES.map(|corners| corners.map(|it| index(cell + it))));
    let positions = points.points().map(|it| ground.position(it) - middle).collect();
    let mesh = ColliderBuilder::trimesh_with_flags(
        positions,
        triangles.collect(),
        TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED,
    );
    Some(
        mesh.ok()?
            .position(Pose::from_parts(ground.grid.to_world(middle), ground.grid.turn))
            .friction(ground.settings.friction),
    )
}

fn shape_of(trunk: &Trunk) -> (Capsule, Pose) {
    (Capsule::new_y(trunk.half_height, trunk.radius), Pose::from_translation(trunk.middle))
}

fn nearer(a: &Hit, b: &Hit) -> std::cmp::Ordering {
    a.distance.total_cmp(&b.distance)
}

impl Physics {
    pub(crate) fn follow_landscape(&mut self, world: &World) {
        let new = Landscape::of(world);
        if new.map(Arc::as_ptr) == self.land.landscape.as_ref().map(Arc::as_ptr) {
            return;
        }
        self.layer_names.groups("default", &[]);
        let changes = Landscape::solid_changes([new, self.land.landscape.as_ref()]);
        self.drop_chunks(|chunk| changes.iter().any(|it| it.meets_from_above(chunk.bounds)));
        let [now, before] = [new, self.land.landscape.as_ref()].map(|it| {
            Vec::from_iter(
                it.iter().flat_map(|it| &it.pools).map(|it| (it.bounds, it.settings.clone())),
            )
        });
        self.land.landscape = new.cloned();
        // It is also made anew after a rewind, which must wake nothing.
        if changes.is_empty() && now == before {
            return;
        }
        for body in self.bodies.values() {
            self.rapier.bodies[body.handle].wake_up(true);
            if !changes.is_empty() {
                self.land.arrivals.push(body.handle);
            }
        }
    }

    fn drop_chunks(&mut self, goes: impl Fn(&Chunk) -> bool) {
        for (_, chunk) in self.land.chunks.extract_if(.., |_, chunk| goes(chunk)) {
            chunk.colliders.into_iter().for_each(|it| drop(self.rapier.remove_collider(it)));
        }
    }

    /// Around all that each body may reach in this tick.
    fn reaches(&self) -> Vec<Bounds> {
        let walks = self.bodies.values().filter_map(|body| match &body.role {
            Role::Character(walker) => {
                Some((body.handle, walker.wish.length() + walker.drift.length() * TICK_SECONDS))
            }
            Role::Rigid(_) => None,
        });
        let dynamic = self.rapier.bodies.iter().filter(|it| it.1.is_dynamic());
        let falls =
            dynamic.map(|(handle, body)| (handle, 2.0 * TICK_SECONDS * body.linvel().length()));
        let reach = |(handle, way): (RigidBodyHandle, f32)| {
            let body = &self.rapier.bodies[handle];
            let boxes = body.colliders().iter().map(|it| self.rapier.colliders[*it].compute_aabb());
            Bounds::around(boxes.flat_map(|it| [it.mins, it.maxs]))
                .including(body.translation())
                .grown(way + MARGIN)
        };
        walks.chain(falls).map(reach).collect()
    }

    /// Gives Rapier the ground that bodies are near, and takes away the rest.
    pub(crate) fn lay_ground(&mut self) {
        let arrivals = std::mem::take(&mut self.land.arrivals);
        let Some(landscape) = self.land.landscape.clone() else { return };
        arrivals.into_iter().for_each(|body| self.unbury(&landscape, body));
        let (reaches, now) = (self.reaches(), self.ticks);
        for ground in &landscape.grounds {
            let (side, widest) = (chunk_side(ground), ground.trunk_reach().x);
            for cells in reaches
                .iter()
                .map(|it| ground.grid.cells_under(it.grown(widest)))
                .filter(|it| !it.is_empty())
            {
                let chunks = cells.in_squares(side);
                for place in
                    chunks.within(Area::at((chunks.min + chunks.max) / 2).grown(WIDEST)).points()
                {
                    let key = (ground.entity, place.to_array());
                    if let Some(known) = self.land.chunks.get_mut(&key) {
                        known.needed_at = now;
                    } else {
                        let all = Area { min: IVec2::ZERO, max: ground.grid.cells - 1 };
                        let chunk =
                            self.add_chunk(ground, Area::of_square(place, side).within(all));
                        self.land.chunks.insert(key, chunk);
                    }
                }
            }
        }
        self.drop_chunks(|chunk| chunk.needed_at + LINGERS < now);
    }

    fn add_chunk(&mut self, ground: &Ground, cells: Area) -> Chunk {
        let trunks = ground.trunks_in(cells).into_iter().map(|it| {
            (
                it.entity,
                ColliderBuilder::capsule_y(it.half_height, it.radius).translation(it.middle),
            )
        });
        let groups = self.layer_names.groups("default", &[]);
        let all = mesh_of(ground, cells).map(|it| (ground.entity, it)).into_iter().chain(trunks);
        let add = |(entity, it): (Entity, ColliderBuilder)| {
            self.add_collider(user_data(entity, Some(entity)), it.collision_groups(groups), None)
        };
        Chunk {
            colliders: all.map(add).collect(),
            bounds: ground.reach_of(cells),
            needed_at: self.ticks,
        }
    }

    /// What has been put under the ground, and not in a cave, would fall for ever.
    fn unbury(&mut self, landscape: &Landscape, handle: RigidBodyHandle) {
        let Some(body) = self.rapier.bodies.get(handle) else { return };
        let Some(collider) = body.colliders().first().map(|it| &self.rapier.colliders[*it]) else {
            return;
        };
        let (position, is_character) = (body.translation(), crate::owners::is_character(collider));
        let Some(surface) = landscape.footing(position).map(|it| it.position) else { return };
        let extent = collider.shape().compute_aabb(
            &(body.position() * collider.position_wrt_parent().copied().unwrap_or_default()),
        );
        if surface.y < position.y + 0.05 || !(is_character || body.is_dynamic()) {
            return;
        }
        let filter = Filter { ignore_characters: true, ignore_dynamic: true, ..Filter::default() };
        if extent.maxs.y > surface.y
            || self.cast_ray(position + Vec3::Y * 0.01, Vec3::NEG_Y, 1000.0, filter).is_none()
        {
            let lifted = position.with_y(surface.y + position.y - extent.mins.y);
            self.rapier.bodies[handle].set_translation(lifted, true);
        }
    }

    fn grounds(&self, filter: Filter) -> impl Iterator<Item = &Ground> {
        let is_met = move |_: &_| {
            self.layer_names.known("default").is_some_and(|it| filter.layers.0.intersects(it))
        };
        self.land.landscape.iter().filter(is_met).flat_map(|it| &it.grounds).map(|it| &**it)
    }

    /// `direction` is of length 1.
    pub(crate) fn cast_ray_at_land(
        &self,
        [from, direction]: [Vec3; 2],
        length: f32,
        filter: Filter,
    ) -> Option<Hit> {
        let hit = |entity, (distance, normal)| Hit {
            entity,
            distance,
            point: from + direction * distance,
            normal,
        };
        let hits = self.grounds(filter).flat_map(|ground| {
            let surface = ground.cast_ray(from, direction, length).map(|it| hit(ground.entity, it));
            let surface = surface.filter(|it| filter.ignore != Some(it.entity));
            let length = surface.map_or(length, |it| it.distance);
            let trunk = ground.first_trunk(
                [from, direction],
                length,
                Vec3::ZERO,
                |Trunk { entity, middle, half_height, radius, .. }| {
                    let found = Pill { middle, half_height, radius }.cast(from, direction)?;
                    (found.0 <= length && filter.ignore != Some(entity))
                        .then(|| (found.0, hit(entity, found)))
                },
            );
            [surface, trunk.map(|it| it.1)]
        });
        hits.flatten().min_by(nearer)
    }

    pub(crate) fn cast_shape_at_land(
        &self,
        (shape, start): (&dyn Shape, &Pose),
        direction: Vec3,
        length: f32,
        filter: Filter,
    ) -> Option<Hit> {
        let reach = Vec3::splat(shape.compute_local_bounding_sphere().radius);
        let cast = |entity, other: &dyn Shape, pose: Pose| {
            let found = query::cast_shapes(
                &pose,
                Vec3::ZERO,
                other,
                start,
                direction,
                shape,
                cast_options(length),
            )
            .ok()??;
            let hit = Hit {
                entity,
                distance: found.time_of_impact,
                point: pose * found.witness1,
                normal: pose.rotation * found.normal1,
            };
            (filter.ignore != Some(entity)).then_some((hit.distance, hit))
        };
        let hits = self.grounds(filter).flat_map(|ground| {
            let own =
                [ground.grid.from_world(start.translation), ground.grid.turn.inverse() * direction];
            let surface = ground.first_along(own, length, reach, |cells| {
                let hits = ground.triangles(cells).filter_map(|corners| {
                    let (triangle, pose) = placed_triangle(ground, corners);
                    cast(ground.entity, &triangle, pose)
                });
                hits.min_by(|a, b| nearer(&a.1, &b.1))
            });
            let trunk =
                ground.first_trunk([start.translation, direction], length, reach, |trunk| {
                    let (capsule, pose) = shape_of(&trunk);
                    cast(trunk.entity, &capsule, pose)
                });
            [surface, trunk]
        });
        hits.flatten().map(|it| it.1).min_by(nearer)
    }

    pub(crate) fn overlap_land(
        &self,
        (shape, pose): (&dyn Shape, &Pose),
        filter: Filter,
    ) -> Vec<Entity> {
        let (aabb, mut found) = (shape.compute_aabb(pose), Vec::new());
        let bounds = Bounds { min: aabb.mins, max: aabb.maxs };
        let meets = |other: &dyn Shape, place: &Pose| {
            query::intersection_test(place, other, pose, shape).is_ok_and(|it| it.intersecting)
        };
        for ground in self.grounds(filter) {
            let mut triangles = ground
                .triangles(ground.grid.cells_under(bounds))
                .map(|it| placed_triangle(ground, it));
            found.extend(
                triangles
                    .any(|(triangle, place)| meets(&triangle, &place))
                    .then_some(ground.entity),
            );
            let is_met = |trunk: &Trunk| {
                let (capsule, place) = shape_of(trunk);
                meets(&capsule, &place)
            };
            found.extend(ground.trunks_near(bounds).into_iter().filter(is_met).map(|it| it.entity));
        }
        found.retain(|it| filter.ignore != Some(*it));
        found
    }
}

fn placed_triangle(ground: &Ground, [a, b, c]: [Vec3; 3]) -> (Triangle, Pose) {
    (
        Triangle::new(Vec3::ZERO, b - a, c - a),
        Pose::from_parts(ground.grid.to_world(a), ground.grid.turn),
    )
}
