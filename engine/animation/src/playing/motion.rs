use std::sync::Arc;

use glam::Vec2;
use riposte_world::{Result, TICK_SECONDS, fail};

use super::playhead::Playhead;
use crate::{
    graph::MotionSpec,
    rigging::{Cue, RigClip},
};

/// One clip of a motion.
#[derive(Clone)]
pub(super) struct Member {
    pub(super) clip: Arc<RigClip>,
    pub(super) playhead: Playhead,
    /// Its share of the blend. The shares sum to 1.
    pub(super) weight: f32,
    point: Vec2,
    /// The length of one pass, at its own speed.
    seconds: f32,
    /// A factor on that while it loops, which keeps borrowed steps in time with the ground.
    step_time: f32,
}

impl Member {
    fn new(clip: Arc<RigClip>, point: Vec2, speed: f32, phase: f64) -> Self {
        let seconds = (clip.duration / speed).max(TICK_SECONDS);
        let step_time = clip.step_time.unwrap_or(1.0);
        Self { clip, playhead: Playhead::at(phase), weight: 1.0, point, seconds, step_time }
    }

    pub(super) fn place_among_cues(&self) -> (&[Cue], f64) {
        (&self.clip.cues, self.playhead.phase)
    }

    /// The time in its clip, part of the way through the latest tick.
    pub(super) fn time_at(&self, amount: f32) -> f32 {
        (self.playhead.phase_at(amount) * f64::from(self.clip.duration)) as f32
    }
}

/// Nothing, one clip or a blend space, and how far it has played.
/// All members cover the same share of a pass each tick, which keeps their feet in step.
#[derive(Clone)]
pub(super) struct Motion {
    pub(super) members: Vec<Member>,
    pub(super) looping: bool,
    /// The passes played since it began, in either direction.
    pub(super) progress: f64,
    axes: [Option<usize>; 2],
    /// The place in the blend space that the members' weights are for.
    weighed_at: Option<Vec2>,
    speed: f32,
    speed_parameter: Option<usize>,
}

impl Motion {
    pub(super) fn of_clip(clip: Option<Arc<RigClip>>, looping: bool) -> Self {
        let members =
            clip.map(|clip| Member::new(clip, Vec2::ZERO, 1.0, 0.0)).into_iter().collect();
        Self {
            members,
            looping,
            progress: 0.0,
            axes: [None; 2],
            weighed_at: None,
            speed: 1.0,
            speed_parameter: None,
        }
    }

    pub(super) fn of_state(
        spec: &MotionSpec,
        find_clip: &dyn Fn(&str) -> Result<Arc<RigClip>>,
    ) -> Result<Self> {
        let mut members = Vec::new();
        let mut first_mark = None;
        for entry in &spec.clips {
            let clip = find_clip(&entry.clip)?;
            let mark = clip.cues.iter().find(|cue| Some(&*cue.name) == spec.sync_marker.as_deref());
            // Shifted so that every clip meets the marker when the first one that has it does.
            let shift = mark.map_or(0.0, |mark| mark.start - *first_mark.get_or_insert(mark.start));
            let phase = if spec.looping { shift.rem_euclid(1.0) } else { 0.0 };
            members.push(Member::new(clip, Vec2::new(entry.x, entry.y), entry.speed, phase));
        }
        if let (Some(name), None) = (&spec.sync_marker, first_mark) {
            fail!("none of its clips has the sync marker `{name}`");
        }
        // All keep step, so one that eases into the gaits must take the time that they do.
        if let Some(step_time) = members.iter().find_map(|member| member.clip.step_time) {
            for member in members.iter_mut().filter(|member| member.point != Vec2::ZERO) {
                member.step_time = member.clip.step_time.unwrap_or(step_time);
            }
        }
        let MotionSpec { looping, axes, speed, speed_parameter, .. } = *spec;
        Ok(Self { members, looping, progress: 0.0, axes, weighed_at: None, speed, speed_parameter })
    }

    fn speed(&self, parameters: &[f32], overall: f32) -> f32 {
        (overall * self.speed * self.speed_parameter.map_or(1.0, |index| parameters[index]))
            .clamp(-100.0, 100.0)
    }

    /// Readies it to play, from its end if it will run backwards, skipping a share of a pass.
    pub(super) fn begin(mut self, parameters: &[f32], overall_speed: f32, skip: f32) -> Self {
        let backwards = self.speed(parameters, overall_speed) < 0.0;
        for member in &mut self.members {
            let (shift, skip) = (member.playhead.phase, f64::from(skip));
            let phase = shift + if backwards { 1.0 - skip } else { skip };
            member.playhead = Playhead::at(if phase > 1.0 { phase - 1.0 } else { phase });
        }
        self.weigh(parameters);
        self
    }

    /// Gradient band interpolation: exact at each point, continuous, and linear along a line of points.
    pub(super) fn weigh(&mut self, parameters: &[f32]) {
        if self.members.len() < 2 {
            return;
        }
        let at = Vec2::from(self.axes.map(|axis| axis.map_or(0.0, |index| parameters[index])));
        if self.weighed_at.replace(at) == Some(at) {
            return;
        }
        for index in 0..self.members.len() {
            let own = self.members[index].point;
            let towards =
                self.members.iter().map(|other| other.point - own).filter(|&gap| gap != Vec2::ZERO);
            let mut nearness = towards.map(|gap| 1.0 - (at - own).dot(gap) / gap.length_squared());
            let least = nearness.try_fold(1.0, |least: f32, it| (it > 0.0).then(|| least.min(it)));
            self.members[index].weight = least.unwrap_or(0.0);
        }
        let total: f32 = self.members.iter().map(|member| member.weight).sum();
        self.members.iter_mut().for_each(|member| member.weight /= total.max(f32::MIN_POSITIVE));
    }

    /// The signed share of a pass that one tick covers.
    pub(super) fn passes_per_tick(&self, parameters: &[f32], overall_speed: f32) -> f64 {
        let length = |it: &Member| it.seconds * if self.looping { it.step_time } else { 1.0 };
        let seconds: f32 = self.members.iter().map(|member| member.weight * length(member)).sum();
        f64::from(self.speed(parameters, overall_speed)) * f64::from(TICK_SECONDS)
            / f64::from(seconds.max(TICK_SECONDS))
    }

    /// The heaviest member.
    pub(super) fn leader(&self) -> Option<usize> {
        (0..self.members.len())
            .rev()
            .max_by(|&a, &b| self.members[a].weight.total_cmp(&self.members[b].weight))
    }
}
