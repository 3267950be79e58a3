//! Sends the mix to the system's default sound device, through whatever happens to that.
//!
//! kira's own backend stays silent once its only device has gone, and panics if a restart fails.

use std::{
    io,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    time::{Duration, Instant},
};

use cpal::{
    ErrorKind,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use kira::backend::{Backend, Renderer};

const FIRST_RATE: u32 = 48_000;
const CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// A device that has asked for nothing for this long has gone. One that wakes may take seconds.
const LONGEST_SILENCE: Duration = Duration::from_secs(4);

struct Mixer {
    renderer: Renderer,
    rate: u32,
    /// When it last made any sound.
    played_at: Instant,
}

impl Mixer {
    fn fill(&mut self, samples: &mut [f32], channels: u16) {
        self.renderer.on_start_processing();
        self.renderer.process(samples, channels);
        self.played_at = Instant::now();
    }

    /// Sounds go on while nobody can hear them, or they would all come at once with the device.
    fn play_unheard(&mut self) {
        let seconds = self.played_at.elapsed().min(LONGEST_SILENCE).as_secs_f32();
        self.fill(&mut vec![0.0; (seconds * self.rate as f32) as usize], 1);
    }
}

struct Output {
    id: Option<cpal::DeviceId>,
    has_failed: Arc<AtomicBool>,
    _stream: cpal::Stream,
}

impl Output {
    fn open(mixer: &Arc<Mutex<Mixer>>) -> Option<Self> {
        let device = cpal::default_host().default_output_device()?;
        let config = device.default_output_config().ok()?.config();
        {
            let mut mixer = mixer.lock().ok()?;
            mixer.rate = config.sample_rate;
            mixer.renderer.on_change_sample_rate(config.sample_rate);
        }
        let (mixer, has_failed) = (mixer.clone(), Arc::new(AtomicBool::new(false)));
        let fill = move |samples: &mut [f32], _: &_| {
            mixer.lock().unwrap_or_else(PoisonError::into_inner).fill(samples, config.channels);
        };
        let failed = has_failed.clone();
        let fail = move |error: cpal::Error| {
            if !matches!(
                error.kind(),
                ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied
            ) {
                failed.store(true, Relaxed);
            }
        };
        let stream = device.build_output_stream(config, fill, fail, None).ok()?;
        stream.play().ok()?;
        Some(Self { id: device.id().ok(), has_failed, _stream: stream })
    }

    fn is_usable(&self, mixer: &Mutex<Mixer>) -> bool {
        // macOS follows the default by itself, and crackles when it is asked.
        let is_default = cfg!(target_os = "macos")
            || cpal::default_host().default_output_device().and_then(|it| it.id().ok()) == self.id;
        is_default
            && !self.has_failed.load(Relaxed)
            && mixer.lock().is_ok_and(|it| it.played_at.elapsed() < LONGEST_SILENCE)
    }
}

fn keep_playing(renderer: Renderer, running: &Receiver<()>) {
    let mixer =
        Arc::new(Mutex::new(Mixer { renderer, rate: FIRST_RATE, played_at: Instant::now() }));
    let mut output = None::<Output>;
    loop {
        // ALSA would print several lines for each try that finds no device.
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        output.take_if(|it| !it.is_usable(&mixer));
        if output.is_none() {
            mixer.lock().unwrap_or_else(PoisonError::into_inner).play_unheard();
            output = Output::open(&mixer);
        }
        if running.recv_timeout(CHECK_INTERVAL) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

/// Its thread ends when it is dropped.
pub(crate) struct Device(Option<Sender<()>>);

impl Backend for Device {
    type Settings = ();
    type Error = io::Error;

    fn setup((): (), _: usize) -> io::Result<(Self, u32)> {
        Ok((Self(None), FIRST_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> io::Result<()> {
        let (sender, running) = mpsc::channel();
        self.0 = Some(sender);
        std::thread::Builder::new().spawn(move || keep_playing(renderer, &running)).map(drop)
    }
}
