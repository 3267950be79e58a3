//! The components that ask for IK, and the goals that they turn into.

use glam::{Affine3A, Quat, Vec3};
use riposte_assets::Pose;
use riposte_world::{Component, Entity, EntityId, Error, Result, TICK_SECONDS, World, fail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Aim, Goal, Rig};
use crate::{Playback, playing::Scratch};

/// The share of the way to its goal that a foot covers in a tick.
const SETTLING: f32 = 18.0 * TICK_SECONDS;
/// Feet do not tilt to ground whose normal is lower than this: 50 degrees of slope.
const LOWEST_NORMAL: f32 = 0.64;

/// Plants an animated character's feet on slopes and stairs, lowering its hips where it must.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FootPlacement {
    /// The left ankle, as a joint's name or a humanoid role (a standard name such as `left_foot`).
    #[schemars(extend("kind" = "node"))]
    pub left_foot: String,
    /// The right ankle, as a joint's name or a humanoid role (a standard name such as `right_foot`).
    #[schemars(extend("kind" = "node"))]
    pub right_foot: String,
    /// The joint that is lowered.
    #[schemars(extend("kind" = "node"))]
    pub hips: String,
    /// How far above and below the entity a foot may go, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub reach: f32,
    /// How much it applies, from 0 to 1.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub weight: f32,
}

impl Component for FootPlacement {
    const NAME: &str = "foot_placement";
}

impl Default for FootPlacement {
    fn default() -> Self {
        let (left_foot, right_foot) = ("left_foot".into(), "right_foot".into());
        Self { left_foot, right_foot, hips: "hips".into(), reach: 0.45, weight: 1.0 }
    }
}

/// Turns an animated character's head, or another joint, towards an entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LookAt {
    /// What it looks at.
    #[schemars(extend("kind" = "entity"))]
    pub target: Option<EntityId>,
    /// The point looked at, in metres from the target along the world's axes.
    #[schemars(with = "[f32; 3]")]
    pub offset: Vec3,
    /// The joint to turn, as a joint's name or a humanoid role (a standard name such as `head`).
    #[schemars(extend("kind" = "node"))]
    pub joint: String,
    /// The most that it turns away from the clip, in degrees.
    #[schemars(range(min = 0.0, max = 180.0))]
    pub max_angle: f32,
    /// How much it applies, from 0 to 1.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub weight: f32,
}

impl Component for LookAt {
    const NAME: &str = "look_at";
}

impl Default for LookAt {
    fn default() -> Self {
        Self {
            target: None,
            offset: Vec3::ZERO,
            joint: "head".into(),
            max_angle: 70.0,
            weight: 1.0,
        }
    }
}

/// Makes an animated character's hand or foot reach for this entity, by two-bone IK.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Reach {
    /// The character that reaches for this entity.
    #[schemars(extend("kind" = "entity"))]
    pub character: Option<EntityId>,
    /// The joint at the end of the limb, as a joint's name or a humanoid role (a standard name such as `right_hand`).
    /// The two joints above it bend.
    #[schemars(extend("kind" = "node"))]
    pub joint: String,
    /// How much of the way it goes, from 0 to 1.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub weight: f32,
}

impl Component for Reach {
    const NAME: &str = "reach";
}

impl Default for Reach {
    fn default() -> Self {
        Self { character: None, joint: "right_hand".into(), weight: 1.0 }
    }
}

/// What feet stand on. The game answers from physics.
pub trait Ground {
    /// The point and normal of the first solid surface at most `depth` below `from`, if the
    /// character is standing at all.
    fn below(&self, character: Entity, from: Vec3, depth: f32) -> Option<(Vec3, Vec3)>;
}

/// No ground at all.
impl Ground for () {
    fn below(&self, _: Entity, _: Vec3, _: f32) -> Option<(Vec3, Vec3)> {
        None
    }
}

/// For each foot, how far the ground under it lies above the entity, and its normal; both smoothed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footing([(f32, Vec3); 2]);

fn limb_end(rig: &Rig, name: &str) -> Result<usize> {
    let (end, nodes) = (rig.joint(name)?, &rig.model().nodes);
    if nodes[end].parent.and_then(|middle| nodes[middle].parent).is_none() {
        fail!("`{name}` needs two joints above it to bend");
    }
    Ok(end)
}

impl FootPlacement {
    fn feet(&self, rig: &Rig) -> Result<[usize; 2]> {
        Ok([limb_end(rig, &self.left_foot)?, limb_end(rig, &self.right_foot)?])
    }

    fn goals(&self, rig: &Rig, Footing(footing): Footing) -> Result<[Goal; 3]> {
        let drop = footing[0].0.min(footing[1].0).min(0.0) * self.weight;
        let plant = |end: usize, (height, normal): (f32, Vec3)| {
            let tilt = Quat::from_rotation_arc(
                Vec3::Y,
                Vec3::Y.lerp(normal, self.weight).normalize_or(Vec3::Y),
            );
            Goal::Plant { end, lift: height * self.weight - drop, tilt }
        };
        let [left, right] = self.feet(rig)?;
        let hips = Goal::Shift { joint: rig.joint(&self.hips)?, by: Vec3::Y * drop };
        Ok([hips, plant(left, footing[0]), plant(right, footing[1])])
    }
}

/// Finds the ground under each foot, once a tick.
pub(crate) fn place_feet(world: &World, ground: &dyn Ground) {
    let (mut scratch, mut pose) = (Scratch::default(), Pose::default());
    for (entity, settings, playback) in
        &mut world.ecs.query::<(Entity, &FootPlacement, &mut Playback)>()
    {
        // `gather_goals` reports joints that are not there.
        let Ok(feet) = settings.feet(&playback.rig) else { continue };
        let place = world.world_transform(entity);
        playback.animated_pose(1.0, &place, &mut scratch, &mut pose);
        for (foot, (height, normal)) in feet.into_iter().zip(&mut playback.footing.0) {
            let from = Vec3::from(pose.nodes[foot].translation)
                .with_y(place.translation.y + settings.reach);
            let hit = ground.below(entity, from, 2.0 * settings.reach);
            let (point, slope) = hit.unwrap_or((place.translation.into(), Vec3::Y));
            *height += (point.y - place.translation.y - *height) * SETTLING;
            *normal = normal.lerp(if slope.y < LOWEST_NORMAL { Vec3::Y } else { slope }, SETTLING);
        }
    }
}

/// Gives each playback its goals. `place` says where entities are: in the tick, or in the picture.
pub(crate) fn gather_goals(world: &World, place: &dyn Fn(Entity) -> Affine3A) -> Vec<Error> {
    let playback_of = |entity| world.ecs.get::<&mut Playback>(entity).ok();
    let mut problems = Vec::new();
    let mut note = |entity, component: &str, outcome: Result<()>| {
        problems.extend(outcome.err().map(|error| world.blame(entity, error.within(component))));
    };
    let find = |id: &Option<EntityId>| world.entity(id.as_ref()?);
    world.ecs.query::<&mut Playback>().iter().for_each(|playback| playback.goals.clear());

    for (entity, feet) in &mut world.ecs.query::<(Entity, &FootPlacement)>() {
        if let Some(mut playback) = playback_of(entity) {
            let goals = feet.goals(&playback.rig, playback.footing);
            note(entity, FootPlacement::NAME, goals.map(|goals| playback.goals.extend(goals)));
        }
    }
    for (entity, aim) in &mut world.ecs.query::<(Entity, &Aim)>() {
        if let Some(mut playback) = playback_of(entity) {
            note(entity, Aim::NAME, aim.add_goals(&mut playback, &place(entity)));
        }
    }
    // One character may reach for several things, and the goals apply in turn.
    for entity in world.in_order::<&Reach>() {
        let Ok(reach) = world.ecs.get::<&Reach>(entity) else { continue };
        if let Some(mut playback) = find(&reach.character).and_then(playback_of) {
            let goal = |end| Goal::Reach {
                end,
                target: place(entity).translation.into(),
                weight: reach.weight,
            };
            note(
                entity,
                Reach::NAME,
                limb_end(&playback.rig, &reach.joint).map(|end| playback.goals.push(goal(end))),
            );
        }
    }
    for (entity, look) in &mut world.ecs.query::<(Entity, &LookAt)>() {
        if let (Some(mut playback), Some(target)) = (playback_of(entity), find(&look.target)) {
            let target = Vec3::from(place(target).translation) + look.offset;
            let goal = |joint| Goal::Look {
                joint,
                target,
                weight: look.weight,
                max_angle: look.max_angle.to_radians(),
            };
            note(
                entity,
                LookAt::NAME,
                playback.rig.joint(&look.joint).map(|joint| playback.goals.push(goal(joint))),
            );
        }
    }
    problems
}
