//! Light volumes: which count in a picture, and their probes on the GPU. This matches `shaders/volumes.wesl`.

mod baking;
mod scenery;

use std::{rc::Rc, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, UVec3, Vec2, Vec3};
use half::f16;
use riposte_assets::{Assets, ProbeGrid};
use riposte_gpu::{Format, Frame, Image, Result};
use riposte_world::{Entity, LightVolume, Transform, World};

use crate::{
    Aids,
    vertex::{Rows, rows},
};
pub use baking::bake_volumes;

/// The nearest count. It matches `shaders/view.wesl`.
pub(crate) const MOST_VOLUMES: usize = 8;
/// Of probes in their atlas.
const COLUMNS: usize = 256;
const SIDE: usize = ProbeGrid::SIDE;

/// Matches `Volume` in `shaders/view.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct VolumeUniform {
    world_to_grid: Rows,
    counts: UVec3,
    first: u32,
    cell: Vec3,
    intensity: f32,
}

/// Where a volume's box is.
struct Placement {
    place: Transform,
    size: Vec3,
}

impl Placement {
    fn of(world: &World, entity: Entity, volume: &LightVolume) -> Self {
        let place = Transform::from_matrix(&world.displayed(entity));
        Self { place, size: (volume.size * place.scale).abs().max(Vec3::splat(0.01)) }
    }

    /// Its probes are at whole numbers there.
    fn grid_to_world(&self, counts: UVec3) -> Affine3A {
        let cell = self.size / counts.as_vec3();
        Affine3A::from_rotation_translation(self.place.rotation, self.place.position)
            * Affine3A::from_translation((cell - self.size) / 2.0)
            * Affine3A::from_scale(cell)
    }
}

/// That of a texel of a probe's map, as `from_octahedron` in `shaders/atlas.wesl` has it.
fn direction_of(texel: usize) -> Vec3 {
    let place =
        Vec2::new((texel % SIDE) as f32, (texel / SIDE) as f32) / (SIDE - 1) as f32 * 2.0 - 1.0;
    let up = 1.0 - place.abs().element_sum();
    let level =
        if up < 0.0 { (1.0 - Vec2::new(place.y, place.x).abs()) * place.signum() } else { place };
    Vec3::new(level.x, up, level.y).normalize()
}

/// The light on a surface that faces some way, from that on the six which face along the axes.
fn light_towards(sides: &[Vec3; 6], normal: Vec3) -> Vec3 {
    (0..3)
        .map(|axis| sides[2 * axis + usize::from(normal[axis] < 0.0)] * normal[axis] * normal[axis])
        .sum()
}

/// The smallest first.
#[derive(Default)]
pub(crate) struct Volumes(pub(crate) Vec<(VolumeUniform, Arc<ProbeGrid>)>);

impl Volumes {
    pub(crate) fn read(world: &World, eye: Vec3, aids: &Aids) -> Self {
        let read = |entity: Entity| {
            let volume = world.ecs.get::<&LightVolume>(entity).ok()?;
            let (grid, placement) = (
                world.resources.get::<Assets>()?.for_show::<ProbeGrid>(&volume.file)?,
                Placement::of(world, entity, &volume),
            );
            let (counts, gap) = (
                grid.counts,
                placement.place.position.distance(eye) - placement.size.length() / 2.0,
            );
            let (world_to_grid, cell) = (
                rows(&placement.grid_to_world(counts).inverse()),
                placement.size / counts.as_vec3(),
            );
            Some((
                gap,
                (
                    VolumeUniform {
                        world_to_grid,
                        counts,
                        first: 0,
                        cell,
                        intensity: volume.intensity,
                    },
                    grid,
                ),
            ))
        };
        let mut all = Vec::from_iter(
            world
                .in_order::<&LightVolume>()
                .into_iter()
                .filter(|it| !aids.hidden.contains(it))
                .filter_map(read),
        );
        if all.len() > MOST_VOLUMES {
            all.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let mut all = Vec::from_iter(all.into_iter().take(MOST_VOLUMES).map(|it| it.1));
        let room = |it: &VolumeUniform| (it.cell * it.counts.as_vec3()).element_product();
        all.sort_by(|a, b| {
            room(&a.0).total_cmp(&room(&b.0)).then(Arc::as_ptr(&a.1).cmp(&Arc::as_ptr(&b.1)))
        });
        let mut first = 0;
        for (uniform, grid) in &mut all {
            (uniform.first, first) = (first, first + grid.probes.len() as u32);
        }
        Self(all)
    }
}

/// The atlas, and the grids that it holds, each with the diagonal of its cells.
#[derive(Default)]
pub(crate) struct ProbeMaps(Option<Rc<Image>>, Vec<(Arc<ProbeGrid>, f32)>);

impl ProbeMaps {
    pub(crate) fn follow(
        &mut self,
        frame: &mut Frame,
        volumes: &Volumes,
    ) -> Result<Option<Rc<Image>>> {
        let wanted = Vec::from_iter(
            volumes.0.iter().map(|(uniform, grid)| (grid.clone(), uniform.cell.length())),
        );
        let is_same = wanted.len() == self.1.len()
            && wanted
                .iter()
                .zip(&self.1)
                .all(|(a, b)| Arc::ptr_eq(&a.0, &b.0) && (a.1 / b.1 - 1.0).abs() < 1e-3);
        if is_same {
            return Ok(self.0.clone());
        }
        let probes = Vec::from_iter(
            wanted
                .iter()
                .flat_map(|(grid, diagonal)| grid.probes.iter().map(move |it| (it, diagonal))),
        );
        let (size, directions) = (
            [COLUMNS * SIDE, probes.len().div_ceil(COLUMNS) * SIDE],
            Vec::from_iter((0..SIDE * SIDE).map(direction_of)),
        );
        let mut texels = vec![[0_u16; 4]; size[0] * size[1]];
        for (index, (probe, diagonal)) in probes.iter().enumerate() {
            for (texel, direction) in directions.iter().enumerate() {
                let (x, y) =
                    (index % COLUMNS * SIDE + texel % SIDE, index / COLUMNS * SIDE + texel / SIDE);
                let sight = f32::from(probe.sight[texel]) / 255.0 * ProbeGrid::REACH * **diagonal;
                let numbers = light_towards(&probe.light, *direction).extend(sight).to_array();
                texels[y * size[0] + x] =
                    numbers.map(|it| f16::from_f32(it.clamp(0.0, f16::MAX.into())).to_bits());
            }
        }
        let upload = || {
            frame.upload_texture(
                "light volumes",
                size.map(|it| it as u32),
                Format::HDR,
                bytemuck::cast_slice(&texels),
            )
        };
        *self = Self((!texels.is_empty()).then(upload).transpose()?.map(Rc::new), wanted);
        Ok(self.0.clone())
    }
}
