//! Clips that a sequence lays over whatever an entity plays. They keep no time of their own.

use std::sync::Arc;

use riposte_assets::Assets;
use riposte_world::{Entity, Error, Result, World};

use super::{Playback, root_motion::RootJoint};
use crate::{Animation, Animator, rigging::RigClip, sampling::LocalPose};

/// How long one takes to come and to go, in seconds.
const FADE: f32 = 0.2;

/// A clip, and how far into it a sequence has come.
#[derive(Clone, Copy, Debug)]
pub struct ClipTime<'a> {
    /// As `animator.clip` names one.
    pub clip: &'a str,
    /// The seconds since it began, at the tick before and now.
    pub elapsed: [f32; 2],
    /// For how long it loops. With none, it plays once.
    pub seconds: Option<f32>,
}

#[derive(Clone)]
pub(super) struct Overlay {
    clip: Arc<RigClip>,
    elapsed: [f32; 2],
    seconds: f32,
}

impl Overlay {
    pub(super) fn apply(
        &self,
        root: Option<&RootJoint>,
        amount: f32,
        spare: &mut LocalPose,
        pose: &mut LocalPose,
    ) {
        let elapsed = (self.elapsed[0] + (self.elapsed[1] - self.elapsed[0]) * amount).max(0.0);
        let weight = (elapsed.min(self.seconds - elapsed) / FADE.min(self.seconds / 3.0)).min(1.0);
        if weight > 0.0 {
            let time = elapsed % self.clip.duration.max(1e-3);
            self.clip.packed.sample(time, spare);
            if let Some(root) = root {
                root.hold_in_place(&self.clip, time, spare);
            }
            pose.blend_towards(spare, weight, None);
        }
    }
}

impl Animation {
    /// Lays clips over an entity's own until the next call. Later ones lie over earlier ones.
    pub fn overlay(
        world: &mut World,
        assets: &Assets,
        entity: Entity,
        clips: &[ClipTime],
    ) -> Result<()> {
        let parts = world.ecs.query_one_mut::<(&mut Playback, &Animator)>(entity);
        let (playback, settings) =
            parts.map_err(|_| Error::new("needs a model and an `animator`"))?;
        playback.overlays.clear();
        for &ClipTime { clip, elapsed, seconds } in clips {
            let clip = playback.rig.clip_for(assets, settings, clip)?;
            let seconds = seconds.unwrap_or(clip.duration);
            if elapsed[0].min(elapsed[1]) < seconds {
                playback.overlays.push(Overlay { clip, elapsed, seconds });
            }
        }
        Ok(())
    }
}
