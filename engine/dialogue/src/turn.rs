//! What a turn of a talk comes to.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// What the rules know of something that the player says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tags {
    /// Such as `empathize`.
    pub intent: String,
    /// Such as `quest`.
    pub topic: String,
    /// From 0.
    pub risk: u8,
}

impl Tags {
    pub(crate) fn new(intent: &str, topic: &str, risk: u8) -> Self {
        Self { intent: intent.into(), topic: topic.into(), risk }
    }
}

/// Something that the player is offered to say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Choice {
    /// Its words, which decide nothing.
    pub text: String,
    /// What it counts as.
    #[serde(flatten)]
    pub tags: Tags,
    /// `empathise`, `explore`, `confront` or `leave`. In a story it is `story`, or `continue`.
    pub role: String,
    /// The story beat that it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exchange: Option<String>,
}

/// A move of one axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// Such as `trust`.
    pub axis: String,
    /// It is 0 if the act has worn out, or the axis is at its end.
    pub amount: i32,
    /// Where the axis is after it.
    pub value: i32,
    /// What brought it about.
    pub cause: String,
    /// The sum that gave the amount.
    pub working: String,
}

/// What the player said, what that did, and the character's reply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Turn {
    /// What the character says.
    pub line: String,
    /// What the player is offered next. There are none once the talk has ended.
    pub choices: Vec<Choice>,
    /// An intent, or `unclear`. A greeting has none.
    pub heard: Option<String>,
    /// Each axis, after the turn.
    pub relationship: IndexMap<String, i32>,
    /// `authored` or `model`.
    pub source: String,
    /// The player's words.
    pub said: Option<String>,
    /// What they counted as, unless they were unclear.
    pub tags: Option<Tags>,
    /// In the order in which they were made.
    pub changes: Vec<Change>,
    /// The acting direction, such as `warm`.
    pub mood: String,
    /// Whether the character saw through a lie.
    pub caught: bool,
    /// The story beat that took place.
    pub exchange: Option<String>,
    /// The secret that was told.
    pub secret: Option<String>,
    /// The taboo that was broken.
    pub taboo: Option<String>,
    /// Why the talk is over: `left`, `taboo`, `exchange`, or a story's `end`.
    pub ended: Option<String>,
    /// Whether the writer has fixed the line, so that no model words it.
    pub fixed: bool,
    /// Who says a story's line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// The file of the line's recording.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sound: Option<String>,
    /// The tags of a story's line.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}
