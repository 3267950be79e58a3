//! Finds where a character can drop from a ledge, jump up to it, or jump across from it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    Recipe,
    samples::{DIRECTIONS, Grid, Stance, can_walk},
    terrain::{Gap, Terrain},
};
use crate::{Link, LinkKind, leap};

/// How many cells apart links are along a ledge.
const SPACING: i32 = 4;
/// How many metres of walking a drop and a jump are worth, besides their length.
const COSTS: [f32; 2] = [1.5, 3.0];

struct Ledge<'a> {
    terrain: &'a mut Terrain,
    recipe: &'a Recipe,
    edge: Vec3,
    outwards: Vec2,
}

fn is_firm(gap: &Gap) -> bool {
    gap.footing.is_some_and(|it| !it.is_edge)
}

fn link(kind: LinkKind, start: Vec3, end: Vec3) -> Link {
    let cost = COSTS[usize::from(kind == LinkKind::Jump)];
    Link { kind, start, end, entity: None, cost, is_stride: false }
}

impl Ledge<'_> {
    fn place(&self, distance: f32, height: f32) -> Vec3 {
        (self.edge + self.outwards.extend(0.0).xzy() * distance).with_y(height)
    }

    /// The lowest gap that reaches above the ledge, at a distance from it.
    fn gap(&mut self, distance: f32) -> Option<Gap> {
        let (point, level) = (self.place(distance, 0.0).xz(), self.edge.y);
        self.terrain.column(point).iter().find(|gap| gap.ceiling > level + 0.01).copied()
    }

    /// The first of some distances at which there is firm ground near a height.
    fn ground(&mut self, distances: [f32; 2], height: f32) -> Option<(Vec3, Gap)> {
        distances.into_iter().find_map(|distance| {
            let gap = self.terrain.stand(
                self.place(distance, 0.0).xz(),
                height,
                self.recipe.profile.step_height().max(0.1),
            )?;
            is_firm(&gap).then(|| (self.place(distance, gap.floor), gap))
        })
    }

    fn is_clear(&mut self, start: Vec3, end: Vec3) -> bool {
        let (velocity, seconds) = leap(start, end, 1.0);
        let steps = (start.distance(end) / self.recipe.profile.radius()).ceil() as u32 + 1;
        (1..steps).map(|step| seconds * step as f32 / steps as f32).all(|time| {
            let point = start + velocity * time - Vec3::Y * time * time / 2.0;
            self.terrain
                .column(point.xz())
                .iter()
                .any(|gap| gap.holds(point.y) && gap.holds(point.y + 0.1))
        })
    }

    /// Whether a character walks from a place on the ledge to its edge, and nothing rises beyond that.
    fn is_open(&mut self, top: (Vec3, Gap), brink: Option<(Vec3, Gap)>) -> bool {
        let [from, to] =
            [Some(top), brink].map(|it| it.and_then(|(at, gap)| Stance::new(at.xz(), &gap)));
        let (profile, level) = (&self.recipe.profile, self.edge.y);
        from.zip(to).is_some_and(|(from, to)| can_walk(self.terrain, profile, &from, &to))
            && [1.0, 2.0, 3.0].into_iter().all(|thirds| {
                let gap = self.gap(thirds * profile.radius() / 3.0);
                gap.is_some_and(|gap| gap.footing.is_some() || gap.floor < level)
            })
    }

    fn find(&mut self, links: &mut Vec<Link>) -> Option<()> {
        let Recipe { profile, jumps: [down, across, up], .. } = *self.recipe;
        let (radius, level) = (profile.radius(), self.edge.y);
        // A narrow tread has no firm ground, and can still be stepped down from.
        let brink = self
            .terrain
            .stand(self.edge.xz(), level, radius / 2.0)
            .map(|gap| (self.place(0.0, gap.floor), gap));
        let (top, above) = self.ground([-radius, -radius / 3.0], level).or(brink)?;
        let beside = self.gap(1.1 * radius).filter(|gap| {
            gap.footing.map_or(gap.floor, |it| it.contact.y) < level - profile.step_height()
        })?;
        let further = self
            .gap(1.6 * radius)
            .filter(|gap| is_firm(gap) && (gap.floor - beside.floor).abs() < radius);
        let (distance, below) = further.map_or((1.1, beside), |gap| (1.6, gap));
        if let Some(footing) = below.footing {
            let (foot, depth) =
                (self.place(distance * radius, below.floor), top.y - footing.contact.y);
            if depth <= down + 0.01 && self.is_open((top, above), brink) {
                links.push(link(LinkKind::Drop, top, foot));
            }
            let headroom = above.ceiling.min(beside.ceiling).min(below.ceiling) - top.y;
            if depth <= up + 0.01 && is_firm(&below) && is_firm(&above) && headroom > 0.35 {
                links.push(link(LinkKind::Jump, foot, top));
                return None;
            }
        }
        let distances = (3..).map(|step| step as f32 * profile.cell());
        for distance in distances.take_while(|it| *it <= across + profile.cell()) {
            let gap = self.gap(distance).filter(|gap| gap.floor <= top.y + up + 0.01)?;
            if is_firm(&gap)
                && gap.floor >= top.y - down
                && gap.floor > beside.floor + profile.step_height() + radius
            {
                let (end, _) = self.ground([distance + 0.75 * radius, distance], gap.floor)?;
                return self.is_clear(top, end).then(|| links.push(link(LinkKind::Jump, top, end)));
            }
        }
        None
    }
}

pub(super) fn find(terrain: &mut Terrain, recipe: &Recipe, grid: &Grid) -> Vec<Link> {
    let mut links = Vec::new();
    for &(index, direction) in &grid.brinks {
        let (sample, axis) = (&grid.samples[index], DIRECTIONS[direction]);
        let Stance { soles, footing, .. } = sample.stance;
        let outwards = (soles - footing.contact).xz().normalize_or_zero();
        // A short ledge may have no other.
        let ends_at_wall = [2, 6].map(|turn| (direction + turn) % 8).into_iter().any(|aside| {
            sample.next(aside).is_none() && grid.brinks.binary_search(&(index, aside)).is_err()
        });
        if sample.is_own()
            && footing.is_edge
            && (sample.point.perp_dot(axis) % SPACING == 0 || ends_at_wall)
            && outwards.dot(axis.as_vec2()) > 0.7
        {
            Ledge { terrain, recipe, edge: footing.contact, outwards }.find(&mut links);
        }
    }
    links
}
