//! `NAME.anim.json`: what a designer adds to a model, kept beside it so that a re-export loses nothing.

use std::{collections::BTreeMap, sync::Arc};

use riposte_assets::{DataFile, sidecar_path};
use riposte_world::{Result, fail, json};
use serde::Deserialize;

const VERSION: u64 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Notes {
    #[serde(rename = "version")]
    _version: u64,
    #[serde(default)]
    pub(super) clips: BTreeMap<String, ClipNotes>,
    /// Corrections to the guessed joints. Null leaves one unmapped.
    #[serde(default)]
    pub(super) humanoid: BTreeMap<String, Option<String>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct ClipNotes {
    markers: Vec<Marker>,
    windows: Vec<Window>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Marker {
    name: Arc<str>,
    time: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Window {
    name: Arc<str>,
    start: f32,
    end: f32,
}

/// A marker or a window, placed by phase: from 0 at its clip's start to 1 at its end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cue {
    pub(crate) name: Arc<str>,
    pub(crate) start: f64,
    /// None for a marker.
    pub(crate) end: Option<f64>,
}

impl Notes {
    pub(crate) fn path_for(model: &str) -> String {
        sidecar_path(model, "anim.json")
    }
}

impl DataFile for Notes {
    fn parse(text: &str) -> Result<Self> {
        let notes: Self = json::parse_versioned(text, VERSION)?;
        for (clip, marks) in &notes.clips {
            if let Some(marker) = marks.markers.iter().find(|marker| marker.time < 0.0) {
                fail!("clip `{clip}`: marker `{}` has a negative time", marker.name);
            }
            if let Some(window) = marks.windows.iter().find(|w| w.start < 0.0 || w.end < w.start) {
                fail!("clip `{clip}`: window `{}` needs 0 ≤ start ≤ end", window.name);
            }
        }
        Ok(notes)
    }
}

impl ClipNotes {
    /// A time past the end counts as the end, so a shortened clip still fires everything.
    pub(super) fn cues(&self, duration: f32) -> Vec<Cue> {
        let phase =
            |time: f32| if time >= duration { 1.0 } else { f64::from(time) / f64::from(duration) };
        let markers = self.markers.iter().map(|m| Cue {
            name: m.name.clone(),
            start: phase(m.time),
            end: None,
        });
        let windows = self.windows.iter().map(|w| Cue {
            name: w.name.clone(),
            start: phase(w.start),
            end: Some(phase(w.end)),
        });
        markers.chain(windows).collect()
    }
}
