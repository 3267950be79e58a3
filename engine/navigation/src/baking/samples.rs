//! A grid of places where a character can stand, and the steps between them that it can take.

use std::{collections::VecDeque, ops::Range};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::terrain::{Footing, Gap, Terrain};
use crate::{
    Profile,
    profile::{TILE, each_in},
};

/// How many cells beyond its tile the grid reaches, so that two tiles agree along their border.
pub(super) const PAD: i32 = 5;
const SIDE: i32 = TILE + 1 + 2 * PAD;

/// In turn, so that the opposite of each lies four on. The even ones are along the axes.
pub(super) const DIRECTIONS: [IVec2; 8] = [
    IVec2::X,
    IVec2::ONE,
    IVec2::Y,
    IVec2::new(-1, 1),
    IVec2::NEG_X,
    IVec2::NEG_ONE,
    IVec2::NEG_Y,
    IVec2::new(1, -1),
];
const NONE: u32 = u32::MAX;

/// Where a character stands.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub(super) soles: Vec3,
    pub(super) footing: Footing,
    /// How high its soles could rise.
    ceiling: f32,
}

impl Stance {
    pub(super) fn new(point: Vec2, gap: &Gap) -> Option<Self> {
        Some(Self {
            soles: Vec3::new(point.x, gap.floor, point.y),
            footing: gap.footing?,
            ceiling: gap.ceiling,
        })
    }
}

pub(super) struct Sample {
    /// Its point of the grid, from the tile's corner.
    pub(super) point: IVec2,
    pub(super) stance: Stance,
    /// Whether it stands off its point, to fit between walls.
    pub(super) is_squeezed: bool,
    /// How far it is from a ledge, up to the radius; negative if it hangs over.
    pub(super) room: f32,
    next: [u32; 8],
}

impl Sample {
    /// The sample that it can step to in one of the [`DIRECTIONS`].
    pub(super) fn next(&self, direction: usize) -> Option<usize> {
        Some(self.next[direction % 8]).filter(|it| *it != NONE).map(|it| it as usize)
    }

    pub(super) fn neighbours(&self) -> impl Iterator<Item = usize> + use<> {
        self.next.into_iter().filter(|it| *it != NONE).map(|it| it as usize)
    }

    pub(super) fn is_in_tile(&self) -> bool {
        self.point.min_element() >= 0 && self.point.max_element() <= TILE
    }

    /// Two tiles share the samples along their border, and only one owns them.
    pub(super) fn is_own(&self) -> bool {
        self.point.min_element() >= 0 && self.point.max_element() < TILE
    }
}

pub(super) struct Grid {
    /// Row by row.
    pub(super) samples: Vec<Sample>,
    /// The samples beyond which a character falls, each with the direction of that.
    pub(super) brinks: Vec<(usize, usize)>,
    gaps: Vec<Gap>,
    /// The samples and the gaps of each point.
    columns: Vec<(Range<usize>, Range<usize>)>,
}

/// Where a character fits beside a point, on ground that is too near to a wall.
fn squeezed(terrain: &mut Terrain, profile: &Profile, place: Vec2, ground: f32) -> Option<Stance> {
    let (cell, step) = (profile.cell(), profile.step_height());
    // What is too high to step on is a wall, but on stairs the steps ahead are not.
    for soles in [ground + (step - profile.radius()).min(0.0), ground + step] {
        let Some(clear) = terrain.squeeze(place, soles, 0.71 * cell).filter(|it| *it != place)
        else {
            continue;
        };
        let (push, within) = (clear - place, step + profile.radius() / 2.0);
        let beside = place
            + push.signum() * if push.x.abs() > push.y.abs() { Vec2::X } else { Vec2::Y } * cell;
        let is_clear = |point| terrain.squeeze(point, soles, 0.0).is_some();
        // A wide place has samples enough.
        if is_clear(beside)
            && is_clear(clear + push.normalize() * 1.5 * cell)
            && terrain
                .stand(beside, ground, 0.05)
                .is_some_and(|gap| gap.footing.is_some_and(|it| !it.is_edge))
        {
            return None;
        }
        if let Some(gap) = terrain.stand(clear, ground, within) {
            return Stance::new(clear, &gap);
        }
    }
    None
}

/// Whether a walker that strays a little meets an edge too high for it, as at the side of some stairs.
fn is_near_miss(terrain: &mut Terrain, profile: &Profile, a: &Stance, b: &Stance) -> bool {
    let (low, high) = if a.footing.contact.y < b.footing.contact.y { (a, b) } else { (b, a) };
    if low.footing.is_edge || !high.footing.is_edge {
        return false;
    }
    let outwards = (high.soles - high.footing.contact).xz().normalize_or_zero();
    let highest = low.footing.contact.y + profile.step_height() + 0.01;
    [0.5, -0.5].into_iter().any(|share| {
        let beside = high.soles.xz() + outwards.perp() * share * profile.cell();
        let footing =
            terrain.stand(beside, high.soles.y, profile.radius()).and_then(|it| it.footing);
        footing.is_some_and(|it| it.contact.y > highest)
    })
}

/// Whether a character gets from one to the other, and back. What is in doubt is halved `depth` times.
fn can_step(
    terrain: &mut Terrain,
    profile: &Profile,
    from: &Stance,
    to: &Stance,
    depth: u8,
) -> bool {
    let (way, [a, b]) = (to.soles - from.soles, [from.footing, to.footing]);
    if way.y.abs() > profile.step_height() + 2.0 * profile.cell() / terrain.lowest_normal {
        return false;
    }
    let is_level_with =
        |it: Footing| it.normal.y > 0.5 && way.dot(it.normal).abs() < 0.04 * way.length();
    if is_level_with(a) && is_level_with(b) {
        return true;
    }
    // Between two ledges that are nearly its own width apart, it slips through.
    let faces_other = a.is_edge && b.is_edge && a.normal.xz().dot(b.normal.xz()) < 0.0;
    if faces_other && a.contact.xz().distance(b.contact.xz()) > 1.9 * profile.radius() && depth == 0
    {
        return false;
    }
    let highest = from.soles.y.max(to.soles.y);
    // How high a sloping edge is, or an edge beside a slope, depends on just where it is met.
    let low = if a.contact.y < b.contact.y { a } else { b };
    let slope = if low.is_edge { 0.0 } else { low.normal.xz().length() / low.normal.y };
    let tilt = a.tilt.max(b.tilt).max(slope);
    let doubt = (tilt * profile.cell() / 2.0).min(profile.step_height() / 6.0);
    let is_step = (a.contact.y - b.contact.y).abs() <= profile.step_height() + 1e-3 - doubt;
    let has_headroom = highest <= from.ceiling.min(to.ceiling) + 0.01;
    // Rolling over one edge holds no surprise.
    let is_one_edge = a.is_edge
        && b.is_edge
        && (a.contact.y - b.contact.y).abs() < 1e-3
        && way.y.abs() < profile.cell() / 2.0
        && a.normal.xz().dot(b.normal.xz()) > 0.0;
    if depth == 0 || (is_one_edge && has_headroom) {
        // An edge that it barely touches is no foothold for the next, since a walker may miss it.
        let reach = a.contact.y.max(b.contact.y) - from.soles.y.min(to.soles.y);
        let is_well_up = reach <= profile.step_height() + profile.cell() / 4.0;
        let is_slope =
            !a.is_edge && !b.is_edge && way.y.abs() * terrain.lowest_normal <= way.xz().length();
        return is_slope
            || (is_step
                && has_headroom
                && is_well_up
                && !is_near_miss(terrain, profile, from, to));
    }
    let halfway = from.soles.midpoint(to.soles);
    let Some(point) = terrain.squeeze(halfway.xz(), highest, profile.cell() / 3.0) else {
        return false;
    };
    let middle = terrain.stand(point, halfway.y, way.y.abs() / 2.0 + profile.radius() / 2.0);
    middle.and_then(|gap| Stance::new(point, &gap)).is_some_and(|middle| {
        can_step(terrain, profile, from, &middle, depth - 1)
            && can_step(terrain, profile, &middle, to, depth - 1)
    })
}

/// The same along a straight line of several cells, which is looked at every half cell.
pub(super) fn can_walk(
    terrain: &mut Terrain,
    profile: &Profile,
    from: &Stance,
    to: &Stance,
) -> bool {
    let count = (2.0 * from.soles.xz().distance(to.soles.xz()) / profile.cell()).ceil() as u32;
    // In a dip between two edges, a walker that strays slips off.
    let (mut last, lowest) = (*from, from.soles.y.min(to.soles.y) - profile.cell() / 2.0);
    for step in 1..=count {
        let mut find = |height: f32| {
            let wanted = from.soles.lerp(to.soles, step as f32 / count as f32).xz();
            let point = terrain.squeeze(wanted, height, profile.cell() / 3.0)?;
            Stance::new(
                point,
                &terrain.stand(point, height, profile.step_height() + profile.cell())?,
            )
        };
        let next =
            if step == count { Some(*to) } else { find(last.soles.y).or_else(|| find(to.soles.y)) };
        match next
            .filter(|next| next.soles.y >= lowest && can_step(terrain, profile, &last, next, 1))
        {
            Some(next) => last = next,
            None => return false,
        }
    }
    true
}

impl Grid {
    pub(super) fn new(
        terrain: &mut Terrain,
        profile: &Profile,
        tile: IVec2,
        heights: [f32; 2],
    ) -> Self {
        let count = (SIDE * SIDE) as usize;
        let mut grid = Self {
            samples: Vec::with_capacity(count),
            brinks: Vec::new(),
            gaps: Vec::with_capacity(2 * count),
            columns: Vec::with_capacity(count),
        };
        let (mut cramped, is_wanted) =
            (Vec::new(), |height: f32| (heights[0]..=heights[1]).contains(&height));
        for point in each_in([IVec2::splat(-PAD), IVec2::splat(TILE + PAD)]) {
            let (place, first, first_gap) =
                (profile.place(tile * TILE + point), grid.samples.len(), grid.gaps.len());
            let sample = |stance, is_squeezed| Sample {
                point,
                stance,
                is_squeezed,
                room: profile.radius(),
                next: [NONE; 8],
            };
            grid.gaps.extend(terrain.column(place));
            let stances = grid.gaps[first_gap..]
                .iter()
                .filter(|gap| is_wanted(gap.floor))
                .filter_map(|gap| Stance::new(place, gap));
            grid.samples.extend(stances.map(|stance| sample(stance, false)));
            cramped.extend(terrain.cramped_floors().filter(|it| is_wanted(*it)));
            for ground in cramped.drain(..) {
                let is_known = |height: f32| {
                    grid.samples[first..]
                        .iter()
                        .any(|it| (it.stance.soles.y - height).abs() < profile.radius() / 2.0)
                };
                if !is_known(ground)
                    && let Some(stance) =
                        squeezed(terrain, profile, place, ground).filter(|it| !is_known(it.soles.y))
                    && !grid.samples[first..]
                        .iter()
                        .any(|it| can_step(terrain, profile, &it.stance, &stance, 2))
                {
                    grid.samples.push(sample(stance, true));
                }
            }
            grid.columns.push((first..grid.samples.len(), first_gap..grid.gaps.len()));
        }
        grid.connect(terrain, profile);
        grid.cut_pinches(terrain, profile);
        grid.measure_room(profile);
        grid
    }

    fn column(&self, point: IVec2) -> Option<&(Range<usize>, Range<usize>)> {
        let place = point + PAD;
        (place.min_element() >= 0 && place.max_element() < SIDE)
            .then(|| &self.columns[(place.y * SIDE + place.x) as usize])
    }

    /// The samples at a point.
    pub(super) fn at(&self, point: IVec2) -> Range<usize> {
        self.column(point).map_or(0..0, |it| it.0.clone())
    }

    fn connect(&mut self, terrain: &mut Terrain, profile: &Profile) {
        for from in 0..self.samples.len() {
            for (direction, offset) in DIRECTIONS[..4].iter().enumerate() {
                let Some((others, _)) = self.column(self.samples[from].point + offset) else {
                    continue;
                };
                let reaches = |to: &usize| {
                    let [a, b] = [from, *to].map(|it| &self.samples[it]);
                    b.next[direction + 4] == NONE
                        && can_step(terrain, profile, &a.stance, &b.stance, 2)
                };
                if let Some(to) = others.clone().find(reaches) {
                    (self.samples[from].next[direction], self.samples[to].next[direction + 4]) =
                        (to as u32, from as u32);
                }
            }
        }
    }

    /// Two corners may be too near to pass between, though there is room just before them and just after.
    fn cut_pinches(&mut self, terrain: &Terrain, profile: &Profile) {
        let is_beside_wall = Vec::from_iter(self.samples.iter().map(|it| it.next.contains(&NONE)));
        for from in (0..self.samples.len()).filter(|it| is_beside_wall[*it]) {
            for direction in 0..4 {
                let Some(to) = self.samples[from].next(direction).filter(|it| is_beside_wall[*it])
                else {
                    continue;
                };
                let [a, b] = [from, to].map(|it| self.samples[it].stance.soles);
                if terrain.squeeze(a.midpoint(b).xz(), a.y.max(b.y), profile.cell() / 3.0).is_none()
                {
                    (self.samples[from].next[direction], self.samples[to].next[direction + 4]) =
                        (NONE, NONE);
                }
            }
        }
    }

    fn measure_room(&mut self, profile: &Profile) {
        for index in 0..self.samples.len() {
            for direction in [0, 2, 4, 6] {
                let Sample { point, stance: Stance { soles, footing, .. }, next, .. } =
                    self.samples[index];
                let Some((_, gaps)) =
                    self.column(point + DIRECTIONS[direction]).filter(|_| next[direction] == NONE)
                else {
                    continue;
                };
                let overhang =
                    (soles - footing.contact).xz().dot(DIRECTIONS[direction].as_vec2()).max(0.0);
                // Over a narrow pit, the next place may hang less low from the far side.
                let hangs = footing.is_edge && overhang > profile.cell();
                let level = if hangs { footing.contact.y } else { soles.y };
                if self.gaps[gaps.clone()]
                    .iter()
                    .any(|gap| gap.floor < level - 0.01 && gap.ceiling >= soles.y)
                {
                    self.samples[index].room = self.samples[index].room.min(-overhang);
                    self.brinks.push((index, direction));
                }
            }
        }
        let mut waiting = VecDeque::from_iter(self.brinks.iter().map(|it| it.0));
        while let Some(index) = waiting.pop_front() {
            for (direction, offset) in DIRECTIONS.iter().enumerate() {
                let room = self.samples[index].room + offset.as_vec2().length() * profile.cell();
                if let Some(next) =
                    self.samples[index].next(direction).filter(|it| room < self.samples[*it].room)
                {
                    self.samples[next].room = room;
                    waiting.push_back(next);
                }
            }
        }
    }

    /// Cuts every step to and from the samples that are not kept.
    pub(super) fn keep(&mut self, kept: &[bool]) {
        (0..kept.len()).filter(|it| !kept[*it]).for_each(|index| self.cut_off(index));
    }

    pub(super) fn cut_off(&mut self, index: usize) {
        for (direction, next) in
            std::mem::replace(&mut self.samples[index].next, [NONE; 8]).into_iter().enumerate()
        {
            if next != NONE {
                self.samples[next as usize].next[(direction + 4) % 8] = NONE;
            }
        }
    }
}
