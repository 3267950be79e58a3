//! Walking from post to post.

use glam::{Affine3A, Quat, Vec3};
use riposte_world::{Entity, Transform, World};
use serde::{Deserialize, Serialize};

use crate::{Outcome, agent::Agent, ticks};

/// How near counts as being at a post, in metres.
const THERE: f32 = 0.4;

/// How far it has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Patrol {
    /// How many posts it has left behind, within one round.
    pub(crate) leg: u32,
    /// For how many ticks it has stood at this one.
    pub(crate) stood: u32,
    /// Where it stood at first, if its path is below it and so would go along with it.
    pub(crate) home: Option<Transform>,
}

impl Patrol {
    fn place_of(&mut self, world: &World, walker: Entity, post: Entity) -> Affine3A {
        let (place, own) = (world.world_transform(post), world.world_transform(walker));
        if world.lineage(post).all(|above| above != walker) {
            return place;
        }
        self.home.get_or_insert(Transform::from_matrix(&own)).to_matrix() * own.inverse() * place
    }
}

impl Agent<'_, '_> {
    pub(crate) fn patrol(&mut self, wait: f32, pace: f32, back_and_forth: bool) -> Outcome {
        let (world, entity) = (self.gate.view().world(), self.gate.entity());
        let Some(path) = self.mind.brain.path.as_ref().and_then(|id| world.entity(id)) else {
            return Outcome::Failure;
        };
        let posts = Some(world.children(path)).filter(|it| !it.is_empty()).unwrap_or(vec![path]);
        let legs = if back_and_forth { (2 * posts.len() - 2).max(1) } else { posts.len() };
        let leg = self.mind.patrol.leg as usize % legs;
        let post = posts[if leg < posts.len() { leg } else { legs - leg }];
        let place = self.mind.patrol.place_of(world, entity, post);
        let outcome = self.walk_to(place.translation.into(), THERE, false);
        let (patrol, orders) = (&mut self.mind.patrol, &mut self.mind.orders);
        if outcome == Outcome::Running {
            orders.steer = orders.steer.map(|direction| direction * pace);
            return outcome;
        }
        if world.transform(post).rotation != Quat::IDENTITY {
            // Too little to move it, and enough to turn it.
            orders.steer = Some(place.transform_vector3(Vec3::Z).normalize_or_zero() * 1e-3);
        }
        orders.faces_target = Some(false);
        patrol.stood = patrol.stood.saturating_add(1);
        if patrol.stood > ticks(wait) {
            (patrol.leg, patrol.stood) = (((leg + 1) % legs) as u32, 0);
        }
        Outcome::Running
    }
}
