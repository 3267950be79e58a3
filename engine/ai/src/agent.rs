//! A brain with the world at hand: what trees and policies both do with a fighter.

use std::sync::Arc;

use glam::Vec3;
use riposte_combat::{Answer, Gate};
use riposte_world::Result;
use serde::Deserialize;

use crate::{Tree, brain::Thinker, mind::Mind, readings::View, tree::Run, walking::Ways};

/// Seen from a fighter who faces its target or, with none, as it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Direction {
    #[default]
    None,
    Forward,
    Back,
    Left,
    Right,
}

pub(crate) struct Agent<'a, 'g> {
    pub(crate) mind: &'a mut Mind,
    pub(crate) gate: &'a mut Gate<'g>,
    pub(crate) ways: Ways<'a>,
}

impl Agent<'_, '_> {
    pub(crate) fn view(&self) -> &View {
        &self.mind.senses.view
    }

    fn vector(&self, direction: Direction) -> Option<Vec3> {
        let ahead = self.view().way().normalize_or(self.view().own.forward);
        match direction {
            Direction::None => None,
            Direction::Forward => Some(ahead),
            Direction::Back => Some(-ahead),
            Direction::Left => Some(Vec3::Y.cross(ahead)),
            Direction::Right => Some(ahead.cross(Vec3::Y)),
        }
    }

    pub(crate) fn face_target(&mut self) {
        self.mind.orders.faces_target = Some(self.view().sees);
    }

    pub(crate) fn step(&mut self, direction: Direction) {
        self.face_target();
        self.mind.orders.steer = self.vector(direction).or(self.mind.orders.steer);
    }

    pub(crate) fn hold(&mut self, action: &Arc<str>) {
        self.mind.orders.held.push(action.clone());
    }

    /// Returns whether it has started.
    pub(crate) fn act(&mut self, action: &str, direction: Direction) -> Result<bool> {
        self.face_target();
        let direction = self.vector(direction);
        Ok(self.gate.act(action, direction)? == Answer::Started)
    }

    /// Flies a policy for a tick, or hands out a tree with its state, to be run with nothing borrowed.
    pub(crate) fn begin<'t>(
        &mut self,
        thinker: Option<&'t Thinker>,
    ) -> Result<Option<(&'t Arc<Tree>, Run)>> {
        self.mind.walker.begin_tick();
        match thinker {
            _ if !self.mind.brain.enabled => {}
            Some(Thinker::Tree(tree)) if self.view().own.health > 0.0 => {
                return Ok(Some((tree, std::mem::take(&mut self.mind.run))));
            }
            Some(Thinker::Tree(tree)) => self.mind.run = Run::new(tree, &Default::default()),
            Some(Thinker::Policy(policy)) => self.fly(Some(policy))?,
            None => self.fly(None)?,
        }
        Ok(None)
    }

    /// Gives the gate the tick's orders, and lets go of what they no longer hold.
    pub(crate) fn carry_out(&mut self) -> Result<()> {
        self.cross();
        let (Mind { orders, held, senses, .. }, gate) = (&mut *self.mind, &mut *self.gate);
        if let Some(direction) = orders.steer.take() {
            gate.steer(direction);
        }
        // A lock does not reach as far as a bow does.
        if let Some(target) =
            senses.target.filter(|_| orders.faces_target == Some(true) && gate.has_launcher())
        {
            gate.aim_at(gate.view().chest_of(target));
        }
        match orders.faces_target.take().map(|faces| senses.target.filter(|_| faces)) {
            Some(wanted) if wanted == gate.target() => {}
            Some(Some(target)) => drop(gate.lock_on(Some(target))),
            Some(None) => gate.lock_off(),
            None => {}
        }
        std::mem::swap(held, &mut orders.held);
        for released in orders.held.drain(..).filter(|it| !held.contains(it)) {
            gate.hold(&released, false)?;
        }
        held.iter().try_for_each(|it| gate.hold(it, true))
    }
}
