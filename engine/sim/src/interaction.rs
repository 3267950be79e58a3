//! Walking up to a thing and using it.

use glam::Vec3;
use riposte_physics::Filter;
use riposte_world::{Component, Entity, Event, EventValue, Widget, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Simulation;

/// What is met this near to an interactable does not hide it: the wall that a switch is on, say.
const SLACK: f32 = 0.15;

/// Lets an `interactor` use the entity. It shows a prompt, and its script gets `on_interacted`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Interactable {
    /// What using it does, shown beside the key.
    pub prompt: String,
    /// Whether it can be used now.
    pub enabled: bool,
    /// Where it is reached and its prompt is shown, in the entity's own space.
    #[schemars(with = "[f32; 3]")]
    pub offset: Vec3,
}

impl Component for Interactable {
    const NAME: &str = "interactable";
}

impl Default for Interactable {
    fn default() -> Self {
        Self { prompt: "Use".into(), enabled: true, offset: Vec3::ZERO }
    }
}

/// Lets the player use things through this entity, which is usually the player's character. It picks the nearest
/// `interactable` that is in reach and in sight, and counts things ahead of it as nearer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Interactor {
    /// The input action that uses things.
    pub action: String,
    /// In metres.
    #[schemars(range(min = 0.0))]
    pub reach: f32,
    /// How far above the entity it reaches from, in metres.
    pub height: f32,
}

impl Component for Interactor {
    const NAME: &str = "interactor";
}

impl Default for Interactor {
    fn default() -> Self {
        Self { action: "interact".into(), reach: 2.0, height: 1.1 }
    }
}

/// What an [`Interactor`] did to the entity that this is sent to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Interaction {
    /// It would use it now.
    Targeted(Entity),
    /// It no longer would.
    Untargeted(Entity),
    /// It has used it.
    Interacted(Entity),
}

impl Event for Interaction {
    fn name(&self) -> &str {
        match self {
            Self::Targeted(_) => "targeted",
            Self::Untargeted(_) => "untargeted",
            Self::Interacted(_) => "interacted",
        }
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        let (Self::Targeted(by) | Self::Untargeted(by) | Self::Interacted(by)) = *self;
        vec![("by", EventValue::Entity(by))]
    }
}

/// What to show over something that the player can use.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prompt {
    /// In the picture's world.
    pub position: Vec3,
    /// What to press.
    pub key: String,
    /// The action that that is bound to.
    pub action: String,
    /// What that does.
    pub text: String,
}

/// What an interactor would use.
#[derive(Clone)]
struct Target(Entity);

fn choose(
    Simulation { world, physics, .. }: &Simulation,
    user: Entity,
    settings: &Interactor,
) -> Option<Entity> {
    let body = world.world_transform(user);
    let (hand, ahead) =
        (Vec3::from(body.translation) + Vec3::Y * settings.height, body.transform_vector3(Vec3::Z));
    let mut filter = Filter::default();
    (filter.ignore, filter.ignore_characters) = (Some(user), true);
    let is_below = |inner, outer| world.lineage(inner).any(|above| above == outer);
    let rate = |entity: Entity| {
        let offset = world.ecs.get::<&Interactable>(entity).ok().filter(|it| it.enabled)?.offset;
        let way = world.world_transform(entity).transform_point3(offset) - hand;
        if way.length() > settings.reach || entity == user {
            return None;
        }
        let obstacle = physics.cast_ray(hand, way, (way.length() - SLACK).max(0.0), filter);
        let facing = ahead.normalize_or_zero().dot(way.with_y(0.0).normalize_or_zero());
        obstacle
            .is_none_or(|hit| is_below(hit.entity, entity))
            .then(|| (entity, way.length() * (2.0 - facing)))
    };
    let rated = world.in_order::<&Interactable>().into_iter().filter_map(rate);
    rated.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(entity, _)| entity)
}

fn retarget(world: &mut World, user: Entity, target: Option<Entity>) {
    let before = world.ecs.get::<&Target>(user).map(|it| it.0).ok();
    if before == target {
        return;
    }
    world.ecs.remove_one::<Target>(user).ok();
    before.into_iter().for_each(|old| world.events.send(old, Interaction::Untargeted(user)));
    if let Some(target) = target {
        world.insert(user, Target(target));
        world.events.send(target, Interaction::Targeted(user));
    }
}

pub(crate) fn update(sim: &mut Simulation) {
    for user in sim.world.in_order::<riposte_world::hecs::Or<&Interactor, &Target>>() {
        let settings = sim.world.ecs.get::<&Interactor>(user).map(|it| Interactor::clone(&it)).ok();
        let settings = settings.filter(|_| {
            !sim.is_paused && !sim.shown.is_cutscene() && Widget::open_menu(&sim.world).is_none()
        });
        let target = settings.as_ref().and_then(|settings| choose(sim, user, settings));
        retarget(&mut sim.world, user, target);
        match (settings.map(|it| sim.actions.get(&it.action)), target) {
            (Some(Err(error)), _) => sim.report_once(user, error),
            (Some(Ok(action)), Some(target)) if action.was_pressed() => {
                sim.world.events.send(target, Interaction::Interacted(user))
            }
            _ => {}
        }
    }
}

pub(crate) fn prompts(Simulation { world, actions, .. }: &Simulation) -> Vec<Prompt> {
    let prompt = |(user, Target(target)): (&Interactor, &Target)| {
        let thing =
            world.ecs.get::<&Interactable>(*target).ok().filter(|it| !it.prompt.is_empty())?;
        let position = world.displayed(*target).transform_point3(thing.offset);
        Some(Prompt {
            position,
            key: actions.label(&user.action).ok()?,
            action: user.action.to_string(),
            text: thing.prompt.clone(),
        })
    };
    world.ecs.query::<(&Interactor, &Target)>().iter().filter_map(prompt).collect()
}

/// The oldest entity that can use things, or else the one that a camera follows.
pub fn player(world: &World) -> Option<Entity> {
    let followed =
        |camera| world.entity(world.ecs.get::<&crate::FollowCamera>(camera).ok()?.target.as_ref()?);
    world
        .in_order::<&Interactor>()
        .first()
        .copied()
        .or_else(|| world.in_order::<&crate::FollowCamera>().into_iter().find_map(followed))
}
