use glam::Vec3;
use riposte_world::{Component, Entity, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How far from the rungs a climber of the usual size is, and how far past them it steps off, in metres.
const STANDING_OFF: [f32; 2] = [0.5, 0.6];

/// A ladder that rises from the entity. Fighters with a `climber` or a `brain` climb it from its +Z side, and the
/// `navmesh` uses it as a link. Put it against a wall, with its top level with the floor above.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Ladder {
    /// In metres. It follows the entity's scale.
    #[schemars(range(min = 0.1, max = 1000.0))]
    pub height: f32,
}

impl Component for Ladder {
    const NAME: &str = "ladder";
}

impl Default for Ladder {
    fn default() -> Self {
        Self { height: 3.0 }
    }
}

impl Ladder {
    /// Each ladder, oldest first, with where a climber stands at its foot and at its top.
    pub fn all(world: &World) -> impl Iterator<Item = (Entity, [Vec3; 2])> {
        world.in_order::<&Self>().into_iter().filter_map(|entity| {
            let (place, ladder) =
                (world.world_transform(entity), world.ecs.get::<&Self>(entity).ok()?);
            let out = place.transform_vector3(Vec3::Z).with_y(0.0).try_normalize()?;
            let [foot, top] = [0.0, ladder.height].map(|it| place.transform_point3(Vec3::Y * it));
            Some((entity, [foot + out * STANDING_OFF[0], top - out * STANDING_OFF[1]]))
        })
    }
}
