use std::{cell::Cell, rc::Rc, sync::Arc};

use riposte_sim::Simulation;
use riposte_world::Entity;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Life {
    Running,
    /// By an error. It goes on once a script has been edited.
    Stopped,
    Ended,
}

/// When an owner's time passes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pace {
    WithTheGame,
    EvenWhenPaused,
    /// A test's, which always sees whole ticks.
    BetweenTicks,
}

/// What timers, tasks and subscriptions belong to, and end with: an entity's script, or a file.
#[derive(Clone)]
pub(crate) struct Owner {
    pub(crate) file: Arc<str>,
    pub(crate) entity: Option<Entity>,
    pub(crate) life: Cell<Life>,
    pub(crate) is_enabled: Cell<bool>,
    pub(crate) pace: Cell<Pace>,
}

impl Owner {
    pub(crate) fn new(file: Arc<str>, entity: Option<Entity>, pace: Pace) -> Rc<Self> {
        Rc::new(Self {
            file,
            entity,
            life: Life::Running.into(),
            is_enabled: true.into(),
            pace: pace.into(),
        })
    }

    /// Becomes as a clone of it is.
    pub(super) fn go_back_to(&self, earlier: &Self) {
        self.life.set(earlier.life.get());
        self.is_enabled.set(earlier.is_enabled.get());
        self.pace.set(earlier.pace.get());
    }

    pub(crate) fn stop(&self) {
        if self.life.get() == Life::Running {
            self.life.set(Life::Stopped);
        }
    }

    pub(crate) fn revive(&self) {
        if self.life.get() == Life::Stopped {
            self.life.set(Life::Running);
        }
    }

    pub(crate) fn has_ended(&self, sim: &Simulation) -> bool {
        self.life.get() == Life::Ended || self.entity.is_some_and(|it| !sim.world.is_alive(it))
    }

    /// Whether it hears events.
    pub(crate) fn is_awake(&self, sim: &Simulation) -> bool {
        self.life.get() == Life::Running && self.is_enabled.get() && !self.has_ended(sim)
    }

    /// Whether its time passes.
    pub(crate) fn is_ticking(&self, sim: &Simulation) -> bool {
        self.is_awake(sim) && !(sim.is_paused && self.pace.get() == Pace::WithTheGame)
    }
}
