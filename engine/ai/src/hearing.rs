//! Noises, and the shouts with which a brain calls its team.

use glam::Vec3;
use riposte_combat::{CombatEvent, CombatView, Fighter, Happening};
use riposte_physics::Filter;
use riposte_world::{Component, Entity, Event, EventValue, Events};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Ai, AiContext, Sighting, mind::Mind};

/// How often steps are heard, in ticks.
const STEPS_EVERY: u32 = 20;
/// The share of a noise's radius that is left behind a wall.
const MUFFLED: f32 = 0.5;

/// Makes the entity give off noises that brains (the enemy AI) can hear. Each field says how far one kind of noise
/// carries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Noisy {
    /// How far away the `fighter`'s steps can be heard while it walks, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub walking: f32,
    /// How far away the `fighter`'s steps can be heard while it moves faster than its `walk_speed`, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub sprinting: f32,
    /// How far away a blow that the fighter lands, takes, blocks or parries can be heard, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub fighting: f32,
    /// How far away the entity can be heard when its `projectile` lands or its `breakable` breaks, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub impact: f32,
}

impl Component for Noisy {
    const NAME: &str = "noisy";
}

impl Default for Noisy {
    fn default() -> Self {
        Self { walking: 0.0, sprinting: 7.0, fighting: 8.0, impact: 8.0 }
    }
}

/// A sound that brains can hear. Each that does gets it as an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// Where it is made.
    pub position: Vec3,
    /// How far it carries, in metres.
    pub radius: f32,
    /// Who has made it. A fighter's own team pays it no heed.
    pub by: Option<Entity>,
}

impl Event for Noise {
    fn name(&self) -> &'static str {
        "noise_heard"
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        let by = self.by.map(|by| ("by", EventValue::Entity(by)));
        [("position", EventValue::Vector(self.position))].into_iter().chain(by).collect()
    }
}

impl Mind {
    fn hear(&mut self, entity: Entity, noise: Noise, fighters: &CombatView, events: &mut Events) {
        let (senses, reach) = (&mut self.senses, noise.radius * self.brain.hearing);
        let is_friend =
            |by| fighters.remembered_percept(by).is_some() && !fighters.is_hostile(entity, by);
        let distance = noise.position.distance(senses.view.own.position);
        let is_listening = self.brain.enabled && senses.view.own.health > 0.0 && !senses.view.sees;
        if !is_listening || distance >= reach || noise.by.is_some_and(is_friend) {
            return;
        }
        let (ear, mut filter) = (fighters.chest_of(entity), Filter::default());
        (filter.ignore_characters, filter.ignore_debris) = (true, true);
        // A noise is made on the ground or on a wall, and neither muffles it.
        let way = noise.position + Vec3::Y * 0.3 - ear;
        let wall = fighters.physics().cast_ray(ear, way, (way.length() - 0.5).max(0.0), filter);
        let reach = if wall.is_some() { reach * MUFFLED } else { reach };
        if distance < reach {
            match senses.target.filter(|&target| Some(target) == noise.by) {
                Some(target) => senses.alert(entity, target, fighters, events),
                None => senses.suspicion.hear(noise.position, 1.0 - distance / reach),
            }
            events.send(entity, noise);
        }
    }
}

impl Ai {
    /// Has every brain that is near enough hear a noise now.
    pub fn make_noise(&mut self, context: &mut AiContext, noise: Noise) {
        context.observe(|observer, events| {
            for (&entity, mind) in &mut self.minds {
                mind.hear(entity, noise, &observer.view, events);
            }
        });
    }

    /// Makes the noises of all that is [`Noisy`], for the tick that is ending.
    pub(crate) fn listen(&mut self, context: &mut AiContext) {
        let (world, mut noises) = (&*context.world, Vec::new());
        let noisy = world.in_order::<&Noisy>();
        if noisy.is_empty() {
            return;
        }
        let mut add = |source: Entity, by: Option<Entity>, radius: &dyn Fn(&Noisy) -> f32| {
            let radius = world.ecs.get::<&Noisy>(source).map_or(0.0, |noisy| radius(&noisy));
            if radius > 0.0 {
                noises.push(Noise {
                    position: world.world_transform(source).translation.into(),
                    radius,
                    by,
                });
            }
        };
        for (entity, event) in world.events.of::<CombatEvent>() {
            match event.what {
                Happening::Impact | Happening::Broken => add(entity, None, &|it| it.impact),
                Happening::Hit | Happening::Hurt | Happening::Blocked | Happening::Parried
                    if world.ecs.satisfies::<&Fighter>(entity) =>
                {
                    add(entity, Some(entity), &|it| it.fighting)
                }
                _ => {}
            }
        }
        self.since_steps = (self.since_steps + 1) % STEPS_EVERY;
        for entity in noisy.into_iter().filter(|_| self.since_steps == 0) {
            let Ok(fighter) = world.ecs.get::<&Fighter>(entity) else { continue };
            let speed = context.physics.velocity(entity).with_y(0.0).length();
            if speed > 0.1 && context.physics.is_grounded(entity) == Some(true) {
                let is_fast = speed > fighter.walk_speed * 1.1;
                add(entity, Some(entity), &|it| if is_fast { it.sprinting } else { it.walking });
            }
        }
        noises.into_iter().for_each(|noise| self.make_noise(context, noise));
    }

    /// Those who are told do not shout in turn, so one cry does not wake a whole level.
    pub(crate) fn pass_on_sightings(&mut self, context: &mut AiContext) {
        let found = context.world.events.of::<Sighting>().filter(|it| it.1.is_found);
        let shouts = Vec::from_iter(found.filter_map(|(entity, sighting)| {
            let mind = self.minds.get(&entity).filter(|mind| mind.senses.view.own.health > 0.0)?;
            (mind.brain.shout > 0.0).then_some((entity, mind.brain.shout, sighting.target))
        }));
        for (crier, radius, target) in shouts {
            context.observe(|observer, events| {
                let fighters = &observer.view;
                for (&entity, mind) in &mut self.minds {
                    if mind.brain.enabled
                        && mind.senses.target.is_none()
                        && mind.senses.view.own.health > 0.0
                        && fighters.position(entity).distance(fighters.position(crier)) <= radius
                        && !fighters.is_hostile(entity, crier)
                        && fighters.is_hostile(entity, target)
                    {
                        mind.senses.alert(entity, target, fighters, events);
                    }
                }
            });
        }
    }
}
