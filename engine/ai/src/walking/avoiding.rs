//! Stepping round others, without leaving the navmesh.

use glam::Vec3;
use riposte_navigation::Paths;
use riposte_physics::{Character, Filter, Probe, RigidBody};

use super::{FRESH, level};
use crate::agent::Agent;

/// Within this many metres of its own width, others are in the way.
const ELBOW_ROOM: f32 = 1.4;
/// How far to the side they must then be not to matter, in metres.
const LANE: f32 = 0.5;
/// Within this many metres, two characters are about to touch.
const TOUCHING: f32 = 0.15;
/// Of a character whose size is not known, or of a body, in metres.
const USUAL_RADIUS: f32 = 0.4;
/// After this many ticks behind another it claims its way, for this many.
const PATIENCE: (u32, u32) = (10, 60);

/// Another character, or a body.
struct Neighbour {
    offset: Vec3,
    /// How near their middles can come.
    width: f32,
    is_character: bool,
}

/// What a walker has to mind in this tick.
pub(super) struct Surroundings<'a> {
    paths: Option<&'a Paths>,
    pub(super) position: Vec3,
    pub(super) radius: f32,
    others: Vec<Neighbour>,
}

impl Neighbour {
    fn blocks(&self, direction: Vec3) -> bool {
        self.is_character
            && self.offset.length() < self.width + TOUCHING
            && self.offset.dot(direction) > 0.0
            && self.offset.cross(direction).length() < self.width * direction.length()
    }
}

impl Surroundings<'_> {
    /// The mesh may end half a radius short of where a character can stand. One that is further off
    /// may go back, or along.
    fn is_on_mesh(&self, place: Vec3) -> bool {
        let distance =
            |place: Vec3| self.paths?.ground(place).map(|ground| level(ground - place).length());
        let is_near = |apart: f32| {
            apart <= self.radius / 2.0
                || distance(self.position).is_some_and(|now| apart < now + 1e-3)
        };
        distance(place).map_or_else(|| distance(self.position).is_none(), is_near)
    }

    /// Whether a direction keeps it on the mesh, though it slide off someone.
    pub(super) fn allows(&self, direction: Vec3) -> bool {
        let slide = |way: Vec3, other: &Neighbour| match other.blocks(way) {
            true => way.reject_from_normalized(other.offset.normalize_or_zero()),
            false => way,
        };
        let way = self.others.iter().fold(direction, slide).normalize_or_zero();
        self.is_on_mesh(self.position + way * self.radius)
    }

    pub(super) fn is_blocked(&self, direction: Vec3) -> bool {
        self.others.iter().any(|other| other.blocks(direction))
    }

    pub(super) fn has_someone_towards(&self, direction: Vec3) -> bool {
        let is_there = |it: &Neighbour| it.offset.normalize_or_zero().dot(direction) > 0.5;
        self.others.iter().any(|other| other.is_character && is_there(other))
    }

    /// Leans away from those ahead. Two who meet head on both keep to their right.
    fn lean(&self, way: Vec3, to_goal: f32) -> f32 {
        let right = way.cross(Vec3::Y);
        let lean = |other: &Neighbour| {
            let (ahead, aside) = (other.offset.dot(way), other.offset.dot(right));
            let urgency = (1.0 - aside.abs() / (other.width + LANE)).max(0.0)
                * (2.0 - ahead / (other.width + ELBOW_ROOM)).max(0.0);
            if urgency == 0.0 || ahead <= 0.0 || ahead >= to_goal {
                return 0.0;
            }
            let side = if aside > 0.1 { -1.0 } else { 1.0 };
            let has_room = |side: f32| {
                self.is_on_mesh(self.position + other.offset + right * side * other.width)
            };
            urgency * if !has_room(side) && has_room(-side) { -side } else { side }
        };
        self.others.iter().map(lean).sum::<f32>().clamp(-2.0, 2.0)
    }
}

impl<'a> Agent<'a, '_> {
    pub(super) fn surroundings(&self, goal: Vec3) -> Surroundings<'a> {
        let (view, position) = (self.gate.view(), self.view().own.position);
        let (world, physics) = (view.world(), view.physics());
        let radius_of = |entity| world.ecs.get::<&Character>(entity).ok().map(|it| it.radius);
        let radius = radius_of(self.gate.entity()).unwrap_or(USUAL_RADIUS);
        let near = physics.overlap(
            Probe::Sphere(radius + USUAL_RADIUS + ELBOW_ROOM),
            position + Vec3::Y,
            Filter::default(),
        );
        let neighbour = |entity| {
            let theirs = radius_of(entity);
            let moves = if theirs.is_some() {
                !physics.lies(entity)
            } else {
                world.ecs.satisfies::<&RigidBody>(entity)
            };
            // Whoever stands at the goal is what it is going to.
            let place =
                moves.then(|| view.position(entity)).filter(|it| it.distance(goal) > FRESH.1)?;
            Some(Neighbour {
                offset: level(place - position),
                width: radius + theirs.unwrap_or(USUAL_RADIUS),
                is_character: theirs.is_some(),
            })
        };
        let others =
            near.into_iter().filter(|it| *it != self.gate.entity()).filter_map(neighbour).collect();
        Surroundings { paths: self.paths(), position, radius, others }
    }

    /// The direction to take for `way`, or zero if it has to wait.
    pub(super) fn steer_among_others(&mut self, way: Vec3, goal: Vec3) -> Vec3 {
        let around = self.surroundings(goal);
        if let Some(direction) = self.shuffle(&around) {
            return direction;
        } else if let Some(direction) = self.give_way(&around, way) {
            let walker = &mut self.mind.walker;
            (walker.headway.1, walker.held_up, walker.claims_for) = (0, 0, 0);
            return direction;
        }
        let (lean, is_blocked) =
            (around.lean(way, goal.distance(around.position)), around.is_blocked(way));
        let walker = &mut self.mind.walker;
        walker.held_up = if is_blocked && around.paths.is_some() { walker.held_up + 1 } else { 0 };
        if walker.held_up > PATIENCE.0 || (walker.claims_for > 0 && lean != 0.0) {
            walker.claims_for = PATIENCE.1;
        }
        let leaning = [1.0, 0.4, 0.0]
            .map(|share| (way + way.cross(Vec3::Y) * lean * share).normalize_or_zero());
        leaning
            .into_iter()
            .find(|it| (*it == leaning[2] && !is_blocked) || around.allows(*it))
            .unwrap_or_default()
    }
}
