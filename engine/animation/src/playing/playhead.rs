/// Sums of ticks that miss an end of the clip by less than this count as reaching it.
const ROUNDING: f64 = 1e-6;

/// A stretch of a clip that was played without wrapping. Phases run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Segment {
    pub(super) from: f64,
    /// Less than `from` when playing backwards, and never equal to it.
    pub(super) to: f64,
    /// Whether a pass begins here. If not, `from` itself belonged to the segment before.
    pub(super) begins_pass: bool,
}

/// A place in a clip.
#[derive(Clone, Copy, Debug)]
pub(super) struct Playhead {
    pub(super) phase: f64,
    /// How far the latest tick moved it, which lets the picture look back.
    step: f64,
    has_moved: bool,
}

impl Playhead {
    pub(super) fn at(phase: f64) -> Self {
        Self { phase, step: 0.0, has_moved: false }
    }

    /// If it has moved there, a marker at that very phase has been sent already.
    pub(super) fn resumed(phase: f64, has_moved: bool) -> Self {
        Self { has_moved, ..Self::at(phase) }
    }

    /// Moves by a number of passes, of either sign, and reports each stretch covered, in order.
    pub(super) fn advance(&mut self, passes: f64, looping: bool, mut covered: impl FnMut(Segment)) {
        let (first, last) = if passes > 0.0 { (0.0, 1.0) } else { (1.0, 0.0) };
        let mut remaining = passes.abs();
        self.step = 0.0;
        while remaining > 0.0 && (looping || self.phase != last) {
            let from = if self.phase == last { first } else { self.phase };
            let room = (last - from).abs();
            let to =
                if remaining >= room - ROUNDING { last } else { from + remaining.copysign(passes) };
            if to == from {
                break;
            }
            covered(Segment { from, to, begins_pass: from == first || !self.has_moved });
            (self.phase, self.step, self.has_moved) = (to, self.step + to - from, true);
            remaining = if remaining > room + ROUNDING { remaining - room } else { 0.0 };
        }
    }

    /// The phase part of the way through the latest tick.
    pub(super) fn phase_at(&self, amount: f32) -> f64 {
        let phase = self.phase - self.step * f64::from(1.0 - amount);
        if (-ROUNDING..=1.0 + ROUNDING).contains(&phase) { phase } else { phase.rem_euclid(1.0) }
    }
}
