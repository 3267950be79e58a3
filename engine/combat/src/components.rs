use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use riposte_world::Component;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Gives an entity health and stamina, and lets it do each combat action that has a state in its animator's graph.
/// Attacks hit any `hurtbox` below it, and its `character`'s capsule, or a capsule 1.8 m high if it has no `character`.
/// Only the `combat` module changes its health.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fighter {
    /// Those of one team do not hurt each other. Empty for none.
    pub team: Arc<str>,
    /// What its health starts at.
    #[schemars(range(min = 0.001))]
    pub max_health: f64,
    /// The fighter's full stamina, which it starts with. At 0, the value in the balance file (`assets/balance.toml`) is
    /// used. Stamina takes the same time to refill whatever its maximum.
    #[schemars(range(min = 0.0))]
    pub max_stamina: f64,
    /// The share of a blow's damage that it is spared.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub armour: f64,
    /// The fraction of damage that the fighter resists, by type of damage. For example, `fire = 0.5` halves fire
    /// damage. A number below 0 is a weakness.
    #[schemars(extend("kind" = "shares"))]
    pub resistances: BTreeMap<String, f64>,
    /// How much damage it takes to stagger the fighter. A blow that does less does not stagger it.
    #[schemars(range(min = 0.0))]
    pub poise: f64,
    /// How much `poise` the fighter regains each second. Above 0, the damage of several quick blows adds up to a
    /// stagger. At 0, each blow counts alone.
    #[schemars(range(min = 0.0))]
    pub poise_recovery: f64,
    /// Whether the fighter wears a pack. A pack lets it carry more, but its actions cost more stamina, and its stamina
    /// recovers more slowly.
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
    /// How fast the fighter turns, in degrees a second. At 0, the value in the balance file (`assets/balance.toml`) is
    /// used.
    #[schemars(range(min = 0.0))]
    pub turn_speed: f32,
    /// How much speed the fighter gains or loses in a second. At 0, the value in the balance file
    /// (`assets/balance.toml`) is used.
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

/// Makes the entity a weapon of the `fighter` above it in the hierarchy, usually held by a `socket`. The blade runs
/// from the entity along +Y.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Weapon {
    /// The weapon's name in `assets/weapons.csv`, which gives its damage and size. Leave it empty for no weapon.
    pub kind: Arc<str>,
    /// The hand that holds the weapon. Attacks use the fighter's first weapon in the `right` hand, and actions with
    /// `left_hand` set use its first in the `left`.
    pub hand: Hand,
}

impl Component for Weapon {
    const NAME: &str = "weapon";
}

/// Makes a `fighter` grow hungry and thirsty. The fields are its starting levels, and `combat.status` gives the current
/// ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Needs {
    /// The hunger level that the fighter starts with, from 100 (fully fed) down to 0 (starving).
    #[schemars(range(min = 0.0, max = 100.0))]
    pub hunger: f64,
    /// The thirst level that the fighter starts with, from 100 (not thirsty) down to 0 (parched).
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

/// A box in which a fighter's hunger and thirst levels (its `needs`) stop falling and do no damage. The other penalties
/// for low levels still apply. The box follows the entity's scale.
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
