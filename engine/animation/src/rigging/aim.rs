//! Turns the upper body towards a target, over whatever its clips do.

use glam::{Affine3A, Quat, Vec2, Vec3};
use riposte_world::{Component, Entity, EntityId, Result, TICK_SECONDS, Transform, World, fail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Goal, Rig};
use crate::Playback;

const SPINE: [&str; 3] = ["spine", "upper_spine", "chest"];

/// Turns and tilts an animated character's upper body towards an entity, as for a bow. Its clips
/// should aim straight ahead, and its legs go on as they were.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Aim {
    /// The entity to aim at. With none, the character follows its `fighter`'s aim during an action that has `aims` set,
    /// and otherwise turns back to its animated pose.
    #[schemars(extend("kind" = "entity"))]
    pub target: Option<EntityId>,
    /// The point aimed at, in metres from the target along the world's axes.
    #[schemars(with = "[f32; 3]")]
    pub offset: Vec3,
    /// The joints that share the turn, from the lowest up. Empty for a humanoid's spine and chest.
    #[schemars(extend("kind" = "nodes"))]
    pub joints: Vec<String>,
    /// The most that it turns to either side, and up or down, in degrees.
    #[schemars(range(min = 0.0, max = 180.0))]
    pub max_angle: f32,
    /// How fast it follows, in degrees a second.
    #[schemars(range(min = 0.0))]
    pub speed: f32,
    /// How much it applies, from 0 to 1.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub weight: f32,
}

impl Component for Aim {
    const NAME: &str = "aim";
}

impl Default for Aim {
    fn default() -> Self {
        let (target, offset, joints) = (None, Vec3::ZERO, Vec::new());
        Self { target, offset, joints, max_angle: 80.0, speed: 540.0, weight: 1.0 }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Aiming {
    /// To the left and upwards, in radians, at the tick before and now.
    pub(crate) angles: [Vec2; 2],
    /// For the coming tick.
    point: Option<Vec3>,
}

impl Playback {
    /// Gives an [`Aim`] with no target a point in the world, for the coming tick.
    pub fn aim_at(&mut self, point: Vec3) {
        self.aiming.point = Some(point);
    }
}

impl Aim {
    fn spine(&self, rig: &Rig) -> Result<Vec<usize>> {
        if !self.joints.is_empty() {
            return self.joints.iter().map(|name| rig.joint(name)).collect();
        }
        let humanoid = rig.humanoid()?;
        let joints = Vec::from_iter(SPINE.iter().filter_map(|role| humanoid.joint(role)));
        if joints.is_empty() {
            fail!("the model has no humanoid spine; name its `joints`");
        }
        Ok(joints)
    }

    pub(super) fn add_goals(&self, playback: &mut Playback, place: &Affine3A) -> Result<()> {
        let (joints, body) = (self.spine(&playback.rig)?, Transform::from_matrix(place).rotation);
        let by = playback.aiming.angles.map(|angles| {
            let whole = Quat::from_rotation_y(angles.x) * Quat::from_rotation_x(-angles.y);
            body * Quat::IDENTITY.slerp(whole, 1.0 / joints.len() as f32) * body.inverse()
        });
        playback.goals.extend(joints.into_iter().map(|joint| Goal::Turn { joint, by }));
        Ok(())
    }
}

/// Moves each aim one tick nearer to its target.
pub(crate) fn turn_aims(world: &World) {
    for (entity, aim, playback) in &mut world.ecs.query::<(Entity, &Aim, &mut Playback)>() {
        // `gather_goals` reports joints that are not there.
        let Some(&chest) = aim.spine(&playback.rig).unwrap_or_default().last() else { continue };
        let target = aim.target.as_ref().and_then(|id| world.entity(id));
        let target =
            target.map(|it| Vec3::from(world.world_transform(it).translation) + aim.offset);
        let wanted = target.or(playback.aiming.point.take()).map(|target| {
            let place = world.world_transform(entity);
            let from =
                place.transform_point3a(playback.rig.model().rest_pose.nodes[chest].translation);
            let way = target - Vec3::from(from);
            let way = Transform::from_matrix(&place).rotation.inverse() * way;
            let angles = Vec2::new(
                libm::atan2f(way.x, way.z),
                libm::atan2f(way.y, libm::hypotf(way.x, way.z)),
            );
            let most = Vec2::splat(aim.max_angle.to_radians());
            angles.min(most).max(-most) * aim.weight
        });
        let (now, wanted) =
            (playback.aiming.angles[1], wanted.filter(|it| it.is_finite()).unwrap_or_default());
        playback.aiming.angles =
            [now, now.move_towards(wanted, aim.speed.to_radians() * TICK_SECONDS)];
    }
}
