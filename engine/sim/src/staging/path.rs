//! Paths, and what travels along them.

use glam::{Quat, Vec3};
use riposte_world::{
    Camera, Component, Entity, EntityId, Result, TICK_SECONDS, Transform, World, fail,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Simulation;

/// How many straight pieces a smooth path has between two points.
const PIECES: u8 = 16;

/// A line through the entity's children, in their order: for patrols, platforms, cameras and fences.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Path {
    /// Whether it leads from its last point back to its first.
    pub closed: bool,
    /// Whether it curves through its points. A patrol still finds its own way between them.
    pub smooth: bool,
}

impl Component for Path {
    const NAME: &str = "path";
}

/// A path as it lies in the world.
pub struct Route {
    /// Each with how far along the path it is.
    points: Vec<(f32, Vec3)>,
    is_closed: bool,
}

impl Route {
    /// That through an entity's children. With none, it is the entity's own place.
    pub fn of(world: &World, path: Entity) -> Self {
        let Path { closed, smooth } =
            world.ecs.get::<&Path>(path).map(|it| Path::clone(&it)).unwrap_or_default();
        let posts = Some(world.children(path)).filter(|it| !it.is_empty()).unwrap_or(vec![path]);
        let posts = Vec::from_iter(
            posts.into_iter().map(|it| Vec3::from(world.world_transform(it).translation)),
        );
        let count = posts.len().cast_signed();
        let post = |index: isize| {
            posts[if closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) }
                .cast_unsigned()]
        };
        let (mut points, pieces) = (vec![(0.0, posts[0])], if smooth { PIECES } else { 1 });
        for leg in 0..count - isize::from(!closed) {
            let [before, from, to, after] = [-1, 0, 1, 2].map(|step| post(leg + step));
            for piece in 1..=pieces {
                let slopes = [(to - before) / 2.0, (after - from) / 2.0];
                let point =
                    super::curve::hermite([from, to], slopes, f32::from(piece) / f32::from(pieces));
                let (distance, last) = points[points.len() - 1];
                points.push((distance + last.distance(point), point));
            }
        }
        Self { points, is_closed: closed }
    }

    /// The corners of its line.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.points.iter().map(|it| it.1)
    }

    /// In metres.
    pub fn length(&self) -> f32 {
        self.points[self.points.len() - 1].0
    }

    /// The point at some metres along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        let distance = if self.is_closed && self.length() > 0.0 {
            distance.rem_euclid(self.length())
        } else {
            distance
        };
        let next = self.points.partition_point(|it| it.0 <= distance);
        match (self.points[next.saturating_sub(1)], self.points.get(next)) {
            ((start, from), Some(&(end, to))) if end > start => {
                from.lerp(to, (distance - start) / (end - start))
            }
            ((_, point), _) => point,
        }
    }

    /// The way that it leads there, evened out over a metre so that corners are turned gently.
    pub fn direction(&self, distance: f32) -> Vec3 {
        (self.at(distance + 0.5) - self.at(distance - 0.5)).normalize_or_zero()
    }
}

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
    /// How long it stays there first, in seconds.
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
