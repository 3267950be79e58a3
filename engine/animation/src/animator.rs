use std::{collections::BTreeMap, sync::Arc};

use riposte_assets::Model;
use riposte_world::Component;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Plays one clip, or a state machine, on the entity's model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Animator {
    /// A state machine. With one, `clip`, `looping` and `start` are not used.
    #[schemars(extend("extensions" = ["graph.json"]))]
    pub graph: Arc<str>,
    /// A clip's name, `FILE#NAME` for another model's, or `FILE` for its first. Changing it cross-fades.
    #[schemars(extend("kind" = "clip", "when" = {"graph": [""]}))]
    pub clip: Arc<str>,
    /// Whether the clip starts over at its end.
    #[schemars(extend("when" = {"graph": [""]}))]
    pub looping: bool,
    /// How long a change of clip, graph, library or overrides takes, in seconds.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub fade: f32,
    /// How much of a clip is skipped when it starts, from 0 to 1.
    #[schemars(range(min = 0.0, max = 1.0), extend("when" = {"graph": [""]}))]
    pub start: f32,
    /// A factor on time. A negative one plays backwards.
    #[schemars(range(min = -100.0, max = 100.0))]
    pub speed: f32,
    /// Another model whose clips are retargeted to this one. They win over its own of the same name.
    #[schemars(extend("extensions" = Model::EXTENSIONS))]
    pub library: Arc<str>,
    /// For each of some clips that the graph names, another to play: the model's own, `FILE#NAME` or `FILE`.
    #[schemars(extend("kind" = "clips"))]
    pub clips: BTreeMap<String, String>,
    /// The joint whose travel over the ground moves the entity instead of the pose. Empty for none.
    #[schemars(extend("kind" = "node"))]
    pub root_motion: Arc<str>,
    /// Whether that joint's turning about Y turns the entity too.
    pub root_turn: bool,
    /// Morph weights that override the clips', by their target's name or its number from 0.
    #[schemars(extend("kind" = "morphs"))]
    pub morphs: BTreeMap<String, f32>,
}

impl Component for Animator {
    const NAME: &str = "animator";
}

impl Default for Animator {
    fn default() -> Self {
        Self::playing("")
    }
}

impl Animator {
    /// Loops one clip.
    pub fn playing(clip: &str) -> Self {
        Self {
            graph: Arc::default(),
            clip: clip.into(),
            looping: true,
            fade: 0.2,
            start: 0.0,
            speed: 1.0,
            library: Arc::default(),
            clips: BTreeMap::new(),
            root_motion: Arc::default(),
            root_turn: false,
            morphs: BTreeMap::new(),
        }
    }
}
