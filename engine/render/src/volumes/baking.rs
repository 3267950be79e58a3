//! Bakes light volumes, by tracing rays on the processor. Each ray is traced once. What it meets is lit by a probe that
//! sees it, so further bounces only pass light between probes.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, UVec3, Vec3};
use rayon::prelude::*;
use riposte_assets::{BakedProbe, ProbeGrid};
use riposte_world::{Entity, Error, LightVolume, Result, World};

use super::{Placement, direction_of, light_towards, scenery::Scenery};

/// For each probe.
const RAYS: usize = 512;
const BOUNCES: usize = 8;
/// A probe that sees the backs of things in more of its rays is inside a solid.
const MOST_BACKS: usize = RAYS / 4;

/// Where a ray has met a surface that a probe lights. It is small, since there are millions.
struct Bounce {
    ray: u16,
    probe: u16,
    normal: [i8; 3],
    albedo: [u8; 3],
}

struct Grid<'a> {
    scenery: &'a Scenery,
    counts: UVec3,
    to_world: Affine3A,
    turn: Quat,
    /// Spread evenly over all directions, in the box's space.
    rays: Vec<Vec3>,
    /// For each probe, whether it is outside all solids.
    is_free: Vec<bool>,
}

impl Grid<'_> {
    fn position(&self, index: usize) -> Vec3 {
        let (index, counts) = (index as u32, self.counts);
        self.to_world.transform_point3(
            UVec3::new(index % counts.x, index / counts.x % counts.y, index / counts.x / counts.y)
                .as_vec3(),
        )
    }

    /// Adds the light along a ray to that on six sides.
    fn gather(&self, sides: &mut [Vec3; 6], ray: usize, light: Vec3) {
        for (axis, along) in self.rays[ray].to_array().into_iter().enumerate() {
            sides[2 * axis + usize::from(along < 0.0)] += light * along.abs() * 4.0 / RAYS as f32;
        }
    }

    /// The nearest probe that sees a point of a surface. None if that lies outside the box.
    fn probe_for(&self, position: Vec3, normal: Vec3) -> Option<Option<usize>> {
        let (point, last) = (
            self.to_world.inverse().transform_point3(position + normal * 0.05),
            (self.counts - 1).as_vec3(),
        );
        if point.distance(point.clamp(Vec3::splat(-0.5), last + 0.5)) > 0.3 {
            return None;
        }
        let corners =
            riposte_world::Bounds { min: point.floor(), max: point.floor() + 1.0 }.corners();
        let mut corners = corners.map(|it| it.clamp(Vec3::ZERO, last));
        corners.sort_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
        let mut indices = corners.into_iter().map(|it| {
            it.as_uvec3().dot(UVec3::new(1, self.counts.x, self.counts.x * self.counts.y)) as usize
        });
        Some(indices.find(|&index| {
            let (way, distance) = (self.position(index) - position).normalize_and_length();
            self.is_free[index]
                && way.dot(normal) > 0.0
                && self.scenery.is_clear((position, normal), way, distance)
        }))
    }

    /// A probe with only the light that comes straight from the sky, from what glows, and from what lamps shine on.
    fn look(&self, index: usize) -> (BakedProbe, Vec<Bounce>) {
        let (mut probe, mut bounces, from) =
            (<BakedProbe as bytemuck::Zeroable>::zeroed(), Vec::new(), self.position(index));
        if !self.is_free[index] {
            return (probe, bounces);
        }
        let reach = ProbeGrid::REACH * self.to_world.transform_vector3(Vec3::ONE).length();
        probe.sight = std::array::from_fn(|texel| {
            let hit = self.scenery.cast(from, self.turn * direction_of(texel), reach);
            hit.map_or(255, |it| ((it.distance / reach * 255.0) as u8).max(1))
        });
        for (ray, direction) in self.rays.iter().map(|it| self.turn * *it).enumerate() {
            let light = match self.scenery.cast(from, direction, f32::MAX) {
                None => self.scenery.sky_light(direction),
                Some(hit) if hit.is_back => Vec3::ZERO,
                Some(hit) => {
                    let position = from + direction * hit.distance;
                    let (mut arriving, source) = (
                        self.scenery.direct_light(position, hit.normal),
                        self.probe_for(position, hit.normal),
                    );
                    if let Some(Some(probe)) = source {
                        let normal = (self.turn.inverse() * hit.normal)
                            .to_array()
                            .map(|it| (it * 127.0) as i8);
                        let albedo = hit.albedo.to_array().map(|it| (it * 255.0 + 0.5) as u8);
                        bounces.push(Bounce {
                            ray: ray as u16,
                            probe: probe as u16,
                            normal,
                            albedo,
                        });
                    } else if source.is_none() {
                        // Beyond the box, one ray says how much of the sky it has.
                        let way = (hit.normal + self.rays[(ray * 197 + index * 31) % RAYS])
                            .normalize_or(hit.normal);
                        if self.scenery.is_clear((position, hit.normal), way, f32::MAX) {
                            arriving += self.scenery.sky_light(way);
                        }
                    }
                    hit.emitted + hit.albedo * arriving
                }
            };
            self.gather(&mut probe.light, ray, light);
        }
        (probe, bounces)
    }

    fn bake(mut self) -> ProbeGrid {
        let all = 0..self.counts.element_product() as usize;
        let backs = |index| {
            self.rays
                .iter()
                .step_by(4)
                .filter(|it| {
                    self.scenery
                        .cast(self.position(index), self.turn * **it, f32::MAX)
                        .is_some_and(|it| it.is_back)
                })
                .count()
        };
        self.is_free =
            all.clone().into_par_iter().map(|index| 4 * backs(index) <= MOST_BACKS).collect();
        let (first, bounces): (Vec<_>, Vec<_>) =
            all.into_par_iter().map(|index| self.look(index)).unzip();
        let mut probes = first.clone();
        for _ in 0..BOUNCES {
            let next = |(probe, bounces): (&BakedProbe, &Vec<Bounce>)| {
                let mut probe = *probe;
                for bounce in bounces {
                    let normal = Vec3::from(bounce.normal.map(f32::from)).normalize_or_zero();
                    let light = light_towards(&probes[usize::from(bounce.probe)].light, normal)
                        * Vec3::from(bounce.albedo.map(f32::from))
                        / 255.0;
                    self.gather(&mut probe.light, bounce.ray.into(), light);
                }
                probe
            };
            probes = first.par_iter().zip(&bounces).map(next).collect();
        }
        ProbeGrid { counts: self.counts, probes }
    }
}

/// The probes of each of a presented world's light volumes. It needs no GPU. Skinned models, foliage and water are left out.
pub fn bake_volumes(world: &World) -> Result<Vec<(Entity, ProbeGrid)>> {
    let mut wanted = Vec::new();
    for entity in world.in_order::<&LightVolume>() {
        let volume = world.ecs.get::<&LightVolume>(entity).map_err(Error::new)?;
        let placement = Placement::of(world, entity, &volume);
        let counts = (placement.size / volume.spacing).round().max(Vec3::ONE);
        if counts.element_product() > ProbeGrid::MOST_PROBES as f32 {
            let cause = format!(
                "light_volume: it would have {} probes, and the limit is {}; raise its `spacing`",
                counts.element_product(),
                ProbeGrid::MOST_PROBES
            );
            return Err(world.blame(entity, Error::new(cause)));
        }
        wanted.push((entity, placement, counts.as_uvec3()));
    }
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let ray = |index: usize| {
        let up = 1.0 - (2 * index + 1) as f32 / RAYS as f32;
        (glam::Vec2::from_angle(index as f32 * 0.618_034 * TAU) * (1.0 - up * up).sqrt()).extend(up)
    };
    let (scenery, rays) = (&Scenery::of(world), Vec::from_iter((0..RAYS).map(ray)));
    let bake = |(entity, placement, counts): (Entity, Placement, UVec3)| {
        let (to_world, turn) = (placement.grid_to_world(counts), placement.place.rotation);
        (
            entity,
            Grid { scenery, counts, to_world, turn, rays: rays.clone(), is_free: Vec::new() }
                .bake(),
        )
    };
    Ok(wanted.into_iter().map(bake).collect())
}
