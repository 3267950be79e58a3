use riposte_world::{Entity, Events, TICK_SECONDS};
use smallvec::SmallVec;

use super::{
    RootMotion,
    cues::{OpenWindows, can_hand_over},
    motion::Motion,
    root_motion::RootJoint,
};
use crate::ClipFinished;

/// A motion that is fading in over those before it.
#[derive(Clone)]
pub(super) struct Fade {
    pub(super) motion: Motion,
    /// From 0 to 1, at the tick before and now.
    elapsed: [f32; 2],
    per_tick: f32,
}

impl Fade {
    /// How much it covers the motions before it, part of the way through the latest tick.
    pub(super) fn weight_at(&self, amount: f32) -> f32 {
        self.elapsed[0] + (self.elapsed[1] - self.elapsed[0]) * amount
    }
}

/// What one tick needs to know of the entity.
pub(super) struct Tick<'a> {
    pub(super) entity: Entity,
    pub(super) events: &'a mut Events,
    pub(super) parameters: &'a [f32],
    pub(super) speed: f32,
}

/// A stack of motions. A new one fades in over the whole blend beneath it, which goes on playing,
/// so interrupting a fade never jumps.
#[derive(Clone)]
pub(super) struct LayerPlayer {
    pub(super) fades: SmallVec<[Fade; 1]>,
    pub(super) weight: f32,
    pub(super) windows: OpenWindows,
    /// The member of the newest motion whose cues fire: the heaviest, as soon as it can take over.
    leader: Option<usize>,
}

impl LayerPlayer {
    pub(super) fn new(weight: f32) -> Self {
        Self { fades: SmallVec::new(), weight, windows: OpenWindows::default(), leader: None }
    }

    pub(super) fn current(&self) -> Option<&Motion> {
        self.fades.last().map(|fade| &fade.motion)
    }

    /// Starts a motion. The very first one does not fade.
    pub(super) fn start(
        &mut self,
        motion: Motion,
        fade_seconds: f32,
        entity: Entity,
        events: &mut Events,
    ) {
        self.windows.close_all(entity, events);
        self.leader = motion.leader();
        let at_once = fade_seconds <= 0.0 || self.fades.is_empty();
        if at_once {
            self.fades.clear();
        }
        let per_tick = TICK_SECONDS / fade_seconds.max(TICK_SECONDS);
        self.fades.push(Fade { motion, elapsed: [f32::from(at_once); 2], per_tick });
    }

    /// Opens the named windows that the newest motion is in.
    pub(super) fn reopen_windows(&mut self, names: &[String], tick: &mut Tick) {
        self.windows.close_all(tick.entity, tick.events);
        if let Some((fade, leader)) = self.fades.last().zip(self.leader) {
            let member = &fade.motion.members[leader];
            self.windows.reopen(&member.clip.name, member.place_among_cues(), names, tick);
        }
    }

    /// Plays one tick. Only the newest motion sends events.
    pub(super) fn advance(&mut self, tick: &mut Tick, root: Option<&RootJoint>) -> RootMotion {
        let covered = self.fades.iter().rposition(|fade| fade.elapsed[1] >= 1.0);
        if let Some(covered @ 1..) = covered {
            self.fades.drain(..covered);
        }

        let (count, mut blended) = (self.fades.len(), RootMotion::default());
        for (index, fade) in self.fades.iter_mut().enumerate() {
            fade.elapsed = [fade.elapsed[1], (fade.elapsed[1] + fade.per_tick).min(1.0)];
            let motion = &mut fade.motion;
            motion.weigh(tick.parameters);
            let passes = motion.passes_per_tick(tick.parameters, tick.speed);
            let is_newest = index + 1 == count;
            if let (true, Some(old), Some(new)) = (is_newest, self.leader, motion.leader())
                && old != new
                && can_hand_over(
                    [old, new].map(|it| motion.members[it].place_among_cues()),
                    passes.signum(),
                )
            {
                self.windows.close_all(tick.entity, tick.events);
                self.leader = Some(new);
            }
            let speaker = self.leader.filter(|_| is_newest);
            motion.progress += passes.abs();

            let mut moved = RootMotion::default();
            for (index, member) in motion.members.iter_mut().enumerate() {
                let (clip, mut own) = (&member.clip, RootMotion::default());
                member.playhead.advance(passes, motion.looping, |segment| {
                    if let Some(root) = root.filter(|_| member.weight > 0.0) {
                        own = own.then(root.over(clip, segment));
                    }
                    if speaker == Some(index) {
                        self.windows.play(
                            &clip.name,
                            &clip.cues,
                            segment,
                            tick.entity,
                            tick.events,
                        );
                        if !motion.looping && segment.to == f64::from(passes > 0.0) {
                            tick.events.send(tick.entity, ClipFinished { clip: clip.name.clone() });
                        }
                    }
                });
                moved.travel += own.travel * member.weight;
                moved.turn += own.turn * member.weight;
            }
            blended = blended.lerp(moved, fade.elapsed[1]);
        }
        blended
    }
}
