//! What a brain makes of a glimpse or a noise, before it is sure of a foe.

use glam::Vec3;
use riposte_world::TICK_SECONDS;
use serde::{Deserialize, Serialize};

use crate::Brain;

/// No noise alone makes it sure.
const MOST_FROM_NOISES: f32 = 0.95;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Suspicion {
    /// From 0 to 1, at which it is sure.
    pub(crate) level: f32,
    /// What that gains a second, from a foe in sight.
    rate: f32,
    /// The place that it has yet to look into.
    pub(crate) lead: Option<Vec3>,
}

impl Suspicion {
    /// Takes in a look that has found a foe at a place and a distance, or none. Returns whether it is sure.
    pub(crate) fn glimpse(&mut self, foe: Option<(Vec3, f32)>, brain: &Brain) -> bool {
        let Some((place, distance)) = foe.filter(|_| brain.notice_time > 0.0) else {
            self.rate = 0.0;
            return true;
        };
        self.rate = (1.5 - distance / brain.sight.max(1e-3)).max(0.5) / brain.notice_time;
        self.lead = Some(place);
        self.level >= 1.0
    }

    /// `loudness` is from 0, at the edge of its hearing, to 1.
    pub(crate) fn hear(&mut self, place: Vec3, loudness: f32) {
        self.level = self.level.max((self.level + 0.4 + 0.4 * loudness).min(MOST_FROM_NOISES));
        self.lead = Some(place);
    }

    pub(crate) fn update(&mut self, has_target: bool, brain: &Brain) {
        if has_target {
            *self = Self { level: (brain.notice_time > 0.0).into(), ..Self::default() };
        } else if self.rate > 0.0 {
            self.level = (self.level + self.rate * TICK_SECONDS).min(1.0);
        } else if self.level > 0.0 {
            self.level = (self.level - TICK_SECONDS / brain.memory.max(TICK_SECONDS)).max(0.0);
        }
    }

    pub(crate) fn numbers(&self) -> [f32; 5] {
        let lead = self.lead.unwrap_or_default();
        [self.level, self.rate, lead.x, lead.y, lead.z]
    }
}
