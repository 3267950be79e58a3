use std::sync::Arc;

use riposte_world::{Event, EventValue};

fn texts(fields: &[(&'static str, &Arc<str>)]) -> Vec<(&'static str, EventValue)> {
    fields.iter().map(|(name, text)| (*name, EventValue::Text(text.to_string()))).collect()
}

/// What happened to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateChange {
    /// A request for it joined the queue. It may never be entered.
    Requested,
    /// It began.
    Entered,
    /// It ended, though its pose may still be fading out.
    Left,
}

/// A state of an entity's graph was requested, entered or left.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateEvent {
    /// Which of the three.
    pub change: StateChange,
    /// The state's path, such as `ground/run`.
    pub state: Arc<str>,
    /// The layer's name; the first is `base`.
    pub layer: Arc<str>,
}

impl Event for StateEvent {
    fn name(&self) -> &'static str {
        match self.change {
            StateChange::Requested => "state_requested",
            StateChange::Entered => "state_entered",
            StateChange::Left => "state_left",
        }
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        texts(&[("state", &self.state), ("layer", &self.layer)])
    }
}

/// A playing clip passed one of its markers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MarkerReached {
    /// The marker's name.
    pub name: Arc<str>,
    /// The clip's name.
    pub clip: Arc<str>,
}

impl Event for MarkerReached {
    fn name(&self) -> &'static str {
        "marker"
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        texts(&[("name", &self.name), ("clip", &self.clip)])
    }
}

/// A marked window of a playing clip opened or closed. One that opens always closes, even if its
/// clip is cut off.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowEvent {
    /// Whether it opened.
    pub open: bool,
    /// The window's name.
    pub name: Arc<str>,
    /// The clip's name.
    pub clip: Arc<str>,
}

impl Event for WindowEvent {
    fn name(&self) -> &'static str {
        if self.open { "window_opened" } else { "window_closed" }
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        texts(&[("name", &self.name), ("clip", &self.clip)])
    }
}

/// A clip that does not loop reached its end or, playing backwards, its start.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipFinished {
    /// The clip's name.
    pub clip: Arc<str>,
}

impl Event for ClipFinished {
    fn name(&self) -> &'static str {
        "clip_finished"
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        texts(&[("clip", &self.clip)])
    }
}
