//! What should be heard. A game only describes it, so that it runs the same with no sound device.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Component, Event, EventValue};

/// Plays a sound file from the entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sound {
    /// The file.
    #[schemars(extend("extensions" = Sound::EXTENSIONS))]
    pub path: Arc<str>,
    /// Turning this on plays it from the start.
    pub playing: bool,
    /// Whether it starts over at its end.
    pub looping: bool,
    /// A factor on its amplitude.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub volume: f32,
    /// A factor on its speed and pitch.
    #[schemars(range(min = 0.05, max = 20.0))]
    pub pitch: f32,
    /// Whether it comes from the entity's direction, and fades with distance from the camera.
    pub positional: bool,
    /// Where it has faded to nothing, in metres.
    #[schemars(range(min = 0.01), extend("when" = {"positional": [true]}))]
    pub range: f32,
    /// The bus that the sound plays on. A bus is a group of sounds that share one volume setting, and any new name
    /// makes a new bus.
    pub bus: String,
}

impl Sound {
    /// What the names of sounds' files end in.
    pub const EXTENSIONS: [&str; 4] = ["wav", "ogg", "flac", "mp3"];
}

impl Component for Sound {
    const NAME: &str = "sound";
}

impl Default for Sound {
    fn default() -> Self {
        Self {
            path: Arc::default(),
            playing: true,
            looping: true,
            volume: 1.0,
            pitch: 1.0,
            positional: true,
            range: 30.0,
            bus: "effects".into(),
        }
    }
}

/// A sound that plays once. It follows the entity that it is sent to, for as long as that lives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoundPlayed {
    /// What plays, and how.
    pub sound: Sound,
    /// Where it starts, if it is positional.
    pub position: Vec3,
}

impl SoundPlayed {
    /// Plays a sound once, from a place or from everywhere.
    pub fn new(sound: Sound, position: Option<Vec3>) -> Self {
        let sound = Sound { looping: false, positional: position.is_some(), ..sound };
        Self { sound, position: position.unwrap_or_default() }
    }
}

impl Event for SoundPlayed {
    fn name(&self) -> &str {
        "sound_played"
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        vec![("path", EventValue::Text(self.sound.path.to_string()))]
    }
}

/// The music, and the volume of each bus.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mix {
    /// What plays in the background.
    pub music: Option<Sound>,
    /// How long the latest change of music takes, in seconds.
    pub music_fade: f32,
    /// The buses that have been set. Others are at 1.
    pub volumes: BTreeMap<String, f32>,
}

impl Mix {
    /// The bus that all others pass through.
    pub const MASTER: &str = "master";

    /// A bus's own volume.
    pub fn volume(&self, bus: &str) -> f32 {
        self.volumes.get(bus).map_or(1.0, |volume| volume.clamp(0.0, 1.0))
    }
}
