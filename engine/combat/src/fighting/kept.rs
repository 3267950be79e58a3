//! A fighter's state lies in a box, which a gate takes from the world and puts back.

use std::ops::{Deref, DerefMut};

use glam::Vec3;
use riposte_animation::Playback;
use riposte_world::{
    Entity, Transform, World,
    prefetch::{BATCH, fetch},
};

use super::State;
use crate::Fighter;

/// What others read of a fighter's state, as of the last time that its gate closed.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub(crate) health: f64,
    pub(crate) stamina: f64,
    /// Where it was before this tick.
    pub(crate) was_at: Vec3,
    pub(crate) is_swinging: bool,
}

/// A fighter's state, as a component.
pub(crate) struct Kept {
    /// None while a gate is open.
    pub(super) state: Option<Box<State>>,
    pub(crate) outline: Outline,
}

impl Kept {
    pub(super) fn new(state: Box<State>) -> Self {
        let outline = Outline {
            health: state.vitals.health,
            stamina: state.vitals.stamina,
            was_at: state.place_before.translation.into(),
            is_swinging: state.is_swinging(),
        };
        Self { state: Some(state), outline }
    }

    pub(crate) fn state(&self) -> Option<&State> {
        self.state.as_deref()
    }
}

impl State {
    /// Looks at a fighter whose gate has been open, and is not now.
    pub(crate) fn of<R>(world: &World, entity: Entity, look: impl FnOnce(&Self) -> R) -> Option<R> {
        world.ecs.get::<&Kept>(entity).ok()?.state().map(look)
    }
}

/// The state that a gate has borrowed. Only its `drop` finds it gone.
pub(crate) struct Borrowed(pub(super) Option<Box<State>>);

impl Deref for Borrowed {
    type Target = State;

    fn deref(&self) -> &State {
        self.0.as_ref().expect("the gate is open")
    }
}

impl DerefMut for Borrowed {
    fn deref_mut(&mut self) -> &mut State {
        self.0.as_mut().expect("the gate is open")
    }
}

/// Starts to fetch what the gates of a batch will read.
pub(crate) fn prefetch(world: &World, batch: &[Entity]) {
    if batch.len() < BATCH {
        return;
    }
    let fighters = world.ecs.view::<(&Fighter, &Transform, &Kept, Option<&Playback>)>();
    let all = Vec::from_iter(batch.iter().filter_map(|it| fighters.get(*it)));
    for &(settings, transform, kept, playback) in &all {
        fetch(settings);
        fetch(transform);
        kept.state().into_iter().for_each(fetch);
        playback.into_iter().for_each(fetch);
    }
    all.into_iter().filter_map(|it| it.3).for_each(Playback::prefetch_state);
}
