//! What the built-in leaves do.

use glam::{Quat, Vec3};
use riposte_combat::Percept;
use riposte_navigation::{LinkKinds, Paths};
use riposte_world::Result;

use super::{
    Kind, Node,
    Outcome::{self, Failure, Running, Success},
};
use crate::{Note, Phases, agent::Agent};

/// The cosine of the angle within which a fighter has aimed.
const AIMED: f32 = 0.95;
/// How near counts as being at a place, in metres.
const THERE: f32 = 0.4;
/// The same for one that is looked into, where something may well stand.
const LOOKED: f32 = 1.2;
const WANDERING_TRIES: usize = 4;

impl Node {
    /// Whether it is a `check` that a value passes.
    fn accepts(&self, value: f32) -> bool {
        let Kind::Check { at_least, at_most, .. } = self.kind else { return false };
        let is_within =
            at_least.is_none_or(|it| value >= it) && at_most.is_none_or(|it| value <= it);
        is_within && (at_least.or(at_most).is_some() || value != 0.0)
    }
}

impl Agent<'_, '_> {
    /// `is_new` is false while the leaf goes on running.
    pub(crate) fn leaf(&mut self, node: &Node, is_new: bool) -> Result<Outcome> {
        let (Percept { is_busy, is_staggered, .. }, sees) = (self.view().own, self.view().sees);
        Ok(match &node.kind {
            Kind::Check { .. } => {
                node.accepts(node.key.as_ref().map_or(0.0, |it| self.mind.read(it))).into()
            }
            Kind::Set { key, value } => {
                self.mind.blackboard.insert(key.clone(), value.clone());
                Success
            }
            Kind::Refresh {} => {
                let (entity, fighters) = (self.gate.entity(), self.gate.view());
                self.mind.senses.look(entity, &self.mind.brain, fighters, self.gate.events());
                Success
            }
            Kind::Aim {} | Kind::Chase { .. } | Kind::Circle { .. } | Kind::KeepDistance { .. }
                if !sees =>
            {
                Failure
            }
            Kind::Aim {} => {
                self.face_target();
                if self.view().facing() >= AIMED { Success } else { Running }
            }
            // The gate would keep a request that is early, and carry it out when the tree has moved on.
            Kind::Act { action, .. } if is_new && !self.gate.can_start(action)? => Failure,
            Kind::Act { action, direction } if is_new => {
                [Failure, Running][usize::from(self.act(action, *direction)?)]
            }
            Kind::Act { .. } if is_busy && !is_staggered => Running,
            Kind::Act { .. } => (!is_staggered).into(),
            Kind::Hold { action } => {
                self.face_target();
                self.hold(action);
                Running
            }
            Kind::Move { direction } => {
                self.step(*direction);
                Running
            }
            Kind::Chase { distance, sprint } => self.walk_to(
                self.view().foe().position,
                distance.unwrap_or(self.view().reach),
                *sprint,
            ),
            Kind::Search {} => self.search(),
            Kind::Wander { radius } => self.wander(*radius, is_new),
            Kind::GoTo { key, sprint } => {
                let goal = match self.mind.blackboard.get(key) {
                    Some(Note::Place(place)) => Some(*place),
                    Some(Note::Entity { entity }) => {
                        let fighters = self.gate.view();
                        fighters.world().entity(entity).map(|it| fighters.position(it))
                    }
                    _ => None,
                };
                goal.map_or(Failure, |it| self.walk_to(it, THERE, *sprint))
            }
            Kind::TakeTurn { .. } if is_staggered => Failure,
            Kind::TakeTurn { at_once } => self.mind.turn.ask(*at_once as u32, is_new).into(),
            Kind::Patrol { wait, pace, back_and_forth } => {
                self.patrol(*wait, *pace, *back_and_forth)
            }
            Kind::Suspects { at_least } => (self.mind.senses.suspects() >= *at_least).into(),
            Kind::Investigate {} => self.investigate(),
            Kind::Circle { distance } => self.circle(*distance),
            Kind::KeepDistance { least, most } => self.keep_distance(*least, *most, is_new),
            Kind::InPhase { phase } => {
                let phases = self.gate.view().world().ecs.get::<&Phases>(self.gate.entity());
                (phases.map_or(1.0, |it| it.current.floor()) == *phase).into()
            }
            _ => Running,
        })
    }

    pub(crate) fn search(&mut self) -> Outcome {
        let Some(target) = self.view().target.filter(|_| !self.view().sees) else {
            return self.view().sees.into();
        };
        let outcome = self.walk_to(target.position, THERE, false);
        if outcome != Running {
            self.mind.senses.set_target(self.gate.entity(), None, self.gate.events());
        }
        outcome
    }

    /// Getting as near as it can counts as having looked.
    fn investigate(&mut self) -> Outcome {
        let Some(lead) = self.mind.senses.suspicion.lead else { return Failure };
        if self.walk_to(lead, LOOKED, false) == Running {
            return Running;
        }
        self.mind.senses.suspicion.lead = None;
        Success
    }

    fn wander(&mut self, radius: f32, is_new: bool) -> Outcome {
        let (position, paths) = (self.view().own.position, self.paths());
        let (home, goal) = self.mind.walker.wandering.get_or_insert((position, position));
        if is_new {
            let random = &mut self.mind.random;
            let mut places = (0..WANDERING_TRIES).map(|_| {
                *home
                    + Quat::from_rotation_y(random.f32() * std::f32::consts::TAU)
                        * Vec3::Z
                        * radius
                        * random.f32().sqrt()
            });
            // It does not wander to where it could not come back from.
            let reached = |paths: &Paths, place| {
                Some(
                    paths
                        .route(position, place, LinkKinds::NONE)
                        .filter(|it| it.arrives)?
                        .corners
                        .pop()?
                        .position,
                )
            };
            match places.find_map(|it| paths.map_or(Some(it), |paths| reached(paths, it))) {
                Some(place) => *goal = place,
                None => return Failure,
            }
        }
        let goal = *goal;
        self.walk_to(goal, THERE, false)
    }
}
