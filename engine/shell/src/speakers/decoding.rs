//! Reads a sound's file into stereo frames.

use std::{f32::consts::FRAC_1_SQRT_2, io::Cursor};

use kira::{Frame, sound::static_sound::StaticSoundData};
use riposte_game::assets::Project;
use riposte_world::{Error, Result, fail, files};
use symphonia::core::{
    audio::{Channels, Position},
    codecs::CodecParameters,
    errors::Error as Fault,
    formats::TrackType,
    io::MediaSourceStream,
};

/// Over 90 minutes at 48 kHz, which takes 2 GiB.
const MOST_FRAMES: usize = 1 << 28;

/// Decodes a whole sound of a project.
pub fn read_sound(project: &Project, path: &str) -> Result<StaticSoundData> {
    let bytes = files::read(&project.find(path)?).map_err(|error| project.shorten(error))?;
    decode(bytes).map_err(|error| error.within("cannot be played").in_file(path))
}

/// A recorder or a pipe cannot go back to write a WAV's lengths, and leaves them at 0 or at some
/// huge number. Its sound then runs to the end of the file.
fn mend_wav_lengths(bytes: &mut [u8]) -> Option<()> {
    if !bytes.starts_with(b"RIFF") {
        return None;
    }
    let length_at = |bytes: &[u8], chunk: usize| {
        Some(u32::from_le_bytes(*bytes.get(chunk + 4..)?.first_chunk()?) as usize)
    };
    let mut chunk = 12;
    while bytes.get(chunk..chunk + 4)? != b"data" {
        chunk += 8 + length_at(bytes, chunk)?.next_multiple_of(2);
    }
    let (given, left) = (length_at(bytes, chunk)?, bytes.len() - chunk - 8);
    if given == 0 || given > left {
        bytes[chunk + 4..chunk + 8].copy_from_slice(&(left as u32).to_le_bytes());
    }
    let whole = bytes.len() as u32 - 8;
    bytes[4..8].copy_from_slice(&whole.to_le_bytes());
    Some(())
}

/// How much of each channel goes to the left and to the right, by ITU-R BS.775.
fn downmix_gains(channels: &Channels) -> Vec<Frame> {
    const HALF_POWER: f32 = FRAC_1_SQRT_2;
    let gain = |position: Position| {
        let left = Position::REAR_LEFT | Position::SIDE_LEFT | Position::FRONT_LEFT_CENTER;
        let right = Position::REAR_RIGHT | Position::SIDE_RIGHT | Position::FRONT_RIGHT_CENTER;
        match position {
            Position::FRONT_LEFT => Frame::new(1.0, 0.0),
            Position::FRONT_RIGHT => Frame::new(0.0, 1.0),
            Position::LFE1 => Frame::ZERO,
            _ if left.contains(position) => Frame::new(HALF_POWER, 0.0),
            _ if right.contains(position) => Frame::new(0.0, HALF_POWER),
            _ => Frame::from_mono(HALF_POWER),
        }
    };
    match (channels, channels.count()) {
        (_, 1) => vec![Frame::from_mono(1.0)],
        (_, 2) => vec![Frame::new(1.0, 0.0), Frame::new(0.0, 1.0)],
        (Channels::Positioned(positions), _) => positions.iter().map(gain).collect(),
        (_, count) => vec![Frame::from_mono(HALF_POWER); count],
    }
}

fn decode(mut bytes: Vec<u8>) -> Result<StaticSoundData> {
    mend_wav_lengths(&mut bytes);
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(|fault| {
            Error::new(format!("it is no whole WAV, Ogg Vorbis, FLAC or MP3 file ({fault})"))
        })?;
    let track = reader.default_track(TrackType::Audio);
    let Some((id, Some(CodecParameters::Audio(parameters)))) =
        track.map(|track| (track.id, &track.codec_params))
    else {
        fail!("it holds no sound");
    };
    let Some(sample_rate @ 1..) = parameters.sample_rate else { fail!("it has no sample rate") };
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &Default::default())
        .map_err(Error::new)?;

    let (mut frames, mut samples, mut is_surround) = (Vec::new(), Vec::<f32>::new(), false);
    let mut first_fault = None;
    while let Some(packet) = reader.next_packet().map_err(Error::new)? {
        if packet.track_id != id {
            continue;
        }
        let buffer = match decoder.decode(&packet) {
            Ok(buffer) => buffer,
            // An MP3 that was cut out of another starts with frames that lean on lost ones.
            Err(fault @ Fault::DecodeError(_)) if frames.is_empty() => {
                first_fault.get_or_insert(fault);
                continue;
            }
            Err(fault) => fail!("{fault}"),
        };
        let gains = downmix_gains(buffer.spec().channels());
        is_surround |= gains.len() > 2;
        buffer.copy_to_vec_interleaved(&mut samples);
        frames.extend(samples.chunks_exact(gains.len().max(1)).map(|samples| {
            samples
                .iter()
                .zip(&gains)
                .fold(Frame::ZERO, |sum, (&sample, &gain)| sum + gain * sample)
        }));
        if frames.len() > MOST_FRAMES {
            fail!("it is longer than the limit of {MOST_FRAMES} samples");
        }
    }
    if let Some(fault) = first_fault.filter(|_| frames.is_empty()) {
        fail!("{fault}");
    }
    if is_surround {
        let peak =
            frames.iter().fold(1.0, |peak: f32, it| peak.max(it.left.abs()).max(it.right.abs()));
        frames.iter_mut().for_each(|frame| *frame /= peak);
    }
    Ok(StaticSoundData {
        sample_rate,
        frames: frames.into(),
        settings: Default::default(),
        slice: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `format` is the format's code, the channels, the bytes in a block and the bits in a sample.
    fn wav(format: [u16; 4], extra: &[u8], data: &[u8], length: u32) -> Vec<u8> {
        let [code, channels, block, bits] = format.map(u16::to_le_bytes);
        let header =
            [&code[..], &channels, &8000_u32.to_le_bytes(), &[0; 4], &block, &bits, extra].concat();
        let size = (header.len() as u32).to_le_bytes();
        let whole = length.saturating_add(if length == 0 { 0 } else { 20 + header.len() as u32 });
        [
            b"RIFF",
            &whole.to_le_bytes()[..],
            b"WAVEfmt ",
            &size,
            &header,
            b"data",
            &length.to_le_bytes(),
            data,
        ]
        .concat()
    }

    #[test]
    fn a_wav_of_unknown_length_runs_to_the_end_of_its_file() {
        let data = 8192_i16.to_le_bytes().repeat(3001);
        for length in [6002, 0, u32::MAX, 0x7fff_ffff, 0x7fff_f000] {
            let frames = decode(wav([1, 1, 2, 16], &[], &data, length)).unwrap().frames;
            assert_eq!(*frames, [Frame::from_mono(0.25); 3001]);
        }
    }

    #[test]
    fn each_of_six_channels_keeps_its_side_and_the_mix_does_not_clip() {
        let mut samples = [0_i16; 42];
        (0..6).for_each(|channel| samples[channel * 7] = 16384);
        samples[36..].fill(i16::MAX);
        let data = samples.map(i16::to_le_bytes).concat();
        let frames = decode(wav([1, 6, 12, 16], &[], &data, 84)).unwrap().frames;
        let shares = frames[..6]
            .iter()
            .map(|it| [it.left, it.right].map(|it| (it / frames[0].left * 100.0).round()));
        assert_eq!(
            Vec::from_iter(shares),
            [[100.0, 0.0], [0.0, 100.0], [71.0, 71.0], [0.0, 0.0], [71.0, 0.0], [0.0, 71.0]]
        );
        assert!((frames[6].left - 1.0).abs() < 1e-6);
    }

    #[test]
    fn ima_adpcm_is_decoded() {
        // One block: a first sample, and eight steps that change it by nothing.
        let frames = decode(wav([0x11, 1, 8, 4], &[2, 0, 9, 0], &[0, 0x20, 0, 0, 0, 0, 0, 0], 8))
            .unwrap()
            .frames;
        assert_eq!(*frames, [Frame::from_mono(0.25); 9]);
    }

    #[test]
    fn an_mp3_s_cover_is_skipped_whatever_its_size_and_content() {
        let mut silence = vec![0xff, 0xfb, 0x90, 0xc0];
        silence.resize(417, 0);
        let picture = [b"\0image/jpeg\0\x03\0".to_vec(), silence.repeat(5000)].concat();
        let tag = [b"APIC", &(picture.len() as u32).to_be_bytes()[..], &[0, 0], &picture].concat();
        let size = [21, 14, 7, 0].map(|shift| (tag.len() >> shift & 127) as u8);
        let file = [b"ID3\x03\0\0", &size[..], &tag, &silence.repeat(10)].concat();
        assert_eq!(decode(file).unwrap().frames.len(), 10 * 1152);
    }
}
