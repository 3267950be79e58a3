use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use riposte_assets::Assets;
use riposte_world::{Component, EntityId, Result, fail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Policy, Tree};

/// How quickly a brain reacts to what its target does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Difficulty {
    /// It takes one and a half times the reaction time that its file gives.
    Easy,
    /// It takes that time.
    #[default]
    Normal,
    /// It takes half of that.
    Hard,
    /// It takes no time at all, which no player can match.
    Instant,
}

impl Difficulty {
    pub(crate) fn slowness(self) -> f32 {
        match self {
            Self::Easy => 1.5,
            Self::Normal => 1.0,
            Self::Hard => 0.5,
            Self::Instant => 0.0,
        }
    }
}

/// The enemy AI, which controls the entity's `fighter`. It follows either a behaviour tree (rules that you write) or a
/// trained policy (a small neural network).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Brain {
    /// The file of a behaviour tree or a trained policy. It can instead be the name of a built-in tree: `aggressive`,
    /// `defensive`, `random` or `spam`.
    #[schemars(extend("extensions" = ["tree.json", "onnx"]))]
    pub file: Arc<str>,
    /// Whether it senses and acts.
    pub enabled: bool,
    /// How quickly it reacts to what its target does.
    pub difficulty: Difficulty,
    /// The only fighter that it looks for. With none, it takes the nearest foe that it sees.
    pub target: Option<EntityId>,
    /// How far it sees, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub sight: f32,
    /// How wide it sees, in degrees. Within 2 m it notices all around.
    #[schemars(range(min = 0.0, max = 360.0))]
    pub field_of_view: f32,
    /// For how many seconds it remembers where it last saw its target.
    #[schemars(range(min = 0.0, max = 100000.0))]
    pub memory: f32,
    /// How long the brain must see a foe before that foe becomes its target, in seconds. This is the time at half of
    /// its `sight` distance, and a nearer foe is noticed sooner.
    #[schemars(range(min = 0.0, max = 100000.0))]
    pub notice_time: f32,
    /// A factor on how far away it hears a noise.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub hearing: f32,
    /// How far the brain's shout carries, in metres. When it finds a target, it tells its team mates within this
    /// distance.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub shout: f32,
    /// The entity whose children the tree's `patrol` node walks between, in order. If that entity has no children, the
    /// brain walks to the entity itself.
    pub path: Option<EntityId>,
    /// The distance within which the brain counts its target as in range, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub reach: f32,
    /// Whether its paths may drop from ledges, and jump up and across.
    pub jumps: bool,
    /// Whether the brain's paths may use ladders.
    pub climbs: bool,
}

impl Component for Brain {
    const NAME: &str = "brain";
}

impl Default for Brain {
    fn default() -> Self {
        Self {
            file: "aggressive".into(),
            enabled: true,
            difficulty: Difficulty::Normal,
            target: None,
            sight: 12.0,
            field_of_view: 140.0,
            memory: 8.0,
            notice_time: 0.0,
            hearing: 1.0,
            shout: 0.0,
            path: None,
            reach: 1.9,
            jumps: true,
            climbs: true,
        }
    }
}

/// What a brain's file has come to.
#[derive(Clone)]
pub(crate) enum Thinker {
    Tree(Arc<Tree>),
    Policy(Arc<Policy>),
}

const BUILT_IN: [(&str, &str); 4] = [
    ("aggressive", include_str!("../../../assets/brains/aggressive.tree.json")),
    ("defensive", include_str!("../../../assets/brains/defensive.tree.json")),
    ("random", include_str!("../../../assets/brains/random.tree.json")),
    ("spam", include_str!("../../../assets/brains/spam.tree.json")),
];

/// The trees that any game has built, each as of a generation of the assets.
#[derive(Default)]
struct Trees(Mutex<HashMap<String, (u64, Arc<Tree>)>>);

impl Trees {
    fn get(&self, assets: &Assets, file: &str) -> Result<Arc<Tree>> {
        let (mut all, now) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), assets.generation());
        if all.get(file).is_none_or(|it| it.0 != now) {
            all.insert(file.into(), (now, Tree::of(assets, file)?.into()));
        }
        Ok(all[file].1.clone())
    }
}

impl Thinker {
    pub(crate) fn of(assets: &Assets, file: &str) -> Result<Self> {
        match file.to_lowercase().ends_with(Policy::EXTENSION) {
            true => assets.binary(file).map(Self::Policy),
            false => assets.derived::<Trees>().get(assets, file).map(Self::Tree),
        }
    }
}

impl Brain {
    /// The text of a tree that needs no file.
    pub fn built_in(name: &str) -> Option<&'static str> {
        BUILT_IN.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// What a tree or a policy is called: its file's name, in lower case and with no extension.
    pub fn name_of(path: &str) -> Option<String> {
        let file = path.rsplit('/').next()?.to_lowercase();
        let stem =
            [Tree::EXTENSION, Policy::EXTENSION].into_iter().find_map(|it| file.strip_suffix(it));
        stem.or(Self::built_in(path).map(|_| path)).map(str::to_owned)
    }

    /// The project's trees and policies, and the built-in trees whose names those leave free.
    pub fn all(assets: &Assets) -> Vec<String> {
        let mut all = assets.project().files();
        all.retain(|it| Self::name_of(it).is_some());
        let is_free = |name: &&str| all.iter().all(|it| Self::name_of(it).as_deref() != Some(name));
        let built_in =
            Vec::from_iter(BUILT_IN.iter().map(|it| it.0).filter(is_free).map(str::to_owned));
        [all, built_in].concat()
    }

    /// The `file` for a brain's name or path, once that has been found to load.
    pub fn find(assets: &Assets, name: &str) -> Result<String> {
        let (all, name) = (Self::all(assets), name.trim());
        let is_named = |it: &&String| Self::name_of(it) == Some(name.to_lowercase());
        let file = match Vec::from_iter(all.iter().filter(is_named)).as_slice() {
            [one] => one.to_string(),
            [first, second, ..] => fail!("`{name}` could be {first} or {second}; give the path"),
            [] if Self::name_of(name).is_some() => assets
                .project()
                .relative(name.as_ref())
                .filter(|it| assets.project().find(it).is_ok())
                .unwrap_or(name.into()),
            [] => {
                let known =
                    Vec::from_iter(all.iter().filter_map(|it| Self::name_of(it))).join(", ");
                fail!("there is no brain called `{name}`; there are {known}")
            }
        };
        Thinker::of(assets, &file).map(|_| file)
    }
}
