use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use riposte_world::Component;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Gives an entity health and stamina, and the actions that its animator's graph has states for. Blows
/// meet each `hurtbox` below it, and its `character`'s capsule or else one 1.8 m high. Only the `combat` module changes its health.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fighter {
    /// Those of one team do not hurt each other. Empty for none.
    pub team: Arc<str>,
    /// What its health starts at.
    #[schemars(range(min = 0.001))]
    pub max_health: f64,
    /// What its stamina starts at. 0 for the balance's. It takes the same time to fill.
    #[schemars(range(min = 0.0))]
    pub max_stamina: f64,
    /// The share of a blow's damage that it is spared.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub armour: f64,
    /// For each of some types of damage, the share that it is spared. A weakness is below 0.
    #[schemars(extend("kind" = "shares"))]
    pub resistances: BTreeMap<String, f64>,
    /// Less damage than this does not stagger it.
    #[schemars(range(min = 0.0))]
    pub poise: f64,
    /// How much of its poise it regains a second. With any, blows add up; with 0, each counts alone.
    #[schemars(range(min = 0.0))]
    pub poise_recovery: f64,
    /// Whether it wears a pack, which carries more, costs more and slows recovery.
    pub pack: bool,
    /// What it carries besides weapons, in kilograms.
    #[schemars(range(min = 0.0))]
    pub load: f64,
    /// In metres a second.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub walk_speed: f32,
    /// In metres a second.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub sprint_speed: f32,
    /// In degrees a second. 0 for the balance's.
    #[schemars(range(min = 0.0))]
    pub turn_speed: f32,
    /// How much speed it gains or loses in a second. 0 for the balance's.
    #[schemars(range(min = 0.0))]
    pub acceleration: f32,
    /// Whether blows meet its capsule. Turn it off if its hurtboxes cover it.
    pub capsule_takes_blows: bool,
    /// Whether it can be the victim of a paired action, such as a backstab.
    pub can_be_seized: bool,
    /// The deepest fall that does not hurt it, in metres.
    #[schemars(range(min = 0.0))]
    pub safe_fall: f32,
    /// The fall that takes all of its health, in metres. With 0, no fall hurts.
    #[schemars(range(min = 0.0))]
    pub deadly_fall: f32,
}

impl Component for Fighter {
    const NAME: &str = "fighter";
}

impl Default for Fighter {
    fn default() -> Self {
        Self {
            team: Arc::default(),
            max_health: 100.0,
            max_stamina: 0.0,
            armour: 0.0,
            resistances: BTreeMap::new(),
            poise: 0.0,
            poise_recovery: 0.0,
            pack: false,
            load: 0.0,
            walk_speed: 2.2,
            sprint_speed: 4.5,
            turn_speed: 0.0,
            acceleration: 0.0,
            capsule_takes_blows: true,
            can_be_seized: true,
            safe_fall: 4.0,
            deadly_fall: 0.0,
        }
    }
}

/// Where a [`Weapon`] is carried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hand {
    /// Attacks use it.
    #[default]
    Right,
    /// Only actions with `left_hand` use it.
    Left,
}

/// Arms the `fighter` above it, usually through a `socket`. Its blade runs from the entity along +Y.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Weapon {
    /// Its name in `assets/weapons.csv`. Empty for none.
    pub kind: Arc<str>,
    /// Attacks use the first that is in the `right` hand. Actions with `left_hand` use the first in the `left`.
    pub hand: Hand,
}

impl Component for Weapon {
    const NAME: &str = "weapon";
}

/// Makes a `fighter` grow hungry and thirsty. The fields are where it starts; `combat.status` has the levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Needs {
    /// From 100, fed, to 0.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub hunger: f64,
    /// From 100 to 0.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub thirst: f64,
}

impl Component for Needs {
    const NAME: &str = "needs";
}

impl Default for Needs {
    fn default() -> Self {
        Self { hunger: 100.0, thirst: 100.0 }
    }
}

/// A box within which needs neither drain nor hurt. Their penalties stay. It follows the entity's scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SafeZone {
    /// The lengths of its sides, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
}

impl Component for SafeZone {
    const NAME: &str = "safe_zone";
}

impl Default for SafeZone {
    fn default() -> Self {
        Self { size: Vec3::splat(4.0) }
    }
}

/// The weight of the items that a fighter carries, in kilograms. It adds to its load.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Burden(pub f64);
