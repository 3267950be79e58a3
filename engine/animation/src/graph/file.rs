//! The form of a `*.graph.json` file. Nothing here has been checked.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

fn one() -> f32 {
    1.0
}

fn yes() -> bool {
    true
}

fn usual_fade() -> f32 {
    0.2
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GraphFile {
    #[serde(default, rename = "version")]
    _version: u64,
    #[serde(default)]
    pub(super) parameters: BTreeMap<String, Value>,
    #[serde(default)]
    pub(super) trigger_seconds: f32,
    pub(super) start: Option<String>,
    pub(super) states: BTreeMap<String, StateFile>,
    #[serde(default)]
    pub(super) transitions: Vec<TransitionFile>,
    #[serde(default)]
    pub(super) layers: Vec<LayerFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LayerFile {
    pub(super) name: String,
    #[serde(default)]
    pub(super) mask: Vec<String>,
    #[serde(default)]
    pub(super) additive: bool,
    #[serde(default = "one")]
    pub(super) weight: f32,
    pub(super) start: Option<String>,
    pub(super) states: BTreeMap<String, StateFile>,
    #[serde(default)]
    pub(super) transitions: Vec<TransitionFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StateFile {
    /// Where the editor draws it.
    #[serde(rename = "position")]
    _position: Option<[f32; 2]>,
    pub(super) clip: Option<String>,
    pub(super) blend: Option<BlendFile>,
    #[serde(default = "one")]
    pub(super) speed: f32,
    pub(super) speed_parameter: Option<String>,
    #[serde(default = "yes")]
    pub(super) looping: bool,
    pub(super) start: Option<String>,
    #[serde(default)]
    pub(super) states: BTreeMap<String, StateFile>,
    #[serde(default)]
    pub(super) transitions: Vec<TransitionFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BlendFile {
    pub(super) x: String,
    pub(super) y: Option<String>,
    pub(super) sync_marker: Option<String>,
    pub(super) clips: Vec<BlendClip>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BlendClip {
    pub(crate) clip: String,
    pub(crate) x: f32,
    #[serde(default)]
    pub(crate) y: f32,
    #[serde(default = "one")]
    pub(crate) speed: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TransitionFile {
    pub(super) from: Texts,
    pub(super) to: String,
    pub(super) when: Option<Texts>,
    #[serde(default = "usual_fade")]
    pub(super) fade: f32,
    #[serde(default)]
    pub(super) priority: i32,
    pub(super) exit_time: Option<f32>,
    #[serde(default)]
    pub(super) restart: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "must be a string or a list of strings")]
pub(super) enum Texts {
    One(String),
    Many(Vec<String>),
}

impl Texts {
    pub(super) fn as_slice(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Many(texts) => texts,
        }
    }
}
