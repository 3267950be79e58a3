//! What roads and river beds do to the ground.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::{
    Area, Carve, Grid, TILE,
    noise::smoothstep,
    tiles::{POINTS, index_in_tile},
};

/// A bed rises to its path's height at this share of the way out, squared, so that its rim holds the water in.
const WATERLINE: f32 = 0.75;

/// A `carve` in a terrain's own space.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub(crate) settings: Carve,
    pub(crate) layer: Option<u8>,
    pub(crate) legs: Vec<[Vec3; 2]>,
}

/// What cuts have left on a point.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Cover {
    /// How far within the edge of a cut it is: 0 outside, 128 on the edge, and 255 well within.
    amount: u8,
    pub(crate) layer: Option<u8>,
}

impl Cover {
    pub(crate) fn share(self) -> f32 {
        f32::from(self.amount) / 255.0
    }
}

/// How far a spot is from a leg, seen from above, and how high the leg is there.
pub(crate) fn beside([from, to]: [Vec3; 2], spot: Vec2) -> (f32, f32) {
    let way = (to - from).xz();
    let share = ((spot - from.xz()).dot(way) / way.length_squared().max(1e-9)).clamp(0.0, 1.0);
    let nearest = from.lerp(to, share);
    (nearest.xz().distance(spot), nearest.y)
}

impl Cut {
    /// Over how many metres its cover fades, which must span two points.
    fn fade(grid: &Grid) -> f32 {
        2.0 * grid.spacing.max_element()
    }

    /// The points that a leg can change.
    pub(crate) fn area_of(&self, [from, to]: [Vec3; 2], grid: &Grid) -> Area {
        let reach = self.settings.width / 2.0 + self.settings.bank.max(Self::fade(grid));
        let cells = grid.cells_between(from.min(to).xz() - reach, from.max(to).xz() + reach);
        if cells.is_empty() { cells } else { Area { min: cells.min, max: cells.max + 1 } }
    }

    pub(crate) fn apply(
        &self,
        grid: &Grid,
        tile: IVec2,
        heights: &mut [f32],
        covers: &mut [Cover],
    ) {
        let Carve { width, depth, bank, .. } = self.settings;
        // The least distance, and a mean of the legs' heights. The nearest's alone would leave a step inside each bend.
        let mut found = vec![(f32::MAX, 0.0, 0.0); POINTS];
        let reach = width / 2.0 + bank.max(Self::fade(grid));
        let points_of = |leg| self.area_of(leg, grid).within(Area::of_square(tile, TILE)).points();
        for &leg in &self.legs {
            for point in points_of(leg) {
                let least = &mut found[index_in_tile(point)].0;
                *least = least.min(beside(leg, grid.spot(point)).0);
            }
        }
        for &leg in &self.legs {
            for point in points_of(leg) {
                let (least, sum, total) = &mut found[index_in_tile(point)];
                let (distance, height) = beside(leg, grid.spot(point));
                let nearness = (1.0 - (distance - *least) / (0.05 + 0.25 * *least)).max(0.0);
                let weight = nearness * nearness * f32::from(distance <= reach);
                (*sum, *total) = (*sum + height * weight, *total + weight);
            }
        }
        for (index, (distance, sum, total)) in
            found.into_iter().enumerate().filter(|it| it.1.2 > 0.0)
        {
            let (across, beyond) = ((2.0 * distance / width).min(1.0), distance - width / 2.0);
            let carved = sum / total + depth * (across * across / WATERLINE - 1.0);
            let own = smoothstep(0.0, bank.max(1e-3), beyond);
            heights[index] = carved * (1.0 - own) + heights[index] * own;
            let amount = (255.0 * (0.5 - beyond / Self::fade(grid))) as u8;
            if amount >= covers[index].amount && amount > 0 {
                covers[index] = Cover { amount, layer: self.layer.or(covers[index].layer) };
            }
        }
    }
}
