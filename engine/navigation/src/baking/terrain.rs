//! Where an upright capsule fits among triangles. It answers as the character controller would.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use riposte_physics::Surface;

use super::face::{Face, Facet, Touch, covers};
use crate::{Profile, polygon::distance_to_line, profile::each_in};

/// How many cells a bin of triangles is wide.
const BIN: f32 = 4.0;
/// The capsule is this much slimmer than the character, so that a gap of its very width is open.
const EASE: f32 = 0.004;
/// The gap that the controller keeps from everything, in metres.
const SKIN: f32 = 0.02;
/// How far past an edge the controller looks at the surface, in metres.
const BEYOND: f32 = 0.02;

/// What a capsule rests on.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub(super) contact: Vec3,
    pub(super) normal: Vec3,
    pub(super) is_edge: bool,
    /// The tangent of the slope beyond an edge that it is climbing, and else 0.
    pub(super) tilt: f32,
}

/// A range of heights at which a capsule's soles can be.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub(super) floor: f32,
    pub(super) ceiling: f32,
    /// None if it would slide off the floor.
    pub(super) footing: Option<Footing>,
}

impl Gap {
    pub(super) fn holds(&self, height: f32) -> bool {
        (self.floor..=self.ceiling).contains(&height)
    }
}

/// The heights of soles that one triangle, or one convex solid, rules out.
struct Span {
    low: f32,
    high: f32,
    top: Touch,
}

/// A triangle straight above or below.
struct Crossing {
    height: f32,
    solid: Option<u32>,
    faces_up: bool,
    is_upright: bool,
    is_walkable: bool,
}

pub(super) struct Terrain {
    faces: Vec<Face>,
    bins: Vec<Vec<u32>>,
    corner: Vec2,
    bin_size: f32,
    bins_a_side: i32,
    radius: f32,
    /// The radius of the capsule with which the controller feels for the ground.
    pub(super) feeler: f32,
    height: f32,
    step_height: f32,
    pub(super) lowest_normal: f32,
    // Those of the latest column.
    spans: Vec<Span>,
    crossings: Vec<Crossing>,
    gaps: Vec<Gap>,
}

impl Terrain {
    /// It answers within a square.
    pub(super) fn new(facets: &[Facet], profile: &Profile, corner: Vec2, side: f32) -> Self {
        let (bin_size, radius) = (BIN * profile.cell(), profile.radius() - EASE);
        let bins_a_side = (side / bin_size).ceil() as i32;
        let (mut faces, mut bins) =
            (Vec::new(), vec![Vec::new(); (bins_a_side * bins_a_side) as usize]);
        for &facet in facets {
            let face = Face::new(facet);
            let [first, last] = [face.min.xz() - radius, face.max.xz() + radius]
                .map(|it| ((it - corner) / bin_size).floor().as_ivec2());
            for bin in each_in([first.max(IVec2::ZERO), last.min(IVec2::splat(bins_a_side - 1))]) {
                let middle = corner + (bin.as_vec2() + 0.5) * bin_size;
                let is_near = |side| {
                    distance_to_line(middle.extend(0.0).xzy(), side)
                        < radius + facet.rounding + 0.71 * bin_size
                };
                if covers(facet.corners, middle).is_some() || face.sides().into_iter().any(is_near)
                {
                    bins[(bin.y * bins_a_side + bin.x) as usize].push(faces.len() as u32);
                }
            }
            faces.push(face);
        }
        Self {
            faces,
            bins,
            corner,
            bin_size,
            bins_a_side,
            radius,
            feeler: profile.radius() - SKIN.min(profile.radius() / 4.0),
            height: profile.height() - EASE,
            step_height: profile.step_height(),
            lowest_normal: profile.lowest_normal(),
            spans: Vec::new(),
            crossings: Vec::new(),
            gaps: Vec::new(),
        }
    }

    fn bin(&self, point: Vec2) -> usize {
        let bin = ((point - self.corner) / self.bin_size)
            .as_ivec2()
            .clamp(IVec2::ZERO, IVec2::splat(self.bins_a_side - 1));
        (bin.y * self.bins_a_side + bin.x) as usize
    }

    /// Finds the crossings. Returns the heights that they rule out, from below all that is near.
    fn cross(&mut self, point: Vec2) -> Option<[f32; 2]> {
        self.crossings.clear();
        let mut lowest = f32::MAX;
        for face in self.bins[self.bin(point)].iter().map(|it| &self.faces[*it as usize]) {
            lowest = lowest.min(face.min.y);
            let Facet { corners, solid, surface, .. } = face.facet;
            if face.is_near(point, 1e-3)
                && surface != Surface::Round
                && let Some(faces_up) = covers(corners, point)
            {
                let is_upright = face.is_upright();
                self.crossings.push(Crossing {
                    height: if is_upright { face.max.y } else { face.height_at(point) },
                    solid: (surface != Surface::Open).then_some(solid),
                    faces_up,
                    is_upright,
                    is_walkable: face.normal.y >= self.lowest_normal,
                });
            }
        }
        let heights = || self.crossings.iter().filter(|it| !it.is_upright).map(|it| it.height);
        let low = heights().reduce(f32::min)? - self.height;
        let mut high = low + self.height;
        while let Some(next) = heights().find(|it| *it > high && *it - self.height < high - 0.01) {
            high = next;
        }
        (low < lowest - self.radius).then_some([low, high - 1e-3])
    }

    fn survey(&mut self, point: Vec2) {
        // Most faces lie in the ground or under a stair, where they change nothing.
        let buried = self.cross(point);
        let settled = buried.map_or(f32::MIN, |[_, high]| high);
        let (bin, radius, faces) = (self.bin(point), self.radius, &self.faces);
        self.spans.clear();
        let is_one = |a: &u32, b: &u32| {
            let [a, b] = [a, b].map(|it| &faces[*it as usize].facet);
            a.is_convex() && a.solid == b.solid
        };
        for piece in self.bins[bin].chunk_by(is_one) {
            // A convex solid is met from above only by faces that look up, and from below by the rest.
            let met = |from_above: bool| {
                piece.iter().map(|it| &faces[*it as usize]).filter(move |face| {
                    let is_turned = face.faces_up == from_above && face.normal.y > 1e-5;
                    (is_turned || !face.facet.is_convex()) && face.is_near(point, radius)
                })
            };
            let mut top = None::<Touch>;
            for face in met(true).filter(|face| face.max.y > settled) {
                if top.is_none_or(|it| it.is_edge && face.max.y + radius > it.height - 1e-4) {
                    let found = face.touch(point, radius, 1.0);
                    top = found
                        .filter(|it| !it.is_edge || top.is_none_or(|top| it.height > top.height))
                        .or(top);
                }
            }
            let Some(top) = top.filter(|it| it.height - radius > settled) else { continue };
            let mut low = top.height + radius - self.height;
            for face in met(false) {
                if low > settled
                    && face.min.y - self.height < low
                    && let Some(bottom) = face.touch(point, radius, -1.0)
                {
                    low = low.min(bottom.height + radius - self.height);
                }
            }
            let low = buried.filter(|_| low <= settled).map_or(low, |[lowest, _]| lowest);

            self.spans.push(Span { low, high: top.height - radius, top });
        }
        self.spans.sort_by(|a, b| a.low.total_cmp(&b.low));
    }

    /// Whether a height in the latest column is within a closed surface.
    fn is_inside(&self, height: f32) -> bool {
        let winding = |of_one: &[Crossing]| {
            let above = of_one.iter().filter(|it| it.height > height);
            above.map(|it| if it.faces_up { 1 } else { -1 }).sum::<i32>()
        };
        let mut solids = self.crossings.chunk_by(|a, b| a.solid == b.solid);
        solids.any(|of_one| of_one[0].solid.is_some() && winding(of_one) > 0)
    }

    /// The gaps above a point, from the lowest up. The first has no floor.
    pub(super) fn column(&mut self, point: Vec2) -> &[Gap] {
        self.survey(point);
        self.gaps.clear();
        let mut below: Option<&Span> = None;
        for span in self.spans.iter().map(Some).chain([None]) {
            let (floor, ceiling) =
                (below.map_or(f32::MIN, |it| it.high), span.map_or(f32::MAX, |it| it.low));
            if ceiling > floor
                && (below.is_none() || span.is_none() || !self.is_inside(floor + self.radius))
            {
                let footing = below.and_then(|span| self.footing(point, span));
                self.gaps.push(Gap { floor, ceiling, footing });
            }
            // Where faces meet, a face counts and not its neighbour's edge.
            let rank = |it: &Span| it.high - if it.top.is_edge { 2e-4 } else { 0.0 };
            below = span.filter(|span| below.is_none_or(|it| rank(span) > rank(it))).or(below);
        }
        &self.gaps
    }

    fn footing(&self, point: Vec2, span: &Span) -> Option<Footing> {
        let Touch { height, contact, is_edge, .. } = span.top;
        let normal = (Vec3::new(point.x, height, point.y) - contact) / self.radius;
        if normal.y >= self.lowest_normal {
            return Some(Footing { contact, normal, is_edge, tilt: 0.0 });
        } else if !is_edge || contact.y - span.high > self.step_height + 0.01 {
            return None;
        }
        // It would have slid down to a floor just below, from which the edge is too high to climb.
        let is_just_below = |floor: &Crossing| {
            (0.0..self.radius / 2.0).contains(&(span.high - floor.height))
                && contact.y - floor.height > self.step_height + 0.01
        };
        if normal.y < 0.4 && self.crossings.iter().any(is_just_below) {
            return None;
        }
        // A low edge can be stood on if the surface just beyond it can.
        let beyond = contact.xz() - normal.xz().normalize_or_zero() * BEYOND;
        let faces = self.bins[self.bin(beyond)].iter().map(|it| &self.faces[*it as usize]);
        let tops = faces.filter(|it| {
            it.is_near(beyond, 0.0)
                && !it.is_upright()
                && covers(it.facet.corners, beyond)
                    .is_some_and(|faces_up| faces_up || it.facet.surface == Surface::Open)
        });
        let tops = tops
            .map(|it| (it.height_at(beyond), it.normal))
            .filter(|it| (it.0 - contact.y).abs() <= 2.0 * BEYOND);
        let (_, surface) =
            tops.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.1.y >= self.lowest_normal)?;
        Some(Footing { contact, normal, is_edge, tilt: surface.xz().length() / surface.y })
    }

    /// A low place on a ball counts if the skin just beyond it can be stood on. That is enough to get
    /// up by, and too little to rest on.
    fn footing_on_ball(&self, point: Vec2, span: &Span) -> Option<Footing> {
        let Touch { height, contact, rounding, .. } = span.top;
        if rounding == 0.0 || contact.y - span.high > self.step_height {
            return None;
        }
        let normal = (Vec3::new(point.x, height, point.y) - contact) / self.radius;
        let apart = normal.xz().length() * (self.radius + rounding);
        let sine = (apart / (self.feeler + rounding) - BEYOND / rounding).max(0.0);
        let is_walkable = 1.0 - sine * sine >= self.lowest_normal * self.lowest_normal;
        is_walkable.then_some(Footing { contact, normal, is_edge: true, tilt: 0.0 })
    }

    /// The gap that a capsule is in after a move to a point, for which it may be lifted.
    pub(super) fn landing(&mut self, point: Vec2, soles: f32, lift: f32) -> Option<Gap> {
        let gaps = self.column(point);
        let gap = *gaps.iter().rfind(|it| it.floor <= soles + lift && it.ceiling >= soles)?;
        let on_ball =
            || self.footing_on_ball(point, self.spans.iter().find(|it| it.high == gap.floor)?);
        Some(Gap { footing: gap.footing.or_else(on_ball), ..gap })
    }

    /// The direction of what is in a capsule's way in the latest column, which is at `point`.
    pub(super) fn obstacle(&self, point: Vec2, soles: f32) -> Option<Vec2> {
        let met = self.spans.iter().filter(|it| (it.low..it.high).contains(&soles));
        let highest = met.max_by(|a, b| a.high.total_cmp(&b.high))?;
        (highest.top.contact.xz() - point).try_normalize()
    }

    /// The heights of the ground in the latest column on which the capsule has found no room.
    pub(super) fn cramped_floors(&self) -> impl Iterator<Item = f32> {
        let is_roomy = |height: f32| {
            self.gaps.iter().any(|gap| {
                gap.footing.is_some()
                    && (-0.01..self.step_height + self.radius / 2.0).contains(&(gap.floor - height))
            })
        };
        let floors = self
            .crossings
            .iter()
            .filter(|it| it.is_walkable && (it.faces_up || it.solid.is_none()));
        floors
            .map(|it| it.height)
            .filter(move |height| !is_roomy(*height) && !self.is_inside(height + 0.01))
    }

    /// The nearest place within a distance that is clear of walls, for a capsule with its soles at a height.
    pub(super) fn squeeze(&self, from: Vec2, soles: f32, most: f32) -> Option<Vec2> {
        const ROUNDS: usize = 5;
        let low = soles + self.radius;
        let (between, mut point) = ([low, low.max(soles + self.height - self.radius)], from);
        for _ in 0..ROUNDS {
            let faces = self.bins[self.bin(point)].iter().map(|it| &self.faces[*it as usize]);
            let offsets = faces
                .filter(|it| {
                    it.max.y > between[0] && it.min.y < between[1] && it.is_near(point, self.radius)
                })
                .filter_map(|face| Some(point - face.nearest_between(point, between)?));
            let nearest = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let Some(offset) = nearest.filter(|it| it.length() < self.radius) else {
                return Some(point);
            };
            point += offset.try_normalize()? * (self.radius + EASE / 2.0) - offset;
            if point.distance(from) > most {
                return None;
            }
        }
        None
    }

    /// The gap with a footing whose floor is nearest to a height, and within a distance of it.
    pub(super) fn stand(&mut self, point: Vec2, height: f32, within: f32) -> Option<Gap> {
        let apart = |gap: &Gap| (gap.floor - height).abs();
        let gaps =
            self.column(point).iter().filter(|gap| gap.footing.is_some() && apart(gap) <= within);
        gaps.min_by(|a, b| apart(a).total_cmp(&apart(b))).copied()
    }
}
