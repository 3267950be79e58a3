//! Foliage, in chunks that are made as the eye comes near. A chunk's plants lie in the order of a tree of squares, so
//! one call draws any of those squares.

use std::{
    ops::Range,
    rc::Rc,
    sync::{Arc, LazyLock, Weak},
};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use riposte_assets::{AlphaMode, Material, Model};
use riposte_gpu::{Buffer, Frame, Result};
use riposte_terrain::{Area, Ground, Planting};
use riposte_world::Bounds;
use rustc_hash::FxHashMap;

use super::{Region, ahead::Ahead, stand_in};
use crate::{
    batches::{Batch, far_side},
    culling::{Acuity, Overlap, distance_to},
    gpu_model::GpuModels,
    gpu_primitive::GpuPrimitive,
    quality::Budget,
    variants::Deform,
    vertex::{PlantInstance, rows},
};

/// How many plots a chunk is wide.
const SIDE: i32 = 32;
/// A model with fewer triangles costs no more than its card would.
const FEWEST_TRIANGLES: usize = 64;
/// So many triangles cost less to draw than to sort out.
const LUMP: usize = 4096;
/// Chunks are started so many metres before they are needed.
const FORESIGHT: f32 = 12.0;

/// A chunk's plants, its `starts` and its `span`.
type Grown = (Vec<PlantInstance>, Vec<u16>, [f32; 2]);

/// Plants are not sorted, so what would blend is cut out.
pub(crate) fn as_solid(material: &Material) -> Material {
    let mut solid = material.clone();
    solid.transmission = Default::default();
    if solid.alpha == AlphaMode::Blend {
        solid.alpha = AlphaMode::Mask(0.5);
    }
    solid
}

/// A model, as foliage draws it.
pub(super) struct Kind {
    /// Each with the diagonal of its box.
    meshes: Vec<(Rc<GpuPrimitive>, f32)>,
    stand_in: Option<Rc<GpuPrimitive>>,
    triangles: usize,
}

/// By address, which the `Weak` keeps from being reused.
#[derive(Default)]
pub(super) struct Kinds(FxHashMap<*const Model, (Weak<Model>, Rc<Kind>)>);

impl Kinds {
    pub(super) fn prune(&mut self) {
        self.0.retain(|_, (model, _)| model.strong_count() > 0);
    }

    pub(super) fn get(
        &mut self,
        frame: &mut Frame,
        models: &mut GpuModels,
        source: &Arc<Model>,
    ) -> Result<Rc<Kind>> {
        if let Some((_, known)) = self.0.get(&Arc::as_ptr(source)) {
            return Ok(known.clone());
        }
        let mut model = source.flattened();
        model.materials = model.materials.iter().map(as_solid).collect();
        let triangles = model.primitives.iter().map(|it| it.indices.len() / 3).sum();
        let diagonals = model
            .primitives
            .iter()
            .map(|it| Bounds::around(it.positions.iter().copied()).size().length());
        let card = (triangles >= FEWEST_TRIANGLES)
            .then(|| models.upload_apart(frame, &stand_in::of(&model)))
            .transpose()?;
        let meshes = models.upload_apart(frame, &model)?.into_iter().zip(diagonals).collect();
        let kind = Rc::new(Kind { meshes, stand_in: card.and_then(|mut it| it.pop()), triangles });
        self.0.insert(Arc::as_ptr(source), (Arc::downgrade(source), kind.clone()));
        Ok(kind)
    }
}

/// The plot at a place in a chunk's order, from its corner. The place's bits go to X and Z in turn.
fn plot_at(place: usize) -> IVec2 {
    let gather = |bits: usize| {
        (0..SIDE.ilog2()).map(|bit| (bits >> (2 * bit) & 1) << bit).sum::<usize>() as i32
    };
    IVec2::new(gather(place), gather(place >> 1))
}

struct Chunk {
    instances: Buffer,
    /// For each plot, and after the last, how many plants come before it.
    starts: Vec<u16>,
    /// The lowest and the highest of its plants' feet.
    span: [f32; 2],
    /// Around its plants, in the world.
    bounds: Bounds,
}

/// One kind of foliage on one terrain.
pub(super) struct Plantation {
    /// Its place among the terrain's.
    index: usize,
    planting: Planting,
    kind: Rc<Kind>,
    /// None for one with no plants.
    chunks: FxHashMap<IVec2, Option<Chunk>>,
    ahead: Ahead<IVec2, Grown>,
    /// Those that have plants, in a fixed order.
    order: Vec<IVec2>,
    /// The eye that they were last chosen for.
    settled_at: Option<Vec3>,
    stand_in_pixels: f32,
}

/// Some plants that one call draws, and the distance that decides their detail.
struct Run {
    instances: Range<u32>,
    detail: (usize, f32),
    bounds: Bounds,
}

impl Plantation {
    pub(super) fn new(index: usize, planting: &Planting, kind: Rc<Kind>, budget: &Budget) -> Self {
        let (chunks, ahead, order, settled_at) = Default::default();
        Self {
            index,
            planting: planting.clone(),
            kind,
            chunks,
            ahead,
            order,
            settled_at,
            stand_in_pixels: budget.stand_in_pixels,
        }
    }

    pub(super) fn grows(&self, index: usize, planting: &Planting) -> bool {
        self.index == index && self.planting.grows_as(planting)
    }

    pub(super) fn casts_shadows(&self) -> bool {
        self.planting.settings.cast_shadows
    }

    pub(super) fn outdate(&mut self, ground: &Ground, changed: Area) {
        let chunks = self
            .planting
            .plots_between(ground.grid.spot(changed.min), ground.grid.spot(changed.max))
            .in_squares(SIDE);
        self.chunks.retain(|place, _| Area::at(*place).within(chunks).is_empty());
        self.ahead.retain(|place| Area::at(*place).within(chunks).is_empty());
        self.settled_at = None;
    }

    /// The first and the last spot of a square of plots.
    fn corners(&self, first: IVec2, side: i32) -> [Vec2; 2] {
        [first, first + side].map(|it| it.as_vec2() * self.planting.settings.spacing)
    }

    /// A box around where the plants of a square of plots stand.
    fn feet(&self, first: IVec2, side: i32, [low, high]: [f32; 2]) -> Bounds {
        let [min, max] = self.corners(first, side);
        Bounds { min: min.extend(low).xzy(), max: max.extend(high).xzy() }
    }

    /// How far a plant can reach from its foot.
    fn radius(&self) -> f32 {
        self.planting.bounds.min.abs().max(self.planting.bounds.max).length()
            * self.planting.largest()
    }

    fn chunks_within(&self, ground: &Ground, eye: Vec3, reach: f32) -> Vec<IVec2> {
        let all = ground.bounds();
        let around = self
            .planting
            .plots_between((eye - reach).max(all.min).xz(), (eye + reach).min(all.max).xz());
        let is_near = |place: &IVec2| {
            let [min, max] = self.corners(place * SIDE, SIDE);
            (eye.xz().clamp(min, max) - eye.xz()).extend((eye.y - all.max.y).max(0.0)).length()
                < reach
        };
        around.in_squares(SIDE).points().filter(is_near).collect()
    }

    /// `eye` is in the terrain's own space.
    pub(super) fn follow(
        &mut self,
        frame: &mut Frame,
        ground: &Arc<Ground>,
        eye: Vec3,
    ) -> Result<()> {
        if self.settled_at.replace(eye) == Some(eye) {
            return Ok(());
        }
        let reach = self.planting.reach() + 1.0;
        let [near, soon] = [reach, reach + FORESIGHT].map(|it| self.chunks_within(ground, eye, it));
        let mut known = std::mem::take(&mut self.chunks);
        self.chunks.extend(soon.iter().filter_map(|place| known.remove_entry(place)));
        let growing = |place: IVec2| {
            let (ground, index) = (ground.clone(), self.index);
            move || grow(&ground, index, place)
        };
        let missing = near.iter().filter(|it| !self.chunks.contains_key(it));
        let grown = Vec::from_iter(missing.map(|it| (*it, self.ahead.take(it, growing(*it)))));
        grown.par_iter().for_each(|it| _ = LazyLock::force(&it.1));
        for (place, work) in grown {
            let (plants, starts, span) = (&work.0, work.1.clone(), work.2);
            let bounds = self
                .feet(place * SIDE, SIDE, span)
                .grown(self.radius())
                .transformed(&ground.grid.place());
            let instances =
                (!plants.is_empty()).then(|| frame.upload_buffer("foliage", plants)).transpose()?;
            self.chunks.insert(
                place,
                instances.map(|instances| Chunk { instances, starts, span, bounds }),
            );
        }
        self.ahead.retain(|place| soon.contains(place));
        for &place in soon.iter().filter(|it| !self.chunks.contains_key(it)) {
            self.ahead.ask(place, growing(place));
        }
        self.order = near.into_iter().filter(|it| self.chunks[it].is_some()).collect();
        Ok(())
    }

    /// A number that is equal for distances at which it is drawn alike. The largest is its card's.
    fn detail(&self, acuity: &Acuity, distance: f32) -> usize {
        let scale = self.planting.settings.scale.element_sum() / 2.0;
        let pixels = acuity.pixels(self.planting.bounds.size().max_element() * scale, distance);
        if self.kind.stand_in.is_some() && pixels < self.stand_in_pixels {
            return usize::MAX;
        }
        self.kind
            .meshes
            .iter()
            .map(|(mesh, diagonal)| acuity.level(mesh, distance, diagonal * scale))
            .sum()
    }

    /// Detail is decided before anything is culled, so it is the same in every view.
    fn runs(
        &self,
        ground: &Ground,
        place: IVec2,
        chunk: &Chunk,
        (region, acuity): (Region, &Acuity),
    ) -> Vec<Run> {
        let (eye, reach, to_world) =
            (ground.grid.from_world(acuity.eye), self.planting.reach() + 1.0, ground.grid.place());
        let size = self.radius();
        let (mut runs, mut pending) = (Vec::<Run>::new(), vec![(0, SIDE, Overlap::Part, None)]);
        while let Some((first, side, overlap, detail)) = pending.pop() {
            let count = (side * side) as usize;
            let instances = u32::from(chunk.starts[first])..u32::from(chunk.starts[first + count]);
            let feet = self.feet(place * SIDE + plot_at(first), side, chunk.span);
            let (near, width) = (distance_to(feet, eye), feet.size().xz().length());
            if instances.is_empty() || near > reach {
                continue;
            }
            let bounds = feet.grown(size).transformed(&to_world);
            let overlap = if overlap == Overlap::Whole { overlap } else { region(bounds) };
            let detail = detail.or_else(|| {
                let own = self.detail(acuity, near);
                (side == 1 || width < near / 6.0 || own == self.detail(acuity, near + width))
                    .then_some((own, near))
            });
            let is_whole = overlap == Overlap::Whole && near + width / 2.0 < reach;
            let is_lump = |detail: usize| {
                instances.len() * if detail == usize::MAX { 2 } else { self.kind.triangles } <= LUMP
            };
            match (detail.filter(|it| is_whole || side == 1 || is_lump(it.0)), runs.last_mut()) {
                _ if overlap == Overlap::Nothing => {}
                (None, _) => pending.extend(
                    (0..4).rev().map(|it| (first + it * count / 4, side / 2, overlap, detail)),
                ),
                (Some(detail), Some(last))
                    if (last.detail.0, last.instances.end) == (detail.0, instances.start) =>
                {
                    last.instances.end = instances.end
                }
                (Some(detail), _) => runs.push(Run { instances, detail, bounds }),
            }
        }
        runs
    }

    pub(super) fn add_batches<'a>(
        &'a self,
        ground: &Ground,
        region: Region,
        (acuity, forward): (&Acuity, Vec3),
        batches: &mut Vec<Batch<'a>>,
    ) {
        let scale = self.planting.settings.scale.element_sum() / 2.0;
        for (place, chunk) in
            self.order.iter().filter_map(|it| Some((*it, self.chunks.get(it)?.as_ref()?)))
        {
            if region(chunk.bounds) == Overlap::Nothing {
                continue;
            }
            for Run { instances, detail, bounds } in
                self.runs(ground, place, chunk, (region, acuity))
            {
                let batch = |primitive: &'a Rc<GpuPrimitive>, level, deform| Batch {
                    primitive,
                    material: &primitive.material,
                    level,
                    deform,
                    mirrored: false,
                    kept: Some(&chunk.instances),
                    instances: instances.clone(),
                    depth: far_side(bounds, forward),
                };
                match self.kind.stand_in.as_ref().filter(|_| detail.0 == usize::MAX) {
                    Some(card) => batches.push(batch(card, 0, Deform::StandIn)),
                    None => batches.extend(self.kind.meshes.iter().map(|(mesh, diagonal)| {
                        batch(mesh, acuity.level(mesh, detail.1, diagonal * scale), Deform::Plant)
                    })),
                }
            }
        }
    }
}

fn grow(ground: &Ground, index: usize, place: IVec2) -> Grown {
    let (planting, to_world) = (&ground.plantings[index], ground.grid.place());
    let (settings, height) = (&planting.settings, planting.bounds.max.y.max(0.01));
    // What is taller bends by less of its height, and more slowly.
    let habit = Vec3::new(
        settings.sway * 0.03 * height.powf(-1.5),
        2.6 * height.powf(-0.3),
        planting.reach(),
    );
    let color = settings.color.to_linear();
    let (mut plants, mut starts, mut span) = (Vec::new(), vec![0], [f32::MAX, f32::MIN]);
    for plot in (0..(SIDE * SIDE) as usize).map(plot_at) {
        if let Some(plant) = ground.plant(index, place * SIDE + plot) {
            let own = (plant.chance * 97.0).fract() * 2.0 - 1.0;
            let tint = color
                * (0.75 + 0.5 * super::pages::mottling(plant.position.xz()))
                * (1.0 + own * Vec3::new(0.22, 0.14, 0.08));
            let tint = (tint * 127.5).extend(0.0).to_array().map(|it| it as u8);
            plants.push(PlantInstance { rows: rows(&(to_world * plant.place())), habit, tint });
            span = [span[0].min(plant.position.y), span[1].max(plant.position.y)];
        }
        starts.push(plants.len() as u16);
    }
    (plants, starts, span)
}
