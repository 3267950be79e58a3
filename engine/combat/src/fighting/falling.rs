//! Falls from a height, and going limp.

use super::Gate;
use crate::{Blow, blow::Origin};

pub(crate) const LIMP: &str = "ragdoll_limp";

impl Gate<'_> {
    pub(super) fn follow_fall(&mut self) {
        let (deadly, safe) = (self.settings.deadly_fall, self.settings.safe_fall);
        if deadly > 0.0
            && let Some(depth) = self.view.physics().landing(self.entity)
        {
            let safe = safe.min(deadly);
            self.state.motion.fall_damage =
                ((depth - safe) / (deadly - safe).max(1e-3)).clamp(0.0, 1e3);
        }
    }

    pub(crate) fn suffer_fall(&mut self) -> Option<Blow> {
        let share =
            Some(std::mem::take(&mut self.state.motion.fall_damage)).filter(|it| *it > 0.0)?;
        Some(Blow {
            cause: "fall".into(),
            kind: "fall".into(),
            point: self.position(),
            can_be_blocked: false,
            can_be_parried: false,
            origin: Origin::Within,
            ..Blow::new(self.entity, (self.settings.max_health * f64::from(share)).min(1e7))
        })
    }

    pub(crate) fn is_limp(&self) -> bool {
        self.playback.as_ref().is_some_and(|playback| playback.is_limp())
    }

    /// Keeps the living from acting while their ragdoll is limp.
    pub fn go_limp(&mut self) {
        if self.state.is_alive()
            && self.state.doing.as_ref().is_none_or(|it| &*it.root.name != LIMP)
        {
            self.react(LIMP, "limp");
        }
    }

    /// Gets up, once its ragdoll has let go.
    pub fn rise(&mut self, is_on_its_front: bool) {
        let has_own = is_on_its_front && self.stance().follower("ragdoll_rise_front").is_some();
        if self.state.is_alive() {
            self.react(if has_own { "ragdoll_rise_front" } else { "ragdoll_rise" }, "rose");
            self.drive_animator();
        }
    }
}
