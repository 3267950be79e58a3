//! Carries out a policy's commands, or a trainer's.

use std::{hash::Hasher, sync::Arc};

use riposte_world::Result;

use super::{Command, Interface, Policy};
use crate::agent::{Agent, Direction};

/// From farther than this, in metres, a policy's fighter first walks up by the navmesh.
const DUELLING_DISTANCE: f32 = 8.0;

#[derive(Clone, Default)]
pub(crate) struct Pilot {
    /// What a trainer's commands mean, if it follows one.
    pub(crate) trainer: Option<Arc<Interface>>,
    command: Option<Command>,
    /// Whether its action has yet to be asked for.
    is_fresh: bool,
    ticks_left: u32,
}

impl Pilot {
    pub(crate) fn command(&mut self, command: Command) {
        (self.command, self.is_fresh) = (Some(command), true);
    }

    pub(crate) fn hash(&self, hasher: &mut dyn Hasher) {
        let command =
            self.command.map_or([u8::MAX; 2], |it| [it.direction() as u8, it.skill as u8]);
        hasher.write(&command);
        hasher.write_u32(self.is_fresh.into());
        hasher.write_u32(self.ticks_left);
    }
}

impl Agent<'_, '_> {
    /// With no policy, it follows its trainer's commands, if it has one.
    pub(crate) fn fly(&mut self, policy: Option<&Policy>) -> Result<()> {
        let (view, trainer) = (*self.view(), self.mind.pilot.trainer.clone());
        let Some(interface) = policy.map(|it| &it.interface).or(trainer.as_deref()) else {
            return Ok(());
        };
        if view.own.health <= 0.0 || view.foe().health <= 0.0 {
            return Ok(());
        } else if !view.sees {
            self.search();
            return Ok(());
        } else if view.distance() > DUELLING_DISTANCE {
            self.walk_to(view.foe().position, 0.0, false);
            return Ok(());
        }
        if let Some(policy) = policy.filter(|_| self.mind.pilot.ticks_left == 0) {
            let decide = || -> Result<Command> {
                let scores = policy.scores(&interface.observe(self.mind))?;
                Ok(Command::best(&scores, &interface.mask(&view, self.gate)?))
            };
            let command = decide().map_err(|error| error.in_file(&*self.mind.brain.file))?;
            self.mind.pilot.command(command);
            self.mind.pilot.ticks_left = interface.ticks_per_decision();
        }
        let pilot = &mut self.mind.pilot;
        pilot.ticks_left = pilot.ticks_left.saturating_sub(1);
        let (command, is_fresh) =
            (pilot.command.unwrap_or_default(), std::mem::take(&mut pilot.is_fresh));
        self.step(command.direction());
        let Some(action) = interface.action_of(command) else { return Ok(()) };
        if self.gate.is_held(action)? {
            self.hold(action);
        } else if is_fresh {
            let direction = match command.direction() {
                _ if &**action != "roll" => Direction::None,
                Direction::None => Direction::Back,
                direction => direction,
            };
            self.act(action, direction)?;
        }
        Ok(())
    }
}
