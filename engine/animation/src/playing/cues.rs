//! Turns the stretches that a clip played into marker and window events.

use std::sync::Arc;

use riposte_world::{Entity, Events};

use super::{layer::Tick, playhead::Segment};
use crate::{MarkerReached, WindowEvent, rigging::Cue};

/// Whether one clip of a blend can take over from another, each at its phase, with no cue that they
/// share being missed or repeated. `direction` is 1 forwards and -1 backwards.
pub(super) fn can_hand_over(clips: [(&[Cue], f64); 2], direction: f64) -> bool {
    clips[0].0.iter().all(|Cue { name, .. }| {
        // For each clip: how many have the name, whether it is inside one, and how far the next is.
        let [own, other] = clips.map(|(cues, phase)| {
            let named = || cues.iter().filter(|cue| cue.name == *name);
            let inside =
                named().any(|cue| cue.end.is_some_and(|end| (cue.start..=end).contains(&phase)));
            let ahead = named().map(|cue| 1.0 - ((phase - cue.start) * direction).rem_euclid(1.0));
            (named().count(), inside, ahead.fold(1.0, f64::min))
        });
        // If one has just passed the cue and the other has not, they are nearly a whole interval apart.
        other.0 == 0 || (!own.1 && !other.1 && (own.2 - other.2).abs() < 0.5 / own.0 as f64)
    })
}

/// The windows that are open, each as its index among the clip's cues and its closing event.
#[derive(Clone, Default)]
pub(super) struct OpenWindows(Vec<(usize, WindowEvent)>);

impl OpenWindows {
    pub(super) fn contains(&self, name: &str) -> bool {
        self.0.iter().any(|(_, window)| window.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.0.iter().map(|(_, window)| window.name.to_string()).collect()
    }

    /// Opens each window that has one of some names, and holds a phase.
    pub(super) fn reopen(
        &mut self,
        clip: &Arc<str>,
        (cues, phase): (&[Cue], f64),
        names: &[String],
        tick: &mut Tick,
    ) {
        for (index, cue) in cues.iter().enumerate() {
            let holds = cue.end.is_some_and(|end| (cue.start..=end).contains(&phase));
            if holds && names.iter().any(|name| **name == *cue.name) {
                let event = WindowEvent { open: true, name: cue.name.clone(), clip: clip.clone() };
                self.0.push((index, WindowEvent { open: false, ..event.clone() }));
                tick.events.send(tick.entity, event);
            }
        }
    }

    pub(super) fn close_all(&mut self, entity: Entity, events: &mut Events) {
        self.0.drain(..).for_each(|(_, closing)| events.send(entity, closing));
    }

    /// Sends the events of one segment, in the order in which it meets them.
    pub(super) fn play(
        &mut self,
        clip: &Arc<str>,
        cues: &[Cue],
        segment: Segment,
        entity: Entity,
        events: &mut Events,
    ) {
        // Mirroring a backward segment leaves one case.
        let sign = (segment.to - segment.from).signum();
        let (from, to) = (segment.from * sign, segment.to * sign);
        let lies_ahead = |phase: f64| phase > from || (phase == from && segment.begins_pass);

        let mut met = Vec::new();
        for (index, cue) in cues.iter().enumerate() {
            let ends = (cue.start * sign, cue.end.unwrap_or(cue.start) * sign);
            let (entry, exit) = (ends.0.min(ends.1), ends.0.max(ends.1));
            let was_open = self.0.iter().any(|(open, _)| *open == index);
            let begins = !was_open && entry <= to && lies_ahead(exit);
            if begins {
                met.push((entry.max(from), index, true));
            }
            if cue.end.is_some() && (begins || was_open) && exit <= to {
                met.push((exit.max(from), index, false));
            }
        }
        met.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));

        for (_, index, open) in met {
            let (name, clip) = (cues[index].name.clone(), clip.clone());
            if cues[index].end.is_none() {
                events.send(entity, MarkerReached { name, clip });
                continue;
            }
            let event = WindowEvent { open, name, clip };
            self.0.retain(|(other, _)| *other != index);
            self.0.extend(open.then(|| (index, WindowEvent { open: false, ..event.clone() })));
            events.send(entity, event);
        }
    }
}
