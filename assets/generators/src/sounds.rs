//! The demo's sounds.

use std::f32::consts::TAU;

const RATE: u32 = 16_000;

/// A mono, 16-bit WAV file of a function from seconds to samples between -1 and 1.
pub fn wav(rate: u32, seconds: f32, sample: impl Fn(f32) -> f32) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = std::io::Cursor::new(Vec::new());
    let written = hound::WavWriter::new(&mut file, spec).and_then(|mut writer| {
        let mut times = (0..(seconds * rate as f32) as u32).map(|index| index as f32 / rate as f32);
        times.try_for_each(|time| {
            writer.write_sample((sample(time) * f32::from(i16::MAX)) as i16)
        })?;
        writer.finalize()
    });
    written.expect("writing to memory cannot fail");
    file.into_inner()
}

/// A tone that is struck at time 0 and dies away.
fn struck(time: f32, hertz: f32, decay: f32) -> f32 {
    let time = time.max(0.0);
    (TAU * hertz * time).sin() * (-decay * time).exp() * (time * 800.0).min(1.0)
}

pub(crate) fn click() -> Vec<u8> {
    wav(RATE, 0.12, |time| {
        0.4 * struck(time, 1900.0, 120.0) + 0.35 * struck(time - 0.035, 1250.0, 90.0)
    })
}

pub(crate) fn latch() -> Vec<u8> {
    wav(RATE, 0.35, |time| {
        0.25 * struck(time, 820.0, 70.0)
            + 0.5 * struck(time - 0.04, 130.0, 22.0)
            + 0.2 * struck(time - 0.04, 310.0, 35.0)
    })
}

/// Wheels over the joints of a toy's rails. It loops.
pub(crate) fn train() -> Vec<u8> {
    wav(RATE, 0.6, |time| {
        let knocks = [0.0, 0.09, 0.3, 0.39].map(|start| 0.2 * struck(time - start, 420.0, 60.0));
        knocks.iter().sum::<f32>() + 0.04 * (TAU * 90.0 * time).sin()
    })
}

/// A music box, on a pentatonic scale. It loops.
pub(crate) fn music() -> Vec<u8> {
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
