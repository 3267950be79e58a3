//! Short sounds, and the sea.

use std::f32::consts::{PI, TAU};

use super::{RATE, hiss, struck, wav};

pub(super) fn click() -> Vec<u8> {
    wav(RATE, 0.12, |time| {
        0.4 * struck(time, 1900.0, 120.0) + 0.35 * struck(time - 0.035, 1250.0, 90.0)
    })
}

pub(super) fn latch() -> Vec<u8> {
    wav(RATE, 0.35, |time| {
        0.25 * struck(time, 820.0, 70.0)
            + 0.5 * struck(time - 0.04, 130.0, 22.0)
            + 0.2 * struck(time - 0.04, 310.0, 35.0)
    })
}

/// Wheels over the joints of a toy's rails. It loops.
pub(super) fn train() -> Vec<u8> {
    wav(RATE, 0.6, |time| {
        let knocks = [0.0, 0.09, 0.3, 0.39].map(|start| 0.2 * struck(time - start, 420.0, 60.0));
        knocks.iter().sum::<f32>() + 0.04 * (TAU * 90.0 * time).sin()
    })
}

/// A music box, on a pentatonic scale. It loops.
pub(super) fn music_box() -> Vec<u8> {
    const BEAT: f32 = 0.6;
    const SEMITONES: [f32; 16] =
        [0., 7., 4., 9., 7., 12., 9., 7., -3., 4., 2., 7., 4., 9., 2., -5.];
    let length = BEAT * SEMITONES.len() as f32;
    wav(RATE, length, |time| {
        let note = |(semitones, beat): (&f32, u8)| {
            let (age, hertz) = (
                (time - f32::from(beat) * BEAT).rem_euclid(length),
                392.0 * (semitones / 12.0).exp2(),
            );
            0.16 * struck(age, hertz, 2.2) + 0.04 * struck(age, 3.0 * hertz, 7.0)
        };
        SEMITONES.iter().zip(0..).map(note).sum()
    })
}

pub(super) fn swing() -> Vec<u8> {
    wav(RATE, 0.3, |time| {
        let swell = (PI * time / 0.3).sin().powi(3);
        swell * (0.35 * hiss(time, 1400.0) + 0.25 * swell * hiss(time, 4200.0))
    })
}

pub(super) fn hit() -> Vec<u8> {
    wav(RATE, 0.3, |time| {
        let thud = struck(time, 75.0 * (1.0 + (-30.0 * time).exp()), 18.0);
        0.55 * thud + 0.4 * hiss(time, 5000.0) * (-38.0 * time).exp()
    })
}

/// The overtones of a free bar, which are no multiples of its pitch.
fn steel(time: f32, hertz: f32, decay: f32) -> f32 {
    let ring =
        [1.0f32, 1.02, 2.76, 5.4].map(|it| struck(time, hertz * it, decay * it.sqrt()) / it.sqrt());
    0.2 * ring.iter().sum::<f32>() + 0.3 * hiss(time, 9000.0) * (-90.0 * time).exp()
}

pub(super) fn block() -> Vec<u8> {
    wav(RATE, 0.4, |time| steel(time, 640.0, 16.0))
}

pub(super) fn parry() -> Vec<u8> {
    wav(RATE, 1.1, |time| steel(time, 1320.0, 5.0))
}

pub(super) fn step() -> Vec<u8> {
    wav(RATE, 0.14, |time| {
        0.3 * struck(time, 95.0, 45.0) + 0.25 * hiss(time, 2200.0) * (-40.0 * time).exp()
    })
}

pub(super) fn chime() -> Vec<u8> {
    wav(RATE, 1.1, |time| {
        let notes = [(0.0, 587.3), (0.09, 880.0), (0.18, 1174.7)];
        notes.map(|(start, hertz)| 0.22 * struck(time - start, hertz, 6.0)).iter().sum()
    })
}

/// Two waves and a gull. It loops.
pub(super) fn sea() -> Vec<u8> {
    wav(RATE, 12.0, |time| {
        let swell = (PI * time / 6.0).sin().powi(2);
        let cry = |start: f32| {
            let age = (time - start).clamp(0.0, 0.35);
            let phase = TAU * age * (1900.0 - 900.0 * age);
            (phase + (0.5 * phase).sin()).sin() * (PI * age / 0.35).sin()
        };
        let surf = 0.12 * hiss(time, 300.0)
            + swell * (0.14 * hiss(time, 1100.0) + 0.07 * swell * hiss(time, 6000.0));
        surf + 0.025 * (cry(6.2) + cry(6.7))
    })
}
