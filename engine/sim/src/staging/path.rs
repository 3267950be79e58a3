//! What travels along a path.

use glam::{Quat, Vec3};
use riposte_world::{
    Camera, Component, Entity, EntityId, Result, Route, TICK_SECONDS, Transform, World, fail,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Simulation;

/// What a follower does at the end of its path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum AtEnd {
    Stop,
    Loop,
    TurnBack,
}

/// Carries the entity along a path. With a kinematic `rigid_body`, it takes along what stands on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FollowPath {
    /// An entity whose children are the points.
    #[schemars(extend("kind" = "entity"))]
    path: Option<EntityId>,
    /// Whether it is under way.
    pub(super) moving: bool,
    /// In metres a second.
    #[schemars(range(min = 0.0, max = 1000.0))]
    speed: f32,
    /// What it does at either end.
    at_end: AtEnd,
    /// How long the entity waits at an end of the path before it loops or turns back, in seconds.
    #[schemars(range(min = 0.0))]
    wait: f32,
    /// Whether it turns to face along the path. Only a camera also looks up and down.
    turns: bool,
    /// How far from the path it keeps, in metres.
    #[schemars(with = "[f32; 3]")]
    offset: Vec3,
    /// Whether it is heading for the start.
    backwards: bool,
    /// How far along the path it is, in metres.
    #[schemars(range(min = 0.0))]
    distance: f32,
    /// How long it has stayed at an end so far, in seconds.
    #[schemars(range(min = 0.0))]
    waited: f32,
}

impl Component for FollowPath {
    const NAME: &str = "follow_path";
}

impl Default for FollowPath {
    fn default() -> Self {
        Self {
            path: None,
            moving: true,
            speed: 2.0,
            at_end: AtEnd::TurnBack,
            wait: 1.0,
            turns: false,
            offset: Vec3::ZERO,
            backwards: false,
            distance: 0.0,
            waited: 0.0,
        }
    }
}

impl FollowPath {
    /// Sends it to the end of its path, or to the start. With no wish, it goes the other way.
    pub(super) fn head_for_end(&mut self, wish: Option<bool>) {
        let is_out = !self.backwards && (self.moving || self.distance > 0.0);
        (self.moving, self.backwards) = (true, !wish.unwrap_or(!is_out));
    }

    fn step(&mut self, length: f32) {
        let (start, end) = if self.backwards { (length, 0.0) } else { (0.0, length) };
        self.distance = self.distance.min(length);
        if self.distance == end {
            self.waited += TICK_SECONDS;
            match self.at_end {
                AtEnd::Stop => self.moving = false,
                _ if self.waited < self.wait => return,
                AtEnd::Loop => self.distance = start,
                AtEnd::TurnBack => self.backwards ^= true,
            }
        }
        let way = self.speed * if self.backwards { -TICK_SECONDS } else { TICK_SECONDS };
        let runs_on = self.at_end == AtEnd::Loop && self.wait == 0.0 && length > 0.0;
        self.distance = if runs_on {
            (self.distance + way).rem_euclid(length)
        } else {
            (self.distance + way).clamp(0.0, length)
        };
        self.waited = 0.0;
    }
}

/// None for an entity that follows no path.
pub(super) fn route_for(world: &World, follower: Entity) -> Result<Option<Route>> {
    let path =
        world.ecs.get::<&FollowPath>(follower).ok().and_then(|it| world.entity(it.path.as_ref()?));
    if path.is_some_and(|path| world.lineage(path).any(|above| above == follower)) {
        fail!("follow_path.path: lies below its follower, and would move along with it");
    }
    Ok(path.map(|path| Route::of(world, path)))
}

pub(super) fn advance(sim: &mut Simulation) {
    for entity in sim.world.in_order::<&FollowPath>() {
        if let Err(error) = follow(&mut sim.world, entity, true) {
            sim.report_once(entity, error);
        }
    }
}

impl FollowPath {
    /// Puts a follower where it has come to, with no time passing.
    pub fn place(world: &mut World, entity: Entity) -> Result<()> {
        follow(world, entity, false)
    }
}

fn follow(world: &mut World, entity: Entity, takes_a_tick: bool) -> Result<()> {
    let Some(route) = route_for(world, entity)? else { return Ok(()) };
    let Ok(follower) = world.ecs.query_one_mut::<&mut FollowPath>(entity) else { return Ok(()) };
    if follower.moving && takes_a_tick {
        follower.step(route.length());
    }
    let position = route.at(follower.distance) + follower.offset;
    let ahead = route.direction(follower.distance) * if follower.backwards { -1.0 } else { 1.0 };
    let facing = (follower.turns && ahead.with_y(0.0) != Vec3::ZERO).then(|| {
        match world.ecs.satisfies::<&Camera>(entity) {
            true => Transform::default().looking_along(ahead).rotation,
            false => Quat::from_rotation_y(libm::atan2f(ahead.x, ahead.z)),
        }
    });
    let wanted = world.local_for(
        entity,
        Transform { rotation: facing.unwrap_or_default(), ..Transform::at(position) },
    );
    let old = world.transform(entity);
    let new = Transform {
        position: wanted.position,
        rotation: facing.map_or(old.rotation, |_| wanted.rotation),
        scale: old.scale,
    };
    if new != old {
        world.insert(entity, new);
    }
    Ok(())
}
