//! Plays what a game describes. The device is opened for the first sound.

mod decoding;
mod device;

use std::{
    cell::RefCell,
    collections::HashMap,
    rc::Rc,
    sync::Arc,
    thread::{self, JoinHandle},
    time::Duration,
};

use glam::Vec3;
use kira::{
    AudioManager, AudioManagerSettings, Decibels, Panning, Tween,
    backend::Backend,
    sound::{
        PlaybackState,
        static_sound::{StaticSoundData, StaticSoundHandle},
    },
};
use riposte_game::Game;
use riposte_world::{Camera, Entity, Error, Mix, Result, Sound, SoundPlayed, Transform, World};

pub use decoding::read_sound;

/// Short of the full way, so that nothing is heard with one ear alone.
const WIDEST_PAN: f32 = 0.8;
/// Sounds past this many at once are dropped.
const MOST_VOICES: usize = 120;

#[expect(clippy::large_enum_variant, reason = "nearly all are ready")]
enum Clip {
    Decoding(JoinHandle<Result<StaticSoundData>>),
    Ready(StaticSoundData),
    Broken,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Once(Entity),
    Component(Entity),
    Music,
}

struct Voice {
    source: Source,
    sound: Sound,
    position: Vec3,
    /// None until its file has been decoded.
    handle: Option<StaticSoundHandle>,
}

pub(crate) struct Speakers<B: Backend = device::Device> {
    /// The inner one is none if it could not be started.
    device: Option<Option<AudioManager<B>>>,
    clips: HashMap<Arc<str>, Clip>,
    voices: Vec<Voice>,
    played: Rc<RefCell<Vec<(Entity, SoundPlayed)>>>,
    pub(crate) problems: Vec<Error>,
}

fn over(seconds: f32) -> Tween {
    Tween { duration: Duration::from_secs_f32(seconds), ..Tween::default() }
}

impl Voice {
    fn gain_and_pan(&self, mix: &Mix, ear: &Transform) -> (f32, f32) {
        let bus = if self.sound.bus == Mix::MASTER { 1.0 } else { mix.volume(&self.sound.bus) };
        let gain = self.sound.volume * bus * mix.volume(Mix::MASTER);
        if !self.sound.positional {
            return (gain, 0.0);
        }
        let way = ear.rotation.inverse() * (self.position - ear.position);
        let nearness = (1.0 - way.length() / self.sound.range).max(0.0);
        (gain * nearness * nearness, WIDEST_PAN * way.x / way.length().max(1.0))
    }

    /// Returns whether it is still wanted.
    fn follow(&mut self, world: &World, mix: &Mix) -> bool {
        let wanted = match self.source {
            Source::Once(_) => Some(self.sound.clone()),
            Source::Component(entity) => {
                world.ecs.get::<&Sound>(entity).map(|it| Sound::clone(&it)).ok()
            }
            Source::Music => mix.music.clone(),
        };
        if let Source::Once(entity) | Source::Component(entity) = self.source
            && world.ecs.contains(entity)
        {
            self.position = world.displayed(entity).translation.into();
        }
        let is_same = |it: &Sound| {
            it.playing && (&it.path, it.looping) == (&self.sound.path, self.sound.looping)
        };
        wanted.filter(is_same).map(|wanted| self.sound = wanted).is_some()
    }

    fn fade(&self, mix: &Mix) -> Tween {
        over(if self.source == Source::Music { mix.music_fade } else { 0.0 })
    }
}

impl<B: Backend<Settings: Default>> Speakers<B> {
    pub(crate) fn new(game: &mut Game) -> Self {
        let played = Rc::<RefCell<Vec<_>>>::default();
        let heard = played.clone();
        game.listen(move |entity, event: &SoundPlayed| {
            let mut heard = heard.borrow_mut();
            if heard.len() < MOST_VOICES {
                heard.push((entity, event.clone()));
            }
        });
        Self {
            device: None,
            clips: HashMap::new(),
            voices: Vec::new(),
            played,
            problems: Vec::new(),
        }
    }

    /// Lasting sounds start again with the next update.
    pub(crate) fn silence(&mut self) {
        self.played.take();
        self.voices
            .drain(..)
            .filter_map(|voice| voice.handle)
            .for_each(|mut it| it.stop(over(0.05)));
    }

    /// Follows a game that has been presented.
    pub(crate) fn update(&mut self, game: &Game) {
        let (world, mix) = (game.world(), game.mix());
        self.voices.retain_mut(|voice| {
            let is_wanted = voice.follow(&world, &mix);
            let fade = voice.fade(&mix);
            voice.handle.iter_mut().filter(|_| !is_wanted).for_each(|handle| handle.stop(fade));
            // The others stay, so that they do not start again.
            let has_ended =
                voice.handle.as_ref().is_some_and(|it| it.state() == PlaybackState::Stopped);
            is_wanted && !(has_ended && matches!(voice.source, Source::Once(_)))
        });
        self.add_voices(&world, &mix);
        if self.voices.is_empty() {
            return;
        }
        let open = || AudioManager::new(AudioManagerSettings::default()).ok();
        if self.device.get_or_insert_with(open).is_none() {
            return self.voices.clear();
        }
        let ear = Camera::displayed_view(&world).unwrap_or_default().0;
        let mut voices = std::mem::take(&mut self.voices);
        voices.retain_mut(|voice| self.sound(voice, game, &mix, &ear));
        self.voices = voices;
    }

    fn add_voices(&mut self, world: &World, mix: &Mix) {
        let voice = |source, sound, position| Voice { source, sound, position, handle: None };
        let mut sounds = world.ecs.query::<(Entity, &Sound)>();
        let lasting = sounds.iter().map(|(entity, sound)| {
            (Source::Component(entity), sound, world.displayed(entity).translation)
        });
        let lasting =
            mix.music.iter().map(|music| (Source::Music, music, Default::default())).chain(lasting);
        for (source, sound, position) in
            lasting.filter(|(_, sound, _)| sound.playing && !sound.path.is_empty())
        {
            if self.voices.iter().all(|known| known.source != source) {
                self.voices.push(voice(source, sound.clone(), position.into()));
            }
        }
        let room = MOST_VOICES.saturating_sub(
            self.voices.iter().filter(|it| matches!(it.source, Source::Once(_))).count(),
        );
        let once = self.played.take().into_iter().take(room);
        self.voices
            .extend(once.map(|(entity, it)| voice(Source::Once(entity), it.sound, it.position)));
    }

    /// Starts or adjusts a voice, and returns whether to keep it.
    fn sound(&mut self, voice: &mut Voice, game: &Game, mix: &Mix, ear: &Transform) -> bool {
        let (gain, pan) = voice.gain_and_pan(mix, ear);
        let is_lasting = !matches!(voice.source, Source::Once(_));
        let (volume, pitch) =
            (Decibels(20.0 * gain.max(1e-4).log10()), f64::from(voice.sound.pitch));
        // A loop that cannot be heard gives its place in the mixer to one that can.
        if voice.sound.looping && voice.source != Source::Music && (gain == 0.0 || game.is_paused())
        {
            voice.handle.take().iter_mut().for_each(|handle| handle.stop(over(0.05)));
        } else if let Some(handle) = &mut voice.handle {
            handle.set_volume(volume, Tween::default());
            handle.set_panning(Panning(pan), Tween::default());
            handle.set_playback_rate(pitch, Tween::default());
        } else {
            let data = match self.clip(game, &voice.sound.path) {
                Clip::Ready(data) => data.volume(volume).panning(Panning(pan)).playback_rate(pitch),
                Clip::Decoding(_) => return true,
                Clip::Broken => return is_lasting,
            };
            let data = if voice.sound.looping { data.loop_region(..) } else { data };
            let data = data.fade_in_tween((voice.source == Source::Music).then(|| voice.fade(mix)));
            voice.handle =
                self.device.iter_mut().flatten().next().and_then(|device| device.play(data).ok());
            return is_lasting || voice.handle.is_some();
        }
        true
    }

    /// A file is decoded on another thread, since a piece of music would stall the game.
    fn clip(&mut self, game: &Game, path: &Arc<str>) -> &Clip {
        let clip = self.clips.entry(path.clone()).or_insert_with(|| {
            let (assets, path) = (game.assets(), path.clone());
            Clip::Decoding(thread::spawn(move || read_sound(assets.project(), &path)))
        });
        if matches!(clip, Clip::Decoding(thread) if thread.is_finished())
            && let Clip::Decoding(thread) = std::mem::replace(clip, Clip::Broken)
        {
            match thread
                .join()
                .unwrap_or_else(|_| Err(Error::new("cannot be played").in_file(&**path)))
            {
                Ok(data) => *clip = Clip::Ready(data),
                Err(error) => self.problems.push(error),
            }
        }
        clip
    }
}

#[cfg(test)]
mod tests;
