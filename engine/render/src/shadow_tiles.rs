//! Works out which parts of a shadow map must be drawn again: where something moves, or has moved.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};
use riposte_world::Bounds;

use crate::{
    batches::{Batch, Instances, sort_by_state},
    culling::{Acuity, Frustum},
    outdoors::Outdoors,
    scene::Item,
    stills::Stills,
};

/// With more changes than this, all of a tile is drawn.
const MOST_CHANGES: usize = 128;
/// Each patch draws the ground again.
const MOST_PATCHES: usize = 4;

/// A rectangle of a tile, in whole texels.
#[derive(Clone, Copy, PartialEq)]
struct Area {
    min: Vec2,
    max: Vec2,
}

impl Area {
    fn whole(side: f32) -> Self {
        Self { min: Vec2::ZERO, max: Vec2::splat(side) }
    }

    /// All that a box can cover.
    fn of(bounds: Bounds, world_to_clip: &Mat4, side: f32) -> Self {
        let corners = bounds.corners().map(|it| *world_to_clip * it.extend(1.0));
        if !corners.iter().all(|it| it.w > 0.0 && it.is_finite()) {
            return Self::whole(side);
        }
        let seen = Bounds::around(corners.map(|it| (it.xyz() / it.w + 1.0) * side / 2.0));
        let [min, max] = [seen.min.floor() - 1.0, seen.max.ceil() + 1.0]
            .map(|it| it.xy().max(Vec2::ZERO).min(Vec2::splat(side)));
        Self { min, max }
    }

    fn texels(self) -> f32 {
        (self.max - self.min).element_product()
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Adds it to the one of a few areas that it enlarges least, unless it is better off alone.
    fn add_to(self, areas: &mut Vec<Self>) {
        let (growth, is_full) =
            (|it: &Self| it.union(self).texels() - it.texels(), areas.len() >= MOST_PATCHES);
        match areas.iter_mut().min_by(|a, b| growth(a).total_cmp(&growth(b))) {
            _ if self.texels() <= 0.0 => {}
            Some(best) if is_full || growth(best) <= 2.0 * self.texels() => {
                *best = best.union(self)
            }
            _ => areas.push(self),
        }
    }

    /// What can cast a shadow into it.
    fn frustum(self, world_to_clip: &Mat4, side: f32) -> Frustum {
        let (scale, middle) = (side / (self.max - self.min), (self.min + self.max) / side - 1.0);
        Frustum::of(
            &(Mat4::from_scale(scale.extend(1.0))
                * Mat4::from_translation(-middle.extend(0.0))
                * *world_to_clip),
        )
    }
}

/// A view from a light, and where its tile is in the map.
#[derive(Clone, Copy)]
pub(crate) struct Tile {
    pub(crate) world_to_clip: Mat4,
    pub(crate) corner: [u32; 2],
}

/// What a tile holds once it has been drawn.
#[derive(Clone)]
pub(crate) struct Drawn {
    world_to_clip: Mat4,
    acuity: Acuity,
    /// Where loose things are in it.
    loose: Vec<Area>,
}

/// A part of a tile that is cleared and drawn again.
pub(crate) struct Patch<'a> {
    pub(crate) lens: usize,
    /// Of its tile.
    pub(crate) corner: [u32; 2],
    /// Its own corner in the map, and its size.
    pub(crate) area: [[u32; 2]; 2],
    pub(crate) casters: Vec<Batch<'a>>,
}

#[derive(Default)]
pub(crate) struct ShadowMap<'a> {
    pub(crate) tiles: Vec<Drawn>,
    pub(crate) patches: Vec<Patch<'a>>,
    /// Whether nothing of what it held is kept.
    pub(crate) is_all_new: bool,
}

/// All that casts shadows.
pub(crate) struct Casters<'i, 'a> {
    pub(crate) loose: Vec<&'i Item<'a>>,
    pub(crate) stills: &'a Stills,
    pub(crate) outdoors: &'a Outdoors,
    pub(crate) acuity: Acuity,
}

impl<'a> Casters<'_, 'a> {
    /// Tiles are `side` texels wide, and their lenses count from `first_lens`. `before` is what the map holds.
    pub(crate) fn plan(
        &self,
        tiles: &[Tile],
        (side, first_lens): (u32, usize),
        before: &[Drawn],
        instances: &mut Instances,
    ) -> ShadowMap<'a> {
        let (mut map, side) = (ShadowMap { is_all_new: true, ..ShadowMap::default() }, side as f32);
        let whole = vec![Area::whole(side)];
        for (index, &Tile { world_to_clip, corner }) in tiles.iter().enumerate() {
            let covered = Frustum::of(&world_to_clip);
            let add_areas = |boxes: &mut dyn Iterator<Item = Bounds>, mut areas: Vec<Area>| {
                for (count, bounds) in boxes.filter(|it| covered.touches(*it)).enumerate() {
                    if count >= MOST_CHANGES {
                        return whole.clone();
                    }
                    Area::of(bounds, &world_to_clip, side).add_to(&mut areas);
                }
                areas
            };
            let loose = add_areas(&mut self.loose.iter().map(|it| it.bounds), Vec::new());
            let kept = before
                .get(index)
                .filter(|it| it.world_to_clip == world_to_clip && it.acuity == self.acuity);
            let mut dirty = whole.clone();
            if let Some((kept, disturbed)) = kept.zip(self.stills.disturbed.as_ref()) {
                let mut areas = add_areas(&mut disturbed.iter().copied(), loose.clone());
                kept.loose.iter().for_each(|area| area.add_to(&mut areas));
                if areas.iter().map(|it| it.texels()).sum::<f32>() < 0.75 * side * side {
                    (dirty, map.is_all_new) = (areas, false);
                }
            }
            for area in dirty {
                let casters = self.batches(
                    &area.frustum(&world_to_clip, side),
                    world_to_clip.row(2).truncate(),
                    instances,
                );
                let origin = glam::UVec2::from(corner) + area.min.as_uvec2();
                let area = [origin.into(), (area.max - area.min).as_uvec2().into()];
                map.patches.push(Patch { lens: first_lens + index, corner, area, casters });
            }
            map.tiles.push(Drawn { world_to_clip, acuity: self.acuity, loose });
        }
        map
    }

    fn batches(&self, within: &Frustum, ahead: Vec3, instances: &mut Instances) -> Vec<Batch<'a>> {
        let mut batches = instances
            .grouped(self.loose.iter().copied().filter(|it| within.touches(it.bounds)), ahead);
        self.stills.add_batches(
            (|it| it.casts_shadow, |it| within.overlap(it)),
            (&self.acuity, ahead),
            &mut batches,
        );
        let region = |it| within.overlap(it);
        self.outdoors.add_ground(&region, ahead, &mut batches);
        self.outdoors.add_plants((true, &region), (&self.acuity, ahead), &mut batches);
        sort_by_state(&mut batches);
        batches
    }
}
