//! Following a path, and stepping around those who are on it.

use std::{collections::VecDeque, hash::Hasher};

use glam::Vec3;
use riposte_physics::{Character, Filter, Probe, RigidBody};

use crate::{Outcome, agent::Agent, hashing::hash_numbers};

/// A path is found again after this many ticks, or once its goal has moved this many metres.
const FRESH: (u32, f32) = (45, 0.75);
/// How near a corner counts as passed, in metres.
const CORNER: f32 = 0.2;
/// A walker gives up when this many ticks have not taken it this many metres.
const STUCK: (u32, f32) = (150, 0.3);
/// Within this many metres, others are in the way.
const ELBOW_ROOM: f32 = 2.2;
/// How far to the side of its way they must be not to matter, in metres.
const LANE: f32 = 1.3;
/// A goal that is this many metres higher or lower is on another floor.
const STOREY: f32 = 1.5;

#[derive(Clone, Default)]
pub(crate) struct Walker {
    corners: VecDeque<Vec3>,
    goal: Vec3,
    age: u32,
    /// Where it last made headway, and how many ticks ago.
    headway: (Vec3, u32),
    has_walked: bool,
    /// Where it first wandered from, and where to now.
    pub(crate) wandering: Option<(Vec3, Vec3)>,
}

impl Walker {
    pub(crate) fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.corners.iter().copied()
    }

    pub(crate) fn hash(&self, hasher: &mut dyn Hasher) {
        let Self { corners, goal, age, headway, has_walked, wandering } = self;
        hasher.write(&[*has_walked, wandering.is_some()].map(u8::from));
        for count in [corners.len() as u32, *age, headway.1] {
            hasher.write_u32(count);
        }
        let (home, aim) = wandering.unwrap_or_default();
        for place in [*goal, headway.0, home, aim].iter().chain(corners) {
            hash_numbers(place.to_array(), hasher);
        }
    }

    pub(crate) fn begin_tick(&mut self) {
        if !std::mem::take(&mut self.has_walked) {
            self.corners.clear();
            self.headway.1 = 0;
        }
    }
}

impl Agent<'_, '_> {
    /// It fails if there is no way, or if it is stuck.
    pub(crate) fn walk_to(&mut self, goal: Vec3, near_enough: f32, sprints: bool) -> Outcome {
        let (position, walker) = (self.view().own.position, &mut self.mind.walker);
        let apart = |place: Vec3| (place - position).with_y(0.0).length();
        if apart(goal) <= near_enough && (goal.y - position.y).abs() < STOREY {
            return Outcome::Success;
        }
        walker.age += 1;
        if walker.corners.is_empty() || walker.age > FRESH.0 || walker.goal.distance(goal) > FRESH.1
        {
            let paths = self.paths.filter(|it| it.snap(position).is_some());
            let Some(corners) = paths.map_or(Some(vec![goal]), |it| it.find(position, goal)) else {
                return Outcome::Failure;
            };
            (walker.corners, walker.goal, walker.age) = (corners.into(), goal, 0);
        }
        while walker.corners.pop_front_if(|it| apart(*it) <= CORNER).is_some() {}
        // The mesh ends a little short of a goal that stands against a wall.
        let Some(next) = walker.corners.front().copied() else { return Outcome::Success };
        walker.headway = if apart(walker.headway.0) > STUCK.1 {
            (position, 0)
        } else {
            (walker.headway.0, walker.headway.1 + 1)
        };
        walker.has_walked = walker.headway.1 < STUCK.0;
        if !walker.has_walked {
            return Outcome::Failure;
        }
        let way = (next - position).with_y(0.0).normalize_or_zero();
        let orders = (Some(self.avoid(way, goal)), Some(false));
        (self.mind.orders.steer, self.mind.orders.faces_target) = orders;
        if sprints {
            self.hold(&"sprint".into());
        }
        Outcome::Running
    }

    /// Leans away from characters and bodies ahead. Two who meet head on both keep to their right.
    fn avoid(&self, way: Vec3, goal: Vec3) -> Vec3 {
        let (world, position, right) =
            (self.gate.view().world(), self.view().own.position, way.cross(Vec3::Y));
        let near = self.gate.view().physics().overlap(
            Probe::Sphere(ELBOW_ROOM),
            position + Vec3::Y,
            Filter::default(),
        );
        let moves =
            |it| world.ecs.satisfies::<&Character>(it) || world.ecs.satisfies::<&RigidBody>(it);
        let others = near.into_iter().filter(|&it| moves(it) && it != self.gate.entity());
        // Whoever stands at the goal is what it is going to.
        let others = others.map(|it| self.gate.view().position(it));
        let (others, to_goal) =
            (others.filter(|it| it.distance(goal) > FRESH.1), goal.distance(position));
        let lean = |other: Vec3| {
            let offset = (other - position).with_y(0.0);
            let (ahead, aside) = (offset.dot(way), offset.dot(right));
            let urgency = (1.0 - aside.abs() / LANE).max(0.0) * (2.0 - ahead / ELBOW_ROOM).max(0.0);
            urgency
                * f32::from(ahead > 0.0 && ahead < to_goal)
                * if aside > 0.1 { -1.0 } else { 1.0 }
        };
        (way + right * others.map(lean).sum::<f32>().clamp(-2.0, 2.0)).normalize_or_zero()
    }
}
