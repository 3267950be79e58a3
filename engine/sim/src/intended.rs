use glam::Vec3;
use riposte_world::{Component, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A box in which falls, traps and unreachable things are part of the design, so that `riposte playtest` does not
/// report them. It follows the entity's rotation and scale, and does nothing in a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Intended {
    /// The lengths of its sides, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// Whether the player is meant to fall out of the world from it, or through it.
    pub falls: bool,
    /// Whether the player is meant to find no way out of it.
    pub traps: bool,
    /// Whether what lies in it is meant to be out of reach.
    pub unreached: bool,
}

impl Component for Intended {
    const NAME: &str = "intended";
}

impl Default for Intended {
    fn default() -> Self {
        Self { size: Vec3::splat(4.0), falls: true, traps: true, unreached: true }
    }
}

impl Intended {
    /// Whether a point lies in any box that allows something.
    pub fn holds(world: &World, point: Vec3, allows: impl Fn(&Self) -> bool) -> bool {
        world.ecs.query::<(riposte_world::Entity, &Self)>().iter().any(|(entity, area)| {
            let inside = world.world_transform(entity).inverse().transform_point3(point);
            allows(area) && inside.abs().cmple(area.size.abs() / 2.0).all()
        })
    }
}
