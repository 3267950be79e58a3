//! Carries a playback over to another graph, other clips or a reloaded model, without a jump.

use std::sync::Arc;

use glam::FloatExt;
use riposte_world::{Entity, Events, TICK_SECONDS};

use super::{Playback, RootMotion, layer::Tick};

/// Swaps within swaps that are still blended.
const MOST_NESTED: usize = 8;

/// A playback that has been replaced. It plays on in silence while the new one fades in.
#[derive(Clone)]
pub(super) struct Handover {
    pub(super) old: Playback,
    /// From 0 to 1, at the tick before and now.
    elapsed: [f32; 2],
    per_tick: f32,
}

impl Handover {
    /// How much the new playback covers the old, part of the way through the latest tick.
    pub(super) fn weight_at(&self, amount: f32) -> f32 {
        self.elapsed[0].lerp(self.elapsed[1], amount)
    }

    pub(super) fn has_ended(&self) -> bool {
        self.elapsed[1] >= 1.0
    }

    /// Plays one tick, and blends the old playback's root motion into the new one's.
    pub(super) fn advance(
        &mut self,
        moved: RootMotion,
        is_frozen: bool,
        entity: Entity,
    ) -> RootMotion {
        self.elapsed = [self.elapsed[1], (self.elapsed[1] + self.per_tick).min(1.0)];
        self.old.is_frozen = is_frozen;
        let before = self.old.advance_clips(entity, &mut Events::default());
        before.unwrap_or_default().lerp(moved, self.elapsed[1])
    }
}

fn forget_beyond(playback: &mut Playback, depth: usize) {
    match &mut playback.handover {
        Some(handover) if depth > 0 => forget_beyond(&mut handover.old, depth - 1),
        _ => playback.handover = None,
    }
}

impl Playback {
    /// Takes the parameters of the playback that it replaces, and its place in any state of the same name.
    pub(super) fn take_over(&mut self, old: &mut Self, fade_seconds: f32, tick: &mut Tick) {
        let bookmark = old.bookmark();
        old.close_windows(tick.entity, tick.events);
        if let (Some(machine), Some(old)) = (&mut self.machine, &old.machine) {
            machine.resume(old, &mut self.layers, tick);
            self.seek_alike(&bookmark, tick);
        }
        for joint in &old.posed {
            // Another model need not have it.
            self.set_joint(&joint.name, Some(joint.now)).ok();
        }
        if !Arc::ptr_eq(self.rig.model(), old.rig.model()) {
            return;
        }
        (self.footing, self.aiming, self.is_frozen) = (old.footing, old.aiming, old.is_frozen);
        self.swings.clone_from(&old.swings);
        self.flinches.clone_from(&old.flinches);
        self.limp.clone_from(&old.limp);
        if old.has_shown && fade_seconds > 0.0 {
            let per_tick = TICK_SECONDS / fade_seconds.max(TICK_SECONDS);
            let mut old = old.clone();
            forget_beyond(&mut old, MOST_NESTED);
            self.handover = Some(Box::new(Handover { old, elapsed: [0.0; 2], per_tick }));
        } else if fade_seconds > 0.0 {
            self.handover = old.handover.clone();
        }
    }
}
