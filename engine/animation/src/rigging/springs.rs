//! Lets joints lag behind their clips and swing, for capes, hair and tails.

use std::{collections::BTreeMap, f32::consts::TAU};

use glam::{Affine3A, Quat, Vec3};
use riposte_assets::{Model, Pose};
use riposte_world::{Bounds, Component, Entity, Error, TICK_SECONDS, World, nearest_on_segment};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Rig, arc};
use crate::{Playback, playing::Scratch};

const GRAVITY: f32 = 9.81;
/// A joint that moves farther in a tick has been teleported, in metres.
const LEAP: f32 = 1.5;
/// The bones of a humanoid that springs keep clear of.
const BODY: [[&str; 2]; 5] = [
    ["hips", "head"],
    ["left_upper_leg", "left_lower_leg"],
    ["right_upper_leg", "right_lower_leg"],
    ["left_lower_leg", "left_foot"],
    ["right_lower_leg", "right_foot"],
];

/// Makes joints of an animated model lag and swing, as a cape, hair or a tail does. It goes on the
/// character, or on a child of it, so that one character can have several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Spring {
    /// The names of the joints or meshes that swing. Everything below each of them swings too.
    #[schemars(extend("kind" = "nodes"))]
    pub joints: Vec<String>,
    /// How many times a second it swings by itself. More is stiffer.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub frequency: f32,
    /// How quickly the swinging dies down. At 0, the joints keep swinging. At 1, they settle at once, and trail far
    /// behind a moving character.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub damping: f32,
    /// How much gravity pulls it, from 0 to 1.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub gravity: f32,
    /// The most that each joint turns away from the clip, in degrees.
    #[schemars(range(min = 0.0, max = 180.0))]
    pub max_angle: f32,
    /// How far the swinging joints stay from a humanoid's spine and legs, in metres. They may come nearer where the
    /// animation itself puts them nearer.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub clearance: f32,
}

impl Component for Spring {
    const NAME: &str = "spring";
}

impl Default for Spring {
    fn default() -> Self {
        Self {
            joints: Vec::new(),
            frequency: 2.0,
            damping: 0.5,
            gravity: 0.5,
            max_angle: 60.0,
            clearance: 0.25,
        }
    }
}

/// One swinging node. Its far end is a point with a mass, in the world's space.
#[derive(Clone, Debug)]
pub(crate) struct Swing {
    pub(crate) node: usize,
    /// What is added to its rotation, at the tick before and now.
    pub(crate) turns: [Quat; 2],
    /// Its far end, in its own space.
    end: Vec3,
    /// None until its first tick.
    origin: Option<Vec3>,
    position: Vec3,
    velocity: Vec3,
}

/// Towards its children or, with none, through the middle of what it moves.
fn far_end(model: &Model, node: usize) -> Vec3 {
    let children = model.nodes.iter().filter(|it| it.parent == Some(node));
    let towards = Bounds::around(children.map(|child| child.rest.position));
    if !towards.is_empty() && towards.center() != Vec3::ZERO {
        return towards.center();
    }
    let mut moved = Bounds::EMPTY;
    for part in &model.parts {
        let skin = part.skin.map(|skin| &model.skins[skin]);
        let joint = skin.and_then(|skin| skin.joints.iter().position(|&joint| joint == node));
        for primitive in &model.primitives[part.primitives.clone()] {
            let vertices = primitive.positions.iter().copied().enumerate();
            moved = moved.union(match skin.zip(joint) {
                Some((skin, joint)) => {
                    let own =
                        vertices.filter(|it| primitive.influences_on(it.0).any(|it| it.0 == joint));
                    Bounds::around(own.map(|it| skin.inverse_binds[joint].transform_point3(it.1)))
                }
                None if skin.is_none() && part.node == node => {
                    Bounds::around(vertices.map(|it| it.1))
                }
                None => Bounds::EMPTY,
            });
        }
    }
    if moved.is_empty() { Vec3::ZERO } else { moved.center() * 2.0 }
}

/// What springs stay out of.
struct Obstacles {
    bones: Vec<[Vec3; 2]>,
    ground: f32,
}

impl Swing {
    fn new(model: &Model, node: usize) -> Self {
        let (turns, end) = ([Quat::IDENTITY; 2], far_end(model, node));
        Self { node, turns, end, origin: None, position: Vec3::ZERO, velocity: Vec3::ZERO }
    }

    /// `held` is where the node would be if it did not swing itself, and `posed` if nothing did.
    fn step(&mut self, spring: &Spring, held: &Affine3A, posed: &Affine3A, obstacles: &Obstacles) {
        let (origin, home) = (Vec3::from(held.translation), held.transform_point3(self.end));
        if self.origin.replace(origin).is_none_or(|before| before.distance(origin) > LEAP) {
            (self.position, self.velocity) = (home, Vec3::ZERO);
        }
        let rate = TAU * spring.frequency;
        let pull = (home - self.position) * rate * rate - Vec3::Y * GRAVITY * spring.gravity;
        // Dividing stays stable at any damping. A slack spring still has the air's.
        let drag = 2.0 * spring.damping * rate.max(TAU);
        let velocity = (self.velocity + pull * TICK_SECONDS) / (1.0 + drag * TICK_SECONDS);
        let length = home.distance(origin);
        let taut = |point: Vec3| origin + (point - origin).normalize_or_zero() * length;

        let (mut wanted, in_clip) =
            (taut(self.position + velocity * TICK_SECONDS), posed.transform_point3(self.end));
        for &bone in &obstacles.bones {
            let least = spring.clearance.min(in_clip.distance(nearest_on_segment(bone, in_clip)));
            let nearest = nearest_on_segment(bone, wanted);
            wanted = nearest
                + (wanted - nearest).normalize_or_zero() * wanted.distance(nearest).max(least);
        }
        wanted.y = wanted.y.max(obstacles.ground.min(in_clip.y));

        let (axis, angle) = arc(self.end, held.inverse().transform_point3(wanted)).to_axis_angle();
        let turn = Quat::from_axis_angle(axis, angle.min(spring.max_angle.to_radians()));
        self.turns = [self.turns[1], if turn.is_finite() { turn } else { Quat::IDENTITY }];
        let position = held.transform_point3(self.turns[1] * self.end);
        (self.position, self.velocity) = (position, (position - self.position) / TICK_SECONDS);
    }
}

fn bones_of(rig: &Rig, pose: &Pose) -> Vec<[Vec3; 2]> {
    let position = |role| Some(pose.nodes[rig.humanoid().ok()?.joint(role)?].translation.into());
    BODY.iter().filter_map(|[from, to]| Some([position(from)?, position(to)?])).collect()
}

/// `springs` has the settings of each node at which a chain starts.
fn swing_all(
    playback: &mut Playback,
    mut springs: Vec<Option<&Spring>>,
    place: &Affine3A,
    buffers: &mut (Scratch, Pose),
) {
    let (rig, mut before) =
        (playback.rig.clone(), std::mem::take(&mut playback.swings).into_iter().peekable());
    let (model, (scratch, pose)) = (rig.model(), buffers);
    playback.pose(1.0, place, scratch, pose);
    let obstacles = Obstacles { bones: bones_of(&rig, pose), ground: place.translation.y };
    // For each node, how the swings at and above it have moved it.
    let mut moved = vec![Affine3A::IDENTITY; springs.len()];
    for (node, raw) in model.nodes.iter().enumerate() {
        let known = before.next_if(|swing| swing.node == node);
        springs[node] = springs[node].or(raw.parent.and_then(|parent| springs[parent]));
        let Some(spring) = springs[node] else { continue };
        let held = raw.parent.map_or(Affine3A::IDENTITY, |parent| moved[parent]) * pose.nodes[node];
        let mut swing = known.unwrap_or_else(|| Swing::new(model, node));
        swing.step(spring, &held, &pose.nodes[node], &obstacles);
        moved[node] = held * Affine3A::from_quat(swing.turns[1]) * pose.nodes[node].inverse();
        playback.swings.push(swing);
    }
}

/// Plays one tick of every spring.
pub(crate) fn swing_springs(world: &World) -> Vec<Error> {
    let (settings, mut problems) = (world.ecs.view::<&Spring>(), Vec::new());
    let mut by_character = BTreeMap::<Entity, Vec<Option<&Spring>>>::new();
    for entity in world.in_order::<&Spring>() {
        let mut holders = world.lineage(entity).take(2);
        let found = holders.find_map(|it| Some((it, world.ecs.get::<&Playback>(it).ok()?)));
        let Some((spring, (character, playback))) = settings.get(entity).zip(found) else {
            continue;
        };
        let tops = by_character.entry(character).or_insert(vec![None; playback.rig.parents.len()]);
        for name in &spring.joints {
            match playback.rig.joint(name) {
                Ok(node) => tops[node] = Some(spring),
                Err(error) => problems.push(world.blame(entity, error.within(Spring::NAME))),
            }
        }
    }
    let mut buffers = Default::default();
    for (entity, playback) in &mut world.ecs.query::<(Entity, &mut Playback)>() {
        match by_character.remove(&entity) {
            Some(tops) => swing_all(playback, tops, &world.world_transform(entity), &mut buffers),
            None => playback.swings.clear(),
        }
    }
    problems
}
