//! Settles who goes first where there is no room to pass. A walker that is held up claims the next
//! stretch of its way, and all who have further to go keep out of that.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{Quat, Vec3};

use super::{FRESH, STOREY, avoiding::Surroundings, level};
use crate::{agent::Agent, mind::Mind};

/// How much of its way a walker claims, in metres.
const STRETCH: f32 = 8.0;
/// The gap that others leave it, in metres.
const GAP: f32 = 0.15;

/// After this many ticks in a jam a walker shuffles, and tries each direction for this many.
const SHUFFLE: (u32, u32) = (45, 15);

#[derive(Clone)]
pub(crate) struct Claim {
    /// How far it has yet to go, and its age. The lowest goes first.
    rank: (f32, u64),
    radius: f32,
    /// From where it stands.
    lane: Vec<Vec3>,
}

/// Where a point lies beside a lane.
struct Bearing {
    apart: f32,
    /// From the lane's start.
    along: f32,
    /// Of the lane there.
    direction: Vec3,
}

impl Mind {
    fn rank(&self) -> (f32, u64) {
        let add =
            |(length, last): (f32, Vec3), corner: Vec3| (length + last.distance(corner), corner);
        (self.walker.corners().fold((0.0, self.senses.view.own.position), add).0, self.age)
    }

    pub(crate) fn claim(&self) -> Option<Claim> {
        let radius = self.walker.profile.filter(|_| self.walker.claims_for > 0)?.radius();
        let (mut lane, mut left) = (vec![self.senses.view.own.position], STRETCH);
        for corner in self.walker.corners() {
            let last = lane[lane.len() - 1];
            lane.push(last.move_towards(corner, left));
            left -= last.distance(corner);
            if left <= 0.0 {
                break;
            }
        }
        Some(Claim { rank: self.rank(), radius, lane })
    }
}

impl Claim {
    fn bearing(&self, point: Vec3) -> Option<Bearing> {
        let mut before = 0.0;
        let beside = |leg: &[Vec3]| {
            let (direction, length) = level(leg[1] - leg[0]).normalize_and_length();
            let along = level(point - leg[0]).dot(direction).clamp(0.0, length);
            let offset = point - leg[0].lerp(leg[1], along / length.max(1e-3));
            before += length;
            (offset.y.abs() < STOREY).then(|| Bearing {
                apart: level(offset).length(),
                along: before - length + along,
                direction,
            })
        };
        self.lane.windows(2).filter_map(beside).min_by(|a, b| a.apart.total_cmp(&b.apart))
    }
}

impl Agent<'_, '_> {
    /// A step at random, which frees walkers that are wedged against each other and a wall.
    pub(super) fn shuffle(&mut self, around: &Surroundings) -> Option<Vec3> {
        let presses = |claim: &Claim| {
            let apart = claim.lane[0].distance(around.position);
            claim.rank.1 != self.mind.age && apart < claim.radius + around.radius + GAP
        };
        let is_pressed = self.ways.claims.iter().any(presses);
        let (ticks, direction) = &mut self.mind.walker.jam;
        *ticks += u32::from(is_pressed);
        if ticks.checked_sub(SHUFFLE.0).filter(|_| is_pressed)? % SHUFFLE.1 == 0 {
            *direction = Quat::from_rotation_y(self.mind.random.f32() * TAU) * Vec3::X;
        }
        around.allows(*direction).then_some(*direction)
    }

    /// The direction in which it gets out of another's way, or zero to wait; none if it can go on.
    pub(super) fn give_way(&mut self, around: &Surroundings, way: Vec3) -> Option<Vec3> {
        let (position, stride) = (around.position, around.radius);
        let near = self
            .ways
            .claims
            .iter()
            .filter(|it| it.lane[0].distance(position) < STRETCH + 4.0 * stride);
        let bearings = near.filter_map(|claim| {
            Some((claim, claim.bearing(position)?, claim.radius + around.radius + GAP))
        });
        let concerns = bearings
            .filter(|(_, bearing, width)| bearing.along > 0.0 && bearing.apart < width + stride);
        let (claim, here, width) = concerns
            .min_by(|a, b| a.0.rank.0.total_cmp(&b.0.rank.0).then(a.0.rank.1.cmp(&b.0.rank.1)))?;
        let is_abreast = here.along < width && here.apart > width / 2.0;
        let leads = way.dot(here.direction) > 0.3 && here.apart < width && !is_abreast;
        let slips_past = is_abreast
            && here.apart >= width - GAP
            && way.dot(here.direction) < -0.7
            && !around.is_blocked(way);
        if claim.rank >= self.mind.rank() || leads || slips_past {
            return None;
        }
        let apart_after = |direction: Vec3| {
            claim.bearing(position + direction * stride).map_or(f32::MAX, |it| it.apart)
        };
        if here.apart >= width {
            return (apart_after(way) < width).then_some(Vec3::ZERO);
        }
        // Its own way must then be found from wherever it has gone.
        self.mind.walker.age = self.mind.walker.age.max(FRESH.0 - 10);
        let onwards = if is_abreast && way.dot(here.direction) > 0.0 {
            -here.direction
        } else {
            here.direction
        };
        let worth = |direction: &Vec3| {
            (apart_after(*direction) - here.apart) / stride + 0.5 * direction.dot(onwards)
                - f32::from(around.is_blocked(*direction))
        };
        let directions =
            (0..8_u8).map(|it| Quat::from_rotation_y(f32::from(it) * FRAC_PI_4) * onwards);
        Some(
            directions
                .filter(|it| around.allows(*it))
                .max_by(|a, b| worth(a).total_cmp(&worth(b)))
                .unwrap_or_default(),
        )
    }
}
