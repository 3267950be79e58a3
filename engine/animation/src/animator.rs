use std::{collections::BTreeMap, sync::Arc};

use riposte_assets::Model;
use riposte_world::Component;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Plays one clip, or a state machine, on the entity's model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Animator {
    /// The file of an animation graph, which is a state machine that chooses the clips. With a graph, `clip`, `looping`
    /// and `start` are not used.
    #[schemars(extend("extensions" = ["graph.json"]))]
    pub graph: Arc<str>,
    /// The name of the clip (animation) to play. Write `FILE#NAME` for a clip of another model, or `FILE` for that
    /// model's first clip. Changing it cross-fades to the new clip.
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
    /// Another model to borrow clips from. Its clips are retargeted (adapted to this model's skeleton), and replace
    /// this model's clips of the same name.
    #[schemars(extend("extensions" = Model::EXTENSIONS))]
    pub library: Arc<str>,
    /// Replacements for clips that the graph plays, by the name that the graph uses. Each is the name of one of this
    /// model's clips, `FILE#NAME` for another model's, or `FILE` for that model's first.
    #[schemars(extend("kind" = "clips"))]
    pub clips: BTreeMap<String, String>,
    /// The joint to take root motion from, usually `root` or `hips`. That joint's movement over the ground then moves
    /// the entity instead of the pose. Leave it empty for no root motion.
    #[schemars(extend("kind" = "node"))]
    pub root_motion: Arc<str>,
    /// Whether the `root_motion` joint's rotation about Y turns the entity too.
    pub root_turn: bool,
    /// Weights for morph targets (blend shapes), which override those in the clips. Each key is a target's name, or its
    /// number counted from 0.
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
