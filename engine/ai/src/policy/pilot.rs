//! Carries out a policy's commands, or a trainer's.

use std::hash::Hasher;

use riposte_world::Result;

use super::{Command, Policy};
use crate::agent::{Agent, Direction};

/// From farther than this, in metres, a policy's fighter first walks up by the navmesh.
const DUELLING_DISTANCE: f32 = 8.0;

#[derive(Clone, Default)]
pub(crate) struct Pilot {
    command: Option<Command>,
    /// Whether its attack or its dodge has yet to be asked for.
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
    /// With no policy, it follows the commands that it is given, if any.
    pub(crate) fn fly(&mut self, policy: Option<&Policy>) -> Result<()> {
        let view = *self.view();
        if (policy.is_none() && self.mind.pilot.command.is_none())
            || view.own.health <= 0.0
            || view.foe().health <= 0.0
        {
            return Ok(());
        } else if !view.sees {
            self.search();
            return Ok(());
        } else if view.distance() > DUELLING_DISTANCE {
            self.walk_to(view.foe().position, 0.0, false);
            return Ok(());
        }
        if let Some(policy @ Policy { interface, .. }) =
            policy.filter(|_| self.mind.pilot.ticks_left == 0)
        {
            let scores = policy
                .scores(&interface.observe(self.mind))
                .map_err(|it| it.in_file(&*self.mind.brain.file))?;
            self.mind.pilot.command(Command::best(&scores, &interface.mask(&view)));
            self.mind.pilot.ticks_left = interface.ticks_per_decision();
        }
        let pilot = &mut self.mind.pilot;
        pilot.ticks_left = pilot.ticks_left.saturating_sub(1);
        let (command, is_fresh) =
            (pilot.command.unwrap_or_default(), std::mem::take(&mut pilot.is_fresh));
        self.step(command.direction());
        match (command.skill, command.direction()) {
            (1, _) if is_fresh => drop(self.act("attack", Direction::None)?),
            (2, _) => self.hold(&"guard".into()),
            (3, Direction::None) if is_fresh => drop(self.act("roll", Direction::Back)?),
            (3, direction) if is_fresh => drop(self.act("roll", direction)?),
            _ => {}
        }
        Ok(())
    }
}
