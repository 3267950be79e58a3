//! Listens to what the mixer would send to a device.

use kira::backend::Renderer;
use riposte_game::{
    Script, Setup,
    assets::{Assets, Project},
};
use riposte_world::{Input, Scene, SceneEntity};

use super::*;

const RATE: u32 = 8000;

struct Microphone(Option<Renderer>);

impl Backend for Microphone {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

struct Studio {
    game: Game,
    speakers: Speakers<Microphone>,
    _folder: tempfile::TempDir,
}

impl Studio {
    /// `body` runs as a script's `start`, with a camera at the origin and a tone that lasts a second.
    fn new(body: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let tone =
            riposte_art::wav(RATE, 1.0, |time| (time * 440.0 * std::f32::consts::TAU).sin() / 2.0);
        std::fs::write(folder.path().join("tone.wav"), tone).unwrap();
        std::fs::write(folder.path().join("noise.wav"), "not a sound").unwrap();
        let script = format!("return {{ start = function(self) {body} end }}");
        std::fs::write(folder.path().join("it.lua"), script).unwrap();
        let camera = SceneEntity::new("camera", "Camera")
            .with(Camera::default())
            .with(Script::new("it.lua"));
        let assets = Assets::new(Project::loose(folder.path()).unwrap());
        let mut game = Game::start(assets, &Scene::of(vec![camera]), Setup::default()).unwrap();
        Self { speakers: Speakers::new(&mut game), game, _folder: folder }
    }

    /// Plays on, and returns the loudest sample on the left and on the right in the last tick.
    fn listen(&mut self, seconds: f32) -> [f32; 2] {
        let mut samples = [0.0; 2 * RATE as usize / 60];
        for _ in 0..(seconds * 60.0) as u32 {
            self.game.step(&Input::default());
            self.game.present(1.0);
            self.speakers.update(&self.game);
            while self
                .speakers
                .clips
                .values()
                .any(|it| matches!(it, Clip::Decoding(it) if !it.is_finished()))
            {
                thread::yield_now();
            }
            for device in self.speakers.device.iter_mut().flatten() {
                let renderer = device.backend_mut().0.as_mut().unwrap();
                renderer.on_start_processing();
                renderer.process(&mut samples, 2);
            }
        }
        assert_eq!(self.game.take_messages(), []);
        [0, 1].map(|side| {
            samples.iter().skip(side).step_by(2).fold(0.0, |peak, it| it.abs().max(peak))
        })
    }
}

#[test]
fn a_sound_comes_from_its_side_and_fades_with_distance() {
    let from = |place| {
        Studio::new(&format!("audio.play('tone.wav', {{ at = vec3({place}) }})")).listen(0.5)
    };
    let ([left, right], far) = (from("3, 0, 0"), from("20, 0, 0"));
    assert!(right > 2.0 * left && left > 0.0, "{left} {right}");
    assert!(far[1] > 0.0 && far[1] < right / 4.0, "{far:?}");
    let mirrored = from("-3, 0, 0");
    assert!((mirrored[0] - right).abs() + (mirrored[1] - left).abs() < 1e-5, "{mirrored:?}");
    assert_eq!(from("31, 0, 0"), [0.0; 2]);
}

#[test]
fn a_sound_plays_once_and_a_component_loops_until_its_entity_goes() {
    let mut once = Studio::new("audio.play('tone.wav')");
    assert!(once.listen(0.5)[0] > 0.45);
    assert_eq!((once.listen(1.0), once.speakers.voices.len()), ([0.0; 2], 0));
    let mut looped = Studio::new(
        "local it = world.spawn('Hum') it:set('sound', { path = 'tone.wav' }) wait(2) it:despawn()",
    );
    assert!(looped.listen(1.8)[0] > 0.45);
    assert_eq!(looped.listen(0.5), [0.0; 2]);
}

#[test]
fn buses_scale_their_own_sounds_and_the_master_all() {
    let peak = |volumes| {
        Studio::new(&format!("audio.music('tone.wav', {{ fade = 0 }}) {volumes}")).listen(0.5)[0]
    };
    assert!((peak("audio.set_volume('effects', 0)") - 0.5).abs() < 0.02);
    assert!(
        (peak("audio.set_volume('music', 0.5) audio.set_volume('master', 0.5)") - 0.125).abs()
            < 0.01
    );
}

#[test]
fn music_fades_in_and_out() {
    let mut studio =
        Studio::new("audio.music('tone.wav', { fade = 2 }) wait(3) audio.music(nil, { fade = 2 })");
    let peaks = [1.5, 1.2, 0.8, 2.0].map(|seconds| studio.listen(seconds)[0]);
    assert!(
        peaks[0] > 0.0
            && peaks[0] < peaks[1]
            && peaks[2] > 0.0
            && peaks[2] < peaks[1]
            && peaks[3] == 0.0,
        "{peaks:?}"
    );
}

#[test]
fn a_damaged_file_is_named_once() {
    let mut studio = Studio::new("timer.every(0.1, function() audio.play('noise.wav') end)");
    assert_eq!(studio.listen(1.0), [0.0; 2]);
    let [problem] = &studio.speakers.problems[..] else { panic!("{:?}", studio.speakers.problems) };
    assert!(problem.to_string().starts_with("noise.wav: cannot be played"), "{problem}");
}
