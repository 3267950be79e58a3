//! The demo's sounds.

mod effects;
mod music;

use std::f32::consts::TAU;

use crate::{
    Recipe,
    kit::{chance, ease},
};

const RATE: u32 = 22_050;

pub(crate) const FILES: &[Recipe] = &[
    ("assets/sounds/battle.ogg", music::battle),
    ("assets/sounds/block.ogg", effects::block),
    ("assets/sounds/chime.ogg", effects::chime),
    ("assets/sounds/click.ogg", effects::click),
    ("assets/sounds/hit.ogg", effects::hit),
    ("assets/sounds/latch.ogg", effects::latch),
    ("assets/sounds/music.ogg", effects::music_box),
    ("assets/sounds/parry.ogg", effects::parry),
    ("assets/sounds/sea.ogg", effects::sea),
    ("assets/sounds/step.ogg", effects::step),
    ("assets/sounds/swing.ogg", effects::swing),
    ("assets/sounds/theme.ogg", music::theme),
    ("assets/sounds/train.ogg", effects::train),
];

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

/// Noise with little above half of a pitch.
fn hiss(time: f32, hertz: f32) -> f32 {
    let (index, seed) = ((time * hertz) as usize, hertz as usize);
    let (from, to) = (chance(seed, index), chance(seed, index + 1));
    from + (to - from) * ease(0.0, 1.0, (time * hertz).fract())
}
