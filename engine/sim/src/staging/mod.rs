//! What moves and happens with no script: parts that open, paths, sequences, and the wires between them.
//!
//! All of their state is in their components' fields, so saves and snapshots hold it as they hold any other.

mod carrying;
mod curve;
mod opening;
mod path;
mod playing;
mod sequence;
mod showing;
mod wire;

use riposte_world::{Entity, Registry, Result};

pub(crate) use carrying::mark_carried;
pub use curve::{Curve, Ease};
pub use opening::Opening;
pub use path::FollowPath;
pub use playing::SequencePlayer;
pub(crate) use playing::hold_player;
pub use sequence::{Key, KeyedField, Sequence, Track, TrackKind};
pub(crate) use showing::Shown;
pub use wire::{Wire, Wiring};

use crate::Simulation;

pub(crate) fn register(registry: &mut Registry) {
    registry.add::<Opening>().add::<FollowPath>().add::<SequencePlayer>().add::<Wire>();
}

/// Sequences come first, since they may key the fields of the others.
pub(crate) fn advance(sim: &mut Simulation) {
    playing::advance(sim);
    opening::advance(&mut sim.world);
    path::advance(sim);
}

impl Simulation {
    /// Refuses an entity's wire, sequence or path that could not work, for a check that plays no tick.
    pub fn check_staging(&self, entity: Entity) -> Result<()> {
        wire::check(self, entity)?;
        playing::check(self, entity)?;
        path::route_for(&self.world, entity).map(drop)
    }
}
