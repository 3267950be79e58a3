//! The files that describe particles.

use std::sync::{Arc, LazyLock};

use riposte_assets::{Assets, DataFile};
use riposte_world::{Color, Component, ComponentType, Result, fail, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const MOST_EMITTERS: usize = 32;
const BUILT_IN: [(&str, &str); 3] = [
    ("fire", include_str!("../built_in/fire.effect.json")),
    ("dust", include_str!("../built_in/dust.effect.json")),
    ("sparks", include_str!("../built_in/sparks.effect.json")),
];

/// One kind of particle in an effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Emitter {
    /// For people.
    pub name: String,
    /// How many are let go at the start.
    #[schemars(range(min = 0.0, max = 5000.0))]
    pub burst: f32,
    /// How many are let go each second.
    #[schemars(range(min = 0.0, max = 5000.0))]
    pub rate: f32,
    /// How long that goes on when a script plays the effect once, in seconds.
    #[schemars(range(min = 0.0, max = 60.0))]
    pub duration: f32,
    /// How long each lives, in seconds.
    #[schemars(range(min = 0.02, max = 60.0))]
    pub lifetime: f32,
    /// By what share a particle's lifetime, speed and size may fall short.
    #[schemars(range(min = 0.0, max = 0.95))]
    pub variation: f32,
    /// Of the ball that they start in, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub radius: f32,
    /// At the start, in metres a second.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub speed: f32,
    /// How far their ways may be from the effect's direction, in degrees.
    #[schemars(range(min = 0.0, max = 180.0))]
    pub spread: f32,
    /// 9.8 falls as a stone does, and a negative one rises.
    #[schemars(range(min = -100.0, max = 100.0))]
    pub gravity: f32,
    /// How quickly the air slows them. At 1, a second leaves a third of the speed.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub drag: f32,
    /// How far they wander, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub swirl: f32,
    /// At birth, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub size: f32,
    /// At death, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub end_size: f32,
    /// Each is drawn out over the way that it goes in this time, in seconds.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub stretch: f32,
    /// At birth.
    pub color: Color,
    /// At death.
    pub end_color: Color,
    /// How brightly they shine. At 0, the scene lights them.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    pub glow: f32,
    /// How much they hide what is behind them. Those that glow can be at 0, and only add light.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub opacity: f32,
    /// What each looks like. With none, it is a soft disc.
    #[schemars(extend("extensions" = ["png", "jpg", "jpeg", "webp"]))]
    pub image: Arc<str>,
    /// How much that disc is broken up, as smoke is.
    #[schemars(range(min = 0.0, max = 1.0), extend("when" = {"image": [""]}))]
    pub ragged: f32,
}

// It goes on no entity. This gives it a component's checks and form.
impl Component for Emitter {
    const NAME: &str = "emitter";
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            name: String::new(),
            burst: 0.0,
            rate: 0.0,
            duration: 1.0,
            lifetime: 1.0,
            variation: 0.4,
            radius: 0.0,
            speed: 1.0,
            spread: 20.0,
            gravity: 0.0,
            drag: 0.0,
            swirl: 0.0,
            size: 0.2,
            end_size: 0.2,
            stretch: 0.0,
            color: Color::WHITE,
            end_color: Color::WHITE,
            glow: 0.0,
            opacity: 1.0,
            image: Arc::default(),
            ragged: 0.0,
        }
    }
}

impl Emitter {
    /// Its fields and their defaults.
    pub fn description() -> &'static ComponentType {
        static DESCRIPTION: LazyLock<ComponentType> =
            LazyLock::new(ComponentType::describing::<Emitter>);
        &DESCRIPTION
    }
}

/// Some emitters that play together.
#[derive(Debug)]
#[non_exhaustive]
pub struct Effect {
    /// Later ones are drawn over earlier ones.
    pub emitters: Vec<Emitter>,
}

impl DataFile for Effect {
    fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File {
            #[serde(rename = "version")]
            _version: u64,
            emitters: Vec<Map<String, Value>>,
        }
        let File { emitters, .. } = json::parse_versioned(text, 1)?;
        if emitters.len() > MOST_EMITTERS {
            fail!("has more than the limit of {MOST_EMITTERS} emitters");
        }
        let read = |(index, given)| {
            Emitter::description()
                .build::<Emitter>(given)
                .map_err(|error| error.within(format_args!("emitters[{index}]")))
        };
        Ok(Self { emitters: emitters.iter().enumerate().map(read).collect::<Result<_>>()? })
    }
}

impl Effect {
    /// What the name of its file ends in.
    pub const EXTENSION: &str = ".effect.json";

    /// The name and the text of each effect that needs no file.
    pub fn built_in() -> &'static [(&'static str, &'static str)] {
        &BUILT_IN
    }

    /// By its path, or a built-in one by its name.
    pub fn of(assets: &Assets, name: &str) -> Result<Arc<Self>> {
        static PARSED: LazyLock<[Result<Arc<Effect>>; 3]> =
            LazyLock::new(|| BUILT_IN.map(|it| Effect::parse(it.1).map(Arc::new)));
        match BUILT_IN.iter().position(|it| it.0 == name) {
            Some(index) => PARSED[index].clone(),
            None => assets.required(name),
        }
    }
}
