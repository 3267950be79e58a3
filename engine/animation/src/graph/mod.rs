//! State machines as assets: checked, flattened and free of any model.

mod build;
mod condition;
mod file;

use std::{collections::BTreeSet, sync::Arc};

use riposte_assets::DataFile;
use riposte_world::{Error, Result, fail, json};

pub(crate) use condition::Condition;
pub(crate) use file::BlendClip;

const VERSION: u64 = 1;

pub use build::state_paths;
pub use condition::condition_subject;

/// A state machine with its parameters and layers. Any model that has its clips can play it.
#[derive(Debug)]
pub struct Graph {
    pub(crate) parameters: Parameters,
    /// How many ticks a trigger waits to be used.
    pub(crate) trigger_ticks: f32,
    pub(crate) layers: Vec<Layer>,
}

impl DataFile for Graph {
    fn parse(text: &str) -> Result<Self> {
        build::graph(json::parse_versioned(text, VERSION)?)
    }
}

impl Graph {
    /// The clips that its states name, each once.
    pub fn clips(&self) -> BTreeSet<&str> {
        let states = self.layers.iter().flat_map(|layer| &layer.states);
        states.flat_map(|state| &state.motion.clips).map(|entry| entry.clip.as_str()).collect()
    }

    /// Builds a graph from what its file would hold. The version may be left out.
    pub fn from_json(value: serde_json::Value) -> Result<Self> {
        build::graph(json::from_value(value)?)
    }
}

/// The value of a graph's parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    /// For comparisons, blend spaces and speeds.
    Number(f32),
    /// True or false.
    Flag(bool),
    /// Fired, used by at most one transition in each layer, and otherwise soon forgotten.
    Trigger,
}

impl Parameter {
    /// What a machine holds for a parameter that is declared as this.
    pub(crate) fn initial_value(self) -> f32 {
        match self {
            Self::Number(number) => number,
            Self::Flag(flag) => f32::from(flag),
            Self::Trigger => 0.0,
        }
    }
}

/// Names and starting values.
#[derive(Debug)]
pub(crate) struct Parameters(pub(crate) Vec<(String, Parameter)>);

impl Parameters {
    pub(crate) fn get(&self, name: &str) -> Option<(usize, Parameter)> {
        let index = self.0.iter().position(|(known, _)| known == name)?;
        Some((index, self.0[index].1))
    }

    pub(crate) fn find(&self, name: &str) -> Result<(usize, Parameter)> {
        self.get(name).ok_or_else(|| {
            let known: Vec<&str> = self.0.iter().map(|(name, _)| name.as_str()).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            Error::new(format!("the graph has no parameter `{name}`; it has {known}"))
        })
    }

    fn number(&self, name: &str) -> Result<usize> {
        match self.find(name)? {
            (index, Parameter::Number(_)) => Ok(index),
            _ => fail!("the parameter `{name}` is not a number"),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Layer {
    pub(crate) name: Arc<str>,
    /// The joints that it affects, each with all below it. Empty for all.
    pub(crate) mask: Vec<String>,
    pub(crate) additive: bool,
    pub(crate) weight: f32,
    /// The first is the layer's own machine, and the others lie within it.
    pub(crate) states: Vec<State>,
    pub(crate) transitions: Vec<Transition>,
    pub(crate) by_path: rustc_hash::FxHashMap<Arc<str>, usize>,
}

#[derive(Debug, Default)]
pub(crate) struct State {
    /// Such as `ground/run`.
    pub(crate) path: Arc<str>,
    pub(crate) parent: Option<usize>,
    /// If it is a machine, the state within it that comes first.
    pub(crate) start: Option<usize>,
    pub(crate) motion: MotionSpec,
    /// The transitions out of this state, and so out of any within it.
    pub(crate) exits: Vec<usize>,
}

/// What a state plays: nothing, one clip, or a blend space.
#[derive(Debug, Default)]
pub(crate) struct MotionSpec {
    pub(crate) clips: Vec<BlendClip>,
    /// The parameters for x and y.
    pub(crate) axes: [Option<usize>; 2],
    pub(crate) sync_marker: Option<String>,
    pub(crate) speed: f32,
    pub(crate) speed_parameter: Option<usize>,
    pub(crate) looping: bool,
}

#[derive(Debug)]
pub(crate) struct Transition {
    pub(crate) to: usize,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) fade: f32,
    pub(crate) priority: i32,
    /// How many passes the current state must have played first.
    pub(crate) exit_time: f32,
    /// Whether it applies even when its target is the current state.
    pub(crate) restart: bool,
}

impl Layer {
    /// A state, the machine that holds it, and so on, ending with the layer's own.
    pub(crate) fn lineage(&self, state: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(state), |&inner| self.states[inner].parent)
    }

    /// The state that plays when a state or machine is entered.
    pub(crate) fn leaf(&self, mut state: usize) -> usize {
        while let Some(start) = self.states[state].start {
            state = start;
        }
        state
    }
}
