//! Following a path.

mod avoiding;
mod crossing;
mod giving_way;
mod spacing;

use std::{collections::VecDeque, hash::Hasher};

use glam::Vec3;
use riposte_navigation::{Corner, LinkKind, LinkKinds, Navigation, Paths, Profile};

use crate::{Outcome, agent::Agent, hashing::hash_numbers};
use crossing::Crossing;
pub use crossing::LinkEvent;
pub(crate) use giving_way::Claim;

/// A path is found again after this many ticks, or once its goal has moved this many metres.
const FRESH: (u32, f32) = (45, 0.75);
/// How near a corner counts as passed, in metres.
const CORNER: f32 = 0.2;
/// A walker gives up when this many ticks have not taken it this many metres.
const STUCK: (u32, f32) = (150, 0.3);
/// A goal that is this many metres higher or lower is on another floor.
const STOREY: f32 = 1.5;

/// What all walkers read in a tick.
#[derive(Clone, Copy)]
pub(crate) struct Ways<'a> {
    pub(crate) navigation: &'a Navigation,
    pub(crate) claims: &'a [Claim],
}

#[derive(Clone, Default)]
pub(crate) struct Walker {
    /// That of its navmesh, if the scene has one.
    pub(crate) profile: Option<Profile>,
    corners: VecDeque<Corner>,
    /// Whether the corners only lead as near to the goal as there is a way.
    falls_short: bool,
    goal: Vec3,
    age: u32,
    /// Where it last made headway, and how many ticks ago.
    headway: (Vec3, u32),
    has_walked: bool,
    crossing: Option<Crossing>,
    /// The way that it steers for as long as its fighter climbs.
    pub(crate) climbing: Option<Vec3>,
    /// Whether it has turned back from the side that it circles to at first.
    has_turned_back: bool,
    /// For how many ticks another has stood right in its way, and for how many more it claims that way.
    held_up: u32,
    claims_for: u32,
    /// For how many ticks another walker has pressed on it since it made headway, and where it shuffles.
    jam: (u32, Vec3),
    /// Where it first wandered from, and where to now.
    pub(crate) wandering: Option<(Vec3, Vec3)>,
}

fn level(offset: Vec3) -> Vec3 {
    offset.with_y(0.0)
}

impl Walker {
    pub(crate) fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.corners.iter().map(|corner| corner.position)
    }

    pub(crate) fn hash(&self, hasher: &mut dyn Hasher) {
        let Self {
            corners, falls_short, goal, age, headway, has_walked, crossing, wandering, ..
        } = self;
        hasher.write(&[*has_walked, *falls_short, wandering.is_some()].map(u8::from));
        let crossed = crossing.as_ref().map_or(u32::MAX, |it| it.ticks);
        for count in [
            corners.len() as u32,
            *age,
            headway.1,
            crossed,
            self.held_up,
            self.claims_for,
            self.jam.0,
        ] {
            hasher.write_u32(count);
        }
        if self.climbing.is_some() || self.has_turned_back {
            hash_numbers(
                self.climbing.unwrap_or_default().extend(self.has_turned_back.into()).into(),
                hasher,
            );
        }
        let (home, aim) = wandering.unwrap_or_default();
        for place in [*goal, headway.0, self.jam.1, home, aim].into_iter().chain(self.corners()) {
            hash_numbers(place.to_array(), hasher);
        }
    }

    pub(crate) fn begin_tick(&mut self) {
        self.claims_for = self.claims_for.saturating_sub(1);
        if !std::mem::take(&mut self.has_walked) {
            self.corners.clear();
            (self.falls_short, self.headway.1, self.held_up, self.claims_for) = (false, 0, 0, 0);
        }
    }
}

impl<'a> Agent<'a, '_> {
    pub(crate) fn paths(&self) -> Option<&'a Paths> {
        self.ways.navigation.paths(self.mind.walker.profile.as_ref()?).map(|paths| &**paths)
    }

    /// Off the navmesh, the way is straight.
    fn plan(&mut self, goal: Vec3) {
        let mut kinds = LinkKinds::NONE.with(LinkKind::Door);
        if self.mind.brain.jumps {
            kinds = kinds.with(LinkKind::Drop).with(LinkKind::Jump);
        }
        if self.mind.brain.climbs {
            kinds = kinds.with(LinkKind::Ladder);
        }
        let route =
            self.paths().and_then(|paths| paths.route(self.view().own.position, goal, kinds));
        let walker = &mut self.mind.walker;
        walker.falls_short = route.as_ref().is_some_and(|route| !route.arrives);
        walker.corners = route.map_or(vec![goal.into()], |route| route.corners).into();
        (walker.goal, walker.age) = (goal, 0);
    }

    /// It fails if it is stuck, or once it is as near as it can get to a goal that is out of reach.
    pub(crate) fn walk_to(&mut self, goal: Vec3, near_enough: f32, sprints: bool) -> Outcome {
        let (position, walker) = (self.view().own.position, &mut self.mind.walker);
        let apart = |place: Vec3| level(place - position).length();
        if walker.crossing.is_some() {
            return Outcome::Running;
        } else if apart(goal) <= near_enough && (goal.y - position.y).abs() < STOREY {
            return Outcome::Success;
        }
        walker.age += 1;
        let has_no_way = walker.corners.is_empty() && !walker.falls_short;
        if has_no_way || walker.age > FRESH.0 || walker.goal.distance(goal) > FRESH.1 {
            self.plan(goal);
        }
        let walker = &mut self.mind.walker;
        while walker
            .corners
            .pop_front_if(|it| it.link.is_none() && apart(it.position) <= CORNER)
            .is_some()
        {}
        let Some(next) = walker.corners.front().copied() else {
            // It then searches again only now and then. Otherwise, the mesh has ended just short of a wall.
            walker.has_walked = walker.falls_short;
            return (!walker.falls_short).into();
        };
        walker.headway.1 += 1;
        if apart(walker.headway.0) > STUCK.1 {
            (walker.headway, walker.jam.0) = ((position, 0), 0);
        }
        walker.has_walked = walker.headway.1 < STUCK.0;
        if !walker.has_walked {
            return Outcome::Failure;
        }
        if let Some(link) = next.link {
            self.start_crossing(link);
            return Outcome::Running;
        }
        // Its pace would carry it past a sharp corner, and perhaps over an edge.
        let onward =
            walker.corners.get(1).map_or(Vec3::ZERO, |it| level(it.position - next.position));
        let way = level(next.position - position).normalize_or_zero();
        let is_braking = apart(next.position) < 1.0 && way.dot(onward) < 0.5 * onward.length();
        let steering = self.steer_among_others(way, goal);
        (self.mind.orders.steer, self.mind.orders.faces_target) =
            (Some(steering * if is_braking && sprints { 0.5 } else { 1.0 }), Some(false));
        if sprints {
            self.hold(&"sprint".into());
        }
        Outcome::Running
    }
}
