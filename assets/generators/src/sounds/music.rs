//! Two pieces in six-eight time, in D Dorian. Each loops.

use std::f32::consts::TAU;

use super::{RATE, hiss, struck, wav};

/// From seconds since the note began, its pitch and its length, to a sample.
type Voice = fn(f32, f32, f32) -> f32;

/// Semitones above D, and eighths. A bar has six.
#[rustfmt::skip]
const TUNE: &[(i8, u8)] = &[
    (0, 2), (3, 1), (7, 2), (7, 1), (9, 1), (7, 1), (5, 1), (7, 3),
    (10, 2), (9, 1), (7, 2), (3, 1), (5, 2), (2, 1), (-2, 3),
    (0, 2), (3, 1), (7, 2), (10, 1), (12, 2), (10, 1), (9, 2), (5, 1),
    (7, 1), (5, 1), (3, 1), (2, 2), (-2, 1), (0, 6),
    (15, 2), (14, 1), (12, 2), (10, 1), (14, 2), (10, 1), (5, 3),
    (12, 2), (10, 1), (7, 2), (3, 1), (5, 1), (7, 1), (9, 1), (5, 3),
    (3, 2), (7, 1), (10, 2), (7, 1), (5, 2), (9, 1), (12, 2), (9, 1),
    (7, 2), (3, 1), (2, 2), (5, 1), (0, 6),
];
/// Each bar's root, and its third.
#[rustfmt::skip]
const CHORDS: [(i8, i8); 16] = [
    (0, 3), (0, 3), (3, 4), (-2, 4), (0, 3), (5, 4), (-2, 4), (0, 3),
    (3, 4), (-2, 4), (0, 3), (5, 4), (3, 4), (5, 4), (-2, 4), (0, 3),
];

fn pluck(time: f32, hertz: f32, _: f32) -> f32 {
    [1.0f32, 2.0, 3.0, 4.0]
        .map(|it| struck(time, hertz * it, 2.5 + 2.0 * it) / (it * it.sqrt()))
        .iter()
        .sum()
}

fn whistle(time: f32, hertz: f32, length: f32) -> f32 {
    let phase = TAU * hertz * time + (TAU * 5.0 * time).sin() * time.min(0.6);
    let swell = (time * 25.0).min(1.0) * ((length - time) * 14.0).clamp(0.0, 1.0);
    (phase.sin() + 0.22 * (2.0 * phase).sin() + 0.1 * (3.0 * phase).sin()) * swell
}

fn drum(time: f32, hertz: f32, _: f32) -> f32 {
    struck(time, hertz * (1.0 + (-25.0 * time).exp()), 11.0)
        + 0.35 * hiss(time, 3000.0) * (-45.0 * time).exp()
}

struct Track {
    /// In seconds.
    eighth: f32,
    samples: Vec<f32>,
}

impl Track {
    fn new(eighth: f32) -> Self {
        Self {
            eighth,
            samples: vec![0.0; (eighth * 6.0 * CHORDS.len() as f32 * RATE as f32) as usize],
        }
    }

    /// What rings on past the end comes in at the start.
    fn play(&mut self, voice: Voice, volume: f32, start: usize, (semitones, eighths): (i8, u8)) {
        let (hertz, length) =
            (293.66 * (f32::from(semitones) / 12.0).exp2(), f32::from(eighths) * self.eighth);
        let (first, count) =
            ((start as f32 * self.eighth * RATE as f32) as usize, self.samples.len());
        for index in 0..(length * RATE as f32) as usize {
            let time = index as f32 / RATE as f32;
            let release = ((length - time) * 30.0).min(1.0);
            self.samples[(first + index) % count] += voice(time, hertz, length) * volume * release;
        }
    }

    fn play_tune(&mut self, voice: Voice, volume: f32, shift: i8) {
        let mut start = 0;
        for &(semitones, eighths) in TUNE {
            self.play(voice, volume, start, (semitones + shift, eighths));
            start += usize::from(eighths);
        }
    }

    fn to_wav(&self) -> Vec<u8> {
        let count = self.samples.len();
        let before = |time: f32, delay: f32| {
            self.samples[(((time - delay) * RATE as f32).round() + count as f32) as usize % count]
        };
        wav(RATE, count as f32 / RATE as f32, |time| {
            before(time, 0.0) + 0.2 * before(time, 0.19) + 0.1 * before(time, 0.43)
        })
    }
}

pub(super) fn theme() -> Vec<u8> {
    let mut track = Track::new(0.3);
    track.play_tune(whistle, 0.13, 12);
    for (bar, (root, third)) in CHORDS.into_iter().enumerate() {
        track.play(pluck, 0.2, bar * 6, (root - 24, 6));
        for (eighth, step) in [0, 7, 12, 12 + third, 12, 7].into_iter().enumerate() {
            track.play(pluck, 0.1, bar * 6 + eighth, (root + step - 12, 3));
        }
    }
    track.to_wav()
}

pub(super) fn battle() -> Vec<u8> {
    let mut track = Track::new(0.17);
    track.play_tune(whistle, 0.12, 0);
    for (bar, (root, _)) in CHORDS.into_iter().enumerate() {
        for (eighth, (step, accent)) in
            [(0, 1.0), (0, 0.2), (7, 0.45), (0, 0.8), (12, 0.3), (7, 0.5)].into_iter().enumerate()
        {
            track.play(pluck, 0.16, bar * 6 + eighth, (root + step - 24, 2));
            track.play(
                drum,
                0.3 * accent,
                bar * 6 + eighth,
                (if accent > 0.7 { -28 } else { -17 }, 2),
            );
        }
    }
    track.to_wav()
}
