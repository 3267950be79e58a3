//! A fighter's state lies in a box, which a gate takes from the world and puts back.

use std::ops::{Deref, DerefMut};

use riposte_animation::Playback;
use riposte_world::{
    Entity, Transform, World,
    prefetch::{BATCH, fetch},
};

use super::State;
use crate::{Fighter, Weapon};

/// A fighter's state, as a component. It is empty while a gate is open.
pub(crate) struct Kept(pub(super) Option<Box<State>>);

impl Kept {
    pub(crate) fn state(&self) -> Option<&State> {
        self.0.as_deref()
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
    let (fighters, weapons) = (
        world.ecs.view::<(&Fighter, &Transform, &Kept, Option<&Playback>)>(),
        world.ecs.view::<&Weapon>(),
    );
    let all = Vec::from_iter(batch.iter().filter_map(|it| fighters.get(*it)));
    for &(settings, transform, kept, playback) in &all {
        fetch(settings);
        fetch(transform);
        kept.state().into_iter().for_each(fetch);
        playback.into_iter().for_each(fetch);
    }
    for (_, _, kept, playback) in all {
        playback.into_iter().for_each(Playback::prefetch_state);
        let below = kept.state().into_iter().flat_map(|it| &it.below.1);
        below.filter_map(|it| weapons.get(*it)).for_each(|it| fetch(&*it.kind));
    }
}
