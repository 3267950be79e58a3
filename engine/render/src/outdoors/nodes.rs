//! Terrain as a tree of squares, each with as many cells, and finer towards the eye. Before a square gives way to a
//! coarser one, its vertices slide on to that one's, so detail changes with no jump and leaves no crack.

use std::{rc::Rc, sync::Arc};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use riposte_gpu::{Buffer, Frame, Result};
use riposte_terrain::{Area, Ground};
use riposte_world::Bounds;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Region, pages::Pages};
use crate::{
    batches::{Batch, far_side},
    culling::Overlap,
    gpu_material::SharedMaps,
    gpu_primitive::{Geometry, GpuPrimitive},
    variants::Deform,
    vertex::{TerrainInstance, TerrainVertex, rows},
};

/// How many cells a square is wide.
pub(super) const CELLS: i32 = 32;
/// Squares that would be needed with this factor on the detail are made ahead, a few in each picture.
const FORESIGHT: f32 = 1.15;
const AHEAD: usize = 2;

/// At level 0 its cells are the terrain's own, and each level doubles them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Square {
    pub(super) level: u32,
    pub(super) place: IVec2,
}

impl Square {
    /// Its points, some of which may lie beyond the terrain.
    pub(super) fn area(self) -> Area {
        let side = CELLS << self.level;
        Area { min: self.place * side, max: (self.place + 1) * side }
    }

    /// Whether a change at some points can show in it.
    pub(super) fn shows(self, changed: Area) -> bool {
        !self.area().grown(1 << self.level).within(changed).is_empty()
    }

    fn width(self, ground: &Ground) -> f32 {
        (CELLS << self.level) as f32 * ground.grid.spacing.max_element()
    }
}

fn root_of(ground: &Ground) -> Square {
    let across = ground.grid.cells.max_element().cast_unsigned().div_ceil(CELLS as u32);
    Square { level: across.next_power_of_two().ilog2(), place: IVec2::ZERO }
}

/// Visits each square with whether it is drawn, and not split. `eye.y` is how far above all of the terrain that is.
fn select(ground: &Ground, (eye, detail): (Vec3, f32), mut visit: impl FnMut(Square, bool)) {
    let mut pending = vec![root_of(ground)];
    while let Some(square) = pending.pop() {
        let Area { min, max } = square.area();
        if min.cmpge(ground.grid.cells).any() {
            continue;
        }
        let nearest = eye.xz().clamp(ground.grid.spot(min), ground.grid.spot(ground.clamp(max)));
        let is_split = square.level > 0
            && (nearest - eye.xz()).extend(eye.y).length() < detail * square.width(ground);
        visit(square, !is_split);
        if is_split {
            pending.extend(
                Area::of_square(square.place, 2)
                    .points()
                    .map(|place| Square { level: square.level - 1, place }),
            );
        }
    }
}

fn vertices(ground: &Ground, square: Square, detail: f32) -> Vec<TerrainVertex> {
    let (step, width) = (1 << square.level, square.width(ground));
    // No finer square reaches to where it starts, and no coarser one to where it ends.
    let slide = if square == root_of(ground) {
        Vec2::new(1e30, 2e30)
    } else {
        Vec2::new(detail + 1.43, 1.99 * detail) * width
    };
    let vertex = |offset: IVec2| {
        let point = square.area().min + offset * step;
        let coarse = ground.position(square.area().min + (offset & !1) * step);
        TerrainVertex {
            position: ground.position(point),
            normal: ground.normal(ground.clamp(point), step),
            coarse,
            slide,
        }
    };
    Area::of_square(IVec2::ZERO, CELLS + 1).points().map(vertex).collect()
}

struct Node {
    primitive: GpuPrimitive,
    /// In the world.
    bounds: Bounds,
}

#[derive(Default)]
pub(super) struct Nodes {
    all: FxHashMap<Square, Node>,
    pages: Pages,
    drawn: Vec<Square>,
    indices: Option<Rc<Buffer>>,
    instance: Option<Buffer>,
    /// The eye for which all that is needed, and all that may soon be, has been made.
    settled_at: Option<Vec3>,
}

impl Nodes {
    pub(super) fn clear(&mut self) {
        (self.all, self.settled_at) = Default::default();
        self.pages.retain(|_| false);
    }

    pub(super) fn outdate(&mut self, changed: Area) {
        self.pages.retain(|square| !square.shows(changed));
        self.all.retain(|square, _| !square.shows(changed) && self.pages.has(*square));
        self.settled_at = None;
    }

    /// `eye` is in the terrain's own space.
    pub(super) fn follow(
        &mut self,
        frame: &mut Frame,
        shared: &mut SharedMaps,
        ground: &Arc<Ground>,
        (eye, detail): (Vec3, f32),
    ) -> Result<()> {
        if self.pages.follow_layers(frame, ground)? {
            (self.all, self.settled_at) = Default::default();
        }
        let eye = eye.with_y((eye.y - ground.bounds().max.y).max(0.0));
        if self.settled_at == Some(eye) {
            return Ok(());
        }
        self.instance = Some(frame.upload_buffer(
            "a terrain's place",
            &[TerrainInstance { rows: rows(&ground.grid.place()), eye }],
        )?);
        self.drawn.clear();
        select(ground, (eye, detail), |square, is_drawn| {
            self.drawn.extend(is_drawn.then_some(square))
        });
        let mut missing =
            Vec::from_iter(self.drawn.iter().copied().filter(|it| !self.all.contains_key(it)));
        let (mut kept, mut spare) =
            (FxHashSet::default(), if missing.is_empty() { AHEAD } else { 0 });
        let mut is_settled = true;
        select(ground, (eye, detail * FORESIGHT), |square, _| {
            kept.extend([square, super::pages::owner(square)]);
            if !self.all.contains_key(&square) {
                is_settled = false;
                if self.pages.prepare(ground, square) && spare > 0 {
                    spare -= 1;
                    missing.push(square);
                }
            }
        });
        self.all.retain(|square, _| kept.contains(square));
        self.pages.retain(|square| kept.contains(&square));
        self.settled_at = is_settled.then_some(eye);
        self.make(frame, shared, ground, (&missing, detail))
    }

    fn make(
        &mut self,
        frame: &mut Frame,
        shared: &mut SharedMaps,
        ground: &Arc<Ground>,
        (squares, detail): (&[Square], f32),
    ) -> Result<()> {
        let indices = match &self.indices {
            Some(known) => known.clone(),
            None => {
                let corners = Area::of_square(IVec2::ZERO, CELLS).points().flat_map(|cell| {
                    Ground::TRIANGLES.as_flattened().iter().map(move |it| cell + it)
                });
                let numbers = Vec::from_iter(corners.map(|it| (it.y * (CELLS + 1) + it.x) as u32));
                self.indices
                    .insert(frame.upload_buffer("a terrain's indices", &numbers)?.into())
                    .clone()
            }
        };
        self.pages.make(frame, ground, squares)?;
        let meshes: Vec<_> = squares.par_iter().map(|it| vertices(ground, *it, detail)).collect();
        for (&square, mesh) in squares.iter().zip(meshes) {
            let geometry = Geometry {
                vertices: frame.upload_buffer("a terrain's vertices", &mesh)?.into(),
                indices: indices.clone(),
            };
            let material = self.pages.material(frame, shared, ground, square)?;
            let primitive = GpuPrimitive::of_geometry(
                geometry,
                (6 * CELLS * CELLS) as u32,
                material,
                shared.serial(),
            );
            let bounds =
                Bounds::around(mesh.iter().map(|it| it.position)).transformed(&ground.grid.place());
            self.all.insert(square, Node { primitive, bounds });
        }
        Ok(())
    }

    pub(super) fn add_batches<'a>(
        &'a self,
        region: Region,
        forward: Vec3,
        batches: &mut Vec<Batch<'a>>,
    ) {
        let nodes = self.drawn.iter().filter_map(|it| self.all.get(it));
        batches.extend(nodes.filter(|it| region(it.bounds) != Overlap::Nothing).map(
            |Node { primitive, bounds }| Batch {
                primitive,
                material: &primitive.material,
                level: 0,
                deform: Deform::Terrain,
                mirrored: false,
                kept: self.instance.as_ref(),
                instances: 0..1,
                depth: far_side(*bounds, forward),
            },
        ));
    }
}
