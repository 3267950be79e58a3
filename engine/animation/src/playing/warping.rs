//! Bends a clip's travel within its `warp` window, so that the window ends at a goal.

use glam::{Affine3A, Vec3};
use riposte_world::{Component, EntityId, TICK_SECONDS};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Playback, playhead::Segment};

/// With less travel than this left, in metres, a clip counts as standing still.
const STILL: f32 = 0.01;

/// Adjusts the entity's movement and facing during an animation, so that it arrives in front of a target. This happens
/// during the clip's window (a named span of time) called `warp`, and is complete as that window ends. A `fighter`'s
/// actions have their own `warp` setting instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Warp {
    /// The entity to move towards.
    #[schemars(extend("kind" = "entity"))]
    pub target: Option<EntityId>,
    /// How far short of the target the entity stops, in metres. At 0, it ends at the target's position and faces the
    /// same way as the target.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub gap: f32,
    /// A target that is farther than this is left alone, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub range: f32,
}

impl Component for Warp {
    const NAME: &str = "warp";
}

impl Default for Warp {
    fn default() -> Self {
        Self { target: None, gap: 0.0, range: 5.0 }
    }
}

/// What is left of a `warp` window, before a tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WarpLeft {
    /// How far the clip's own root motion will yet take the entity, in the world.
    pub travel: Vec3,
    /// The share of any correction that falls to the tick, which is 1 in the last.
    pub share: f32,
}

impl WarpLeft {
    /// For a correction that is spread evenly over some seconds.
    pub fn evenly(seconds: f32) -> Self {
        Self { travel: Vec3::ZERO, share: TICK_SECONDS / seconds.max(TICK_SECONDS) }
    }

    /// What to add to the tick's own travel, for a goal that lies at an offset. It is level.
    pub fn correction(self, to_goal: Vec3) -> Vec3 {
        (to_goal - self.travel).with_y(0.0) * self.share
    }
}

impl Playback {
    /// None unless the coming tick reaches into a `warp` window of the base layer. A correction is
    /// spread as the clip's own travel is, so that it keeps the clip's rhythm.
    pub fn warp_left(&self, place: &Affine3A) -> Option<WarpLeft> {
        let motion = self.layers[0].current().filter(|_| !self.is_frozen)?;
        let member = &motion.members[motion.leader()?];
        let parameters = self.machine.as_ref().map_or(&[][..], |machine| &machine.values);
        let (from, step) = (member.playhead.phase, motion.passes_per_tick(parameters, self.speed));
        let windows = member.clip.cues.iter().filter(|cue| cue.name.eq_ignore_ascii_case("warp"));
        let end = windows
            .filter(|cue| step > 0.0 && cue.start < from + step)
            .find_map(|cue| cue.end.filter(|&end| from < end))?;
        let travel = |to: f64| {
            let stretch = Segment { from, to, begins_pass: false };
            let own = self.root.as_ref().map(|root| root.over(&member.clip, stretch));
            place.transform_vector3(own.unwrap_or_default().travel)
        };
        let (all, next) = (travel(end), travel(end.min(from + step)));
        let share = if all.length() > STILL {
            next.length() / all.length()
        } else {
            (step / (end - from)) as f32
        };
        Some(WarpLeft { travel: all, share: share.min(1.0) })
    }
}
